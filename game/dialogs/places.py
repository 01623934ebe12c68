"""Typing the numbers of a cell or a node: its worth, reward, ice, wind or portal."""

from collections.abc import Callable
from typing import Any

from engine import Maze, World
from engine.doors.window import CHANCE, LOSES_THE_TRIP, PIT, PUSH, REWARD, number
from game.dialogs.numbers import Answer, Field, ask_numbers
from game.state.editor import layer_row, own_value
from game.state.window_state import WindowState
from game.ui.widgets import Ui


def is_ending(world: World, state: int) -> bool:
    return state in world.targets or world.surface[state] == PIT


def ask_worth(window: WindowState, ui: Ui, world: World, state: int) -> None:
    is_target, usual = state in world.targets, world.rules.trap_worth
    old_worth, old_reward = own_value(world, "worth", state), own_value(world, "rewards", state)

    def take(worth: float | None, reward: float | None) -> None:
        parts: dict[str, Any] = {}
        if (worth := (worth or None) if is_target else worth) != old_worth:
            parts["worth"] = [layer_row(world, state, LOSES_THE_TRIP if worth is None else worth)]
        if (reward or None) != old_reward:
            parts["rewards"] = [layer_row(world, state, reward or 0)]
        if parts:
            window.editor.change(None, **parts)

    def fill_in(*_: object) -> None:
        window.editor.change(clear=[world.place(state)])

    answers = [_set(take)]
    note = "The worth is discounted by one more step than the reward."
    if not is_target:
        answers.append(Answer("remove", "Remove the trap", "Shift+Enter", fill_in))
        unstated = (
            "loses the trip" if usual is None else f"is worth {number(usual)}, like the others"
        )
        note = f"With no worth of its own, it {unstated}."
        if world.trap_restarts:
            note = "Traps send the agent back to the start here, so only the reward counts."
    fields = [
        Field("worth", (old_worth or 0) if is_target else old_worth, REWARD, may_be_empty=True),
        Field("reward for entering", old_reward or 0, REWARD, may_be_empty=True),
    ]
    ask_numbers(
        window, ui, _title("Target" if is_target else "Trap", world, state), fields, answers, note
    )


def ask_reward(window: WindowState, ui: Ui, world: World, state: int) -> None:
    def take(reward: float | None) -> None:
        window.editor.reward = reward or window.editor.reward
        window.editor.change(rewards=[layer_row(world, state, reward or 0)])

    if is_ending(world, state):
        ask_worth(window, ui, world, state)
        return
    old = own_value(world, "rewards", state) or window.editor.reward
    field = Field("reward", old, REWARD, may_be_empty=True)
    note = "It is paid each time that the agent enters. A penalty is below 0."
    ask_numbers(window, ui, _title("Reward", world, state), [field], [_set(take)], note)


def ask_ice(window: WindowState, ui: Ui, world: World, state: int) -> None:
    def take(slip: float) -> None:
        window.editor.ice_slip = slip
        window.editor.change(ice=[layer_row(world, state, slip)])

    old = own_value(world, "ice", state)
    field = Field("slip", window.editor.ice_slip if old is None else old, CHANCE)
    note = "The chance that a move from here goes astray, such as 0.2 or 2/3."
    ask_numbers(window, ui, _title("Ice", world, state), [field], [_set(take)], note)


def ask_wind(window: WindowState, ui: Ui, world: World, state: int) -> None:
    def take(right: float, up: float) -> None:
        window.editor.change(wind=[layer_row(world, state, right, 0 - up)])

    right, down = world.rules.wind.get(world.place(state), (0, 0))
    fields = [Field("push upwards", -down, PUSH), Field("push to the right", right, PUSH)]
    note = "In whole cells, added to each move from here. Below 0 it blows the other way."
    answer = _set(lambda up, right: take(right, up))
    ask_numbers(window, ui, _title("Wind", world, state), fields, [answer], note)


def ask_portal(window: WindowState, ui: Ui, world: World, state: int) -> None:
    column, row, old = world.rules.portals[world.place(state)]

    def take(reward: float) -> None:
        window.editor.change(portals=[layer_row(world, state, int(column), int(row), reward)])

    note = f"Any move from here pays this, and lands on {column:g},{row:g}."
    field = Field("reward", old, REWARD)
    ask_numbers(window, ui, _title("Portal", world, state), [field], [_set(take)], note)


def _set(take: Callable[..., object]) -> Answer:
    return Answer("set", "Set", "Enter", take)


def _title(what: str, world: World, state: int) -> str:
    return f"{what} at {'' if isinstance(world, Maze) else 'node '}{world.name(state)}"
