from jax_adapter import source
from jax_adapter.ops import Call, spells


@spells("iota", "broadcasted_iota")
def iota(call: Call) -> str:
    dtype = source.dtype(call.params["dtype"])
    return call.lax(dtype, *call.keywords("size", "shape", "dimension"), *call.out_sharding())


@spells("full")
def full(call: Call) -> str:
    name = call.params["dtype"]
    number = float(call.params["fill_value"])
    fill = source.literal(int(number) if name[0] in "iu" else number)
    scalar = f"np.array({fill}, {source.dtype(name)})"
    if "out_sharding" not in call.params:
        return call.lax(call.literal("shape"), scalar)
    # What lax.full does with a sharding.
    return f"lax.broadcast({scalar}, {call.literal('shape')}, {call.out_sharding()[0]})"
