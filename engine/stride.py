"""How much work to do in one go, so that it takes about a given time."""

from dataclasses import dataclass

_GROWTH = 4


@dataclass
class Stride:
    seconds: float
    size: int = 1
    most: int = 1 << 20

    def note(self, done: int, seconds: float) -> None:
        """Take in how long some work took."""
        fitting = int(min(done * self.seconds / (seconds + 1e-9), _GROWTH * self.size, self.most))
        is_mostly_overhead = _GROWTH * done < self.size and seconds < self.seconds
        self.size = max(fitting, self.size if is_mostly_overhead else 1)
