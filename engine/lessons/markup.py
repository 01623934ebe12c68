"""A slide's words, with **bold** and $mathematics$."""

import functools
import math
import re
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError

# A dollar opens a formula only before its first sign, and closes it only after its last, so that
# prices stay text. Likewise 2**3 begins nothing bold.
_FORMULA = r"(?<![\d$])\$(?![\s$])(?:\\.|[^$\\])+?(?<!\s)\$(?![\d$])"
_MARKUP = re.compile(
    rf"\\(?P<sign>[$*])|(?P<formula>{_FORMULA})"
    rf"|(?<![\w*])\*\*(?![\s*])(?P<bold>(?:{_FORMULA}|\\.|[^\\])+?)(?<!\s)\*\*(?!\*)"
)
_SYNONYMS = {"le": r"\leq", "ge": r"\geq", "argmax": r"\arg\max", "argmin": r"\arg\min"}
_SYNONYMS |= {"max": r"\,\max", "min": r"\,\min"}  # mathtext leaves no gap before them
_LONGEST_FORMULA, _LARGEST_FORMULA = 400, 100  # characters, and ems each way
_LONGEST_MARKED = 2000  # characters; no more are ever drawn
_PARSING = Lock()  # matplotlib keeps one parser for all threads


class Span(NamedTuple):
    text: str
    is_bold: bool = False
    is_formula: bool = False


class Formula(NamedTuple):
    ink: NDArray[np.uint8]  # by row and column
    depth: int  # pixels below the baseline


def spans(text: str, is_bold: bool = False) -> list[Span]:
    found, end = [], 0
    for match in _MARKUP.finditer(text, 0, _LONGEST_MARKED):
        found.append(Span(text[end : match.start()] + (match["sign"] or ""), is_bold))
        if match["formula"]:
            found.append(Span(match["formula"][1:-1], is_bold, is_formula=True))
        elif match["bold"]:
            found += spans(match["bold"], is_bold=True)
        end = match.end()
    return [span for span in (*found, Span(text[end:], is_bold)) if span.text]


def literal(text: str) -> str:
    """Marked so that it is shown just as it is."""
    return re.sub(r"[$*]", r"\\\g<0>", text) if _MARKUP.search(text, 0, _LONGEST_MARKED) else text


def check_formulas(text: str) -> None:
    for span in spans(text):
        if span.is_formula:
            typeset(span.text, 16)


@functools.lru_cache(maxsize=512)
def typeset(formula: str, pixels: int) -> Formula:
    """With matplotlib's mathtext, which takes about half a second to import."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.mathtext import MathTextParser

    if len(formula) > _LONGEST_FORMULA:
        raise InputError(f"a formula is past the limit of {_LONGEST_FORMULA} characters")
    source = re.sub(r"\\([a-z]+)", lambda name: _SYNONYMS.get(name[1], name[0]), f"${formula}$")
    font = FontProperties(size=pixels, math_fontfamily="dejavusans")
    try:
        with _PARSING:
            outline = MathTextParser("path").parse(source, 72, font)
            if max(outline.width, outline.height) > _LARGEST_FORMULA * pixels:
                raise ValueError("Exception: it is too large")
            drawn = MathTextParser("agg").parse(source, 72, font, antialiased=True)
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot typeset ${formula}$: {_cause(str(error))}") from None
    return Formula(np.array(drawn.image), math.ceil(drawn.depth) + 1)  # it has a margin


def _cause(complaint: str) -> str:
    """The parser's own words, unless they list its whole grammar."""
    told = re.search(r"Exception: (.{1,60}?)(, found|\s+\(at char|$)", complaint)
    if told and not re.search(r"\||end of text|end_group", told[1]):
        return told[1][0].lower() + told[1][1:]
    return "a brace is not matched, or something is missing after ^ or _"
