"""The modified Bessel function `i0`."""

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.native import adopted, apply
from hetra.numpy._base.typing import ArrayLike, Result

__all__ = ["i0"]


def unscaled(op: str, x: ndarray) -> ndarray:
    """Return `op(x) * exp(abs(x))`, also where the exponential alone would overflow."""
    root = hnp.exp(abs(x) / 2)
    return as_array(apply(op, x) * root * root)


@implements(np.i0)
def i0(x: ArrayLike) -> Result:
    source = as_any_array(x)
    if source.dtype.kind == "c":
        raise TypeError("i0 not supported for complex values; scipy.special.iv takes them")
    dtype = source.dtype if source.dtype.kind == "f" else np.dtype(float)
    result = unscaled("i0e", as_array(source, np.promote_types(dtype, np.float32)))
    return adopted(as_array(result, dtype), source)
