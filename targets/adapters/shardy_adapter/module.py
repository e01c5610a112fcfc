"""Reads a module in MLIR's generic form.

It reads the text itself, since jaxlib's parser would refuse an invalid sharding before the judge
saw it, and may be older than the build under test.
"""

import re
from dataclasses import dataclass, field

_DIMS = r"\[[^\[\]]*\]"
# <@mesh, [{"x"}, {}], unreduced={"y"}>, with the mesh named or written out.
_SHARDING = re.compile(rf"<(?:@\w+|mesh<[^<>]*>), ({_DIMS}[^<>]*)>")
_TENSOR = re.compile(r"tensor<((?:\d+x)*)")
_OP = re.compile(r'\s*(?:(%[\w:]+) = )?"([\w.]+)"\((.*?)\)')
_SIGNATURE = re.compile(r" : \(.*?\) -> (.*?) loc\((.*)\)$")
_FUNCTION_TYPE = re.compile(r"function_type = \((.*?)\) -> (.*?), \w+ = ")
_ARGUMENT = re.compile(r"(%\w+): ")
_PLACE = re.compile(r'":(\d+):\d+')


@dataclass
class Value:
    shape: list[int]
    sharding: str | None

    def sharding_or_replicated(self) -> str:
        return self.sharding or f"[{', '.join('{}' for _ in self.shape)}]"


@dataclass
class Op:
    name: str
    out: str
    operands: list[str]
    results: list[Value] = field(default_factory=list)
    source_line: int | None = None  # in the text that the passes were given
    text: str = ""


@dataclass
class Function:
    is_main: bool
    arguments: list[Value]
    results: list[Value]
    argument_names: list[str] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)  # those in regions too


def _shapes(types: str) -> list[list[int]]:
    return [[int(size) for size in dims.split("x")[:-1]] for dims in _TENSOR.findall(types)]


def _dictionaries(line: str, name: str) -> list[str]:
    """The items of `name = [{...}, {...}]`."""
    _, found, rest = line.partition(f"{name} = [")
    items: list[str] = []
    depth = begin = 0
    for token in re.finditer(r'"(?:[^"\\]|\\.)*"|[\[\]{}]', rest if found else ""):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth < 0:
            break
        if depth == 0:
            items.append(rest[begin : token.end()])
            begin = token.end()
    return items


def _boundary(line: str, attribute: str, types: str) -> list[Value]:
    values = [Value(shape, None) for shape in _shapes(types)]
    for value, attributes in zip(values, _dictionaries(line, attribute), strict=False):
        if sharding := _SHARDING.search(attributes):
            value.sharding = sharding[1]
    return values


def _function(line: str) -> Function:
    types = _FUNCTION_TYPE.search(line)
    assert types is not None, line
    arguments = _boundary(line, "arg_attrs", types[1])
    return Function('sym_name = "main"' in line, arguments, _boundary(line, "res_attrs", types[2]))


def _finish(op: Op, last_line: str) -> None:
    """An op with regions has its attributes and types on the line that closes them."""
    signature = _SIGNATURE.search(last_line)
    assert signature is not None, last_line
    # Shardy's own ops have their results' shardings as properties, in the first line.
    properties = op.text.rpartition("out_shardings = ")[2] if op.name.startswith("sdy.") else ""
    shardings = _SHARDING.findall(last_line) or _SHARDING.findall(properties)
    shapes = _shapes(signature[1])
    op.results = [Value(*pair) for pair in zip(shapes, shardings, strict=False)]
    if place := _PLACE.search(signature[2]):
        op.source_line = int(place[1])


def read_functions(text: str) -> list[Function]:
    functions: list[Function] = []
    unfinished: list[Op] = []
    for line in text.splitlines():
        if head := _OP.match(line):
            op = Op(head[2], head[1] or "", head[3].split(", "), text=line)
            if op.name == "func.func":
                functions.append(_function(line))
            elif any(outer.name == "func.func" for outer in unfinished):
                functions[-1].ops.append(op)
            unfinished.append(op)
        elif line.lstrip().startswith("^bb0") and unfinished[-1].name == "func.func":
            functions[-1].argument_names = _ARGUMENT.findall(line)
        if unfinished and line.endswith(")") and not line.lstrip().startswith("^"):
            _finish(unfinished.pop(), line)
    return functions


def main_of(functions: list[Function]) -> Function:
    return next(function for function in functions if function.is_main)
