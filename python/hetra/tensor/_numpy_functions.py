"""hetra's functions, called with the arguments of NumPy's."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

import hetra.tensor as ht
from hetra._core import usm_ndarray

Function = Callable[..., Any]

# For each of NumPy's functions, one that takes the array that was asked, and then its arguments.
FUNCTIONS: dict[Function, Function] = {}


def refuse(what: str) -> NoReturn:
    """Raise the error for something that NumPy would have to do on the host."""
    raise TypeError(
        f"hetra has no {what}, and does not copy an array to the host unasked; "
        "pass hetra.tensor.asnumpy(x)"
    )


def _stands_for(*theirs: Function) -> Callable[[Function], Function]:
    """Enter a function that has NumPy's parameters."""

    def enter(ours: Function) -> Function:
        for function in theirs:
            FUNCTIONS[function] = lambda _, /, *arguments, **keywords: ours(*arguments, **keywords)
        return ours

    return enter


@functools.cache
def _parameters(theirs: Function, ours: Function) -> tuple[dict[str, Any], list[str], set[str]]:
    """Return NumPy's defaults, its names for what we take by position only, and our keywords."""
    defaults = {name: one.default for name, one in inspect.signature(theirs).parameters.items()}
    own = inspect.signature(ours).parameters
    count = sum(one.kind == one.POSITIONAL_ONLY for one in own.values())
    return defaults, list(defaults)[:count], set(list(own)[count:])


def _call_by_name(theirs: Function, ours: Function, _: object, /, *args: Any, **given: Any) -> Any:
    """Call `ours` with arguments that NumPy has found to suit `theirs`."""
    defaults, positional, keywords = _parameters(theirs, ours)
    given.update(zip(defaults, args, strict=False))
    leading = [given.pop(name) for name in positional]
    given = {name: value for name, value in given.items() if value is not defaults.get(name)}
    if "dtype" in given and "dtype" not in keywords:
        leading[0] = ht.astype(leading[0], given.pop("dtype"), copy=False)
    for name in given.keys() - keywords:
        refuse(f"{theirs.__name__} with {name}=")
    return ours(*leading, **given)


_ALIKE = {
    (np, ht): """all any argmax argmin astype broadcast_to count_nonzero cross cumprod cumsum
        cumulative_prod cumulative_sum diag diff expand_dims flip isin matrix_transpose max mean
        median min moveaxis nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian
        nanmin nanprod nanquantile nanstd nansum nanvar nonzero pad prod quantile repeat roll
        searchsorted squeeze stack std sum swapaxes take_along_axis tensordot tile transpose tril
        triu unique_all unique_counts unique_inverse unique_values unstack var""",
    (np.fft, ht.fft): """fft fftn fftshift hfft ifft ifftn ifftshift ihfft irfft irfftn rfft
        rfftn""",
    (np.lib.stride_tricks, ht.lib.stride_tricks): "sliding_window_view",
    (np.linalg, ht.linalg): """cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul
        matrix_norm matrix_power matrix_rank outer pinv qr slogdet solve svd svdvals trace
        vector_norm""",
}
for (_theirs, _ours), _names in _ALIKE.items():
    for _name in _names.split():
        _pair = getattr(_theirs, _name), getattr(_ours, _name)
        FUNCTIONS[_pair[0]] = functools.partial(_call_by_name, *_pair)
FUNCTIONS[np.amax], FUNCTIONS[np.amin] = FUNCTIONS[np.max], FUNCTIONS[np.min]

for _name in ("angle", "broadcast_arrays", "extract", "gradient", "imag", "meshgrid", "real"):
    _stands_for(getattr(np, _name))(getattr(ht, _name))

# These read no element, so NumPy answers for a stand-in.
for _name in ("can_cast", "iscomplexobj", "isrealobj", "ndim", "result_type", "shape", "size"):
    FUNCTIONS[getattr(np, _name)] = functools.partial(
        lambda theirs, _, *arguments, **keywords: theirs(*map(_stand_in, arguments), **keywords),
        getattr(np, _name),
    )


def _stand_in(x: Any) -> Any:
    return np.broadcast_to(np.empty((), x.dtype), x.shape) if isinstance(x, usm_ndarray) else x


@_stands_for(np.may_share_memory)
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


