"""One real process a rank, as a user runs DTensor."""

import contextlib
import functools
import tempfile
from typing import Any

import torch.distributed as dist
from torch.distributed._functional_collectives import AsyncCollectiveTensor

from dtensor_adapter import program, source
from dtensor_adapter.function import distributed_inputs
from plumbing.children import Children
from plumbing.messages import Answer, Case

# After one rank has failed, others may wait for it for ever.
_GRACE_SECONDS = 0.5


class _Rank:
    def __init__(self, case: Case, rank: int, store: str) -> None:
        mesh = case["meshes"][0]
        dist.init_process_group("gloo", store, rank=rank, world_size=len(mesh["devices"]))
        self._rank = rank
        self.mesh = source.evaluate(source.device_mesh(mesh))

    def running(self) -> Any:
        return contextlib.nullcontext()

    def inputs(self, case: Case) -> list[Any]:
        wholes = {
            f"x{index}": program.tensors_by_rank(case, value)[self._rank]
            for index, value in enumerate(case["inputs"])
        }
        return list(source.run(distributed_inputs(case), {"mesh": self.mesh, **wholes})["inputs"])

    def buffers(self, result: Any) -> dict[int, Any]:
        local = result.to_local()
        return {self._rank: local.wait() if isinstance(local, AsyncCollectiveTensor) else local}


def _be_rank(case: Case, rank: int, store: str, cpu_seconds: float) -> Answer:
    return program.answer(case, _Rank(case, rank, store), cpu_seconds)


def _failures(answers: dict[int, Answer]) -> list[Answer]:
    return [answers[rank] for rank in sorted(answers) if answers[rank]["outcome"] != "accepted"]


def answer(case: Case, timeout_seconds: float) -> Answer:
    ranks = range(len(case["meshes"][0]["devices"]))
    answers: dict[int, Answer] = {}
    # Even if all ranks share one core, they give up before the harness sees a hang.
    cpu_seconds = timeout_seconds / 2 / len(ranks)
    # The ranks meet in a file without a name, so no crash, hang or kill leaves it behind.
    with tempfile.TemporaryFile() as file:
        store = f"file:///proc/self/fd/{file.fileno()}"
        jobs = [functools.partial(_be_rank, case, rank, store, cpu_seconds) for rank in ranks]
        with Children(jobs) as children:
            while len(answers) < len(ranks) and (
                arrived := children.receive(_GRACE_SECONDS if _failures(answers) else None)
            ):
                answers |= arrived
    if failures := _failures(answers):
        return failures[0]
    for rank in ranks[1:]:
        for value, other in zip(answers[0]["values"], answers[rank]["values"], strict=True):
            value["shards"] += other["shards"]
    return answers[0]
