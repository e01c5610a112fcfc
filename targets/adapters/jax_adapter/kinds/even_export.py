"""Shardy's pass that shards a function's inputs and outputs evenly, from jaxlib's bindings."""

import functools
import json

from jax_adapter import release, source
from plumbing.messages import Answer, Ask, Case, Expect, Value
from plumbing.server import Skip

_PASS = "sdy-update-non-divisible-input-output-shardings"
_PREFIX = "#sdy.sharding<@mesh, "
_SPECIAL_TYPES = {"bool": "i1", "c64": "complex<f32>", "c128": "complex<f64>"}


@functools.cache
def nested_pass() -> str:
    """The pass runs on functions in early releases, and on modules in later ones."""
    on_module = f"builtin.module({_PASS})"
    try:
        source.run(["with mlir.make_ir_context():", f"    PassManager.parse({on_module!r})"], {})
    except ValueError:
        return f"func.func({_PASS})"
    return _PASS


def _tensor(value: Value) -> str:
    element = _SPECIAL_TYPES.get(value["dtype"], value["dtype"].replace("u", "ui"))
    return f"tensor<{'x'.join([*map(str, value['shape']), element])}>"


def _annotated(value: Value) -> str:
    if "unreduced=" in value["sharding"] and release.VERSION < (0, 7):
        raise Skip("this release's Shardy has no unreduced axes")
    return f"{_tensor(value)} {{sdy.sharding = {_PREFIX}{value['sharding']}>}}"


def module_lines(case: Case) -> list[str]:
    axes = [f"{json.dumps(axis['name'])}={axis['size']}" for axis in case["meshes"][0]["axes"]]
    arguments, results = case["boundary"]["arguments"], case["boundary"]["results"]
    inputs = ", ".join(f"%a{i}: {_annotated(value)}" for i, value in enumerate(arguments))
    returned = ", ".join(f"%r{i}" for i in range(len(results)))
    return [
        f"sdy.mesh @mesh = <[{', '.join(axes)}]>",
        f"func.func @main({inputs}) -> ({', '.join(map(_annotated, results))}) {{",
        *(
            f"  %r{i} = stablehlo.custom_call @value() : () -> {_tensor(value)}"
            for i, value in enumerate(results)
        ),
        f"  return {returned} : {', '.join(map(_tensor, results))}" if results else "  return",
        "}",
    ]


def _shardings(variable: str, attribute: str, values: list[Value]) -> str:
    if not values:
        return f"    {variable} = []"
    text = f"str(ir.DictAttr(a)['sdy.sharding'])[{len(_PREFIX)}:-1]"
    return f"    {variable} = [{text} for a in main.attributes[{attribute!r}]]"


def lines(case: Case) -> list[str]:
    return [
        "text = '\\n'.join([",
        *(f"    {line!r}," for line in module_lines(case)),
        "])",
        "with mlir.make_ir_context():",
        "    module = ir.Module.parse(text)",
        f"    PassManager.parse('builtin.module({nested_pass()})').run(module.operation)",
        "    main = module.body.operations[1]",
        _shardings("arguments", "arg_attrs", case["boundary"]["arguments"]),
        _shardings("results", "res_attrs", case["boundary"]["results"]),
    ]


def answer(case: Case, ask: Ask) -> Answer:
    try:
        defined = source.run(lines(case), {})
    except release.NAMESPACE["ir"].MLIRError as error:
        is_invalid = str(error).startswith("Unable to parse")
        return {"outcome": "refused" if is_invalid else "internal-error", "message": str(error)}
    return {"outcome": "accepted", "arguments": defined["arguments"], "results": defined["results"]}


def checks(case: Case, expect: Expect) -> list[str]:
    wanted = {"arguments": expect.get("arguments"), "results": expect.get("results")}
    return [f"assert {name} == {texts!r}, {name}" for name, texts in wanted.items() if texts]
