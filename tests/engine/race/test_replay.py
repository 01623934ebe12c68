"""However a state is reached, it is the state of a straight headless run."""

import random
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

import engine
from engine import AGENTS, Change, Graph, InputError, Scenario, Table
from engine.race import race as race_module
from engine.race.history import History, replays_alike
from engine.race.lab import Lab
from engine.race.race import Race
from engine.race.snapshots import Snapshots

DOINGS = ["step"] * 3 + ["edit", "edit", "stroke", "tune", "schedule", "move"]
DOINGS += ["rewind", "undo", "redo", "save", "restart"]


def headless(scenario, lane, clock):
    run, history = scenario.run(lane), History()
    for episodes in run.advance(clock=clock):
        history.add(episodes)
    return run, history


def assert_equals_headless(lab, scenario=None):
    lab.race.work()
    for index, lane in enumerate(lab.race.lanes):
        run, history = headless(scenario or lab.scenario, index, lab.race.clock)
        assert lane.history.checksum == history.checksum
        assert (lane.run.finished, lane.run.place) == (run.finished, run.place)
        assert lane.run.agent.rng.state == run.agent.rng.state
        assert lane.run.walk.cost == run.walk.cost
        assert lane.run.walk.rng.state == run.walk.rng.state
        assert lane.history.regret == pytest.approx(history.regret)


def random_edit(dice, world):
    def place():
        return world.place(dice.randrange(world.states))

    edits = [{"wall": (place(),)}, {"trap": (place(),)}, {"clear": (place(),)}]
    edits += [{"targets": (place(),)}, {"start": place()}]
    if isinstance(world, Graph):
        edge = dice.randrange(len(world.tails))
        ends = world.names[world.tails[edge]], world.names[world.heads[edge]]
        new = f"n{world.states}"
        edits += [{"costs": ((*ends, dice.choice([0.0, 0.5, 7.0])),)}, {"cut": (ends,)}]
        edits += [{"nodes": ((new, 5.0, 5.0),), "connect": ((new, place(), 1.0),)}]
        edits += [{"connect": ((place(), place(), 2.0),)}, {"remove": (place(),)}]
    else:
        edits += [{"mud": ((*place(), 4),)}, {"cut": (((2, 2), (2, 3)),)}]
    return dice.choice(edits)


def random_edit_of_any_kind(dice, world):
    """Two in three are of chance or rewards, and some take those away again."""

    def place():
        return world.place(dice.randrange(world.states))

    edits = [{"discount": dice.choice([0.9, 1.0])}, {"noise": dice.choice([0.0, 0.5])}]
    edits += [{"rewards": ((place(), dice.choice([-2, 0, 0.01])),)}, {"starts": (place(), place())}]
    edits += [{"worth": ((place(), dice.choice([-1, 3, "start"])),)}]
    edits += [{"trap_worth": dice.choice([-5, "start"])}, {"trap_restarts": dice.random() < 0.5}]
    if isinstance(world, Table):
        return dice.choice(
            [*edits, {"trap": (place(),)}, {"clear": (place(),)}, {"start": place()}]
        )
    if dice.random() < 1 / 3:
        return random_edit(dice, world)
    edits += [{"slip": dice.choice([0.0, 0.3])}, {"ice": ((place(), 0.5),)}]
    if isinstance(world, Graph):
        edge = dice.choice(np.flatnonzero(world.live))
        edits += [
            {"uncertain": ((world.names[world.tails[edge]], world.names[world.heads[edge]], 1.0),)}
        ]
    else:
        edits += [
            {"wind": ((place(), 0, -1),)},
            {"gusts": 0.4},
            {"portals": ((place(), *place(), -2),)},
        ]
        edits += [{"step_reward": dice.choice([-0.04, -1.0])}]
    return dice.choice(edits)


def random_setting(dice, lab):
    lane = dice.randrange(len(lab.race.lanes))
    declared = list(lab.race.lanes[lane].run.agent.parameters().values())
    if not declared:
        return None
    it = dice.choice(declared)
    value = dice.choice(it.choices or (it.default, max(it.low, min(it.high, 1))))
    return Change(agent=lane + 1, set={it.name: value})


