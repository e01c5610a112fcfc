"""Puts cases to a build of Shardy."""

import re
import shlex
import warnings

import jax

from jax_adapter import source
from jax_adapter.function import program_function
from jax_adapter.kinds import even_export
from jax_adapter.ops import SPELLINGS
from jax_adapter.script import devices_needed
from plumbing.messages import Answer, Ask, Case, Expect, Json, Start
from plumbing.server import Replies, Skip
from shardy_adapter import partitioning, sdy_opt
from shardy_adapter.builds import Build, InJaxlib, OwnBuild, pipeline_of
from shardy_adapter.module import Function, main_of, read_functions

_PROPAGATE = "sdy-propagation-pipeline"
_EXPORT_WITH_COLLECTIVES = "sdy-export-pipeline{enable-insert-explicit-collectives=true}"
_RESHARDS_TO_COLLECTIVES = "func.func(sdy-reshard-to-collectives)"
_SMALLEST_MODULE = "func.func @main() { return }"
_FUZZED_DEVICES = 16
# JAX needs a fake device for each of a mesh, and each is several threads.
_MAX_DEVICES = 1024
# What comes before an error's own words, in jaxlib and in sdy_opt.
_ERROR_PREFIX = re.compile(r'.*?error: (?:"-":\d+:\d+: )?', re.DOTALL)


def load(start: Start) -> "ShardyAdapter":
    warnings.simplefilter("ignore")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_use_shardy_partitioner", True)
    jax.config.update("jax_traceback_in_locations_limit", 0)
    env = dict(start["env"])
    program = env.pop("SHARDCHECK_SDY_OPT", None)
    return ShardyAdapter(InJaxlib() if program is None else OwnBuild(program), env)


def _lowered(case: Case) -> str:
    if devices_needed(case) > jax.device_count():
        raise Skip(f"needs more than {jax.device_count()} devices")
    lines = [
        *program_function(case),
        f"inputs = [{', '.join(map(source.abstract, case['inputs']))}]",
        source.under_mesh(case["mesh"]),
        "    text = jax.jit(program, keep_unused=True).lower(*inputs).as_text()",
    ]
    variables = source.variables(case)
    try:
        return str(source.run(lines, variables)["text"])
    except Exception as error:
        raise Skip("JAX does not lower it") from error


def _question(case: Case) -> tuple[str, list[str]]:
    """The module, and all the passes that run on it."""
    if case["kind"] == "even_export":
        return "\n".join(even_export.module_lines(case)), [even_export.nested_pass()]
    text = _lowered(case)
    # Propagation ends by adding up partial sums, and exporting again would add them up twice.
    has_sums = "unreduced=" in text
    return text, [_PROPAGATE, _RESHARDS_TO_COLLECTIVES if has_sums else _EXPORT_WITH_COLLECTIVES]


def _message(failure: sdy_opt.Failure) -> str:
    return _ERROR_PREFIX.sub("", str(failure), count=1)


class ShardyAdapter:
    def __init__(self, build: Build, env: dict[str, str]) -> None:
        self._build = build
        settings = [f"{name}={value}" for name, value in env.items()]
        self._command = ["env", *settings, *build.argv] if settings else build.argv

    def start(self, start: Start) -> Json:
        jax.config.update("jax_num_cpu_devices", min(start["devices"], _MAX_DEVICES))
        self._build.run(_SMALLEST_MODULE, [even_export.nested_pass()])
        kinds = ["even_export", "program"]
        notes = ["Values are computed only for programs that do nothing but move data."]
        try:
            self._build.run(
                _SMALLEST_MODULE, [_PROPAGATE, _EXPORT_WITH_COLLECTIVES, _RESHARDS_TO_COLLECTIVES]
            )
        except sdy_opt.Failure:
            kinds, notes = ["even_export"], ["This Shardy lacks passes that programs need."]
        return {
            "name": "shardy",
            "version": self._build.version,
            "path": self._build.path,
            "settings": {"jax": jax.__version__},
            "notes": notes,
            "requests": ["restart", "reproducer"],
            "kinds": kinds,
            "ops": list(SPELLINGS),
            "max_devices": _FUZZED_DEVICES,
            "runs_programs": False,
        }

    def answer(self, ask: Ask, replies: Replies) -> None:
        for case in ask["cases"]:
            replies.running([case])
            answer = self._export if case["kind"] == "even_export" else self._partition
            try:
                replies.answer(case, answer(*_question(case)))
            except Skip as reason:
                replies.answer(case, {"outcome": "skipped", "message": str(reason)})
            except sdy_opt.Failure as failure:
                replies.answer(case, {"outcome": "internal-error", "message": _message(failure)})

    def time(self, case: Case, iterations: int) -> Json:
        raise Skip("Shardy runs nothing")

    def reproducer(self, case: Case, expect: Expect) -> Json:
        text, passes = _question(case)
        command = shlex.join([*self._command, f"--pass-pipeline={pipeline_of(passes)}"]) + " {}"
        comments = [f"Found by shardcheck on Shardy {self._build.version}."]
        comments += [f"Passes: {pipeline_of(passes)}"]
        if expect["rejected"]:
            comments += ["The verifier must refuse this module, with exit status 1."]
            command += "; test $? -eq 1"
        sides = {"arguments": expect.get("arguments"), "results": expect.get("results")}
        comments += [f"Right {side}: {'; '.join(texts)}" for side, texts in sides.items() if texts]
        # At the end, so that the lines that a finding names stay where they are.
        lines = [text.rstrip(), "", *(f"// {comment}" for comment in comments), ""]
        return {"extension": ".mlir", "text": "\n".join(lines), "command": command}

    def _run(self, text: str, passes: list[str]) -> list[Function]:
        return read_functions(self._build.run(text, passes))

    def _export(self, text: str, passes: list[str]) -> Answer:
        try:
            main = main_of(self._run(text, passes))
        except sdy_opt.Failure:
            try:
                self._build.run(text, [])
            except sdy_opt.Failure as refusal:
                return {"outcome": "refused", "message": _message(refusal)}
            raise
        return {
            "outcome": "accepted",
            "arguments": [value.sharding_or_replicated() for value in main.arguments],
            "results": [value.sharding_or_replicated() for value in main.results],
        }

    def _partition(self, text: str, passes: list[str]) -> Answer:
        given = read_functions(InJaxlib().run(text, []))
        propagated = self._run(text, [_PROPAGATE])
        exported = self._run(text, passes)
        return {
            "outcome": "accepted",
            "partitioning": {
                "values": partitioning.sharded_values(propagated + exported),
                "annotations": partitioning.annotations(given, propagated),
                "collectives": partitioning.collectives(main_of(exported)),
            },
        }
