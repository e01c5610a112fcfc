"""Times a program: its compilation, and runs back to back."""

import time
from collections.abc import Callable
from typing import Any

import jax

from jax_adapter import release, results, source
from jax_adapter.kinds import program
from plumbing.messages import Case, Json

_MOVES = ("reshard", "sharding_constraint")


def _seconds_each(run: Callable[..., Any], arguments: Callable[[], Any], iterations: int) -> float:
    def seconds_once() -> float:
        given = arguments()
        start = time.perf_counter()
        # Queued runs would each hold their results, and compete for the same cores.
        jax.block_until_ready(run(*given))
        return time.perf_counter() - start

    seconds_once()
    return sum(seconds_once() for _ in range(iterations)) / iterations


def _unread(array: jax.Array) -> jax.Array:
    """The same shards, without the host copy that an array keeps once it is gathered."""
    shards = [shard.data for shard in array.addressable_shards]
    return jax.make_array_from_single_device_arrays(array.shape, array.sharding, shards)


def _is_pure_reshard(case: Case) -> bool:
    if len(case["inputs"]) != 1 or len(case["program"]) != 1 or case["inputs"][0]["mesh"] is None:
        return False
    return case["program"][0]["op"] in _MOVES and not case["inputs"][0]["spec"]["unreduced"]


def time_program(case: Case, iterations: int) -> Json:
    defined = source.run(program.definitions(case), source.variables(case))
    inputs = defined["inputs"]
    with release.mesh_context(defined["mesh"]):
        start = time.perf_counter()
        compiled = jax.jit(defined["program"]).lower(*inputs).compile()
        compile_seconds = time.perf_counter() - start
        seconds = {"jit_seconds": _seconds_each(compiled, lambda: inputs, iterations)}
        if _is_pure_reshard(case):
            to = compiled(*inputs)[0].sharding
            seconds["device_put_seconds"] = _seconds_each(
                jax.device_put, lambda: (_unread(inputs[0]), to), iterations
            )
    traffic = results.traffic_of(compiled, defined["mesh"].size)
    return {
        "run_seconds": min(seconds.values()),
        "compile_seconds": compile_seconds,
        "counters": {**seconds, "received_bytes": traffic["received_bytes"]},
    }
