"""Giving the agents of a race the same settings, so that only their rules differ."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from engine.agents.catalog import Spec, parse_spec
from engine.agents.parameters import Setting
from engine.errors import InputError
from engine.worlds.world import World

# Sutton and Barto's, in Examples 6.5 and 6.6. The discount is the world's.
TEXTBOOK: dict[str, Setting] = {
    "step_size": "constant",
    "alpha": 0.5,
    "reward": "cost",
    "optimism": 0.0,
    "selection": "epsilon-greedy",
    "epsilon": 0.1,
    "decay": 0.0,
}
_COMMON = {*TEXTBOOK, "gamma"}  # these mean the same for any agent that has them


def shared(spec: Spec, other: Spec) -> list[str]:
    """The parameters that both have. One name for two things does not count."""
    own, others = spec.kind.parameters(), other.kind.parameters()
    both = (name for name in own if name in others)
    return [name for name in both if name in _COMMON or own[name].help == others[name].help]


def alike(agents: Sequence[str], world: World, model: int, *, by_the_book: bool) -> list[str]:
    """SPECs with the settings of the agent with this index, and maybe the book's over those."""
    specs = [parse_spec(agent).suited(world) for agent in agents]
    book: dict[str, Setting] = {}
    if by_the_book:
        book = TEXTBOOK | {"gamma": parse_spec("q").suited(world).settings["gamma"]}
    settings = specs[model].settings
    return [
        _taking(spec, {name: settings[name] for name in shared(spec, specs[model])} | book).text()
        for spec in specs
    ]


def _taking(spec: Spec, settings: Mapping[str, Setting]) -> Spec:
    for name, value in settings.items():
        with suppress(InputError):  # it lacks that parameter, or that value
            spec = spec.updated({name: value})
    return spec
