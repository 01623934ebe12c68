"""Which source files a compiled function or class was made from."""

import hashlib
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any, NamedTuple

# Parsing every file would slow each start. A false match only adds a file to the hash.
_IMPORT = re.compile(r"[\n;:][ \t]*(?:from\b([\w. \t]+?))?\bimport\b[ \t]*(\([^)]*|[^\n;]*)")
_COMMENT_OR_JOIN = re.compile(r"#.*|\\\r?\n")
_NAME = re.compile(r"(?:^|,)[\s(]*(\w[\w.]*)")
_INSTALLED = sys.prefix, sys.base_prefix


class Source(NamedTuple):
    """What a function or class was made from. Take it at import: the files may change later."""

    name: str
    file: str | None  # none for what is typed at a prompt, or made inside a function
    digest: str


def source_of(made: Any) -> Source:
    """Its module, and what that imports from its package, the engine or the user's own files."""
    packages = {"engine", made.__module__.partition(".")[0]}
    found: dict[str, _Module] = {}
    unread, seen = {made.__module__}, set()
    while unread:
        seen.add(name := unread.pop())
        if (module := _read(name, packages)) is not None:
            found[name] = module
            unread |= module.imports - seen
    lasting = made.__module__ in found and "<locals>" not in made.__qualname__
    digest = short_hash(sorted(module.digest for module in found.values()))
    return Source(made.__name__, found[made.__module__].file if lasting else None, digest)


def short_hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


class _Module(NamedTuple):
    spec: object  # a reload makes a new one
    file: str
    digest: str
    imports: set[str]


def _read(name: str, packages: set[str]) -> _Module | None:
    """A module as it was when first asked for; none for a library, or one that has no file."""
    file = _file_of(name)
    if not file or (name.partition(".")[0] not in packages and file.startswith(_INSTALLED)):
        return None
    names = getattr(sys.modules.get(name), "__dict__", {})
    module: _Module | None = names.get("__source__")
    if module is None or module.spec is not names.get("__spec__"):
        try:
            text = Path(file).read_bytes()
        except OSError:
            return None
        package = names.get("__package__") or (name if _is_package(name) else _parent(name))
        named = set(_imports(text.decode("utf-8-sig", "replace"), package))
        imports = set(filter(_file_of, named))  # once, since most names are of no module
        digest = f"{name} {hashlib.sha256(text).hexdigest()}"
        module = names["__source__"] = _Module(names.get("__spec__"), file, digest, imports)
    return module


def _imports(text: str, package: str) -> Iterator[str]:
    """Every module that an import statement, anywhere in `text`, may give a way into."""
    for written, listed in _IMPORT.findall("\n" + _COMMENT_OR_JOIN.sub(" ", text)):
        if written:
            with suppress(ImportError):  # too many dots
                yield (module := resolve_name("".join(written.split()), package))
                if _is_package(module):
                    yield from (f"{module}.{name}" for name in _NAME.findall(listed))
        else:
            for name in _NAME.findall(listed):
                while name:  # `import a.b` binds a
                    yield name
                    name = _parent(name)


def _file_of(name: str) -> str | None:
    """Whether it is imported yet or not, so that the order of imports changes no hash."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__dict__", {}).get("__file__")
    top, *parts = name.split(".")
    with suppress(ValueError):  # a script has no spec
        if (spec := find_spec(top)) and not parts:
            return spec.origin if spec.has_location else None
        for folder in (spec and spec.submodule_search_locations) or ():
            stem = Path(folder, *parts)
            for file in stem / "__init__.py", stem.with_suffix(".py"):
                if file.is_file():
                    return str(file)
    return None


def _is_package(name: str) -> bool:
    """A bare folder is one too, and has no file."""
    return (_file_of(name) or "__init__.py").endswith("__init__.py")


def _parent(name: str) -> str:
    return name.rpartition(".")[0]
