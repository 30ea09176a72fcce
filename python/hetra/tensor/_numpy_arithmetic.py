"""NumPy's functions that compute, where its rules are not those of hetra's function."""

import functools
import math
from typing import Any

import numpy as np

import hetra.tensor as ht
from hetra._core import usm_ndarray
from hetra.tensor._numpy_table import Function, as_arrays, by_name, cast, refuse, stands_for


@stands_for(np.angle)
def _angle(z: usm_ndarray) -> usm_ndarray:
    return ht.angle(z) if z.dtype.kind == "c" else ht.atan2(0, z)


@stands_for(np.round, np.around)
def _round(a: usm_ndarray, decimals: int = 0) -> usm_ndarray:
    if a.dtype.kind == "b":
        return ht.astype(a, ht.float16)
    if decimals == 0 or (decimals > 0 and a.dtype.kind in "iu"):
        return ht.round(a)
    # The factor, or a number times that, may be too large for the type.
    factor = float(f"1e{abs(decimals)}")
    if decimals < 0:
        whole = ht.round(a / factor)
        rounded = ht.where(whole == 0, whole, whole * factor)
    else:
        rounded = ht.round(a * factor) / factor
    return ht.astype(ht.where(ht.isfinite(rounded), rounded, a), a.dtype, copy=False)


@stands_for(np.isclose)
def _isclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> usm_ndarray:
    # Unlike hetra's `allclose`, NumPy's goes by `b` alone. A Python number stays one.
    same = ht.equal(a, b)
    a, b = (x * 1.0 for x in (a, b))
    close: usm_ndarray = same | ((abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b))
    return close | ((a != a) & (b != b)) if equal_nan else close


stands_for(np.allclose)(lambda *arguments, **keywords: bool(_isclose(*arguments, **keywords).all()))


@stands_for(np.array_equal)
def _array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    if np.shape(a1) != np.shape(a2):
        return False
    a1, a2 = as_arrays(a1, a2)
    same = ht.equal(a1, a2)
    return bool(ht.all(same | ((a1 != a1) & (a2 != a2)) if equal_nan else same))


@stands_for(np.diff)
def _diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    a, prepend, append = as_arrays(a, prepend, append)
    return a if n == 0 else ht.diff(a, axis=axis, n=n, prepend=prepend, append=append)


# Statistics


def _in_inexact(name: str, x: usm_ndarray, dtype: Any) -> usm_ndarray:
    if dtype is None:
        return x
    if np.dtype(dtype).kind not in ("c" if x.dtype.kind == "c" else "fc"):
        refuse(f"{name} of {x.dtype} with dtype={np.dtype(dtype)}")
    return ht.astype(x, dtype, copy=False)


