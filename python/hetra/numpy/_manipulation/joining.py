"""Functions that join arrays along an axis, old or new."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, DType, DTypeLike, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy._manipulation.reshaping import atleast_3d, with_rank

__all__ = [
    "append",
    "column_stack",
    "concat",
    "concatenate",
    "dstack",
    "hstack",
    "stack",
    "vstack",
]

# The pieces to join. An array stands for its subarrays, which are then moved all at once.
Pieces = list[ndarray] | ndarray


def _pieces(arrays: Any) -> Pieces:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError(
            'arrays to stack must be passed as a "sequence" type such as list or tuple, not '
            f"{type(arrays).__name__}: the first input argument needs to be a sequence"
        )
    if isinstance(arrays, ndarray) and arrays.ndim and arrays.dtype != object:
        return as_any_array(arrays)
    return [as_any_array(x) for x in arrays]


def _each(add_axes: Callable[[ndarray], ndarray], pieces: Pieces) -> Pieces:
    """Apply to each piece a function that only adds axes of length one."""
    if isinstance(pieces, list) or not len(pieces):
        return [add_axes(x) for x in pieces]
    return pieces.reshape(len(pieces), *add_axes(pieces[0, ...]).shape)  # type: ignore[no-any-return]


def check_joinable(shapes: Sequence[tuple[int, ...]], axis: int) -> None:
    """Raise unless the shapes differ along `axis` alone."""
    first = shapes[0]
    for index, shape in enumerate(shapes):
        if len(shape) != len(first):
            raise ValueError(
                "all the input arrays must have same number of dimensions, but the array at "
                f"index 0 has {len(first)} dimension(s) and the array at index {index} has "
                f"{len(shape)} dimension(s)"
            )
        for along, (wanted, extent) in enumerate(zip(first, shape, strict=True)):
            if along != axis and extent != wanted:
                raise ValueError(
                    "all the input array dimensions except for the concatenation axis must match "
                    f"exactly, but along dimension {along}, the array at index 0 has size {wanted} "
                    f"and the array at index {index} has size {extent}"
                )


def in_leading_class(result: ndarray, arrays: Sequence[ndarray]) -> Result:
    """Return `result` in the class of the array with the highest positive `__array_priority__`."""
    leader = max(arrays, key=lambda x: x.__array_priority__)
    return result.view(type(leader)) if leader.__array_priority__ > 0 else result


def _along_axis(pieces: Pieces, axis: int) -> list[ndarray]:
    """Return the pieces, or one array that is all of them, if they can be joined along `axis`."""
    if pieces[0].ndim == 0:
        raise ValueError("zero-dimensional arrays cannot be concatenated; use stack or hstack")
    axis = normalize_axis_index(axis, pieces[0].ndim)
    if isinstance(pieces, list):
        check_joinable([x.shape for x in pieces], axis)
        return pieces
    shape = list(pieces.shape[1:])
    shape[axis] *= len(pieces)
    return [primitives.moveaxis(pieces, 0, axis).reshape(shape)]


def check_cast(source: DType, target: DType, casting: Any) -> None:
    """Raise unless the rule `casting` allows this conversion."""
    if not np.can_cast(source, target, casting):
        raise TypeError(
            f"Cannot cast array data from {source!r} to {target!r} according to the rule "
            f"{casting!r}; convert it with astype"
        )


@implements(np.concatenate)
def concatenate(
    arrays: ArrayLike,
    /,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: DTypeLike = None,
    casting: Any = "same_kind",
) -> Result:
    if out is not None and dtype is not None:
        raise TypeError("concatenate() only takes `out` or `dtype` as an argument, not both")
    pieces = _pieces(arrays)
    if not len(pieces):
        raise ValueError("need at least one array to concatenate")
    if axis is not None:
        parts = _along_axis(pieces, axis)
    else:
        parts = [x.reshape(-1) for x in (pieces if isinstance(pieces, list) else [pieces])]

    # Python's numbers, which only axis=None admits, take the type of the arrays.
    given = arrays if isinstance(pieces, list) else parts
    numbers = [x for x in given if type(x) in (int, float, complex)]
    types = {
        part.dtype
        for part, x in zip(parts, given, strict=True)
        if type(x) not in (int, float, complex)
    }
    dtype = getattr(out, "dtype", dtype)
    target = element_type(np.result_type(*types, *numbers) if dtype is None else dtype)
    for source in types | {element_type(np.result_type(target, number)) for number in numbers}:
        check_cast(source, target, casting)

    result = primitives.concat([as_array(x, target) for x in parts], axis=axis or 0)
    return in_leading_class(result, parts) if out is None else deliver(result, out)


concat = concatenate


def _joined(pieces: Pieces, axis: int, dtype: DTypeLike, casting: Any) -> Result:
    """Call `concatenate`, where possible in the plain way for which it has a shortcut."""
    if dtype is None and casting == "same_kind":
        return concatenate(pieces, axis)
    return concatenate(pieces, axis, dtype=dtype, casting=casting)


@implements(np.stack)
def stack(
    arrays: ArrayLike,
    axis: int = 0,
    out: Any = None,
    *,
    dtype: DTypeLike = None,
    casting: Any = "same_kind",
) -> Result:
    pieces = _pieces(arrays)
    if not len(pieces):
        raise ValueError("need at least one array to stack")
    if isinstance(pieces, list) and len(shapes := {x.shape for x in pieces}) > 1:
        raise ValueError(f"all input arrays must have the same shape, not {sorted(shapes)}")
    axis = normalize_axis_index(axis, pieces[0].ndim + 1)
    new_axis = (slice(None),) * axis + (None,)
    layers = _each(lambda x: x[new_axis], pieces)
    if out is None:
        return _joined(layers, axis, dtype, casting)
    return concatenate(layers, axis, out, dtype=dtype, casting=casting)


@implements(np.vstack)
def vstack(tup: ArrayLike, *, dtype: DTypeLike = None, casting: Any = "same_kind") -> Result:
    return _joined(_each(lambda x: with_rank(x, 2), _pieces(tup)), 0, dtype, casting)


@implements(np.hstack)
def hstack(tup: ArrayLike, *, dtype: DTypeLike = None, casting: Any = "same_kind") -> Result:
    pieces = _each(lambda x: with_rank(x, 1), _pieces(tup))
    return _joined(pieces, 1 if len(pieces) and pieces[0].ndim > 1 else 0, dtype, casting)


@implements(np.dstack)
def dstack(tup: ArrayLike) -> Result:
    return concatenate(_each(atleast_3d, _pieces(tup)), 2)


@implements(np.column_stack)
def column_stack(tup: ArrayLike) -> Result:
    columns = _each(lambda x: x if x.ndim > 1 else x.reshape(-1, 1), _pieces(tup))
    return concatenate(columns, 1)


@implements(np.append)
def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> Result:
    if axis is None:
        return concatenate([as_any_array(arr).reshape(-1), as_any_array(values).reshape(-1)])
    return concatenate([as_any_array(arr), as_any_array(values)], axis)


if hasattr(np, "row_stack"):  # Until NumPy 2.4.
    __all__ += ["row_stack"]

    @implements(np.row_stack)
    def row_stack(tup: ArrayLike, *, dtype: DTypeLike = None, casting: Any = "same_kind") -> Result:
        warn("`row_stack` alias is deprecated. Use `np.vstack` directly.", DeprecationWarning)
        return vstack(tup, dtype=dtype, casting=casting)
