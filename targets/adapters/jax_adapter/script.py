"""A stand-alone script that shows a finding with JAX alone."""

import math
import textwrap

import jax

from jax_adapter import helpers, release, source
from jax_adapter.checks import array_literal
from jax_adapter.kinds import Kind
from plumbing.messages import Case, Expect, Start
from plumbing.scripts import helpers_for, names_in


def _imports(used: set[str]) -> list[str]:
    """One line a module."""
    statements = [statement for name, statement in release.IMPORTS.items() if name in used]
    by_module: dict[str, list[str]] = {}
    for statement in sorted(text for text in statements if text.startswith("from ")):
        module, name = statement.split(" import ")
        by_module.setdefault(module, []).append(name)
    merged = [f"{module} import {', '.join(names)}" for module, names in by_module.items()]
    return [*(text for text in statements if text.startswith("import ")), *merged]


def _variables(case: Case) -> list[str]:
    if case["kind"] == "even_export":
        return []
    lines = [f"{name} = {text}" for name, text in source.meshes(case).items()]
    for name, data in source.host_data(case).items():
        if isinstance(data, list):
            lines += [f"{name} = [", *(f"    {array_literal(part)}," for part in data), "]"]
        else:
            lines.append(f"{name} = {array_literal(data)}")
    return lines


def _must_be_refused(lines: list[str]) -> list[str]:
    return [
        "try:",
        textwrap.indent("\n".join(lines), "    "),
        "except Exception as error:",
        "    print('refused, as it should be:', error)",
        "    if isinstance(error, (AssertionError, LookupError, jax.errors.JaxRuntimeError)):",
        "        raise  # but with an internal error",
        "else:",
        "    sys.exit('accepted, but it should be refused')",
    ]


def _settings(case: Case, start: Start) -> list[str]:
    lines = [f"os.environ[{name!r}] = {value!r}" for name, value in start["env"].items()]
    if start["platform"] == "gpu":
        return [*lines, "os.environ.setdefault('JAX_DEFAULT_MATMUL_PRECISION', 'highest')"]
    count = 1 if case["kind"] == "even_export" else devices_needed(case)
    flag = f"--xla_force_host_platform_device_count={count} "
    return [
        *lines,
        f"os.environ['XLA_FLAGS'] = {flag!r} + os.environ.get('XLA_FLAGS', '')",
        "os.environ['JAX_PLATFORMS'] = 'cpu'",
    ]


def devices_needed(case: Case) -> int:
    return 1 + max((max(mesh["devices"]) for mesh in case["meshes"]), default=0)


def script(kind: Kind, case: Case, expect: Expect, start: Start) -> str:
    lines = kind.lines(case)
    lines = (
        _must_be_refused(lines) if expect["rejected"] else [*lines, "", *kind.checks(case, expect)]
    )
    seconds = math.ceil(start["timeout_seconds"])
    setup = [
        "jax.config.update('jax_enable_x64', True)",
        f"faulthandler.dump_traceback_later({seconds}, exit=True)  # a hang",
        *(["assert jax.default_backend() == 'gpu'"] if start["platform"] == "gpu" else []),
    ]
    body = "\n".join([*_variables(case), "", *lines, "print('no fault')"])
    functions = helpers_for(body, helpers)
    used = names_in("\n".join([*setup, *functions, body]))
    modules = ["faulthandler", "os", *(m for m in helpers.MODULES if m.split(".")[0] in used)]
    sections = [
        f"# Found by shardcheck on JAX {jax.__version__}. Exits with 0 once the fault is gone.",
        *(f"import {module}" for module in sorted(modules)),
        *(["from typing import Any"] if "Any" in used else []),
        "",
        *_settings(case, start),
        "",
        *_imports(used),
        "",
        *setup,
        "",
        *(f"\n{function}" for function in functions),
        "",
        body,
    ]
    return "\n".join(sections) + "\n"
