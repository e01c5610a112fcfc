"""The DTensor adapter, through the program. It needs PyTorch, so ci/nightly-dtensor runs it."""

import json
import os

import pytest

from jax_adapter_test import (
    ROOT,
    negation,
    run_cases,
    run_scripts,
    shardcheck,
    wrong_in_the_last_of,
)

PYTHON = os.environ["SHARDCHECK_TORCH_PYTHON"]
DTENSOR = f"--target=dtensor:{PYTHON}"


def program(mesh, inputs, *ops):
    return {"kind": "program", "mesh": mesh, "inputs": inputs, "program": ops}


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """An empty folder for temporary files. PyTorch's own cache goes elsewhere."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path / "cache"))
    return folder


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


def test_a_failing_script_with_large_arrays_leaves_no_file(tmp_path, temporary):
    run_cases(tmp_path, [wrong_in_the_last_of(10_000)], target=DTENSOR)
    (script,) = run_scripts(tmp_path, PYTHON)
    assert "rank 1 of (Shard(dim=0),) holds" in script.stderr
    assert [*temporary.iterdir()] == []


def test_ranks_that_are_killed_as_hung_leave_no_file(tmp_path, temporary):
    case = program("x=4, y=4", {"a": "f32[4@x]"}, {"op": "neg", "in": ["a"], "out": "b"})
    results = run_cases(tmp_path, [case], "--timeout=50ms", "--shrink-time=1ms", target=DTENSOR)
    assert [finding["class"] for finding in results["findings"]] == ["hang"]
    assert [*temporary.iterdir()] == []


def test_every_finding_of_a_fuzz_run_holds_up_in_its_script(tmp_path):
    shardcheck("fuzz", DTENSOR, "--cases=768", "--seed=1", f"--out={tmp_path}/out")
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert results["counts"]["executed"] > 350
    scripts = run_scripts(tmp_path, PYTHON)
    assert len(scripts) == len(results["findings"]) > 0
    for script in scripts:
        assert script.returncode != 0, script.args
        assert "NameError" not in script.stderr
