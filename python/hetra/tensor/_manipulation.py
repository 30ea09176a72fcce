"""Functions that give arrays another shape, and that join and repeat them."""

from collections.abc import Sequence

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._typing import Axes, Shape

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "swapaxes",
    "tile",
    "unstack",
]


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """Return the shape to which all of these broadcast."""
    return _core.broadcast_shapes(shapes)


def broadcast_arrays(*arrays: usm_ndarray) -> tuple[usm_ndarray, ...]:
    """Return views of the arrays that all have the shape to which they broadcast."""
    return tuple(_core.broadcast_arrays(arrays))


def broadcast_to(x: usm_ndarray, /, shape: Shape) -> usm_ndarray:
    """Return a view with the given shape. It is read-only if it repeats elements."""
    return _core.broadcast_to(x, shape)


def permute_dims(x: usm_ndarray, /, axes: Sequence[int]) -> usm_ndarray:
    """Return a view whose axis i is axis `axes[i]` of `x`."""
    return _core.permute_dims(x, axes)


def matrix_transpose(x: usm_ndarray, /) -> usm_ndarray:
    """Return a view with the last two axes swapped."""
    return _core.matrix_transpose(x)


def reshape(
    x: usm_ndarray, /, shape: Shape, *, order: str = "C", copy: bool | None = None
) -> usm_ndarray:
    """Return the elements, taken in `order`, in a new shape. One extent may be -1.

    The result is a view where it can be, unless `copy` is True. With `copy=False`, needing a copy
    is an error.
    """
    return _core.reshape(x, shape, order, copy)


def expand_dims(x: usm_ndarray, /, axis: int | Sequence[int] = 0) -> usm_ndarray:
    """Return a view with new axes of length one, at these positions in the result."""
    return _core.expand_dims(x, axis)


def squeeze(x: usm_ndarray, /, axis: Axes = None) -> usm_ndarray:
    """Return a view without these axes of length one, or without any."""
    return _core.squeeze(x, axis)


def flip(x: usm_ndarray, /, *, axis: Axes = None) -> usm_ndarray:
    """Return a view with these axes, or all, reversed."""
    return _core.flip(x, axis)


def moveaxis(
    x: usm_ndarray, source: int | Sequence[int], destination: int | Sequence[int], /
) -> usm_ndarray:
    """Return a view with some axes moved, and the others in their order."""
    return _core.moveaxis(x, source, destination)


def swapaxes(x: usm_ndarray, /, axis1: int, axis2: int) -> usm_ndarray:
    """Return a view with two axes swapped."""
    return _core.swapaxes(x, axis1, axis2)


def unstack(x: usm_ndarray, /, *, axis: int = 0) -> tuple[usm_ndarray, ...]:
    """Return a view of `x` at each position along an axis."""
    return tuple(_core.unstack(x, axis))


def concat(arrays: Sequence[usm_ndarray], /, *, axis: int | None = 0) -> usm_ndarray:
    """Return the arrays joined along an axis, or with None flattened and joined."""
    return _core.concat(arrays, axis)


def stack(arrays: Sequence[usm_ndarray], /, *, axis: int = 0) -> usm_ndarray:
    """Return arrays of one shape joined along a new axis."""
    return _core.stack(arrays, axis)


def roll(x: usm_ndarray, /, shift: int | Sequence[int], *, axis: Axes = None) -> usm_ndarray:
    """Return the elements shifted cyclically along each axis, or with None in C order."""
    return _core.roll(x, shift, axis)


def tile(x: usm_ndarray, repetitions: Shape, /) -> usm_ndarray:
    """Return copies of `x` side by side, so many along each of the last axes."""
    return _core.tile(x, repetitions)


def repeat(
    x: usm_ndarray, repeats: int | Sequence[int] | usm_ndarray, /, *, axis: int | None = None
) -> usm_ndarray:
    """Return each element along an axis, or of the flattened array, `repeats` times."""
    if isinstance(repeats, list | tuple | range) and isinstance(x, usm_ndarray):
        dtype = None if repeats else "int64"
        repeats = asarray(repeats, dtype=dtype, device=x.device, usm_type=x.usm_type)
    return _core.repeat(x, repeats, axis)
