"""Starts PyTorch, and sends each program to the simulator or to real processes."""

import logging
import os
import warnings

import torch

from dtensor_adapter import gloo, layouts, program, script, simulator
from dtensor_adapter.function import OPS
from plumbing.messages import Answer, Ask, Case, Expect, Json, Spec, Start
from plumbing.scripts import python_reproducer
from plumbing.server import Replies, Skip

_FUZZED_DEVICES = 8
# Each is a process when a finding is confirmed.
_MAX_DEVICES = 64
# Of the time limit, for one simulated case.
_SIMULATED_SHARE = 0.005


def _warm_up(simulation: simulator.Simulator) -> None:
    """PyTorch imports much on first use. Done here, no fork has to do it again."""
    spec: Spec = {"dims": [["x"]], "unreduced": [], "reduced": []}
    case: Case = {
        "meshes": [{"axes": [{"name": "x", "size": 2, "type": "auto"}], "devices": [0, 1]}],
        "inputs": [{"name": "a", "dtype": "u8", "shape": [3], "spec": spec, "data": "AQID"}],
        "program": [{"op": "cumsum", "in": ["a"], "out": ["b"], "params": {"axis": 0}}],
        "shapes": {"b": {"dtype": "u8", "shape": [3]}},
        "results": ["b"],
    }
    answer = simulation.answer(case, cpu_seconds=60)
    simulation.close()
    if answer["outcome"] != "accepted":
        raise RuntimeError(f"LocalTensorMode does not work here: {answer['message']}")


def load(start: Start) -> "DTensorAdapter":
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    program.skip_rounded_summands()
    simulator.trim()
    return DTensorAdapter(start)


def _answer_without_ranks(case: Case) -> Answer | None:
    try:
        if case["kind"] == "layout":
            return layouts.answer(case)
        if len(case["meshes"][0]["devices"]) > _MAX_DEVICES:
            raise Skip(f"needs more than {_MAX_DEVICES} ranks")
        program.check_expressible(case)
    except Skip as reason:
        return {"outcome": "skipped", "message": str(reason)}
    return None


class DTensorAdapter:
    def __init__(self, start: Start) -> None:
        self._start = start
        self._simulator = simulator.Simulator()
        _warm_up(self._simulator)

    def start(self, start: Start) -> Json:
        return {
            "name": "dtensor",
            "version": torch.__version__,
            "path": os.path.dirname(torch.__file__),
            "requests": ["restart", "reproducer"],
            "kinds": ["layout", "program"],
            "ops": OPS,
            "max_devices": _FUZZED_DEVICES,
            "follows_typing_rules": False,
            "uneven_shards": True,
            "simulates_batches": True,
        }

    def answer(self, ask: Ask, replies: Replies) -> None:
        timeout = self._start["timeout_seconds"]
        for case in ask["cases"]:
            replies.running([case], batched=ask["may_batch"])
            if answer := _answer_without_ranks(case):
                replies.answer(case, answer)
            elif ask["may_batch"]:
                replies.answer(case, self._simulator.answer(case, timeout * _SIMULATED_SHARE))
            else:
                self._simulator.close()
                replies.answer(case, gloo.answer(case, timeout))

    def time(self, case: Case, iterations: int) -> Json:
        raise Skip("DTensor is not timed")

    def reproducer(self, case: Case, expect: Expect) -> Json:
        return python_reproducer(script.script(case, expect, self._start))
