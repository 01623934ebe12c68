"""Claims about a race, such as "ql.waste > 10 * sfw.waste". They are parsed, and never run."""

import ast
import inspect
import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from engine.agents.catalog import Spec
from engine.errors import InputError, located, unknown
from engine.lessons.measures import MEASURES, Stretch
from engine.mdp.dynamics import same_cost

_MAX_LENGTH = 200


class Scene(NamedTuple):
    """What a claim is about."""

    lanes: Sequence[Stretch]
    other_seeds: Callable[[], Iterable["Scene"]] = tuple


Term = Callable[[Scene], float]


_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: left / right if right else math.nan,
    ast.Eq: same_cost,
    ast.NotEq: lambda left, right: abs(left - right) > 0 and not same_cost(left, right),
    ast.Lt: lambda left, right: left < right and not same_cost(left, right),
    ast.Gt: lambda left, right: left > right and not same_cost(left, right),
    ast.LtE: lambda left, right: left < right or same_cost(left, right),
    ast.GtE: lambda left, right: left > right or same_cost(left, right),
}


class Quantity:
    """A sum of measures. One that names no agent is of the one with the index `focus`."""

    _shape: type[ast.expr] = ast.expr
    _example = 'a measure, such as "waste"'

    def __init__(self, text: str, agents: Sequence[Spec], focus: int = 0) -> None:
        self.text, self._agents, self._focus = text, agents, focus
        self.is_over_seeds = False
        self._readings: dict[str, Term] = {}
        if len(text) > _MAX_LENGTH:
            raise InputError(f"a claim is past the limit of {_MAX_LENGTH} characters")
        with located(repr(text)):
            try:
                tree = ast.parse(re.sub(r"(?<![<>=!])=(?!=)", "==", text.strip()), mode="eval").body
            except (SyntaxError, ValueError):
                tree = None
            if not isinstance(tree, self._shape):
                raise InputError(f"expected {self._example}")
            self._term = self._read(tree, self._readings)

    def value(self, scene: Scene) -> float:
        with located(repr(self.text)):
            return float(self._term(scene))

    def readings(self, scene: Scene) -> str:
        """The value of each measure in the claim."""
        return ", ".join(f"{name} is {term(scene):.6g}" for name, term in self._readings.items())

    def _read(self, node: ast.expr, readings: dict[str, Term]) -> Term:
        match node:
            case ast.Constant(int(number) | float(number)):
                return lambda _: float(number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return lambda _: -float(number)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                first, second = self._read(left, readings), self._read(right, readings)
                return lambda scene: _OPERATORS[type(sign)](first(scene), second(scene))
            case ast.Compare(left, signs, others) if all(type(s) in _OPERATORS for s in signs):
                sides = [self._read(side, readings) for side in (left, *others)]
                return lambda scene: all(
                    _OPERATORS[type(sign)](*pair)
                    for sign, pair in zip(signs, pairwise(s(scene) for s in sides), strict=True)
                )
            case ast.Call(ast.Name("abs"), [inner], []):
                signed = self._read(inner, readings)
                return lambda scene: abs(signed(scene))
            case ast.Call(ast.Name("over_seeds"), [inner], []) if readings is self._readings:
                term, self.is_over_seeds = _over_seeds(self._read(inner, {})), True
            case ast.Call(name, arguments, []):
                term = self._measure(name, [_argument(argument) for argument in arguments])
            case _:
                term = self._measure(node, [])
        readings[ast.unparse(node)] = term
        return term

    def _measure(self, node: ast.expr, arguments: list[object]) -> Term:
        match node:
            case ast.Name(name):
                lane = self._focus
            case ast.Attribute(ast.Name(agent), name):
                lane = self._lane(agent.casefold())
            case _:
                raise InputError(f"{ast.unparse(node)} is not a number or a measure")
        name, settings = name.casefold(), self._agents[lane].settings
        parameters = [key for key, value in settings.items() if not isinstance(value, str)]
        if name in parameters and name not in MEASURES and not arguments:
            return lambda scene: float(scene.lanes[lane].now.run.spec.settings.get(name, math.nan))
        if name not in MEASURES:
            raise unknown("measure", name, [*MEASURES, *parameters])
        signature = inspect.signature(MEASURES[name])
        try:
            signature.bind(None, *arguments)
        except TypeError:
            wanted = ", ".join([*signature.parameters][1:])
            raise InputError(f"write {name}({wanted})".removesuffix("()")) from None
        return lambda scene: float(MEASURES[name](scene.lanes[lane], *arguments))

    def _lane(self, agent: str) -> int:
        names = [spec.kind.name for spec in self._agents]
        lanes = {name: lane for lane, name in enumerate(names) if names.count(name) == 1}
        lanes |= {f"agent{lane + 1}": lane for lane in range(len(names))}
        if agent not in lanes:
            raise unknown("agent", agent, lanes)
        return lanes[agent]


class Claim(Quantity):
    """A comparison."""

    _shape = ast.Compare
    _example = 'a comparison, such as "cost = optimum"'

    def holds(self, scene: Scene) -> bool:
        return bool(self.value(scene))


def _argument(node: ast.expr) -> object:
    match node:
        case ast.Constant(str(value) | int(value)):
            return value
        case ast.List([ast.Constant(int(column)), ast.Constant(int(row))]):
            return column, row
    raise InputError(f"expected a cell such as [3, 2], or a name in quotes: {ast.unparse(node)}")


def _over_seeds(term: Term) -> Term:
    def mean(scene: Scene) -> float:
        return fmean(term(other) for other in scene.other_seeds())

    return mean
