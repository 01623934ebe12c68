"""Was that luck? The present scenario on many seeds, in the background."""

from engine import Scenario
from engine.doors.window import SEEDS, Band, Gauge, rerun
from game.state.background import BackgroundJob, Work
from game.state.window_state import WindowState

_FEWEST_EPISODES, _MOST_EPISODES = 30, 20_000


class Luck:
    def __init__(self, window: WindowState) -> None:
        self._window = window
        self._job: BackgroundJob | None = None
        self._of: Scenario | None = None
        self._gauge = Gauge.COST
        self._found: tuple[int, list[Band | None]] = 0, []

    @property
    def bands(self) -> list[Band | None]:
        """One for each agent, while they are of the scenario and the gauge that are shown."""
        frame = self._window.frame
        return self._found[1] if self._of is frame.scenario and self._gauge is frame.gauge else []

    @property
    def seeds(self) -> int:
        return self._found[0]

    @property
    def running(self) -> bool:
        return self._job in self._window.background.running

    def adopt(self, other: "Luck") -> None:
        self._of, self._gauge, self._found = other._of, other._gauge, other._found

    def toggle(self) -> None:
        """Start, or cancel, or take the bands off the chart."""
        if self.running and self._job:
            self._job.cancel()
        elif self.bands:
            self._of = None
        else:
            self.start()

    def start(self) -> None:
        if self._job:
            self._job.cancel()
        frame = self._window.frame
        played = max(lane.history.episodes for lane in frame.lanes)
        self._of, self._gauge, self._found = frame.scenario, frame.gauge, (0, [])
        work = self._work(frame.scenario, min(max(played, _FEWEST_EPISODES), _MOST_EPISODES))
        self._job = self._window.background.start(f"Running {SEEDS} seeds", work)

    def _work(self, scenario: Scenario, episodes: int) -> Work:
        for found in rerun(scenario, episodes, SEEDS, gauge := self._gauge):
            if self._of is not scenario or self._gauge is not gauge:
                return
            self._found = found
            yield found[0] / SEEDS
