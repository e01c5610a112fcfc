#!/usr/bin/env python3
"""Plants faults in a copy of the engine, one at a time, and measures how soon shardcheck notices.

Prints a Markdown table. Exits with 1 if a fault is missed, and 3 if the measurement cannot be made.
"""

import argparse
import json
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
SEED = 1
RANKS = 4
# Cases on ranks cost far more than those in one process.
FUZZ_CASES = {"cpu": 50_000, "mpi": 5_000, "nccl": 5_000}
RANK_PROGRAMS = {"cpu": [], "mpi": ["shardcheck-mpi"], "nccl": ["shardcheck-nccl-double"]}
HANG_SECONDS = 600
# These end a run with a message, and no finding.
RUN_FAILURES = {
    " stalled for ": "the ranks hung",
    " died during ": "a rank crashed",
    " ran out of memory ": "memory ran out",
}


class CannotMeasure(Exception):
    pass


@dataclass(frozen=True)
class Fault:
    name: str
    area: str
    effect: str
    file: str
    old: str
    new: str
    backend: str = "cpu"

    def planted_in(self, source: str) -> str:
        count = source.count(self.old)
        if count != 1:
            raise CannotMeasure(f"{self.name}: `old` occurs {count} times in {self.file}, not once")
        return source.replace(self.old, self.new)


@dataclass(frozen=True)
class Outcome:
    """How one command of shardcheck ended."""

    cpu_seconds: float
    symptom: str | None = None  # None if all passed
    case_number: int | None = None  # of the first that failed; None if the program died

    def __str__(self) -> str:
        if self.symptom is None:
            return f"passes ({self.cpu_seconds:.2f} s)"
        where = "" if self.case_number is None else f" at case {self.case_number:,}"
        return f"{self.symptom}{where} ({self.cpu_seconds:.2f} s)"


def load_faults() -> list[Fault]:
    document = tomllib.loads((ROOT / "ci/planted_faults.toml").read_text())
    return [Fault(**entry) for entry in document["faults"]]


def run_quietly(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise CannotMeasure(f"{command[0]} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


class Copy:
    """A copy of the checkout, with a build of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.build_folder = folder / "build"
        listed = run_quietly("git", "-C", ROOT, "ls-files", "-z", "-co", "--exclude-standard")
        for name in listed.split("\0"):
            source, copy = ROOT / name, folder / name
            if source.is_file():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, copy)
        run_quietly("cmake", "-S", folder, "-B", self.build_folder, "-G", "Ninja")

    def build(self, backend: str) -> Path:
        """Gives the program to run."""
        targets = ["shardcheck", *RANK_PROGRAMS[backend]]
        run_quietly("cmake", "--build", self.build_folder, "--target", *targets)
        program = self.build_folder / "shardcheck"
        if backend != "nccl":
            return program
        # shardcheck starts the rank program that lies beside it.
        return Path(shutil.copy(program, self.build_folder / "double"))

    @contextmanager
    def planted(self, fault: Fault) -> Iterator[None]:
        path = self.folder / fault.file
        original = path.read_text()
        try:
            path.write_text(fault.planted_in(original))
            yield
        finally:
            path.write_text(original)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def wait_for_first_finding(process: subprocess.Popen[bytes], results: Path) -> bool:
    """Ends the process once it has results, as it does from its first finding. False on a hang."""
    deadline = time.monotonic() + HANG_SECONDS
    while process.poll() is None and not results.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    try:
        process.wait(max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
        return False
    return True


def first_failure(results: dict[str, Any]) -> tuple[str, int]:
    """Its class, and how many cases it took."""
    classes = {finding["signature"]: finding["class"] for finding in results["findings"]}
    for number, case in enumerate(results.get("cases", []), start=1):
        if case["verdict"] == "failed":
            return classes[case["signature"]], number
    # A generated case is named fuzz-SEED-INDEX.
    number, symptom = min(
        (int(finding["case"]["name"].rpartition("-")[2]) + 1, finding["class"])
        for finding in results["findings"]
    )
    return symptom, number


def try_command(program: Path, command: str, backend: str) -> Outcome:
    flags = f"--seed {SEED} --jobs 1 --max-waste 1 --shrink-time 1ms --timeout 10s"
    if backend != "cpu":
        flags += f" --backend {backend} --ranks {RANKS}"
    if command == "fuzz":
        flags += f" --cases {FUZZ_CASES[backend]}"

    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile("w+") as errors:
        path = Path(out) / "results.json"
        start = children_cpu_seconds()
        argv = [str(program), command, *flags.split(), "--out", out]
        process = subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=errors)
        ended = wait_for_first_finding(process, path)
        seconds = children_cpu_seconds() - start
        results = json.loads(path.read_text()) if path.exists() else {}
        if results.get("findings"):
            return Outcome(seconds, *first_failure(results))
        if not ended:
            return Outcome(seconds, "the program hung")
        # The signal that stops a run can reach it as it exits.
        if process.returncode < 0 and process.returncode != -signal.SIGINT:
            return Outcome(seconds, "the program crashed")
        errors.seek(0)
        message = errors.read()
        for words, symptom in RUN_FAILURES.items():
            if words in message:
                return Outcome(seconds, symptom)
        if not results or results.get("inconclusive"):
            raise CannotMeasure(f"{' '.join(argv)} proved nothing:\n{message[-4000:]}")
        return Outcome(seconds)


def hunt(program: Path, backend: str) -> list[Outcome]:
    return [try_command(program, command, backend) for command in ("run", "fuzz")]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def measure(copy: Copy, faults: list[Fault]) -> list[Fault]:
    """Prints the table row by row, and gives the faults that were missed."""
    headings = ["Fault", "Area", "Back end", "Effect", "`run`", "`fuzz`"]
    print_row(*headings)
    print_row(*["---"] * len(headings))
    missed = []
    for backend in dict.fromkeys(fault.backend for fault in faults):
        outcomes = hunt(copy.build(backend), backend)
        print_row("none", "", backend, "", *outcomes)
        if any(outcome.symptom for outcome in outcomes):
            raise CannotMeasure(f"the {backend} back end fails with no fault planted")
        for fault in (fault for fault in faults if fault.backend == backend):
            with copy.planted(fault):
                outcomes = hunt(copy.build(backend), backend)
            print_row(fault.name, fault.area, backend, fault.effect, *outcomes)
            if not any(outcome.symptom for outcome in outcomes):
                missed.append(fault)
    return missed


def main() -> int:
    faults = load_faults()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="faults or back ends; all faults by default")
    parser.add_argument("--scratch", help="the folder in which to make the temporary copy")
    arguments = parser.parse_args()
    names = set(arguments.names)
    if unknown := names - {fault.name for fault in faults} - set(FUZZ_CASES):
        parser.error(f"no such fault or back end: {', '.join(sorted(unknown))}")
    if names:
        faults = [fault for fault in faults if names & {fault.name, fault.backend}]

    try:
        with tempfile.TemporaryDirectory(prefix="planted-", dir=arguments.scratch) as folder:
            missed = measure(Copy(Path(folder)), faults)
    except CannotMeasure as error:
        print(error, file=sys.stderr)
        return 3
    print(f"\nCaught {len(faults) - len(missed)} of {len(faults)}.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
