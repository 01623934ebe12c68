"""What the window has to tell the user."""

import math
import time
from typing import NamedTuple

from game.ui.input import Action


class Notice(NamedTuple):
    text: str
    is_trouble: bool = False
    offer: tuple[str, Action] | None = None
    until: float = math.inf


class Messages:
    notice: Notice | None = None  # a new one replaces the last
    standing: Notice | None = None  # what is amiss with the world, or with an agent in it
    heard: frozenset[str] = frozenset()  # caveats that were dismissed

    def hear_caveat(self) -> None:
        if self.standing and not self.standing.is_trouble:
            self.heard |= {self.standing.text}

    def expire(self, now: float) -> Notice | None:
        """Drop the notice if its time is up. Return it if not."""
        if self.notice and now >= self.notice.until:
            self.notice = None
        return self.notice

    def take_offer(self) -> None:
        notice, self.notice = self.notice, None
        if notice and notice.offer:
            notice.offer[1]()

    def say(self, text: str, offer: tuple[str, Action] | None = None) -> None:
        self.notice = Notice(text, False, offer, time.monotonic() + (30 if offer else 6))

    def complain(self, text: str, offer: tuple[str, Action] | None = None) -> None:
        self.notice = Notice(text, True, offer)

    def refuse(self, text: str) -> None:
        self.notice = Notice(text, True, None, time.monotonic() + 6)

    def dismiss(self) -> None:
        self.notice = None
