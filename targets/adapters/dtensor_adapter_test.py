"""The DTensor adapter, through the program. It needs PyTorch, so ci/nightly-dtensor runs it."""

import json
import os

import pytest

from jax_adapter_test import ROOT, negation, run_cases, run_scripts, shardcheck

PYTHON = os.environ["SHARDCHECK_TORCH_PYTHON"]
DTENSOR = f"--target=dtensor:{PYTHON}"


def program(mesh, inputs, *ops):
    return {"kind": "program", "mesh": mesh, "inputs": inputs, "program": ops}


def test_doctor_finds_nothing_wrong():
    result = shardcheck("doctor", DTENSOR)
    assert result.returncode == 0, result.stdout + result.stderr


def test_recorded_layouts_pass(tmp_path):
    cases = (ROOT / "suites/conformance/recorded/layout.jsonl").read_text().splitlines()
    counts = run_cases(tmp_path, map(json.loads, cases), target=DTENSOR)["counts"]
    assert counts["failed"] == 0
    assert counts["passed"] > 400


@pytest.mark.parametrize("flags", [[], ["--batch"]], ids=["gloo", "simulator"])
def test_uneven_shards_partial_sums_and_gradients(tmp_path, flags):
    move = {"op": "reshard", "in": ["a"], "out": "b", "out_sharding": "P(None, ('x','y'))"}
    dot = {"op": "dot_general", "in": ["a", "w"], "out": "c"}
    dot["dimension_numbers"] = [[[1], [0]], [[], []]]
    grad = {"op": "grad", "in": ["a", "w"], "out": ["g", "h"], "body": [dot], "results": ["c"]}
    cases = [
        program("x=2, y=2", {"a": "f32[5@x,3@y]"}, move),
        program("x=2, y=2", {"a": "i32[4@y,7]{U:x}"}, move),
        program("x=2, y=2", {"a": "bf16[4@(y,x),4]"}, move) | {"devices": [3, 1, 0, 2]},
        program("x=2:auto", {"a": "f32[2,4@x]", "w": "f32[4@x,3]"}, dot),
        program("x=2:auto", {"a": "f32[2@x,4]", "w": "f32[4,3]"}, grad),
    ]
    counts = run_cases(tmp_path, cases, *flags, target=DTENSOR)["counts"]
    assert counts["passed"] == counts["executed"] == len(cases)


def test_a_script_fails_on_a_wrong_value_and_passes_on_the_right_one(tmp_path):
    case = negation(inputs={"a": "f32[2]{U:x}"}, expect={"values": {"b": [-1, 77]}})
    run_cases(tmp_path, [case], target=DTENSOR)
    (script,) = run_scripts(tmp_path, PYTHON)
    assert "and not" in script.stderr
    path = script.args[1]
    path.write_text(path.read_text().replace("77.0", "-2.0"))
    assert run_scripts(tmp_path, PYTHON)[0].returncode == 0


def test_every_finding_of_a_fuzz_run_holds_up_in_its_script(tmp_path):
    shardcheck("fuzz", DTENSOR, "--cases=768", "--seed=1", f"--out={tmp_path}/out")
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert results["counts"]["executed"] > 350
    scripts = run_scripts(tmp_path, PYTHON)
    assert len(scripts) == len(results["findings"]) > 0
    for script in scripts:
        assert script.returncode != 0, script.args
        assert "NameError" not in script.stderr
