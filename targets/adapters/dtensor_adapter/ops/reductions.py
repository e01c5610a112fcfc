import string
from typing import Any

from dtensor_adapter import source
from dtensor_adapter.ops import GUARDS, Call, spells
from plumbing.messages import Json
from plumbing.server import Skip


@spells("reduce_sum", "reduce_max", "reduce_min")
def reduce(call: Call) -> str:
    axes = call.params["axes"]
    if not axes:  # PyTorch would reduce over all
        return f"{call.x}.clone()"
    if call.name == "reduce_sum":
        return f"{call.x}.sum({axes}, dtype={source.dtype(call.result['dtype'])})"
    return f"{call.x}.a{call.name.removeprefix('reduce_')}({axes})"


@spells("argmax")
def argmax(call: Call) -> str:
    return f"{call.x}.argmax({call.params['axis']}).to({source.dtype(call.result['dtype'])})"


@spells("cumsum", "cummax")
def cumulative(call: Call) -> str:
    axis = call.params["axis"]
    flip = f".flip({axis})" if call.params.get("reverse") else ""
    if call.name == "cummax":
        return f"{call.x}{flip}.cummax({axis}).values{flip}"
    return f"{call.x}{flip}.cumsum({axis}, dtype={source.dtype(call.result['dtype'])}){flip}"


@spells("sort")
def sort(call: Call) -> str:
    call.require(call.params.get("num_keys", 1) == 1, "several keys")
    dim = call.params["dimension"]
    if len(call.operands) == 1:
        return f"{call.x}.sort(dim={dim}, stable=True).values"
    order = f"{call.x}.sort(dim={dim}, stable=True).indices"
    return f"[x.gather({dim}, {order}) for x in ({', '.join(call.operands)})]"


@spells("top_k")
def top_k(call: Call) -> str:
    return f"(top := {call.x}.topk({call.params['k']})).values, top.indices.int()"


def _has_no_ties(params: Json, x: Any) -> None:
    top = x.sort(descending=True).values[..., : params["k"] + 1]
    if top.isnan().any() or (top[..., 1:] == top[..., :-1]).any():
        raise Skip("PyTorch leaves the order of ties in top_k open")


GUARDS["top_k"] = _has_no_ties


@spells("dot_general")
def dot_general(call: Call) -> str:
    (lhs_summed, rhs_summed), (lhs_batch, rhs_batch) = call.params["dimension_numbers"]
    lhs = list(string.ascii_lowercase[: len(call.shape)])
    rhs = list(string.ascii_uppercase[: len(call.values[1]["shape"])])
    for left, right in zip(lhs_summed + lhs_batch, rhs_summed + rhs_batch, strict=True):
        rhs[right] = lhs[left]
    out = [lhs[dim] for dim in lhs_batch] + [d for d in lhs + rhs if (d in lhs) != (d in rhs)]
    equation = f"{''.join(lhs)},{''.join(rhs)}->{''.join(out)}"
    product = f"torch.einsum({equation!r}, {', '.join(call.operands)})"
    # Sums of integers would otherwise come out as int64.
    dtype = call.result["dtype"]
    return f"{product}.to({source.dtype(dtype)})" if dtype[0] in "iu" else product
