"""A case's program as the source of a Python function."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from jax_adapter import release, source
from jax_adapter.ops import SPELLINGS, Call, Spelling
from plumbing.messages import Case, Op, Value
from plumbing.server import Skip


@dataclass
class _Scope:
    """What the ops of a program, or of one body, see."""

    case: Case
    spellings: Mapping[str, Spelling]
    numbers: Iterator[int]
    shapes: dict[str, Value]
    mesh: int | None  # that the ops stand on
    variables: dict[str, str]
    meshes: dict[str, int | None]
    manual: frozenset[str] = frozenset()
    checks_vma: bool = False

    def define(self, names: list[str]) -> list[str]:
        self.variables = self.variables | {name: f"x{next(self.numbers)}" for name in names}
        return [self.variables[name] for name in names]


def _function(
    name: str, arguments: list[str], ops: list[Op], results: list[str], scope: _Scope
) -> list[str]:
    header = f"def {name}({', '.join(scope.define(arguments))}):"
    lines = [line for op in ops for line in _statement(op, scope)]
    lines.append(f"return {source.tuple_of([scope.variables[name] for name in results])}")
    return [header, *(f"    {line}" for line in lines)]


def _body(op: Op, call: Call, outer: _Scope) -> list[str]:
    scope = replace(outer, shapes=op["shapes"], mesh=call.mesh, meshes=dict(outer.meshes))
    if call.name == "shard_map":
        scope.manual |= set(call.mapped_axes())
        scope.checks_vma = call.params.get("check_vma", True)
    if call.name == "grad" and scope.checks_vma and not release.HAS_VARYING_AXES:
        raise Skip("this release's check_rep does not shape a gradient as check_vma does")
    lines = _function(call.body, op["in"], op["body"], op["results"], scope)
    if call.name == "vmap" and any(scope.meshes[r] not in (call.mesh, None) for r in op["results"]):
        raise Skip("JAX's vmap cannot give a result on another mesh")
    # A gradient lies where its operand does.
    sources = op["in"] if call.name == "grad" else op["results"]
    outer.meshes |= {out: scope.meshes[name] for out, name in zip(op["out"], sources, strict=True)}
    return lines


def _statement(op: Op, scope: _Scope) -> list[str]:
    placed = (scope.meshes[name] for name in op["in"] if scope.meshes[name] is not None)
    mesh = next(placed, scope.mesh)
    call = Call(
        name=op["op"],
        operands=[scope.variables[name] for name in op["in"]],
        params=op["params"],
        result=scope.shapes[op["out"][0]],
        mesh=mesh,
        axes=[] if mesh is None else scope.case["meshes"][mesh]["axes"],
        several_meshes=len(scope.case["meshes"]) > 1,
        manual=scope.manual,
        body=f"{op['op']}_body{next(scope.numbers)}" if "body" in op else "",
    )
    scope.meshes |= dict.fromkeys(op["out"], op["params"].get("mesh", mesh))
    lines = _body(op, call, scope) if call.body else []
    outputs = scope.define(op["out"])
    target = source.tuple_of(outputs) if call.body else ", ".join(outputs)
    statement = f"{target} = {scope.spellings[call.name](call)}"
    if mesh == scope.mesh:
        return [*lines, statement]
    context = f"{source.need('use_abstract_mesh')}({source.mesh_name(mesh)}.abstract_mesh)"
    return [*lines, f"with {context}:", f"    {statement}"]


def program_function(case: Case, spellings: Mapping[str, Spelling] = SPELLINGS) -> list[str]:
    """Defines `program`, which gives a tuple of the case's results."""
    meshes = {value["name"]: value["mesh"] for value in case["inputs"]}
    scope = _Scope(case, spellings, itertools.count(), case["shapes"], case["mesh"], {}, meshes)
    return _function("program", list(meshes), case["program"], case["results"], scope)
