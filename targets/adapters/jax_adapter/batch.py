"""Many programs of one mesh as one module, compiled with cheap settings.

Each still goes through JAX's typing and lowering, Shardy and the SPMD partitioner, runs on all its
devices, and has every buffer read. What is saved is the cost of a module, and code optimisation.
"""

import math
import re
import traceback
from collections.abc import Callable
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

# Each member is traced under a scope, so that an error can be traced back to it. Errors also name
# axes, and those have no '#'.
_SCOPE = re.compile(r"\bmember#(\d+)\b")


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


@dataclass(eq=False)
class _Member:
    case: Case
    mesh: Any
    function: Any
    inputs: list[Any]
    types: list[Any] = field(default_factory=list)
    error: Exception | None = None


def _trace(members: list[_Member]) -> Any:
    """A member that is refused leaves only dead code behind."""

    def together(inputs: list[list[Any]]) -> list[Any]:
        outputs = []
        for index, member in enumerate(members):
            try:
                with jax.named_scope(f"member#{index}"):
                    outputs.append(member.function(*inputs[index]))
            except Exception as error:
                member.error = error
                outputs.append(())
            member.types = [release.typeof(output) for output in outputs[-1]]
        return outputs

    return jax.jit(together).trace([member.inputs for member in members])


def _suspect(members: list[_Member], error: Exception) -> _Member | None:
    """XLA prints the scope of the instruction at fault. JAX has the equation or type in a frame."""
    frames = [frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__)]
    scopes = [
        str(f["eqn"].source_info.name_stack) for f in frames if hasattr(f.get("eqn"), "source_info")
    ]
    if named := _SCOPE.search(" ".join([str(error), *scopes])):
        return members[int(named[1])]
    held = {id(value) for frame in frames for value in frame.values()}
    return next((m for m in members if any(id(aval) in held for aval in m.types)), None)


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


class Batch:
    """Answers cases of one mesh. One that sinks the module is asked again through `alone`."""

    def __init__(self, types_only: bool, replies: Replies, alone: Callable[[Case], Answer]) -> None:
        self._types_only = types_only
        self._replies = replies
        self._alone = alone

    def answer(self, cases: list[Case]) -> None:
        self._replies.running(cases, batched=True)
        members = []
        for case in cases:
            try:
                defined = source.run(program.definitions(case), source.variables(case))
                members.append(
                    _Member(case, defined["mesh"], defined["program"], defined["inputs"])
                )
            except Exception as error:
                self._replies.answer(case, errors.answer_for(error))
        self._run(members)

    def _run(self, members: list[_Member]) -> bool:
        """Whether any sank the module."""
        if not members:
            return False
        self._replies.running([member.case for member in members], batched=True)
        try:
            with release.mesh_context(members[0].mesh):
                answers = _answers(members, self._types_only)
        except Exception as error:
            self._narrow(members, error)
            return True
        for member, reply in zip(members, answers, strict=True):
            self._replies.answer(member.case, {**reply, "batched": not self._types_only})
        return False

    def _narrow(self, members: list[_Member], error: Exception) -> None:
        if suspect := _suspect(members, error):
            self._try(suspect, [member for member in members if member is not suspect], error)
            return
        while len(members) > 1:
            first, members = members[: len(members) // 2], members[len(members) // 2 :]
            if self._run(first):
                self._run(members)
                return
        self._try(members[0], [], error)

    def _try(self, suspect: _Member, others: list[_Member], error: Exception) -> None:
        reply = self._alone(suspect.case)
        if reply["outcome"] != "accepted":
            self._replies.answer(suspect.case, reply)
            self._run(others)
            return
        if not self._run(others):
            # An error that shows only in a batch is still a finding.
            reply = {**errors.answer_for(error, may_refuse=False), "batched": True}
        self._replies.answer(suspect.case, reply)
