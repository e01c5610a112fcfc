"""A PyTree on several device sets, resharded in the groups that pathwaysutils makes."""

from collections.abc import Callable
from typing import Any

from jax_adapter import results, source
from jax_adapter.checks import result_checks
from plumbing.messages import Answer, Ask, Case, Expect, Json
from plumbing.server import Skip


def _tree(node: Json | None, leaf: Callable[[Any], str]) -> str:
    if node is None:
        return "None"
    if "leaf" in node:
        return leaf(node["leaf"])
    if "list" in node:
        return f"[{', '.join(_tree(child, leaf) for child in node['list'])}]"
    entries = (f"{key!r}: {_tree(child, leaf)}" for key, child in node["map"].items())
    return f"{{{', '.join(entries)}}}"


def lines(case: Case) -> list[str]:
    if not source.has_values(case):
        raise Skip("a tree cannot be resharded by tracing")
    inputs = case["inputs"]
    return [
        f"tree = {_tree(case['tree'], lambda i: source.placed(f'x{i}', inputs[i]))}",
        f"to = {_tree(case['to'], lambda to: source.sharding(to['mesh'], to['spec']))}",
        f"moved, groups = pathways_reshard(tree, to, donate={case['donate']!r})",
        "results = jax.tree.structure(tree).flatten_up_to(moved)",
        "types = [result.aval for result in results]",
    ]


def answer(case: Case, ask: Ask) -> Answer:
    defined = source.run(lines(case), source.variables(case))
    return {
        **results.accepted(case, defined["types"], defined["results"]),
        "groups": [[case["results"][leaf] for leaf in group] for group in defined["groups"]],
    }


def checks(case: Case, expect: Expect) -> list[str]:
    found = result_checks(case, expect)
    if "groups" in expect:
        groups = sorted(sorted(map(case["results"].index, group)) for group in expect["groups"])
        found.append(f"assert sorted(groups) == {groups}, groups")
    return found
