"""A case's program as the source of a Python function."""

from dtensor_adapter import source
from dtensor_adapter.ops import GUARDS, SPELLINGS, Call
from plumbing.messages import Case, Op, Spec, Value
from plumbing.server import Skip


class _Writer:
    def __init__(self, case: Case, is_sharded: bool) -> None:
        self._mesh = case["meshes"][0]
        self._is_sharded = is_sharded
        self._values: dict[str, Value] = case["shapes"] | {v["name"]: v for v in case["inputs"]}
        self.variables = {value["name"]: f"x{i}" for i, value in enumerate(case["inputs"])}

    def statements(self, op: Op) -> list[str]:
        operands = [self.variables[name] for name in op["in"]]
        values = [self._values[name] for name in op["in"]]
        call = Call(op["op"], operands, values, op["params"], self._values[op["out"][0]])
        source.dtype(call.result["dtype"])
        expression = SPELLINGS[call.name](call)
        spec: Spec | None = call.params.get("out_sharding", call.params.get("sharding"))
        if spec is not None and self._is_sharded:
            placements = source.placements(self._mesh, call.result["shape"], spec)
            expression += f".redistribute(mesh, {placements})"
        for name in op["out"]:
            self.variables[name] = f"x{len(self.variables)}"
        statement = f"{', '.join(self.variables[name] for name in op['out'])} = {expression}"
        if self._is_sharded or call.name not in GUARDS:
            return [statement]
        return [f"guards[{call.name!r}]({call.params!r}, {', '.join(operands)})", statement]


def program_function(case: Case, is_sharded: bool = True) -> list[str]:
    """Defines `program`, which gives a list of the results. Unsharded, it calls the `guards`."""
    if len(case["meshes"]) > 1:
        raise Skip("DTensor cannot move a value to another mesh")
    writer = _Writer(case, is_sharded)
    head = f"def program({', '.join(['mesh', *writer.variables.values()])}):"
    body = [line for op in case["program"] for line in writer.statements(op)]
    body.append(f"return [{', '.join(writer.variables[name] for name in case['results'])}]")
    return [head, *(f"    {line}" for line in body)]


def distributed_inputs(case: Case) -> list[str]:
    """Defines `inputs`, given this rank's whole tensors as x0, x1, ..."""
    lines = []
    for index, value in enumerate(case["inputs"]):
        placements = source.placements(case["meshes"][0], value["shape"], value["spec"])
        function = "distribute_summand" if "parts" in value else "distribute"
        lines.append(f"    {function}(x{index}, mesh, {placements}),")
    return ["inputs = [", *lines, "]"]
