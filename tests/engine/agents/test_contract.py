"""What every agent must do, in mazes, graphs and tables, with chance and without."""

import itertools
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from engine import AGENTS, Change, Graph, Maze, Outcome, Run, load_world, paper_graph, paper_maze
from engine.agents.agent import Told
from engine.agents.catalog import parse_spec
from engine.agents.insight import ActionHeat, Arrows, Chain, Flow, Focus, Fog, Heat, Marks, Regions
from engine.agents.tabular.learner import Learner
from engine.bundled import ASSETS
from engine.compiled import NONE, Compiled
from engine.compiled.structs import fields
from engine.formats.mazes.text import read_maze_text
from engine.simulation.loop import greedy_cost

VARIANTS = [
    "q:selection=ucb,reward=goal,gamma=0.9,optimism=1",
    "expected-sarsa:selection=softmax,temperature=0.5,decay=0.05",
    "sarsa-lambda:selection=ucb,trace=1",
    "scout:headings=no",
    "scout:budget=1,suspicion=1000",
    "entropy:period=3",
    "planner:discount=0.7,dial=origin",
    "planner:method=from-zero,sweeps=3",
    "policy-iteration:update=in-place,evaluation=1",
]
EXAMPLE = pytest.param(str(ASSETS / "agents" / "my_agent.py"), id="my_agent.py")
LEARNING = [name for name in AGENTS if name not in ("human", "random")]
WORLDS = {"maze": paper_maze(3, 8, 8), "graph": paper_graph()}

every_agent = pytest.mark.parametrize("agent", [*LEARNING, "random", *VARIANTS, EXAMPLE])
both_worlds = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


def random_edits(world, seed, count=12, every=25):
    """Timed edits of every kind, each valid in the world that those before it have left."""
    dice, changes = random.Random(seed), []
    for number in range(1, count + 1):
        a, b = (world.place(state) for state in dice.sample(range(world.states), 2))
        options = [{kind: (a,)} for kind in ("wall", "clear", "trap", "targets")] + [{"start": a}]
        if isinstance(world, Maze):
            options += [{"mud": ((*a, dice.randint(2, 9)),)}]
        else:
            edge, new = dice.randrange(len(world.tails)), f"new {number}"
            ends = world.place(world.tails[edge]), world.place(world.heads[edge])
            grown = {"nodes": ((new, 0, number),), "connect": ((a, new, 1), (new, b, 0.5))}
            options += [grown] * 4 + [{"connect": ((a, b, dice.choice([0, 1, 7])),)}] * 2
            options += [{"cut": (ends,)}, {"costs": ((*ends, 9),)}, {"remove": (a,)}]
        changes.append(Change(step=number * every, **dice.choice(options)))
        world = world.edited(changes[-1])
    return changes


def rule_edits(world, seed, count=8, every=25):
    """Timed edits that turn chance and rewards on and off, and may leave no ending or a flaw."""
    dice, changes = random.Random(seed), []
    for number in range(1, count + 1):
        a, b = (world.place(state) for state in dice.sample(range(world.states), 2))
        options = [{"noise": 3}, {"starts": (a, b)}, {"targets": ()}, {"targets": (a,)}]
        options += [{"rewards": ((a, 9),)}, {"trap": (a,)}, {"trap": (a,), "worth": ((a, 5),)}]
        options += [{"discount": 0.9}, {"discount": 1}]
        sure = {"noise": 0, "discount": 1, "start": a, "clear": (*world.rules.rewards,)}
        if "slip" in world.edits:
            options += [{"slip": 0.5}] * 3 + [{**sure, "slip": 0}] * 3
        if isinstance(world, Maze):
            options += [{"step_reward": 0}, {"wind": ((*a, 1, -1),)}, {"portals": ((*a, *b, 0),)}]
        elif isinstance(world, Graph):
            new = f"new {number}"
            options += [{"nodes": ((new, 0, number),), "connect": ((a, new, 0), (new, b, 1))}] * 2
        changes.append(Change(step=number * every, **dice.choice(options)))
        world = world.edited(changes[-1])
    return changes


CHANCY = {
    "maze": paper_maze(3, 5, 5),
    "graph": paper_graph().edited(Change(slip=0.3, noise=2)),
    "rewards": load_world("russell-norvig"),
    "free": load_world("frozen-lake"),
    "endless table": load_world("river-swim"),
    "flaw": load_world("teleports").edited(Change(discount=1)),
}


def chancy_run(world, agent, seed):
    return Run(world, agent, seed=seed, changes=rule_edits(world, seed), max_steps=40)


def stepped(run, steps):
    """`step` refuses a world with a flaw, and the window does not."""
    return np.concatenate([*run.advance(clock=run.clock + steps)])


