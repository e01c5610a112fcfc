"""What the end-to-end tests share: the built program, run in a scratch folder."""

import json
import subprocess
from pathlib import Path
from typing import Any

import pytest

PROGRAM = Path(__file__).parent / "build" / "shardcheck"


class Shardcheck:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(self, *arguments: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [PROGRAM, *arguments]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=600, **options
        )

    def start(self, *arguments: str | Path) -> subprocess.Popen[str]:
        command = [PROGRAM, *arguments]
        return subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)

    def results(self, out: str) -> dict[str, object]:
        results: dict[str, object] = json.loads((self.folder / out / "results.json").read_text())
        return results


@pytest.fixture
def shardcheck(tmp_path: Path) -> Shardcheck:
    return Shardcheck(tmp_path)
