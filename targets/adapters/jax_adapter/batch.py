"""Many programs of one mesh as one module, compiled with cheap settings.

Each still goes through JAX's typing and lowering, Shardy and the SPMD partitioner, runs on all its
devices, and has every buffer read. What is saved is the cost of a module, and code optimisation.
"""

import functools
import math
import os
from dataclasses import dataclass, field
from typing import Any

import jax

from jax_adapter import errors, release, results, source
from jax_adapter.kinds import program
from plumbing.messages import Ask, Case
from plumbing.server import Replies

# Compile time grows faster than the module does.
MAX_CASES = 64
# Larger programs are worth optimising.
_MAX_ELEMENTS = 1 << 16

_CHEAP_OPTIONS: dict[str, Any] = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_use_fusion_emitters": False,
    "xla_cpu_parallel_codegen_split_count": 1,
}


def can_join(case: Case, ask: Ask) -> bool:
    """Faults of empty results do not show in a batch, and other devices would sink it."""
    if case["kind"] != "program" or not (ask["types_only"] or source.has_values(case)):
        return False
    sizes = {name: math.prod(value["shape"]) for name, value in case["shapes"].items()}
    return (
        all(sizes[name] > 0 for name in case["results"])
        and max(sizes.values()) <= _MAX_ELEMENTS
        and all(mesh["devices"] == case["meshes"][0]["devices"] for mesh in case["meshes"])
    )


@functools.cache
def _compiler_options() -> dict[str, Any]:
    """Ours, less those that the user has set and those that this release does not know."""
    from jax._src.lib import xla_client

    options = {}
    for name, value in _CHEAP_OPTIONS.items():
        if name not in os.environ.get("XLA_FLAGS", ""):
            options[name] = value
    return options


@dataclass
class _Member:
    case: Case
    function: Any
    inputs: list[Any]
    types: list[Any] = field(default_factory=list)
    error: Exception | None = None


def answer(cases: list[Case], types_only: bool, replies: Replies) -> list[Case]:
    """Gives the cases that it could not answer, which must run alone."""
    replies.running(cases, batched=True)
    members = []
    for case in cases:
        try:
            defined = source.run(program.definitions(case), source.variables(case))
            members.append(_Member(case, defined["program"], defined["inputs"]))
        except Exception as error:
            replies.answer(case, errors.answer_for(error))
    if not members:
        return []
    with release.mesh_context(source.evaluate(source.mesh(cases[0]["meshes"][0]))):
        return _run(members, types_only, replies)


def _trace(members: list[_Member]) -> Any:
    """A member that is refused leaves only dead code behind."""

    def together(inputs: list[list[Any]]) -> list[Any]:
        outputs = []
        for member, arguments in zip(members, inputs, strict=True):
            try:
                outputs.append(member.function(*arguments))
            except Exception as error:
                member.error = error
                outputs.append(())
            member.types = [release.typeof(output) for output in outputs[-1]]
        return outputs

    return jax.jit(together).trace([member.inputs for member in members])


def _run(members: list[_Member], types_only: bool, replies: Replies) -> list[Case]:
    replies.running([member.case for member in members], batched=True)
    try:
        traced = _trace(members)
        outputs = [member.types for member in members]
        if not types_only:
            compiled = traced.lower().compile(compiler_options=_compiler_options())
            outputs = compiled([member.inputs for member in members])
        answers = [
            errors.answer_for(member.error)
            if member.error
            else {"outcome": "accepted", "values": results.values_of(member.case, output)}
            for member, output in zip(members, outputs, strict=True)
        ]
    except Exception as error:
        if os.environ.get("DBG"):
            print("BATCHFAIL", len(members), repr(error)[:600], flush=True)
        if len(members) == 1:
            return [members[0].case]
        half = len(members) // 2
        return _run(members[:half], types_only, replies) + _run(members[half:], types_only, replies)
    for member, reply in zip(members, answers, strict=True):
        replies.answer(member.case, {**reply, "batched": not types_only})
    return []
