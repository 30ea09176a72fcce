"""Arrays that are filled with one value."""

from typing import Any

import numpy as np

from hetra import _core
from hetra._core import ArrayOptions
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, is_host_number, order_letter
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Shape

__all__ = ["empty", "empty_like", "full", "full_like", "ones", "ones_like", "zeros", "zeros_like"]


def new_array_options(dtype: DTypeLike, order: str | None = "C") -> ArrayOptions:
    """Return the options of an array that is made from no other. No `dtype` means float64."""
    letter = order_letter(order, "C")
    if letter not in "CF":
        raise ValueError(f"only 'C' or 'F' order is permitted for a new array, not {order!r}")
    return native.options(element_type(dtype), letter)


def new_array(made: Any) -> ndarray:
    """Return elements that nothing else refers to as an ndarray that owns them."""
    return native.make_object(ndarray, made, None)


def _filled(target: ndarray, value: ArrayLike) -> ndarray:
    # NumPy knows which numbers wrap round, and which are refused.
    is_number = is_host_number(value)
    as_array(target)[...] = np.full((), value, target.dtype)[()] if is_number else as_array(value)
    return target


@implements(np.empty)
def empty(
    shape: Shape,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    return new_array(_core.empty(to_host(shape), new_array_options(dtype, order)))


@implements(np.zeros)
def zeros(
    shape: Shape,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    return new_array(_core.zeros(to_host(shape), new_array_options(dtype, order)))


@implements(np.ones)
def ones(
    shape: Shape,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    return new_array(_core.ones(to_host(shape), new_array_options(dtype, order)))


@implements(np.full)
def full(
    shape: Shape,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    dtype = _described(fill_value).dtype if dtype is None else dtype
    made = _core.empty(to_host(shape), new_array_options(dtype, order))
    return _filled(new_array(made), fill_value)


def _described(obj: ArrayLike) -> Any:
    """Return an array with the shape, type and strides of `obj`. Data on the host stays there."""
    return as_array(obj) if native.holds_arrays(obj) else np.asarray(obj)


def _allocate_like(
    prototype: ArrayLike, dtype: DTypeLike, order: str | None, subok: bool, shape: Shape | None
) -> ndarray:
    x, letter = _described(prototype), order_letter(order)
    dtype = x.dtype if dtype is None else dtype
    extents = x.shape if shape is None else tuple(np.atleast_1d(to_host(shape)).tolist())
    if letter == "K" and len(extents) == x.ndim and not x.flags.forc:
        axes = sorted(range(x.ndim), key=lambda axis: -abs(x.strides[axis]))
        dense = _core.empty([extents[axis] for axis in axes], new_array_options(dtype))
        made = _core.permute_dims(dense, [axes.index(axis) for axis in range(x.ndim)])
    else:
        follows = letter == "A" or (letter == "K" and len(extents) == x.ndim)
        is_fortran = letter == "F" or (follows and x.flags.fnc)
        made = _core.empty(extents, new_array_options(dtype, "F" if is_fortran else "C"))
    keeps_class = subok and issubclass(type(prototype), ndarray)
    return native.adopted(made, prototype) if keeps_class else new_array(made)


@implements(np.empty_like)
def empty_like(
    prototype: ArrayLike,
    /,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    return _allocate_like(prototype, dtype, order, subok, shape)


@implements(np.zeros_like)
def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    return _filled(_allocate_like(a, dtype, order, subok, shape), 0)


@implements(np.ones_like)
def ones_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    return _filled(_allocate_like(a, dtype, order, subok, shape), 1)


@implements(np.full_like)
def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    return _filled(_allocate_like(a, dtype, order, subok, shape), fill_value)
