"""Counting values in the bins between edges.

Along an axis with `n` bins a value has one of `n + 2` slots: 0 below the first edge, then the bins,
and one beyond the last edge. Counting into the outer two is quicker than leaving their values out.
"""

import math
from collections.abc import Sequence

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import NumPyArray

# For fewer values, a search costs less than preparing the arithmetic.
_LEAST_FOR_ARITHMETIC = 4096
# Weights are summed in the widest type of their kind.
_SUM_TYPES = {"b": np.int64, "i": np.int64, "u": np.uint64, "f": np.float64, "c": np.complex128}


def _index_type(count: int) -> type:
    """Narrow indices are quicker to convert to, and to store."""
    return np.int32 if count < 2**30 else np.intp


def _fitted_line(edges: NumPyArray) -> tuple[np.floating, np.floating] | None:
    """Return `origin` and `scale`, if `floor((x - origin) * scale)` gives each edge its number.

    That expression never falls as `x` rises. So however it is rounded, for a value between two
    edges it gives the number of one, and comparing with that edge finds the bin exactly.
    """
    real = edges.astype(element_type(np.promote_types(edges.dtype, np.float32)))
    with np.errstate(all="ignore"):
        scale = (len(real) - 1) / (real[-1] - real[0])
        origin = real[0] - 0.5 / scale
        numbers = np.floor((real - origin) * scale)
    return (origin, scale) if np.array_equal(numbers, np.arange(len(real))) else None


def _computed_slots(x: ndarray, edges: NumPyArray) -> ndarray | None:
    """Return the slots by arithmetic, or None if the edges are not even enough for that."""
    kind = edges.dtype.kind
    if kind not in "iuf" or (kind != "f" and edges[-1] == np.iinfo(edges.dtype).max):
        return None
    if (line := _fitted_line(edges)) is None:
        return None
    origin, scale = line
    thresholds = edges.copy()  # The least value of each slot after the first.
    with np.errstate(over="ignore", under="ignore"):
        thresholds[-1] = np.nextafter(edges[-1], math.inf) if kind == "f" else edges[-1] + 1
    # NaN goes to the first edge, and does not reach it.
    position = hnp.fmax((as_array(x, scale.dtype) - origin) * scale, 0)
    nearest = as_array(hnp.minimum(position, len(edges) - 1), _index_type(len(edges)))
    return as_array(nearest + (x >= primitives.take(as_array(thresholds), nearest, mode="clip")))


def _slots(x: ndarray, edges: NumPyArray) -> ndarray:
    """Return the slot of each value. A bin holds its lower edge, and the last also its upper."""
    edges = edges.astype(element_type(np.promote_types(x.dtype, edges.dtype)), copy=False)
    if x.size >= _LEAST_FOR_ARITHMETIC and (slots := _computed_slots(x, edges)) is not None:
        return slots
    is_last = hnp.isnan(x) if np.isnan(edges[-1]) else x == edges[-1]
    return as_array(primitives.searchsorted(as_array(edges), x, side="right") - is_last)


def sum_at(indices: ndarray, weights: ndarray | None, length: int) -> ndarray:
    """Return how often each index below `length` occurs, or the sum of its weights."""
    kind = "i" if weights is None else weights.dtype.kind
    sums = hnp.zeros(length, element_type(np.dtype(_SUM_TYPES[kind])))
    _core.put_reduce("add", sums, indices, 1 if weights is None else weights, 0, "clip")
    return sums


def count_in_bins(
    coordinates: Sequence[ndarray], edges: Sequence[NumPyArray], weights: ndarray | None
) -> ndarray:
    """Return the count or the weight in each cell, given a vector and edges for each axis."""
    if any(len(one) < 2 for one in edges):
        nothing = None if weights is None else weights[:0]
        shape = [max(len(one) - 1, 0) for one in edges]
        return as_array(sum_at(hnp.zeros(0, np.intp), nothing, 0).reshape(shape))
    shape = [len(one) + 1 for one in edges]
    dtype = _index_type(math.prod(shape))
    cells = as_array(_slots(coordinates[0], edges[0]), dtype)
    for x, along, extent in zip(coordinates[1:], edges[1:], shape[1:], strict=True):
        cells = cells * extent + as_array(_slots(x, along), dtype)
    counts = sum_at(cells, weights, math.prod(shape)).reshape(shape)
    return as_array(counts[(slice(1, -1),) * len(shape)].copy())
