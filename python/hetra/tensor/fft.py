"""Discrete Fourier transforms, in the precision of their input."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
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


@fill_doc
def fft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the discrete Fourier transform along one axis.

    Parameters
    ----------
    x
        A real or complex array.
    {fft_n}
    {fft_axis}
    {norm}

    Returns
    -------
    usm_ndarray
        A complex array of `n` terms, whose frequencies `fftfreq` gives.

    Raises
    ------
    {no_points}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> spectrum = ht.fft.fft(ht.asarray([1.0, 2.0, 3.0, 4.0]))
    >>> print(spectrum)
    [10.+0.j -2.+2.j -2.+0.j -2.-2.j]
    """
    return _core.fftn(x, n, axis, norm)


@fill_doc
def ifft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the inverse of `fft`.

    Parameters
    ----------
    x
        The terms, in the order that `fft` gives them.
    {fft_n}
    {fft_axis}
    {norm}

    Returns
    -------
    usm_ndarray
        A complex array of `n` points.

    Raises
    ------
    {no_points}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.fft.ifft(ht.asarray([10, -2 + 2j, -2, -2 - 2j])).real)
    [1. 2. 3. 4.]
    """
    return _core.ifftn(x, n, axis, norm)


@fill_doc
def rfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the transform of real input, without the terms that are conjugates of others.

    Parameters
    ----------
    x
        A real array.
    {fft_n}
    {fft_axis}
    {norm}

    Returns
    -------
    usm_ndarray
        The first `n // 2 + 1` terms of `fft`, whose frequencies `rfftfreq` gives.

    Raises
    ------
    {complex}
    {no_points}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> wave = ht.cos(2 * ht.pi * 3 * ht.arange(8) / 8)
    >>> print(ht.abs(ht.fft.rfft(wave)).round(4))
    [0. 0. 0. 4. 0.]
    """
    return _core.rfftn(x, n, axis, norm)


@fill_doc
def irfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the inverse of `rfft`.

    Parameters
    ----------
    x
        The `m` terms that `rfft` gives.
    n
        The number of points in the result. By default it is `2 * (m - 1)`, so give it if it is odd.
    {fft_axis}
    {norm}

    Returns
    -------
    usm_ndarray
        A real array of `n` points.

    Raises
    ------
    {no_points}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> spectrum = ht.fft.rfft(ht.asarray([1.0, 2.0, 3.0]))
    >>> print(ht.fft.irfft(spectrum, n=3).round(4))
    [1. 2. 3.]
    >>> ht.fft.irfft(spectrum).shape
    (2,)
    """
    return _core.irfftn(x, n, axis, norm)


@fill_doc
def hfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the real transform of a signal with Hermitian symmetry, given its first half.

    Parameters
    ----------
    x
        The first `m` points of the signal.
    n
        The number of points in the whole signal. By default it is `2 * (m - 1)`.
    {fft_axis}
    {norm}

    Returns
    -------
    usm_ndarray
        A real array of `n` terms.

    Raises
    ------
    {no_points}
    {bad_axis}

    Examples
    --------
    The whole signal here is `[1, 2j, 3, -2j]`:

    >>> import hetra.tensor as ht
    >>> print(ht.fft.hfft(ht.asarray([1, 2j, 3])))
    [ 4.  2.  4. -6.]
    """
    return _core.hfftn(x, n, axis, norm)


@fill_doc
def ihfft(
    x: usm_ndarray, /, *, n: int | None = None, axis: int = -1, norm: _Norm = "backward"
) -> usm_ndarray:
    """Return the inverse of `hfft`.

    Parameters
    ----------
    x
        A real spectrum.
    {fft_n}
    {fft_axis}
    {norm}

    Returns
    -------
    usm_ndarray
        The first `n // 2 + 1` complex points of the signal.

    Raises
    ------
    {complex}
    {no_points}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> half = ht.fft.ihfft(ht.asarray([4.0, 2.0, 4.0, -6.0]))
    >>> print(ht.abs(half))
    [1. 2. 3.]
    """
    return _core.ihfftn(x, n, axis, norm)


@fill_doc
def fftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return the discrete Fourier transform along several axes.

    Parameters
    ----------
    x
        A real or complex array.
    {fft_s}
    {fft_axes}
    {norm}

    Returns
    -------
    usm_ndarray
        A complex array, in which the transformed axes have the lengths `s`.

    Raises
    ------
    ValueError
        If `s` and `axes` are not equally long, or there would be no points.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.fft.fftn(ht.asarray([[1.0, 2.0], [3.0, 5.0]])).real)
    [[11. -3.]
     [-5.  1.]]
    """
    return _core.fftn(x, s, axes, norm)


@fill_doc
def ifftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return the inverse of `fftn`.

    Parameters
    ----------
    x
        The terms, in the order that `fftn` gives them.
    {fft_s}
    {fft_axes}
    {norm}

    Returns
    -------
    usm_ndarray
        A complex array, in which the transformed axes have the lengths `s`.

    Raises
    ------
    ValueError
        If `s` and `axes` are not equally long, or there would be no points.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1.0, 2.0], [3.0, 5.0]])
    >>> print(ht.fft.ifftn(ht.fft.fftn(x)).real)
    [[1. 2.]
     [3. 5.]]
    """
    return _core.ifftn(x, s, axes, norm)


