"""Runs the manual's examples, and follows its links."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "spec/RULES.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [(page.name, block) for page in PAGES for block in pattern.findall(page.read_text())]


def commands():
    for page, block in blocks("sh"):
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words and words[0] in ("shardcheck", "build/shardcheck"):
                yield pytest.param(words[1:], id=f"{page}: {' '.join(words[1:4])}")


@pytest.mark.parametrize(
    "case", [block for _, block in blocks("yaml") if block.startswith("kind:")]
)
def test_the_engine_passes_each_example_case(shardcheck, tmp_path, case):
    (tmp_path / "case.yaml").write_text(case)
    run = shardcheck("run", "case.yaml")
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("words", list(commands()))
def test_each_example_command_uses_real_flags(shardcheck, words):
    usage = shardcheck(words[0], "--help").stdout
    assert f"shardcheck {words[0]}" in usage
    assert {word for word in words if word.startswith("--")} <= set(re.findall(r"--[\w-]+", usage))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
