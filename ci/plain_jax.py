"""The plain JAX test that `shardcheck fuzz --target jax` is measured against.

    build/venv/bin/python ci/plain_jax.py [--seconds 60] [--jobs N] [--seed N]

It runs the programs that the fuzzer would, one `jit` a case with default settings, and reads each
result's shards as a test would. Cases are made before the clock starts, nothing is compared, and a
crash costs only a fork, so the rate errs on the plain test's side.
"""

import argparse
import json
import multiprocessing
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "targets/adapters"))
os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1", OPENBLAS_NUM_THREADS="1")
os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=16"

import jax  # noqa: E402
import numpy as np  # noqa: E402

from jax_adapter import release, source  # noqa: E402
from jax_adapter.kinds import program  # noqa: E402
from plumbing.messages import Case  # noqa: E402

# More than any machine's plain test gets through.
CASES_A_JOB_SECOND = 100
# An adapter that skips everything, and keeps the requests.
RECORDER = """
import json, sys
with open(sys.argv[1], "a") as log:
    for line in sys.stdin:
        log.write(line)
        log.flush()
        request = json.loads(line)
        hello = {"protocol": 1, "name": "log", "version": "1", "kinds": ["program"]}
        skips = [{"id": c["id"], "outcome": "skipped"} for c in request.get("cases", [])]
        print(*map(json.dumps, skips or [hello]), sep="\\n", flush=True)
"""


def fuzzed_programs(shardcheck: str, seed: int, count: int) -> list[Case]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "requests.jsonl")
        recorder = shlex.join([sys.executable, "-c", RECORDER, str(log)])
        flags = [f"--seed={seed}", f"--cases={count}", "--jobs=1", f"--out={folder}/out"]
        subprocess.run(
            [shardcheck, "fuzz", f"--target=cmd:{recorder}", *flags], capture_output=True
        )
        requests = map(json.loads, log.read_text().splitlines())
        return [case for request in requests for case in request.get("cases", [])]


def run_plainly(case: Case) -> bool:
    try:
        defined = source.run(program.definitions(case), source.variables(case))
        with release.mesh_context(defined["mesh"]):
            results = jax.jit(defined["program"])(*defined["inputs"])
        for result in results:
            for shard in result.addressable_shards:
                np.asarray(shard.data)
    except Exception:
        return False
    return True


def run_job(cases: list[Case], deadline: float) -> int:
    """Gives the number executed. A worker writes one byte a case, and is replaced if it dies."""
    executed = 0
    while cases and time.monotonic() < deadline:
        read_end, write_end = os.pipe()
        if (worker := os.fork()) == 0:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            for case in cases:
                if time.monotonic() < deadline:
                    os.write(write_end, b"y" if run_plainly(case) else b"n")
            os._exit(0)
        os.close(write_end)
        with os.fdopen(read_end, "rb") as pipe:
            outcomes = pipe.read()
        os.waitpid(worker, 0)
        executed += outcomes.count(b"y")
        cases = cases[len(outcomes) + 1 :]
    return executed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shardcheck", default=str(ROOT / "build/shardcheck"))
    options = parser.parse_args()
    count = int(CASES_A_JOB_SECOND * options.seconds * options.jobs)
    cases = fuzzed_programs(options.shardcheck, options.seed, count)

    start = time.monotonic()
    shares = [(cases[job :: options.jobs], start + options.seconds) for job in range(options.jobs)]
    with multiprocessing.get_context("fork").Pool(options.jobs) as pool:
        executed = sum(pool.starmap(run_job, shares))
    seconds = time.monotonic() - start
    print(
        f"plain JAX {jax.__version__}, {options.jobs} jobs: {executed} programs "
        f"in {seconds:.1f} s, {executed / seconds:.1f} a second"
    )


if __name__ == "__main__":
    main()
