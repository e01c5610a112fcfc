"""Source that holds a script's results against the expected ones."""

import numpy as np

from jax_adapter import release, source
from plumbing import scripts
from plumbing.arrays import Array, decode, encode, short_name
from plumbing.messages import Case, Expect


def array_literal(array: Array) -> str:
    dtype = source.dtype(short_name(array.dtype))
    if array.size == 0:
        return f"np.zeros({array.shape}, {dtype})"
    if array.size > scripts.MAX_LISTED_ELEMENTS:
        return f"from_base64({encode(array)!r}, {dtype}, {array.shape})"
    if array.dtype.kind == "c" and np.isfinite(array).all():
        return f"np.array({array.tolist()}, {dtype})"
    if array.dtype.kind == "c":
        parts = [array_literal(part) for part in (array.real, array.imag)]
        return f"np.stack([{', '.join(parts)}], -1).view({dtype})[..., 0]"
    numbers = array.tolist() if array.dtype.kind in "iub" else array.astype(np.float64).tolist()
    text = repr(numbers).replace("inf", "np.inf").replace("nan", "np.nan")
    return f"np.array({text}, {dtype})"


def _may_be_unreduced(name: str, expect: Expect) -> bool:
    return name not in expect["types"] or bool(expect["types"][name]["spec"]["unreduced"])


def result_checks(case: Case, expect: Expect) -> list[str]:
    lines = []
    for index, name in enumerate(case["results"]):
        if name in expect["types"] and release.FOLLOWS_TYPING_RULES:
            wanted = expect["types"][name]
            dtype, shape = source.dtype(wanted["dtype"]), source.literal(wanted["shape"])
            fields = f"{dtype}, {shape}, {source.spec(wanted['spec'])}"
            lines += [
                f"got = types[{index}]",
                f"assert (got.dtype, got.shape, got.sharding.spec) == ({fields}), got",
            ]
        if name in expect["values"] and source.has_values(case):
            value = expect["values"][name]
            expected = decode(value, value["data"])
            tolerance = scripts.tolerance(case, value)
            extra = f", tolerance={tolerance:.3g}" if tolerance else ""
            check = "check_summands" if _may_be_unreduced(name, expect) else "check"
            lines.append(f"{check}(results[{index}], {array_literal(expected)}{extra})")
    return lines