@_stands_for(np.empty_like)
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


@_stands_for(np.full_like)
def _full_like(x: usm_ndarray, fill_value: Any, *arguments: Any, **keywords: Any) -> usm_ndarray:
    result: usm_ndarray = _empty_like(x, *arguments, **keywords)
    result[...] = fill_value
    return result


_stands_for(np.zeros_like)(lambda x, *rest, **keywords: _full_like(x, False, *rest, **keywords))
_stands_for(np.ones_like)(lambda x, *rest, **keywords: _full_like(x, True, *rest, **keywords))
_stands_for(np.copy)(lambda a, order="K", subok=False: ht.copy(a, order=order))


# Shapes


@_stands_for(np.reshape)
def _reshape(x: usm_ndarray, shape: Any, order: str = "C", copy: bool | None = None) -> usm_ndarray:
    return ht.reshape(x, shape, order=order, copy=copy)


@_stands_for(np.ravel)
def _ravel(a: usm_ndarray, order: str = "C") -> usm_ndarray:
    return ht.reshape(a, -1, order=order)


@_stands_for(np.concatenate)
def _concatenate(arrays: Any, axis: int | None = 0, *, dtype: Any = None) -> usm_ndarray:
    return ht.asarray(ht.concat(list(arrays), axis=axis), dtype=dtype)


def _with_rank(rank: int, x: Any) -> Any:
    """Return `x` with axes put before it until it has `rank`."""
    x = x if isinstance(x, usm_ndarray) else np.asarray(x)
    return x[(None,) * (rank - x.ndim)] if x.ndim < rank else x


def _at_least(rank: int, *arrays: Any) -> Any:
    results = tuple(_with_rank(rank, x) for x in arrays)
    return results[0] if len(results) == 1 else results


_stands_for(np.atleast_1d)(functools.partial(_at_least, 1))
_stands_for(np.atleast_2d)(functools.partial(_at_least, 2))


@_stands_for(np.vstack)
def _vstack(tup: Any) -> usm_ndarray:
    return ht.concat([_with_rank(2, x) for x in tup])


@_stands_for(np.hstack)
def _hstack(tup: Any) -> usm_ndarray:
    arrays = [_with_rank(1, x) for x in tup]
    return ht.concat(arrays, axis=0 if arrays[0].ndim == 1 else 1)


@_stands_for(np.diagonal)
def _diagonal(a: usm_ndarray, offset: int = 0, axis1: int = 0, axis2: int = 1) -> usm_ndarray:
    return ht.linalg.diagonal(ht.moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset)


@_stands_for(np.trace)
def _trace(
    a: usm_ndarray, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None
) -> usm_ndarray:
    return ht.sum(_diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype)


# Picking and ordering


@_stands_for(np.take)
def _take(a: usm_ndarray, indices: Any, axis: int | None = None) -> usm_ndarray:
    if axis is None:
        a, axis = _ravel(a), 0
    before = (slice(None),) * np.lib.array_utils.normalize_axis_index(axis, a.ndim)
    return a[(*before, ht.asarray(indices, dtype=ht.int64, device=a.device))]


@_stands_for(np.where)
def _where(condition: usm_ndarray, *choices: Any) -> Any:
    return ht.where(condition, *choices) if choices else ht.nonzero(condition)


@_stands_for(np.clip)
def _clip(a: usm_ndarray, a_min: Any = None, a_max: Any = None, **keywords: Any) -> usm_ndarray:
    low, high = keywords.pop("min", a_min), keywords.pop("max", a_max)
    common = ht.result_type(a, *(bound for bound in (low, high) if bound is not None))
    return ht.clip(ht.astype(a, common, copy=False), low, high, **keywords)


def _ordering(ours: Function) -> Function:
    def function(
        a: usm_ndarray, axis: int | None = -1, kind: Any = None, stable: Any = None
    ) -> Any:
        return ours(_ravel(a)) if axis is None else ours(a, axis=axis)

    return function


_stands_for(np.sort)(_ordering(ht.sort))
_stands_for(np.argsort)(_ordering(ht.argsort))
# What is sorted is partitioned at every place.
_stands_for(np.partition)(lambda a, kth, axis=-1: np.sort(a, axis))
_stands_for(np.argpartition)(lambda a, kth, axis=-1: np.argsort(a, axis))


