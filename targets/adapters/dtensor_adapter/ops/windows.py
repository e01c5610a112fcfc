from dtensor_adapter.ops import Call, permuted, spells


def _padding(call: Call, sizes: list[int], windows: list[int]) -> list[list[int]]:
    """The low and high padding of each spatial dimension, given the dilated windows."""
    padding: str | list[list[int]] = call.params["padding"]
    if not isinstance(padding, str):
        return padding
    totals = [
        max((size - 1) // stride * stride + window - size, 0) if padding == "SAME" else 0
        for size, window, stride in zip(sizes, windows, call.params["window_strides"], strict=True)
    ]
    return [[total // 2, total - total // 2] for total in totals]


@spells("conv_general_dilated")
def convolution(call: Call) -> str:
    params = call.params
    lhs, rhs, out = params["dimension_numbers"]
    spatial = [letter for letter in rhs if letter not in "OI"]
    call.require(1 <= len(spatial) <= 3, "so many spatial dimensions")
    call.require({*params.get("lhs_dilation", [1])} == {1}, "a dilated input")
    call.require(params.get("batch_group_count", 1) == 1, "batch groups")

    x = permuted(call.x, [lhs.index(letter) for letter in ("N", "C", *spatial)])
    kernel = permuted(call.operands[1], [rhs.index(letter) for letter in ("O", "I", *spatial)])
    dilation = params.get("rhs_dilation", [1] * len(spatial))
    taps = [call.values[1]["shape"][rhs.index(letter)] for letter in spatial]
    windows = [(count - 1) * step + 1 for count, step in zip(taps, dilation, strict=True)]
    padding = _padding(call, [call.shape[lhs.index(letter)] for letter in spatial], windows)
    if any(low != high or low < 0 for low, high in padding):
        x = f"F.pad({x}, {[width for ends in reversed(padding) for width in ends]})"
        padding = [[0, 0]] * len(spatial)
    rest = [params["window_strides"], [low for low, _ in padding], dilation]
    rest.append(params.get("feature_group_count", 1))
    result = f"F.conv{len(spatial)}d({x}, {kernel}, None, {', '.join(map(str, rest))})"
    return permuted(result, [["N", "C", *spatial].index(letter) for letter in out])
