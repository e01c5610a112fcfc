"""A function that is exported, serialised, loaded again and called on other devices."""

from jax_adapter import cheap, results, source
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


def _loaded(case: Case) -> list[str]:
    exported = [_on_mesh(value, case["mesh"], case["in_shardings"]) for value in case["inputs"]]
    called = [_on_mesh(v, case["call_mesh"], case["call_shardings"]) for v in case["inputs"]]
    return [
        *program_function(case),
        "",
        f"shapes = [{', '.join(map(source.abstract, exported))}]",
        f"exported = {source.need('export')}.export({_jit(case)})(*shapes)",
        "loaded = export.deserialize(exported.serialize())",
        "types = loaded.out_avals",
        *source.inputs(called),
        "lowered = jax.jit(loaded.call).lower(*inputs)",
    ]


def lines(case: Case) -> list[str]:
    run = ["results = lowered.compile()(*inputs)"] if source.has_values(case) else []
    return [*_loaded(case), *run]


def answer(case: Case, ask: Ask) -> Answer:
    defined = source.run(_loaded(case), source.variables(case))
    if ask["types_only"] or not source.has_values(case):
        return results.accepted(case, defined["types"])
    lowered = defined["lowered"]
    compiled = cheap.compile_cheaply(lowered) if ask["may_batch"] else lowered.compile()
    arrays = compiled(*defined["inputs"])
    return {**results.accepted(case, defined["types"], arrays), "batched": ask["may_batch"]}


def checks(case: Case, expect: Expect) -> list[str]:
    return result_checks(case, expect)
