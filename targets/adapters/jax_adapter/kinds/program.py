"""A program under jit, one case at a time. batch.py runs many as one."""

from jax_adapter import errors, release, results, source
from jax_adapter.checks import result_checks
from jax_adapter.function import program_function
from plumbing.messages import Answer, Ask, Case, Expect


def definitions(case: Case) -> list[str]:
    """Defines `program` and `inputs`."""
    return [*program_function(case), "", *source.inputs(case["inputs"])]


def _traced(case: Case) -> list[str]:
    return [
        *definitions(case),
        source.under_mesh(case["mesh"]),
        "    traced = jax.jit(program).trace(*inputs)",
        "    types = traced.jaxpr.out_avals",
    ]


def lines(case: Case) -> list[str]:
    if not source.has_values(case):
        return _traced(case)
    return [
        *_traced(case),
        "    compiled = traced.lower().compile()",
        "    results = compiled(*inputs)",
    ]


def answer(case: Case, ask: Ask) -> Answer:
    defined = source.run(_traced(case), source.variables(case))
    types = defined["types"]
    if ask["types_only"] or not source.has_values(case):
        return results.accepted(case, types)
    with release.mesh_context(defined["mesh"]):
        lowered = defined["traced"].lower()
        try:
            compiled = lowered.compile()
            arrays = compiled(*defined["inputs"])
            reply = results.accepted(case, types, arrays)
        except Exception as error:
            return errors.answer_for(error, may_refuse=False)
    if ask["traffic"]:
        reply["traffic"] = results.traffic_of(compiled, defined["mesh"].size)
    return reply


def checks(case: Case, expect: Expect) -> list[str]:
    found = result_checks(case, expect)
    if "max_received_bytes" in expect:
        found += [
            "steps = collectives(compiled.as_text(), mesh.size)",
            f"assert sum(size for _, size in steps) <= {expect['max_received_bytes']}, steps",
        ]
    if "max_buffer_bytes" in expect:
        found += [
            "largest = largest_buffer(compiled.as_text())",
            f"assert largest <= {expect['max_buffer_bytes']}, f'a buffer of {{largest}} bytes'",
        ]
    return found
