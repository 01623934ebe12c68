import random

import numpy as np
import pytest

from engine import AGENTS, Change, Graph, InputError, Outcome, Run, paper_graph, paper_maze
from engine.compiled import Rng
from engine.formats.mazes.text import read_maze_text

PAPERS = ["sfw", "sfw:planner=search", "ql", "qlm", "entropy"]
MAZE_CHANGES = [
    Change(step=40, wall=[(2, 2), (3, 1)], mud=[(1, 3, 4)]),
    Change(episode=4, targets=[(6, 2)]),
    Change(step=700, start=(2, 5), trap=[(4, 4)]),
]
GRAPH_CHANGES = [
    Change(step=9, nodes=[("x", 0, 0)], connect=[("1", "x", 0.5), ("x", "11", 0.5)]),
    Change(episode=6, cut=[("1", "2")], costs=[("11", "13", 0)]),
    Change(step=300, remove=["x"]),
]
STORIES = [(paper_maze(3, 8, 8), MAZE_CHANGES), (paper_graph(), GRAPH_CHANGES)]


def maze(rows):
    return read_maze_text(rows.replace(" ", "\n"))


def walked(world, moves, **options):
    """A person's run, after these moves."""
    changes = [Change(step=step, move=move) for step, move in enumerate(moves, 1)]
    run = Run(world, "human", changes=changes, **options)
    run.step(len(moves))
    return run


def test_target_trap_and_timeout_are_distinct():
    run = walked(maze("S3G H.."), ["right", "right", "down", "up", "up", "up"], max_steps=3)
    assert run.episodes[["episode", "steps", "cost", "outcome", "optimum", "waste"]].tolist() == [
        (1, 2, 4, Outcome.TARGET, 4, 0),
        (2, 1, 1, Outcome.TRAP, 4, 5),
        (3, 3, 3, Outcome.TIMEOUT, 4, 7),
    ]


def test_arriving_on_the_last_step_is_no_timeout():
    assert walked(maze("SG"), ["right"], max_steps=1).episodes["outcome"] == [Outcome.TARGET]


@pytest.mark.parametrize("agent", PAPERS)
class TestEveryPaperAgent:
    def standing_apart(self, agent):
        run = Run(maze("S.... ..... ....G"), agent)
        while run.place in ((1, 1), (5, 3)):
            run.step()
        return run

    def test_walks_out_of_a_wall_dropped_on_it(self, agent):
        run = self.standing_apart(agent)
        run.edit(wall=[run.place])
        assert (run.play(5)["outcome"] == Outcome.TARGET).all()

    @pytest.mark.parametrize(("part", "outcome"), [("targets", "TARGET"), ("trap", "TRAP")])
    def test_ends_with_no_move_on_what_is_dropped_under_it(self, agent, part, outcome):
        run = self.standing_apart(agent)
        steps = run.walk.steps
        run.edit(**{part: [run.place]})
        assert run.step()[["steps", "outcome"]].tolist() == [(steps, Outcome[outcome])]

    def test_starts_on_the_target(self, agent):
        run = Run(maze("S.G").with_ends(targets=[(1, 1)]), agent)
        assert run.play(3)[["steps", "waste", "greedy_cost"]].tolist() == [(0, 0, 0)] * 3
        run.edit(targets=[(3, 1)])
        assert run.play()["steps"] >= 2

    def test_times_out_when_walled_in(self, agent):
        episodes = Run(maze("S#G"), agent, max_steps=50).play(2)
        assert episodes[["steps", "outcome"]].tolist() == [(50, Outcome.TIMEOUT)] * 2
        assert np.isnan(episodes["optimum"]).all() and np.isnan(episodes["greedy_cost"]).all()

    def test_finds_a_node_added_on_the_way(self, agent):
        run = Run(Graph.from_edges([("a", "b", 1), ("b", "c", 1)], start="a", targets=["c"]), agent)
        run.play(5)
        run.edit(nodes=[("d", 0, 0)], connect=[("a", "d", 2), ("d", "c", 2)], cut=[("b", "c")])
        episodes = run.play(30)
        assert (episodes["outcome"] == Outcome.TARGET).all() and episodes["cost"].min() == 4

    @pytest.mark.parametrize(("world", "changes"), STORIES)
    def test_runs_alike_however_it_is_driven(self, agent, world, changes, monkeypatch):
        def fresh():
            return Run(world, agent, seed=5, changes=changes, max_steps=150)

        expected = fresh().step(1000).tobytes()
        singly = fresh()
        assert b"".join(singly.step().tobytes() for _ in range(1000)) == expected
        explained = fresh()
        assert b"".join(explained.explained_step()[0].tobytes() for _ in range(1000)) == expected

        copied, draw = fresh(), random.Random(0)
        while copied.clock < 1000:
            left_behind, copied = copied, copied.copy()
            left_behind.step(50)
            copied.step(min(draw.randint(1, 60), 1000 - copied.clock))
        assert copied.episodes.tobytes() == expected

        monkeypatch.setattr(AGENTS[agent.partition(":")[0]], "compiled", False)
        with np.errstate(all="ignore"):
            uncompiled = fresh().step(1000)
        for column in "steps", "cost", "outcome", "greedy_cost", "seen":
            np.testing.assert_equal(uncompiled[column], singly.episodes[column])

    def test_learns_nothing_of_an_edit_that_it_does_not_meet(self, agent):
        plain, edited = (Run(maze("S...#.. ...G#.."), agent) for _ in range(2))
        for run in plain, edited:
            run.step(30)
        edited.edit(wall=[(6, 1)], trap=[(7, 2)], mud=[(7, 1, 9)])
        edited.outdated()
        assert plain.play(20)["cost"].tolist() == edited.play(20)["cost"].tolist()


