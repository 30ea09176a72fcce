"""Names for the types of arguments."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from hetra._core import Device, SyclDevice, SyclQueue

Axes: TypeAlias = int | Sequence[int] | None
DeviceLike: TypeAlias = Device | SyclQueue | SyclDevice | str | None
DTypeLike: TypeAlias = np.dtype[Any] | type | str | None
NumPyArray: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Shape: TypeAlias = int | Sequence[int]
