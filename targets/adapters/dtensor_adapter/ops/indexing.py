from dtensor_adapter.ops import Call, permuted, spells


def _sliced(call: Call, starts: list[int], ends: list[int], steps: list[int] | None = None) -> str:
    ranges = [
        ":" if (start, end, step) == (0, size, 1) else f"{start}:{end}:{step}".removesuffix(":1")
        for start, end, step, size in zip(
            starts, ends, steps or [1] * len(starts), call.shape, strict=True
        )
    ]
    return f"{call.x}[{', '.join(ranges) or '...'}]"


def _clamped_starts(call: Call, first_operand: int, sizes: list[int]) -> list[int]:
    return [
        min(max(call.scalar(first_operand + dim), 0), call.shape[dim] - size)
        for dim, size in enumerate(sizes)
    ]


@spells("slice")
def static_slice(call: Call) -> str:
    params = call.params
    return _sliced(call, params["start_indices"], params["limit_indices"], params.get("strides"))


@spells("dynamic_slice")
def dynamic_slice(call: Call) -> str:
    sizes = call.params["slice_sizes"]
    starts = _clamped_starts(call, 1, sizes)
    return _sliced(call, starts, [start + size for start, size in zip(starts, sizes, strict=True)])


@spells("dynamic_update_slice")
def dynamic_update_slice(call: Call) -> str:
    """slice_scatter takes one dimension, so the update is put back a dimension at a time."""
    sizes = call.values[1]["shape"]
    starts = _clamped_starts(call, 2, sizes)

    def updated(x: str, dims: list[int]) -> str:
        if not dims:
            return call.operands[1]
        dim, start, size = dims[0], starts[dims[0]], sizes[dims[0]]
        inner = updated(f"{x}.narrow({dim}, {start}, {size})", dims[1:])
        return f"{x}.slice_scatter({inner}, {dim}, {start}, {start + size})"

    return updated(call.x, [dim for dim, size in enumerate(sizes) if size != call.shape[dim]])


@spells("gather")
def gather(call: Call) -> str:
    """Indexing with tensors, which takes one element of each dimension that it indexes."""
    offset_dims, collapsed, index_map, batching, _ = call.params["dimension_numbers"]
    sizes = call.params["slice_sizes"]
    call.require(not batching, "batching dimensions")
    call.require(bool(index_map) and sorted(index_map) == sorted(collapsed), "windows")
    call.require(call.params.get("mode", "clip") == "clip", "a mode other than clip")
    ends = [size if dim in index_map else sizes[dim] for dim, size in enumerate(call.shape)]
    kept = [dim for dim in range(len(sizes)) if dim not in index_map]
    table = permuted(_sliced(call, [0] * len(sizes), ends), [*index_map, *kept])
    positions = [
        f"{call.operands[1]}[..., {place}].long().clamp(0, {call.shape[dim] - 1})"
        for place, dim in enumerate(index_map)
    ]
    rank = len(call.result["shape"])
    dims = [*(dim for dim in range(rank) if dim not in offset_dims), *offset_dims]
    return permuted(f"{table}[{', '.join(positions)}]", [dims.index(dim) for dim in range(rank)])
