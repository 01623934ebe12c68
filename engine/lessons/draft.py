"""A lesson that is being made. Each slide holds all that it plays, so their order is free."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from engine.agents.baselines.human import Human
from engine.agents.catalog import agent_file, parse_spec
from engine.errors import InputError
from engine.formats.loading import load
from engine.formats.scenario.file import parse_toml, write_scenario
from engine.formats.scenario.world_table import describe_world
from engine.lessons.file import OPENING, PAUSES, slide_tables
from engine.lessons.lesson import MAX_STEPS, Lesson
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.simulation.timing import due_at
from engine.worlds.generators.families import members

Keys = Mapping[str, Any]  # as a slide has them in the file
_SHORTEST, _LONGEST = 2, 10  # seconds that a new slide plays for


@dataclass(frozen=True, eq=False)
class Take:
    """A stretch of a race."""

    scenario: Scenario
    begins: int
    ends: int

    @classmethod
    def up_to(cls, scenario: Scenario, clock: int) -> Self:
        """All that has happened by this step."""
        for agent in filter(agent_file, scenario.agents):
            raise InputError(f"{agent}: a lesson never runs a Python file; pick a built-in agent")
        if clock > MAX_STEPS:
            raise InputError(f"A slide must pause within {MAX_STEPS:,} steps. Rewind a little.")
        made = tuple(c for c in scenario.changes if not (c.live and due_at(c) > clock))
        return cls(replace(scenario, changes=made, episodes=None, reached=None), 0, clock)

    @property
    def is_played(self) -> bool:
        return any(parse_spec(agent).kind is Human for agent in self.scenario.agents)

    @cached_property
    def world(self) -> str | dict[str, Any]:
        """As a file has it: by its name, if that says all."""
        name, world = self.scenario.name, self.scenario.world
        with suppress(InputError):
            is_named = name == "graph" or members(name)
            if is_named and describe_world(load(name).world) == describe_world(world):
                return {"base": name, "stream": int(world.stream)} if world.stream else name
        return dict(parse_toml(write_scenario(self.scenario))["world"])

    def changes_since(self, earlier: "Take") -> tuple[Change, ...] | None:
        """None unless this is the same run as the earlier one, up to its end."""
        old, new = earlier.scenario, self.scenario
        added = new.changes[len(old.changes) :]
        is_same_run = (
            (old.agents, old.seed, old.max_steps) == (new.agents, new.seed, new.max_steps)
            and new.changes[: len(old.changes)] == old.changes
            and all(c.episode is None and due_at(c) >= earlier.ends for c in added)
            and (old.world is new.world or earlier.world == self.world)
        )
        return added if is_same_run and earlier.ends <= self.ends else None


@dataclass(frozen=True)
class DraftSlide:
    take: Take
    keys: Keys  # all but those that say where it begins


@dataclass(frozen=True)
class Draft:
    title: str = ""
    summary: str = ""
    slides: tuple[DraftSlide, ...] = ()

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        """It plays every slide."""
        slides = []
        for index, table in enumerate(slide_tables(lesson)):
            cue = lesson.cue(index)
            keys = {key: table[key] for key in table if key not in (*OPENING, "changes", "skip")}
            take = Take(replace(cue.scenario, episodes=None), cue.begins, cue.ends or cue.begins)
            slides.append(DraftSlide(take, keys))
        return cls(lesson.title, lesson.summary, tuple(slides))

    def with_new(self, index: int, take: Take, view: Keys) -> Self:
        slide = DraftSlide(take, {"caption": "", **view})
        draft = replace(self, slides=(*self.slides[:index], slide, *self.slides[index:]))
        return draft.with_motion(index, True)

    def with_take(self, index: int, take: Take, view: Keys) -> Self:
        """The slide keeps its words, and what it points at as far as that is still there."""
        old = self.slides[index]
        keys = {**old.keys, **view}
        is_same = take.ends == old.take.ends and take.changes_since(old.take) == ()
        if is_same and (keys.get("focus") or 1) == (old.keys.get("focus") or 1):
            return self.with_keys(index, **view)
        keys |= {"expect": None, "point": [p for p in pointers(keys) if _is_there(p, take)]}
        return self._with(index, DraftSlide(take, keys)).with_motion(index, True)

    def with_motion(self, index: int, plays: bool) -> Self:
        """It shows only its pause, or it plays all that the slide before it has not."""
        slide = self.slides[index]
        take, begins = slide.take, 0
        if not plays or take.is_played or slide.keys.get("task"):
            begins = take.ends
        elif index and take.changes_since(before := self.slides[index - 1].take) is not None:
            begins = before.ends
        keys = {**slide.keys, **dict.fromkeys(PAUSES), "steps": (steps := take.ends - begins)}
        if steps:
            speed = min(max(keys.get("speed") or 0, steps / _LONGEST), steps / _SHORTEST)
            keys["speed"] = max(round(float(f"{speed:.2g}")), 1)
        elif not slide.keys.get("task"):
            keys["speed"] = None
        if begins != take.begins:  # its claims were of another stretch
            keys["expect"] = None
        return self._with(index, DraftSlide(replace(take, begins=begins), keys))

    def with_keys(self, index: int, /, **keys: Any) -> Self:
        slide = self.slides[index]
        return self._with(index, replace(slide, keys={**slide.keys, **keys}))

    def without(self, index: int) -> Self:
        return replace(self, slides=self.slides[:index] + self.slides[index + 1 :])

    def moved(self, index: int, to: int) -> Self:
        others = self.without(index).slides
        return replace(self, slides=(*others[:to], self.slides[index], *others[to:]))

    def _with(self, index: int, slide: DraftSlide) -> Self:
        return replace(self, slides=(*self.slides[:index], slide, *self.slides[index + 1 :]))


def pointers(keys: Keys) -> list[dict[str, Any]]:
    given = keys.get("point") or []
    return [given] if isinstance(given, dict) else [*given]


def _is_there(pointer: Keys, take: Take) -> bool:
    places = [pointer["at"]] if "at" in pointer else pointer.get("edge", [])
    try:
        take.scenario.world.numbers([tuple(at) if isinstance(at, list) else at for at in places])
    except InputError:
        return False
    return bool(pointer.get("agent", 1) <= len(take.scenario.agents))
