"""Sums of exponentials along axes. The greatest exponent is taken out, so that none overflows."""

import math

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array, deliver, is_on_device
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, Axes, DType, Result
from hetra.tensor._docs import fill_doc

__all__ = ["log_softmax", "logsumexp", "softmax"]


def _numeric(name: str, obj: ArrayLike) -> ndarray:
    x: ndarray = hnp.asarray(obj)
    if not is_on_device(x):
        raise TypeError(f"{name} takes numbers that a device holds, not {x.dtype}; convert them")
    return x


def _working_type(dtype: DType) -> DType:
    """A sum of many terms would overflow float16."""
    return np.promote_types(dtype, np.float32)


def _shifted(name: str, obj: ArrayLike, axis: Axes) -> tuple[ndarray, DType]:
    """Return the elements less their greatest, and the type of their exponentials."""
    x = _numeric(name, obj)
    dtype = np.promote_types(x.dtype, np.float16)
    x = as_array(x, _working_type(dtype))
    return as_array(x - hnp.max(x.real, axis, keepdims=True)), dtype


@fill_doc
def softmax(x: ArrayLike, axis: Axes = None) -> Result:
    """Return `exp(x) / sum(exp(x))`, without needless overflow.

    Parameters
    ----------
    x
        An array, or anything that `hetra.numpy.asarray` takes.
    axis
        The axis or axes along which the result sums to 1, or None for all.

    Returns
    -------
    ndarray
        A floating-point array with the shape of `x`.

    Raises
    ------
    TypeError
        If `x` is not of a numeric type that a device holds.
    {bad_axis}

    Examples
    --------
    >>> from hetra import special
    >>> print(special.softmax([[1000, 1000], [0, 1]], axis=1).round(4))
    [[0.5    0.5   ]
     [0.2689 0.7311]]
    """
    shifted, dtype = _shifted("softmax", x, axis)
    powers = hnp.exp(shifted)
    return deliver(as_array(powers / hnp.sum(powers, axis, keepdims=True), dtype))


@fill_doc
def log_softmax(x: ArrayLike, axis: Axes = None) -> Result:
    """Return `log(softmax(x, axis))`, also where that would underflow.

    Parameters
    ----------
    x
        An array, or anything that `hetra.numpy.asarray` takes.
    axis
        The axis or axes to normalise along, or None for all.

    Returns
    -------
    ndarray
        A floating-point array with the shape of `x`.

    Raises
    ------
    TypeError
        If `x` is not of a numeric type that a device holds.
    {bad_axis}

    Examples
    --------
    >>> from hetra import special
    >>> print(special.log_softmax([0.0, 1000.0]))
    [-1000.     0.]
    """
    shifted, dtype = _shifted("log_softmax", x, axis)
    total = hnp.sum(hnp.exp(shifted), axis, keepdims=True)
    # Beside an infinite element the sum is NaN, and the others have no share of it.
    return deliver(
        as_array(hnp.where(shifted == -math.inf, shifted, shifted - hnp.log(total)), dtype)
    )


@fill_doc
def logsumexp(
    a: ArrayLike,
    axis: Axes = None,
    b: ArrayLike = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Result:
    """Return `log(sum(b * exp(a)))`, without needless overflow.

    Parameters
    ----------
    a
        An array, or anything that `hetra.numpy.asarray` takes.
    {axis}
    b
        Weights that broadcast with `a`, by default 1. An element whose weight is 0 is left out.
    keepdims
        Whether each reduced axis stays, with length one.
    return_sign
        Whether to return the sum's sign too. Without it, a negative sum gives NaN.

    Returns
    -------
    ndarray
        A floating-point array without the reduced axes. With `return_sign`, a pair: the logarithm
        of the sum's magnitude, and its sign.

    Raises
    ------
    TypeError
        If `a` or `b` is not of a numeric type that a device holds.
    {bad_axis}

    Examples
    --------
    >>> from hetra import special
    >>> print(f"{special.logsumexp([1000, 1000]):.2f}")
    1000.69
    >>> print(*special.logsumexp([0, 0], b=[1, -2], return_sign=True))
    0.0 -1.0
    """
    given = [a] if b is None else [a, b]
    x, *weights = (_numeric("logsumexp", one) for one in hnp.broadcast_arrays(*given))
    types = [
        one if type(one) in (int, float, complex) else array.dtype
        for one, array in zip(given, [x, *weights], strict=True)
    ]
    dtype = element_type(np.result_type(*types, 1.0), x.sycl_device)
    x, *weights = (hnp.atleast_1d(as_array(one, _working_type(dtype))) for one in (x, *weights))
    if weights:
        x = hnp.where(weights[0] == 0, -math.inf, x)

    # The greatest terms are summed apart from the rest, which they might otherwise absorb.
    greatest = hnp.max(x.real, axis, keepdims=True, initial=-math.inf)
    is_greatest = x == greatest
    terms = [is_greatest, hnp.where(is_greatest, 0, hnp.exp(x - greatest))]
    most, rest = (
        hnp.sum(part * weights[0] if weights else part, axis, x.dtype, keepdims=True)
        for part in terms
    )
    total, excess = most + rest, most - 1 + rest
    logarithm = hnp.log(abs(total) if return_sign else total)
    value = hnp.where(abs(excess) < 0.5, hnp.log1p(excess), logarithm) + greatest

    def finish(result: ndarray, dtype: DType) -> Result:
        return deliver(as_array(result if keepdims else hnp.squeeze(result, axis), dtype))

    if not return_sign:
        return finish(value, dtype)
    sign = hnp.where(greatest == -math.inf, 0, hnp.sign(total))
    return finish(value.real, np.finfo(dtype).dtype), finish(sign, dtype)
