"""Bold and formulas in a slide's words."""

import random

import pytest

from engine.errors import InputError
from engine.lessons.file import load_lesson
from engine.lessons.markup import Span, check_formulas, literal, spans, typeset


@pytest.mark.parametrize(
    "text",
    [
        "It pays $5",
        "$5 and $6",
        "from $5-$10",
        "5$ or 6$, or 7$",
        "2**3 and 4**2",
        "a * b ** c",
        "$$",
    ],
)
def test_prices_and_powers_stay_text(text):
    assert spans(text) == [Span(text)]


def test_bold_and_formulas_are_found():
    assert spans(r"**Mind $V^*$** for \$2, $a**b**c$") == [
        Span("Mind ", is_bold=True),
        Span("V^*", is_bold=True, is_formula=True),
        Span(" for $"),
        Span("2, "),
        Span("a**b**c", is_formula=True),
    ]


def test_any_text_can_be_shown_literally():
    dice = random.Random(0)
    for _ in range(2000):
        text = "".join(dice.choices(["$", "**", "*", "\\", "x", " ", "1"], k=dice.randrange(9)))
        found = spans(literal(text))
        assert "".join(span.text for span in found) == text
        assert not any(span.is_bold or span.is_formula for span in found)


def test_a_formula_has_ink_and_hangs_below_the_line_only_where_it_should():
    assert typeset(r"\mathbb{E} \nabla \in \le", 30).ink.any()
    assert typeset("x_{y_g}", 30).depth > typeset("x", 30).depth + 5


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"\gama", r"unknown symbol: \\gama"),
        ("x^", "something is missing"),
        ("{x", "expected '}'"),
        (r"\hspace{9999}x", "too large"),
        ("{" * 150 + "}" * 150, "cannot typeset"),
    ],
)
def test_bad_mathematics_is_named(formula, cause):
    with pytest.raises(InputError, match=cause):
        check_formulas(f"See ${formula}$.")


def test_only_format_1_has_no_markup(tmp_path):
    path, text = tmp_path / "old.toml", "world = 'maze'\n[[slides]]\ncaption = '**a** $x^$'\n"
    path.write_text("format = 1\n" + text, "utf-8")
    shown = spans(load_lesson(path).slides[0].caption)
    assert "".join(span.text for span in shown) == "**a** $x^$"
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=r"old\.toml: slide 1: cannot typeset \$x\^\$"):
        load_lesson(path)
