"""What an agent last experienced, kept beside it to show which of its beliefs have gone stale."""

import numpy as np

from engine.agents.agent import Agent, Told
from engine.agents.insight import Marks
from engine.agents.model import Model
from engine.compiled import NONE, Codes, Counts, Flags, Floats, Ints, entry, per_action
from engine.mdp.chance import AnyDynamics
from engine.mdp.dynamics import ONGOING
from engine.simulation.loop import Walk
from engine.worlds.world import World


class LastSeen(Model):
    """It is brought up to date before each change, and so costs a step nothing."""

    mistold: Flags = per_action(False)  # the cost that it was told has changed since
    earlier_traffic: Counts = per_action()
    earlier_episodes: int = 0

    def outdated(self, agent: Agent, world: AnyDynamics, walk: Walk) -> Marks:
        """The moves and the states of which the agent's last news is no longer true."""
        if Told.TRUTH in agent.told:
            return no_marks(world)
        changed = (self.successor != world.outcomes) | (self.cost != world.cost)
        moves = np.where(self.successor == NONE, self.mistold, changed)
        moves &= world.present & (walk.traffic == 0) & (world.ending[world.origin] == ONGOING)
        moves |= walk.seen[world.origin] & (agent.offered != world.present)
        states = walk.unchecked & (self.ending != NONE) & (self.ending != world.ending)
        return Marks(OUTDATED, moves, states)

    def note_mistold(self, agent: Agent, world: World) -> None:
        """Compare what the agent was told with the world as it now is."""
        if Told.FIRST_COSTS in agent.told:
            self.mistold = agent.first_cost != world.listed_cost


OUTDATED = "belief no longer true"


def no_marks(world: AnyDynamics) -> Marks:
    return Marks(OUTDATED, np.zeros_like(world.present), np.zeros(len(world.ending), np.bool_))


@entry
def note_experience(
    last_seen: LastSeen, outcomes: Ints, cost: Floats, ending: Codes, walk: Walk
) -> None:
    """Note what the agent has met in a world, and count its traffic afresh."""
    for action in range(len(cost)):
        if walk.traffic[action]:
            last_seen.record(action, cost[action], outcomes[action])
            last_seen.earlier_traffic[action] += walk.traffic[action]
            walk.traffic[action] = 0
    for state in range(len(ending)):
        if not walk.unchecked[state]:
            last_seen.ending[state] = ending[state]
    last_seen.earlier_episodes = walk.finished
