"""Functions that generated source calls. A script gets a copy of those that it uses.

So they may use only one another, the names of release.IMPORTS and the modules of MODULES.
"""

import base64
import importlib.util
import math
import re
import sys
from typing import Any

import jax
import numpy as np
from jax.sharding import NamedSharding
from jax.sharding import PartitionSpec as P

MODULES = ("base64", "importlib.util", "math", "re", "sys")
__all__ = [
    "boxes",
    "check",
    "check_summands",
    "collectives",
    "compare",
    "devices",
    "from_base64",
    "gradients",
    "gradients_across_meshes",
    "largest_buffer",
    "part_of",
    "pathways_reshard",
    "put_summands",
    "scan",
    "shape_bytes",
    "spec_of",
]


def devices(ids: list[int]) -> Any:
    return np.array(jax.devices())[ids]


def from_base64(data: str, dtype: Any, shape: tuple[int, ...]) -> Any:
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape)


def gradients(body: Any, *operands: Any) -> Any:
    """Of the sum of the body's one result."""
    return jax.grad(lambda variables: body(*variables)[0].sum())(operands)


def gradients_across_meshes(use_abstract_mesh: Any, body: Any, *operands: Any) -> Any:
    """The same where the result may be on another mesh, on which its cotangent must be made."""
    (result,), backward = jax.vjp(body, *operands)
    mesh = jax.typeof(result).sharding.mesh
    with use_abstract_mesh(jax.sharding.get_abstract_mesh() if mesh.empty else mesh):
        ones = jax.grad(jax.numpy.sum)(result)
    return backward((ones,))


def scan(body: Any, carries: tuple[Any, ...], scanned: tuple[Any, ...]) -> Any:
    """The body takes and gives the carries first."""

    def step(carried: tuple[Any, ...], rows: tuple[Any, ...]) -> Any:
        results = body(*carried, *rows)
        return results[: len(carries)], results[len(carries) :]

    last, stacked = jax.lax.scan(step, carries, scanned)
    return (*last, *stacked)


def spec_of(sharding: Any, rank: int) -> dict[str, Any]:
    """The axes of each dimension, and the unreduced and reduced ones in mesh order."""
    spec: Any = getattr(sharding, "spec", P())
    entries = [*getattr(spec, "partitions", spec)]
    entries += [None] * (rank - len(entries))
    fields = {"dims": [[e] if isinstance(e, str) else list(e or ()) for e in entries]}
    for kind in ("unreduced", "reduced"):
        axes = getattr(spec, kind, None)
        fields[kind] = [name for name in sharding.mesh.axis_names if name in axes] if axes else []
    return fields


def boxes(sharding: Any, shape: tuple[int, ...]) -> dict[int, list[list[int]]]:
    """The indices that a sharding promises each device."""
    if getattr(getattr(sharding, "spec", None), "unreduced", None):
        sharding = NamedSharding(sharding.mesh, P(*sharding.spec.partitions))
    return {
        device.id: [list(s.indices(size)[:2]) for s, size in zip(index, shape, strict=True)]
        for device, index in sharding.devices_indices_map(shape).items()
    }


def part_of(sharding: Any) -> dict[int, int]:
    """Which summand of an unreduced array each device holds. Empty for any other array."""
    axes = getattr(getattr(sharding, "spec", None), "unreduced", None)
    if not axes:
        return {}
    sizes = [size if name in axes else 1 for name, size in sharding.mesh.shape.items()]
    parts = np.broadcast_to(np.arange(math.prod(sizes)).reshape(sizes), sharding.mesh.devices.shape)
    return {d.id: int(part) for d, part in zip(sharding.mesh.devices.flat, parts.flat, strict=True)}


def put_summands(summands: list[Any], sharding: Any) -> Any:
    """An unreduced array."""
    shape = summands[0].shape
    if wrap := getattr(sys.modules["jax._src.array"], "UnreducedArray", None):
        # Newer releases keep the summands stacked, with a leading dimension for each axis.
        aval = jax.typeof(jax.ShapeDtypeStruct(shape, summands[0].dtype, sharding=sharding))
        (stack,) = aval.lo_ty()
        spec = stack.sharding.spec
        axes = spec.partitions[: stack.ndim - len(shape)]
        spec = spec.update(partitions=(*axes, *sharding.spec.partitions))
        stacked = np.reshape(summands, stack.shape)
        return wrap(aval, jax.device_put(stacked, NamedSharding(sharding.mesh, spec)))
    box, part = boxes(sharding, shape), part_of(sharding)
    buffers = [
        jax.device_put(summands[part[d.id]][(*(slice(*ends) for ends in box[d.id]), ...)], d)
        for d in sharding.mesh.devices.flat
    ]
    return jax.make_array_from_single_device_arrays(shape, sharding, buffers)


