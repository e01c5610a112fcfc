from jax_adapter import release, source
from jax_adapter.ops import Call, plain, spells

plain("psum", "axis_name")
plain("all_gather", "axis_name", "axis", "tiled")
plain("psum_scatter", "axis_name", "scatter_dimension", "tiled")
plain("all_to_all", "axis_name", "split_axis", "concat_axis", "tiled")
plain("ppermute", "axis_name", "perm")


@spells("grad")
def grad(call: Call) -> str:
    arguments = ", ".join([call.body, *call.operands])
    if call.several_meshes:
        return f"gradients_across_meshes({source.need('use_abstract_mesh')}, {arguments})"
    return f"gradients({arguments})"


@spells("vmap")
def vmap(call: Call) -> str:
    return f"jax.vmap({call.body})({', '.join(call.operands)})"


@spells("scan")
def scan(call: Call) -> str:
    count = call.params["num_carry"]
    carries, scanned = (source.tuple_of(v) for v in (call.operands[:count], call.operands[count:]))
    return f"scan({call.body}, {carries}, {scanned})"


@spells("shard_map")
def shard_map(call: Call) -> str:
    arguments = [call.body]
    if not (call.manual and release.SHARD_MAP_NAMES_ITS_AXES):
        arguments.append(f"mesh={source.mesh_name(call.mesh)}")
    for side in ("in_specs", "out_specs"):
        arguments.append(f"{side}={source.tuple_of([source.spec(s) for s in call.params[side]])}")
    mapped = call.mapped_axes()
    others = [axis["name"] for axis in call.axes if axis["name"] not in mapped]
    if (others or "axis_names" in call.params) and release.SHARD_MAP_NAMES_ITS_AXES:
        arguments.append(f"axis_names=frozenset({mapped!r})")
    elif others:
        arguments.append(f"auto=frozenset({others!r})")
    if not call.params.get("check_vma", True):
        arguments.append(f"check_{'vma' if release.SHARD_MAP_NAMES_ITS_AXES else 'rep'}=False")
    return f"{source.need('shard_map')}({', '.join(arguments)})({', '.join(call.operands)})"
