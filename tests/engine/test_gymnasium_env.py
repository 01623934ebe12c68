import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import CliffWalkingEnv
from gymnasium.utils.env_checker import check_env

from engine import (
    Change,
    Edit,
    Graph,
    InputError,
    Run,
    Scenario,
    Table,
    load,
    load_world,
    paper_graph,
)
from engine.formats.mazes.text import read_maze_text
from engine.gymnasium_env import WanderlabEnv

UP, RIGHT, DOWN, LEFT = range(4)
FORK = Graph.from_edges(
    [("s", "a", 2), ("s", "g", 7), ("a", "g", 2)], start="s", targets=["g"], directed=True
)
GROWING = Scenario(
    FORK, changes=(Change(episode=2, nodes=(("n", 0, 0),), connect=(("s", "n", 1), ("n", "g", 1))),)
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("world", ["maze:8", "graph-drop", "cliff", "blocking-maze", GROWING])
def test_it_passes_check_env(world):
    check_env(gymnasium.make("Wanderlab-v0", world=world).unwrapped)


def test_the_cliff_is_gymnasiums_own():
    ours, theirs = WanderlabEnv("cliff"), CliffWalkingEnv()
    assert ours.reset(seed=0)[0] == theirs.reset(seed=0)[0]
    arrivals = 0
    for action in np.random.default_rng(0).choice(4, 5000, p=[0.3, 0.45, 0.2, 0.05]):
        step = ours.step(action)
        assert step[:4] == theirs.step(action)[:4]
        if step[2]:
            arrivals += 1
            assert ours.reset()[0] == theirs.reset()[0]
    assert arrivals > 10


def test_it_logs_the_episodes_of_a_run_with_the_same_moves():
    scenario = load("blocking-maze")
    run = Run(scenario.world, "random", changes=scenario.changes, max_steps=400)
    env, wastes = WanderlabEnv(scenario, max_steps=400), []
    env.reset()
    for _ in range(3000):
        run.step()
        _, _, terminated, truncated, info = env.step(run.walk.last_action % 4)
        if terminated or truncated:
            wastes.append(info["waste"])
            env.reset()
    assert wastes == run.episodes["waste"].tolist()
    assert set(run.episodes["optimum"]) == {10, 16}


def test_terminated_is_not_truncated():
    env = WanderlabEnv(read_maze_text("HSG"), reward="goal", max_steps=1)
    for action, expected in (RIGHT, (2, 1, True, False)), (LEFT, (0, -1, True, False)):
        env.reset()
        assert env.step(action)[:4] == expected
    env.reset()
    assert env.step(UP)[:4] == (1, 0, False, True)


def test_a_trap_is_not_the_cheap_way_out():
    env = WanderlabEnv(read_maze_text("HS999G"))
    assert env.step(LEFT)[1] < -28


def test_a_masked_action_is_a_bump():
    env = WanderlabEnv(FORK, max_steps=3)
    assert env.step(0)[4]["action_mask"].tolist() == [1, 0]
    assert env.step(1)[:4] == (1, -2, False, False)
    *_, truncated, info = env.step(1)
    assert truncated and info["waste"] == 6 + 4
    with pytest.raises(InputError, match="from 0 to 1"):
        env.step(2)


def test_changes_follow_the_episodes_and_a_seed_starts_over():
    env = WanderlabEnv(GROWING)
    assert (env.observation_space.n, env.action_space.n) == (4, 3)
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 0]
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 0]
    env.step(0)
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 1]  # an abandoned episode counts
    assert [env.step(action)[:3] for action in (2, 0)] == [(3, -1, False), (2, -1, True)]
    env.reset(seed=0)
    assert env.action_masks().tolist() == [True, True, False]


def test_a_target_under_its_feet_ends_the_episode():
    env = WanderlabEnv(Scenario(paper_graph(), changes=(Change(step=2, targets=("2",)),)))
    assert env.step(0)[:3] == (1, -1, False)
    assert env.step(0)[:3] == (1, 0, True)


LAKE = read_maze_text("S...\n.H.H\n...H\nH..G").edited(Edit(slip=0.2))
FORCED = Table.from_transitions(
    [("a", "x", "b", 1, -1), ("a", "y", "b", 1, -1), ("b", "x", "c", 1, -100)]
).edited(Edit(discount=0.9))
UNDER_CHANCE = ["book-grid", "teleports", "river-swim", "deep-sea", LAKE, FORCED]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("world", [*UNDER_CHANCE, "cliff", FORK])
def test_its_table_has_the_value_of_the_world(world):
    env = gymnasium.make("Wanderlab-v0", world=world).unwrapped
    check_env(env)
    values = np.zeros(len(env.P))
    for _ in range(500):
        values = [
            max(
                sum(p * (r + env.discount * values[to] * (not done)) for p, to, r, done in ways)
                for ways in actions.values()
            )
            for actions in env.P.values()
        ]
    optimum = env.run.world.optimum
    assert -env.initial_state_distrib @ values == pytest.approx(optimum)
    assert load_world(env).optimum == pytest.approx(optimum)


@pytest.mark.parametrize("world", UNDER_CHANCE)
def test_its_steps_follow_its_table_and_its_seed(world):
    def walk(seed):
        env, steps = WanderlabEnv(world), []
        state, _ = env.reset(seed=seed)
        for action in np.random.default_rng(0).integers(env.action_space.n, size=300):
            step = env.step(action)
            assert pytest.approx(step[:3]) in [way[1:] for way in env.P[state][action]]
            steps.append(step[:3])
            state = env.reset()[0] if step[2] or step[3] else step[0]
        return steps

    assert walk(1) == walk(1)
    assert (walk(1) != walk(2)) == WanderlabEnv(world).run.world.has_chance


def test_with_no_ending_it_is_truncated_and_goes_on():
    env = WanderlabEnv("river-swim")
    assert {env.reset(seed=0)[0], *(env.reset()[0] for _ in range(30))} == {1, 2}
    steps = [env.step(1) for _ in range(100)]
    assert [step[2:4] for step in steps] == [(False, False)] * 99 + [(False, True)]
    assert env.reset()[0] == steps[-1][0]
