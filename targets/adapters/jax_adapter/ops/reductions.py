from jax import lax

from jax_adapter import source
from jax_adapter.ops import Call, plain, spells

plain("cumsum", "axis", "reverse")
plain("cummax", "axis", "reverse")
plain("top_k", "k")


@spells("reduce_sum", "reduce_max", "reduce_min")
def reduce(call: Call) -> str:
    if hasattr(lax, call.name) or "out_sharding" in call.params:
        return call.lax(*call.operands, *call.keywords("axes"), *call.out_sharding())
    return f"lax.{call.name}_p.bind({call.operands[0]}, axes={call.literal('axes')})"


@spells("argmax")
def argmax(call: Call) -> str:
    return call.lax(*call.operands, call.literal("axis"), source.dtype(call.params["index_dtype"]))


@spells("sort")
def sort(call: Call) -> str:
    operands = call.operands[0] if len(call.operands) == 1 else source.tuple_of(call.operands)
    return call.lax(operands, *call.keywords("dimension", "is_stable", "num_keys"))


@spells("dot_general")
def dot_general(call: Call) -> str:
    return call.lax(*call.operands, call.literal("dimension_numbers"), *call.out_sharding())
