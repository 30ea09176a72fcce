"""The transforms, along one axis or several."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, convert, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._base.warnings import warn

__all__ = [
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftn",
]

_Primitive: TypeAlias = Callable[..., Any]
_Integers: TypeAlias = Sequence[Any] | None

_TO_REAL = (_core.irfftn, _core.hfftn)


def _points(primitive: _Primitive, n: int | None, extent: int, is_last: bool) -> int:
    """Return the length of the transform along an axis, which is the last of those transformed."""
    if n is None:
        n = 2 * (extent - 1) if is_last and primitive in _TO_REAL else extent
    if operator.index(n) < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}): there must be at least one")
    return operator.index(n)


def _transform(
    primitive: _Primitive, x: ndarray, lengths: list[int], axes: list[int], norm: Any, out: Any
) -> Result:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}: use "backward", "ortho" or "forward"')
    result = native.adopted(primitive(x, lengths, axes, norm or "backward"), x)
    if out is not None:
        if not isinstance(out, ndarray | _core.usm_ndarray):
            raise TypeError(f"return arrays must be of ArrayType, not {type(out).__name__}")
        if out.shape != result.shape:
            raise ValueError(f"output array has wrong shape: {out.shape}, not {result.shape}")
        return deliver(result, out)
    # Any step with a complex result widens float16.
    stays_half = x.dtype == np.float16 and primitive in _TO_REAL and len(axes) == 1
    order = "F" if x.flags.fnc else "C"
    return convert(result, x.dtype if stays_half else None, order=order)


def _along_axis(theirs: Callable[..., Any], primitive: _Primitive) -> Callable[..., Result]:
    @implements(theirs)
    def transform(
        a: ArrayLike, n: int | None = None, axis: int = -1, norm: Any = None, out: Any = None
    ) -> Result:
        x = as_array(a)
        axis = normalize_axis_index(axis, x.ndim)
        length = _points(primitive, n, x.shape[axis], is_last=True)
        return _transform(primitive, x, [length], [axis], norm, out)

    return transform


def _lengths_and_axes(
    primitive: _Primitive, x: ndarray, s: _Integers, axes: _Integers
) -> tuple[list[int], list[int]]:
    if axes is None:
        if s is not None:
            message = (
                "`axes` should not be `None` if `s` is not `None`; name an axis for each length"
            )
            warn(message, DeprecationWarning)
        axes = range(-(x.ndim if s is None else len(s)), 0)
    chosen = [normalize_axis_index(axis, x.ndim) for axis in axes]
    if s is None:
        s = [None] * len(chosen)
    elif len(s) != len(chosen):
        raise ValueError(f"Shape and axes have different lengths: {s} and {axes}")
    elif any(n is None for n in s):
        message = "Passing an array containing `None` values to `s` is deprecated; give each length"
        warn(message, DeprecationWarning)
    lengths = [
        _points(primitive, x.shape[axis] if n == -1 else n, x.shape[axis], i == len(s) - 1)
        for i, (n, axis) in enumerate(zip(s, chosen, strict=True))
    ]
    return lengths, chosen


def _along_axes(
    theirs: Callable[..., Any], primitive: _Primitive, usual_axes: _Integers = None
) -> Callable[..., Result]:
    @implements(theirs)
    def transform(
        a: ArrayLike,
        s: _Integers = None,
        axes: _Integers = usual_axes,
        norm: Any = None,
        out: Any = None,
    ) -> Result:
        x = as_array(a)
        lengths, chosen = _lengths_and_axes(primitive, x, s, axes)
        if not chosen:
            if primitive in (_core.rfftn, _core.irfftn):
                raise IndexError(f"{theirs.__name__} needs at least one axis to transform")
            return x
        # The order shows where an axis is repeated. The primitive's inverse starts with the first.
        if primitive is _core.ifftn:
            lengths, chosen = lengths[::-1], chosen[::-1]
        return _transform(primitive, x, lengths, chosen, norm, out)

    return transform


fft = _along_axis(np.fft.fft, _core.fftn)
ifft = _along_axis(np.fft.ifft, _core.ifftn)
rfft = _along_axis(np.fft.rfft, _core.rfftn)
irfft = _along_axis(np.fft.irfft, _core.irfftn)
hfft = _along_axis(np.fft.hfft, _core.hfftn)
ihfft = _along_axis(np.fft.ihfft, _core.ihfftn)

fft2 = _along_axes(np.fft.fft2, _core.fftn, (-2, -1))
ifft2 = _along_axes(np.fft.ifft2, _core.ifftn, (-2, -1))
rfft2 = _along_axes(np.fft.rfft2, _core.rfftn, (-2, -1))
irfft2 = _along_axes(np.fft.irfft2, _core.irfftn, (-2, -1))

fftn = _along_axes(np.fft.fftn, _core.fftn)
ifftn = _along_axes(np.fft.ifftn, _core.ifftn)
rfftn = _along_axes(np.fft.rfftn, _core.rfftn)
irfftn = _along_axes(np.fft.irfftn, _core.irfftn)
