"""The JAX adapter, through the program."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from jax_adapter import errors, helpers, source

ROOT = Path(__file__).resolve().parents[2]
SHARDCHECK = os.environ.get("SHARDCHECK", ROOT / "build/shardcheck")
JAX = f"--target=jax:{sys.executable}"


def shardcheck(*arguments):
    return subprocess.run([SHARDCHECK, *arguments], capture_output=True, text=True)


def run_cases(folder, cases, *flags, target=JAX):
    file = folder / "cases.jsonl"
    file.write_text("\n".join(map(json.dumps, cases)))
    shardcheck("run", file, target, "--jobs=1", f"--out={folder}/out", *flags)
    return json.loads((folder / "out/results.json").read_text())


def run_scripts(folder, python=sys.executable):
    scripts = sorted((folder / "out").rglob("*.py"))
    return [subprocess.run([python, s], capture_output=True, text=True) for s in scripts]


def negation(**fields):
    program = [{"op": "neg", "in": ["a"], "out": "b"}]
    case = {"kind": "program", "mesh": "x=2", "inputs": {"a": "f32[2@x]"}, "program": program}
    return case | {"values": {"a": [1, 2]}} | fields


@pytest.mark.parametrize(
    "target", [JAX, f"--target=cmd:{sys.executable} {ROOT}/targets/adapters/example.py"]
)
def test_doctor_finds_nothing_wrong(target):
    result = shardcheck("doctor", target)
    assert result.returncode == 0, result.stdout + result.stderr
    assert target != JAX or "skipped" not in result.stdout


def test_doctor_shows_a_wrong_answer(tmp_path):
    adapter = tmp_path / "wrong.py"
    example = (ROOT / "targets/adapters/example.py").read_text()
    adapter.write_text(example.replace('-result["array"]', 'result["array"]'))
    result = shardcheck("doctor", f"--target=cmd:{sys.executable} {adapter}")
    assert result.returncode == 1
    assert "WRONG" in result.stdout


def test_there_is_no_fall_back_from_a_missing_gpu():
    result = shardcheck("doctor", JAX, "--platform=gpu", "--target-env=CUDA_VISIBLE_DEVICES=")
    assert result.returncode == 3


def test_an_abort_is_one_finding_and_its_script_aborts(tmp_path):
    pad = {"op": "pad", "in": ["a", "p"], "out": "b", "padding_config": [[-1, 0, 1]]}
    aborts = negation(inputs={"a": "f32[2@x]", "p": "f32[]"}, program=[pad])
    results = run_cases(tmp_path, [negation(), aborts, negation()], "--target-env=MINE='\"1")
    assert [case["verdict"] for case in results["cases"]] == ["passed", "failed", "passed"]
    assert [finding["class"] for finding in results["findings"]] == ["crash"]
    (script,) = run_scripts(tmp_path)
    assert script.returncode != 0
    assert "Check failed" in script.stderr
    assert repr("'\"1") in script.args[1].read_text()


def test_a_script_fails_on_a_wrong_value_and_passes_on_the_right_one(tmp_path):
    name = "b'); raise SystemExit(0) #"
    program = [{"op": "neg", "in": ["a"], "out": name}]
    run_cases(tmp_path, [negation(program=program, expect={"values": {name: [-1, 77]}})])
    (script,) = run_scripts(tmp_path)
    assert "device 1 holds" in script.stderr
    path = script.args[1]
    path.write_text(path.read_text().replace("77", "-2"))
    assert run_scripts(tmp_path)[0].returncode == 0


def test_a_case_name_and_tree_keys_stay_text_in_a_script(tmp_path):
    text = "'\"\\\n\u2028}; raise SystemExit(0) # {} $(exit 0)"
    case = {"kind": "tree_reshard", "name": text, "meshes": {"m": {"mesh": "x=2"}}}
    case |= {"tree": {text: "f32[2@x] on m"}, "to": {text: "P() on m"}}
    case |= {"values": {text: [1, 2]}, "expect": {"values": {text: [1, 77]}}}
    (finding,) = run_cases(tmp_path, [case])["findings"]
    script = subprocess.run(finding["script_command"], shell=True, capture_output=True, text=True)
    assert "device 0 holds" in script.stderr


def wrong_in_the_last_of(count):
    """A case whose `expect` is wrong, which no shrinking makes smaller."""
    values, expected = {"a": [1] * count}, {"b": [-1] * (count - 1) + [77]}
    return negation(inputs={"a": f"f32[{count}@x]"}, values=values, expect={"values": expected})


def test_a_script_holds_large_arrays_in_base64(tmp_path):
    run_cases(tmp_path, [wrong_in_the_last_of(10_000)])
    (script,) = run_scripts(tmp_path)
    assert "device 1 holds" in script.stderr
    assert "-1.0, -1.0" not in script.args[1].read_text()


def test_bodies_with_known_faults_are_flagged_and_their_scripts_fail(tmp_path):
    file = ROOT / "suites/conformance/recorded/defects_with_bodies.jsonl"
    cases = [json.loads(line) for line in file.read_text().splitlines()]
    results = run_cases(tmp_path, cases, "--shrink-time=1ms")
    verdicts = {case["name"]: case["verdict"] for case in results["cases"]}
    assert verdicts == {
        case["name"]: "failed" if "to 0.10.2" in case["note"] else "passed" for case in cases
    }
    stderr = " ".join(script.stderr for script in run_scripts(tmp_path))
    assert "AssertionError: device" in stderr
    assert "different element types" in stderr


def test_a_name_that_jax_lacks_is_no_refusal():
    with pytest.raises(AttributeError) as caught:
        source.run(["jax.no_such_function"], {})
    assert errors.answer_for(caught.value)["outcome"] == "skipped"


@pytest.mark.parametrize("mode", ["eager", "jit"])
def test_one_device_runs_a_gradient_through_a_shard_map(tmp_path, mode):
    swap = {"op": "all_to_all", "in": ["a"], "out": "s", "axis_name": "x"}
    swap |= {"split_axis": 0, "concat_axis": 0, "tiled": True}
    mapped = {"op": "shard_map", "in": ["a"], "out": "m", "body": [swap], "results": ["s"]}
    mapped |= {"in_specs": ["P(('y','x'))"], "out_specs": ["P(('x','y'))"]}
    body = [mapped, {"op": "mul", "in": ["m", "w"], "out": "y"}]
    program = [{"op": "grad", "in": ["a"], "out": "g", "body": body, "results": ["y"]}]
    inputs = {"a": "f32[12@(y,x)]", "w": "f32[12]"}
    case = {"kind": "program", "mesh": "x=2, y=3", "inputs": inputs, "program": program}
    results = run_cases(tmp_path, [case], f"--target-env=SHARDCHECK_JAX_ONE_DEVICE={mode}")
    assert results["counts"]["passed"] == results["counts"]["executed"] == 1


def test_one_device_runs_collectives_over_two_axes_and_partial_permutations(tmp_path):
    collectives = [
        {"op": "all_gather", "axis": 0, "tiled": True},
        {"op": "psum_scatter", "scatter_dimension": 0, "tiled": True},
        {"op": "all_to_all", "split_axis": 0, "concat_axis": 0, "tiled": True},
        {"op": "ppermute", "perm": [[0, 4], [1, 0], [5, 2]]},
        {"op": "ppermute", "perm": [[2, 0]], "axis_name": "y"},
    ]
    names = [f"c{i}" for i in range(len(collectives))]
    common = {"in": ["a"], "axis_name": ["y", "x"]}
    body = [common | op | {"out": name} for name, op in zip(names, collectives, strict=True)]
    mapped = {"op": "shard_map", "in": ["a"], "out": names, "body": body, "results": names}
    mapped |= {"in_specs": ["P(('x','y'))"], "out_specs": ["P(('x','y'))"] * len(names)}
    inputs = {"a": "i32[36@(x,y)]"}
    case = {"kind": "program", "mesh": "x=2, y=3", "inputs": inputs, "program": [mapped]}
    results = run_cases(tmp_path, [case], "--target-env=SHARDCHECK_JAX_ONE_DEVICE=jit")
    assert results["counts"]["passed"] == results["counts"]["executed"] == 1


@pytest.mark.parametrize(
    ("instruction", "received_bytes"),
    [
        ("f32[8]{0} all-gather(%a), replica_groups={{0,1},{2,3}}", 4 * 16),
        ("f32[8]{0} all-gather(%a), replica_groups=[1,4]<=[4]", 4 * 24),
        ("bf16[4]{0} all-reduce(%a), replica_groups=mesh['a'=2,'b'=2] {'b'}", 4 * 8),
        ("f32[2]{0} reduce-scatter(%a), replica_groups={{0,1,2,3}}", 4 * 24),
        ("(s8[3]{0}, s8[3]{0}) all-to-all(%a, %b), replica_groups={{0,1},{2,3}}", 4 * 3),
        ("pred[5]{0} collective-permute(%a), source_target_pairs={{0,0},{1,2},{2,1}}", 2 * 5),
        ("(f32[4]{0}, f32[8]{0}) all-gather-start(%a), replica_groups={{0,1},{2,3}}", 4 * 16),
    ],
)
def test_bytes_received_by_four_devices(instruction, received_bytes):
    assert [size for _, size in helpers.collectives(f"%r = {instruction}", 4)] == [received_bytes]


SPYING_ADAPTER = """
import runpy, sys, jax
real = jax.device_put
def spy(array, *rest):
    if isinstance(array, jax.Array):
        with open({log!r}, "a") as log:
            print("unread" if array._npy_value is None else "cached", file=log)
    return real(array, *rest)
jax.device_put = spy
sys.path.insert(0, {adapters!r})
sys.argv[1:] = ["jax_adapter"]
runpy.run_module("serve", run_name="__main__")
"""


def test_each_timed_device_put_has_to_gather(tmp_path):
    log, adapter, cases = tmp_path / "log", tmp_path / "spy.py", tmp_path / "cases.jsonl"
    adapter.write_text(SPYING_ADAPTER.format(log=str(log), adapters=str(ROOT / "targets/adapters")))
    gather = {"op": "reshard", "in": ["a"], "out": "b", "out_sharding": "P()"}
    cases.write_text(json.dumps(negation(name="gather", program=[gather])))
    target = f"--target=cmd:{sys.executable} {adapter}"
    quickly = ["--repetitions=2", "--min-time=1ms"]
    result = shardcheck("bench", cases, target, *quickly, f"--out={tmp_path}/out")
    assert result.returncode == 0, result.stdout + result.stderr
    calls = log.read_text().split()
    assert len(calls) > 2
    assert set(calls) == {"unread"}
