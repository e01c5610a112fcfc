"""Starts JAX, and hands each request to the module for it."""

import contextlib
import importlib
import os
import warnings
from collections import defaultdict

import jax
import jaxlib

from jax_adapter import batch, errors, one_device, release, script, source, timing
from jax_adapter.kinds import Kind, even_export, export_call, layout, program, tree_reshard
from jax_adapter.ops import SPELLINGS
from plumbing.messages import Answer, Ask, Case, Expect, Json, Start
from plumbing.scripts import python_reproducer
from plumbing.server import Replies, Skip

KINDS: dict[str, Kind] = {
    "layout": layout,
    "program": program,
    "even_export": even_export,
    "export_call": export_call,
    "tree_reshard": tree_reshard,
}
# Each fake device is several threads.
_MAX_CPU_DEVICES = 1024
# Larger meshes cost more and show little else. --max-devices asks for them.
_FUZZED_DEVICES = 8


def load(start: Start) -> "JaxAdapter":
    if one_device.MODE and one_device.MODE not in one_device.MODES:
        raise ValueError("SHARDCHECK_JAX_ONE_DEVICE must be eager or jit")
    warnings.simplefilter("ignore")
    settings = {
        "jax_enable_x64": True,
        # errors.py reads where an error was raised.
        "jax_traceback_filtering": "off",
        # Source locations take a good part of lowering, and would all be ours.
        "jax_traceback_in_locations_limit": 0,
    }
    if start["platform"] == "cpu":
        settings["jax_platforms"] = "cpu"
    elif "JAX_DEFAULT_MATMUL_PRECISION" not in os.environ:
        # A GPU would otherwise round the operands of f32 products to TF32.
        settings["jax_default_matmul_precision"] = "highest"
    for name, value in settings.items():
        jax.config.update(name, value)
    # JAX imports this on first use, which each fresh worker would pay for.
    with contextlib.suppress(ImportError):
        importlib.import_module("jax._src.export.serialization")
    return JaxAdapter(start)


class JaxAdapter:
    def __init__(self, start: Start) -> None:
        self._start = start

    def start(self, start: Start) -> Json:
        if start["platform"] == "cpu":
            # First, so that the user's own flags win.
            flag = (
                f"--xla_force_host_platform_device_count={min(start['devices'], _MAX_CPU_DEVICES)}"
            )
            os.environ["XLA_FLAGS"] = f"{flag} {os.environ.get('XLA_FLAGS', '')}"
        devices = jax.devices(start["platform"])
        if devices != jax.devices():
            raise RuntimeError(f"JAX runs on {jax.default_backend()} by default here")
        settings = {"jaxlib": jaxlib.version.__version__}
        if start["platform"] == "gpu":
            settings["gpus"] = f"{len(devices)} x {devices[0].device_kind}"
        description = {
            "name": "jax",
            "version": jax.__version__,
            "path": os.path.dirname(jax.__file__),
            "platform": start["platform"],
            "settings": settings,
            "requests": ["restart", "time", "reproducer"],
            "kinds": list(KINDS),
            "ops": list(SPELLINGS),
            "max_devices": min(len(devices), _FUZZED_DEVICES),
            "explicit_axes": release.HAS_AXIS_TYPES,
            "follows_typing_rules": release.FOLLOWS_TYPING_RULES,
            "departures": release.DEPARTURES,
        }
        if one_device.MODE:
            description |= {
                "notes": [f"JAX ran on one device, {one_device.MODES[one_device.MODE]}, unsharded"],
                "requests": ["restart"],
                "kinds": ["program"],
                "follows_typing_rules": False,
            }
        return description

    def answer(self, ask: Ask, replies: Replies) -> None:
        may_batch = ask["may_batch"] and not ask["traffic"] and not one_device.MODE
        alone: list[Case] = []
        by_mesh: defaultdict[str, list[Case]] = defaultdict(list)
        for case in ask["cases"]:
            if case["kind"] != "even_export" and script.devices_needed(case) > jax.device_count():
                reason = f"needs more than {jax.device_count()} devices"
                replies.answer(case, {"outcome": "skipped", "message": reason})
            elif may_batch and batch.can_join(case, ask):
                by_mesh[repr(case["meshes"][0])].append(case)
            else:
                alone.append(case)
        together = batch.Batch(ask["types_only"], replies, lambda c: _answer_alone(c, ask, replies))
        for cases in by_mesh.values():
            for begin in range(0, len(cases), batch.MAX_CASES):
                together.answer(cases[begin : begin + batch.MAX_CASES])
        for case in alone:
            replies.answer(case, _answer_alone(case, ask, replies))
        if one_device.MODE and len(alone) > 1:
            # JAX keeps thousands of single ops' executables, which come to gigabytes.
            jax.clear_caches()

    def time(self, case: Case, iterations: int) -> Json:
        if case["kind"] != "program" or not source.has_values(case):
            raise Skip("only programs with values are timed")
        try:
            return timing.time_program(case, iterations)
        except Exception as error:
            raise Skip(errors.answer_for(error)["message"]) from error

    def reproducer(self, case: Case, expect: Expect) -> Json:
        return python_reproducer(script.script(KINDS[case["kind"]], case, expect, self._start))


def _answer_alone(case: Case, ask: Ask, replies: Replies) -> Answer:
    replies.running([case])
    try:
        if one_device.MODE:
            return one_device.answer(case)
        return KINDS[case["kind"]].answer(case, ask)
    except Exception as error:
        return errors.answer_for(error)
