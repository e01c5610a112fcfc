"""Python source for the parts of a case. Text from a case gets in only through repr()."""

import math
from collections.abc import Iterable
from typing import Any

from dtensor_adapter import helpers
from plumbing.messages import Mesh, Spec, Value
from plumbing.scripts import MAX_LISTED_ELEMENTS, execute, numbers
from plumbing.server import Skip

# The names that generated source may use, by the statement that gives them.
IMPORTS = {
    "from base64 import {}": ["b64decode"],
    "from math import {}": ["inf", "nan"],
    "from typing import {}": ["Any"],
    "import {}": ["torch"],
    "import torch.distributed as {}": ["dist"],
    "import torch.nn.functional as {}": ["F"],
    "from torch.distributed.device_mesh import {}": ["init_device_mesh"],
    "from torch.distributed.tensor import {}": [
        *("DTensor", "Partial", "Replicate", "Shard", "distribute_tensor")
    ],
    "from torch.distributed.tensor._utils import {}": [
        *("_compute_local_shape_and_global_offset", "compute_local_shape_and_global_offset")
    ],
    "from torch.distributed.tensor.placement_types import {}": ["_StridedShard"],
}

# gloo has no collectives for the other dtypes.
DTYPES = {
    **{"bool": "bool", "u8": "uint8", "i8": "int8", "i32": "int32", "i64": "int64"},
    **{"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"},
    **{"c64": "complex64", "c128": "complex128"},
}


def imports(used: set[str] | None = None) -> list[str]:
    """The statements for some names, or for all."""
    wanted = {
        statement: [name for name in names if used is None or name in used]
        for statement, names in IMPORTS.items()
    }
    return [statement.format(", ".join(names)) for statement, names in wanted.items() if names]


_GLOBALS: dict[str, Any] = {name: getattr(helpers, name) for name in helpers.__all__}
exec("\n".join(imports()), _GLOBALS)


def run(lines: Iterable[str], variables: dict[str, Any]) -> dict[str, Any]:
    """Executes the lines, and gives all that they define."""
    return execute(lines, _GLOBALS | variables)


def evaluate(expression: str) -> Any:
    return eval(expression, _GLOBALS)


def dtype(name: str) -> str:
    if name not in DTYPES:
        raise Skip("gloo has no collectives for i16, u16, u32 and u64")
    return f"torch.{DTYPES[name]}"


def number(value: complex) -> str:
    return f"complex({value.real}, {value.imag})" if isinstance(value, complex) else repr(value)


def tensor_literal(value: Value, data: str) -> str:
    if math.prod(value["shape"]) > MAX_LISTED_ELEMENTS:
        return f"from_base64({data!r}, {dtype(value['dtype'])}, {value['shape']})"
    elements = ", ".join(map(number, numbers(value["dtype"], data)))
    flat = f"torch.tensor([{elements}], dtype={dtype(value['dtype'])})"
    return flat if len(value["shape"]) == 1 else f"{flat}.reshape({value['shape']})"


def axis_sizes(mesh: Mesh) -> dict[str, int]:
    return {axis["name"]: axis["size"] for axis in mesh["axes"]}


def device_mesh(mesh: Mesh) -> str:
    sizes = axis_sizes(mesh)
    return f"init_device_mesh('cpu', {(*sizes.values(),)}, mesh_dim_names={(*sizes,)})"


def placements(mesh: Mesh, shape: list[int], spec: Spec) -> str:
    """One for each mesh axis. On x=2, y=3, @(y,x) is [_StridedShard(0, split_factor=3), Shard(0)].

    DTensor has no way to say in which order axes split an uneven dimension, so that is mesh order.
    """
    sizes = axis_sizes(mesh)
    order = list(sizes)
    named = [name for axes in (*spec["dims"], spec["unreduced"], spec["reduced"]) for name in axes]
    if len({*named} & {*sizes}) < len(named) or len(spec["dims"]) > len(shape):
        raise Skip("placements cannot repeat an axis, or name an unknown axis or dimension")
    by_axis = dict.fromkeys(sizes, "Replicate()") | dict.fromkeys(spec["unreduced"], "Partial()")
    for dim, axes in enumerate(spec["dims"]):
        is_even = shape[dim] % math.prod(sizes[name] for name in axes) == 0
        for place, name in enumerate(axes):
            cut_before = [sizes[a] for a in axes[:place] if order.index(a) > order.index(name)]
            factor = math.prod(cut_before) if is_even and shape[dim] and sizes[name] > 1 else 1
            strided = f"_StridedShard({dim}, split_factor={factor})"
            by_axis[name] = strided if factor > 1 else f"Shard({dim})"
    return f"[{', '.join(by_axis.values())}]"
