"""NumPy arrays to and from their wire form."""

import binascii
from typing import Any

import numpy as np
import numpy.typing as npt

from plumbing.messages import Json, Value

Array = npt.NDArray[Any]

# NumPy knows "bfloat16" once ml_dtypes is imported.
NUMPY_NAMES = {
    "bool": "bool",
    "bf16": "bfloat16",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"c{bits}": f"complex{bits}" for bits in (64, 128)},
}
_SHORT_NAMES = {long: short for short, long in NUMPY_NAMES.items()}


def numpy_dtype(name: str) -> np.dtype[Any]:
    return np.dtype(NUMPY_NAMES[name])


def short_name(dtype: np.dtype[Any]) -> str:
    return _SHORT_NAMES[dtype.name]


def decode(value: Value, data: str) -> Array:
    """`data` is the value's own, or one of its parts."""
    flat = np.frombuffer(binascii.a2b_base64(data), numpy_dtype(value["dtype"]))
    return flat.reshape(value["shape"])


def encode(array: Array) -> str:
    return binascii.b2a_base64(array.tobytes(), newline=False).decode()


def encode_buffer(buffer: Array, value_dtype: np.dtype[Any]) -> Json:
    """The fields of a shard that say what its buffer really holds."""
    fields: Json = {"shape": buffer.shape, "data": encode(buffer)}
    if buffer.dtype != value_dtype:
        fields["dtype"] = short_name(buffer.dtype)
    return fields