@pytest.mark.parametrize("world", ["maze:3@6x6", "graph"])
@pytest.mark.parametrize("agent", AGENTS)
def test_any_mix_of_doings_equals_a_straight_replay(agent, world, tmp_path, monkeypatch):
    do_any_mix(agent, world, random_edit, tmp_path, monkeypatch)


CHANCY = ["russell-norvig", "graph", "river-swim", "maze:3@6x6", "teleports", "gym:FrozenLake-v1"]


@pytest.mark.parametrize(("agent", "world"), [*zip(AGENTS, cycle(CHANCY))])
def test_so_does_any_mix_with_chance_and_rewards(agent, world, tmp_path, monkeypatch):
    do_any_mix(agent, world, random_edit_of_any_kind, tmp_path, monkeypatch)


def do_any_mix(agent, world, random_edit, tmp_path, monkeypatch):
    monkeypatch.setattr(race_module, "_SNAPSHOT_EVERY", 0.0)
    dice = random.Random(f"{agent} {world}")
    lab = Lab(Scenario(engine.load_world(world), (agent, agent), seed=5, max_steps=60))
    for _ in range(70):
        run = lab.race.lanes[0].run
        doing = dice.choice(DOINGS)
        if doing == "step":
            lab.aim(lab.race.clock + dice.choice([1, 2, 30, 200]))
        elif doing in ("edit", "stroke"):
            lab.change(Change(**random_edit(dice, run.world)), continuing=doing == "stroke")
        elif doing == "tune" and (change := random_setting(dice, lab)):
            lab.change(change)
        elif doing == "rewind":
            lab.aim(dice.randint(0, lab.horizon))
        elif doing == "schedule":
            episode = max(lane.run.finished for lane in lab.race.lanes) + dice.randint(2, 5)
            lab.change(Change(episode=episode, **random_edit(dice, lab.scenario.world)))
        elif doing == "move":
            first = run.world.dynamics.first
            for action in range(first[run.state], first[run.state + 1])[-1:]:
                lab.move(run.world.action_name(action))
        elif doing == "save":
            before = lab.scenario
            engine.save(lab.race.saved(), tmp_path / "saved.toml")
            lab.open(engine.load(tmp_path / "saved.toml"))
            assert replays_alike(lab.scenario)
            assert_equals_headless(lab, before)
        elif doing in ("undo", "redo", "restart"):
            getattr(lab, doing)()
        assert_equals_headless(lab)


def test_an_agent_has_the_same_episodes_alone_and_in_a_race_at_any_stride():
    changes = (Change(step=300, wall=((2, 1),)), Change(episode=9, targets=((1, 16),)))
    scenario = Scenario(engine.paper_maze(4), ("sfw", "ql", "entropy"), seed=2, changes=changes)
    slow, fast = Race(scenario), Race(scenario)
    for clock in [*range(1, 400), *range(400, 20_001, 700)]:
        slow.seek(clock)
    fast.seek(20_000)
    for index, agent in enumerate(scenario.agents):
        _, alone = headless(replace(scenario, agents=(agent,)), 0, 20_000)
        assert alone.episodes > 10
        assert slow.lanes[index].history.checksum == alone.checksum
        assert fast.lanes[index].history.checksum == alone.checksum


def test_an_edit_in_the_past_drops_the_future_and_leaves_its_ghost():
    lab = Lab(Scenario(engine.paper_maze(1)))
    lab.aim(1500)
    lab.change(Change(wall=((2, 1),)))
    lab.aim(3000)
    lab.race.work()
    old_future = lab.race.lanes[0].history.checksum
    lab.aim(1000)
    lab.change(Change(wall=((3, 1),)))
    assert [(c.step, c.wall) for c in lab.scenario.changes] == [(1001, ((3, 1),))]
    assert [ghost.history.checksum for ghost in lab.ghosts] == [old_future]
    assert lab.horizon == 1000
    lab.undo()
    assert (lab.race.clock, lab.horizon) == (1000, 3000)
    assert [change.step for change in lab.scenario.changes] == [1501]


