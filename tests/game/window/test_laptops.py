"""Keyboards, trackpads, clickers and small screens."""

import time
from types import SimpleNamespace

import pygame
import pytest

from engine.lessons.file import bundled_lessons
from engine.worlds.generators.families import FAMILIES
from game.dialogs.browser import Browser
from game.state.storage import Preferences
from game.ui.keyboard import key_name
from game.window.display import open_window

CTRL, SHIFT, ALT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT, pygame.KMOD_LALT


@pytest.fixture
def clock(monkeypatch):
    """The time of keys and the wheel, which passes only when the test says."""
    clock = SimpleNamespace(now=time.monotonic())
    clock.monotonic = lambda: clock.now
    for module in "game.window.app", "game.ui.input", "game.ui.keyboard":
        monkeypatch.setattr(f"{module}.time", clock)
    return clock


def hold(lab, clock, key, *pauses):
    """The loop turns after each pause. The key comes up during a last, long stall."""
    lab.post_key(key, release=False)
    down = pygame.event.get()
    for event in down:
        pygame.event.post(event)
    lab.app.turn()
    for pause in pauses:
        clock.now += pause
        lab.app.turn()
    clock.now += 0.6
    press = next(event for event in down if event.type == pygame.KEYDOWN)
    lab.post(pygame.KEYUP, key=press.key, mod=0)
    lab.settle()


def test_a_held_key_repeats_but_a_stall_adds_nothing(window, clock):
    lab = window("maze", ["ql"])
    lab.run_to(0)
    assert pygame.key.get_repeat() == (0, 0)  # its timer would go on during a stall
    hold(lab, clock, ".")
    assert lab.frame.clock == 1
    hold(lab, clock, "→", 0.2, 0.2, 0.05, 0.05, 5)
    assert lab.frame.clock == 1 + 5
    hold(lab, clock, "Ctrl+D", 0.4)
    assert lab.window.preferences.theme == "dark"
    lab.key("Ctrl+O")
    lab.type("abcdef")
    hold(lab, clock, "Backspace", 0.4, 0.05)
    assert lab.ui.input.entry.text == "abc"


@pytest.mark.parametrize(
    ("key", "place", "mod", "typed", "name"),
    [
        ("ц", "W", 0, "ц", "W"),  # Russian
        ("я", "Z", CTRL, "", "Ctrl+Z"),
        ("ф", "A", SHIFT, "Ф", "Shift+A"),
        ("ъ", "RIGHTBRACKET", 0, "ъ", "]"),
        ("ю", "PERIOD", SHIFT, "Ю", ">"),
        ("ก", "D", 0, "ก", "D"),  # Thai
        ("z", "W", CTRL, "\x1a", "Ctrl+Z"),  # AZERTY
        ("6", "6", CTRL, "\x1e", "Ctrl+-"),
        ("6", "6", 0, "-", "-"),
        ("6", "6", ALT, "-", "Alt+6"),
        ("é", "2", ALT, "é", "Alt+2"),
        ("5", "5", ALT, "[", "["),  # a German Mac
        ("5", "5", ALT, "∞", "Alt+5"),  # an American one
        ("3", "3", ALT, "#", "Alt+3"),  # a British one
        ("8", "8", CTRL | pygame.KMOD_RALT, "[", "["),  # AltGr on Windows
        ("z", "Z", CTRL | SHIFT, "\x1a", "Ctrl+Shift+Z"),
    ],
)
def test_keys_have_their_names_on_any_layout(key, place, mod, typed, name):
    scancode = getattr(pygame, f"KSCAN_{place}")
    event = pygame.Event(pygame.KEYDOWN, key=ord(key), scancode=scancode, mod=mod, unicode=typed)
    assert key_name(event) == name


