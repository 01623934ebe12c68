"""A go at an Outwit or a Coach level: the player's answer, and how the agent fares with it."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from msgspec import structs

from engine import Graph, InputError, Maze, Scenario
from engine.doors.play import (
    ON_CELLS,
    Answer,
    Attempt,
    Footstep,
    Level,
    Piece,
    Trial,
    board_of,
    change_of,
    replayed,
    tried,
    used,
    why_not,
)
from engine.doors.window import Setting
from game.play.state.jobs import make_aside
from game.play.state.sitting import Sitting
from game.state.background import BackgroundJobs

_SHOWN_STEPS = 300
_A_LOOK = 0.6  # seconds


class Showing(NamedTuple):
    """A trial, with some of a typical run's steps to animate."""

    trial: Trial
    steps: tuple[Footstep, ...]
    since: float


def showing(level: Level, answer: Answer) -> Showing:
    """In Outwit, the steps that follow the pieces. In Coach, the pupil's last episodes."""
    trial = tried(level, answer)
    last = level.after + level.episodes
    first = level.after if level.kind == "outwit" else max(last - 3, 0)
    steps = replayed(trial.scenario, first, _SHOWN_STEPS)
    shown = tuple(step for step in steps if step.episode < min(first + 3, last))
    return Showing(trial, shown, time.monotonic())


class Puzzle(Sitting):
    def __init__(
        self, level: Level, idle: Showing, jobs: BackgroundJobs, on_end: Callable[[Sitting], None]
    ) -> None:
        super().__init__(level)
        self.idle = self.shown = idle._replace(since=time.monotonic())
        self.answer, self.board = idle.trial.answer, board_of(level)
        if isinstance(self.board, Graph):
            _ = self.board.positions  # a layout takes a while, and this is not the window's thread
        self.piece: Piece | None = next(iter(level.pieces), None)
        self.cursor = self.board.start if level.pieces and isinstance(self.board, Maze) else 0
        self.shows_cursor = False  # until a key has moved it
        self.placed_at: dict[int, float] = {}
        self.refusal, self.refused_at = "", -math.inf
        self.earlier_score = idle.trial.score  # from which the meter glides
        self.tries: set[str] = set()  # the whole answers whose scores were looked at
        self._jobs, self._on_end = jobs, on_end
        self._is_scoring = self._wants_to_finish = False

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.level, 0, self.answer)

    @property
    def marks(self) -> tuple[float, ...]:
        return self.level.deals[0].marks

    def scenario(self) -> Scenario:
        scenario = self.shown.trial.scenario
        return replace(scenario, episodes=self.level.after + self.level.episodes)

    @property
    def is_scored(self) -> bool:
        return self.shown.trial.answer == self.answer

    def left(self, piece: Piece) -> int:
        return self.level.pieces[piece] - used(self.answer, piece)

    def piece_on(self, cell: int) -> Piece | None:
        place = self.board.place(cell)
        return next((piece for piece in ON_CELLS if place in getattr(self.answer, piece)), None)

    def can_take(self, cell: int) -> bool:
        assert isinstance(self.board, Maze)
        place = self.board.place(cell)
        return bool(self.piece and not why_not(self.level, self.board, self.piece, place))

    def toggle(self, cell: int) -> None:
        """Take a piece back, or place one. With none left, the oldest one moves."""
        self.cursor, place = cell, self.board.place(cell)
        if piece := self.piece_on(cell):
            self.piece = piece
            self._try(**{piece: tuple(at for at in getattr(self.answer, piece) if at != place)})
        elif piece := self.piece:
            kept = getattr(self.answer, piece)[not self.left(piece) :]
            if self._try(**{piece: (*kept, place)}):
                self.placed_at[cell] = time.monotonic()
                spare = (each for each in (piece, *self.level.pieces) if self.left(each))
                self.piece = next(spare, piece)

    def next_piece(self) -> None:
        pieces = [*self.level.pieces]
        self.piece = pieces[(pieces.index(self.piece) + 1) % len(pieces)] if self.piece else None

    def ends_of(self, edge: int) -> tuple[str, str]:
        graph = self.board
        assert isinstance(graph, Graph)
        return graph.name(int(graph.tails[edge])), graph.name(int(graph.heads[edge]))

    def toll_on(self, edge: int) -> int:
        ends = {*self.ends_of(edge)}
        return sum(toll for tail, head, toll in self.answer.toll if {str(tail), str(head)} == ends)

    def change_toll(self, edge: int, by: int) -> None:
        self.cursor, ends, toll = edge, self.ends_of(edge), self.toll_on(edge) + by
        if by > self.left("toll"):
            self._refuse("No toll is left. Take one back first.")
        elif toll >= 0:
            others = tuple(each for each in self.answer.toll if each[:2] != ends)
            self._try(toll=others + ((*ends, toll),) * (toll > 0))

    def setting(self, key: str) -> Setting:
        own = self.level.agent.suited(self.board).settings[key]
        return self.answer.set.get(key, own)

    def set_notch(self, slider: int, notch: int) -> None:
        self.cursor, (key, notches) = slider, [*self.level.sliders.items()][slider]
        if 0 <= notch < len(notches) and notches[notch] != self.setting(key):
            self._try(set=self.answer.set | {key: notches[notch]})

    def notch(self, slider: int) -> int:
        key, notches = [*self.level.sliders.items()][slider]
        return notches.index(self.setting(key))

    def finish(self) -> None:
        """As soon as the answer has its score."""
        self._wants_to_finish = not self.is_scored
        if self.is_scored and not self.result:
            self.tries.add(repr(self.answer))
            self.end(self.shown.trial.score)
            self.shown = self.shown._replace(since=time.monotonic())
            self._on_end(self)

    def resume(self) -> None:
        self.result, self.ended_at = None, math.inf

    def clear(self) -> None:
        self.resume()
        self._try(**structs.asdict(Answer()))
        self.piece = next(iter(self.level.pieces), None)

    def _try(self, **parts: object) -> bool:
        answer = structs.replace(self.answer, **parts)
        try:
            change_of(self.level, answer)
        except InputError as error:
            cause = str(error).rpartition(": ")[2]
            self._refuse(f"{cause[0].upper()}{cause[1:]}.")
            return False
        self.answer, self._wants_to_finish, self.refused_at = answer, False, -math.inf
        self._score()
        return True

    def _count_try(self) -> None:
        """A slider's notch that is only passed is none, nor is an answer with pieces to spare."""
        answer = self.shown.trial.answer
        is_whole = all(used(answer, piece) == n for piece, n in self.level.pieces.items())
        is_seen = self.level.pieces or time.monotonic() - self.shown.since > _A_LOOK
        if is_whole and is_seen and answer != Answer():
            self.tries.add(repr(answer))

    def _refuse(self, text: str) -> None:
        self.refusal, self.refused_at = text, time.monotonic()

    def _score(self) -> None:
        """One job at a time: the answers that come meanwhile are skipped but for the last."""
        if self._is_scoring or self.is_scored:
            return

        def show(made: Showing | InputError) -> None:
            self._is_scoring = False
            if isinstance(made, InputError):
                self.answer = self.shown.trial.answer
                self._refuse(str(made))
                return
            self._count_try()
            self.earlier_score, self.shown = self.shown.trial.score, made
            self._score()
            if self._wants_to_finish:
                self.finish()

        self._is_scoring = True
        make_aside(self._jobs, partial(showing, self.level, self.answer), show)
