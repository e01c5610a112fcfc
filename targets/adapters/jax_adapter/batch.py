"""Many programs of one mesh as one module, compiled with cheap settings.

Each still goes through JAX's typing and lowering, Shardy and the SPMD partitioner, runs on all its
devices, and has every buffer read. What is saved is the cost of a module, and code optimisation.
"""

import math
import re
import traceback
from dataclasses import dataclass, field
from typing import Any

import jax

from jax_adapter import cheap, errors, release, results, source
from jax_adapter.kinds import program
from plumbing.messages import Answer, Ask, Case
from plumbing.server import Replies

# Compile time grows faster than the module does.
MAX_CASES = 64
# Larger programs are worth optimising.
_MAX_ELEMENTS = 1 << 16

# Each member is traced under a scope, so that an error can be traced back to it.
_SCOPE = re.compile(r"\bmember(\d+)\b")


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


@dataclass
class _Member:
    case: Case
    function: Any
    inputs: list[Any]
    types: list[Any] = field(default_factory=list)
    error: Exception | None = None


Sunk = tuple[Case, Answer]


def answer(cases: list[Case], types_only: bool, replies: Replies) -> list[Sunk]:
    """Gives the cases that sank the module, each with its error. They must run alone."""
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
    with release.mesh_context(defined["mesh"]):
        return _run(members, types_only, replies)


def _trace(members: list[_Member]) -> Any:
    """A member that is refused leaves only dead code behind."""

    def together(inputs: list[list[Any]]) -> list[Any]:
        outputs = []
        for index, member in enumerate(members):
            try:
                with jax.named_scope(f"member{index}"):
                    outputs.append(member.function(*inputs[index]))
            except Exception as error:
                member.error = error
                outputs.append(())
            member.types = [release.typeof(output) for output in outputs[-1]]
        return outputs

    return jax.jit(together).trace([member.inputs for member in members])


def _named_by(error: Exception) -> int | None:
    """XLA prints the scope of the instruction at fault. In lowering, a frame holds the equation."""
    clues = [str(error)]
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if hasattr(equation := frame.f_locals.get("eqn"), "source_info"):
            clues.append(str(equation.source_info.name_stack))
    found = _SCOPE.search(" ".join(clues))
    return int(found[1]) if found else None


def _answers(members: list[_Member], types_only: bool) -> list[Answer]:
    traced = _trace(members)
    outputs = [()] * len(members)
    if not types_only:
        compiled = cheap.compile_cheaply(traced.lower())
        outputs = compiled([member.inputs for member in members])
    return [
        errors.answer_for(member.error)
        if member.error
        else results.accepted(member.case, member.types, output)
        for member, output in zip(members, outputs, strict=True)
    ]


def _run(members: list[_Member], types_only: bool, replies: Replies) -> list[Sunk]:
    if not members:
        return []
    replies.running([member.case for member in members], batched=True)
    try:
        answers = _answers(members, types_only)
    except Exception as error:
        return _narrow(members, error, types_only, replies)
    for member, reply in zip(members, answers, strict=True):
        replies.answer(member.case, {**reply, "batched": not types_only})
    return []


def _narrow(
    members: list[_Member], error: Exception, types_only: bool, replies: Replies
) -> list[Sunk]:
    failure: Answer = {**errors.answer_for(error, may_refuse=False), "batched": True}
    culprit = 0 if len(members) == 1 else _named_by(error)
    if culprit is not None:
        others = members[:culprit] + members[culprit + 1 :]
        return [(members[culprit].case, failure), *_run(others, types_only, replies)]
    half = len(members) // 2
    if sunk := _run(members[:half], types_only, replies):
        return sunk + _run(members[half:], types_only, replies)
    # The last case is held back, to carry an error that turns out to need company.
    if sunk := _run(members[half:-1], types_only, replies):
        return sunk + _run(members[-1:], types_only, replies)
    return [(members[-1].case, failure)]
