"""The element-wise functions that take more than one or two arrays."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import Operand

__all__ = ["allclose", "clip"]


def clip(
    x: usm_ndarray,
    /,
    min: Operand | None = None,
    max: Operand | None = None,
    out: usm_ndarray | None = None,
    order: str = "K",
) -> usm_ndarray:
    """Return `x` held between the bounds, in its own type. NaN in any of them gives NaN."""
    return _core.clip(x, min, max, out, order)


def allclose(
    a1: usm_ndarray,
    a2: usm_ndarray,
    atol: float = 1e-8,
    rtol: float = 1e-5,
    equal_nan: bool = False,
) -> usm_ndarray:
    """Return whether every `abs(a1 - a2) <= max(atol, rtol * max(abs(a1), abs(a2)))`.

    The parts of complex numbers are compared one by one.
    """
    return _core.allclose(a1, a2, atol, rtol, equal_nan)
