from dtensor_adapter import source
from dtensor_adapter.ops import Call, permuted, spells


@spells("reshard", "sharding_constraint")
def identity(call: Call) -> str:
    """Any op with a sharding is followed by a redistribute."""
    return call.x


@spells("broadcast_in_dim")
def broadcast_in_dim(call: Call) -> str:
    kept, shape = call.params["broadcast_dimensions"], call.params["shape"]
    ordered = permuted(call.x, sorted(range(len(kept)), key=kept.__getitem__))
    added = "".join(f".unsqueeze({dim})" for dim in range(len(shape)) if dim not in kept)
    return f"{ordered}{added}.expand({shape})"


@spells("reshape")
def reshape(call: Call) -> str:
    return f"{call.x}.reshape({call.params['new_sizes']})"


@spells("transpose")
def transpose(call: Call) -> str:
    return f"{call.x}.permute({call.params['permutation']})"


@spells("squeeze", "rev")
def along_dimensions(call: Call) -> str:
    method = "flip" if call.name == "rev" else "squeeze"
    return f"{call.x}.{method}({call.params['dimensions']})"


@spells("concatenate")
def concatenate(call: Call) -> str:
    return f"torch.cat([{', '.join(call.operands)}], {call.params['dimension']})"


@spells("split")
def split(call: Call) -> str:
    parts = f"{call.x}.split({call.params['sizes']}, {call.params['axis']})"
    return parts if len(call.params["sizes"]) > 1 else f"{parts}[0]"


@spells("pad")
def pad(call: Call) -> str:
    config = call.params["padding_config"]
    call.require(all(interior == 0 for _, _, interior in config), "interior padding")
    widths = [width for low, high, _ in reversed(config) for width in (low, high)]
    fill = call.scalar(1)
    call.require(isinstance(fill, float) or fill == complex(fill).real, "such a value")
    return f"F.pad({call.x}, {widths}, value={source.number(fill.real)})"
