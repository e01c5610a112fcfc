"""The program as a user meets it: exit statuses, messages and the files that it leaves."""

import os
import resource
import shlex
import signal
import subprocess
import time

import pytest

NEG = """\
kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program:
  - {op: neg, in: [a], out: b}
"""


def test_a_passing_run_exits_0_and_gets_a_new_folder_each_time(shardcheck, tmp_path):
    (tmp_path / "neg.yaml").write_text(NEG)
    assert [shardcheck("run", "neg.yaml").returncode for _ in range(2)] == [0, 0]
    folders = list((tmp_path / "shardcheck-out").iterdir())
    assert len(folders) == 2
    results = shardcheck.results(folders[0])
    assert results["format"] == 1
    assert results["counts"] == {
        "passed": 1,
        "failed": 0,
        "expected": 0,
        "skipped": 0,
        "executed": 1,
    }
    assert results["cases"][0]["name"] == "neg"


def test_a_finding_exits_1_and_its_name_stays_text(shardcheck, tmp_path):
    wrong = NEG + "name: ../../escape\nexpect: {values: {b: [1, 2, 3, 4]}}\n"
    (tmp_path / "wrong.yaml").write_text(wrong)
    run = shardcheck("run", "wrong.yaml", "--out", "a/b/out")
    assert run.returncode == 1
    assert "of the wrong sign" in run.stdout
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "wrong.yaml"]
    assert all(path.is_relative_to(tmp_path / "a/b/out") for path in written)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run bad.yaml", "bad.yaml:6: unknown op 'nag'; did you mean 'neg'?"),
        ("run absent.yaml", "absent.yaml: no such file"),
        ("run empty.yaml", "there is no case here"),
        ("run huge.yaml", "the limit is 64 GiB"),
        ("run layuot", "did you mean 'layout'?"),
        ("rnu", "did you mean 'run'?"),
        ("run --traget jax", "did you mean '--target'?"),
        ("run --backend ncl", "did you mean 'nccl'?"),
        ("run --baseline jax", "--target"),
        ("run --target jxa", "did you mean 'jax'?"),
        ("run --expectations absent.yaml", "absent.yaml"),
        ("fuzz --ops ad", "did you mean 'add'?"),
        ("fuzz --time soon", "such as 500ms"),
        ("fuzz --cases 0", "at least 1"),
        ("fuzz --seed 1 --shard 9/8", "such as 3/8"),
    ],
)
def test_bad_input_exits_2_with_its_cause(shardcheck, tmp_path, arguments, message):
    (tmp_path / "bad.yaml").write_text(NEG.replace("op: neg", "op: nag"))
    (tmp_path / "empty.yaml").write_text("# nothing\n")
    (tmp_path / "huge.yaml").write_text(
        NEG.replace("4@x", "1099511627776@x").replace("values", "#")
    )
    run = shardcheck(*arguments.split())
    assert run.returncode == 2
    assert message in run.stderr


def test_a_missing_target_exits_3(shardcheck):
    assert shardcheck("run", "layout", "--target", "jax:/no/such/python").returncode == 3


def test_ctrl_c_winds_up_with_whole_reports(shardcheck):
    with shardcheck.start("fuzz", "--time", "10m", "--jobs", "1", "--out", "out") as run:
        assert "--seed" in run.stdout.readline()
        time.sleep(0.5)
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=30)
    assert run.returncode == 3
    assert shardcheck.results("out")["counts"]["passed"] > 0


def test_a_kill_in_the_middle_of_a_write_leaves_no_part_of_the_file(shardcheck, tmp_path):
    def die_past_4_kib():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    run = shardcheck("run", "layout", "--out", "out", preexec_fn=die_past_4_kib)
    assert run.returncode == -signal.SIGXFSZ
    assert [path for path in (tmp_path / "out").iterdir() if path.stat().st_size >= 4096] == []


def test_a_full_standard_output_exits_3(shardcheck, tmp_path):
    (tmp_path / "neg.yaml").write_text(NEG)
    run = shardcheck(
        "explain", "neg.yaml", preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1)
    )
    assert (run.returncode, run.stderr) == (3, "shardcheck: cannot write to standard output\n")


def test_fuzzing_jax_finds_a_wrong_convolution_that_replays(shardcheck, tmp_path):
    fuzz = "fuzz --target jax --ops conv_general_dilated --seed 1 --cases 64 --out out"
    assert shardcheck(*fuzz.split()).returncode == 1
    findings = shardcheck.results("out")["findings"]
    finding = next(f for f in findings if f["class"] == "wrong-value" and not f.get("labels"))
    assert [op["op"] for op in finding["case"]["program"]] == ["conv_general_dilated"]
    assert shardcheck(*shlex.split(finding["replay_command"])[1:]).returncode == 1
    assert shardcheck("run", os.path.join("out", finding["case_file"])).returncode == 0
    script = subprocess.run(
        finding["script_command"], shell=True, cwd=tmp_path, capture_output=True
    )
    assert b"AssertionError" in script.stderr


def test_the_known_defects_of_jax_are_flagged(shardcheck):
    run = shardcheck(
        "run", "recorded/defects", "--target", "jax", "--max-waste", "2", "--out", "out"
    )
    assert run.returncode == 1
    cases = [case for case in shardcheck.results("out")["cases"] if "shardy" not in case["name"]]
    passed = {case["name"] for case in cases if case["verdict"] == "passed"}
    # These two were fixed before 0.10.2.
    assert passed == {
        "jax19106_concat_replicated_with_sharded",
        "jax21403_cumsum_along_sharded_dim",
    }
