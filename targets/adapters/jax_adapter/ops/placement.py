from jax_adapter import release, source
from jax_adapter.ops import Call, spells


@spells("reshard", "mesh_cast")
def reshard(call: Call) -> str:
    """JAX has folded mesh_cast into reshard, which until then could not change the mesh."""
    target = source.spec(call.params["out_sharding"])
    if "mesh" in call.params:
        target = source.sharding(call.params["mesh"], call.params["out_sharding"])
    function = call.name if call.name in release.IMPORTS else source.need("reshard")
    return f"{function}({call.operands[0]}, {target})"


@spells("sharding_constraint")
def sharding_constraint(call: Call) -> str:
    sharding = source.sharding(call.mesh, call.params["sharding"])
    if call.manual and release.HAS_AXIS_TYPES:
        sharding = source.spec(call.params["sharding"])
    return f"lax.with_sharding_constraint({call.operands[0]}, {sharding})"
