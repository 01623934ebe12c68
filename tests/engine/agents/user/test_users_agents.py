"""A student's file, as students really write it."""

import random
import re
import sys
import threading
from textwrap import dedent

import numpy as np
import pytest

from engine import InputError, Run, UntrustedError, load, paper_graph, paper_maze
from engine.agents.catalog import agent_file, parse_spec, relocated, reread
from engine.agents.user import guest
from engine.bundled import ASSETS
from engine.formats.mazes.text import read_maze_text

EXAMPLE = str(ASSETS / "agents" / "my_agent.py")
CORRIDOR = read_maze_text("S.G")


@pytest.fixture
def written(tmp_path):
    def write(source, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(dedent(source).lstrip("\n"), encoding="utf-8")
        return str(path)

    return write


def acting(body, head=""):
    """The body is line 4."""
    return f"{head}# line 1\nclass Mine:\n    def act(self, state, actions):\n        {body}\n"


def steps(run, episodes=5):
    return run.play(episodes)["steps"].tolist()


def test_the_example_learns_the_cheapest_route():
    episodes = Run(paper_graph(), f"{EXAMPLE}:epsilon=0.1").play(200)
    assert episodes["greedy_cost"][-1] == 4


def test_it_hears_plain_values(written, capsys):
    file = written("""
        class Mine:
            heard = []
            def act(self, state, actions):
                self.heard.append((state, actions))
                return 1
            def learn(self, *step):
                self.heard.append(step)
            def end(self, outcome):
                print(self.heard, outcome)
    """)
    Run(CORRIDOR, file).play(1)
    assert capsys.readouterr().err.strip() == (
        "[(0, [0, 1, 2, 3]), (0, 1, 1.0, 1, ''), (1, [0, 1, 2, 3]), (1, 1, 1.0, 2, 'target')]"
        " target"
    )


def test_action_numbers_last_when_a_graph_grows(written):
    run = Run(paper_graph(), written(acting("return {0: 0, 1: 1, 5: 1, 11: 1}[state]")))
    assert run.play(1)["cost"] == 4
    run.edit(nodes=[["new", 0, 0]], connect=[["1", "new", 1], ["2", "new", 1]], cut=[["1", "5"]])
    assert run.play(1)["cost"] == 4


DRAWS = {
    "random": ("import random", "random.choice(actions)"),
    "from random": ("from random import choice", "choice(actions)"),
    "numpy": ("import numpy as np", "np.random.choice(actions)"),
    "generator": ("import numpy as np; rng = np.random.default_rng()", "rng.choice(actions)"),
}


@pytest.mark.parametrize(("head", "draw"), DRAWS.values(), ids=DRAWS)
def test_episodes_depend_on_the_seed_alone(written, head, draw):
    file, world = written(acting(f"return {draw}", head)), paper_graph()
    alone = steps(Run(world, file, seed=1))
    run, other = Run(world, file, seed=1), Run(world, file, seed=1)
    while run.finished < 5:
        run.step()
        other.step(2)
        random.random(), np.random.random()
    assert run.episodes["steps"].tolist() == alone != steps(Run(world, file, seed=2))
    assert steps(run.copy()) == steps(run)


def test_the_callers_random_state_is_left_alone(written):
    file = written(acting("return random.choice(actions)", "import random; random.seed(1)"))
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.default_rng
    Run(paper_graph(), file).play(3)
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), np.random.default_rng)


