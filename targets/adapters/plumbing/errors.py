"""Reads a Python error for what it says about the system under test."""

import dis
import os
import traceback
from types import TracebackType

from plumbing.messages import Answer
from plumbing.scripts import FILE_NAME

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_MAX_MESSAGE_LENGTH = 4000


def innermost(error: BaseException) -> TracebackType:
    entry = error.__traceback__
    assert entry is not None
    while entry.tb_next is not None:
        entry = entry.tb_next
    return entry


def is_ours(error: BaseException) -> bool:
    """Whether it arose in an adapter or in the source that one wrote, and not in the compiler."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    file = frames[-1].f_code.co_filename
    # JAX's modules report a missing name from a function of their own.
    if isinstance(error, AttributeError) and file.endswith("/deprecations.py"):
        file = frames[-2].f_code.co_filename
    return file == FILE_NAME or file.startswith(_OUR_FOLDER)


def was_raised(error: BaseException) -> bool:
    """Whether a `raise` statement made it, and not an operation that went wrong."""
    entry = innermost(error)
    return dis.opname[entry.tb_frame.f_code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:_MAX_MESSAGE_LENGTH]


def internal_error(error: BaseException) -> Answer:
    entry = innermost(error)
    code = entry.tb_frame.f_code
    place = f"{os.path.basename(code.co_filename)}:{entry.tb_lineno}"
    # An error without a message has only its function to tell it from others.
    named = describe(error) if str(error) else f"{describe(error)}in {code.co_name}"
    return {"outcome": "internal-error", "message": f"{named}\nraised in {code.co_name}, {place}"}
