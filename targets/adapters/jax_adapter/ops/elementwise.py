from jax_adapter import source
from jax_adapter.ops import Call, plain, spells

for name in ("neg", "abs", "add", "sub", "mul", "max", "min", "eq", "lt", "select_n", "clamp"):
    plain(name)


@spells("convert_element_type")
def convert(call: Call) -> str:
    return call.lax(*call.operands, source.dtype(call.params["new_dtype"]))
