"""Times each command on a usual input and on ten times that, and prints a Markdown table.

    build/venv/bin/python ci/measure_scale.py

Times are CPU seconds of the command and its children, the least of three runs.
"""

import json
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parent.parent / "build/shardcheck"
RUNS = 3

Json = dict[str, Any]


def saved(path: Path, *documents: Json) -> str:
    path.write_text("\n".join(map(json.dumps, documents)))
    return str(path)


def reshard(devices: int, rows: int, columns: int) -> Json:
    op = {"op": "reshard", "in": ["a"], "out": "b", "out_sharding": "P(None, 'x')"}
    inputs = {"a": f"f32[{rows * devices}@x,{columns * devices}]"}
    return {"kind": "program", "mesh": f"x={devices}", "inputs": inputs, "program": [op]}


def chain(first: str, count: int) -> list[Json]:
    names = [first, *(f"t{i}" for i in range(count))]
    return [{"op": "neg", "in": [names[i]], "out": names[i + 1]} for i in range(count)]


def run_cases(folder: Path, count: int) -> list[str]:
    cases = (reshard(2 + i % 5, 1 + i % 7, 1 + i % 3) for i in range(count))
    return ["run", saved(folder / "cases.jsonl", *cases)]


def run_elements(folder: Path, count: int) -> list[str]:
    return ["run", saved(folder / "case.json", reshard(6, count // 36 // 101, 101))]


def run_ops(folder: Path, count: int) -> list[str]:
    case = reshard(6, 5, 7)
    case["program"] += chain("b", count)
    return ["run", saved(folder / "case.json", case)]


def run_devices(folder: Path, count: int) -> list[str]:
    return ["run", saved(folder / "case.json", reshard(count, 1, 1))]


def fuzz(folder: Path, count: int) -> list[str]:
    return ["fuzz", "--seed", "31", "--cases", str(count)]


def shrink(folder: Path, count: int) -> list[str]:
    """JAX 0.10.2 doubles this convolution."""
    window = {
        "window_strides": [1],
        "padding": [[0, 1]],
        "dimension_numbers": ["NWC", "WIO", "NWC"],
    }
    case = {
        "kind": "program",
        "mesh": "x=2, y=2",
        "inputs": {"a": "f32[1,4@x,1]", "b": "f32[4,1,1]"},
        "unplaced": ["b"],
        "program": [
            {"op": "conv_general_dilated", "in": ["a", "b"], "out": "c", **window},
            *chain("c", count),
        ],
    }
    return ["shrink", saved(folder / "case.json", case), "--target", "jax"]


def explain(folder: Path, count: int) -> list[str]:
    return ["explain", saved(folder / "case.json", reshard(count, 1, 1)), "--svg", "case.svg"]


def bench(folder: Path, count: int) -> list[str]:
    cases = (reshard(4, 1 + i, 3) | {"name": f"case{i}"} for i in range(count))
    return ["bench", saved(folder / "cases.jsonl", *cases), "--min-time", "1ms"]


def timings(path: Path, count: int) -> str:
    noise = random.Random(path.name)
    rows = [
        {"name": f"case{i}", "real_time": time, "cpu_time": time, "time_unit": "us"}
        for i in range(count)
        for time in (noise.gauss(100, 1) for _ in range(15))
    ]
    return saved(path, {"context": {}, "benchmarks": rows})


def compare(folder: Path, count: int) -> list[str]:
    return ["compare", timings(folder / "old.json", count), timings(folder / "new.json", count)]


def report(folder: Path, count: int) -> list[str]:
    cpu_seconds(folder, [*run_cases(folder, count), "--out", "run"])
    return ["report", "run"]


WORKLOADS: list[tuple[str, int, Callable[[Path, int], list[str]]]] = [
    ("`run`, small cases", 3_000, run_cases),
    ("`run`, elements of one reshard", 2_000_000, run_elements),
    ("`run`, ops of one program", 300, run_ops),
    ("`run`, devices of an all-to-all", 100, run_devices),
    ("`fuzz`, cases", 10_000, fuzz),
    ("`shrink` on JAX, ops", 10, shrink),
    ("`explain --svg`, devices", 50, explain),
    ("`bench --min-time 1ms`, cases", 5, bench),
    ("`compare`, benchmarks", 300, compare),
    ("`report`, cases", 3_000, report),
]


def cpu_seconds(folder: Path, arguments: list[str]) -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = so_far()
    done = subprocess.run([PROGRAM, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode != (1 if arguments[0] == "shrink" else 0):
        raise SystemExit(f"{arguments[0]} exited with {done.returncode}:\n{done.stderr}")
    return so_far() - start


def least_seconds(prepare: Callable[[Path, int], list[str]], size: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        arguments = prepare(Path(name), size)
        return min(cpu_seconds(Path(name), arguments) for _ in range(RUNS))


def main() -> None:
    print(f"`run` of one small case takes {1000 * least_seconds(run_cases, 1):.0f} ms.\n")
    print("| command, and what grows | size | seconds | at ten times the size |")
    print("| --- | --- | --- | --- |")
    for label, size, prepare in WORKLOADS:
        usual, large = least_seconds(prepare, size), least_seconds(prepare, 10 * size)
        print(f"| {label} | {size:,} | {usual:.3f} | {large:.3f} |", flush=True)


if __name__ == "__main__":
    main()
