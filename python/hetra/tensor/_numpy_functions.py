"""NumPy's functions that make, reshape, pick and order, and those that are just hetra's."""

import functools
import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.tensor as ht
from hetra._core import usm_ndarray
from hetra.tensor._numpy_table import (
    FUNCTIONS,
    Function,
    as_arrays,
    by_name,
    holds_any,
    refuse,
    stands_for,
)

_ALIKE = {
    (np, ht): """all any argmax argmin astype broadcast_to count_nonzero cross cumprod cumsum
        cumulative_prod cumulative_sum diag expand_dims flip matrix_transpose max median min
        moveaxis nanargmax nanargmin nancumprod nancumsum nanmax nanmedian nanmin nanprod nansum
        nonzero pad prod repeat roll squeeze sum swapaxes tensordot tile transpose tril triu
        unique_all unique_counts unique_inverse unique_values unstack""",
    (np.fft, ht.fft): "fftn fftshift ifftn ifftshift irfftn rfftn",
    (np.lib.stride_tricks, ht.lib.stride_tricks): "sliding_window_view",
    (np.linalg, ht.linalg): """cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul
        matrix_norm matrix_power matrix_rank outer qr slogdet solve svd svdvals trace
        vector_norm""",
}
for (_theirs, _ours), _names in _ALIKE.items():
    for _name in _names.split():
        by_name(getattr(_theirs, _name))(getattr(_ours, _name))
FUNCTIONS[np.amax], FUNCTIONS[np.amin] = FUNCTIONS[np.max], FUNCTIONS[np.min]

for _name in ("broadcast_arrays", "extract", "gradient", "meshgrid"):
    stands_for(getattr(np, _name))(getattr(ht, _name))
stands_for(np.real)(lambda val: val.real)
stands_for(np.imag)(lambda val: val.imag)

# These read no element, so NumPy answers for a stand-in.
for _name in ("can_cast", "iscomplexobj", "isrealobj", "ndim", "result_type", "shape", "size"):
    FUNCTIONS[getattr(np, _name)] = functools.partial(
        lambda theirs, _, *arguments, **keywords: theirs(*map(_stand_in, arguments), **keywords),
        getattr(np, _name),
    )


def _stand_in(x: Any) -> Any:
    return np.broadcast_to(np.empty((), x.dtype), x.shape) if isinstance(x, usm_ndarray) else x


@stands_for(np.may_share_memory)
def _may_share_memory(a: Any, b: Any) -> bool:
    starts, ends = zip(*map(_byte_bounds, (a, b)), strict=True)
    return bool(max(starts) < min(ends))


def _byte_bounds(x: Any) -> tuple[int, int]:
    if isinstance(x, usm_ndarray):
        return x._byte_bounds
    return np.lib.array_utils.byte_bounds(np.asarray(x))


# Making arrays


def _create_like(ours: Function, like: usm_ndarray, /, *arguments: Any, **keywords: Any) -> Any:
    given = {name: value for name, value in keywords.items() if value is not None}
    return ours(*arguments, device=like.device, usm_type=like.usm_type, **given)


def _asarray(data: Any, dtype: Any = None, *, ndmin: int = 0, **keywords: Any) -> Any:
    return _with_rank(ndmin, ht.asarray(data, dtype=dtype, **keywords))


def _with_dtype_at(position: int, ours: Function) -> Function:
    """Return `ours`, taking `dtype` by position too."""

    def function(*arguments: Any, **keywords: Any) -> Any:
        if len(arguments) == position + 1:
            keywords["dtype"] = arguments[position]
            arguments = arguments[:position]
        return ours(*arguments, **keywords)

    return function


FUNCTIONS |= {
    theirs: functools.partial(_create_like, ours)
    for theirs, ours in dict[Function, Function](
        [
            (np.arange, ht.arange),
            (np.array, functools.partial(_asarray, copy=True)),
            (np.asanyarray, _asarray),
            (np.asarray, _asarray),
            (np.empty, _with_dtype_at(1, ht.empty)),
            (np.full, _with_dtype_at(2, ht.full)),
            (np.ones, _with_dtype_at(1, ht.ones)),
            (np.zeros, _with_dtype_at(1, ht.zeros)),
        ]
    ).items()
}


