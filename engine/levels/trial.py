"""Outwit and Coach: the agent plays a player's answer on many seeds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats
from engine.lessons.claims import Scene
from engine.lessons.measures import Stretch
from engine.levels.level import Answer, Level
from engine.levels.rules import answered
from engine.levels.walking import Footstep, take_footstep
from engine.race.lane import Lane
from engine.simulation.loop import Episodes
from engine.simulation.scenario import Scenario
from engine.worlds.world import World


class Trial(NamedTuple):
    answer: Answer
    score: float
    scenario: Scenario  # on the seed whose score is the median
    world: World  # as it was at the end
    regrets: Floats  # the mean of each scored episode
    traffic: Floats  # each action's mean crossings per episode


def tried(level: Level, answer: Answer) -> Trial:
    scenario = answered(level, answer)
    scenarios = [replace(scenario, seed=scenario.seed + shift) for shift in range(level.seeds)]
    stretches, regrets = [], []
    for each in scenarios:
        lane = Lane(each, 0)
        _play(lane, level.after)
        stretches.append(Stretch(lane, lane.copy()))
        regrets.append(_play(lane, level.after + level.episodes)["regret"])
    scenes = [Scene([stretch]) for stretch in stretches]
    typical = np.argsort([level.score.value(scene) for scene in scenes], kind="stable")
    return Trial(
        answer,
        level.scored(scenes),
        scenarios[typical[level.seeds // 2]],
        stretches[0].now.run.world,
        np.nan_to_num(regrets).mean(axis=0),
        np.mean([stretch.traffic() for stretch in stretches], axis=0),
    )


def replayed(scenario: Scenario, first: int, steps: int) -> Iterator[Footstep]:
    """So many of the agent's steps, from the episode with this index on."""
    lane = Lane(scenario, 0)
    _play(lane, first)
    return filter(None, (take_footstep(lane) for _ in range(steps)))


def _play(lane: Lane, finished: int) -> Episodes:
    episodes = lane.run.play(finished - lane.run.finished)
    if len(episodes):
        lane.history.enter(lane.run.world)
        lane.history.add(episodes)
    return episodes