def test_threads_do_not_disturb_each_other(written):
    file = written(acting("return random.choice(actions)", "import random"))
    results = {}

    def play(seed):
        results[seed] = steps(Run(paper_graph(), file, seed=seed), 60)

    threads = [threading.Thread(target=play, args=(seed,)) for seed in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {seed: steps(Run(paper_graph(), file, seed=seed), 60) for seed in range(3)}


def test_tables_in_globals_and_classes_rewind_and_are_not_shared(written):
    file = written("""
        import random
        calls = 0
        class Base:
            visits = {}
        class Mine(Base):
            def __init__(self):
                self.pick, self.module = random.choice, random
            def act(self, state, actions):
                global calls
                calls += 1
                self.visits[state] = self.visits.get(state, 0) + 1
                return actions[(calls + self.visits[state] + self.pick([0, 1])) % len(actions)]
    """)
    run = Run(paper_graph(), file)
    first = steps(run)
    earlier = run.copy()
    assert steps(run, 20) == steps(earlier, 20)
    assert steps(Run(paper_graph(), file)) == first
    assert not run.agent.fault


def test_size_follows_what_it_stores(written):
    body = "self.table = np.ones(10**6); return 1"
    run = Run(CORRIDOR, written(acting(body, "import numpy as np")))
    run.step()
    assert 8e6 <= run.agent.size() < 2e7


def test_prints_go_to_standard_error(written, capsys):
    file = written(acting("sys.stdout.write('act'); return 1", "import sys; print('import')"))
    Run(CORRIDOR, file).play(1)
    sys.stdout.write("ours\n")
    out, err = capsys.readouterr()
    assert out == "ours\n"
    assert "import" in err and "actact" in err


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return {}[state]", "mine.py, line 4: KeyError: 0"),
        ("raise SystemExit(3)", "mine.py, line 4: SystemExit: 3"),
        ("return __import__('random').choice([])", "mine.py, line 4: IndexError"),
        ("return self.act(state, actions)", "mine.py, line 4: RecursionError"),
        ("return 4", "mine.py, line 3: act returned 4, and it must return one of [0, 1, 2, 3]"),
        ("return -1", "mine.py, line 3: act returned -1"),
        ("return 'up'", "mine.py, line 3: act returned 'up'"),
        ("return 1.0", "mine.py, line 3: act returned 1.0"),
        ("pass", "mine.py, line 3: act returned None"),
        ("actions.append(9); return 9", "mine.py, line 3: act returned 9"),
        ("while True: state += 1", "mine.py, line 4: it was still here after 0.5 seconds"),
    ],
)
def test_a_failure_names_its_line_and_the_agent_waits(written, monkeypatch, body, message):
    monkeypatch.setattr(guest, "CALL_SECONDS", 0.5 if "while" in body else 60)
    run = Run(CORRIDOR, written(acting(body)))
    for go_on in run.play, run.step:
        with pytest.raises(InputError, match=re.escape(message)):
            go_on(3)
    assert run.agent.fault.startswith(message) and len(run.episodes) == 0


def test_a_method_with_the_wrong_arguments_is_named(written):
    run = Run(CORRIDOR, written(acting("return 1\n    def learn(self, reward): pass")))
    with pytest.raises(InputError, match=r"mine.py, line 5: TypeError: Mine.learn\(\) takes 2"):
        run.play(1)


def test_rewinding_goes_back_to_before_a_failure(written):
    run = Run(CORRIDOR, written(acting("return [1][state]")))
    earlier = run.copy()
    with pytest.raises(InputError):
        run.play(1)
    assert run.agent.fault and not earlier.agent.fault


def test_what_cannot_be_copied_stops_the_copy_alone(written):
    run = Run(CORRIDOR, written(acting("self.later = (a for a in actions); return 1")))
    run.play(1)
    assert "cannot be copied" in run.copy().agent.fault
    assert steps(run, 1) == [2]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\nclass Mine\n", "mine.py, line 2: SyntaxError"),
        ("x = 1\nimport no_such_module\n", "mine.py, line 2: ModuleNotFoundError"),
        ("import sys\nsys.exit()\n", "mine.py, line 2: SystemExit"),
        ("def act(state, actions): pass\n", "mine.py: it defines no class with a method act"),
        ("class A:\n def act(): pass\nclass B:\n def act(): pass", "A and B each have"),
        ("from engine import AGENTS\nclass A(AGENTS['q']): pass", "must be a plain class"),
        ("\0", "mine.py"),
    ],
)
def test_a_file_that_cannot_be_imported_is_bad_input(written, source, message):
    with pytest.raises(InputError, match=message):
        parse_spec(written(source))


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py: cannot read it"):
        parse_spec(str(tmp_path / "absent.py"))


