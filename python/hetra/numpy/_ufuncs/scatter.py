"""The methods of a ufunc that stand on scatter-reduce: `at` and `reduceat`."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, check_out, deliver, is_on_device
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, DType, DTypeLike, Result
from hetra.numpy._ufuncs.folds import check_binary, fold_type, is_reorderable, only_out
from hetra.numpy._ufuncs.ufunc import ufunc

# The operations of the primitive, each with the kinds of array that it merges into.
_MERGES = {
    "add": "biufc",
    "bitwise_and": "biu",
    "bitwise_or": "biu",
    "bitwise_xor": "biu",
    "fmax": "biufc",
    "fmin": "biufc",
    "hypot": "f",
    "logaddexp": "f",
    "logical_and": "b",
    "logical_or": "b",
    "logical_xor": "b",
    "maximum": "biufc",
    "minimum": "biufc",
    "multiply": "biufc",
    "subtract": "iufc",
}
_EXTREMES = ("fmax", "fmin", "maximum", "minimum")
# A slice this long is reduced sooner by a call of its own than by labelling its elements.
_LONG_SLICE = 10_000


def _can_merge(op: ufunc, dtype: DType) -> bool:
    return dtype.kind in _MERGES.get(op.__name__, "")


def _as_merge(op: ufunc, values: ndarray) -> tuple[str, ndarray]:
    """Return the operation and the values that the primitive takes."""
    return ("add", -values) if op.__name__ == "subtract" else (op.__name__, values)


def _narrowed(op: ufunc, values: ndarray, loop_type: DType, dtype: DType) -> ndarray | None:
    """Return the values in the array's type, unless each step must run in the loop's.

    Adding 0.5 to an integer twice, for example, is not adding 0 or 1.
    """
    if loop_type == dtype or (loop_type.kind == dtype.kind and dtype.kind in "fc"):
        return as_array(values, dtype)
    if loop_type.kind == "c":
        return None
    narrow = as_array(values, dtype)
    wraps = {loop_type.kind, dtype.kind} <= set("iu") and op.__name__ not in _EXTREMES
    return narrow if wraps or (narrow == values).all() else None


def _fold_in_rounds(
    op: ufunc, totals: ndarray, values: ndarray | None, starts: ndarray, counts: ndarray
) -> None:
    """Apply the ufunc to each total once for each value of its segment, in order.

    Round `k` takes value `k` of every segment that has one. With the longest segments first, those
    are a slice.
    """
    order = primitives.argsort(counts, descending=True)
    running, starts = totals[order], starts[order]
    ascending = np.asarray(counts[order])[::-1]
    finished = np.searchsorted(ascending, np.arange(ascending[-1]), side="right")
    for k, count in enumerate((len(ascending) - finished).tolist()):
        active = running[:count]
        operands = () if values is None else (primitives.take(values[k:], starts[:count]),)
        op(active, *operands, out=active, casting="unsafe")
    totals[order] = running


def _scan_segments(op: ufunc, values: ndarray, labels: ndarray, longest: int) -> None:
    """Make each value the fold of its segment so far, in steps that double."""
    for gap in (1 << step for step in range((longest - 1).bit_length())):
        later = values[gap:]
        op(values[:-gap], later, out=later, where=labels[gap:] == labels[:-gap])


def _apply_in_segments(op: ufunc, x: ndarray, key: tuple[Any, ...], values: ndarray | None) -> None:
    """Do what `at` does for any ufunc, by sorting the picked elements into segments of repeats."""
    picked = as_array(hnp.arange(x.size).reshape(x.shape)[key])
    if values is not None:
        values = primitives.broadcast_to(values, picked.shape).reshape(-1)
    if picked.size == 0:
        return
    order = primitives.argsort(picked.reshape(-1), stable=True)
    places = picked.reshape(-1)[order]
    ends = hnp.append(hnp.flatnonzero(places[1:] != places[:-1]) + 1, len(places))
    counts = hnp.diff(ends, prepend=0)
    totals = as_array(x[key]).reshape(-1)[order[ends - 1]]
    if values is not None and values.dtype == x.dtype and _is_closed(op, x.dtype):
        values = values[order]
        _scan_segments(op, values, places, int(counts.max()))
        totals = op(totals, values[ends - 1])
    else:
        _fold_in_rounds(
            op, totals, None if values is None else values[order], ends - counts, counts
        )
    x[key] = totals[primitives.searchsorted(places[ends - 1], picked)]


def _is_closed(op: ufunc, dtype: DType) -> bool:
    """Return whether values of this type may be folded with each other before they are applied."""
    return is_reorderable(op) and op.resolve_dtypes((dtype, dtype, None))[2] == dtype


def at(op: ufunc, a: ArrayLike, indices: Any, b: ArrayLike = NO_VALUE, /) -> None:
    """Answer `op.at`."""
    if op.signature is not None:
        raise TypeError(f"{op.__name__}.at does not support ufunc with non-trivial signature")
    if op.nout != 1:
        raise ValueError(f"Only single output ufuncs supported by at; {op.__name__} has {op.nout}")
    if op.nin == 1 and b is not NO_VALUE:
        raise ValueError(f"second operand provided when ufunc is unary, as {op.__name__} is")
    if op.nin != 1 and b is NO_VALUE:
        raise ValueError(f"second operand needed for ufunc {op.__name__}")
    if not is_on_device(a) or isinstance(a, np.generic):
        raise TypeError(f"first operand must be array, not {type(a).__name__}: at changes it")
    x = as_array(a)
    if not x.flags.writeable:
        raise ValueError("array to perform in place operation on is read-only; copy it")
    key = x._plain_key(indices)
    # Here even a Python number has a type of its own, as in NumPy.
    values = None if b is NO_VALUE else as_array(b)
    given = (x.dtype,) if values is None else (x.dtype, values.dtype)
    loop_type = op.resolve_dtypes((*given, None))[0]
    if values is not None and _can_merge(op, x.dtype):
        narrow = _narrowed(op, values, loop_type, x.dtype)
        if narrow is not None:
            name, narrow = _as_merge(op, narrow)
            return _core.reduce_at(name, x, key, narrow)
    return _apply_in_segments(op, x, key, values)


def _slice_starts(op: ufunc, indices: ArrayLike, extent: int) -> ndarray:
    if hasattr(indices, "dtype") and not np.can_cast(indices.dtype, np.intp):
        raise TypeError(
            f"Cannot cast array data from {indices.dtype!r} to dtype('int64') according to the "
            "rule 'safe'; the indices must be integers"
        )
    starts = as_array(indices, np.intp)
    if starts.ndim != 1:
        raise ValueError(f"the indices of reduceat must be a vector, not of shape {starts.shape}")
    outside = (starts < 0) | (starts >= extent)
    if outside.any():
        raise IndexError(
            f"index {starts[outside][0]} out-of-bounds in {op.__name__}.reduceat [0, {extent})"
        )
    return starts


def _fold_by_labels(op: ufunc, rows: ndarray, lengths: ndarray) -> ndarray:
    """Fold consecutive slices of the first axis. Each starts from its first row."""
    firsts = lengths.cumsum() - lengths
    labels = hnp.zeros(len(rows), np.intp)
    labels[firsts[1:]] = 1
    labels = labels.cumsum()
    # The first rows get a spare label, which is quicker than taking them out.
    spare = len(firsts)
    labels[firsts] = spare
    totals = rows[hnp.append(firsts, 0)]
    if _can_merge(op, rows.dtype):
        name, values = _as_merge(op, rows)
        _core.put_reduce(name, totals, labels, values, 0, "clip")
    else:
        is_later = labels != spare
        _apply_in_segments(op, totals, (labels[is_later],), rows[is_later])
    return as_array(totals[:spare])


def _fold_slices(op: ufunc, rows: ndarray, starts: ndarray) -> ndarray:
    """Fold the slices of the first axis that `reduceat` makes of these starts."""
    if rows.size == 0 or len(starts) == 0:
        return as_array(rows[starts])
    gaps = hnp.diff(starts, append=len(rows))
    lengths = hnp.maximum(gaps, 1)
    if rows.size // len(rows) * int(lengths.sum()) >= _LONG_SLICE * len(starts):
        slices = zip(starts.tolist(), lengths.tolist(), strict=True)
        return as_array([op.reduce(rows[i : i + n], dtype=rows.dtype) for i, n in slices])
    shortest = int(gaps.min())
    if shortest > 0:
        rows = rows[int(starts[0]) :]
    else:
        shifts = hnp.repeat(starts + lengths - lengths.cumsum(), lengths)
        rows = rows[hnp.arange(len(shifts)) + shifts]
    if len(rows) == shortest * len(starts):
        blocks = rows.reshape(len(starts), shortest, *rows.shape[1:])
        return as_array(op.reduce(blocks, axis=1, dtype=rows.dtype))
    return _fold_by_labels(op, rows, lengths)


def reduceat(
    op: ufunc,
    array: ArrayLike,
    /,
    indices: ArrayLike,
    axis: Axes = 0,
    dtype: DTypeLike = None,
    out: Any = None,
) -> Result:
    """Answer `op.reduceat`."""
    check_binary(op, "reduceat")
    source, target = as_any_array(array), only_out(out)
    x = as_array(source)
    if x.ndim == 0:
        raise TypeError("cannot reduceat on a scalar; give it an axis")
    axes = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
    if len(axes) != 1:
        raise ValueError("reduceat does not allow multiple axes")
    (along,) = axes
    starts = _slice_starts(op, indices, x.shape[along])
    loop_type = fold_type(op, x, dtype, target)
    if target is not None:
        check_out(
            target, (*x.shape[:along], len(starts), *x.shape[along + 1 :]), loop_type, "unsafe"
        )
    rows = primitives.moveaxis(as_array(x, loop_type), along, 0)
    result = hnp.ascontiguousarray(primitives.moveaxis(_fold_slices(op, rows, starts), 0, along))
    if target is None and type(source) is not ndarray:
        return source.__array_wrap__(result, None, False)
    return deliver(result, target, "unsafe")
