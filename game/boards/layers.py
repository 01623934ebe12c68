"""A world's layers of chance and rewards: where they lie, and what they say in words."""

from typing import Any

from engine import Graph, World
from engine.doors.insight import Painted, painted, percent, signed
from engine.doors.window import LAYERS, PIT
from game.boards.board import Board
from game.dialogs.cost import noise_of


def shown(board: Board[Any], layer: str) -> Painted:
    """What of it is in view, and not hidden by the fog from a person who plays."""
    found = painted(board.world, layer)
    if board.blind and board.hidden is not None:
        found = found.where(~board.hidden[found.states])
    if layer == "portals" or not len(found.states):  # a portal reaches beyond its cell
        return found
    near = board.rect.inflate(2 * board.size, 2 * board.size)
    centres = board.centres(found.states)
    is_within = (centres > near.topleft) & (centres < near.bottomright)
    return found.where(is_within[:, 0] & is_within[:, 1])


def is_painted(world: World, state: int) -> bool:
    place = world.place(state)
    return any(place in getattr(world.rules, layer) for layer in LAYERS)


def knows_exit(board: Board[Any], portal: int) -> bool:
    """A person who plays learns where a portal leads by taking it."""
    low, high = board.world.first[portal : portal + 2]
    return not board.blind or board.lane.tried is None or bool(board.lane.tried[low:high].any())


def place_facts(board: Board[Any], state: int) -> list[tuple[str, str]]:
    """For the hover card."""
    world, facts = board.world, list[tuple[str, str]]()
    if world.is_sure or not board.is_shown(state):
        return facts

    def own(layer: str) -> list[list[float]]:
        states, values = painted(world, layer)
        return list(values[states == state].tolist())

    facts += [("worth", signed(worth)) for (worth,) in own("worth")]
    if world.surface[state] == PIT and not facts:
        facts.append(("a fall", "leads to the start" if world.trap_restarts else "loses the trip"))
    facts += [("reward for entering", signed(reward)) for (reward,) in own("rewards")]
    facts += [("ice: moves slip", percent(slip)) for (slip,) in own("ice")]
    for across, down in own("wind"):
        pushes = (-down, "up"), (down, "down"), (-across, "left"), (across, "right")
        facts.append(("wind", ", ".join(f"{by:g} {way}" for by, way in pushes if by > 0)))
        facts += [("gusts", percent(world.rules.gusts))] * (world.rules.gusts > 0)
    for column, row, reward in own("portals"):
        where = f"to {column:g},{row:g}, for {signed(reward)}"
        facts.append(("portal", where if knows_exit(board, state) else "not yet taken"))
    if weight := world.rules.starts.get(world.place(state)):
        total = sum(each for (each,) in world.rules.starts.values())
        facts.append(("episodes that start here", percent(weight[0] / total)))
    return facts


def edge_facts(graph: Graph, edge: int) -> list[tuple[str, str]]:
    noise = noise_of(graph, edge)
    spread = [("its standard deviation", f"{noise:.6g}")] * (noise > 0)
    return [("mean cost" if noise else "cost", f"{graph.costs[edge]:.6g}"), *spread]
