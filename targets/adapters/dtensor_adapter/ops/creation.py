"""These give whole tensors, which function.py distributes."""

from dtensor_adapter import source
from dtensor_adapter.ops import Call, spells


@spells("full")
def full(call: Call) -> str:
    fill = source.number(float(call.params["fill_value"]))
    return f"torch.full({call.result['shape']}, {fill}, dtype={source.dtype(call.result['dtype'])})"


@spells("iota", "broadcasted_iota")
def iota(call: Call) -> str:
    shape, dim = call.result["shape"], call.params.get("dimension", 0)
    line = [size if other == dim else 1 for other, size in enumerate(shape)]
    counted = f"torch.arange({shape[dim]}).to({source.dtype(call.result['dtype'])})"
    return f"{counted}.reshape({line}).expand({shape}).contiguous()"