def _check_within(indices: usm_ndarray, extent: int) -> None:
    if ht.any((indices < 0) | (indices >= extent)):
        raise ValueError(f"an index is outside 0 to {extent - 1}")


@_stands_for(np.unravel_index)
def _unravel_index(indices: usm_ndarray, shape: tuple[int, ...]) -> tuple[usm_ndarray, ...]:
    _check_within(indices, math.prod(shape))
    return tuple(indices // math.prod(shape[i + 1 :]) % n for i, n in enumerate(shape))


@_stands_for(np.ravel_multi_index)
def _ravel_multi_index(multi_index: Any, dims: tuple[int, ...]) -> Any:
    flat: Any = 0
    for indices, extent in zip(multi_index, dims, strict=True):
        _check_within(indices, extent)
        flat = flat * extent + ht.astype(indices, ht.int64, casting="same_kind")
    return flat


@_stands_for(np.unique)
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


# Arithmetic


@_stands_for(np.round, np.around)
def _round(a: usm_ndarray, decimals: int = 0) -> usm_ndarray:
    if decimals < 0:
        return ht.astype(ht.round(a / 10.0**-decimals) * 10.0**-decimals, a.dtype)
    if decimals == 0 or a.dtype.kind not in "fc":
        return ht.round(a)
    return ht.round(a * 10.0**decimals) / 10.0**decimals


@_stands_for(np.isclose)
def _isclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> usm_ndarray:
    # Unlike hetra's `allclose`, NumPy's goes by `b` alone.
    same = ht.equal(a, b)
    a, b = (ht.asarray(x, device=same.device) * 1.0 for x in (a, b))
    close: usm_ndarray = same | ((abs(a - b) <= atol + rtol * abs(b)) & ht.isfinite(b))
    return close | (ht.isnan(a) & ht.isnan(b)) if equal_nan else close


_stands_for(np.allclose)(
    lambda *arguments, **keywords: bool(_isclose(*arguments, **keywords).all())
)


@_stands_for(np.array_equal)
def _array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    if np.shape(a1) != np.shape(a2):
        return False
    same = ht.equal(a1, a2)
    return bool(ht.all(same | ((a1 != a1) & (a2 != a2)) if equal_nan else same))


@_stands_for(np.dot)
def _dot(a: Any, b: Any) -> usm_ndarray:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return ht.multiply(a, b)
    return ht.tensordot(a, b, axes=([-1], [-2 if np.ndim(b) > 1 else 0]))


_stands_for(np.outer)(lambda a, b: ht.linalg.outer(_ravel(a), _ravel(b)))


@_stands_for(np.convolve)
def _convolve(a: usm_ndarray, v: usm_ndarray, mode: str = "full") -> usm_ndarray:
    short, long = sorted((_with_rank(1, a), _with_rank(1, v)), key=len)
    reach = len(short) - 1
    margins = {"full": reach, "same": (len(short) // 2, reach // 2), "valid": 0}
    if mode not in margins or max(short.ndim, long.ndim) > 1:
        raise ValueError(f"convolve takes two vectors, and a mode among {list(margins)}")
    windows = ht.lib.stride_tricks.sliding_window_view(ht.pad(long, margins[mode]), len(short))
    return ht.vecdot(ht.conj(ht.flip(short)), windows)


@_stands_for(np.einsum)
def _einsum(*arguments: Any, order: str = "K", casting: str = "safe", **keywords: Any) -> Any:
    return ht.asarray(ht.einsum(*arguments, **keywords), order=order)


@_stands_for(np.linalg.norm)
def _norm(x: usm_ndarray, ord: Any = None, axis: Any = None, keepdims: bool = False) -> usm_ndarray:
    x = x if x.dtype.kind in "fc" else ht.astype(x, None)
    axes = np.atleast_1d(range(x.ndim) if axis is None else axis).tolist()
    if ord is None or len(axes) == 1:
        return ht.linalg.vector_norm(x, axis=axes, keepdims=keepdims, ord=2 if ord is None else ord)
    norms = ht.linalg.matrix_norm(ht.moveaxis(x, axes, (-2, -1)), ord=ord)
    return ht.expand_dims(norms, axes) if keepdims else norms
