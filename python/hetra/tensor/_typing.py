"""Names for the types of arguments."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from hetra._core import Device, SyclDevice, SyclQueue, usm_ndarray

Axes: TypeAlias = int | Sequence[int] | None
DeviceLike: TypeAlias = Device | SyclQueue | SyclDevice | str | None
DType: TypeAlias = np.dtype[Any]
DTypeLike: TypeAlias = DType | type | str | None
Operand: TypeAlias = usm_ndarray | complex
NumPyArray: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Shape: TypeAlias = int | Sequence[int]