def edited_run(world, agent, seed):
    return Run(world, agent, seed=seed, changes=random_edits(world, seed), max_steps=60)


def moves(run):
    return run.clock - run.walk.thoughts


def trace(run):
    """Enough of a run to tell it from any other."""
    assert not run.agent.fault
    return run.episodes.tobytes(), run.walk.traffic.tobytes(), run.state, run.clock


@every_agent
@both_worlds
def test_a_seed_decides_the_run_whatever_the_batches(world, agent):
    whole, stepped = edited_run(world, agent, 1), edited_run(world, agent, 1)
    whole.step(500)
    for _ in range(500):
        stepped.step()
    assert trace(whole) == trace(stepped)
    assert whole.finished >= min(5, moves(whole) // 60)


@every_agent
@both_worlds
def test_a_copy_goes_on_alike_and_apart(world, agent):
    run = edited_run(world, agent, 2)
    run.step(110)
    twin = run.copy()
    assert twin.agent.size() > 0
    run.step(400)
    twin.step(400)
    assert trace(run) == trace(twin)


@every_agent
@both_worlds
def test_its_moves_are_legal_and_explained_and_looking_changes_nothing(world, agent):
    watched, unwatched = edited_run(world, agent, 3), edited_run(world, agent, 3)
    episodes = []
    for clock in range(320):
        if clock % 20 == 0:
            for overlay in watched.agent.overlays():
                check_layer(overlay, watched.world)
        truth, state = watched.world.dynamics, watched.state
        ended, step, explanation = watched.explained_step()
        episodes += ended["cost"].tolist()
        if step is None:
            assert explanation.thought if explanation else truth.ending[state] != Outcome.ONGOING
        else:
            assert truth.origin[step.action] == state and truth.present[step.action]
            check_explanation(explanation, step, truth)
    assert episodes == unwatched.step(320)["cost"].tolist()
    assert trace(watched)[1:] == trace(unwatched)[1:]


@every_agent
@both_worlds
def test_each_episode_logs_the_greedy_route_as_it_then_is(world, agent):
    run = edited_run(world, agent, 3)
    for _ in range(400):
        walked_in, changes = run.world, len(run.applied)
        ended = run.step()
        if len(ended) and len(run.applied) == changes:
            fresh = greedy_cost(run.agent, walked_in.dynamics, None)
            np.testing.assert_equal(ended["greedy_cost"][0], fresh)


@every_agent
@pytest.mark.parametrize("world", CHANCY.values(), ids=CHANCY)
def test_it_runs_under_any_rules_and_alike_when_watched(world, agent):
    watched, unwatched = chancy_run(world, agent, 3), chancy_run(world, agent, 3)
    for _ in range(10):
        stepped(watched, 22)
        check_fields(watched.agent)
        for overlay in watched.agent.overlays():
            check_layer(overlay, watched.world)
        for _ in range(3):
            truth, state = watched.world.dynamics, watched.state
            _, step, explanation = watched.explained_step()
            if step:
                assert truth.origin[step.action] == state and truth.present[step.action]
                check_explanation(explanation, step, truth)
    stepped(unwatched, 250)
    assert trace(watched) == trace(unwatched)


@pytest.mark.parametrize("agent", AGENTS)
def test_it_is_not_told_where_the_actions_of_a_table_lead(agent):
    mind = Run(CHANCY["endless table"], agent).agent
    assert Told.HEADINGS not in mind.told and mind.heading.tolist() in ([], mind.origin.tolist())


def test_an_agent_that_plans_routes_says_when_that_is_not_enough():
    run = Run(WORLDS["maze"], "sfw")
    run.step(5)
    assert not run.agent.caveat()
    run.edit(slip=0.1)
    assert "one result" in run.agent.caveat() and "cheapest" not in run.agent.caveat()
    run.edit(slip=0, discount=0.9)
    assert "one result" not in run.agent.caveat() and "cheapest" in run.agent.caveat()
    run.edit(discount=1, wind=((2, 2, 0, 1),))
    assert not run.agent.caveat()


def check_sums(lines):
    """Where "= a + b × c" is followed by "= d", the two agree to the digits shown."""
    for line, result in itertools.pairwise(lines):
        sides = [side.replace("×", "*").replace("−", "-") for side in (line, result)]
        if all(re.fullmatch(r"= [-+*() .\de]+", side) for side in sides):
            largest = max(map(float, re.findall(r"\d[\d.]*(?:e[-+]\d+)?", " ".join(sides))))
            left, right = (eval(side[2:]) for side in sides)
            assert left == pytest.approx(right, abs=0.03 * largest), (line, result)


def check_explanation(explanation, step, truth):
    check_sums(explanation.update)
    assert explanation.reason and explanation.explored in (True, False)
    assert all(isinstance(line, str) and "nan" not in line.split() for line in explanation.update)
    if chances := {choice.action: choice.chance for choice in explanation.choices}:
        assert sum(chances.values()) == pytest.approx(1) and min(chances.values()) >= 0
        assert chances[step.action] > 0
        assert all(truth.origin[action] == step.state for action in chances)


def check_layer(overlay, world):
    layer, states, actions = overlay.make(), (world.states,), (world.actions,)
    assert type(layer) is overlay.kind
    match layer:
        case ActionHeat(_, values):
            assert values.shape == actions and not np.isinf(values).any()
        case Heat(_, values, _):
            assert values.shape == states
        case Regions(labels, region):
            assert region.shape == states and NONE <= region.min() <= region.max() < len(labels)
        case Arrows(_, weights):
            assert weights.shape == actions and 0 <= weights.min() <= weights.max() <= 1 + 1e-9
        case Chain(_, chain):
            assert all(0 <= action < world.actions for action in chain)
        case Flow(_, crossings, _):
            assert crossings.shape == actions and not (crossings < 0).any()
        case Marks(_, moves, places):
            assert (moves.shape, places.shape) == (actions, states)
        case Focus(_, state):
            assert NONE <= state < world.states
        case Fog(_, hidden):
            assert hidden.shape == states
    for part in layer:  # the window may do as it likes with what it is given
        if isinstance(part, np.ndarray) and part.flags.writeable:
            part[:] = 1


@every_agent
@both_worlds
def test_it_survives_edits_and_growth_with_sound_arrays(world, agent):
    for seed in range(10, 16):
        run = edited_run(replace(world, trap_restarts=seed % 2 == 0, trap_cost=3.0), agent, seed)
        for _ in range(8):
            check_fields(run.agent)
            run.step(50)
        assert run.finished >= moves(run) // 60 and not run.agent.fault


def check_fields(owner):
    """Compiled code trusts the annotations, and checks nothing."""
    for name, kind in fields(type(owner)).items():
        value = getattr(owner, name)
        if isinstance(value, Compiled):
            check_fields(value)
        elif hasattr(kind, "dtype"):
            assert (value.dtype.name, value.ndim) == (str(kind.dtype), kind.ndim), name
            assert value.flags.c_contiguous, name


@pytest.mark.parametrize("agent", AGENTS)
def test_its_settings_round_trip_and_their_extremes_are_safe(agent):
    spec = parse_spec(agent)
    assert parse_spec(spec.text(with_defaults=True)) == spec
    for name, declared in spec.kind.parameters().items():
        others = (
            {declared.only_if[0]: declared.only_if[1].split("|")[0]} if declared.only_if else {}
        )
        for value in declared.choices or (declared.low, declared.high):
            run = Run(WORLDS["graph"], spec.updated({name: value, **others}).text(), max_steps=50)
            run.step(300)
            assert run.finished >= moves(run) // 50, (name, value)


def detour(scale):
    edges = [("s", "g", 6), ("s", "a", 1), ("a", "b", 1), ("b", "g", 1), ("s", "pit", 0.5)]
    edges = [(tail, head, cost * scale) for tail, head, cost in edges]
    graph = Graph.from_edges(edges, start="s", targets=["g"])
    return graph.edited(Change(trap=("pit",)))


DETOURS = {
    "maze": read_maze_text("HS9G\n#..."),
    "graph": detour(1),
    "tiny costs": detour(2**-30),
    "huge costs": detour(2**30),
}


@pytest.mark.parametrize("agent", LEARNING)
@pytest.mark.parametrize("world", DETOURS.values(), ids=DETOURS)
def test_exploring_enough_it_prefers_the_cheaper_route_to_the_shorter_and_to_a_trap(world, agent):
    specs = [agent]
    if issubclass(AGENTS[agent], Learner):  # given time, and enough exploring to try both routes
        patient = f"{agent}:alpha=0.05,selection=epsilon-greedy,epsilon=0.3,decay=0"
        specs = [f"{patient},reward=goal,gamma=0.8,optimism=1", f"{patient},reward=cost,gamma=1"]
    for spec in specs:
        greedy = Run(world, spec, max_steps=100).play(20_000)["greedy_cost"][-2000:]
        assert np.mean(greedy == world.optimum) > 0.5, spec


@pytest.mark.parametrize("agent", LEARNING)
def test_free_moves_do_not_keep_it_circling(agent):
    edges = [("s", "a", 0), ("a", "b", 0), ("b", "s", 0), ("b", "c", 1), ("c", "g", 1)]
    world = Graph.from_edges(edges, start="s", targets=["g"])
    episodes = Run(world, agent, max_steps=3000).play(100)
    assert (episodes["outcome"][-50:] == Outcome.TARGET).mean() > 0.9
