"""The examples in the manual run as they stand, and what it cites exists."""

import ast
import functools
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from engine import load
from engine.lessons.file import is_lesson, load_lesson
from engine.levels.catalog import is_level, load_level
from engine.levels.marks import marked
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


@pytest.mark.long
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
        elif is_level("example.toml"):
            assert marked(load_level("example.toml")).deals[0].solution
        else:
            assert len(load("example.toml").run().play(3)) == 3


def commands():
    for page in PAGES:
        for line in "".join(blocks(page, "|sh")).splitlines():
            program, *words = shlex.split(line, comments=True) if "wanderlab " in line else [""]
            # Each paper's report has a test of its own.
            if program == "wanderlab" and words[0] in COMMANDS and words[0] != "reproduce":
                yield pytest.param(words, id=" ".join(words)[:60])


@pytest.mark.long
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


PATH = r"(?:engine|game|assets|tests|benchmarks|docs|\.ci)/[\w./-]*"


@each_page
def test_the_paths_exist(page):
    text = page.read_text("utf-8")
    paths = re.findall(rf"(?<![\w/]){PATH}", text)
    assert [path for path in paths if not (ROOT / path.rstrip(".")).exists()] == []
    for module in re.findall(r"python -m ((?:tests|benchmarks)\.[\w.]+)", text):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists()


@functools.cache
def defined_in(file):
    """The names at a file's top level, and `Class.method` for its methods."""
    names = set()
    for node in ast.parse(file.read_text("utf-8")).body:
        if isinstance(node, ast.Assign):
            names |= {ast.unparse(target) for target in node.targets}
        elif isinstance(node, ast.AnnAssign):
            names.add(ast.unparse(node.target))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            methods = [part.name for part in node.body if isinstance(part, ast.FunctionDef)]
            names |= {node.name, *(f"{node.name}.{method}" for method in methods)}
    return names


@pytest.mark.parametrize("name", ["architecture.md", "li.md", "achbany.md"])
def test_the_code_that_a_page_names_is_where_it_says(name):
    text = (ROOT / "docs" / name).read_text("utf-8")
    placed = re.findall(rf"`([\w.]+)`\s+in\s+`({PATH}\.py)`", text)
    assert placed
    assert [pair for pair in placed if pair[0] not in defined_in(ROOT / pair[1])] == []
    files = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "game").rglob("*.py")]
    methods_and_helpers = set(re.findall(r"`([A-Z]\w+\.\w+|_[a-z]\w+)`", text))
    assert methods_and_helpers.difference(*map(defined_in, files)) == set()


@pytest.mark.parametrize("package", ["engine", "game"])
def test_the_rooms_are_listed_in_the_order_that_is_enforced(package):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    layers = next(each["layers"] for each in contracts if each.get("containers") == [package])
    rooms = [name for name in " | ".join(layers).split(" | ") if (ROOT / package / name).is_dir()]
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    assert re.findall(rf"^\| `{package}/(\w+)/` \|", text, re.M) == rooms


@pytest.mark.long
def test_one_file_adds_a_built_in_agent():
    (example,) = blocks(ROOT / "docs/architecture.md", "py")
    for folder in "engine", "assets":
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    Path("engine/agents/tabular/curious_q.py").write_text(example, "utf-8")
    script = (
        "from engine import Run, paper_maze\n"
        "run = Run(paper_maze(3, 8, 8), 'curious-q:bonus=0.3')\n"
        "assert run.play(300)['greedy_cost'][-1] == run.world.optimum\n"
        "assert run.agent.tries.sum() == run.clock\n"
    )
    in_the_copy = os.environ | {"PYTHONPATH": str(Path.cwd())}
    subprocess.run([sys.executable, "-c", script], check=True, env=in_the_copy)


@each_page
def test_the_examples_import_from_the_engine_itself(page):
    assert not re.findall(r"(?:from|import) engine\.\S+", "".join(blocks(page, "python")))


@pytest.mark.parametrize(
    "name",
    [
        "engine.planning.solver:evaluate",
        "engine.planning.solver:iterate",
        "engine.planning.solver:solve",
        "engine.planning.ad_hoc:compare",
        "engine.planning.ad_hoc:epsilon_greedy_policy",
        "engine.experiments.statistics:mean",
        "engine.experiments.lesson_check:check_lesson",
        "engine.experiments.lesson_check:typicality",
        "engine.simulation:measures",
        "engine.gymnasium_env:WanderlabEnv",
    ],
)
def test_the_inner_names_of_the_released_manual_still_import(name):
    assert pkgutil.resolve_name(name) is pkgutil.resolve_name(f"engine:{name.partition(':')[2]}")
