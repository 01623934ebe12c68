"""Playing, pausing and moving the clock."""

from engine.doors.window import Lab
from game.state.worker import Worker


class Playback:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def play(self, playing: bool = True, *, until_settled: bool = False) -> None:
        self._worker.until_settled, self._worker.playing = until_settled, playing
        self._worker.refresh()

    def set_speed(self, speed: float) -> None:
        self._worker.speed = speed
        self._worker.refresh()

    def step(self, steps: int) -> None:
        self.play(False)
        self._worker.do(lambda lab: lab.aim(lab.race.clock + steps))

    def seek(self, clock: int) -> None:
        self.play(False)
        self._worker.do(lambda lab: lab.aim(clock), supersedes="seek")

    def finish_episode(self, focus: int) -> None:
        def finish(lab: Lab) -> None:
            race = lab.race
            race.work()
            lane = min(focus, len(race.lanes) - 1)
            lab.aim(race.clock_when(race.lanes[lane].run.finished + 1, [lane]))

        self.play(False)
        self._worker.do(finish)
