"""Fails if a folder includes a header of one that it may not use."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The table of docs/architecture.md.
USES = {
    "spec": [],
    "engine/rules": ["spec"],
    "engine": ["spec", "engine/rules"],
    "oracles": ["spec"],
    "generators": ["spec", "engine/rules"],
    "targets": ["spec", "engine/rules", "engine"],
    "reports": ["spec"],
    "suites": ["spec", "engine/rules", "engine", "oracles", "generators", "targets", "reports"],
    # Besides suites and reports, the types in which their options are given.
    "cli": ["suites", "reports", "spec", "targets"],
}
# Tests may hold any code against the oracles and generators.
TESTS_ALSO_USE = ["oracles", "generators"]


def folder_of(path: str) -> str | None:
    return max((name for name in USES if path.startswith(name + "/")), key=len, default=None)


def violations(path: str, text: str) -> Iterator[str]:
    folder = folder_of(path)
    if folder is None:
        return
    allowed = [folder, None, *USES[folder], *(TESTS_ALSO_USE if "test" in path else [])]
    for header in re.findall(r'^#include "(.+)"', text, re.MULTILINE):
        if folder_of(header) not in allowed:
            yield f"{path}: {folder}/ may not use {header}"


def main() -> int:
    found = [
        violation
        for top in sorted({name.split("/")[0] for name in USES})
        for file in sorted((ROOT / top).rglob("*"))
        if file.suffix in {".cc", ".h", ".cu", ".cuh"}
        for violation in violations(file.relative_to(ROOT).as_posix(), file.read_text())
    ]
    for violation in found:
        print(violation, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
