import inspect

from jax import lax

from jax_adapter import source
from jax_adapter.ops import Call, spells

_CAN_CLAMP = "allow_negative_indices" in inspect.signature(lax.dynamic_slice).parameters


def _starts(starts: list[str]) -> str:
    """A negative start is clamped to 0, as in XLA. JAX would count it from the end."""
    if _CAN_CLAMP:
        return f"start_indices={source.tuple_of(starts)}, allow_negative_indices=False"
    return f"start_indices={source.tuple_of([f'jnp.maximum({start}, 0)' for start in starts])}"


@spells("dynamic_slice")
def dynamic_slice(call: Call) -> str:
    operand, *starts = call.operands
    return call.lax(operand, _starts(starts), *call.keywords("slice_sizes"))


@spells("dynamic_update_slice")
def dynamic_update_slice(call: Call) -> str:
    operand, update, *starts = call.operands
    return call.lax(operand, update, _starts(starts))


@spells("gather", "scatter", "scatter_add")
def indexed(call: Call) -> str:
    kind = "Gather" if call.name == "gather" else "Scatter"
    numbers = f"lax.{kind}DimensionNumbers{call.literal('dimension_numbers')}"
    rest = [numbers, *call.keywords("slice_sizes"), f"mode={call.params.get('mode', 'clip')!r}"]
    if "out_sharding" not in call.params:
        return call.lax(*call.operands, *rest)
    # jax.lax gives these no out_sharding. This is what x.at[...] does with one.
    operands = ", ".join(call.operands)
    function = f"lambda *operands: {call.lax('*operands', *rest)}"
    arguments = [function, *call.out_sharding()]
    if call.manual:
        explicit = [axis["name"] for axis in call.axes if axis["type"] == "explicit"]
        if not (axes := [name for name in explicit if name not in call.manual]):
            return call.lax(*call.operands, *rest)
        arguments.append(f"axes={source.literal(axes)}")
    return f"{source.need('auto_axes')}({', '.join(arguments)})({operands})"
