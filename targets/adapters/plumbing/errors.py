"""Reads a Python error for what it says about the system under test."""

import dis
import os
from types import TracebackType

from plumbing.messages import Answer

_MAX_MESSAGE_LENGTH = 4000


def innermost(error: BaseException) -> TracebackType:
    entry = error.__traceback__
    assert entry is not None
    while entry.tb_next is not None:
        entry = entry.tb_next
    return entry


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
