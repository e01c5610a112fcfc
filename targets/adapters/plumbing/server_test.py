"""The fork server, with an adapter that only keeps count."""

import json
import subprocess
import sys
from pathlib import Path

ADAPTER = """
import weakref
from plumbing.server import serve

class Arrays:
    pass

class Adapter:
    alive = weakref.WeakSet()

    def start(self, start):
        return {}

    def time(self, case, iterations):
        earlier = len(self.alive)
        arrays = Arrays()
        arrays.cycle = arrays
        self.alive.add(arrays)
        return {"earlier": earlier}

serve(lambda start: Adapter())
"""


def test_what_one_timing_leaves_in_cycles_is_freed_before_the_next():
    requests = '{"request":"start"}\n' + 3 * '{"request":"time","case":{},"iterations":1}\n'
    replies = subprocess.check_output(
        [sys.executable, "-c", ADAPTER], input=requests, text=True, cwd=Path(__file__).parents[1]
    )
    assert [json.loads(line)["earlier"] for line in replies.splitlines()[1:]] == [0, 0, 0]
