"""Functions that generated source calls. A script gets a copy of those that it uses.

So they may use only one another and the names of source.IMPORTS.
"""

from base64 import b64decode
from typing import Any

import torch
import torch.distributed as dist
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, distribute_tensor
from torch.distributed.tensor._utils import compute_local_shape_and_global_offset

__all__ = ["check", "distribute", "distribute_summand", "from_base64", "gradients", "settled"]


def from_base64(data: str, dtype: Any, shape: list[int]) -> Any:
    raw = bytearray(b64decode(data))
    flat = torch.frombuffer(raw, dtype=dtype) if raw else torch.empty(0, dtype=dtype)
    return flat.reshape(shape)


def distribute(whole: Any, mesh: Any, placements: list[Any]) -> Any:
    return distribute_tensor(whole, mesh, placements, src_data_rank=None)


def distribute_summand(summand: Any, mesh: Any, placements: list[Any]) -> Any:
    """Each rank gives the whole of its own summand."""
    cut = distribute(summand, mesh, [Replicate() if p.is_partial() else p for p in placements])
    return DTensor.from_local(
        cut.to_local(), mesh, placements, shape=cut.shape, stride=cut.stride()
    )


def gradients(function: Any, operands: list[Any], nested: bool = False) -> Any:
    """Of the sum of the function's result. Nested ones are themselves differentiated."""
    leaves = [
        x.clone() if nested and x.requires_grad else x.detach().requires_grad_() for x in operands
    ]
    total = function(*leaves).sum()
    return torch.autograd.grad(total, leaves, create_graph=nested, materialize_grads=True)


def settled(result: Any) -> Any:
    """Resolves the placements that are neither a block nor a plain summand, such as a maximum."""
    plain = [type(p) in (Shard, Replicate) or p == Partial() for p in result.placements]
    return result if all(plain) else result.redistribute(placements=[Replicate()] * len(plain))


def check(result: Any, expected: Any, tolerance: float = 0) -> None:
    """This rank holds what the result's own placements promise."""
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape), result._spec
    result = settled(result)
    mesh, placements = result.device_mesh, result.placements
    sizes, starts = compute_local_shape_and_global_offset(result.shape, mesh, placements)
    want = expected[tuple(slice(at, at + size) for at, size in zip(starts, sizes, strict=True))]
    got = result.to_local().detach().clone(memory_format=torch.contiguous_format)
    where = f"rank {dist.get_rank()} of {placements}"
    assert got.dtype == want.dtype, f"{where} holds {got.dtype}, not {want.dtype}"
    assert got.shape == sizes, f"{where} holds {got.shape}, not {sizes}"
    for axis, placement in enumerate(placements):
        if placement.is_partial():
            dist.all_reduce(got, group=mesh.get_group(axis))
    same = torch.isclose(got, want, 0, tolerance, equal_nan=True) if tolerance else got == want
    same |= got.isnan() & want.isnan()
    assert same.all(), f"{where} holds\n{got}\nand not\n{want}"