@stands_for(np.empty_like)
def _empty_like(
    x: usm_ndarray, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> usm_ndarray:
    if shape is None:
        return ht.empty_like(x, dtype=dtype, order=order)
    return ht.empty(
        shape,
        dtype=x.dtype if dtype is None else dtype,
        order="F" if order == "F" else "C",
        device=x.device,
        usm_type=x.usm_type,
    )


@stands_for(np.full_like)
def _full_like(x: usm_ndarray, fill_value: Any, *arguments: Any, **keywords: Any) -> usm_ndarray:
    result: usm_ndarray = _empty_like(x, *arguments, **keywords)
    result[...] = fill_value
    return result


stands_for(np.zeros_like)(lambda x, *rest, **keywords: _full_like(x, False, *rest, **keywords))
stands_for(np.ones_like)(lambda x, *rest, **keywords: _full_like(x, True, *rest, **keywords))
stands_for(np.copy)(lambda a, order="K", subok=False: ht.copy(a, order=order))


# Shapes


@stands_for(np.reshape)
def _reshape(x: usm_ndarray, shape: Any, order: str = "C", copy: bool | None = None) -> usm_ndarray:
    return ht.reshape(x, shape, order=order, copy=copy)


@stands_for(np.ravel)
def _ravel(a: usm_ndarray, order: str = "C") -> usm_ndarray:
    is_contiguous = a._f_contiguous if order.upper() == "F" else a._c_contiguous
    return ht.reshape(a, -1, order=order, copy=not is_contiguous)


def _each_as(arrays: Any, dtype: Any) -> list[usm_ndarray]:
    if dtype is None:
        return list(arrays)
    return [ht.astype(x, dtype, casting="same_kind", copy=False) for x in arrays]


@stands_for(np.concatenate)
def _concatenate(arrays: Any, axis: int | None = 0, *, dtype: Any = None) -> usm_ndarray:
    return ht.concat(_each_as(arrays, dtype), axis=axis)


@by_name(np.stack)
def _stack(arrays: Any, /, *, axis: int = 0, dtype: Any = None) -> usm_ndarray:
    return ht.stack(_each_as(arrays, dtype), axis=axis)


def _with_rank(rank: int, x: Any) -> Any:
    """Return `x` with axes put before it until it has `rank`."""
    x = x if isinstance(x, usm_ndarray) else np.asarray(x)
    return x[(None,) * (rank - x.ndim)] if x.ndim < rank else x


def _at_least(rank: int, *arrays: Any) -> Any:
    results = tuple(_with_rank(rank, x) for x in arrays)
    return results[0] if len(results) == 1 else results


stands_for(np.atleast_1d)(functools.partial(_at_least, 1))
stands_for(np.atleast_2d)(functools.partial(_at_least, 2))


@stands_for(np.vstack)
def _vstack(tup: Any) -> usm_ndarray:
    return ht.concat([_with_rank(2, x) for x in tup])


@stands_for(np.hstack)
def _hstack(tup: Any) -> usm_ndarray:
    arrays = [_with_rank(1, x) for x in tup]
    return ht.concat(arrays, axis=0 if arrays[0].ndim == 1 else 1)


@stands_for(np.diagonal)
def _diagonal(a: usm_ndarray, offset: int = 0, axis1: int = 0, axis2: int = 1) -> usm_ndarray:
    return ht.linalg.diagonal(ht.moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset)


@stands_for(np.trace)
def _trace(
    a: usm_ndarray, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None
) -> usm_ndarray:
    return ht.sum(_diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype)


# Picking and ordering


@stands_for(np.take)
def _take(a: usm_ndarray, indices: Any, axis: int | None = None) -> usm_ndarray:
    if axis is None:
        a, axis = _ravel(a), 0
    before = (slice(None),) * normalize_axis_index(axis, a.ndim)
    positions = ht.asarray(indices, device=a.device)
    if positions.dtype.kind in "fc" and positions.size:
        raise TypeError(f"indices must be integers, not {positions.dtype}; convert with astype")
    if positions.dtype.kind not in "iu":
        positions = ht.astype(positions, ht.int64)
    # An index with no axes would give a view.
    return ht.asarray(a[(*before, positions)], copy=positions.ndim == 0 or None)


@stands_for(np.take_along_axis)
def _take_along_axis(arr: usm_ndarray, indices: usm_ndarray, axis: int | None = -1) -> usm_ndarray:
    if axis is None:
        arr, axis = _ravel(arr), 0
    taken = ht.take_along_axis(arr, indices, axis=axis)
    if holds_any((indices < -arr.shape[axis]) | (indices >= arr.shape[axis])):
        raise IndexError(f"an index is out of bounds for axis {axis} with size {arr.shape[axis]}")
    return taken


@stands_for(np.where)
def _where(condition: usm_ndarray, *choices: Any) -> Any:
    return ht.where(condition, *choices) if choices else ht.nonzero(condition)


@stands_for(np.clip)
def _clip(a: usm_ndarray, a_min: Any = None, a_max: Any = None, **keywords: Any) -> usm_ndarray:
    low, high = keywords.pop("min", a_min), keywords.pop("max", a_max)
    common = ht.result_type(a, *(bound for bound in (low, high) if bound is not None))
    return ht.clip(ht.astype(a, common, copy=False), low, high, **keywords)


def _ordering(ours: Function) -> Function:
    def function(
        a: usm_ndarray, axis: int | None = -1, kind: Any = None, stable: Any = None
    ) -> Any:
        return ours(_ravel(a)) if axis is None else ours(_with_rank(1, a), axis=axis)

    return function


stands_for(np.sort)(_ordering(ht.sort))
stands_for(np.argsort)(_ordering(ht.argsort))


def _partitioning(ours: Function) -> Function:
    def function(a: usm_ndarray, kth: Any, axis: int | None = -1) -> Any:
        places = ht.asnumpy(kth) if isinstance(kth, usm_ndarray) else np.asarray(kth)
        length = a.size if axis is None else a.shape[normalize_axis_index(axis, a.ndim)]
        if places.dtype.kind not in "iu":
            raise TypeError(f"kth must be integers, not {places.dtype}")
        if a.size and ((places < -length) | (places >= length)).any():
            raise ValueError(f"kth {kth} is out of bounds for an axis of {length} elements")
        # What is sorted is partitioned at every place.
        return ours(a, axis)

    return function


stands_for(np.partition)(_partitioning(np.sort))
stands_for(np.argpartition)(_partitioning(np.argsort))


def _check_within(indices: usm_ndarray, extent: int) -> None:
    if holds_any((indices < 0) | (indices >= extent)):
        raise ValueError(f"an index is outside 0 to {extent - 1}")


@stands_for(np.searchsorted)
def _searchsorted(a: Any, v: Any, side: Any = "left", sorter: Any = None) -> usm_ndarray:
    a, v, sorter = as_arrays(a, v, sorter)
    places = ht.searchsorted(a, v, side=side, sorter=sorter)
    if sorter is not None:
        _check_within(sorter, a.size)
    return places


@by_name(np.isin)
def _isin(element: Any, test_elements: Any, /, *, invert: bool = False) -> usm_ndarray:
    return ht.isin(*as_arrays(element, test_elements), invert=invert)


def _flat_size(shape: tuple[int, ...]) -> int:
    if (size := math.prod(map(int, shape))) > np.iinfo(np.int64).max:
        raise ValueError(f"shape {shape} has more elements than an int64 can count")
    return size


@stands_for(np.unravel_index)
def _unravel_index(indices: usm_ndarray, shape: Any) -> tuple[usm_ndarray, ...]:
    shape = np.atleast_1d(shape).tolist()
    _check_within(indices, _flat_size(shape))
    flat = ht.astype(indices, ht.int64, casting="same_kind", copy=False)
    return tuple(flat // math.prod(shape[i + 1 :]) % n for i, n in enumerate(shape))


@stands_for(np.ravel_multi_index)
def _ravel_multi_index(multi_index: Any, dims: tuple[int, ...]) -> Any:
    _flat_size(dims)
    flat: Any = 0
    for indices, extent in zip(multi_index, dims, strict=True):
        _check_within(indices, extent)
        flat = flat * int(extent) + ht.astype(indices, ht.int64, casting="same_kind")
    return flat


@stands_for(np.unique)
def _unique(
    ar: usm_ndarray,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
) -> Any:
    if bool(ht.any(ht.isnan(ar))):
        refuse("unique that counts all NaN as one (unique_values keeps each)")
    wanted = (True, return_index, return_inverse, return_counts)
    if not any(wanted[1:]):
        return ht.unique_values(ar)
    return tuple(part for part, want in zip(ht.unique_all(ar), wanted, strict=True) if want)
