"""What differs between releases of JAX."""

from typing import Any

import jax

VERSION = jax.version.__version_info__

# The ways to get each name that generated source may use, newest first.
_SPELLINGS = {
    "jax": ["import jax"],
    "lax": ["from jax import lax"],
    "jnp": ["import jax.numpy as jnp"],
    "np": ["import numpy as np"],
    "export": ["from jax import export"],
    "Mesh": ["from jax.sharding import Mesh"],
    "NamedSharding": ["from jax.sharding import NamedSharding"],
    "P": ["from jax.sharding import PartitionSpec as P"],
    "AxisType": ["from jax.sharding import AxisType"],
    "set_mesh": ["from jax import set_mesh", "from jax.sharding import use_mesh as set_mesh"],
    "use_abstract_mesh": [
        "from jax.sharding import use_abstract_mesh",
        "from jax._src.mesh import use_abstract_mesh",
    ],
    "reshard": ["from jax.sharding import reshard", "from jax.experimental.shard import reshard"],
    "mesh_cast": ["from jax._src.pjit import mesh_cast"],
    "auto_axes": [
        "from jax.sharding import auto_axes",
        "from jax.experimental.shard import auto_axes",
    ],
    "shard_map": ["from jax import shard_map", "from jax.experimental.shard_map import shard_map"],
    "mlir": ["from jax._src.interpreters import mlir"],
    "ir": ["from jaxlib.mlir import ir"],
    "PassManager": ["from jaxlib.mlir.passmanager import PassManager"],
    "windowed_reductions": ["from jax._src.lax import windowed_reductions"],
}


def _import_all() -> tuple[dict[str, str], dict[str, Any]]:
    imports: dict[str, str] = {}
    namespace: dict[str, Any] = {}
    for name, statements in _SPELLINGS.items():
        for statement in statements:
            try:
                exec(statement, namespace)
            except ImportError:
                continue
            imports[name] = statement
            break
    return imports, namespace


# By name: the statement that works in this release, and what it gives.
IMPORTS, NAMESPACE = _import_all()

HAS_AXIS_TYPES = "AxisType" in IMPORTS
# Earlier, it named the axes that it leaves alone.
SHARD_MAP_NAMES_ITS_AXES = hasattr(jax, "shard_map")
# Whether a type says which manual axes its value varies over.
HAS_VARYING_AXES = VERSION >= (0, 6)
# The spec's typing rules are those of 0.10. Earlier releases were still finding theirs.
FOLLOWS_TYPING_RULES = VERSION >= (0, 10)
# Before 0.10, partial sums were an experiment that covered a few ops on some meshes.
HAS_PARTIAL_SUMS = VERSION >= (0, 10)


# The rules of spec/RULES.md that JAX deliberately does not enforce.
DEPARTURES = {
    "layout.C5": "a NamedSharding may name a manual axis",
    "out_sharding.C2": "surplus trailing Nones are dropped",
    "unreduced.C2": "a selector or a start index may be unreduced",
    "unreduced.C3": "an unplaced operand may join partial sums",
    "reduced.C2": "an unreduced scalar is summed to meet a reduced operand",
    **dict.fromkeys(("gather.C4", "scatter.C5", "sort.C3"), "operands may be on several meshes"),
    "convert.C1": "partial sums may be converted to any dtype",
    "pad.C2": "partial sums may be padded",
    "reshard.C1": "reshard may change the mesh",
    **{f"mesh_cast.C{n}": "reshard stands in for mesh_cast" for n in range(1, 7)},
    "shard_map.C1": "an operand may be on a mesh with other axis types",
    "shard_map.C2": "an axis that is already manual is passed over",
    "shard_map.C3": "the specs of a shard_map may have unreduced and reduced axes",
    "shard_map.C5": "some bodies may read an outer value on an explicit mesh",
    "shard_map.C7": "by default, the batch axes of a vmap are not mapped",
    "collective.C2": "an untiled collective keeps its operand's spec by position",
    "export_call.C2": "a one-device export runs on any count, whatever its annotations",
    "export_call.C3": "an export may change axis types",
    "tree_reshard.C3": "device_put takes unreduced and reduced axes",
}
# Deliberate refusals that the spec does not make: words of the message, and the reason to skip.
STRICTER_RULES: dict[str, str] = {}
# The same for a backward pass. In a forward pass, the spec refuses these too.
STRICTER_BACKWARD_RULES = {
    "unreduced rule for": "lacks a rule for partial sums that a backward pass needs",
    "contracting dims should be sharded identically when out_sharding": (
        "gives a dot's reduced operand a gradient only if the batch is sharded alike"
    ),
    "unreduced axes should be equal to the contracting specs": (
        "gives a dot's reduced operand a gradient only if the batch is sharded over those axes"
    ),
}

if VERSION >= (0, 11):
    DEPARTURES |= {
        "unreduced.C1": "more linear ops take partial sums",
        "reduced.C1": "more ops take reduced operands",
        "reshape.C1": "more reshapes need no out_sharding",
        "reshape.C3": "more reshapes need no out_sharding",
        "slice.C1": "more slices need no even split",
        "reduce_window.C1": "more windows need no even split",
        "top_k.C1": "the last dimension may be sharded",
    }
    STRICTER_RULES |= {
        "does not match the specs of the input": "moves no data into a partly manual shard_map",
        "Invalid spec: P(": "maps only the major axes of a dimension",
        "rhs batch dimensions to have the same sharding": "shards both batch dimensions alike",
        "unreduced over the same mesh axes as operand": "completes no sum in a broadcast",
        "should be reduced along the same axes": "multiplies partial sums only by reduced values",
    }


def typeof(array: Any) -> Any:
    """Of an array, a tracer, a ShapeDtypeStruct or a type."""
    if isinstance(array, jax.core.ShapedArray) or not HAS_AXIS_TYPES:
        return array
    return jax.typeof(array)


def mesh_context(mesh: Any) -> Any:
    return NAMESPACE["set_mesh"](mesh) if HAS_AXIS_TYPES else mesh
