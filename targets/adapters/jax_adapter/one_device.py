"""Programs without their shardings, on one device: a check of the oracle, not of XLA."""

import math
import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

from jax_adapter import cheap, results, source
from jax_adapter.function import program_function
from jax_adapter.ops import SPELLINGS, Call
from plumbing.arrays import decode
from plumbing.errors import innermost
from plumbing.messages import Answer, Case, Op, Spec
from plumbing.server import Skip

MODE = os.environ.get("SHARDCHECK_JAX_ONE_DEVICE")
MODES = {"eager": "op by op", "jit": "each program as one module"}
# No mesh axis has a space in its name.
_GROUP = "the group"

Sizes = dict[str, int]


def _place(axis: str, spec: Spec, inner: Sizes) -> tuple[int, int] | None:
    """The dimension that the axis splits, and the blocks that more major inner axes make of it."""
    for dim, axes in enumerate(spec["dims"]):
        if axis in axes:
            return dim, math.prod(inner.get(name, 1) for name in axes[: axes.index(axis)])
    return None


def _split(x: Any, count: int, place: tuple[int, int] | None) -> Any:
    if place is None:
        return lax.broadcast(x, (count,))
    dim, major = place
    before, size, after = x.shape[:dim], x.shape[dim] // count, x.shape[dim + 1 :]
    blocks = x.reshape(*before, major, count, size // major, *after)
    return jnp.moveaxis(blocks, dim + 1, 0).reshape(count, *before, size, *after)


def _join(x: Any, count: int, place: tuple[int, int] | None) -> Any:
    if place is None:
        return x[0]
    dim, major = place
    before, size, after = x.shape[1 : dim + 1], x.shape[dim + 1], x.shape[dim + 2 :]
    blocks = x.reshape(count, *before, major, size // major, *after)
    return jnp.moveaxis(blocks, 0, dim + 1).reshape(*before, count * size, *after)


def _mapped(
    body: Callable[..., Any], sizes: Sizes, in_specs: list[Spec], out_specs: list[Spec]
) -> Callable[..., Any]:
    """A shard_map as one vmap for each of its axes, which JAX's collectives take too."""
    if not sizes:
        return body
    (axis, count), *rest = sizes.items()
    inner = dict(rest)
    each = jax.vmap(_mapped(body, inner, in_specs, out_specs), axis_name=axis, axis_size=count)

    def run(*operands: Any) -> tuple[Any, ...]:
        pairs = zip(operands, in_specs, strict=True)
        shards = each(*(_split(x, count, _place(axis, spec, inner)) for x, spec in pairs))
        pairs = zip(shards, out_specs, strict=True)
        return tuple(_join(x, count, _place(axis, spec, inner)) for x, spec in pairs)

    return run


def _shard_map(call: Call) -> str:
    sizes = {axis["name"]: axis["size"] for axis in call.axes if axis["name"] in call.mapped_axes()}
    specs = f"{call.params['in_specs']!r}, {call.params['out_specs']!r}"
    return f"mapped({call.body}, {sizes!r}, {specs})({', '.join(call.operands)})"


def _as_one_axis(collective: Callable[[Any], Any], axes: list[str], x: Any) -> Any:
    """Under vmap only psum takes several axes. So each member plays the whole group, on one."""
    operands = x[None]
    for axis in reversed(axes):
        operands = lax.all_gather(operands, axis, tiled=True)
    each = jax.vmap(collective, axis_name=_GROUP)(operands)
    return lax.select_n(lax.axis_index(tuple(axes)), *each)


def _ppermute(x: Any, axis: str, count: int, perm: list[list[int]]) -> Any:
    """Under vmap it takes only whole permutations. So the rest move too, and are zeroed."""
    idle = [sorted({*range(count)} - {pair[end] for pair in perm}) for end in (0, 1)]
    moved = lax.ppermute(x, axis, [*map(tuple, perm), *zip(*idle, strict=True)])
    for member in idle[1]:
        moved = lax.select(lax.axis_index(axis) == member, jnp.zeros_like(x), moved)
    return moved


def _collective(call: Call) -> str:
    (x,), names = call.operands, call.params["axis_name"]
    sizes = {axis["name"]: axis["size"] for axis in call.axes if axis["name"] in names}
    axis, operand = (names[0], x) if len(names) == 1 else (_GROUP, "member")
    if call.name == "all_to_all":
        # vmap gives it a wrong shape if the operand is the same at all positions.
        operand = f"lax.select(lax.axis_index({axis!r}) < 0, {operand}, {operand})"
    if call.name == "ppermute":
        names = list(sizes)  # it numbers the members in mesh order
        text = f"ppermute({operand}, {axis!r}, {math.prod(sizes.values())}, {call.params['perm']})"
    else:
        params = call.params | {"axis_name": [axis]}
        text = SPELLINGS[call.name](replace(call, operands=[operand], params=params))
    return text if len(names) == 1 else f"as_one_axis(lambda member: {text}, {names!r}, {x})"


_HELPERS = {"mapped": _mapped, "as_one_axis": _as_one_axis, "ppermute": _ppermute}
_SPELLINGS = {
    **SPELLINGS,
    **dict.fromkeys(("reshard", "mesh_cast", "sharding_constraint"), lambda call: call.operands[0]),
    **dict.fromkeys(("all_gather", "psum_scatter", "all_to_all", "ppermute"), _collective),
    "shard_map": _shard_map,
}


def _erase_shardings(ops: list[Op], checks_vma: bool) -> None:
    for op in ops:
        if op["op"] == "grad" and checks_vma:
            raise Skip("vmap cannot stand in for a shard_map with check_vma around a grad")
        op["params"].pop("out_sharding", None)
        op["params"].pop("mesh", None)
        checks = op["params"].get("check_vma", True) if op["op"] == "shard_map" else checks_vma
        _erase_shardings(op.get("body", []), checks)


def answer(case: Case) -> Answer:
    if not source.has_values(case):
        raise Skip("only programs with values are run on one device")
    _erase_shardings(case["program"], checks_vma=False)
    case["meshes"] = case["meshes"][:1]
    program = source.run(program_function(case, _SPELLINGS), _HELPERS)["program"]
    inputs = [jax.device_put(decode(value, value["data"])) for value in case["inputs"]]
    try:
        if MODE == "jit":
            program = cheap.compile_cheaply(jax.jit(program).lower(*inputs))
        arrays = program(*inputs)
    except Exception as error:
        # It says nothing of the oracle. An ordinary run reports it.
        place = innermost(error).tb_frame.f_code.co_name
        raise Skip(f"JAX raises {type(error).__name__} in {place}") from error
    return results.accepted(case, arrays, arrays)
