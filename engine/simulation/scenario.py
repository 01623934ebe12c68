"""A run as a value: a world, agents, a seed and timed changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from msgspec import Struct, structs

from engine.agents.catalog import parse_spec
from engine.simulation.change import Change, Count
from engine.simulation.run import Run
from engine.worlds.world import World

DEFAULT_EPISODES = 100


class Reached(Struct, frozen=True):
    """Where a saved run stood, and each agent's count and checksum of episodes by then."""

    step: Count
    episodes: tuple[Count, ...]
    checksums: tuple[str, ...]
    met: tuple[tuple[tuple[Count, Count], ...], ...] = ()  # each agent's `Run.met`, as pairs


@dataclass(frozen=True)
class Scenario:
    world: World
    agents: tuple[str, ...] = ("sfw",)
    seed: int = 0
    episodes: int | None = None
    max_steps: int | None = None
    changes: tuple[Change, ...] = ()
    title: str = ""
    name: str = ""  # of the world, such as "maze:25"
    reached: Reached | None = None
    read_as: str = field(default="", compare=False)  # how the world's file was read, in a line

    def __post_init__(self) -> None:
        if isinstance(self.agents, str):
            object.__setattr__(self, "agents", (self.agents,))

    def run(self, lane: int = 0, seed: int | None = None) -> Run:
        """A fresh run of the agent with this index."""
        return Run(
            self.world,
            self.agents[lane],
            seed=self.seed if seed is None else seed,
            changes=self.changes_for(lane),
            max_steps=self.max_steps,
        )

    def as_script(self) -> "Scenario":
        """To be played from its first step, with all that was done in it as its schedule."""
        changes = tuple(structs.replace(change, live=False) for change in self.changes)
        return replace(self, changes=changes, reached=None)

    def changes_for(self, lane: int) -> list[Change]:
        """The changes that reach one agent: every edit, and the settings and moves for it."""
        if not self.changes:
            return []
        declared = parse_spec(self.agents[lane]).kind.parameters()
        own = []
        for change in self.changes:
            if not change.set and change.move is None:
                own.append(change)
                continue
            if change.agent not in (None, lane + 1):
                change = structs.replace(change, set={}, move=None)
            elif change.agent is None and not change.set.keys() <= declared.keys():
                known = {name: value for name, value in change.set.items() if name in declared}
                change = structs.replace(change, set=known)
            if change.set or change.move is not None or change.parts():
                own.append(change)
        return own

    def with_agents(self, agents: Sequence[str]) -> "Scenario":
        """Other agents. One that the scenario has already keeps the changes that are for it."""
        specs = [parse_spec(agent) for agent in agents]
        lanes: dict[int, int] = {}
        for lane, agent in enumerate(self.agents):
            free = (n for n, spec in enumerate(specs) if n not in lanes.values())
            if (new := next((n for n in free if specs[n] == parse_spec(agent)), None)) is not None:
                lanes[lane] = new
        changes = []
        for change in self.changes:
            if change.agent is None:
                changes.append(change)
            elif change.agent - 1 in lanes:
                changes.append(structs.replace(change, agent=lanes[change.agent - 1] + 1))
            elif change.parts():
                changes.append(change.edit_only())
        return replace(self, agents=tuple(agents), changes=tuple(changes), reached=None)
