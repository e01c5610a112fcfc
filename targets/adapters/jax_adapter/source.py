"""Python source for the parts of a case. Text from a case gets in only through repr()."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from jax_adapter import helpers, release
from plumbing.arrays import NUMPY_NAMES, decode
from plumbing.messages import Case, Mesh, Spec, Value
from plumbing.scripts import FILE_NAME, execute
from plumbing.server import Skip

REPLICATED: Spec = {"dims": [], "unreduced": [], "reduced": []}

_GLOBALS = {**release.NAMESPACE, **{name: getattr(helpers, name) for name in helpers.__all__}}


def run(lines: Iterable[str], variables: dict[str, Any]) -> dict[str, Any]:
    """Executes the lines, and gives all that they define."""
    return execute(lines, _GLOBALS | variables)


@functools.lru_cache(maxsize=64)
def _evaluate(expression: str) -> Any:
    """For meshes, which many cases share."""
    return eval(compile(expression, FILE_NAME, "eval"), _GLOBALS)


def need(name: str) -> str:
    if name not in release.IMPORTS:
        raise Skip(f"{name} cannot be imported from this install")
    return name


def tuple_of(items: Sequence[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def literal(value: Any) -> str:
    """Lists become tuples, which JAX can hash."""
    if isinstance(value, list):
        return tuple_of([literal(item) for item in value])
    if isinstance(value, float) and not math.isfinite(value):
        return {"inf": "np.inf", "-inf": "-np.inf", "nan": "np.nan"}[str(value)]
    return repr(value)


def dtype(name: str) -> str:
    return {"bool": "np.bool_", "bf16": "jnp.bfloat16"}.get(name, f"np.{NUMPY_NAMES[name]}")


def spec(value: Spec) -> str:
    entries = [
        literal(axes if len(axes) > 1 else axes[0] if axes else None) for axes in value["dims"]
    ]
    for keyword, axes in (("unreduced", value["unreduced"]), ("reduced", value["reduced"])):
        if axes and not release.HAS_PARTIAL_SUMS:
            raise Skip("partial sums need JAX 0.10")
        if len(set(axes)) < len(axes):
            raise Skip("a set of axes cannot repeat one")
        if axes:
            entries.append(f"{keyword}={{{', '.join(map(repr, axes))}}}")
    return f"P({', '.join(entries)})"


def mesh_name(index: int | None) -> str:
    return f"mesh{index or ''}"


def sharding(mesh: int | None, value: Spec) -> str:
    return f"NamedSharding({mesh_name(mesh)}, {spec(value)})"


def mesh(value: Mesh, all_auto: bool = False) -> str:
    sizes = [axis["size"] for axis in value["axes"]]
    names = [axis["name"] for axis in value["axes"]]
    types = ["auto" if all_auto else axis["type"] for axis in value["axes"]]
    if "manual" in types:
        raise Skip("manual axes exist only inside shard_map")
    arguments = f"devices({value['devices']}).reshape({literal(sizes)}), {literal(names)}"
    if release.HAS_AXIS_TYPES:
        spelled = ["AxisType.Auto" if name == "auto" else "AxisType.Explicit" for name in types]
        return f"Mesh({arguments}, axis_types={tuple_of(spelled)})"
    if "explicit" in types:
        raise Skip("this release has no explicit axes")
    return f"Mesh({arguments})"


def meshes(case: Case) -> dict[str, str]:
    """The source of each mesh, by its variable."""
    all_auto = case["kind"] == "export_call"  # the rules of exports know no axis types
    return {mesh_name(index): mesh(value, all_auto) for index, value in enumerate(case["meshes"])}


def under_mesh(index: int | None) -> str:
    name = mesh_name(index)
    return f"with set_mesh({name}):" if release.HAS_AXIS_TYPES else f"with {name}:"


def placed(variable: str, value: Value) -> str:
    """An input on its devices, given the variable that holds its host data."""
    if value["mesh"] is None:
        return variable
    put = "put_summands" if value["spec"]["unreduced"] else "jax.device_put"
    return f"{put}({variable}, {sharding(value['mesh'], value['spec'])})"


def abstract(value: Value) -> str:
    """An input without data, which is enough for tracing."""
    arguments = [literal(value["shape"]), dtype(value["dtype"])]
    if value["mesh"] is not None:
        arguments.append(f"sharding={sharding(value['mesh'], value['spec'])}")
    return f"jax.ShapeDtypeStruct({', '.join(arguments)})"


def inputs(values: list[Value]) -> list[str]:
    """Defines `inputs`, which are abstract unless all have data."""
    if all("data" in value for value in values):
        texts = [placed(f"x{index}", value) for index, value in enumerate(values)]
    else:
        texts = [abstract(value) for value in values]
    return ["inputs = [", *(f"    {text}," for text in texts), "]"]


def host_data(case: Case) -> dict[str, Any]:
    """By variable: each input's array, or the list of its summands."""
    data: dict[str, Any] = {}
    for index, value in enumerate(case.get("inputs", [])):
        if "parts" in value:
            data[f"x{index}"] = [decode(value, part) for part in value["parts"]]
        elif "data" in value:
            data[f"x{index}"] = decode(value, value["data"])
    return data


def variables(case: Case) -> dict[str, Any]:
    """What a script defines before the case's own lines."""
    return {name: _evaluate(text) for name, text in meshes(case).items()} | host_data(case)


def has_values(case: Case) -> bool:
    return all("data" in value for value in case.get("inputs", []))
