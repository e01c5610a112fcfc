"""Runs the manual's examples, and follows its links."""

import itertools
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "spec/RULES.md", *sorted(ROOT.glob("docs/*.md"))]
RESHARD = """\
kind: program
mesh: x=2
inputs: {a: "f32[4@x,4]"}
program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]
"""


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [(page.name, block) for page in PAGES for block in pattern.findall(page.read_text())]


def commands():
    for page, block in blocks("sh"):
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words and words[0] in ("shardcheck", "build/shardcheck"):
                yield page, words[1:]


def uses(words, *marks):
    return any(mark in word for word in words for mark in marks)


def runnable_commands():
    for page, words in commands():
        # A GPU, PyTorch, a build of Shardy, or a download.
        if uses(words, "nccl", "dtensor:", "sdy-opt:", "ci/jax-env"):
            continue
        is_slow = words[0] != "report" and (words[0] == "bench" or uses(words, "jax", "shardy"))
        marks = [pytest.mark.nightly] if is_slow else []
        yield pytest.param(words, marks=marks, id=f"{page}: {' '.join(words[:4])}")


def shortened(words):
    """The same command, with less to do."""
    if words[0] != "fuzz":
        return words
    kept = re.sub(r"\0--(time|cases)\0[^\0]*", "", "\0".join(words)).split("\0")
    cases = "64" if "--target" in words else "2000"
    return [*kept, "--cases", cases, "--shrink-time", "1s"]


@pytest.fixture
def desk(shardcheck, tmp_path):
    """Gives a function that makes the file or folder which an example takes for granted."""

    def run(*words):
        done = shardcheck(*words)
        assert done.returncode == 0, done.stderr

    def provide(word):
        path = tmp_path / word
        if env := re.search(r":(\w+)/bin/python", word):
            (tmp_path / env[1]).symlink_to(ROOT / "build/venv")
        elif word in ("case.yaml", "my_cases.yaml", "FILE"):
            path.write_text(RESHARD)
        elif word == "my-cases/":
            path.mkdir()
            (path / "case.yaml").write_text(RESHARD)
        elif word == "tonight":
            provide("case.yaml")
            run("bench", "case.yaml", "--min-time", "1ms", "--out", "tonight")
        elif word.endswith("/bench.json"):
            # The same timings on both sides, so that noise cannot be a regression.
            if not (tmp_path / "tonight").exists():
                provide("tonight")
            path.parent.symlink_to(tmp_path / "tonight")
        elif word == "known.yaml":
            path.write_text("faults:\n")
        elif word == "history":
            provide("tonight")
            run("report", "tonight", "--add-to-history", word, "--commit", "a")
        elif share := re.fullmatch(r"(?:part|shard-)(\d)", word):
            run("fuzz", "--seed", "1", "--cases", "999", "--shard", f"{share[1]}/3", "--out", word)
        elif word.endswith("-run") or word.startswith("m/"):
            run("run", "layout", "--out", word)

    for folder in ("suites", "targets"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    return provide


@pytest.mark.parametrize(
    "case", [block for _, block in blocks("yaml") if block.startswith("kind:")]
)
def test_the_engine_passes_each_example_case(shardcheck, tmp_path, case):
    (tmp_path / "case.yaml").write_text(case)
    run = shardcheck("run", "case.yaml")
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("words", list(runnable_commands()))
def test_each_example_command_runs(shardcheck, desk, words):
    for before, word in itertools.pairwise(words):
        if before not in ("--out", "--add-to-history"):
            desk(word)
    run = shardcheck(*shortened(words))
    # Real compilers have faults to find.
    allowed = (0, 1) if uses(words, "jax", "shardy") and words[0] != "report" else (0,)
    assert run.returncode in allowed, run.stdout + run.stderr


@pytest.mark.parametrize("words", [words for _, words in commands()], ids=" ".join)
def test_each_example_command_uses_real_flags(shardcheck, words):
    usage = shardcheck(words[0], "--help").stdout
    assert f"shardcheck {words[0]}" in usage
    assert {word for word in words if word.startswith("--")} <= set(re.findall(r"--[\w-]+", usage))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
