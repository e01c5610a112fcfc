"""What adapters share that write cases as Python source. It needs no NumPy."""

import ast
import binascii
import cmath
import inspect
import shlex
import struct
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from plumbing.messages import Case, Json, Value

FILE_NAME = "<case>"
# Larger arrays are written in base64. Python needs a kilobyte to parse each number.
MAX_LISTED_ELEMENTS = 4096

_STRUCT_CODES = {
    **{"bool": "?", "f16": "e", "bf16": "f", "f32": "f", "f64": "d", "c64": "2f", "c128": "2d"},
    **{
        "i8": "b",
        "i16": "h",
        "i32": "i",
        "i64": "q",
        "u8": "B",
        "u16": "H",
        "u32": "I",
        "u64": "Q",
    },
}
_FRACTION_BITS = {"f16": 10, "bf16": 7, "f32": 23, "f64": 52, "c64": 23, "c128": 52}
# Of the largest value, in units in the last place, where sums may round in another order.
_ROUNDING_STEPS = 64


def execute(lines: Iterable[str], namespace: dict[str, Any]) -> dict[str, Any]:
    """Gives the namespace, with all that the lines define."""
    exec(compile("\n".join(lines), FILE_NAME, "exec"), namespace)
    return namespace


def python_reproducer(text: str) -> Json:
    return {"extension": ".py", "text": text, "command": f"{shlex.quote(sys.executable)} {{}}"}


def names_in(text: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}


def helpers_for(body: str, helpers: ModuleType) -> list[str]:
    """The source of the module's functions that the body calls, and of those that they call."""
    texts: dict[str, str] = {}
    while missing := names_in("\n".join([body, *texts.values()])) & {*helpers.__all__} - {*texts}:
        texts |= {name: inspect.getsource(getattr(helpers, name)) for name in missing}
    return [texts[name] for name in sorted(texts)]


def numbers(dtype: str, data: str) -> list[Any]:
    """The elements of an array, flat."""
    raw = binascii.a2b_base64(data)
    if dtype == "bf16":  # the upper half of an f32
        raw = b"".join(b"\0\0" + raw[at : at + 2] for at in range(0, len(raw), 2))
    elements = struct.iter_unpack(f"<{_STRUCT_CODES[dtype]}", raw)
    return [complex(*parts) if len(parts) == 2 else parts[0] for parts in elements]


def _is_whole(value: Value) -> bool:
    wide = map(complex, numbers(value["dtype"], value["data"]))
    return all(number.real.is_integer() and number.imag.is_integer() for number in wide)


def tolerance(case: Case, expected: Value) -> float:
    """Whole numbers are drawn so that every sum is exact. Other data round."""
    if expected["dtype"] not in _FRACTION_BITS or all(map(_is_whole, case["inputs"])):
        return 0
    dtypes = {value["dtype"] for value in (*case["inputs"], expected)} & {*_FRACTION_BITS}
    step = 2.0 ** -min(_FRACTION_BITS[dtype] for dtype in dtypes)
    finite = filter(cmath.isfinite, numbers(expected["dtype"], expected["data"]))
    largest: float = max((max(abs(x.real), abs(x.imag)) for x in finite), default=0)
    return min(_ROUNDING_STEPS * step, 2**-5) * largest
