"""The glue that lets numba compile ordinary classes, with their tables and random numbers."""

from engine.compiled.arrays import Codes, Counts, Flags, FloatGrid, Floats, IntGrid, Ints
from engine.compiled.classes import (
    Compiled,
    P,
    R,
    entry,
    inline,
    keeps_gil,
    kernel,
    rarely,
    usually,
)
from engine.compiled.memory import NONE, Growth, Memory, per_action, per_state
from engine.compiled.rng import Rng, streamed
