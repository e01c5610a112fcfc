"""Reads types, shards and traffic off what JAX gives back."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from jax_adapter import helpers, release
from plumbing.arrays import encode_buffer, short_name
from plumbing.messages import Answer, Case, Json, Spec, Value


def type_of(array: Any) -> Value:
    aval = release.typeof(array)
    value: Value = {"dtype": short_name(aval.dtype), "shape": aval.shape}
    if release.HAS_AXIS_TYPES:
        value["spec"] = cast(Spec, helpers.spec_of(aval.sharding, aval.ndim))
    return value


def shards_of(array: Any) -> list[Json]:
    """Buffer by buffer, so that a replica that differs, or has the wrong shape, shows."""
    boxes = helpers.boxes(array.sharding, array.shape)
    parts = helpers.part_of(array.sharding)
    dtype = array.dtype
    shards = []
    for shard in array.addressable_shards:
        device = shard.device.id
        fields = encode_buffer(np.asarray(shard.data), dtype)
        fields.update(device=device, box=boxes[device])
        if parts:
            fields["part"] = parts[device]
        shards.append(fields)
    return shards


def accepted(case: Case, types: Sequence[Any], arrays: Sequence[Any] = ()) -> Answer:
    """The types are those of tracing. An array's own sharding is XLA's, and spells it otherwise."""
    values: list[Value] = [
        {"name": name, **type_of(aval)} for name, aval in zip(case["results"], types, strict=True)
    ]
    for value, array in zip(values, arrays, strict=False):
        value["shards"] = shards_of(array)
    return {"outcome": "accepted", "values": values}


def traffic_of(compiled: Any, device_count: int) -> Json:
    hlo = compiled.as_text()
    steps = helpers.collectives(hlo, device_count)
    return {
        "received_bytes": sum(size for _, size in steps),
        "largest_buffer_bytes": helpers.largest_buffer(hlo),
        "steps": [{"collective": kind, "received_bytes": size} for kind, size in steps],
    }
