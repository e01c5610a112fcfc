"""A function that is exported, serialised, loaded again and called on other devices."""

from jax_adapter import results, source
from jax_adapter.checks import result_checks
from jax_adapter.function import program_function
from plumbing.messages import Answer, Ask, Case, Expect, Spec, Value


def _on_mesh(value: Value, mesh: int | None, specs: dict[str, Spec]) -> Value:
    return {**value, "mesh": mesh, "spec": specs.get(value["name"], source.REPLICATED)}


def _jit(case: Case) -> str:
    arguments = ["program"]
    for keyword, names, specs in (
        ("in_shardings", [value["name"] for value in case["inputs"]], case["in_shardings"]),
        ("out_shardings", case["results"], case["out_shardings"]),
    ):
        shardings = [
            source.sharding(case["mesh"], specs[name]) if name in specs else "None"
            for name in names
        ]
        if specs:
            arguments.append(f"{keyword}={source.tuple_of(shardings)}")
    return f"jax.jit({', '.join(arguments)})"


def lines(case: Case) -> list[str]:
    exported = [_on_mesh(value, case["mesh"], case["in_shardings"]) for value in case["inputs"]]
    called = [_on_mesh(v, case["call_mesh"], case["call_shardings"]) for v in case["inputs"]]
    if source.has_values(case):
        inputs = [source.placed(f"x{index}", value) for index, value in enumerate(called)]
        call = "results = loaded.call(*inputs)"
    else:
        inputs = [source.abstract(value) for value in called]
        call = "results = jax.jit(loaded.call).lower(*inputs).out_info"
    return [
        *program_function(case),
        "",
        f"shapes = [{', '.join(map(source.abstract, exported))}]",
        f"exported = export.export({_jit(case)})(*shapes)",
        "loaded = export.deserialize(exported.serialize())",
        f"inputs = [{', '.join(inputs)}]",
        call,
    ]


def answer(case: Case, ask: Ask) -> Answer:
    arrays = source.run(lines(case), source.variables(case))["results"]
    return {"outcome": "accepted", "values": results.values_of(case, arrays)}


def checks(case: Case, expect: Expect) -> list[str]:
    return result_checks(case, expect)
