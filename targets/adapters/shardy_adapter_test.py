"""The Shardy adapter, through the program.

No build of sdy_opt is at hand, so sdy-opt:PATH is tested with a stand-in over jaxlib's passes.
"""

import json
import subprocess
import sys

import pytest

from jax_adapter_test import ROOT, run_cases, shardcheck
from shardy_adapter import module, sdy_opt

SHARDY = f"--target=shardy:{sys.executable}"
RECORDED = ROOT / "suites/conformance/recorded"

UNEVEN = {
    "kind": "even_export",
    "mesh": "x=4",
    "arguments": [{"array": "f32[2]", "sharding": '[{"x"}]'}],
    "results": [],
}
INVALID = UNEVEN | {"arguments": [{"array": "f32[2]", "sharding": '[{"p"}]'}]}


def reshard(source, spec, mesh="x=2, y=2"):
    program = [{"op": "reshard", "in": ["a"], "out": "b", "out_sharding": spec}]
    return {"kind": "program", "mesh": mesh, "inputs": {"a": source}, "program": program}


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Makes an sdy_opt from lines of shell, in which `real` is the stand-in."""
    monkeypatch.setenv("SHARDCHECK_PYTHON", sys.executable)

    def make(lines):
        path = tmp_path / "sdy opt"
        path.write_text(
            f'#!/bin/sh\nreal() {{ "{sys.executable}" "{sdy_opt.__file__}" "$@"; }}\n{lines}'
        )
        path.chmod(0o755)
        return f"--target=sdy-opt:{path}"

    return make


def test_recorded_exports_pass_and_reshards_deliver(tmp_path):
    exports, reshards = (
        [json.loads(line) for line in (RECORDED / name).read_text().splitlines()[:count]]
        for name, count in (("even_export.jsonl", 1000), ("reshard_traffic.jsonl", 40))
    )
    results = run_cases(tmp_path, exports + reshards, target=SHARDY)
    assert (results["counts"]["passed"], results["counts"]["executed"]) == (1040, 40)
    assert all(c["received_bytes"] >= c["least_bytes"] for c in results["cases"][1000:])


def test_each_collective_delivers_at_its_cost(tmp_path):
    costs = [
        (reshard("f32[4@x]", "P()"), 4 * 8),
        (reshard("f32[4]", "P('x')"), 0),
        (reshard("f32[4@unreduced-1]", "P()", mesh="unreduced-1=2"), 2 * 8),
        (reshard("f32[4@x,4]", "P(None, 'x')"), 4 * 16),
        (reshard("f32[4@x]", "P('y')"), 2 * 8),
        (reshard("f32[4]{U:x}", "P()"), 4 * 16),
        (reshard("f32[4@x]", "P(None, unreduced={'x'})"), 0),
        (reshard("f32[4]", "P(None, unreduced={'x'})"), 0),
    ]
    results = run_cases(tmp_path, [case for case, _ in costs], target=SHARDY)
    assert results["counts"]["passed"] == results["counts"]["executed"] == len(costs)
    assert [case["received_bytes"] for case in results["cases"]] == [cost for _, cost in costs]


def test_generated_programs_are_judged(tmp_path):
    flags = ["--cases=128", "--seed=1", "--jobs=1", "--ops=dot_general,sort,reshape"]
    result = shardcheck("fuzz", SHARDY, *flags, f"--out={tmp_path}")
    assert result.returncode == 0, result.stdout + result.stderr
    assert json.loads((tmp_path / "results.json").read_text())["counts"]["passed"] > 100


def test_an_own_build_exports_refuses_and_reshards(tmp_path, stand_in):
    cases = [UNEVEN, INVALID, reshard("f32[4@x]", "P()")]
    counts = run_cases(tmp_path, cases, target=stand_in('real "$@"'))["counts"]
    assert (counts["passed"], counts["executed"]) == (3, 1)


def test_a_crash_comes_with_a_module_and_a_command_that_crashes(tmp_path, stand_in):
    target = stand_in(
        """case $1 in --pass*) if [ -f "$2" ]; then text=$(cat "$2"); else text=$(cat); fi; esac
        case $MINE$text in '$('*replicated*) kill -SEGV $$; esac
        echo '"builtin.module"() ({}) : () -> () loc(unknown)'"""
    )
    case = UNEVEN | {"arguments": [{"array": "f32[4]", "sharding": '[{}], replicated={"p"}'}]}
    (finding,) = run_cases(tmp_path, [case], "--target-env=MINE=$('{}", target=target)["findings"]
    assert finding["class"] == "crash"
    assert "SIGSEGV" in finding["description"]
    (file,) = (tmp_path / "out").rglob("*.mlir")
    assert 'replicated={"p"}' in file.read_text()
    assert (
        subprocess.run(finding["script_command"], shell=True, capture_output=True).returncode != 0
    )


@pytest.mark.usefixtures("stand_in")
def test_a_missing_build_is_no_finding(tmp_path):
    result = shardcheck("doctor", f"--target=sdy-opt:{tmp_path}/missing")
    assert result.returncode == 3
    assert "is not a program" in result.stderr


def test_shardings_are_read_from_ops_with_regions_and_several_results():
    text = """
    sdy.mesh @mesh = <["x"=2]>
    func.func @main(%a: tensor<4x2xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}, {}]>},
                    %b: tensor<4x2xcomplex<f32>>) -> tensor<4x2xcomplex<f32>> {
      %0:2 = "stablehlo.sort"(%a, %b) <{dimension = 1 : i64}> ({
      ^bb0(%p: tensor<f32>, %q: tensor<f32>, %r: tensor<complex<f32>>, %s: tensor<complex<f32>>):
        %less = stablehlo.compare LT, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
        stablehlo.return %less : tensor<i1>
      }) : (tensor<4x2xf32>, tensor<4x2xcomplex<f32>>)
        -> (tensor<4x2xf32>, tensor<4x2xcomplex<f32>>)
      return %0#1 : tensor<4x2xcomplex<f32>>
    }"""
    (main,) = module.read_functions(sdy_opt.run(text, "builtin.module(sdy-propagation-pipeline)"))
    sharded = module.Value([4, 2], '[{"x"}, {}]')
    assert main.arguments == main.ops[0].results == [sharded, sharded]
    assert (main.results, main.ops[0].source_line) == ([sharded], 5)
