"""Which device holds which part of an array."""

from jax_adapter import results, source
from plumbing.messages import Answer, Ask, Case, Expect


def lines(case: Case) -> list[str]:
    array = case["array"]
    return [
        f"array = {source.abstract(array)}",
        "jax.jit(lambda x: x).trace(array)",
        "shards = boxes(array.sharding, array.shape)",
    ]


def answer(case: Case, ask: Ask) -> Answer:
    defined = source.run(lines(case), source.variables(case))
    array = defined["array"]
    parts = defined["part_of"](array.sharding)
    shards = [
        {"device": device, "box": box, "part": parts.get(device, 0)}
        for device, box in defined["shards"].items()
    ]
    return {
        "outcome": "accepted",
        "values": [{"name": "array", **results.type_of(array), "shards": shards}],
    }


def checks(case: Case, expect: Expect) -> list[str]:
    if "shards" not in expect:
        return []
    shards = {int(device): box for device, box in expect["shards"].items()}
    return [f"assert shards == {shards}, shards"]
