"""Functions that read and write the elements that indices or a mask pick.

`mode` says what becomes of an index outside an axis of length n. With "wrap" it is held within -n
to n - 1, and counts from the end if negative; with "clip" it is held within 0 to n - 1.
"""

from typing import Any, Literal, TypeAlias

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._typing import Operand

__all__ = ["extract", "place", "put", "put_along_axis", "take", "take_along_axis"]

Mode: TypeAlias = Literal["wrap", "clip"]


def _values_for(x: usm_ndarray, values: Any) -> Any:
    if isinstance(values, usm_ndarray | int | float | complex) or not isinstance(x, usm_ndarray):
        return values
    return asarray(values, dtype=x.dtype, device=x.device)


def take(
    x: usm_ndarray,
    indices: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    out: usm_ndarray | None = None,
    mode: Mode = "wrap",
) -> usm_ndarray:
    """Return the elements at a vector of positions along an axis."""
    return _core.take(x, indices, axis, mode, out)


def put(
    x: usm_ndarray,
    indices: usm_ndarray,
    vals: Operand,
    /,
    *,
    axis: int | None = None,
    mode: Mode = "wrap",
) -> None:
    """Set the elements at a vector of positions along an axis to `vals`.

    If a position is given twice, it gets the later value.
    """
    _core.put(x, indices, _values_for(x, vals), axis, mode)


def take_along_axis(
    x: usm_ndarray, indices: usm_ndarray, /, *, axis: int = -1, mode: Mode = "wrap"
) -> usm_ndarray:
    """Return the elements at positions along an axis that differ from row to row.

    `indices` has as many axes as `x`, and the others broadcast.
    """
    return _core.take_along_axis(x, indices, axis, mode)


def put_along_axis(
    x: usm_ndarray, indices: usm_ndarray, /, values: Operand, *, axis: int = -1, mode: Mode = "wrap"
) -> None:
    """Set the elements at positions along an axis, which differ from row to row, to `values`."""
    _core.put_along_axis(x, indices, _values_for(x, values), axis, mode)


def extract(condition: usm_ndarray, arr: usm_ndarray) -> usm_ndarray:
    """Return the elements where `condition`, of the same shape, is not zero, in C order."""
    return _core.extract(condition, arr)


def place(arr: usm_ndarray, mask: usm_ndarray, vals: usm_ndarray) -> None:
    """Set the elements of `arr` where `mask` is true, in C order, to those of the vector `vals`.

    If `vals` runs out, it starts again: with three places to fill, [1, 2] gives 1, 2, 1.
    """
    _core.place(arr, mask, vals)
