import itertools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

from engine import InputError, Run, Scenario, load, paper_graph, paper_maze
from engine.experiments import batch
from engine.experiments.batch import Batch
from engine.experiments.summary import LearningCurves, Totals
from engine.formats.choices import Choices
from engine.simulation.measures import convergence_episode


def told(results):
    return [(r.world, r.agent, r.seed, r.episodes.tobytes()) for r in results]


def test_runs_come_by_world_then_agent_then_seed_and_equal_single_runs():
    expected = [
        (f"maze:{n}", agent, seed, Run(paper_maze(n), agent, seed=seed).play(20).tobytes())
        for n in (3, 4, 5)
        for agent in ("ql", "sfw")
        for seed in (7, 8)
    ]
    assert told(Batch("maze:3-5", ["ql", "sfw"], episodes=20, seed=7, seeds=2)) == expected


def test_threads_and_processes_give_the_same_results():
    how = {"worlds": ["maze:1-40", "li-walls", paper_graph()], "agents": ["ql", "sfw"], "seeds": 2}
    expected = told(Batch(**how))
    assert told(Batch(**how, jobs=3)) == expected
    with ThreadPoolExecutor(2) as threads:
        assert told(Batch(**how, executor=threads)) == expected
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert told(Batch(**how, executor=processes)) == expected


def test_a_long_run_comes_in_stretches_even_when_a_thread_hands_it_back(monkeypatch):
    monkeypatch.setattr(batch, "_TASK_EPISODES", 20_000)
    runs = Batch("graph", "ql", episodes=60_000, seeds=2, jobs=2)
    assert max(len(piece.episodes) for piece in runs.pieces()) < 20_000
    assert [r.episodes.tobytes() for r in runs] == [
        Run(paper_graph(), "ql", seed=seed).play(60_000).tobytes() for seed in (0, 1)
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_batch_streams_and_stops_when_the_reader_leaves(jobs):
    pieces = Batch(map(paper_maze, itertools.count(1)), "ql", episodes=10**12, jobs=jobs).pieces()
    assert next(pieces).episodes["episode"][0] == 1
    pieces.close()


def test_what_is_not_given_comes_from_the_scenario():
    assert [(r.agent, r.seed, len(r.episodes)) for r in Batch("li-walls")] == [
        (agent, 8, 100) for agent in ("sfw", "ql", "qlm")
    ]
    (result,) = Batch("li-walls", "ql", episodes=40, seed=0, max_steps=5)
    assert (result.seed, result.episodes["steps"].max(), result.episodes["edits"][-1]) == (0, 5, 3)


def test_choices_reach_every_world_of_a_range():
    results = Batch("maze:1-4", "sfw", episodes=1, choices=Choices(moves=8))
    expected = [load(f"maze:{n}", moves=8).world.optimum for n in range(1, 5)]
    assert [r.episodes["optimum"][0] for r in results] == expected


def test_a_person_without_moves_ends_with_no_episodes():
    (result,) = Batch(Scenario(paper_maze(), ("human",)))
    assert result.last and len(result.episodes) == 0


@pytest.mark.parametrize("name", ["episodes", "seeds", "max_steps", "jobs"])
def test_a_count_below_one_is_refused(name):
    with pytest.raises(InputError, match="at least 1, not 0"):
        Batch("maze", **{name: 0})


@pytest.mark.parametrize("size", [1, 7, 100])
def test_totals_and_curves_do_not_depend_on_how_a_run_is_cut(size):
    results = list(Batch("li-walls", "sfw", seeds=5))
    totals, curves = Totals(), LearningCurves()
    for result, first in itertools.product(results, range(0, 100, size)):
        piece = result._replace(episodes=result.episodes[first:][:size], last=first + size >= 100)
        totals.add(piece)
        curves.add(piece)
    every = np.stack([result.episodes for result in results])
    assert (totals.runs, totals.steps) == (5, every["steps"].sum())
    assert (totals.traps, totals.waste) == ((every["outcome"] == 2).sum(), every["waste"].sum())
    assert totals.convergence == sum(convergence_episode(run) or 0 for run in every)
    assert next(curves.costs()).y == pytest.approx(every["cost"].mean(axis=0))
    assert curves.marks == [(0, 17.5), (0, 23.5), (0, 28.5)]
