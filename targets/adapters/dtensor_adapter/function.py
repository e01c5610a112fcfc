"""A case's program as the source of a Python function."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dtensor_adapter import source
from dtensor_adapter.ops import GUARDS, SPELLINGS, Call
from plumbing.messages import Case, Mesh, Op, Spec, Value
from plumbing.server import Skip

OPS = [*SPELLINGS, "grad"]


@dataclass
class _Scope:
    """What the ops of a program, or of one body, see."""

    mesh: Mesh | None  # none for whole tensors
    numbers: Iterator[int]
    values: dict[str, Value]
    variables: dict[str, str]
    is_body: bool = False

    def define(self, names: list[str]) -> str:
        self.variables = self.variables | {name: f"x{next(self.numbers)}" for name in names}
        return self.listed(names)

    def listed(self, names: list[str]) -> str:
        return ", ".join(self.variables[name] for name in names)


def _block(ops: list[Op], returned: str, results: list[str], scope: _Scope) -> list[str]:
    lines = [line for op in ops for line in (_grad if "body" in op else _statement)(op, scope)]
    return [f"    {line}" for line in (*lines, returned.format(scope.listed(results)))]


def _grad(op: Op, scope: _Scope) -> list[str]:
    if any(scope.values[name]["dtype"][0] == "c" for name in op["in"]):
        raise Skip("PyTorch conjugates the gradients of complex operands")
    # An operand written out as a number would get no gradient.
    constants = {n: v for n, v in scope.values.items() if "data" in v and n not in op["in"]}
    inner = replace(scope, values=op["shapes"] | constants, is_body=True)
    name = f"body{next(scope.numbers)}"
    header = f"def {name}({inner.define(op['in'])}):"
    nested = ", nested=True" if scope.is_body else ""
    call = f"gradients({name}, [{scope.listed(op['in'])}]{nested})"
    body = _block(op["body"], "return {}", op["results"], inner)
    return [header, *body, f"[{scope.define(op['out'])}] = {call}"]


def _statement(op: Op, scope: _Scope) -> list[str]:
    operands = [scope.variables[name] for name in op["in"]]
    values = [scope.values[name] for name in op["in"]]
    call = Call(op["op"], operands, values, op["params"], scope.values[op["out"][0]])
    source.dtype(call.result["dtype"])
    expression = SPELLINGS[call.name](call)
    spec: Spec | None = call.params.get("out_sharding", call.params.get("sharding"))
    if scope.mesh is not None and not operands:
        replicated = ", ".join("Replicate()" for _ in scope.mesh["axes"])
        expression = f"distribute({expression}, mesh, [{replicated}])"
    if scope.mesh is not None and spec is not None:
        placements = source.placements(scope.mesh, call.result["shape"], spec)
        expression += f".redistribute(mesh, {placements})"
    statement = f"{scope.define(op['out'])} = {expression}"
    if scope.mesh is not None or call.name not in GUARDS:
        return [statement]
    return [f"guards[{call.name!r}]({call.params!r}, {', '.join(operands)})", statement]


def program_function(case: Case, is_sharded: bool = True) -> list[str]:
    """Defines `program`, which gives a list of the results. Unsharded, it calls the `guards`."""
    if len(case["meshes"]) > 1:
        raise Skip("DTensor cannot move a value to another mesh")
    inputs = {value["name"]: value for value in case["inputs"]}
    mesh = case["meshes"][0] if is_sharded else None
    scope = _Scope(mesh, itertools.count(), case["shapes"] | inputs, {})
    header = f"def program(mesh, {scope.define(list(inputs))}):"
    return [header, *_block(case["program"], "return [{}]", case["results"], scope)]


def distributed_inputs(case: Case) -> list[str]:
    """Defines `inputs`, given this rank's whole tensors as x0, x1, ..."""
    lines = []
    for index, value in enumerate(case["inputs"]):
        placements = source.placements(case["meshes"][0], value["shape"], value["spec"])
        function = "distribute_summand" if "parts" in value else "distribute"
        lines.append(f"    {function}(x{index}, mesh, {placements}),")
    return ["inputs = [", *lines, "]"]
