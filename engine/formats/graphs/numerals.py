"""A column of numbers as people write them: 1.5 or 1,5, with thousands or a unit."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from engine.compiled import Floats
from engine.errors import InputError

# A sign, digits with their marks, and a currency before them or a unit after them.
_NUMERAL = re.compile(
    r"([$€£¥]?)\s*+([-+−]?(?:[.,]?\d[\d.,'’\s]*+(?:[eE][-+]?\d++)?|(?i:inf(?:inity)?)|∞))"
    r"\s*+([$€£¥%]|[^\W\d_]{1,10}\.?|)"
)
_CURRENCY = re.compile(r"([A-Z]{3}) ([\d.,]+)")  # only among costs: BUS 12 may be a name
_CLOCK = re.compile(r"\d{1,9}(:[0-5]\d){1,2}")
_POINT = re.compile(r"[-+−]?(\d*|[1-9]\d{0,2}([,'’\s]\d{3})+)(\.\d*)?([eE][-+]?\d+)?")
_COMMA = re.compile(r"[-+−]?(\d*|[1-9]\d{0,2}([.'’\s]\d{3})+)(,\d*)?([eE][-+]?\d+)?")
_FRACTION = re.compile(r"\s*([-+]?\d{1,15})\s*[/\u2044]\s*([1-9]\d{0,14})\s*")
_PLAIN = str.maketrans({"−": "-", "∞": "inf", **dict.fromkeys(" '’\xa0\u202f\u2009")})


def is_numeral(cell: object) -> bool:
    return _NUMERAL.fullmatch(str(cell).strip()) is not None


def is_amount(cell: str) -> bool:
    """Whether `read_costs` may make a number of it."""
    return is_numeral(cell) or bool(_CURRENCY.fullmatch(cell) or _CLOCK.fullmatch(cell))


def is_clock(cell: object) -> bool:
    return _CLOCK.fullmatch(str(cell).strip()) is not None


def fraction(cell: str) -> float | None:
    found = _FRACTION.fullmatch(cell)
    return int(found[1]) / int(found[2]) if found else None


def read_costs(
    cells: Sequence[Any],
    place: Callable[[int], str],
    *,
    semicolons: bool = False,
    noun: str = "cost",
) -> Floats:
    """All cells share one decimal mark and one unit. `place` says where a cell is, for errors.

    Files with semicolons come from countries that write 1,234 for a little more than one.
    """
    with suppress(ValueError, TypeError, OverflowError):
        costs = np.fromiter(map(float, cells), np.float64, len(cells))
        dotted = (cell.strip() for cell in cells if "." in cell)
        if not (semicolons and all(map(_COMMA.fullmatch, dotted))):
            return costs
    texts = [str(cell).strip() for cell in cells]

    def refusal(text: str, cause: str) -> InputError:
        return InputError(f"{place(texts.index(text))}: {cause}")

    if texts and is_clock(texts[0]):  # in its smallest unit
        for text in texts:
            if not is_clock(text) or text.count(":") != texts[0].count(":"):
                raise refusal(text, f"the {noun} {text[:40]!r} is not written like {texts[0]}")
        parts = np.array([text.split(":") for text in texts], np.float64)
        return np.asarray(parts @ 60.0 ** np.arange(parts.shape[1])[::-1])
    digits: dict[str, str] = {}
    units = set()
    for text in dict.fromkeys(texts):
        coded = _CURRENCY.fullmatch(text)
        if not (match := _NUMERAL.fullmatch(f"{coded[2]} {coded[1]}" if coded else text)):
            cause = (
                f"the {noun} {text[:40]!r} is not a number" if text else f"the {noun} is missing"
            )
            raise refusal(text, cause)
        if re.search(r"\d", match[2]):
            units.add((match[1] + match[3]).casefold())
        if len(units) > 1:
            raise refusal(text, f"the {noun} {text!r} is in another unit than those before it")
        digits[text] = match[2].strip()
    marked = [text for text, number in digits.items() if "," in number or "." in number]
    not_point = [text for text in marked if not _POINT.fullmatch(digits[text])]
    not_comma = [text for text in marked if not _COMMA.fullmatch(digits[text])]
    has_comma = any("," in digits[text] for text in marked)
    if not_point and not_comma:
        odd = min(not_point, not_comma, key=len)[0]
        raise refusal(odd, f"the decimal mark in {odd!r} is unclear; write all {noun}s like 1234.5")
    if marked and not (not_point or not_comma) and has_comma != semicolons:
        odd = marked[0]
        raise refusal(
            odd,
            f"{odd!r} may mean {re.sub('[.,]', '', odd)} or {odd.replace(',', '.')}0; "
            "write the one that you mean",
        )
    comma = bool(not_point) or (semicolons and not not_comma)
    plain = _PLAIN | str.maketrans({".": None, ",": "."} if comma else {",": None})
    values = {}
    for text, number in digits.items():
        if not (_COMMA if comma else _POINT).fullmatch(number) and re.search(r"\d", number):
            raise refusal(text, f"the {noun} {text[:40]!r} is not a number")
        values[text] = float("".join(number.translate(plain).split()))
    return np.fromiter(map(values.__getitem__, texts), np.float64, len(texts))
