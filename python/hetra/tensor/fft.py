"""Discrete Fourier transforms, in the precision of their input.

`n`, or `s` for several axes, is the number of points, to which the input is cut or padded with
zeros. `norm` names the direction that divides by that number; with "ortho" both divide by its root.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import Axes, DeviceLike, DTypeLike

__all__ = [
    "fft",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfftn",
    "rfft",
    "rfftfreq",
    "rfftn",
]

_Norm: TypeAlias = Literal["backward", "ortho", "forward"]


def fft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the transform along one axis."""
    return _core.fftn(x, n, axis, norm)


def ifft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the inverse of `fft`."""
    return _core.ifftn(x, n, axis, norm)


def rfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the first `n // 2 + 1` terms of the transform of real input."""
    return _core.rfftn(x, n, axis, norm)


def irfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the inverse of `rfft`: `n` real points, by default an even number."""
    return _core.irfftn(x, n, axis, norm)


def hfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the real transform of a signal with Hermitian symmetry, given its first half."""
    return _core.hfftn(x, n, axis, norm)


def ihfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the inverse of `hfft`."""
    return _core.ihfftn(x, n, axis, norm)


def fftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return the transform along several axes: by default the last `len(s)`, or all."""
    return _core.fftn(x, s, axes, norm)


def ifftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return the inverse of `fftn`."""
    return _core.ifftn(x, s, axes, norm)


def rfftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return `fftn` of real input, without the redundant terms along the last of the axes."""
    return _core.rfftn(x, s, axes, norm)


def irfftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return the inverse of `rfftn`."""
    return _core.irfftn(x, s, axes, norm)


def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> usm_ndarray:
    """Return the frequencies of the terms of `fft`, for `n` samples that are `d` apart."""
    return _core.fftfreq(n, d, _core.options(dtype, device, None, None, "C", "C"))


def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> usm_ndarray:
    """Return the frequencies of the terms of `rfft`, for `n` samples that are `d` apart."""
    return _core.rfftfreq(n, d, _core.options(dtype, device, None, None, "C", "C"))


def fftshift(x: usm_ndarray, /, *, axes: Axes = None) -> usm_ndarray:
    """Return a spectrum with frequency zero rolled to the middle of each axis."""
    return _core.fftshift(x, axes)


def ifftshift(x: usm_ndarray, /, *, axes: Axes = None) -> usm_ndarray:
    """Return the inverse of `fftshift`."""
    return _core.ifftshift(x, axes)
