"""Lessons as teachers write them. In the corridor, the oracle takes 4 steps an episode."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.experiments.lesson_check import check_lesson, typicality
from engine.lessons.claims import Claim
from engine.lessons.file import bundled_lessons, is_lesson, load_lesson
from engine.lessons.measures import MEASURES
from engine.race.lab import Lab
from engine.simulation.change import Change

HEAD = 'agents = ["oracle", "ql"]\n[world]\nmaze = """\nS...G\n.....\n"""\n'
MANUAL = Path(__file__).parents[3] / "docs" / "lessons.md"


@pytest.fixture
def write(tmp_path):
    def written(*slides, head=HEAD):
        path = tmp_path / "mine.toml"
        text = "".join(f'[[slides]]\ncaption = "Look."\n{slide}\n' for slide in slides)
        path.write_text(head + text, encoding="utf-8")
        return path

    return written


def spans(lesson):
    return [(cue.begins, cue.ends) for cue in map(lesson.cue, range(len(lesson.slides)))]


def test_each_slide_goes_on_from_the_last_until_one_starts_afresh(write):
    path = write(
        "steps = 3",
        "episode = 2",
        "episodes = 3",
        "",
        'until = "at([3, 1]) = 1"',
        'task = { text = "Do.", goal = "new_walls = 1" }',
        "steps = 1",
        "seed = 5\nsteps = 2",
        'agents = ["human"]',
    )
    lesson = load_lesson(path)
    assert spans(lesson) == [
        *[(0, 3), (3, 8), (8, 20), (20, 20), (20, 22), (22, None), (22, 23)],
        *[(0, 2), (0, None)],
    ]
    assert (lesson.title, lesson.cue(8).scenario.seed) == ("mine", 5)


def test_a_fresh_start_drops_the_changes_of_earlier_slides(write):
    path = write(
        "steps = 4",
        'changes = [{ wall = [[3, 1]] }]\nepisodes = 1\nexpect = ["cost = 6", "optimum = 6"]',
        'seed = 1\nepisode = 1\nexpect = "cost = 4"',
        'world = "graph"\nepisode = 1\nexpect = ["visits(13) = 1", "ql.clock = 4"]',
    )
    assert check_lesson(path) == []


def test_cues_do_not_depend_on_the_order_of_asking(write):
    path = write(
        "steps = 50", "changes = [{ wall = [[3, 1]] }]\nfocus = 2\nepisodes = 3", "steps = 9"
    )
    for seed in range(5):
        lesson, straight = load_lesson(path), load_lesson(path)
        for index in random.Random(seed).sample(range(3), 3):
            lesson.cue(index)
        assert spans(lesson) == spans(straight)
        assert lesson.cue(2).last[1].history.checksum == straight.cue(2).last[1].history.checksum


def test_measures_match_a_count_by_hand(write):
    claims = [
        *("episode = 5", "clock = 26", "episodes = 3", "arrivals = 3", "waste = 0", "wasted = 0"),
        *("cost = 6", "route = 6", "has_route = 1", "best = worst", "mean = 6", "streak = 3"),
        *("mean_of(2, 3) = 5", "visits([3, 2]) = 3", "visits([3, 1]) = 0", "at([1, 1]) = 1"),
        *("crossings([2, 2], [3, 2]) = 3", "crossings([3, 2], [2, 2]) = 0", "new_walls = 0"),
        *("shown('Visits', [3, 1]) = 2", "count('Best route') = 6", "seen = 5 + new_places"),
        *("ql.epsilon = 0.1", "agent2.alpha == 0.01", "-1 < 2 * 3 - 4 / 2 <= 4 != 5"),
    ]
    path = write(
        "episode = 2", f"changes = [{{ wall = [[3, 1]] }}]\nepisodes = 3\nexpect = {claims}"
    )
    assert check_lesson(path) == []


def test_the_check_names_a_false_claim_and_gives_the_numbers(write):
    path = write("", 'episode = 2\nexpect = ["cost = 4", "clock > 2 * cost", "ql.cost > 0"]')
    assert check_lesson(path)[0] == "slide 2: 'clock > 2 * cost' is false: clock is 8, cost is 4"


def test_claims_over_seeds_match_plain_runs(write):
    path = write("focus = 2\nepisode = 1")
    scenario = load_lesson(path).cue(0).scenario
    costs = [scenario.run(1, seed).play()["cost"][0] for seed in range(100)]
    claims = [f"over_seeds(cost) = {sum(costs) / 100}", "cost < 30"]
    path = write(f"focus = 2\nepisode = 1\nexpect = {claims}")
    assert not any("over_seeds" in fault for fault in check_lesson(path))
    assert typicality(path) == [sum(cost < 30 for cost in costs[1:21]) / 20]


@pytest.mark.parametrize(
    ("task", "fault"),
    [
        ('goal = "arrivals > 3", solution = [{ wall = [[3, 1]] }]', "nobody doing anything"),
        ('goal = "cost = 8", solution = [{ wall = [[3, 1]] }]', "is not done within"),
        ('goal = "cost = 6"', "no solution"),
    ],
)
def test_the_check_finds_an_unsound_task(write, task, fault):
    (found,) = check_lesson(write(f'task = {{ text = "Do.", {task} }}'))
    assert fault in found


def test_a_task_survives_whatever_the_class_does(write):
    goal = '["new_walls = 1", "ql.visits([2, 1]) >= 0", "streak >= 0", "cost = 6"]'
    lesson = load_lesson(write("steps = 40", f'task = {{ text = "Do.", goal = {goal} }}'))
    task, cue = lesson.slides[1].task, lesson.cue(1)
    lab = Lab(cue.scenario)

    def done_at(clock):
        lab.aim(clock)
        lab.race.work()
        return task.done(lab, cue)

    assert not done_at(60)
    lab.change(Change(wall=((3, 1),)))
    assert done_at(80)
    assert not done_at(0)
    lab.restart(agents=["sfw"])
    assert not done_at(80)
    lab.open(load_lesson(write('world = "graph"')).cue(0).scenario)
    assert not done_at(80)


@pytest.mark.parametrize(
    ("slide", "message"),
    [
        ('questoin = "?"', "unknown key 'questoin'; did you mean 'question'"),
        ('question = "?"', "a question and two to four options go together"),
        ('question = "?"\noptions = ["a", "b"]\nanswer = 3', "there is no option 3"),
        ("steps = 1\nepisode = 2", "only one of steps and episode"),
        ('agents = ["human"]\nsteps = 1', "does not pause"),
        ("steps = 1e3", "steps: expected a whole number"),
        ("steps = 99_000_000", "steps: expected a whole number <="),
        ("point = { at = [9, 9] }", "point: cell 9,9 is outside"),
        ("point = { at = [1, 1], number = 3 }", "exactly one of at, edge and number"),
        ("point = [{ at = [1, 1], agent = 3 }]", "point: there is no agent 3"),
        ('task = { text = "", goal = "cost = 4", sliders = ["slpi"] }', "did you mean 'slip'"),
        ("focus = 3", "there is no agent 3"),
        ('tool = "wal"', "did you mean 'wall'"),
        ('show = ["Vlaues"]', "did you mean 'Values'"),
        ('agents = ["sfww"]', "did you mean 'sfw'"),
        ('world = "maez"', "did you mean 'maze'"),
        ("changes = [{ wall = [[9, 9]] }]", "change 1: "),
        ("changes = [{ set = { epsilom = 0 } }]", "change 1: "),
        ('expect = "wastes > 0"', "did you mean 'waste"),
        ('expect = "waste"', "expected a comparison"),
        ('expect = "sfw.waste > 0"', "unknown agent 'sfw'"),
        ('expect = "visits > 0"', "write visits(place)"),
        ("expect = \"open('x').read() > 0\"", "is not a number or a measure"),
        ('expect = "2 ** 9 ** 9 ** 9 > 0"', "is not a number or a measure"),
        (f'expect = "{"(" * 300}"', "past the limit"),
        ('until = "over_seeds(cost) > 1"', "over_seeds can stand only in expect"),
        ('task = { text = "Do." }', "task: missing the key goal"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_slide(write, slide, message):
    path = write("", slide)
    assert is_lesson(path)
    with pytest.raises(InputError, match=rf"mine\.toml: slide 2: .*{re.escape(message)}"):
        load_lesson(path)


@pytest.mark.parametrize(
    ("slide", "message"),
    [
        ("episode = 1", "episode 1 is over"),
        ("changes = [{ episode = 2, wall = [[3, 1]] }]", "already reached"),
        ("changes = [{ step = 8, wall = [[3, 1]] }]", "already reached"),
        ('until = "cost = 5"', "does not come true"),
        ('until = "at([9, 9]) = 1"', "at([9, 9])"),
    ],
)
def test_a_slide_that_cannot_be_played_says_why(write, slide, message, monkeypatch):
    monkeypatch.setattr("engine.lessons.lesson.MAX_STEPS_UNTIL", 50)
    with pytest.raises(InputError, match=rf"slide 2: .*{re.escape(message)}"):
        load_lesson(write("steps = 8", slide)).cue(1)


def test_any_claim_gives_an_answer_or_a_message(write):
    dice = random.Random(0)
    arguments = ["1", "0", "-1", "[2, 1]", "[0, 99]", "'values'", "'Plan'", "'13'", "''", "9" * 60]

    def term():
        call = f"({', '.join(dice.choices(arguments, k=dice.randrange(3)))})"
        measure = dice.choice(["", "ql.", "agent1."]) + dice.choice([*MEASURES]) + call
        return dice.choice([measure, measure, dice.choice(arguments)])

    answered = 0
    for world in "maze", "graph":
        lesson = load_lesson(
            write("steps = 300", head=f'agents = ["sfw", "ql"]\nworld = "{world}"\n')
        )
        specs = [lane.run.spec for lane in lesson.cue(0).last]
        for _ in range(3000):
            text = f"{term()} {dice.choice('+-*/')} {term()} {dice.choice('<=>')} 1"
            with suppress(InputError):
                answered += Claim(text, specs).holds(lesson.cue(0).scene) in (True, False)
    assert answered > 200


def test_a_lesson_never_runs_a_python_file(write, tmp_path):
    code, mark = tmp_path / "mine.py", tmp_path / "ran"
    code.write_text(f"open({str(mark)!r}, 'w').close()")
    agents = f"agents = ['{code}']\n"
    (tmp_path / "base.toml").write_text(agents + '[world]\nmaze = "SG"')
    for slide, head in [
        ("", 'world = "base.toml"\n'),
        ('world = "base.toml"', HEAD),
        (agents, HEAD),
        ("", agents + 'world = "graph"\n'),
    ]:
        with pytest.raises(InputError, match="never runs a Python file"):
            load_lesson(write(slide, head=head))
        assert not mark.exists()


def test_files_as_people_save_them(write):
    path = write('show = ["best ROUTE "]\ntool = "Wall"\nepisode = 1\nexpect = " Oracle.Cost=4"')
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    (slide,) = load_lesson(str(path)).slides
    assert (slide.show, slide.tool, check_lesson(path)) == (("Best route",), "wall", [])


def test_names(tmp_path):
    assert load_lesson("Lesson:2") is load_lesson("one-update") is bundled_lessons()["one-update"]
    (tmp_path / "plain.toml").write_text(HEAD)
    others = ["maze:2", "graph-drop", tmp_path, tmp_path / "plain.toml", tmp_path / "none.toml"]
    assert not any(map(is_lesson, others))
    with pytest.raises(InputError, match="lesson:1 to"):
        load_lesson("lesson:99")
    with pytest.raises(InputError, match="did you mean 'one-update'"):
        load_lesson("one-updat")


def test_the_manuals_example_passes_and_it_lists_every_measure(tmp_path):
    manual = MANUAL.read_text("utf-8")
    (tmp_path / "example.toml").write_text(
        re.search(r"```toml\n(.*?)```", manual, re.S)[1], "utf-8"
    )
    assert check_lesson(tmp_path / "example.toml") == []
    assert [name for name in MEASURES if not re.search(rf"`{name}[`(]", manual)] == []


def test_skipped_steps_are_taken_before_the_slide_begins(write):
    path = write("steps = 2", 'skip = 6\nsteps = 4\nexpect = ["episode = 3", "episodes = 1"]')
    assert spans(load_lesson(path)) == [(0, 2), (8, 12)]
    assert check_lesson(path) == []


def test_claims_name_the_move_that_an_agent_picks_and_the_best_ones(write):
    true = "picks([1, 1], 'right') = 1", "is_best([1, 2], 'up') + is_best([1, 2], 'right') = 2"
    false = "picks([1, 1], 'down') = 1", "is_best([1, 1], 'down') = 1", "wrong_moves > 0"
    faults = check_lesson(write(f"steps = 1\nexpect = {json.dumps([*true, *false])}"))
    assert [claim for claim in (*true, *false) if any(claim in x for x in faults)] == [*false]
