"""The builds of Shardy that can be tested: jaxlib's, and a team's own sdy_opt."""

import os
import shutil
import subprocess
import sys
from typing import Protocol

import jaxlib

from plumbing.children import die_like
from shardy_adapter import sdy_opt

_PRINT_FLAGS = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"]


def pipeline_of(passes: list[str]) -> str:
    return f"builtin.module({','.join(passes)})"


class Build(Protocol):
    version: str
    path: str
    argv: list[str]  # of a program with sdy_opt's command line

    def run(self, text: str, passes: list[str]) -> str:
        """Gives the module in generic form, or raises sdy_opt.Failure. A crash ends the worker."""


class InJaxlib:
    def __init__(self) -> None:
        self.version = f"of jaxlib {jaxlib.version.__version__}"
        self.path = os.path.dirname(jaxlib.__file__)
        self.argv = [sys.executable, os.path.realpath(sdy_opt.__file__)]

    def run(self, text: str, passes: list[str]) -> str:
        return sdy_opt.run(text, pipeline_of(passes))


class OwnBuild:
    def __init__(self, program: str) -> None:
        found = shutil.which(program)
        if found is None:
            raise FileNotFoundError(f"{program} is not a program that can be run")
        self.version = "(own build)"
        self.path = os.path.abspath(found)
        self.argv = [self.path]

    def run(self, text: str, passes: list[str]) -> str:
        argv = [*self.argv, f"--pass-pipeline={pipeline_of(passes)}", *_PRINT_FLAGS]
        done = subprocess.run(argv, input=text, capture_output=True, text=True, errors="replace")
        if done.returncode == 1:
            raise sdy_opt.Failure(done.stderr)
        if done.returncode != 0:
            sys.stderr.write(done.stderr)
            die_like(done.returncode)
        if '"builtin.module"' not in done.stdout:
            raise RuntimeError(f"{self.path} printed no module in generic form")
        return done.stdout
