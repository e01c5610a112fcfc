"""The messages of the protocol, as types."""

from typing import Any, Literal, TypedDict

PROTOCOL = 1

Json = dict[str, Any]


class Start(TypedDict):
    protocol: int
    platform: str
    devices: int
    threads: int
    timeout_seconds: float
    env: dict[str, str]


class Axis(TypedDict):
    name: str
    size: int
    type: Literal["explicit", "auto", "manual"]


class Mesh(TypedDict):
    axes: list[Axis]
    devices: list[int]


class Spec(TypedDict):
    dims: list[list[str]]
    unreduced: list[str]
    reduced: list[str]


class Value(TypedDict, total=False):
    """An array: its type, and as much else as the message has."""

    name: str
    dtype: str
    shape: list[int]
    spec: Spec
    mesh: int | None
    data: str
    parts: list[str]
    sharding: str
    shards: list[Json]


_PlainOp = TypedDict("_PlainOp", {"op": str, "in": list[str], "out": list[str], "params": Json})


class Op(_PlainOp, total=False):
    """Only an op with a body has these."""

    body: list["Op"]
    results: list[str]
    shapes: dict[str, Value]


class Case(TypedDict, total=False):
    """Which fields are there depends on the kind. A mesh is a place in `meshes`."""

    id: int
    kind: str
    meshes: list[Mesh]
    mesh: int | None
    array: Value
    inputs: list[Value]
    program: list[Op]
    results: list[str]
    shapes: dict[str, Value]
    boundary: dict[str, list[Value]]
    in_shardings: dict[str, Spec]
    out_shardings: dict[str, Spec]
    call_mesh: int
    call_shardings: dict[str, Spec]
    tree: Json | None
    to: Json | None
    donate: bool


class Ask(TypedDict):
    types_only: bool
    may_batch: bool
    traffic: bool
    cases: list[Case]


class Answer(TypedDict, total=False):
    outcome: Literal["accepted", "refused", "internal-error", "skipped"]
    message: str
    values: list[Value]
    arguments: list[str]
    results: list[str]
    groups: list[list[str]]
    traffic: Json
    partitioning: Json
    batched: bool


class Expect(TypedDict, total=False):
    rejected: bool
    types: dict[str, Value]
    values: dict[str, Value]
    shards: dict[str, list[list[int]]]
    arguments: list[str]
    results: list[str]
    groups: list[list[str]]
    max_received_bytes: int
    max_buffer_bytes: int
