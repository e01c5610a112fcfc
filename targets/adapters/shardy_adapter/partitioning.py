"""What Shardy made of a program, in the protocol's terms."""

import re

from plumbing.messages import Json
from shardy_adapter.module import Function, Op, Value, main_of

_AXES_BY_DIM = re.compile(r"list_of_axis_ref_lists(\[.*?\])")
_AXES = re.compile(r"axis_ref_list(\{.*?\})")
_MOVED_AXES = re.compile(r"(\{[^{}]*\}): (\d+)->(\d+)")
# The fields that each collective's own axes go to.
_ROLES = {
    "all_gather": ["gathered"],
    "all_slice": ["sliced"],
    "all_reduce": ["summed"],
    "reduce_scatter": ["summed", "sliced"],
    "sharded_to_unreduced": ["gathered"],
    "replicated_to_unreduced": ["summed"],
    "all_to_all": [],
    "collective_permute": [],
}


def _boundary(function: Function) -> dict[str, Value]:
    sides = {"argument": function.arguments, "result": function.results}
    return {f"{side} {i}": v for side, values in sides.items() for i, v in enumerate(values)}


def sharded_values(functions: list[Function]) -> list[Json]:
    named: list[tuple[str, Value, bool]] = []
    for function in functions:
        named += [(name, value, function.is_main) for name, value in _boundary(function).items()]
        named += [(f"{op.out} = {op.name}", v, False) for op in function.ops for v in op.results]
    return [
        {"name": name, "shape": value.shape, "sharding": value.sharding, "boundary": is_boundary}
        for name, value, is_boundary in named
        if value.sharding is not None
    ]


def _ops_named(name: str, functions: list[Function]) -> list[Op]:
    return [op for function in functions for op in function.ops if op.name == name]


def annotations(given: list[Function], propagated: list[Function]) -> list[Json]:
    """A constraint turns into a reshard, which has its place in the source."""
    after = _boundary(main_of(propagated))
    found: list[Json] = [
        {"name": name, "given": value.sharding, "became": [after[name].sharding_or_replicated()]}
        for name, value in _boundary(main_of(given)).items()
        if value.sharding is not None
    ]
    reshards = _ops_named("sdy.reshard", propagated)
    for op in _ops_named("sdy.sharding_constraint", given):
        sharding = op.results[0].sharding_or_replicated()
        # A constraint with partial sums turns into other ops.
        if "unreduced=" not in sharding:
            became = [r.results[0].sharding for r in reshards if r.source_line == op.source_line]
            name = f"the constraint in line {op.source_line}"
            found.append({"name": name, "given": sharding, "became": became})
    return found


def _axes_of(name: str, op: Op) -> dict[str, str]:
    if name == "all_to_all":
        gathered, sliced = (["{}"] * len(op.results[0].shape) for _ in range(2))
        for axes, source, destination in _MOVED_AXES.findall(op.text):
            gathered[int(source)] = sliced[int(destination)] = axes
        return {"gathered": f"[{', '.join(gathered)}]", "sliced": f"[{', '.join(sliced)}]"}
    lists = _AXES_BY_DIM.findall(op.text) + [f"[{axes}]" for axes in _AXES.findall(op.text)]
    return dict.fromkeys(_ROLES[name], lists[0]) if lists else {}


def collectives(main: Function) -> Json | None:
    """Nothing unless the function only moves data."""
    *ops, returned = main.ops
    if any(op.name.removeprefix("sdy.") not in _ROLES for op in ops):
        return None
    places = {name: i for i, name in enumerate([*main.argument_names, *(op.out for op in ops)])}
    steps = []
    for op in ops:
        name = op.name.removeprefix("sdy.")
        step = {"op": name, "operand": places[op.operands[0]], "sharding": op.results[0].sharding}
        steps.append(step | _axes_of(name, op))
    return {
        "inputs": [value.sharding_or_replicated() for value in main.arguments],
        "ops": steps,
        "results": [places[name] for name in returned.operands],
    }
