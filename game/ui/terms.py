"""What the words on the screen mean, read from assets/terms.toml."""

import functools
import re

import tomli
from pygame import Rect

from game.ui.theme import ASSETS
from game.ui.widgets import Ui

_ASIDE = re.compile(r" \([^()]*\)$")


@functools.cache
def _terms() -> dict[str, dict[str, str]]:
    return tomli.loads((ASSETS / "terms.toml").read_text("utf-8"))


def meaning(term: str) -> str:
    """Or nothing. A term is looked up again without what it has in brackets."""
    meanings = _terms()["meanings"]
    return meanings.get(term) or meanings.get(_ASIDE.sub("", term), "")


def plain(term: str) -> str:
    """Everyday words for a paper's own term; any other stays as it is."""
    return _terms()["plain"].get(term, term)


def explain(ui: Ui, term: str, rect: Rect) -> None:
    """Have it explain itself when the pointer rests there."""
    if tip := meaning(term):
        ui.zone(f"term {term}", rect, tip=tip)
