"""Tells JAX's deliberate refusals from its internal errors, and both from our own accidents."""

import re
import traceback

import jax

from jax_adapter import release
from plumbing.errors import describe, internal_error, is_ours, was_raised
from plumbing.messages import Answer
from plumbing.server import Skip

# Raised by a `raise` statement, but about JAX's own state and not about the case.
_OWN_FAULT = re.compile(
    r"verifier errors|safe_zip|safe_map|INTERNAL|RET_CHECK|^Internal error|pspec.* is dangerous"
)
_MISSING_KEYWORD = re.compile(r"(\w+)\(\) got an unexpected keyword argument '(\w+)'")


def _is_deliberate(error: Exception) -> bool:
    if isinstance(error, jax.errors.JaxRuntimeError) or _OWN_FAULT.search(str(error)):
        return False
    if isinstance(error, AssertionError) or not str(error):
        return "acts as an assert" in str(error)
    # Checks that are written in C++ leave no `raise` statement to see.
    return was_raised(error) or (isinstance(error, ValueError) and "unpack" not in str(error))


def _why_not_asked(error: Exception) -> str | None:
    """The reason, if the error came before JAX could look at the case."""
    if isinstance(error, Skip):
        return str(error)
    if isinstance(error, ImportError):
        return f"{error.name or 'a package that it needs'} is not installed"
    if isinstance(error, MemoryError) or "RESOURCE_EXHAUSTED" in str(error):
        return "out of memory"
    if not is_ours(error):
        return None
    if missing := _MISSING_KEYWORD.search(str(error)):
        return f"this release's {missing[1]} takes no {missing[2]}"
    if isinstance(error, AttributeError | NameError | LookupError | TypeError | SyntaxError):
        return f"the adapter failed: {type(error).__name__}: {error}"
    return None


def _is_in_backward_pass(error: Exception) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_code.co_name.startswith("backward_pass") for frame, _ in frames)


def _stricter_rules(error: Exception) -> dict[str, str]:
    if _is_in_backward_pass(error):
        return release.STRICTER_RULES | release.STRICTER_BACKWARD_RULES
    return release.STRICTER_RULES


def answer_for(error: Exception, may_refuse: bool = True) -> Answer:
    """`may_refuse` is false once JAX has accepted the case."""
    if reason := _why_not_asked(error):
        return {"outcome": "skipped", "message": reason}
    if may_refuse and _is_deliberate(error):
        for words, rule in _stricter_rules(error).items():
            if words in describe(error):
                return {"outcome": "skipped", "message": f"this release {rule}"}
        # A release that has accepted the forward pass cannot plead typing rules of its own.
        if not _is_in_backward_pass(error):
            return {"outcome": "refused", "message": describe(error)}
    return internal_error(error)
