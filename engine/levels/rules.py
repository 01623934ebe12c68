"""What a player may do in Outwit and Coach, and the change that it makes."""

from dataclasses import replace

from engine.errors import InputError, located
from engine.levels.level import Answer, Level, Piece
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.simulation.timing import due_at
from engine.worlds.edit import Cell
from engine.worlds.maze import Maze
from engine.worlds.world import FREE, WALL, World

MUD_COST = 5
ON_CELLS: tuple[Piece, ...] = "wall", "trap", "mud", "door", "star"


def board_of(level: Level) -> World:
    """The world as the player's pieces find it."""
    return world_at(level.deals[0].scenario, level.after)


def world_at(scenario: Scenario, finished: int) -> World:
    """As it is once so many episodes are over."""
    world = scenario.world
    for change in sorted(scenario.changes, key=due_at):
        if change.episode is not None and due_at(change) <= finished:
            world = world.edited(change)
    return world


def used(answer: Answer, piece: Piece) -> int:
    return sum(toll[2] for toll in answer.toll) if piece == "toll" else len(getattr(answer, piece))


def answered(level: Level, answer: Answer) -> Scenario:
    """The level with the answer in it. One that breaks a rule is refused."""
    scenario = level.deals[0].scenario
    if answer.moves:
        raise InputError("this level has no moves to make")
    for key, value in answer.set.items():
        if key not in level.sliders:
            raise InputError(f"this level has no slider for {key}")
        if value not in level.sliders[key]:
            raise InputError(f"the slider for {key} has no setting {value}")
    if answer.set:
        scenario = replace(scenario, agents=(level.agent.updated(answer.set).text(),))
    change = change_of(level, answer)
    return replace(scenario, changes=(*scenario.changes, change)) if change.parts() else scenario


def change_of(level: Level, answer: Answer) -> Change:
    world = board_of(level)
    for piece in (*ON_CELLS, "toll"):
        if (count := used(answer, piece)) > (allowed := level.pieces.get(piece, 0)):
            raise InputError(f"{piece}: the level allows {allowed}, not {count}")
    cells = [(piece, cell) for piece in ON_CELLS for cell in getattr(answer, piece)]
    if len({cell for _, cell in cells}) < len(cells):
        raise InputError("two pieces stand on one cell")
    for piece, cell in cells:
        if refusal := why_not(level, world, piece, cell):
            raise InputError(f"{piece} at {cell[0]},{cell[1]}: {refusal}")
    costs = {}
    for tail, head, toll in answer.toll:
        with located("toll"):
            ends = sorted(world.numbers([tail, head]))
            action = world.action_between(world.state(tail), world.state(head))
            if action is None or (*ends,) in costs:
                raise InputError(f"there is no edge from {tail} to {head} left to put it on")
        costs[*ends,] = tail, head, float(world.listed_cost[action]) + toll
    change = Change(
        episode=level.after + 1,
        wall=answer.wall,
        trap=answer.trap,
        mud=tuple((*cell, MUD_COST) for cell in answer.mud),
        clear=answer.door,
        targets=answer.star or None,
        costs=tuple(costs.values()),
    )
    if cells and world.edited(change).is_cut_off:
        raise InputError("a route to the star must remain")
    return change


def why_not(level: Level, world: World, piece: Piece, cell: Cell) -> str:
    """Why a piece cannot stand there, if it cannot."""
    assert isinstance(world, Maze)
    state = world.state(cell)
    if piece == "door":
        return "" if world.surface[state] == WALL else "a door needs a wall"
    is_plain = world.surface[state] == FREE and world.toll[state] == 1
    is_taken = state in (world.start, *world.targets) or cell == level.spot
    return "" if is_plain and not is_taken else "it needs a plain, empty cell"
