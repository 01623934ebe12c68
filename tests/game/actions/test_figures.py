"""Boards and charts as files, the same settings for all, the gallery, and renaming."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import engine
from game.dialogs import gallery
from game.ui.terms import meaning

CLIFF = "............\n" * 3 + "SHHHHHHHHHHG\n"


def export(lab, what, kind, width, height):
    lab.key("Ctrl+E")
    lab.click(f"item {what}…")
    lab.type(width)
    lab.key("Tab")
    lab.type(height)
    lab.click(kind)
    lab.key("Enter")
    lab.settle()


def test_an_exported_board_has_the_colours_of_the_window_at_the_size_asked_for(window, tmp_path):
    lab = window("maze:2@6x6", ["q"], theme="dark")
    lab.run_to(300)
    lab.window.worker.want(overlays={"*": False, "Q values": True})
    lab.settle()
    export(lab, "Board", "PNG", "1,001 px", "777")
    (file,) = tmp_path.glob("*-board.png")
    with Image.open(file) as image:
        assert image.size == (1001, 777)
        exported = {colour[:3] for count, colour in image.getcolors(1 << 24) if count > 800}
    board = lab.window.screen.boards[0]
    ways = 0.2 * board.size * np.array([(0, -1), (1, 0.8), (0, 1), (-1, 0.8)])
    states = np.setdiff1d(
        np.flatnonzero(board.world.surface == 0), [board.lane.state, *board.world.targets]
    )
    places = (board.centres(states)[:, None] + ways).reshape(-1, 2).astype(int).tolist()
    shown = [tuple(lab.ui.surface.get_at(at))[:3] for at in places]
    assert len({*shown}) > 4 and np.mean([colour in exported for colour in shown]) > 0.9


def test_svg_and_pdf_hold_shapes_and_no_pixels(window, tmp_path):
    lab = window("graph", ["q", "planner"])
    lab.run_to(300)
    export(lab, "Boards", "SVG", "640", "300")
    export(lab, "Chart", "PDF", "5", "300")
    assert lab.window.dialog and not [*tmp_path.glob("*.pdf")]  # too narrow, and it says so
    lab.key("Ctrl+A")
    lab.type("900")
    lab.click("PDF")
    lab.key("Enter")
    lab.settle()
    svg = ElementTree.parse(next(tmp_path.glob("*-boards.svg"))).getroot()
    assert (svg.get("width"), svg.get("height")) == ("640px", "300px")
    assert len(svg.findall(".//{*}path")) > 100 and not svg.findall(".//{*}image")
    pdf = next(tmp_path.glob("*-chart.pdf")).read_bytes()
    width, height = map(float, re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf).groups())
    assert width / height == pytest.approx(3, rel=1e-3) and b"/Subtype /Image" not in pdf


def test_a_board_is_not_exported_from_a_persons_fog(window):
    lab = window("maze:2", ["human"])
    lab.key("Ctrl+E")
    assert lab.zone("item Board…").click is None and lab.zone("item Chart…").click


@pytest.mark.parametrize("falls", ["end the episode", "lead to the start"])
def test_with_the_same_settings_a_hand_made_cliff_agrees_with_the_book(window, tmp_path, falls):
    (file := tmp_path / "cliff.txt").write_text(CLIFF)
    lab = window(str(file), ["q", "sarsa"])
    if falls == "lead to the start":
        lab.window.editor.change(trap_restarts=True, trap_cost=99)
    lab.click("by the book")
    lab.pause()
    q, sarsa = (lane.spec.settings for lane in lab.frame.lanes)
    assert q == sarsa
    logs = [[lab.frame.scenario.run(lane, seed).play(500) for seed in range(20)] for lane in (0, 1)]
    q, sarsa = (np.array(each)[:, 300:] for each in logs)
    assert (q["greedy_cost"][:, -1] == 13).all() and np.nanmedian(sarsa["greedy_cost"]) >= 15
    if falls == "lead to the start":  # at the book's price, the safe way pays
        assert sarsa["cost"].mean() < 0.8 * q["cost"].mean()
    else:
        assert (sarsa["completed"] == 0).mean() < 0.5 * (q["completed"] == 0).mean()


def test_one_click_gives_all_the_settings_of_the_agent_in_focus(window):
    lab = window("russell-norvig", ["q:epsilon=0.25", "sarsa", "sfw"])
    before = lab.window.lane.spec.settings
    lab.click("alike")
    lab.pause()
    assert [lane.spec.settings == before for lane in lab.frame.lanes] == [True, True, False]
    lab.key("Ctrl+Z")
    lab.settle()
    assert lab.frame.lanes[1].spec.settings != before


def test_a_renamed_world_goes_on_and_is_saved_under_its_name(window, tmp_path):
    lab = window("maze:2")
    lab.run_to(200)
    lab.click("rename")
    lab.type("  Week $3$:  a maze ")
    lab.key("Enter")
    lab.settle()
    lab.key("Ctrl+S", "Enter")
    lab.settle()
    saved = engine.load(tmp_path / "week-3-a-maze.toml")
    assert (saved.title, saved.reached.step) == ("Week $3$: a maze", 200)
    lab.key("Ctrl+Z")
    lab.settle()
    assert lab.frame.scenario.title == "Maze 2"


def test_the_gallery_has_a_picture_of_every_example_and_opens_one_by_the_keys(window):
    lab = window()
    lab.click("examples")
    names = [each.name for shelf in gallery.shelves().values() for each in shelf]
    pictures = gallery._thumbnails("light").ready
    lab.until(lambda: len(pictures) == len(names), 60)
    assert sorted(names) == sorted(gallery.bundled_scenarios())
    assert all(len({*bytes(image.get_buffer())}) > 20 for image in pictures.values())
    assert "Example 6.5" in (tip := lab.zone("example windy").tip) and "title" not in tip
    lab.key(*["→"] * (names.index("cliff") + 1), "Enter")
    lab.pause()
    assert lab.frame.scenario.title.startswith("The cliff")


def test_the_first_screen_speaks_plain_words_and_explains_them(window, monkeypatch):
    lab = window()
    written, draw = [], lab.ui.text
    monkeypatch.setattr(
        lab.ui, "text", lambda text, *more, **how: written.append(text) or draw(text, *more, **how)
    )
    lab.ui._steady.clear()
    for clock in 40, 300, 1000:
        lab.run_to(clock)
    assert "Map-maker" in written
    assert not re.findall(r"SFW|\bSEE?\b|Table 1|matrices|Floyd|envelope", " ".join(written))
    tips = " ".join(zone.tip for zone in lab.ui.input.zones)
    assert all(term in tips for term in ("SFW", "SEE", "Table 1, line"))
    assert all(meaning(f"show {toggle.name}") for toggle in lab.window.lane.toggles)
    lab.click("technical")
    assert "matrices" in written
