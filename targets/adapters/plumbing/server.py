"""A fork server. It imports the compiler once, and a forked worker answers until it dies.

So a crash or a restart costs a fork and the start of a back end, but no import.
"""

import gc
import json
import os
import re
import resource
import select
import signal
import sys
import traceback
from collections.abc import Callable
from typing import BinaryIO, NoReturn, Protocol, cast

from plumbing.messages import PROTOCOL, Answer, Ask, Case, Expect, Json, Start

_CHUNK = 1 << 16
_LARGE_REQUEST_BYTES = 1 << 20
# After a failed CHECK, Abseil takes longer to name the frames of the stack than all else in a
# restart. The finding's stand-alone script still prints them.
_FATAL_LOG_LINE = re.compile(rb"^F\d{4} [\d:.]+ +\d+ \S+:\d+\] .*\n", re.MULTILINE)


class Skip(Exception):
    """The target cannot express a case. Reasons are short and stable, since they are counted."""


class Replies:
    """The protocol's end of standard output. Whatever else is printed goes to standard error."""

    def __init__(self) -> None:
        self._out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    def send(self, message: Json) -> None:
        self._write(message)
        self._out.flush()

    def running(self, cases: list[Case], batched: bool = False) -> None:
        """Says whom to suspect if the process dies now. Call it before all work on a case."""
        self.send({"running": [case["id"] for case in cases], "batched": batched})

    def answer(self, case: Case, answer: Answer) -> None:
        """Sent with the next `running`, or at the end of the request."""
        self._write({"id": case["id"], **answer})

    def flush(self) -> None:
        self._out.flush()

    def _write(self, message: Json) -> None:
        self._out.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")


class Adapter(Protocol):
    """Its methods are called in the worker. `time` and `reproducer` may raise Skip."""

    def start(self, start: Start) -> Json:
        """Starts the back end, and gives the handshake."""

    def answer(self, ask: Ask, replies: Replies) -> None: ...

    def time(self, case: Case, iterations: int) -> Json: ...

    def reproducer(self, case: Case, expect: Expect) -> Json: ...


def serve(load: Callable[[Start], Adapter]) -> None:
    """`load` imports the compiler. It must start no thread, since none survives a fork."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    replies = Replies()
    start = _next_start(sys.stdin.buffer)
    if start is None:
        return
    gc.disable()
    try:
        adapter = load(start)
    except Exception as error:
        replies.send({"error": f"{type(error).__name__}: {error}"})
        return
    # Collections would otherwise walk, and so copy, all that the import made.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    while start is not None:
        start = _run_worker(adapter, start, replies)


def _next_start(requests: BinaryIO) -> Start | None:
    """Skips what a dead worker left unread."""
    for line in requests:
        if line.startswith(b'{"request":"start"'):
            return cast(Start, json.loads(line))
    return None


def _run_worker(adapter: Adapter, start: Start, replies: Replies) -> Start | None:
    """Gives the start request for the next worker, or None at the end of the input."""
    handover_out, handover_in = os.pipe()
    errors_out, errors_in = os.pipe()
    worker = os.fork()
    if worker == 0:
        os.dup2(errors_in, 1)
        os.dup2(errors_in, 2)
        _work(adapter, start, replies, handover_in)
    os.close(handover_in)
    os.close(errors_in)
    last_request = _watch(worker, handover_out, errors_out)
    os.close(handover_out)
    os.close(errors_out)
    _, status = os.waitpid(worker, 0)
    if last_request:
        return cast(Start | None, json.loads(last_request))
    replies.send({"died": status})
    return _next_start(sys.stdin.buffer)


def _watch(worker: int, handover: int, errors: int) -> bytes:
    """Passes the worker's standard error on until it ends, and gives what it hands over."""
    last_request = b""
    while True:
        if errors in select.select([errors, handover], [], [])[0] and (
            text := os.read(errors, _CHUNK)
        ):
            sys.stderr.buffer.write(text)
            sys.stderr.buffer.flush()
            if _FATAL_LOG_LINE.search(text):
                os.kill(worker, signal.SIGABRT)
        elif text := os.read(handover, _CHUNK):
            last_request += text
        else:
            return last_request


def _work(adapter: Adapter, start: Start, replies: Replies, handover: int) -> NoReturn:
    last_request = b"null"
    try:
        replies.send({"protocol": PROTOCOL, **adapter.start(start)})
        for line in sys.stdin.buffer:
            request = json.loads(line)
            if request["request"] == "start":
                last_request = line
                break
            _handle(adapter, request, replies)
            # A case's arrays lie in cycles, and are too few objects to set off a collection.
            if request["request"] == "time" or len(line) > _LARGE_REQUEST_BYTES:
                gc.collect()
    except Exception as error:
        # The adapter's own mistake, which must not pass for a crash of the compiler.
        traceback.print_exc()
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{os.path.basename(place.filename)}:{place.lineno}"
        replies.send({"error": f"{type(error).__name__}: {error} ({where})"})
    with os.fdopen(handover, "wb") as pipe:
        pipe.write(last_request)
    os._exit(0)


def _handle(adapter: Adapter, request: Json, replies: Replies) -> None:
    if request["request"] == "answer":
        adapter.answer(cast(Ask, request), replies)
        replies.flush()
        return
    try:
        if request["request"] == "time":
            replies.send(adapter.time(request["case"], request["iterations"]))
        else:
            replies.send(adapter.reproducer(request["case"], request["expect"]))
    except Skip as reason:
        replies.send({"skipped": str(reason)})
