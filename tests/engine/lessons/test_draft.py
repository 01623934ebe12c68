"""A lesson made from scenes, written out and read again."""

import random
from dataclasses import replace

import pytest

from engine import Change, InputError, load
from engine.experiments.lesson_check import check_lesson
from engine.lessons.draft import Draft, Take
from engine.lessons.file import bundled_lessons, load_lesson, read_lesson
from engine.lessons.markup import spans
from engine.lessons.writing import write_lesson
from engine.race.lab import Lab


def state_of(lanes):
    return [
        (x.run.clock, x.history.checksum, x.run.state, x.run.spec, x.run.world.optimum)
        for x in lanes
    ]


def added(draft, lab, caption="Look."):
    index = len(draft.slides)
    draft = draft.with_new(index, Take.up_to(lab.scenario, lab.race.clock), {})
    return draft.with_keys(index, caption=caption)


def test_the_file_says_only_what_each_slide_adds():
    lab, draft = Lab(load("maze:25").with_agents(["ql"])), Draft("Mine")
    lab.aim(40)
    draft = added(draft, lab, r"It has $\gamma = 0.9$.")
    lab.change(Change(wall=[(2, 1)]))
    lab.change(Change(wall=[(3, 1)]))
    lab.aim(100)
    draft = added(draft, lab).with_keys(1, question="Now?", options=["a", "", "b"], answer=3)
    lab.open(load("maze:25").with_agents(["sfw"]))
    assert write_lesson(added(draft, lab)).split("\n\n") == [
        'format = 2\ntitle = "Mine"\nagents = ["ql"]\nseed = 0',
        '[world]\nbase = "maze:25"\nstream = 24',
        "[[slides]]\ncaption = '''It has $\\gamma = 0.9$.'''\nspeed = 4\nsteps = 40",
        '[[slides]]\ncaption = "Look."\nquestion = "Now?"\noptions = ["a", "b"]\nanswer = 2\n'
        "speed = 6\nchanges = [{ wall = [[2, 1], [3, 1]] }]\nsteps = 60",
        '[[slides]]\ncaption = "Look."\nagents = ["sfw"]\n',
    ]


@pytest.mark.parametrize("seed", range(6))
def test_each_slide_shows_what_was_on_the_screen_in_any_order(seed, tmp_path):
    dice, lab, draft, seen = random.Random(seed), Lab(load("maze:3")), Draft("Mine"), {}
    for number in range(7):
        for _ in range(dice.randrange(4)):
            world = lab.scenario.world
            place = world.place(dice.randrange(world.states))
            free = world.state(place) not in (world.start, *world.targets)
            later = max(lane.run.finished for lane in lab.race.lanes) + 2
            match dice.randrange(8):
                case 0:
                    name = dice.choice(["maze:4", "graph", "russell-norvig", "graph-drop"])
                    opened = load(name).with_agents(["ql"])
                    lab.open(replace(opened, max_steps=dice.choice([None, 30])))
                case 1:
                    lab.restart(dice.choice([["ql"], ["ql", "random"]]), dice.randrange(3))
                case 2 if free:
                    lab.change(Change(wall=[place], episode=dice.choice([None, later])))
                case 3 if lab.scenario.agents[0].startswith("ql"):
                    lab.change(Change(agent=1, set={"epsilon": dice.random()}))
                case _:
                    lab.aim(max(lab.race.clock + dice.randrange(-100, 400), 0))
            lab.race.work()
        draft = added(draft, lab, str(number)).with_motion(number, dice.random() < 0.7)
        seen[str(number)] = state_of(lab.race.lanes)
    for _ in range(3):
        (path := tmp_path / "mine.toml").write_text(write_lesson(draft), "utf-8")
        lesson = load_lesson(path)
        for index, slide in enumerate(lesson.slides):
            assert state_of(lesson.cue(index).last) == seen[slide.caption]
        assert write_lesson(Draft.of(lesson)) == lesson.source.text
        draft = Draft.of(lesson).without(dice.randrange(4))
        draft = draft.moved(dice.randrange(4), dice.randrange(4))


def test_whatever_is_typed_comes_back():
    dice, draft = random.Random(0), added(Draft(), Lab(load("maze:3")))
    bits = ['"', "'", "'''", '"""', "\\", " ", "word " * 9, "é𝔼", "#", "[[slides]]", "\x7f", "\t"]
    for _ in range(300):
        text = "".join(dice.choices(bits, k=dice.randrange(1, 9)))
        typed = replace(draft, title=text, summary=text).with_keys(0, caption=text)
        lesson = read_lesson(write_lesson(typed))
        assert lesson.title == text
        assert lesson.summary == lesson.slides[0].caption == " ".join(text.split())


def test_a_half_typed_slide_still_opens(tmp_path):
    draft = added(Draft(), Lab(load("maze:3")), r"So $\gama$.").with_keys(0, question="Why?")
    (path := tmp_path / "mine.toml").write_text(write_lesson(draft), "utf-8")
    (slide,) = load_lesson(path).slides
    assert "".join(span.text for span in spans(slide.caption)) == r"So $\gama$."
    assert (slide.question, slide.options) == ("Why?", ())


def test_an_agents_file_is_refused():
    with pytest.raises(InputError, match="never runs a Python file"):
        Take.up_to(replace(load("maze"), agents=("mine.py",)), 0)


@pytest.mark.parametrize("name", ["one-update", "missed-shortcut", "entropy-dial"])
def test_a_bundled_lesson_turned_back_to_front_still_holds(name):
    draft = Draft.of(bundled_lessons()[name])
    turned = read_lesson(write_lesson(replace(draft, slides=draft.slides[::-1])))
    assert sum(len(slide.expect) for slide in turned.slides) > 5
    assert check_lesson(turned) == []
