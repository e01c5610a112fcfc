"""The part of sdy_opt's command line that shardcheck uses, over the Shardy inside jaxlib.

It needs only JAX, and runs the .mlir file of a finding where no sdy_opt is at hand.
"""

import argparse
import sys

from jax._src.interpreters import mlir
from jaxlib.mlir import ir
from jaxlib.mlir.passmanager import PassManager


class Failure(Exception):
    """The verifier or a pass reported an error."""


def run(text: str, pipeline: str, generic: bool = True) -> str:
    """The generic form has one op a line, and says where in `text` each op comes from."""
    with mlir.make_ir_context():
        try:
            module = ir.Module.parse(text)
            PassManager.parse(pipeline).run(module.operation)
        except (ir.MLIRError, ValueError) as error:
            raise Failure(str(error)) from None
        printed = module.operation.get_asm(
            print_generic_op_form=generic, enable_debug_info=generic, use_local_scope=True
        )
    return str(printed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=argparse.FileType(), default=sys.stdin)
    parser.add_argument("--pass-pipeline", default="builtin.module()")
    for flag in ("op-generic", "debuginfo", "local-scope"):
        parser.add_argument(f"--mlir-print-{flag}", action="store_true")
    options = parser.parse_args()
    try:
        print(run(options.file.read(), options.pass_pipeline, options.mlir_print_op_generic))
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
