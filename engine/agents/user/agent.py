"""A user's own agent: a plain class in a Python file, as docs/writing-an-agent.md describes it."""

import copy
import functools
import inspect
import numbers
import reprlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, ClassVar, Self

import numpy as np

from engine.agents.agent import Agent
from engine.agents.insight import Arrows, Explanation, Heat, Namer, Overlay, Step, overlay
from engine.agents.parameters import Parameter, Setting, parameters_of
from engine.agents.user.guest import MODULE, Guest, GuestError
from engine.compiled import NONE, Flags, P, R, per_state, streamed
from engine.disk import read_bytes
from engine.errors import InputError, located
from engine.mdp.dynamics import TRAP
from engine.worlds.world import World

_WHOLE = int, np.integer
_OUTCOMES = ("", "target", "trap", "timeout")


class UserAgent(Agent):
    """The user's class numbers actions within their state, so they last when a graph grows."""

    compiled = False
    _code: ClassVar[CodeType]
    _asks_for: ClassVar[list[str]]  # the arguments that their `learn` must be given by name

    _acted_in: Flags = per_state(False)

    def __init__(self, world: World, seed: int, settings: Mapping[str, Setting]) -> None:
        super().__init__(world, seed, settings)
        self._guest = guest = Guest(self._code, streamed(seed, world.stream))
        try:
            with guest.turn():
                guest.load()
                theirs = _agent_class(guest)
                guest.adopt(guest.call(theirs.__new__, theirs))
                self._set_all(settings)  # for their __init__ to read
                self._ask("__init__")
                self._set_all(settings)  # a dataclass's has just put the declarations back
        except GuestError as error:
            self.fault = str(error)

    def _set_all(self, settings: Mapping[str, Setting]) -> None:
        for name, declared in self.parameters().items():
            self.tune(name, settings.get(name, declared.default), None)

    def hosted(self, function: Callable[P, R]) -> Callable[P, R]:
        return self._guest.turn()(function)

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        is_switch = self.parameters()[name].choices == ("no", "yes")
        self._ask("__setattr__", name, setting == "yes" if is_switch else setting)

    def act(self, state: int) -> int:
        self._acted_in[state] = True
        return self._choice("act", state)

    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        own = action - self.first.item(state)
        asked = self._facts_asked_for(outcome) if self._asks_for else {}
        self._ask("learn", state, own, float(cost), next_state, _OUTCOMES[outcome], **asked)

    def _facts_asked_for(self, outcome: int) -> dict[str, object]:
        facts = {
            "discount": self.objective.discount,
            "loses_trip": outcome == TRAP and self.objective.loses_trip,
        }
        return {name: facts[name] for name in self._asks_for if name in facts}

    def end(self, state: int, outcome: int) -> None:
        self._ask("end", _OUTCOMES[outcome])

    def greedy(self, state: int) -> int:
        return self._choice("greedy", state) if self._acted_in[state] else NONE

    def _offers(self, method: str) -> bool:
        return callable(getattr(type(self._guest.instance), method, None))

    def _ask(self, method: str, *args: object, **named: object) -> Any:
        """Their answer; None if they have no such method, or once they have failed."""
        if self.fault or not self._offers(method):
            return None
        try:
            theirs = getattr(self._guest.instance, method)
            if named:
                theirs = functools.partial(theirs, **named)
            return self._guest.call(theirs, *args)
        except GuestError as error:
            self.fault = str(error)
            return None

    def _choice(self, method: str, state: int) -> int:
        low: int = self.first.item(state)
        legal = self.offered[low : self.first.item(state + 1)].nonzero()[0].tolist()
        answer = self._ask(method, int(state), legal.copy())
        if isinstance(answer, _WHOLE) and answer in legal:
            return low + int(answer)
        if answer is not None or method == "act":
            self._reject(method, answer, f"one of {reprlib.repr(legal)}")
        return NONE

    def _reject(self, method: str, answer: object, wanted: str) -> None:
        cause = f"{method} returned {reprlib.repr(answer)}, and it must return {wanted}"
        theirs = getattr(self._guest.instance, method, None)
        self.fault = self.fault or str(self._guest.blame(theirs, cause))

    def copy(self) -> Self:
        twin = super().copy()
        try:
            twin._guest = self._guest.copy()
        except GuestError as error:
            twin._guest, twin.fault = copy.copy(self._guest), self.fault or str(error)
        return twin

    def size(self) -> int:
        if not self._guest.bytes:
            self.copy()
        return super().size() + self._guest.bytes

    # Looking asks a twin, so that neither a side effect nor a mistake there can alter the run.

    def _twin(self) -> Self:
        healthy = copy.copy(self)
        healthy.fault = ""  # its tables are most worth a look once it has failed
        return healthy.copy()

    def overlays(self) -> list[Overlay]:
        needs = {"Values": "value", "Policy": "greedy"}
        return [each for each in super().overlays() if self._offers(needs[each.name])]

    @overlay("Values", "maze", "graph")
    def _values(self) -> Heat:
        twin, values = self._twin(), np.full(len(self._acted_in), np.nan)
        with twin._guest.turn():
            for state in np.flatnonzero(self._acted_in).tolist():
                value = twin._ask("value", state)
                if isinstance(value, numbers.Real):
                    values[state] = value
                elif value is not None:
                    twin._reject("value", value, "a number or None")
        return Heat(twin.fault or "value", np.where(np.isfinite(values), values, np.nan))

    @overlay("Policy", "maze", "graph")
    def _policy(self) -> Arrows:
        twin, weights = self._twin(), np.zeros(len(self.offered))
        with twin._guest.turn():
            actions = [twin.greedy(state) for state in np.flatnonzero(self._acted_in).tolist()]
        weights[[action for action in actions if action != NONE]] = 1
        return Arrows(twin.fault or "greedy moves", weights)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        explored = False
        if self._offers("greedy") and before._acted_in[step.state]:
            explored = before._twin().greedy(step.state) not in (NONE, step.action)
        if not self._offers("explain"):
            return Explanation(explored, "Give it an explain method to see its reasons here.")
        twin = self._twin()
        text = twin._ask("explain", int(step.state), int(step.action - self.first[step.state]))
        if not isinstance(text, str):
            twin._reject("explain", text, "text")
        reason, *update = (twin.fault or text).strip().splitlines() or [""]
        return Explanation(explored, reason, update=update)


