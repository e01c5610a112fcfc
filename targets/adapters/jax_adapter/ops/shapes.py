from jax_adapter.ops import Call, plain, spells

plain("broadcast_in_dim", "shape", "broadcast_dimensions")
plain("reshape", "new_sizes")
plain("transpose", "permutation")
plain("squeeze", "dimensions")
plain("rev", "dimensions")
plain("slice", "start_indices", "limit_indices", "strides")
plain("pad", "padding_config")


@spells("concatenate")
def concatenate(call: Call) -> str:
    return call.lax(f"[{', '.join(call.operands)}]", *call.keywords("dimension"))


@spells("split")
def split(call: Call) -> str:
    parts = call.lax(*call.operands, *call.keywords("sizes", "axis"))
    return parts if len(call.params["sizes"]) > 1 else f"{parts}[0]"
