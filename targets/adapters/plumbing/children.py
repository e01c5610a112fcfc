"""Processes that a worker starts. Their crashes are the compiler's, and so become the worker's."""

import contextlib
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn

Job = Callable[[], Any]

_FORK = multiprocessing.get_context("fork")


def die_like(return_code: int) -> NoReturn:
    """Ends this process as a child ended. A negative code is a signal."""
    sys.stderr.flush()
    if return_code < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-return_code, signal.SIG_DFL)
        os.kill(os.getpid(), -return_code)
    os._exit(abs(return_code))


def _work(job: Job, connection: Connection) -> None:
    try:
        connection.send(job())
    except Exception as error:
        connection.send(RuntimeError(f"in a child process: {type(error).__name__}: {error}"))
    # Leaving would break the connections of others that still work.
    signal.pause()


class Children:
    """A forked process for each job. Each sends its job's result, and lives until the end."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._processes = []
        self._connections = []
        for job in jobs:
            ours, theirs = _FORK.Pipe(duplex=False)
            self._connections.append(ours)
            self._processes.append(_FORK.Process(target=_work, args=(job, theirs)))
            self._processes[-1].start()
            theirs.close()

    def __enter__(self) -> "Children":
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def receive(self, seconds: float | None = None) -> dict[int, Any]:
        """The results that arrive within the time, by the places of their jobs."""
        ready = wait(self._connections, seconds)
        return {i: self._read(i) for i, ours in enumerate(self._connections) if ours in ready}

    def _read(self, child: int) -> Any:
        try:
            item = self._connections[child].recv()
        except EOFError:
            self._processes[child].join()
            self._end()
            die_like(self._processes[child].exitcode or 0)
        if isinstance(item, Exception):
            raise item
        return item

    def _end(self) -> None:
        for process in self._processes:
            process.kill()
        for process, connection in zip(self._processes, self._connections, strict=True):
            process.join()
            connection.close()
