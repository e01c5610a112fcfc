"""All ranks in one process: LocalTensorMode over the fake process group."""

import itertools
from typing import Any

import torch
import torch.distributed as dist
from torch.distributed import _local_tensor
from torch.distributed._local_tensor import LocalTensor, LocalTensorMode
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import DTensor
from torch.distributed.tensor._dtensor_spec import DTensorSpec, TensorMeta
from torch.testing._internal.distributed.fake_pg import FakeStore

from dtensor_adapter import layouts, program, source
from plumbing.messages import Answer, Case, Mesh, Value


def trim() -> None:
    """Drops the simulator's work on random states and on aliases, which no case needs."""
    unused_state = torch.empty(0)
    _local_tensor._get_rng_state = lambda: (unused_state, {})
    _local_tensor._set_rng_state = lambda *_: None
    _local_tensor.return_and_correct_aliasing = lambda _op, _args, _kwargs, result: result


class Simulator:
    """Keeps the process group of the latest mesh, since the next cases mostly share it."""

    def __init__(self) -> None:
        self.mesh: Any = None
        self._sizes: list[int] = []
        self._serial_numbers = itertools.count()

    def answer(self, case: Case, cpu_seconds: float) -> Answer:
        self._open(case["meshes"][0])
        return {**program.answer(case, self, cpu_seconds), "batched": True}

    def close(self) -> None:
        """A process can have only one default group, and a fork inherits it."""
        if self.mesh is None:
            return
        self.mesh, self._sizes = None, []
        dist.destroy_process_group()

    def inputs(self, case: Case) -> list[Any]:
        return [self._distributed(case, value) for value in case["inputs"]]

    def running(self) -> Any:
        return self._mode

    def buffers(self, result: Any) -> dict[int, Any]:
        local = result._local_tensor
        if isinstance(local, LocalTensor):
            return dict(local._local_tensors)
        return dict.fromkeys(self._mode.ranks, local)

    def _open(self, mesh: Mesh) -> None:
        sizes = [axis["size"] for axis in mesh["axes"]]
        if sizes == self._sizes:
            return
        self.close()
        ranks = len(mesh["devices"])
        dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=ranks)
        # Caches must not take an earlier mesh, with its dead groups, for this one.
        names = tuple(f"simulated {next(self._serial_numbers)}" for _ in sizes)
        self.mesh = init_device_mesh("cpu", tuple(sizes), mesh_dim_names=names)
        self._sizes, self._mode = sizes, LocalTensorMode(ranks)

    def _distributed(self, case: Case, value: Value) -> Any:
        """Cuts the shards itself, since distribute_tensor is slower here than most programs."""
        mesh = case["meshes"][0]
        placements = source.evaluate(source.placements(mesh, value["shape"], value["spec"]))
        wholes = program.tensors_by_rank(case, value)
        shards = {
            rank: wholes[rank][tuple(slice(*ends) for ends in promise["box"])].contiguous()
            for rank, promise in enumerate(layouts.promises(mesh, value["shape"], placements))
        }
        meta = TensorMeta(wholes[0].shape, wholes[0].stride(), wholes[0].dtype)
        spec = DTensorSpec(self.mesh, tuple(placements), meta)
        return DTensor(LocalTensor(shards), spec, requires_grad=False)
