"""Functions that add slices to an array along an axis, or take some away."""

import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Axes, Result
from hetra.numpy._manipulation.reshaping import with_rank

__all__ = ["delete", "insert", "trim_zeros"]


def _array_and_axis(arr: ArrayLike, axis: int | None) -> tuple[ndarray, int]:
    x = as_any_array(arr)
    return (x.reshape(-1), 0) if axis is None else (x, normalize_axis_index(axis, x.ndim))


def _indices(obj: ArrayLike) -> Any:
    """Return `obj` as an array, of NumPy's if it is not on a device: reading that costs no wait."""
    if isinstance(obj, list | tuple) and not obj:
        return np.empty(0, np.intp)
    return as_array(obj) if native.holds_arrays(obj) else np.asarray(obj)


def _position(index: int, axis: int, length: int, *, past_end: bool) -> int:
    """Return an index as one that counts from the start. With `past_end`, it may be `length`."""
    if not -length <= index < length + past_end:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")
    return index + length if index < 0 else index


def _resized(x: ndarray, axis: int, length: int) -> Result:
    """Return a new array like `x`, with another length along an axis."""
    shape = (*x.shape[:axis], length, *x.shape[axis + 1 :])
    return hnp.empty_like(x, shape=shape, order="F" if x.flags.fnc else "C")


def _spliced(x: ndarray, axis: int, start: int, stop: int, gap: int = 0) -> Result:
    """Return a copy of `x` with `gap` unset slices in place of those from `start` to `stop`."""
    result = _resized(x, axis, x.shape[axis] - (stop - start) + gap)
    source, target = x.swapaxes(0, axis), result.swapaxes(0, axis)
    target[:start] = source[:start]
    target[start + gap :] = source[stop:]
    return result


def _kept(x: ndarray, axis: int, keep: ndarray) -> Result:
    """Return the slices of `x` that a mask picks, in its memory order."""
    if x.flags.fnc:
        return _kept(x.T, x.ndim - 1 - axis, keep).T
    return x[(slice(None),) * axis + (keep,)]


def _without_range(x: ndarray, axis: int, dropped: range) -> Result:
    if not dropped:
        return _spliced(x, axis, 0, 0)
    first, last = sorted((dropped[0], dropped[-1]))
    # Between each two dropped slices lies a run of kept ones.
    runs, step = len(dropped) - 1, abs(dropped.step)
    gap = runs * (step - 1)
    result = _spliced(x, axis, first, last + 1, gap)
    if gap:
        source, target = x.swapaxes(0, axis), result.swapaxes(0, axis)
        periods = source[first:last].reshape(runs, step, *source.shape[1:])
        target[first : first + gap].reshape(periods[:, 1:].shape, copy=False)[...] = periods[:, 1:]
    return result


@implements(np.delete)
def delete(arr: ArrayLike, obj: ArrayLike, axis: int | None = None) -> Result:
    x, axis = _array_and_axis(arr, axis)
    length = x.shape[axis]
    if isinstance(obj, slice):
        return _without_range(x, axis, range(length)[obj])
    indices = _indices(obj)
    if indices.dtype.kind == "b":
        if indices.shape != (length,):
            raise ValueError(
                "boolean array argument obj to delete must be one dimensional and match the axis "
                f"length of {length}, but its shape is {indices.shape}"
            )
        keep = ~as_array(indices)
    elif indices.size == 1 and indices.dtype.kind in "iu":
        at = _position(indices.item(), axis, length, past_end=False)
        return _spliced(x, axis, at, at + 1)
    else:
        keep = hnp.ones(length, bool)
        keep[indices] = False
    return _kept(x, axis, keep)


def _insert_at_each(x: ndarray, axis: int, indices: Any, values: ndarray) -> Result:
    length, count = x.shape[axis], indices.size
    if count:
        for extreme in (indices.min(), indices.max()):
            _position(int(extreme), axis, length, past_end=True)
    places = as_array(indices, np.intp)
    places = hnp.where(places < 0, places + length, places)
    # Each value is pushed on by those that come before it. Equal indices keep their order.
    places[primitives.argsort(places, stable=True)] += hnp.arange(count)
    is_old = hnp.ones(length + count, bool)
    is_old[places] = False

    result, before = _resized(x, axis, length + count), (slice(None),) * axis
    result[(*before, places)] = values
    result[(*before, is_old)] = x
    return result


@implements(np.insert)
def insert(arr: ArrayLike, obj: ArrayLike, values: ArrayLike, axis: int | None = None) -> Result:
    x, axis = _array_and_axis(arr, axis)
    length, new = x.shape[axis], as_array(values, x.dtype)
    indices = hnp.arange(*obj.indices(length)) if isinstance(obj, slice) else _indices(obj)
    if indices.ndim > 1 or (indices.dtype.kind == "b" and indices.ndim == 0):
        raise ValueError(
            "index array argument obj to insert must be one dimensional or scalar, and a mask one "
            f"dimensional, but its shape is {indices.shape}"
        )
    if indices.dtype.kind == "b":
        (indices,) = indices.nonzero()
    if indices.size != 1:
        if indices.dtype.kind not in "iu":
            raise IndexError(f"indices to insert at must be integers, not {indices.dtype}")
        return _insert_at_each(x, axis, indices, new)

    at = _position(operator.index(indices.item()), axis, length, past_end=True)
    new = with_rank(new, x.ndim)
    if indices.ndim == 0:  # The first axis of the values then counts the new slices.
        new = primitives.moveaxis(new, 0, axis)
    result = _spliced(x, axis, at, at, gap=new.shape[axis])
    result[(slice(None),) * axis + (slice(at, at + new.shape[axis]),)] = new
    return result


def _occupied(is_set: ndarray, axis: int, sides: str) -> slice:
    """Return the range along an axis that remains once zeros are trimmed from some sides."""
    others = tuple(other for other in range(is_set.ndim) if other != axis)
    line = primitives.any(is_set, axis=others) if others else is_set
    if not line.any():
        return slice(0, 0)
    start = int(line.argmax()) if "f" in sides else 0
    return slice(start, line.size - int(line[::-1].argmax()) if "b" in sides else None)


@implements(np.trim_zeros)
def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes = None) -> Result:
    is_set, sides = as_array(filt) != 0, trim.lower()
    if sides not in ("fb", "bf", "f", "b"):
        raise ValueError(f"unexpected character(s) in `trim`: {trim!r}; pass 'f', 'b' or 'fb'")
    axes = range(is_set.ndim) if axis is None else normalize_axis_tuple(axis, is_set.ndim, "axis")
    if not axes:
        return filt
    key = [_occupied(is_set, i, sides) if i in axes else slice(None) for i in range(is_set.ndim)]
    # A list or a tuple stays one.
    return filt[key[0]] if len(key) == 1 else as_any_array(filt)[tuple(key)]