@pytest.mark.parametrize("target", ["zoom", "cost", "list"])
def test_a_slow_scroll_goes_as_far_as_a_quick_one(window, clock, target):
    def scroll(*events):
        lab = window("graph", ["sfw"], size=(1024, 640), text_scale=1.5)
        at, sign = lab.label("1", "2") if target == "cost" else lab.at("1"), 1
        if target == "list":
            lab.key("?")
            at, sign = (512, 320), -1
        lab.point(at)
        for whole, precise in events:  # of a slow one, pygame passes on only what ends a notch
            lab.post(pygame.MOUSEWHEEL, x=0, y=sign * whole, precise_y=sign * precise)
        lab.settle()
        graph = lab.window.lane.world
        cost = graph.costs[graph.edge_of[graph.action_between(graph.state("1"), graph.state("2"))]]
        return {"zoom": lab.window.camera.zoom, "cost": cost, "list": lab.ui.scrolls.get("keys")}[
            target
        ]

    before, slow, quick = scroll(), scroll(*[(1, 0.1)] * 3), scroll((3, 3.0))
    assert slow == pytest.approx(quick)
    assert quick == {"zoom": 1.25**3, "cost": before + 3, "list": 3 * 72}[target]


def test_a_new_world_is_made_with_keys_alone(window):
    lab = window("maze", ["ql"])
    lab.key("Ctrl+N", "↓", "PgDn", "↑", "Tab", "9", "Tab", "5", "Tab", "2", "Tab")
    assert lab.ui.input.entry.name == "Width"
    lab.key("Shift+Tab", "Shift+Tab", "7", "Enter")
    lab.pause()
    assert str(lab.space.opening.member) == f"{list(FAMILIES)[1]}:2@9x7"


def test_tab_keeps_what_is_typed_in_the_side_panel(window):
    lab = window("maze", ["ql"])
    lab.key("Shift+S", "7", "Tab")
    lab.settle()
    assert lab.frame.scenario.seed == 7
    assert lab.ui.input.entry.name != "seed"


@pytest.mark.parametrize(("keys", "index"), [("↓ ↓", 1), ("PgDn PgDn PgUp", 0), ("PgUp", -1)])
def test_keys_choose_a_lesson_and_bring_it_into_view(window, keys, index):
    lab = window("maze", ["ql"], size=(1024, 640), text_scale=2)
    lessons = list(bundled_lessons().values())
    lab.key("F3", *keys.split())
    assert lab.zone(f"lesson {index % len(lessons) + 1}").rect.height > lab.ui.px(36)
    lab.key("Enter")
    lab.until(lambda: lab.space.teacher.lesson)
    assert lab.space.teacher.lesson.title == lessons[index].title


def test_a_clicker_works_a_menu_and_the_sheet_of_keys(window):
    lab = window("maze", ["ql"], size=(1024, 640), text_scale=1.5)
    lab.key("Shift+A", "PgDn", "Enter")
    lab.pause()
    assert lab.frame.scenario.agents == ("ql", "ql")
    lab.key("?", "PgDn")
    assert lab.ui.scrolls["keys"] > 0
    lab.key("PgUp")
    assert lab.ui.scrolls["keys"] == 0


def test_keys_work_the_file_browser(window, tmp_path):
    (tmp_path / "all").mkdir()
    for length in range(1, 41):
        (tmp_path / f"all/{length:02}.txt").write_text(f"S{'.' * length}G\n")
    lab = window("maze", ["ql"])
    lab.key("Ctrl+O", "↓", "Enter", "←")
    assert Browser.folder == tmp_path
    lab.key("PgDn", "Enter", "↑", "PgUp")
    assert lab.zone("item 39.txt").rect.height == lab.ui.px(28)
    lab.key("Enter")
    lab.pause()
    assert lab.window.lane.world.width == 41
    lab.key("Ctrl+O", "↓")
    lab.type("05.txt")
    lab.key("Enter")
    lab.pause()
    assert lab.window.lane.world.width == 7
    lab.key("Ctrl+O")
    shows_files = []
    for _ in range(3):  # to the recent work, and round again
        shows_files.append("item 01.txt" in {zone.name for zone in lab.ui.input.zones})
        lab.key("Tab")
    assert shows_files == [True, False, True]


@pytest.mark.parametrize("size", [(1366, 850), (5000, 5000), (1024, 640)])
def test_the_window_leaves_room_for_its_title_and_a_task_bar(size):
    shell = open_window(Preferences(size=size))
    place = pygame.Rect(shell.position, shell.size)
    shell.destroy()
    width, height = pygame.display.get_desktop_sizes()[0]
    assert pygame.Rect(0, 31, width, height - 31 - 48).contains(place)
    assert place.height >= 640