def test_parameters_reach_it_and_the_spec_round_trips(written):
    source = """
        from dataclasses import dataclass
        from engine import choice, parameter, switch
        @dataclass
        class Mine:
            N: int = parameter(1, 0, 3, "The move")
            mood: str = choice(("calm", "bold"), "Its mood")
            sure: bool = switch(False, "Whether it is sure")
            def act(self, state, actions):
                assert (self.mood, self.sure) == ("bold", True)
                return self.N
    """
    spec = parse_spec(written(source, "a, b=c/My Agent.PY") + ":n=0, mood=Bold,sure=true")
    assert parse_spec(spec.text()) == spec == parse_spec(spec.text(with_defaults=True))
    run = Run(CORRIDOR, spec.text())
    run.step(3)
    run.tune(N=1)
    assert steps(run, 1) == [5]
    with pytest.raises(InputError, match="N must be a whole number from 0 to 3"):
        run.tune(N=7)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("mine.py", "mine.py"),
        (" mine.py : a=1,b=2", "mine.py"),
        (r"C:\Users\me\mine.py:a=1", "mine.py"),
        ("week 1, old.py:x/mine.py", "mine.py"),
        ("sfw", None),
        ("ql:alpha=0.5", None),
    ],
)
def test_a_spec_names_a_file_or_not_by_its_text_alone(text, ending):
    file = agent_file(text)
    assert file is None if ending is None else str(file).endswith(ending)


def test_a_spec_is_relocated_with_its_settings(tmp_path):
    assert relocated("sub/mine.py:a=1", tmp_path) == f"{tmp_path / 'sub' / 'mine.py'}:a=1"
    assert relocated("ql:alpha=1", tmp_path) == "ql:alpha=1"


def test_a_file_is_read_again_on_request_only(written):
    file = written(acting("return 1"))
    assert steps(Run(CORRIDOR, file), 1) == [2]
    written(acting("return 0"))
    assert steps(Run(CORRIDOR, file), 1) == [2]
    reread(file)
    assert steps(Run(CORRIDOR, file, max_steps=9), 1) == [9]


def test_each_student_gets_the_helper_beside_their_file(written):
    for student, move in ("ann", 1), ("bo", 0):
        written(f"MOVE = {move}", f"{student}/helper_of_mine.py")
        file = written(acting("return MOVE", "from helper_of_mine import MOVE"), f"{student}/a.py")
        assert steps(Run(CORRIDOR, file, max_steps=9), 1) == [2 if move else 9]


def test_looking_changes_nothing_even_if_its_methods_do(written):
    file = written("""
        import random
        class Mine:
            looks = 0
            def act(self, state, actions):
                return actions[(self.looks + random.randrange(4)) % len(actions)]
            def value(self, state):
                self.looks += random.randrange(1, 3)
                return 1 / state
            def explain(self, state, action):
                self.looks += 1
                return "Because.\\nAnd so."
    """)
    run = Run(paper_maze(), file)
    for _ in range(20):
        explanation = run.explained_step()[2]
        [values] = [overlay.make() for overlay in run.agent.overlays()]
    assert (explanation.reason, explanation.update) == ("Because.", ["And so."])
    assert values.label.startswith("mine.py, line 8: ZeroDivisionError")
    assert steps(run, 2) == steps(Run(paper_maze(), file), 2)


def test_a_scenario_runs_its_agent_only_when_trusted(written, capsys):
    file = written(acting("return 1", "print('imported')"), "class/mine.py")
    written('agents = ["mine.py"]\n[world]\nmaze = "S.G"', "class/base.toml")
    scenario = written('[world]\nbase = "class/base.toml"', "top.toml")
    with pytest.raises(UntrustedError) as refusal:
        load(scenario)
    assert [str(each) for each in refusal.value.files] == [file]
    assert capsys.readouterr().err == ""
    assert steps(load(scenario, trust=True).run(), 1) == [2]
