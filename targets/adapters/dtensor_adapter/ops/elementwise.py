from typing import Any

import torch

from dtensor_adapter import source
from dtensor_adapter.ops import GUARDS, Call, spells
from plumbing.messages import Json
from plumbing.server import Skip


@spells("neg", "abs", "add", "sub", "mul", "eq", "lt", "max", "min")
def by_name(call: Call) -> str:
    name = {"max": "maximum", "min": "minimum"}.get(call.name, call.name)
    return f"torch.{name}({', '.join(call.operands)})"


@spells("clamp")
def clamp(call: Call) -> str:
    low, x, high = call.operands
    return f"torch.clamp({x}, {low}, {high})"


@spells("select_n")
def select_n(call: Call) -> str:
    which, chosen, *others = call.operands
    for index, case in enumerate(others, 1):
        condition = which if call.values[0]["dtype"] == "bool" else f"{which} == {index}"
        chosen = f"torch.where({condition}, {case}, {chosen})"
    return chosen


@spells("convert_element_type")
def convert(call: Call) -> str:
    drops_imaginary = call.values[0]["dtype"][0] == "c" and call.result["dtype"][0] != "c"
    call.require(not drops_imaginary, "a complex operand and a real result")
    return f"{call.x}.to({source.dtype(call.params['new_dtype'])})"


def _converts_in_range(params: Json, x: Any) -> None:
    if not x.is_floating_point() or params["new_dtype"][0] not in "iu":
        return
    limits = torch.iinfo(getattr(torch, source.DTYPES[params["new_dtype"]]))
    if not ((x.double() >= limits.min) & (x.double() < limits.max)).all():
        raise Skip("PyTorch does not define the conversion of a float that is out of range")


GUARDS["convert_element_type"] = _converts_in_range
