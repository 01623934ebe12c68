"""What several of Play's screens show."""

import math

from pygame import Rect

from engine.doors.play import Kind, Level
from engine.doors.window import number
from game.boards.symbols import symbol
from game.play.pictures.sprites import kind_colour
from game.ui.canvas import BODY, LABEL, Point, Style, cut
from game.ui.icons import icon
from game.ui.theme import Colour, mix
from game.ui.widgets import Ui

HEADLINE, FIGURE, LEAD = Style(21, True), Style(30, True), Style(15)
KINDS: dict[Kind, tuple[str, str]] = {  # an icon, and what the player does
    "explore": ("compass", "Race an agent through the fog"),
    "outwit": ("mask", "Change its world, and watch it pay"),
    "coach": ("sliders", "Tune an agent until it learns well"),
}
_CAST = {  # a short name, and a plain word on how it works
    "sfw": ("Map-maker", "It tries every move once, and plans on its map."),
    "q": ("Q-learning", "It has no map, only a score for each move."),
    "ql": ("Q-learning", "It has no map, only a score for each move."),
    "sarsa": ("Sarsa", "It scores each move, and allows for its own slips."),
    "dyna-q+": ("Dyna-Q+", "It replays its memories, and doubts old ones."),
    "scout": ("Scout", "It hopes for the best of the fog, and plans on its map."),
    "planner": ("Planner", "It knows every cost, and still varies its route."),
    "random": ("Random", "It rolls a die for each move, and learns nothing."),
}


def is_cramped(ui: Ui) -> bool:
    return ui.surface.width < ui.px(780) or ui.surface.height < ui.px(470)


def agent_name(level: Level) -> str:
    return _CAST.get(level.agent.kind.name, (level.agent.kind.title,))[0]


def introduction(level: Level) -> str:
    return _CAST.get(level.agent.kind.name, ("", level.agent.kind.summary))[1]


def figure(score: float) -> str:
    return number(round(score, 1) + 0.0, 2) if math.isfinite(score) else "–"


def draw_star(ui: Ui, centre: Point, size: float, is_earned: bool) -> None:
    pixels, empty = max(round(size), 1), mix(ui.theme.hover, ui.theme.disabled, 0.35)
    ui.stamp(
        symbol("target", pixels, ui.theme) if is_earned else icon("star", pixels, empty), centre
    )


def draw_stars(ui: Ui, centre: Point, size: float, earned: int, count: int = 3) -> None:
    for index in range(count):
        across = (index - (count - 1) / 2) * size * 1.02
        draw_star(ui, (centre[0] + across, centre[1]), size, index < earned)


def draw_kind(ui: Ui, row: Rect, kind: Kind) -> None:
    """A chip, taken off the left of `row`."""
    colour = kind_colour(kind, ui.theme)
    place = cut(row, "left", ui.width(kind.upper(), LABEL) + ui.px(36))
    chip = Rect(0, 0, place.width, ui.px(22)).move_to(center=place.center)
    ui.zone("kind", chip, tip=KINDS[kind][1])
    ui.box(chip, mix(ui.theme.panel, colour, 0.16), 11)
    ui.icon(KINDS[kind][0], ui.take(chip, "left", 26).move(ui.px(2), 0).center, colour, 14)
    ui.text(kind.upper(), chip, LABEL, colour)


def draw_note(ui: Ui, column: Rect, title: str, text: str, colour: Colour) -> None:
    """A tinted box, taken off the top of `column`."""
    height = ui.height(text, column.width - 2 * ui.px(11), BODY) + ui.px(38)
    box = cut(column, "top", height)
    ui.box(box, mix(ui.theme.panel, colour, 0.13), 10)
    room = box.inflate(-2 * ui.px(11), -2 * ui.px(9))
    ui.text(title.upper(), ui.take(room, "top", 19), LABEL, mix(colour, ui.theme.ink, 0.45))
    ui.paragraph(text, room, BODY)
    ui.take(column, "top", 10)


def draw_bar(ui: Ui, rect: Rect, share: float, colour: Colour, grey: float = 0) -> None:
    """`grey` is the share at which its colour begins."""
    ui.box(rect, ui.theme.control, 5)
    for part, ink in (share, colour), (grey, ui.theme.disabled):
        if part > 0:
            width = max(round(rect.width * min(part, 1)), rect.height)
            ui.box(Rect(rect.topleft, (width, rect.height)), ink, 5)
