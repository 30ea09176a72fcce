"""Functions that change an array's shape or the order of its axes."""

import numpy as np

from hetra.numpy._arguments import as_any_array, order_letter
from hetra.numpy._dispatch import implements
from hetra.numpy._ndarray import ndarray
from hetra.numpy._primitives import primitives
from hetra.numpy._typing import ArrayLike, Axes, Result, Shape

__all__ = ["permute_dims", "ravel", "reshape", "transpose"]


@implements(np.reshape)
def reshape(a: ArrayLike, /, shape: Shape, order: str = "C", *, copy: bool | None = None) -> Result:
    x, letter = as_any_array(a), order_letter(order, "C")
    if letter == "K":
        raise ValueError("order 'K' is not permitted for reshaping")
    if letter == "A":
        letter = "F" if x.flags.fnc else "C"
    return primitives.reshape(x, shape, order=letter, copy=copy)


@implements(np.ravel)
def ravel(a: ArrayLike, order: str = "C") -> ndarray:
    x, letter = as_any_array(a), order_letter(order, "C")
    if letter == "K":
        x = transpose(x, sorted(range(x.ndim), key=lambda axis: -abs(x.strides[axis])))
    elif letter == "F" or (letter == "A" and x.flags.fnc):
        x = x.T
    flat: ndarray = primitives.reshape(x, -1, copy=not x.flags.c_contiguous)
    return flat


@implements(np.transpose)
def transpose(a: ArrayLike, axes: Axes = None) -> Result:
    x = as_any_array(a)
    return x.T if axes is None else primitives.permute_dims(x, axes)


permute_dims = transpose