@fill_doc
def rfftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return `fftn` of real input, without the redundant terms along the last of the axes.

    Parameters
    ----------
    x
        A real array.
    {fft_s}
    {fft_axes}
    {norm}

    Returns
    -------
    usm_ndarray
        A complex array, with `s[-1] // 2 + 1` terms along the last of the axes.

    Raises
    ------
    {complex}
    ValueError
        If `s` and `axes` are not equally long, or there would be no points or no axes.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.fft.rfftn(ht.ones((6, 8))).shape
    (6, 5)
    """
    return _core.rfftn(x, s, axes, norm)


@fill_doc
def irfftn(
    x: usm_ndarray,
    /,
    *,
    s: Sequence[int] | None = None,
    axes: Axes = None,
    norm: _Norm = "backward",
) -> usm_ndarray:
    """Return the inverse of `rfftn`.

    Parameters
    ----------
    x
        The terms that `rfftn` gives, `m` of them along the last of the axes.
    s
        The number of points of the result along each of `axes`. By default the last is
        `2 * (m - 1)`, so give `s` if that is odd.
    {fft_axes}
    {norm}

    Returns
    -------
    usm_ndarray
        A real array, in which the transformed axes have the lengths `s`.

    Raises
    ------
    ValueError
        If `s` and `axes` are not equally long, or there would be no points or no axes.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> spectrum = ht.fft.rfftn(ht.ones((6, 7)))
    >>> ht.fft.irfftn(spectrum).shape, ht.fft.irfftn(spectrum, s=(6, 7)).shape
    ((6, 6), (6, 7))
    """
    return _core.irfftn(x, s, axes, norm)


@fill_doc
def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> usm_ndarray:
    """Return the frequencies of the terms of `fft`.

    Parameters
    ----------
    n
        The number of samples.
    d
        The distance between samples. Frequencies are in cycles for each unit of it.
    {dtype}
    {device}

    Returns
    -------
    usm_ndarray
        A vector of `n` frequencies: zero, the positive ones, and then the negative ones.

    Raises
    ------
    ValueError
        If `n` is not positive.
    TypeError
        If `dtype` is not a real floating-point type.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.fft.fftfreq(4, d=0.125))
    [ 0.  2. -4. -2.]
    """
    return _core.fftfreq(n, d, _core.options(dtype, device, None, None, "C", "C"))


@fill_doc
def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> usm_ndarray:
    """Return the frequencies of the terms of `rfft`.

    Parameters
    ----------
    n
        The number of samples.
    d
        The distance between samples. Frequencies are in cycles for each unit of it.
    {dtype}
    {device}

    Returns
    -------
    usm_ndarray
        A vector of `n // 2 + 1` frequencies, from zero up.

    Raises
    ------
    ValueError
        If `n` is not positive.
    TypeError
        If `dtype` is not a real floating-point type.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.fft.rfftfreq(4, d=0.125))
    [0. 2. 4.]
    """
    return _core.rfftfreq(n, d, _core.options(dtype, device, None, None, "C", "C"))


@fill_doc
def fftshift(x: usm_ndarray, /, *, axes: Axes = None) -> usm_ndarray:
    """Return a spectrum with frequency zero rolled to the middle of each axis.

    Parameters
    ----------
    x
        A spectrum, or its frequencies.
    axes
        The axis or axes to roll, or None for all.

    Returns
    -------
    usm_ndarray
        A new array with the shape and type of `x`.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.fft.fftshift(ht.asarray([0, 1, 2, -2, -1])))
    [-2 -1  0  1  2]
    """
    return _core.fftshift(x, axes)


@fill_doc
def ifftshift(x: usm_ndarray, /, *, axes: Axes = None) -> usm_ndarray:
    """Return the inverse of `fftshift`. The two differ only along an axis of odd length.

    Parameters
    ----------
    x
        A spectrum with frequency zero in the middle.
    axes
        The axis or axes to roll, or None for all.

    Returns
    -------
    usm_ndarray
        A new array with the shape and type of `x`.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.fft.ifftshift(ht.asarray([-2, -1, 0, 1, 2])))
    [ 0  1  2 -2 -1]
    """
    return _core.ifftshift(x, axes)
