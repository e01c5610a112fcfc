"""How each op is written in JAX. Every module here registers a family, so there is no list."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from jax_adapter import source
from plumbing.messages import Axis, Json, Value


@dataclass
class Call:
    """One op of a program."""

    name: str
    operands: list[str]  # variables
    params: Json
    result: Value  # the dtype and shape of the first
    mesh: int | None  # that the operands are on
    axes: list[Axis]  # of that mesh
    several_meshes: bool  # in the case
    manual: frozenset[str]  # the axes that the shard_maps around the op have mapped
    body: str  # the function of an op with a body, whose results are always a tuple

    def mapped_axes(self) -> list[str]:
        """Of a shard_map."""
        free = [axis["name"] for axis in self.axes if axis["name"] not in self.manual]
        return list(self.params.get("axis_names", free))

    def literal(self, param: str) -> str:
        return source.literal(self.params[param])

    def keywords(self, *params: str) -> list[str]:
        """`name=value` for those of them that the case gives."""
        return [f"{param}={self.literal(param)}" for param in params if param in self.params]

    def out_sharding(self) -> list[str]:
        spec = self.params.get("out_sharding")
        return [] if spec is None else [f"out_sharding={source.spec(spec)}"]

    def lax(self, *arguments: str) -> str:
        """The function of jax.lax that has the op's name."""
        return f"lax.{self.name}({', '.join(arguments)})"


Spelling = Callable[[Call], str]
SPELLINGS: dict[str, Spelling] = {}


def spells(*names: str) -> Callable[[Spelling], Spelling]:
    def register(spelling: Spelling) -> Spelling:
        SPELLINGS.update(dict.fromkeys(names, spelling))
        return spelling

    return register


def plain(name: str, *params: str) -> None:
    """Registers an op that jax.lax takes just as a case gives it."""
    SPELLINGS[name] = lambda call: call.lax(
        *call.operands, *call.keywords(*params), *call.out_sharding()
    )


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
