"""Changing the world and the agents' settings, with the tool in hand."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from engine import Change, Maze, Scenario, World
from engine.doors.window import Lab, Setting, checked
from game.state.frame import Frame
from game.state.worker import Worker
from game.ui.canvas import Point


class Editor:
    def __init__(self, worker: Worker) -> None:
        self.tool, self.mud_cost = "wall", 5
        self.ice_slip, self.reward = 0.5, 1.0  # what a stroke paints: the last that was typed
        self.later: int | None = None  # edits are scheduled for this episode
        self.carried: tuple[int, Point] | None = None  # a node that is being dragged
        self.linking: tuple[int, Point] | None = None  # an edge or a portal being drawn
        # By lane, name and state. The world's own settings have no lane.
        self.awaited: dict[tuple[int | None, str, int | None], Setting] = {}
        self._worker = worker
        self._gesture = self._done_gesture = 0

    def gesture(self) -> int:
        """A mark for changes that undo together."""
        self._gesture += 1
        return self._gesture

    def change(self, gesture: int | None = None, **parts: Any) -> None:
        """Make a change. A later one of the same gesture may take its place while it waits."""
        self._change(gesture or self.gesture(), lambda: parts)

    def set_world(self, name: str, value: Setting, gesture: int | None = None) -> None:
        self.awaited[None, name, None] = value
        self.change(gesture, **{name: value})

    def setting(self, frame: Frame, world: World, name: str) -> Any:
        """Of the world: as it was last asked for, or with Later as it is scheduled."""
        value = getattr(world.rules if hasattr(world.rules, name) else world, name)
        for change in frame.scheduled.get(f"episode {self.later}", ()):
            value = value if getattr(change, name) is None else getattr(change, name)
        return self.awaited.get((None, name, None), value)

    def stroke(self) -> Callable[[str, Iterable[Any]], None]:
        """A function that adds items to parts of one edit. Those that pile up go in together."""
        gesture, waiting = self.gesture(), deque[tuple[str, Any]]()

        def collect() -> dict[str, Any]:
            parts: dict[str, Any] = {}
            while waiting:
                part, item = waiting.popleft()
                parts.setdefault(part, []).append(item)
            return parts

        def add(part: str, items: Iterable[Any]) -> None:
            waiting.extend((part, item) for item in items)
            if waiting:
                self._change(gesture, collect)

        return add

    def _change(self, gesture: int, collect: Callable[[], dict[str, Any]]) -> None:
        later = self.later

        def apply(lab: Lab) -> None:
            if parts := collect():
                episode = None if "set" in parts else later
                change = checked(Change, {**parts, "episode": episode})
                lab.change(change, continuing=gesture == self._done_gesture)
                self._done_gesture = gesture

        self._worker.do(apply, supersedes=f"change {gesture}")

    def unschedule(self, moment: str) -> None:
        self._worker.do(lambda lab: lab.unschedule(moment))

    def move(self, action_name: str) -> None:
        self._worker.do(lambda lab: lab.move(action_name))


def layer_row(world: World, state: int, *values: float | str) -> tuple[Any, ...]:
    """As a file has it."""
    place = world.place(state)
    return (*place, *values) if isinstance(place, tuple) else (place, *values)


def own_value(world: World, layer: str, state: int) -> float | None:
    value: float | None = getattr(world.rules, layer).get(world.place(state), [None])[0]
    return value


def default_tool(scenario: Scenario) -> str:
    world = scenario.world
    if not isinstance(world, Maze) or "human" in scenario.agents or not world.is_sure:
        return "pointer"
    return "fence" if world.fences.any() else "wall"
