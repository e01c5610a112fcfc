"""How each op is written in PyTorch. Every module here registers a family, so there is no list."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plumbing.messages import Json, Value
from plumbing.scripts import numbers
from plumbing.server import Skip


@dataclass
class Call:
    """One op of a program."""

    name: str
    operands: list[str]  # variables
    values: list[Value]  # their dtypes and shapes, and the data of those that are inputs
    params: Json
    result: Value  # the dtype and shape of the first

    @property
    def x(self) -> str:
        return self.operands[0]

    @property
    def shape(self) -> list[int]:
        return self.values[0]["shape"]

    def scalar(self, operand: int) -> Any:
        """For where PyTorch takes a Python number."""
        value = self.values[operand]
        self.require("data" in value, "a computed scalar")
        return numbers(value["dtype"], value["data"])[0]

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise Skip(f"PyTorch has no {self.name} with {otherwise}")


Spelling = Callable[[Call], str]
SPELLINGS: dict[str, Spelling] = {}
# Each takes the params and the whole operands, and raises Skip where PyTorch's op is not ours.
GUARDS: dict[str, Callable[..., None]] = {}


def spells(*names: str) -> Callable[[Spelling], Spelling]:
    def register(spelling: Spelling) -> Spelling:
        SPELLINGS.update(dict.fromkeys(names, spelling))
        return spelling

    return register


def permuted(x: str, order: list[int]) -> str:
    return x if order == sorted(order) else f"{x}.permute({order})"


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
