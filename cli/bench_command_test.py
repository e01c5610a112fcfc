"""What `bench` does in the environments that people run it in."""

import json

QUICK = ["bench", "reshards", "--filter", "gather-small", "--min-time", "1ms", "--out", "out"]


def test_the_variables_of_google_benchmark_change_nothing(shardcheck, tmp_path, monkeypatch):
    (tmp_path / "mine").write_text("kept")
    monkeypatch.setenv("BENCHMARK_OUT", "mine")
    monkeypatch.setenv("BENCHMARK_FORMAT", "markdown")
    monkeypatch.setenv("BENCHMARK_LIST_TESTS", "true")
    monkeypatch.setenv("BENCHMARK_FILTER", "nothing")
    assert shardcheck(*QUICK, "--repetitions", "3").returncode == 0
    assert (tmp_path / "mine").read_text() == "kept"
    entries = json.loads((tmp_path / "out/bench.json").read_text())["benchmarks"]
    assert [entry["run_type"] for entry in entries].count("iteration") == 3


def test_a_full_disk_exits_3_and_still_shows_the_figures(shardcheck, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/bench.json").symlink_to("/dev/full")
    run = shardcheck(*QUICK)
    assert run.returncode == 3
    assert "cannot write out/bench.json: No space left on device" in run.stderr
    assert "gather-small" in run.stdout
