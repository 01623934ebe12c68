"""Who plays in a league: the SPECs given, and the agents found in folders. No file is run here."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from engine.agents.catalog import AGENTS, agent_file, parse_spec
from engine.disk import read_bytes
from engine.errors import InputError


@dataclass
class Entrants:
    specs: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # what a folder holds besides, and why


def entrants(specs: Iterable[str]) -> Entrants:
    found = Entrants()
    for spec in specs:
        if spec.strip() and spec.strip().casefold() not in AGENTS and _is_folder(spec):
            before, folder = len(found.specs), Path(spec).expanduser()
            try:
                _search(folder, set(), set(), found)
            except OSError as error:
                raise InputError(f"{folder}: cannot read it: {error.strerror}") from None
            if len(found.specs) == before:
                raise InputError(f"{folder}: this folder holds no .py file to play")
        elif file := agent_file(spec):
            if not file.is_file():
                raise InputError(f"{spec}: there is no such file")
            found.specs.append(spec)
        elif "/" in spec or "\\" in spec:
            raise InputError(f"{spec}: this is neither a folder nor a .py file")
        elif parse_spec(spec).kind.name == "human":
            raise InputError("a person cannot play in the league")
        else:
            found.specs.append(spec)
    left_out = {path: why for path, why in found.left_out.items() if path not in found.specs}
    return Entrants(list(dict.fromkeys(found.specs)), left_out)


def _is_folder(spec: str) -> bool:
    try:
        return Path(spec).expanduser().is_dir()
    except (OSError, RuntimeError):
        return False


def _search(folder: Path, imported: set[str], above: set[Path], found: Entrants) -> None:
    """`imported` holds the names that files import in the folders `above` this one."""
    paths, above = sorted(folder.iterdir()), above | {folder.resolve()}
    code = {path: _nodes(path) for path in paths if _is_python(path)}
    imported = imported | {name for nodes in code.values() for name in _imports(nodes)}
    for path in paths:
        if path.name[0] in "._":
            if path in code or any(path.rglob("*.py")):
                found.left_out[str(path)] = f"its name begins with {path.name[0]!r}"
        elif path in code:
            if path.stem in imported and code[path] and not _defines_act(code[path]):
                found.left_out[str(path)] = "it has no act method, and another file imports it"
            else:
                found.specs.append(str(path))
        elif path.is_dir() and (why := _search_inside(path, imported, above, found)):
            found.left_out[str(path)] = why


def _search_inside(folder: Path, imported: set[str], above: set[Path], found: Entrants) -> str:
    """Return why a subfolder gives nothing, if it does."""
    before = len(found.specs) + len(found.left_out)
    try:
        if folder.resolve() in above:
            return "it is a link to a folder that holds it"
        if (folder / "pyvenv.cfg").exists():
            return "it is a virtual environment"
        _search(folder, imported, above, found)
    except OSError as error:
        return f"it cannot be read: {error.strerror}"
    return "it holds no .py file" if len(found.specs) + len(found.left_out) == before else ""


def _is_python(path: Path) -> bool:
    return path.suffix.casefold() == ".py" and not path.is_dir()


def _nodes(file: Path) -> list[ast.AST]:
    """None of a file that is not Python: it is played, which reports what is wrong with it."""
    try:
        return list(ast.walk(ast.parse(read_bytes(file))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _imports(nodes: list[ast.AST]) -> set[str]:
    names = [node.name for node in nodes if isinstance(node, ast.alias)]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {part for name in names for part in name.split(".")}


def _defines_act(nodes: list[ast.AST]) -> bool:
    members = (each for node in nodes if isinstance(node, ast.ClassDef) for each in node.body)
    return any(isinstance(each, ast.FunctionDef) and each.name == "act" for each in members)
