"""A case's program as the source of a Python function."""

from jax_adapter import source
from jax_adapter.ops import SPELLINGS, Call
from plumbing.messages import Case


def program_function(case: Case) -> list[str]:
    """Defines `program`, which gives a tuple of the case's results."""
    variables = {value["name"]: f"x{index}" for index, value in enumerate(case["inputs"])}
    meshes = {value["name"]: value["mesh"] for value in case["inputs"]}
    lines = [f"def program({', '.join(variables.values())}):"]
    for op in case["program"]:
        mesh = next((meshes[name] for name in op["in"] if meshes[name] is not None), case["mesh"])
        operands = [variables[name] for name in op["in"]]
        call = Call(op["op"], operands, op["params"], case["shapes"][op["out"][0]], mesh)
        for name in op["out"]:
            variables[name] = f"x{len(variables)}"
            meshes[name] = op["params"].get("mesh", mesh)
        outputs = ", ".join(variables[name] for name in op["out"])
        statement = f"{outputs} = {SPELLINGS[call.name](call)}"
        if mesh == case["mesh"]:
            lines.append(f"    {statement}")
        else:
            context = f"{source.need('use_abstract_mesh')}({source.mesh_name(mesh)}.abstract_mesh)"
            lines += [f"    with {context}:", f"        {statement}"]
    lines.append(f"    return {source.tuple_of([variables[name] for name in case['results']])}")
    return lines
