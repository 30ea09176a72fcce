"""Names for the types of arguments, and the marker of one that is left out."""

from typing import Any, TypeAlias

import numpy as np

from hetra.tensor._typing import Axes, DeviceLike, DType, NumPyArray, Shape

__all__ = [
    "NO_VALUE",
    "ArrayLike",
    "Axes",
    "DType",
    "DTypeLike",
    "DeviceLike",
    "NumPyArray",
    "Result",
    "Shape",
]

ArrayLike: TypeAlias = Any
DTypeLike: TypeAlias = Any
# An ndarray, an element, or for data that stays in NumPy whatever NumPy gives.
Result: TypeAlias = Any

# NumPy's own marker, which its callers pass on.
NO_VALUE: Any = np._NoValue
