"""Arrays as text. NumPy formats them, from only the elements that it shows."""

import functools
import itertools
from typing import Any

import numpy as np

from hetra.numpy._base.native import ArrayBase
from hetra.numpy._base.typing import NumPyArray


@functools.cache
def _class_named(name: str) -> type[NumPyArray]:
    return np.ndarray if name == "ndarray" else type(name, (np.ndarray,), {})


def shown_part(x: ArrayBase) -> Any:
    """Return a NumPy array that prints as `x` should. What a summary leaves out is not copied."""
    options = np.get_printoptions()
    if x.size <= options["threshold"] or x._tensor._host_can_read:
        return np.asarray(x).view(_class_named(type(x).__name__))
    # Pages that are never touched take no memory.
    corners = np.empty(x.shape, x.dtype)
    edge = max(options["edgeitems"], 1)
    ends = [[slice(edge), slice(-edge, None)] if n > 2 * edge else [slice(None)] for n in x.shape]
    for corner in itertools.product(*ends):
        corners[corner] = x[corner]
    return corners.view(_class_named(type(x).__name__))
