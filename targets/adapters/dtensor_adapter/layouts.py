"""What DTensor's placements promise each rank. Rank r stands for the device at mesh position r."""

import itertools
from collections.abc import Sequence
from typing import Any

from torch.distributed.tensor._utils import _compute_local_shape_and_global_offset

from dtensor_adapter import source
from plumbing.messages import Answer, Case, Json, Mesh, Value


def coordinates(mesh: Mesh) -> list[tuple[int, ...]]:
    return list(itertools.product(*(range(axis["size"]) for axis in mesh["axes"])))


def parts(mesh: Mesh, is_partial: list[bool]) -> list[int]:
    """Which summand each rank holds, given which axes are partial."""
    places = [tuple(itertools.compress(place, is_partial)) for place in coordinates(mesh)]
    numbers = {place: number for number, place in enumerate(sorted({*places}))}
    return [numbers[place] for place in places]


def input_parts(mesh: Mesh, value: Value) -> list[int]:
    return parts(mesh, [axis["name"] in value["spec"]["unreduced"] for axis in mesh["axes"]])


def promises(mesh: Mesh, shape: Sequence[int], placements: Sequence[Any]) -> list[Json]:
    """The shards of the protocol, by rank, without their data."""
    mesh_shape = [axis["size"] for axis in mesh["axes"]]
    summands = parts(mesh, [placement.is_partial() for placement in placements])
    shards = []
    for device, place, part in zip(mesh["devices"], coordinates(mesh), summands, strict=True):
        sizes, starts = _compute_local_shape_and_global_offset(shape, mesh_shape, place, placements)
        box = [[start, start + size] for start, size in zip(starts, sizes, strict=True)]
        shards.append({"device": device, "box": box, "part": part})
    return shards


def answer(case: Case) -> Answer:
    """For a case of the kind `layout`."""
    array, mesh = case["array"], case["meshes"][0]
    placements = source.evaluate(source.placements(mesh, array["shape"], array["spec"]))
    shards = promises(mesh, array["shape"], placements)
    value: Value = {"name": "array", "dtype": array["dtype"], "shape": array["shape"]}
    return {"outcome": "accepted", "values": [{**value, "shards": shards}]}
