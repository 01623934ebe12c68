"""A parameter swept in the background. The chart shows the result in place of the episodes."""

from engine import InputError, Scenario
from engine.doors.window import Axis, Gauge, Sweep, changes_without, from_the_top, sweep
from game.state.background import BackgroundJob, BackgroundJobs, Work
from game.state.frame import Frame

_EPISODES = 100


class Sweeping:
    def __init__(self, background: BackgroundJobs) -> None:
        self.axis: Axis | None = None
        self.found: Sweep | None = None
        self._background, self._episodes = background, 0
        self._job: BackgroundJob | None = None
        self._seen: tuple[Scenario, Gauge] | None = None
        self._of: object = None  # all that the result depends on

    @property
    def running(self) -> bool:
        return self._job in self._background.running

    def episodes_in(self, scenario: Scenario) -> int:
        return self._episodes or scenario.episodes or _EPISODES

    def adopt(self, other: "Sweeping") -> None:
        self.axis, self.found, self._seen = other.axis, other.found, other._seen

    def begin(self, axis: Axis | None, episodes: int = 0) -> None:
        """Or with no axis, go back to the episodes."""
        self.axis, self._episodes, self._seen = axis, episodes, None
        if not (axis and self.found) or (self._job and self._job.cancelled):
            self._forget()

    def follow(self, frame: Frame) -> None:
        """Call it with each frame. It sweeps again after any change but that of its parameter."""
        scenario, gauge, seen = frame.scenario, frame.gauge, self._seen
        if not self.axis or (seen and seen[0] is scenario and seen[1] is gauge):
            return
        try:
            self.axis = axis = self.axis.checked(scenario)
        except InputError:  # the agent that had it is gone
            self.begin(None)
            return
        self._seen, episodes = (scenario, gauge), self.episodes_in(scenario)
        changes = changes_without(scenario, axis.name)
        of = scenario.world, scenario.agents, scenario.seed, changes, axis, gauge, episodes
        if of != self._of:
            self._forget()
            self._of, work = of, self._work(of, scenario, axis, gauge)
            self._job = self._background.start(f"Sweeping {axis.label}", work)

    def _forget(self) -> None:
        if self._job:
            self._job.cancel()
        self.found = self._of = self._job = None

    def _work(self, of: object, scenario: Scenario, axis: Axis, gauge: Gauge) -> Work:
        for share, found in sweep(
            from_the_top(scenario), [axis], gauge, self.episodes_in(scenario)
        ):
            if self._of is not of:
                return
            self.found = found
            yield share
