"""The boards side by side, each under its agent's name, with their legend."""

import math
from functools import partial
from typing import cast

from pygame import Rect

from engine import Graph, Maze, Outcome, Table, World
from engine.compiled import NONE
from engine.doors.insight import Focus, never_entered
from engine.doors.window import MOVES, PIT, WALL
from game.boards.graph import GraphBoard, graph_aspect
from game.boards.graph_tools import press_on_graph, turn_cost
from game.boards.heat import heat_scales
from game.boards.layers import edge_facts, place_facts
from game.boards.legend import Legend
from game.boards.maze import MazeBoard
from game.boards.maze_tools import press_on_maze
from game.boards.slip import draw_slip
from game.boards.table import TableBoard, branch_facts, move_facts, press_on_table
from game.boards.table_diagram import DiagramBoard, diagram_bounds
from game.boards.table_grid import GridBoard
from game.dialogs.cost import edge_name
from game.panels.workspace import Workspace
from game.state.frame import LaneView, Spot, grid_of
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, STRONG, cut
from game.ui.input import Turn
from game.ui.terms import explain, meaning
from game.ui.widgets import Ui

_HEAD, _GAP, _LARGEST_CELL = 26, 12, 110  # points
_COLUMNS = {1: (1,), 2: (1, 2), 3: (1, 2, 3), 4: (1, 2, 4)}  # by the number of boards
_NOUNS = {"maze": "Cell", "graph": "Node", "table": "State"}
_ONE_LINE_FROM = 430  # points of a board's width
_LEGEND_ROW = 20  # points


