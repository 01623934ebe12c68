"""The examples in the manual run as they stand."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from engine import load
from engine.lessons.file import is_lesson, load_lesson
from game.cli import COMMANDS, app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)
    return [text for kind, text in found if re.fullmatch(language, kind)]


@pytest.fixture(autouse=True)
def in_a_readers_folder(tmp_path, monkeypatch):
    """It holds the files that the pages tell a reader to save."""
    monkeypatch.chdir(tmp_path)
    wanderer, _ = blocks(ROOT / "docs/writing-an-agent.md", "py")
    example = (ROOT / "assets/agents/my_agent.py").read_text("utf-8")
    Path("students").mkdir()
    Path("roads.csv").write_text(
        next(text for text in blocks(ROOT / "docs/formats.md", "") if "Glasgow" in text), "utf-8"
    )
    shutil.copy(ROOT / "tests/engine/formats/samples/town_net.tntp", "City_net.tntp")
    for name, text in {"wanderer.py": wanderer, "my_agent.py": example}.items():
        Path(name).write_text(text, "utf-8")
        Path("students", name).write_text(text, "utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_runs(page):
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    assert len(names) > 1


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "toml")], ids=lambda p: p.name)
def test_the_scenarios_and_lessons_open(page):
    for block in blocks(page, "toml"):
        Path("example.toml").write_text(block, "utf-8")
        if is_lesson("example.toml"):
            assert load_lesson("example.toml").slides
        else:
            assert len(load("example.toml").run().play(3)) == 3


def commands():
    for page in PAGES:
        for line in "".join(blocks(page, "|sh")).splitlines():
            program, *words = shlex.split(line, comments=True) if "wanderlab " in line else [""]
            # Each paper's report has a test of its own.
            if program == "wanderlab" and words[0] in COMMANDS and words[0] != "reproduce":
                yield pytest.param(words, id=" ".join(words)[:60])


@pytest.mark.parametrize("words", list(commands()))
def test_the_commands_succeed(words):
    shorter = {"league": ["--worlds", "1"], "record": ["--episodes", "1", "--size", "400x240"]}
    result = CliRunner().invoke(app, [*words, *shorter.get(words[0], [])], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@each_page
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
