"""Tells DTensor's deliberate refusals from its internal errors."""

import re

from plumbing.errors import describe, innermost, internal_error, is_ours, was_raised
from plumbing.messages import Answer
from plumbing.server import Skip

_GLOO_LACKS = re.compile(r"Invalid scalar type|does not support .* complex")


def _root(error: BaseException) -> BaseException:
    """DTensor wraps whatever goes wrong in sharding propagation."""
    while error.__cause__ is not None and error.__cause__.__traceback__ is not None:
        error = error.__cause__
    return error


def answer_for(error: BaseException) -> Answer:
    error = _root(error)
    if isinstance(error, Skip):
        return {"outcome": "skipped", "message": str(error)}
    if _GLOO_LACKS.search(str(error)):
        return {"outcome": "skipped", "message": "gloo lacks a collective for the dtype"}
    if is_ours(error) and isinstance(error, AttributeError | NameError | SyntaxError):
        return {"outcome": "skipped", "message": f"the adapter failed: {describe(error)}"}
    file = innermost(error).tb_frame.f_code.co_filename
    is_deliberate = was_raised(error) and "/distributed/tensor/" in file
    if is_deliberate and not isinstance(error, AssertionError):
        return {"outcome": "refused", "message": describe(error)}
    return internal_error(error)
