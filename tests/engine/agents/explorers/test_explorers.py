"""R-max, MBIE-EB and PSRL against plain value iteration, scipy and the published figures."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy import stats

from engine import Change, Maze, Outcome, Run, load, load_world, paper_maze
from engine.agents.counts import CountModel
from engine.agents.explorers.psrl import gamma_variate
from engine.compiled import Rng
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.scores import score

pytestmark = pytest.mark.long

EXPLORERS = "r-max", "mbie-eb", "psrl"
RIVER = load_world("river-swim")


def watched(agent, steps):
    """The run, and what each move led to and paid, as seen from outside."""
    run, seen = Run(RIVER, agent), defaultdict(list)
    for _ in range(steps):
        run.step()
        seen[run.walk.last_action].append((run.walk.state, -run.walk.last_cost))
    return run, seen


def iterated(q_of):
    values = np.zeros(6)
    for _ in range(400):
        q = np.array([q_of(action, values) for action in range(12)])
        values = q.reshape(6, 2).max(axis=1)
    return q


@pytest.mark.parametrize("steps", [30, 400])
@pytest.mark.parametrize(
    ("agent", "m", "beta"), [("r-max:m=8", 8, 0), ("mbie-eb:beta=0.2", 1, 0.2)]
)
def test_its_q_solves_the_papers_equation(agent, m, beta, steps):
    run, seen = watched(agent, steps)

    def q_of(action, values):
        if len(results := seen[action]) < m:
            return 10_000 / (1 - 0.95)
        expected = sum(reward + 0.95 * values[ahead] for ahead, reward in results) / len(results)
        return min(expected + beta * 10_000 / len(results) ** 0.5, 10_000 / (1 - 0.95))

    met = run.walk.seen[RIVER.dynamics.origin]
    assert run.agent.q[met] == pytest.approx(iterated(q_of)[met], abs=150)


def test_psrl_solves_the_world_that_it_drew_and_draws_from_the_dirichlet():
    run, seen = watched("psrl:prior=1,period=10", 600)
    mind = run.agent

    def q_of(action, values):
        ahead = sum(
            mind.chance[b] * values[mind.counts.successor[b]] for b in mind.branches(action)
        )
        leap = mind.leap_chance[action] * values[mind.leap_to[action]]
        return mind.reward[action] + 0.95 * (ahead + leap)

    assert run.walk.seen.all() and mind.q == pytest.approx(iterated(q_of), abs=150)
    branch, draws = mind.branches(3)[0], []
    for _ in range(1000):
        mind.draw_move(3)
        draws.append(mind.chance[branch])
    times = sum(ahead == mind.counts.successor[branch] for ahead, _ in seen[3])
    assert stats.kstest(draws, stats.beta(times, len(seen[3]) - times + 1).cdf).pvalue > 0.01


@pytest.mark.parametrize("shape", [0.05, 0.7, 1, 3.5, 400])
def test_gamma_variates(shape):
    rng = Rng(1)
    draws = [gamma_variate(rng, shape) for _ in range(2000)]
    assert stats.kstest(draws, stats.gamma(shape).cdf).pvalue > 0.01


def test_the_counts_agree_with_a_plain_log_whatever_is_forgotten():
    dice, world = random.Random(0), paper_maze(1, 4, 4)
    counts, log = CountModel(world.states, world.actions), defaultdict(list)
    counts.make_room(world)
    for _ in range(3000):
        action, ahead, cost = dice.randrange(10), dice.randrange(5), dice.random()
        if dice.random() < 0.1:
            counts.forget(action)
            log[action].clear()
        else:
            counts.record(action, cost, ahead, 0, 0.0)
            log[action].append((ahead, cost))
    into = Counter()
    for state in range(5):
        branch = counts.first_in[state]
        while branch >= 0:
            into[counts.action[branch], state] += counts.count[branch]
            branch = counts.next_in[branch]
    assert into == Counter((action, ahead) for action in log for ahead, _ in log[action])
    assert counts.branches <= 50
    for action in (action for action in log if log[action]):
        costs = [cost for _, cost in log[action]]
        moments = counts.mean_cost[action], counts.variance[action]
        assert moments == pytest.approx((np.mean(costs), np.var(costs)))


@pytest.mark.parametrize(
    ("family", "agent", "runs", "least"),
    [
        ("river-swim", "r-max:m=16", 50, 2.94e6),
        ("river-swim", "mbie-eb:beta=0.1", 50, 3.15e6),
        ("river-swim", "psrl", 50, 2.7e6),
        ("six-arms", "r-max:m=4", 100, 2.2e6),
        ("six-arms", "mbie-eb:beta=1.5", 200, 9e6),
    ],
)
def test_the_total_reward_in_strehl_and_littmans_problems(family, agent, runs, least):
    scenarios = map(LEAGUE_FAMILIES[family].scenario, range(1, runs + 1))
    assert np.mean([score(agent, scenario).reward for scenario in scenarios]) > least


@pytest.mark.parametrize("agent", EXPLORERS)
def test_it_finds_the_treasure_of_a_sea_where_one_way_in_a_million_does(agent):
    outcomes = Run(load_world("sea@20"), agent).play(300)["outcome"]
    assert (outcomes[-100:] == Outcome.TARGET).mean() > 0.9


@pytest.mark.parametrize("agent", EXPLORERS)
@pytest.mark.parametrize("name", ["russell-norvig", "book-grid", "teleports"])
def test_its_regret_dies_away(agent, name):
    regret = Run(load_world(name), agent, max_steps=200).play(1500)["regret"]
    assert regret[-300:].mean() < 0.2 * regret[:30].mean()


@pytest.mark.parametrize("agent", ["r-max:m=1", "mbie-eb:beta=0.3"])
def test_only_by_forgetting_does_it_find_a_shortcut(agent):
    scenario = load("shortcut-maze").with_agents([agent, f"{agent},forget=0.001"])
    never, soon = (scenario.run(lane).step(6000)["cost"].min() for lane in (0, 1))
    assert (never, soon) == (16, 10)


@pytest.mark.parametrize("agent", EXPLORERS)
def test_with_no_way_out_it_searches_until_there_is_one(agent):
    changes = [Change(episode=20, targets=()), Change(episode=22, targets=[(2, 4)])]
    run = Run(Maze.empty(5, 5).edited(Change(trap=[(5, 1)])), agent, changes=changes, max_steps=500)
    assert run.play(60)["cost"][-10:].min() == 4


def test_a_reward_that_an_edit_brings_raises_its_hopes_only_once_it_is_met():
    run = Run(Maze.empty(4, 1).edited(Change(discount=0.9)), "r-max")
    run.play(5)
    run.edit(rewards=[(2, 1, 6)])
    assert run.agent.largest_reward == 0
    run.step(5)
    assert run.agent.optimism == pytest.approx((6 - 1) / (1 - 0.9))
