"""Compiles without optimising the machine code, which runs only once."""

import os
import re
from typing import Any

import jax

_UNKNOWN_OPTION = re.compile(r"No such compile option: '(\w+)'")

# What the user has set wins. Options that a release turns out not to know are dropped.
_options = {
    name: value
    for name, value in {
        "xla_backend_optimization_level": 0,
        "xla_llvm_disable_expensive_passes": True,
        "xla_cpu_use_fusion_emitters": False,
        "xla_cpu_parallel_codegen_split_count": 1,
    }.items()
    if name not in os.environ.get("XLA_FLAGS", "")
}


def compile_cheaply(lowered: Any) -> Any:
    while True:
        try:
            return lowered.compile(compiler_options=dict(_options))
        except jax.errors.JaxRuntimeError as error:
            unknown = _UNKNOWN_OPTION.search(str(error))
            if not unknown:
                raise
            del _options[unknown[1]]