def test_a_refused_change_leaves_the_race_as_it_was():
    lab = Lab(Scenario(engine.paper_maze(1), ("sfw", "ql")))
    lab.aim(500)
    for change in Change(wall=((99, 1),)), Change(agent=2, set={"alpha": 7}), Change(episode=1):
        with pytest.raises(InputError):
            lab.change(change)
    assert (lab.scenario.changes, lab.race.clock, lab.can_undo) == ((), 500, False)
    assert_equals_headless(lab)


def test_a_restart_keeps_the_edited_world_the_settings_and_the_schedule():
    lab = Lab(Scenario(engine.paper_maze(1), ("ql",)))
    lab.aim(10)
    lab.change(Change(targets=((3, 1),)))
    lab.change(Change(agent=1, set={"alpha": 0.5}))
    lab.change(Change(episode=50, targets=((4, 1),)))
    lab.restart()
    assert (lab.scenario.world.optimum, lab.scenario.agents) == (2, ("ql:alpha=0.5",))
    assert [change.episode for change in lab.scenario.changes] == [50]


def test_a_file_whose_episodes_would_differ_is_found_out():
    race = Race(Scenario(engine.paper_maze(1)))
    race.seek(2000)
    assert replays_alike(race.saved())
    assert not replays_alike(replace(race.saved(), seed=1))


def test_the_history_sums_up_its_episodes_in_bounded_room():
    episodes = engine.Run(engine.paper_graph(), "entropy").play(5000)
    history = History()
    for part in np.array_split(episodes, 7):
        history.add(part)
    trace, by_bucket = history.trace(), episodes["cost"].reshape(-1, 8)
    assert np.allclose(trace.mean, by_bucket.mean(1))
    assert (trace.least == by_bucket.min(1)).all()
    assert (trace.most == by_bucket.max(1)).all()
    assert (history.trace(recent=True).mean == episodes["cost"][-200:]).all()
    assert (history.trace(last=1024).mean == episodes["cost"][:1024]).all()
    assert np.allclose(
        history.trace(last=1500).mean, episodes["cost"][:1500].reshape(-1, 2).mean(1)
    )
    assert history.waste == pytest.approx(episodes["waste"].sum())


def test_snapshots_stay_within_their_budget_and_still_cover_the_run():
    race, snapshots = Race(Scenario(engine.paper_graph(), ("ql",))), Snapshots(2_000_000)
    for clock in range(100, 40_001, 100):
        race.seek(clock)
        snapshots.keep(race.lanes[0], 0, 1.0)
    script = race.lanes[0].script
    found = {
        (lane := snapshots.latest(script, -1, c)) and lane.run.clock for c in range(0, 40_001, 100)
    }
    assert 10 < len(found) < 40
    assert max(np.diff(sorted(clock or 0 for clock in found))) < 8000


def test_a_race_gets_back_to_speed_after_a_slow_stretch(monkeypatch):
    """As when an agent is compiled in its first steps. The clock here is not the real one."""
    race, now = Race(Scenario(engine.paper_maze(1), ("ql", "sfw"))), 0.0

    def clock():
        nonlocal now
        now += tick
        return now

    monkeypatch.setattr(race_module, "perf_counter", clock)
    for tick, least, most in (1.0, 1, 2), (1e-5, 1000, 10**9):  # noqa: B007
        for _ in range(10):
            race.seek(race.clock + race.steps_in(0.008))
        assert least <= race.steps_in(0.008) <= most


@pytest.mark.parametrize("seed", range(4))
def test_a_persons_first_move_counts_from_whichever_start_was_drawn(seed):
    lab = Lab(Scenario(engine.load_world("river-swim"), ("human",), seed=seed))
    start = lab.race.lanes[0].run.state
    lab.move("left")
    lab.race.work()
    assert lab.race.lanes[0].run.state == start - 1