@by_name(np.mean)
def _mean(x: Any, /, *, axis: Any = None, dtype: Any = None, keepdims: bool = False) -> usm_ndarray:
    if dtype is None or np.dtype(dtype).kind in "fc":
        return ht.mean(ht.asarray(x, dtype=dtype), axis=axis, keepdims=keepdims)
    total = ht.sum(x, axis=axis, dtype=dtype, keepdims=keepdims)
    return ht.astype(total / (x.size // max(total.size, 1)), dtype)


@by_name(np.nanmean)
def _nanmean(
    x: Any, /, *, axis: Any = None, dtype: Any = None, keepdims: bool = False
) -> usm_ndarray:
    if x.dtype.kind not in "fc":
        return ht.asarray(_mean(x, axis=axis, dtype=dtype, keepdims=keepdims))
    return ht.nanmean(_in_inexact("nanmean", x, dtype), axis, keepdims=keepdims)


def _spread(ours: Function) -> Function:
    def function(
        x: usm_ndarray,
        /,
        *,
        axis: Any = None,
        dtype: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        correction: float | None = None,
    ) -> Any:
        x = _in_inexact(ours.__name__, x, dtype)
        ddof = ddof if correction is None else correction
        spread = ours(x, axis=axis, ddof=ddof, keepdims=keepdims)
        skips_nan = ours in (ht.nanvar, ht.nanstd) and x.dtype.kind in "fc"
        if skips_nan or ddof * spread.size < x.size:
            return spread
        # With no degree of freedom left, NumPy divides by zero.
        return ours(x, axis=axis, keepdims=keepdims) * math.inf

    return function


def _quantile(theirs: Function, ours: Function) -> Function:
    def function(
        x: usm_ndarray,
        /,
        q: Any,
        *,
        axis: Any = None,
        method: str = "linear",
        keepdims: bool = False,
    ) -> Any:
        q = ht.asnumpy(q) if isinstance(q, usm_ndarray) else q
        if x.dtype.kind not in "iuf":
            return ours(x, q, axis, method=method, keepdims=keepdims)
        # The type depends on how `q` was written, and on NumPy's version.
        dtype = theirs(np.zeros(1, x.dtype), q, method=method).dtype
        if dtype.kind == "f":
            x = cast(x, np.promote_types(x.dtype, dtype))
        elif method == "linear":
            method = "lower"  # Each fraction is 0 or 1.
        return cast(ours(x, q, axis, method=method, keepdims=keepdims), dtype)

    return function


for _name in ("std", "var", "nanstd", "nanvar"):
    by_name(getattr(np, _name))(_spread(getattr(ht, _name)))
by_name(np.quantile)(_quantile(np.quantile, ht.quantile))
by_name(np.nanquantile)(_quantile(np.nanquantile, ht.nanquantile))


# Products and transforms


@stands_for(np.dot)
def _dot(a: Any, b: Any) -> usm_ndarray:
    a, b = as_arrays(a, b)
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return ht.multiply(a, b)
    return ht.tensordot(a, b, axes=([-1], [-2 if np.ndim(b) > 1 else 0]))


stands_for(np.outer)(lambda a, b: ht.linalg.outer(*(ht.reshape(x, -1) for x in as_arrays(a, b))))


@ht.fuse
def _overhanging(kernel: usm_ndarray, windows: usm_ndarray, inside: usm_ndarray) -> usm_ndarray:
    """Padding must not meet the kernel, since zero times infinity is NaN."""
    return ht.vecdot(ht.where(inside, kernel, False), windows)


@stands_for(np.convolve)
def _convolve(a: Any, v: Any, mode: str = "full") -> usm_ndarray:
    short, long = sorted((x if x.ndim else x[None] for x in as_arrays(a, v)), key=len)
    reach = len(short) - 1
    margins = {"full": (reach, reach), "same": (len(short) // 2, reach // 2), "valid": (0, 0)}
    if mode not in margins or max(short.ndim, long.ndim) > 1 or reach < 0:
        raise ValueError(f"convolve takes two vectors with elements, and a mode of {list(margins)}")
    slide = functools.partial(ht.lib.stride_tricks.sliding_window_view, window_shape=len(short))
    windows = slide(ht.pad(long, margins[mode]))
    inside = slide(ht.pad(ht.ones_like(long, dtype=bool), margins[mode]))
    kernel = ht.flip(ht.conj(short) if short.dtype.kind == "c" else short)
    first, last = margins[mode][0], len(windows) - margins[mode][1]
    return ht.concat(
        [
            _overhanging(kernel, windows[:first], inside[:first]),
            ht.vecdot(kernel, windows[first:last]),
            _overhanging(kernel, windows[last:], inside[last:]),
        ]
    )


@stands_for(np.einsum)
def _einsum(*arguments: Any, order: str = "K", casting: str = "safe", **keywords: Any) -> Any:
    return ht.asarray(ht.einsum(*arguments, **keywords), order=order)


@stands_for(np.linalg.norm)
def _norm(x: usm_ndarray, ord: Any = None, axis: Any = None, keepdims: bool = False) -> usm_ndarray:
    x = x if x.dtype.kind in "fc" else ht.astype(x, None)
    axes = np.atleast_1d(range(x.ndim) if axis is None else axis).tolist()
    if ord is None or len(axes) == 1:
        return ht.linalg.vector_norm(x, axis=axes, keepdims=keepdims, ord=2 if ord is None else ord)
    norms = ht.linalg.matrix_norm(ht.moveaxis(x, axes, (-2, -1)), ord=ord)
    return ht.expand_dims(norms, axes) if keepdims else norms


@by_name(np.linalg.pinv)
def _pinv(x: usm_ndarray, /, *, rtol: Any = ...) -> usm_ndarray:
    if rtol is not ... or x.dtype.kind not in "fc" or not x.sycl_device.has_aspect_fp64:
        return ht.linalg.pinv(x, rtol=None if rtol is ... else rtol)
    # NumPy's own cut-off suits only double precision, in which it works.
    wide = cast(x, np.promote_types(x.dtype, np.float64))
    return cast(ht.linalg.pinv(wide, rtol=1e-15), x.dtype)


def _along_one_axis(ours: Function) -> Function:
    def function(
        x: usm_ndarray, /, n: int | None = None, axis: int = -1, norm: Any = "backward"
    ) -> Any:
        if n is not None and n < 1:  # hetra's takes -1 for the axis's own length.
            raise ValueError(f"a transform needs at least one point, not {n}")
        return ours(x, n=n, axis=axis, norm=norm)

    return function


for _name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    by_name(getattr(np.fft, _name))(_along_one_axis(getattr(ht.fft, _name)))
