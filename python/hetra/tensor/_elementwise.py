"""The element-wise functions that take more than one or two arrays."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Operand

__all__ = ["allclose", "clip"]


@fill_doc
def clip(
    x: usm_ndarray,
    /,
    min: Operand | None = None,
    max: Operand | None = None,
    out: usm_ndarray | None = None,
    order: str = "K",
) -> usm_ndarray:
    """Return `x` held between two bounds. NaN in any of the three gives NaN.

    Parameters
    ----------
    x
        The array.
    min, max
        The bounds: numbers, or arrays that broadcast with `x`. None is no bound. Where they cross,
        `max` wins.
    {out}
    {order_like}

    Returns
    -------
    usm_ndarray
        An array of the type of `x`, whatever the types of the bounds.

    Raises
    ------
    TypeError
        If a bound is of a higher kind than `x`, as a float is for integers.
    {bad_out}
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([-5, 2, 9])
    >>> print(ht.clip(x, 0, 5), ht.clip(x, max=0))
    [0 2 5] [-5  0  0]
    """
    return _core.clip(x, min, max, out, order)


@fill_doc
def allclose(
    a1: usm_ndarray,
    a2: usm_ndarray,
    atol: float = 1e-8,
    rtol: float = 1e-5,
    equal_nan: bool = False,
) -> usm_ndarray:
    """Return whether every `abs(a1 - a2) <= max(atol, rtol * max(abs(a1), abs(a2)))`.

    Unlike NumPy's test this is symmetric, and `atol` comes before `rtol`. The parts of complex
    numbers are compared one by one.

    Parameters
    ----------
    a1, a2
        Arrays that broadcast together.
    atol, rtol
        The absolute and the relative tolerance.
    equal_nan
        Whether NaN is close to NaN.

    Returns
    -------
    usm_ndarray
        A bool array with no axes.

    Raises
    ------
    ValueError
        If the shapes do not broadcast, or a tolerance is negative.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1.0, 100.0])
    >>> print(ht.allclose(x, x * 1.001), ht.allclose(x, x * 1.001, rtol=0.01))
    False True
    """
    return _core.allclose(a1, a2, atol, rtol, equal_nan)
