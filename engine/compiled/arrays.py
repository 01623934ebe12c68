"""The kinds of array that compiled code knows."""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

Floats = Annotated[NDArray[np.float64], types.float64[::1]]
Ints = Annotated[NDArray[np.int32], types.int32[::1]]
Counts = Annotated[NDArray[np.int64], types.int64[::1]]
Codes = Annotated[NDArray[np.int8], types.int8[::1]]
Flags = Annotated[NDArray[np.bool_], types.boolean[::1]]
FloatGrid = Annotated[NDArray[np.float64], types.float64[:, ::1]]
IntGrid = Annotated[NDArray[np.int32], types.int32[:, ::1]]