class Stage:
    def __init__(self, space: Workspace, *, is_steady: bool = False, zoom: float = 1) -> None:
        """If it `is_steady`, the boards lie where they do whatever the legend holds.

        A small maze may be `zoom` times as large as it usually grows.
        """
        self._is_steady, self._zoom = is_steady, zoom
        self._space, self._ui, self._window = space, space.ui, space.window
        lanes = self._window.frame.lanes
        self._scales = heat_scales(lanes)
        self._legend = self._new_legend()
        world = lanes[0].world
        self._cells = grid_of(world)
        self._aspect = _aspect(self._window, world)
        self._arranged: dict[tuple[int, ...], list[tuple[Rect, Rect]]] = {}

    def board_width(self, room: Rect) -> int:
        """How large the world would be drawn in this room."""
        width, height = self._arrange(room)[0][1].size
        return min(width, math.ceil(height * self._aspect))

    def extent(self, room: Rect) -> Rect:
        """What the boards would cover."""
        first, *rest = (board for _, board in self._arrange(room))
        return first.unionall(rest)

    def draw(self, room: Rect) -> None:
        window, places = self._window, self._arrange(room)
        window.screen.boards.clear()
        spot = None
        for lane, (head, rect) in zip(window.frame.lanes, places, strict=True):
            if min(rect.size) >= 16:
                self._draw_head(lane, head)
                spot = self._draw_board(lane, rect) or spot
        window.spot = spot
        if height := self._legend_height(room):
            self._draw_legend(room, places[-1][1].bottom + self._ui.px(6), height)

    def _new_legend(self) -> Legend:
        """A lesson teaches the papers' own terms."""
        is_plain = not self._space.teacher.lesson
        return Legend(self._ui, self._window, self._scales, in_plain_words=is_plain)

    def _draw_legend(self, room: Rect, top: int, height: int) -> None:
        """In smaller type, if it would not fit otherwise."""
        ui, legend = self._ui, self._legend
        for zoom in 1, 0.9, 0.8, 0.7, 0.6:
            with ui.zoomed(zoom):
                legend = legend if zoom == 1 else self._new_legend()
                if legend.height(room) <= max(height, room.bottom - top):
                    legend.draw(room, top)
                    return

    def _legend_height(self, room: Rect) -> int:
        height, row = self._legend.height(room), self._ui.px(_LEGEND_ROW)
        if self._is_steady:
            height = row * min(room.height // (5 * row), 2)
        return height + self._ui.px(6) if 0 < height < room.height / 3 else 0

    def _arrange(self, room: Rect) -> list[tuple[Rect, Rect]]:
        if (key := (*room,)) not in self._arranged:
            self._arranged[key] = self._grid(room)
        return self._arranged[key]

    def _grid(self, room: Rect) -> list[tuple[Rect, Rect]]:
        """A heading and a board for each agent, in the grid that makes the boards largest."""
        ui, count = self._ui, len(self._window.frame.lanes)
        gap, height = ui.px(_GAP), room.height - self._legend_height(room)
        aspect, cells = self._aspect, self._cells

        def grid(columns: int) -> tuple[float, int, int, int, int]:
            rows = math.ceil(count / columns)
            width = (room.width - gap * (columns - 1)) // columns
            tall = (height - gap // 2 * (rows - 1)) // rows
            drawn = min(width, (tall - ui.px(_HEAD)) * aspect) if cells else width
            is_narrow = drawn < ui.px(_ONE_LINE_FROM)
            head = ui.px(_HEAD + 16 * (is_narrow and tall > ui.px(150)))
            return min(width, (tall - head) * aspect), columns, width, tall - head, head

        fitting, columns, width, tall, head = max(map(grid, _COLUMNS[count]))
        if cells:  # a maze's board hugs it, and a graph's takes all the room
            cell = min((fitting - 4) / cells[0], ui.px(_LARGEST_CELL) * self._zoom)
            drawn = (int(cell) if cell >= 6 else cell) * cells[0]
            width = min(max(round(drawn) + 4, ui.px(190)), width)
            tall = round(drawn / aspect) + 4
        rows = math.ceil(count / columns)
        left = room.centerx - (columns * (width + gap) - gap) // 2
        top = room.y + (height - rows * (tall + head + gap // 2) + gap // 2) // 2
        corners = [divmod(index, columns) for index in range(count)]
        whole = [
            Rect(left + c * (width + gap), top + r * (tall + head + gap // 2), width, tall + head)
            for r, c in corners
        ]
        return [(cut(rect, "top", head), rect) for rect in whole]

    def _draw_head(self, lane: LaneView, rect: Rect) -> None:
        ui, window = self._ui, self._window
        if window.question:
            return
        is_race, is_tall = len(window.frame.lanes) > 1, rect.height > ui.px(_HEAD + 4)
        focus = partial(setattr, window, "focus", lane.index)
        about = "" if lane.is_human else f"{meaning(lane.title)} {lane.told}".strip()
        ui.zone(f"head {lane.index}", rect, click=focus, tip=about)
        name = lane.spec.kind.title if self._space.teacher.lesson else lane.title
        row = ui.take(rect, "top", _HEAD - 3 * is_tall)
        if is_race:
            ui.badge(ui.take(row, "left", 18).center, lane.index)
            ui.take(row, "left", 6)
        episode, muted = f"episode {lane.history.episodes + 1:,}", ui.theme.muted
        count = f"{episode} · step {lane.steps:,}"
        if is_tall:
            second = ui.take(rect, "top", 16)
            beside_status = ui.inset(second, 5, 0).inflate(-ui.width(lane.status, SMALL), 0)
            count = ui.first_fitting([count, episode], beside_status, SMALL)
            place = cut(second, "left", ui.text(count, second, SMALL, muted) + ui.px(10))
            if not is_race:  # where a click there picks the agent
                explain(ui, "episode", place)
            status = ui.first_fitting([lane.status, ""], second, SMALL)
            ui.text(status, second, SMALL, muted, "right")
        elif row.width >= ui.px(300):
            width = max(ui.width(count, SMALL), ui.width(f"{episode} · step 000", SMALL))
            ui.text(count, place := cut(row, "right", width), SMALL, muted)
            if not is_race:  # where a click there picks the agent
                explain(ui, "episode", place)
            ui.take(row, "right", 10)
        is_lit = is_race and lane is window.lane and not window.screen.presenting
        ink = ui.theme.accent if is_lit else None
        settings, telling = lane.settings, lane.telling
        spare = row.width - ui.width(name, STRONG) - ui.px(8)
        if telling and ui.width(telling, SMALL) > spare:
            values = ", ".join(pair.rpartition(" ")[2] for pair in telling.split(", "))
            ui.text(ui.first_fitting([telling, values, ""], row, STRONG), row, STRONG, ink)
            return
        short = lane.spec.kind.name
        initials = "".join(word[0] for word in short.split("-")).upper()
        title = ui.first_fitting([name, short, initials], row, STRONG)
        cut(row, "left", ui.text(title, row, STRONG, ink) + ui.px(8))
        status = "" if is_tall else lane.status
        words = [" · ".join(filter(None, [each, status])) for each in (settings, telling)]
        ui.text(ui.first_fitting([*words, settings, telling], row, SMALL), row, SMALL, muted)

    def _draw_board(self, lane: LaneView, rect: Rect) -> Spot | None:
        ui, window, world = self._ui, self._window, lane.world
        board: MazeBoard | GraphBoard | TableBoard
        if isinstance(world, Maze):
            board = MazeBoard(ui, window, lane, world, rect)
            press = partial(press_on_maze, board)
        elif isinstance(world, Graph):
            board = GraphBoard(ui, window, lane, world, rect)
            press = partial(press_on_graph, board)
        elif isinstance(world, Table):
            board = (GridBoard if world.columns else DiagramBoard)(ui, window, lane, world, rect)
            press = partial(press_on_table, board)
        if not self._cells:
            ui.box(rect, ui.theme.panel, 10, ui.theme.rule)
        window.screen.boards.append(board)
        wheel = partial(_turn_wheel, board)
        hovered = ui.zone(f"board {lane.index}", rect, press=press, wheel=wheel)
        with ui.clipped(rect):
            board.draw(self._scales[lane.index])
            draw_slip(board)
            if (focus := lane.first(Focus)) and focus.state != NONE:
                board.outline(focus.state, board.colour)
            spot = board.spot_at(ui.input.pointer) if hovered else None
            selected = window.selected
            if selected is not None and selected < world.states and board.is_shown(selected):
                board.outline(selected, ui.theme.accent)
            if spot and spot.state is not None:
                board.outline(spot.state, ui.theme.muted)
        if lane.is_human and isinstance(world, Table) and not window.question:
            self._draw_moves(lane, rect)
        if window.camera.zoom > 1 and lane.index == 0:
            corner = ui.take(ui.take(ui.inset(rect, 8), "top", 28), "right", 62)
            self._space.button("fit", corner, "Fit", "filled")
        return spot

    def _draw_moves(self, lane: LaneView, rect: Rect) -> None:
        """A button for each of a person's moves, unless the arrow keys have them all."""
        ui, names = self._ui, lane.moves
        if self._cells and {*names} <= MOVES.keys():
            return
        widths = [ui.button_width(name) for name in names]
        room = ui.inset(rect, 8)
        places = ui.flow(rest := room.copy(), widths, 26, 5)
        with ui.clipped(room):
            for number, (name, place) in enumerate(zip(names, places, strict=True), 1):
                move = partial(self._window.editor.move, name)
                place.y += max(rest.height, 0)
                tip = f"Key {number}" if number < 10 else ""
                ui.button(f"move {name}", place, move, name, look="filled", tip=tip)


def draw_hover(ui: Ui, window: WindowState) -> None:
    """The numbers of what the pointer is on."""
    spot, frame = window.spot, window.frame
    if not spot or ui.input.held or not ui.tip_is_due(0.2):
        return
    world, board = frame.lanes[spot.lane].world, window.screen.boards[spot.lane]
    facts = list(frame.facts) if frame.spot == spot else []
    if spot.state is not None:
        title = f"{_NOUNS[world.noun]} {world.name(spot.state)}"
        kind = _kind(world, spot.state) if board.is_shown(spot.state) else ""
        if isinstance(world, Table) and not board.blind:
            facts = [*move_facts(world, spot.state), *facts]
        ui.card(f"{title} · {kind}" if kind else title, [*place_facts(board, spot.state), *facts])
    elif isinstance(world, Table) and spot.action is not None and not board.blind:
        title = f"{world.action_name(spot.action)}, in {world.name(world.origin[spot.action])}"
        ui.card(title, [*branch_facts(world, spot.action), *facts])
    elif isinstance(world, Graph) and spot.action is not None and not board.blind:
        edge = int(world.edge_of[spot.action])
        ui.card(edge_name(world, edge), [*edge_facts(world, edge), *facts])


def _kind(world: World, state: int) -> str:
    if state in world.targets or state in world.starts:
        return "target" if state in world.targets else "start"
    if isinstance(world, Table) and world.dynamics.ending[state] == Outcome.TRAP:
        return "trap"
    if isinstance(world, Table) and never_entered(world)[state]:
        return "no move leads here"
    if isinstance(world, Maze) and world.toll[state] > 1:
        return f"mud, cost {world.toll[state]}"
    return {WALL: "wall", PIT: "trap"}.get(int(world.surface[state]), "")


def _aspect(window: WindowState, world: World) -> float:
    if cells := grid_of(world):
        return cells[0] / cells[1]
    if isinstance(world, Table):
        _, _, width, height = diagram_bounds(window.camera, world)
        return min(max(width / height * 1.2, 1.25), 3)
    return graph_aspect(window.camera, cast(Graph, world))


def _turn_wheel(board: MazeBoard | GraphBoard | TableBoard, notches: int) -> Turn | None:
    pointer, window = board.ui.input.pointer, board.window
    if isinstance(board, GraphBoard) and not window.question:
        for label in board.labels:
            if label.rect.collidepoint(pointer):
                edge = int(board.world.edge_of[label.action])
                turn = turn_cost(window, board.world, edge, board.ui.input.shift)
                turn(notches)
                return turn
    window.camera.zoom_by(1.25**notches, board.shares_at(pointer))
    return None