def compare(device: int, got: Any, want: Any, tolerance: float) -> None:
    assert got.shape == want.shape, f"device {device} holds {got.shape}, not {want.shape}"
    assert got.dtype == want.dtype, f"device {device} holds {got.dtype}, not {want.dtype}"
    with np.errstate(all="ignore"):
        same = (got == want) | ((got != got) & (want != want))
        if tolerance:
            same |= np.abs(got - want) <= tolerance
    assert np.all(same), f"device {device} holds\n{got}\nand not\n{want}"


def check(result: Any, expected: Any, tolerance: float = 0) -> None:
    """Every device holds what the result's own sharding promises."""
    for shard in result.addressable_shards:
        compare(shard.device.id, np.asarray(shard.data), expected[shard.index], tolerance)


def check_summands(result: Any, expected: Any, tolerance: float = 0) -> None:
    """The same for a result that may be unreduced."""
    box, part = boxes(result.sharding, result.shape), part_of(result.sharding)
    buffers = {shard.device.id: np.asarray(shard.data) for shard in result.addressable_shards}
    for device, buffer in buffers.items():
        summands = {part.get(d): buffers[d] for d in buffers if box[d] == box[device]}
        summands[part.get(device)] = buffer
        got = np.sum(list(summands.values()), axis=0, dtype=buffer.dtype)
        compare(device, got, expected[tuple(slice(*ends) for ends in box[device])], tolerance)


def pathways_reshard(tree: Any, to: Any, donate: bool) -> tuple[Any, list[list[int]]]:
    """Reshards as pathwaysutils groups it, with device_put for transfers. Gives the groups too."""
    if "pathwaysutils" not in sys.modules:
        package = importlib.util.find_spec("pathwaysutils")
        if package is None:
            raise ModuleNotFoundError("pathwaysutils is not installed", name="pathwaysutils")
        # Grouping needs neither of these. One imports all of Orbax, and the other a recent JAX.
        for name in ("pathwaysutils", "pathwaysutils.experimental.split_by_mesh_axis"):
            sys.modules[name] = importlib.util.module_from_spec(package)
    groups = []

    def transfer(group: dict[str, Any], donate: bool) -> Any:
        groups.append(group["indices"])
        return jax.device_put(group["arrays"], group["dst_shardings"], donate=donate)

    generic = importlib.import_module("pathwaysutils.reshard").reshard_generic
    return generic(tree, to, donate=donate, may_alias=None, jax_array_reshard_fn=transfer), groups


def shape_bytes(text: str) -> list[int]:
    """Of each array in an HLO shape, such as (f32[2,4]{1,0}, pred[])."""
    return [
        math.prod(int(size) for size in sizes.split(",") if size) * int(bits or 8) // 8
        for bits, sizes in re.findall(r"\b(?:pred|(?:bf|[fsuc])(\d+))\[([\d,]*)\]", text)
    ]


def largest_buffer(hlo: str) -> int:
    """In bytes, on one device. What a fusion computes on the way has no buffer."""
    shapes = re.findall(r" = (.*?) [\w-]+\(", hlo[hlo.index("\nENTRY ") :])
    return max(shape_bytes(" ".join(shapes)), default=0)


def collectives(hlo: str, device_count: int) -> list[tuple[str, int]]:
    """Each collective of a compiled module, and the bytes that all devices receive in it."""
    kinds = "all-gather|all-reduce|reduce-scatter|all-to-all|collective-permute"
    found = []
    for shape, kind, start, rest in re.findall(rf" = (.*?) ({kinds})(-start)?\((.*)", hlo):
        sizes = shape_bytes(shape.replace("u32[]", "") if start else shape)
        # The start of an asynchronous one lists its operands before its results.
        size = sum(sizes[len(sizes) // 2 :] if start and kind != "all-reduce" else sizes)
        if pairs := re.search(r"source_target_pairs=(\S+)", rest):
            moves = sum(a != b for a, b in re.findall(r"(\d+),(\d+)", pairs[1]))
            found.append((kind, size * moves))
            continue
        group = device_count
        if listed := re.search(r"replica_groups=\{\{([\d,]+)\}", rest):
            group = listed[1].count(",") + 1
        elif iota := re.search(r"replica_groups=\[\d+,(\d+)\]", rest):
            group = int(iota[1])
        elif named := re.search(r"replica_groups=mesh\[(.*?)\].*? \{(.*?)\}", rest):
            mesh = dict(re.findall(r"'(\w+)'=(\d+)", named[1]))
            axes = re.findall(r"'(\w+)'(?::\(\d+\)(\d+))?", named[2])
            group = math.prod(int(sub_axis or mesh[axis]) for axis, sub_axis in axes)
        # As in a ring, an all-reduce is a reduce-scatter and then an all-gather.
        whole = {"all-reduce": 2 * size, "reduce-scatter": group * size}.get(kind, size)
        found.append((kind, whole * (group - 1) * device_count // group))
    return found
