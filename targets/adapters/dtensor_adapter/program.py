"""Runs a program on the ranks that one process hosts."""

import binascii
import contextlib
import ctypes
import signal
from collections.abc import Iterator
from types import FrameType
from typing import Any, Protocol

import torch
from torch.distributed.tensor import Partial

from dtensor_adapter import errors, helpers, layouts, source
from dtensor_adapter.function import distributed_inputs, program_function
from dtensor_adapter.ops import GUARDS
from plumbing.messages import Answer, Case, Json, Value
from plumbing.server import Skip

_SHORT_NAMES = {getattr(torch, long): short for short, long in source.DTYPES.items()}
_PLANNING_FILES = ("/tensor/_redistribute.py", "/tensor/_dtensor_spec.py")
_POLL_SECONDS = 0.01


class Host(Protocol):
    """All the ranks of a simulation, or one real rank."""

    mesh: Any

    def running(self) -> Any:
        """The context in which DTensors work."""

    def inputs(self, case: Case) -> list[Any]:
        """The case's inputs, as DTensors."""

    def buffers(self, result: Any) -> dict[int, Any]:
        """What the hosted ranks hold of a DTensor, by rank."""


def _decode(value: Value, data: str) -> Any:
    return helpers.from_base64(data, source.evaluate(source.dtype(value["dtype"])), value["shape"])


def _encode(buffer: Any) -> Json:
    dense = (
        buffer.detach().resolve_conj().resolve_neg().clone(memory_format=torch.contiguous_format)
    )
    raw = ctypes.string_at(dense.data_ptr(), dense.nbytes)
    data = binascii.b2a_base64(raw, newline=False).decode()
    return {"dtype": _SHORT_NAMES[dense.dtype], "shape": list(dense.shape), "data": data}


def check_expressible(case: Case) -> None:
    """Raises Skip unless plain PyTorch runs the program, on whole tensors."""
    if not all("data" in value for value in case["inputs"]):
        raise Skip("DTensor has no types without values")
    distributed_inputs(case)
    program_function(case)
    inputs = [_decode(value, value["data"]) for value in case["inputs"]]
    program = source.run(program_function(case, is_sharded=False), {"guards": GUARDS})["program"]
    try:
        program(None, *inputs)
    except (RuntimeError, IndexError, ValueError) as error:
        raise Skip("PyTorch does not run it on whole tensors either") from error


def skip_rounded_summands() -> None:
    """DTensor turns a replicated value into summands by dividing it. Our sums must be exact."""
    divide = Partial._partition_value

    def divide_exactly(placement: Any, local: Any, mesh: Any, axis: int) -> Any:
        count = mesh.size(axis)
        is_inexact = local.is_floating_point() or local.is_complex()
        rounds = count.bit_count() > 1 or local.dtype.itemsize == 2
        if placement == Partial() and is_inexact and rounds:
            raise Skip("DTensor divides a value into summands that may round")
        return divide(placement, local, mesh, axis)

    Partial._partition_value = divide_exactly


def tensors_by_rank(case: Case, value: Value) -> list[Any]:
    """The whole of an input, or of each rank's summand."""
    summands = [_decode(value, data) for data in value.get("parts", [value["data"]])]
    parts = layouts.input_parts(case["meshes"][0], value)
    return [summands[part] for part in parts]


def _value(case: Case, name: str, result: Any, buffers: dict[int, Any]) -> Value:
    promised = layouts.promises(case["meshes"][0], result.shape, result.placements)
    return {
        "name": name,
        "dtype": _SHORT_NAMES[result.dtype],
        "shape": list(result.shape),
        "shards": [promised[rank] | _encode(buffer) for rank, buffer in buffers.items()],
    }


@contextlib.contextmanager
def _within(cpu_seconds: float) -> Iterator[None]:
    """On three or more axes DTensor can search for minutes for a strategy. That is no hang."""

    def give_up(_: int, frame: FrameType | None) -> None:
        # Anywhere else, an error could leave the simulator half switched on.
        if frame is not None and frame.f_code.co_filename.endswith(_PLANNING_FILES):
            raise Skip("DTensor takes too long to plan it; a longer --timeout allows more")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds, _POLL_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def answer(case: Case, host: Host, cpu_seconds: float) -> Answer:
    """Has the shards of the hosted ranks."""
    program = source.run(program_function(case), {})["program"]
    try:
        inputs = host.inputs(case)
        with host.running(), _within(cpu_seconds):
            results = [helpers.settled(result) for result in program(host.mesh, *inputs)]
        values = [
            _value(case, name, result, host.buffers(result))
            for name, result in zip(case["results"], results, strict=True)
        ]
    except Exception as error:
        return errors.answer_for(error)
    return {"outcome": "accepted", "values": values}