def read_agent(file: Path) -> type[UserAgent]:
    """Run a file, and make an agent of the class that it defines."""
    with located(file):
        source = read_bytes(file)
    try:
        code = compile(source, str(file), "exec", dont_inherit=True)
    except SyntaxError as error:
        place = f"{file.name}, line {error.lineno}" if error.lineno else file.name
        raise InputError(f"{place}: {type(error).__name__}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{file.name}: this is not Python that can be run") from None
    guest = Guest(code, 0)
    guest.load()
    theirs = _agent_class(guest)
    with located(file.name):
        parameters = _checked(parameters_of.__wrapped__(theirs))
    title = getattr(theirs, "title", None)
    members = {
        "name": str(file),
        "title": title if isinstance(title, str) else file.stem,
        "summary": (inspect.getdoc(theirs) or f"The agent in {file.name}.").splitlines()[0],
        "_code": code,
        "_asks_for": _required_by_name(getattr(theirs, "learn", None)),
    }
    return type(theirs.__name__, (UserAgent,), {**parameters, **members, "__module__": __name__})


def _agent_class(guest: Guest) -> Any:
    own = [v for v in vars(guest.module).values() if isinstance(v, type) and v.__module__ == MODULE]
    acting = dict.fromkeys(kind for kind in own if callable(getattr(kind, "act", None)))
    found = [kind for kind in acting if not any(kind in other.__mro__[1:] for other in acting)]
    if not found:
        raise guest.blame(None, "it defines no class with a method act(self, state, actions)")
    if len(found) > 1:
        names = " and ".join(kind.__name__ for kind in found)
        raise guest.blame(None, f"{names} each have an act method: keep one agent to a file")
    if issubclass(found[0], Agent):
        raise guest.blame(None, f"{found[0].__name__} must be a plain class, not a built-in agent")
    return found[0]


def _required_by_name(method: object) -> list[str]:
    declared = inspect.signature(method).parameters.values() if inspect.isfunction(method) else ()
    return [p.name for p in declared if p.kind is p.KEYWORD_ONLY and p.default is p.empty]


def _checked(parameters: dict[str, Parameter]) -> dict[str, Parameter]:
    for name, declared in parameters.items():
        if hasattr(UserAgent, name) or name in inspect.get_annotations(Agent):
            raise InputError(f"a parameter cannot be called {name!r}: choose another name")
        declared.checked(declared.default)
    return parameters
