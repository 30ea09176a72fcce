"""Functions that read and write the elements that indices or a mask pick."""

import operator
from typing import Any, Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra import _core
from hetra._core import usm_ndarray
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, DType, Result

__all__ = [
    "compress",
    "extract",
    "place",
    "put",
    "put_along_axis",
    "putmask",
    "take",
    "take_along_axis",
]

# NumPy also takes a mode's position here for its name.
_MODES = ("clip", "wrap", "raise")


def mode_name(mode: Any) -> str:
    """Return "clip", "wrap" or "raise" for a `mode` argument."""
    if mode in _MODES or mode is None:
        return mode or "raise"
    if isinstance(mode, str) or not 0 <= operator.index(mode) < len(_MODES):
        raise ValueError(f"clipmode must be one of 'clip', 'raise', or 'wrap' (got {mode!r})")
    return _MODES[operator.index(mode)]


def extremes(x: ndarray) -> tuple[int, int]:
    """Return the least and the greatest of some integers. Waits for the queue once."""
    least, greatest = primitives.min(x), primitives.max(x)
    return int(least), int(greatest)


def index_outside(indices: ndarray, start: int, stop: int) -> int | None:
    """Return an index that is not in `range(start, stop)`, if there is one. May wait."""
    ends = () if _core.are_within(indices, start, stop) else extremes(indices)
    return next((end for end in ends if not start <= end < stop), None)


def _is_array(obj: object) -> bool:
    return isinstance(obj, ndarray | usm_ndarray)


def _cast(obj: ArrayLike, dtype: DType, casting: Literal["safe", "same_kind"]) -> ndarray:
    """Convert an argument. The rule holds for an array only: lists and numbers are forced."""
    if _is_array(obj) and not np.can_cast(obj.dtype, dtype, casting):
        raise TypeError(
            f"Cannot cast array data from {obj.dtype!r} to {dtype!r} according to the rule "
            f"{casting!r}; convert it with astype"
        )
    return as_array(obj, dtype)


def _as_indices(indices: ArrayLike) -> ndarray:
    if _is_array(indices) and indices.dtype.kind in "iu":
        return as_array(indices)
    return _cast(indices, np.dtype(np.intp), "same_kind")


def _as_target(a: ArrayLike, function: str) -> ndarray:
    if not _is_array(a):
        raise TypeError(f"{function} changes an array in place, but got {type(a).__name__}")
    x = as_array(a)
    if not x.flags.writeable:
        raise ValueError(f"{function}: output array is read-only; write to a copy")
    return x


def _along(x: ndarray, axis: int | None) -> tuple[ndarray, int]:
    if axis is None or x.ndim == 0:
        x, axis = x.reshape(-1), axis or 0
    return x, normalize_axis_index(axis, x.ndim)


@implements(np.take)
def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Result:
    x, axis = _along(as_any_array(a), axis)
    mode, extent = mode_name(mode), x.shape[axis]
    before = (slice(None),) * axis
    if type(indices) is int and mode == "raise":  # Checked here, so that no queue is waited for.
        return deliver(x[(*before, indices, ...)].copy()[()], out, "unsafe")

    positions = _as_indices(indices)
    shape = x.shape[:axis] + positions.shape + x.shape[axis + 1 :]
    if 0 in x.shape[:axis] + positions.shape or (extent == 0 and 0 in shape):
        taken = hnp.empty_like(x, order="C", shape=shape)
    elif extent == 0:
        raise IndexError(f"cannot do a non-empty take from an empty axes: the shape is {x.shape}")
    elif mode == "raise":
        taken = x[(*before, positions)]
    else:
        flat = positions.reshape(-1)
        flat = as_array(flat, np.intp) % extent if mode == "wrap" else flat
        taken = primitives.take(x, flat, axis=axis, mode="clip").reshape(shape)
    return deliver(taken, out, "unsafe")


