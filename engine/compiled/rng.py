"""Random numbers that are the same on every platform, compiled or not."""

import hashlib

from engine.compiled.classes import Compiled, inline, usually

_LOW = 0xFFFFFFFF
_MULTIPLIER = 2083801278  # times 2**32, less 1, is a safe prime: the period is about 2**62


def streamed(seed: int, stream: int) -> int | str:
    """What seeds one of a seed's independent streams. Stream 0 is the seed itself."""
    return f"{seed}, stream {stream}" if stream else seed


class Rng(Compiled):
    """Marsaglia's multiply-with-carry generator. Its state never overflows a signed 64-bit int."""

    state: int

    def __init__(self, seed: int | str, purpose: str = "") -> None:
        """Generators of one seed and different purposes are unrelated."""
        digest = hashlib.blake2b(f"{purpose}:{seed}".encode(), digest_size=7).digest()
        self.state = int.from_bytes(digest, "little") + 1

    @inline
    def bits(self) -> int:
        """32 random bits."""
        state = self.state = _MULTIPLIER * (self.state & _LOW) + (self.state >> 32)
        return (state ^ (state >> 32)) & _LOW

    @inline
    def below(self, count: int) -> int:
        """One of 0 to count - 1."""
        if usually(
            count == 4
        ):  # a maze's moves: the same number, without waiting for `count` to load
            return self.bits() >> 30
        return (self.bits() * int(count)) >> 32

    @inline
    def uniform(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self.bits() * 2.0**-32

    def normal(self) -> float:
        """Close to a standard normal number, by sums alone, which every platform rounds alike."""
        total = -6.0
        for _ in range(12):
            total += self.uniform()
        return total