def test_live_changes_replay_from_the_record():
    run = Run(paper_maze(2), "ql", seed=4)
    run.tune(epsilon=0.3)
    run.edit(wall=[(3, 3)])
    run.step(500)
    run.tune(alpha=0.5)
    run.play(3)
    run.edit(targets=[(5, 5)])
    run.play(9)
    again = Run(paper_maze(2), "ql", seed=4, changes=run.applied)
    assert again.play(run.finished).tobytes() == run.episodes.tobytes()


def test_a_change_comes_before_its_episode():
    run = Run(maze("S..G"), changes=[Change(episode=3, targets=[(2, 1)])])
    assert run.play(4)["optimum"].tolist() == [3, 3, 1, 1]


def test_a_move_outlasts_the_growth_of_the_graph():
    changes = [Change(step=2, move="to 6"), Change(step=2, connect=[("1", "13", 9)])]
    run = Run(paper_graph(), "human", changes=[Change(step=1, move="to 2"), *changes])
    run.step(2)
    assert run.place == "6"


@pytest.mark.parametrize(
    "change", [{"wall": [(2, 2), (99, 1)]}, {"wall": [(2, 2)], "set": {"alpha": 7}}, {"wal": []}]
)
def test_a_bad_change_leaves_the_run_as_it_was(change):
    run, twin = Run(paper_maze(), "ql"), Run(paper_maze(), "ql")
    run.step(10), twin.step(10)
    with pytest.raises(InputError):
        run.edit(**change)
    assert run.applied == () and run.play(5).tobytes() == twin.play(5).tobytes()


def test_a_scheduled_change_that_fails_loses_no_episode():
    run = Run(paper_graph(), changes=[Change(episode=4, wall=["nowhere"])])
    with pytest.raises(InputError, match="before episode 4: unknown node"):
        run.play(9)
    assert len(run.episodes) == run.finished == 3


def test_dice_are_even_and_unrelated_across_seeds():
    dice = Rng(0)
    pairs = np.bincount([4 * dice.below(4) + dice.below(4) for _ in range(16_000)])
    firsts = np.bincount([Rng(seed).below(16) for seed in range(16_000)])
    for counts in pairs, firsts:
        assert ((counts - 1000) ** 2 / 1000).sum() < 37.7  # chi-squared, 15 degrees, 0.1%


def marked(run):
    marks, world = run.outdated(), run.world
    moves = {
        (world.place(world.dynamics.origin[action]), world.action_name(action))
        for action in np.flatnonzero(marks.actions)
    }
    return moves | {world.place(state) for state in np.flatnonzero(marks.states)}


def test_only_what_was_experienced_goes_out_of_date():
    run = walked(maze("S.G #.. ..."), ["down", "right", "right"])
    assert marked(run) == set()
    run.edit(wall=[(2, 1), (2, 3)], clear=[(1, 2)], targets=[(3, 3)])
    stale = {((1, 1), "right"), ((1, 1), "down"), (3, 1)}
    assert marked(run) == stale
    run.edit(mud=[(3, 2, 5)])
    assert marked(run) == stale
    run.edit(move="right")
    run.step()
    assert marked(run) == stale - {((1, 1), "right")}
    run.edit(clear=[(2, 1)], wall=[(1, 2)], targets=[(3, 1)])
    assert marked(run) == {((1, 1), "right")}


def test_edges_that_came_or_went_are_out_of_date_until_seen():
    run = walked(paper_graph(), ["to 2"])
    run.edit(cut=[("1", "5"), ("9", "10")], connect=[("1", "13", 1)])
    assert marked(run) == {("1", "to 5"), ("1", "to 13")}
    run.edit(move="to 1")
    run.step()
    assert marked(run) == set()


def test_what_was_told_goes_out_of_date_too():
    told, all_knowing = Run(paper_graph(), "entropy:rate=0"), Run(paper_graph(), "oracle")
    for run in told, all_knowing:
        run.step()
        run.edit(costs=[("9", "10", 5)])
    assert marked(told) == {("9", "to 10"), ("10", "to 9")}
    assert marked(all_knowing) == set()