@implements(np.put, writes=True)
def put(a: ArrayLike, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    x = _as_target(a, "put")
    positions, values = _as_indices(ind).reshape(-1), as_array(v, x.dtype)
    mode = mode_name(mode)
    if positions.size and x.size == 0:
        raise IndexError("cannot replace elements of an empty array")
    if positions.size == 0 or values.size == 0:
        return
    if mode != "raise":
        positions = as_array(positions, np.intp)
        positions = positions % x.size if mode == "wrap" else positions.clip(0, x.size - 1)
    x.flat[positions] = values


def _checked_along_axis(x: ndarray, indices: ndarray, axis: int | None) -> tuple[int, str]:
    """Return the axis, and the cheapest mode that reads `indices` rightly, if they can pick.

    Without an axis, `x` counts as flattened.
    """
    if axis is None and indices.ndim != 1:
        raise ValueError("when axis=None, `indices` must have a single dimension")
    shape = [x.size] if axis is None else list(x.shape)
    axis = normalize_axis_index(axis or 0, len(shape))
    if indices.dtype.kind not in "iu":
        raise IndexError(f"`indices` must be an integer array, not one of {indices.dtype}")
    if indices.ndim != len(shape):
        raise ValueError(
            "`indices` and `arr` must have the same number of dimensions, "
            f"but their shapes are {indices.shape} and {x.shape}"
        )
    extent, shape[axis] = shape[axis], 1
    if any(m != n and 1 not in (m, n) for m, n in zip(shape, indices.shape, strict=True)):
        raise IndexError(
            f"shape mismatch: indices of shape {indices.shape} must broadcast with {x.shape} on "
            f"every axis but {axis}"
        )
    if _core.are_within(indices, 0, extent):
        return axis, "clip"
    if (outside := index_outside(indices, -extent, extent)) is not None:
        raise IndexError(f"index {outside} is out of bounds for axis {axis} with size {extent}")
    return axis, "wrap"


@implements(np.take_along_axis)
def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> ndarray:
    x, positions = as_any_array(arr), as_array(indices)
    along, mode = _checked_along_axis(x, positions, axis)
    source = x.reshape(-1) if axis is None else x
    taken: ndarray = primitives.take_along_axis(source, positions, axis=along, mode=mode)
    return taken


@implements(np.put_along_axis, writes=True)
def put_along_axis(arr: ArrayLike, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    x = _as_target(arr, "put_along_axis")
    positions, source = as_array(indices), as_array(values, x.dtype)
    along, mode = _checked_along_axis(x, positions, axis)
    if axis is None:
        x.flat[positions] = primitives.broadcast_to(source, positions.shape)
    else:
        primitives.put_along_axis(x, positions, source, axis=along, mode=mode)


def _as_mask_for(x: ndarray, mask: ArrayLike, function: str) -> ndarray:
    chosen = as_array(mask, bool)
    if chosen.size != x.size:
        raise ValueError(
            f"{function}: mask and data must be the same size, not {chosen.size} and {x.size}"
        )
    reshaped: ndarray = chosen.reshape(x.shape)
    return reshaped


@implements(np.putmask, writes=True)
def putmask(a: ArrayLike, /, mask: ArrayLike, values: ArrayLike) -> None:
    x = _as_target(a, "putmask")
    chosen, source = _as_mask_for(x, mask, "putmask"), _cast(values, x.dtype, "safe")
    if source.size == 1:
        x[chosen] = source.reshape(())
    elif source.size:
        source = source.reshape(x.shape) if source.size == x.size else hnp.resize(source, x.shape)
        x[...] = primitives.where(chosen, source, x)


@implements(np.place, writes=True)
def place(arr: ArrayLike, mask: ArrayLike, vals: ArrayLike) -> None:
    x = _as_target(arr, "place")
    chosen, source = _as_mask_for(x, mask, "place"), _cast(vals, x.dtype, "safe")
    if source.size == 0 and chosen.any():
        raise ValueError("Cannot insert from an empty array; pass at least one value")
    primitives.place(x, chosen, source.reshape(-1))


@implements(np.compress)
def compress(
    condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: Any = None
) -> Result:
    x, axis = _along(as_any_array(a), axis)
    mask = as_array(condition)
    if mask.ndim != 1:
        raise ValueError(f"condition must be a 1-d array, not of shape {mask.shape}")
    if mask.size == x.shape[axis]:
        return deliver(x[(slice(None),) * axis + (as_array(mask, bool),)], out, "unsafe")
    # Only a mask that is too long can pick what is not there.
    mode = "raise" if mask.size > x.shape[axis] else "clip"
    return take(x, primitives.nonzero(mask)[0], axis, out, mode)


@implements(np.extract)
def extract(condition: ArrayLike, arr: ArrayLike) -> Result:
    return compress(as_array(condition).reshape(-1), arr)
