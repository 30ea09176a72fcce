"""Histograms, and the counting and binning of values."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array, deliver, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, NumPyArray, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy._statistics.bin_edges import bin_count, edges_for, given_edges, outer_edges
from hetra.numpy._statistics.binning import count_in_bins, sum_at

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def _check_vector(x: ndarray, name: str) -> None:
    if x.ndim != 1:
        fault = "too deep" if x.ndim else "of too small depth"
        raise ValueError(f"object {fault} for desired array: {name} has shape {x.shape}, not (n,)")


def _check_kind(x: ndarray, name: str, kinds: str, target: type) -> None:
    if x.dtype.kind not in kinds:
        raise TypeError(
            f"Cannot cast array data from {x.dtype!r} to {np.dtype(target)!r} according to the "
            f"rule 'safe'; convert {name} with astype"
        )


def _real_weights(weights: ArrayLike, count: int) -> ndarray | None:
    """Return one floating-point weight for each of `count` values, or None."""
    if weights is None:
        return None
    vector = as_array(weights)
    _check_vector(vector, "weights")
    _check_kind(vector, "weights", "biuf", float)
    if len(vector) != count:
        raise ValueError(
            f"The weights and list don't have the same length: {len(vector)} and {count}"
        )
    return vector if vector.dtype.kind == "f" else as_array(vector, float)


@implements(np.bincount)
def bincount(x: ArrayLike, /, weights: ArrayLike = None, minlength: int = 0) -> ndarray:
    values = as_array(x)
    _check_vector(values, "x")
    if values.dtype == bool or (values.size == 0 and not hasattr(x, "dtype")):
        values = as_array(values, np.int8)
    _check_kind(values, "x", "iu", np.intp)
    if minlength is None:
        raise TypeError("use 0 instead of None for minlength")
    length = operator.index(minlength)
    if length < 0:
        raise ValueError(f"'minlength' must not be negative, and is {length}")
    if values.size == 0:
        return hnp.zeros(length, np.intp)
    highest = _core.farthest_from(values, 0)
    if highest > np.iinfo(np.intp).max:
        raise ValueError("'list' argument must have no negative elements; subtract the least")
    return sum_at(values, _real_weights(weights, len(values)), max(length, highest + 1))


@implements(np.digitize)
def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Result:
    values, edges = as_array(x), as_array(bins)
    if values.dtype.kind == "c":
        raise TypeError("x may not be complex; take its real part or its magnitude")
    _check_vector(edges, "bins")
    _check_kind(edges, "bins", "biuf", float)
    side = "left" if right else "right"
    if _core.never_falls(edges):
        return deliver(primitives.searchsorted(edges, values, side=side))
    if not _core.never_falls(edges[::-1]):
        raise ValueError("bins must be monotonically increasing or decreasing; sort them")
    return len(edges) - primitives.searchsorted(edges[::-1], values, side=side)


def _flat_sample(a: ArrayLike, weights: ArrayLike) -> tuple[ndarray, ndarray | None]:
    x = as_array(a)
    if x.dtype == bool:
        warn(f"Converting input from bool to {np.uint8} for compatibility.")
        x = as_array(x, np.uint8)
    if weights is None:
        return x.reshape(-1), None
    weights = as_array(weights)
    if weights.shape != x.shape:
        raise ValueError(f"weights should have the same shape as a, {x.shape}, not {weights.shape}")
    return x.reshape(-1), weights.reshape(-1)


def _widths(edges: NumPyArray) -> ndarray:
    # The gap between two integers always fits an unsigned one.
    gaps = np.diff(edges.astype(np.uint64) if edges.dtype.kind in "biu" else edges)
    return as_array(gaps.astype(float))


@implements(np.histogram_bin_edges)
def histogram_bin_edges(
    a: ArrayLike, bins: Any = 10, range: Any = None, weights: ArrayLike = None
) -> ndarray:
    x, weights = _flat_sample(a, weights)
    return as_array(edges_for(x, bins, range, weights is not None))


@implements(np.histogram)
def histogram(
    a: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[ndarray, ndarray]:
    x, weights = _flat_sample(a, weights)
    edges = edges_for(x, bins, range, weights is not None)
    counts = count_in_bins([x], [edges], weights)
    if weights is not None:
        counts = as_array(counts, weights.dtype)
    if density:
        counts = counts / _widths(edges) / counts.sum()
    return counts, as_array(edges)


def _coordinates(sample: ArrayLike) -> list[ndarray]:
    """Return a vector for each axis, all of one type."""
    if isinstance(sample, list | tuple) and sample and all(map(is_on_device, sample)):
        vectors = [as_array(one) for one in sample]
        if {one.shape for one in vectors} == {(vectors[0].size,)}:
            dtype = element_type(np.result_type(*(one.dtype for one in vectors)))
            return [as_array(one, dtype) for one in vectors]
    table = as_array(sample)
    if table.ndim > 2 or (table.ndim == 2 and table.shape[hasattr(sample, "shape")] == 0):
        raise ValueError(
            "sample must be an array of shape (points, axes), or a list of one vector for each "
            f"axis, but has shape {table.shape}"
        )
    if table.ndim < 2:
        return [table.reshape(-1)]
    return list(table.T if hasattr(sample, "shape") else table)


def _length(obj: Any) -> int | None:
    """Return None for a number."""
    try:
        return len(obj)
    except TypeError:
        return None


def _edges_along(x: ndarray, bins: Any, limits: Any, axis: int) -> NumPyArray:
    name = f"bins[{axis}]"
    if _length(bins) is not None:
        return given_edges(bins, name)
    count = bin_count(bins, name)
    edges: NumPyArray = np.linspace(*outer_edges(x, limits), count + 1)
    return edges


@implements(np.histogramdd)
def histogramdd(
    sample: ArrayLike,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[ndarray, list[ndarray]]:
    coordinates = _coordinates(sample)
    rank = len(coordinates)
    bins = [bins] * rank if _length(bins) is None else bins
    if len(bins) != rank:
        raise ValueError(
            "The dimension of bins must be equal to the dimension of the sample x: "
            f"{len(bins)} is not {rank}"
        )
    limits = [None] * rank if range is None else range
    if len(limits) != rank:
        raise ValueError(f"range argument must have one entry per dimension, which makes {rank}")
    edges = [_edges_along(x, bins[axis], limits[axis], axis) for axis, x in enumerate(coordinates)]
    weights = _real_weights(weights, len(coordinates[0]))
    counts = as_array(count_in_bins(coordinates, edges, weights), float)
    if density:
        total = counts.sum()
        for axis, along in enumerate(edges):
            counts /= _widths(along).reshape(-1, *(1,) * (rank - 1 - axis))
        counts /= total
    return counts, [as_array(along) for along in edges]


@implements(np.histogram2d)
def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[ndarray, ndarray, ndarray]:
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same length, not {len(x)} and {len(y)}")
    if _length(bins) not in (None, 1, 2):  # The edges for both axes.
        bins = [as_array(bins)] * 2
    counts, edges = histogramdd([as_array(x), as_array(y)], bins, range, density, weights)
    return counts, edges[0], edges[1]
