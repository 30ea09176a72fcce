"""Arrays from other data, and copies."""

import operator
from typing import Any

import numpy as np

import hetra.tensor as ht
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array, convert, is_on_device, order_letter
from hetra.numpy._base.dispatch import converts, implements
from hetra.numpy._base.types import StaysInNumPy
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Result

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "astype",
    "copy",
    "from_dlpack",
    "require",
]


def _copy_rule(copy: Any) -> bool | None:
    if isinstance(copy, str):
        raise ValueError("strings are not allowed for 'copy' keyword. Use True/False/None instead.")
    return None if copy is None else bool(copy)


@converts(np.array)
def array(
    object: ArrayLike,
    dtype: DTypeLike = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int = 0,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    is_numpys_subclass = isinstance(object, np.ndarray) and type(object) not in (
        np.ndarray,
        np.memmap,
    )
    if ndmax or (subok and is_numpys_subclass):
        raise StaysInNumPy
    x = convert(
        object, dtype, order=order_letter(order), copy=_copy_rule(copy), subok=subok, device=device
    )
    missing = operator.index(ndmin) - x.ndim
    return x.reshape((1,) * missing + x.shape) if missing > 0 else x


@converts(np.asarray)
def asarray(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: ArrayLike = None,
) -> ndarray:
    return convert(a, dtype, order=order_letter(order), copy=_copy_rule(copy), device=device)


@converts(np.asanyarray)
def asanyarray(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: ArrayLike = None,
) -> ndarray:
    return array(a, dtype, copy=copy, order=order, subok=True, device=device)


@converts(np.ascontiguousarray)
def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None, *, like: ArrayLike = None) -> ndarray:
    return array(a, dtype, copy=None, order="C", ndmin=1)


@converts(np.asfortranarray)
def asfortranarray(a: ArrayLike, dtype: DTypeLike = None, *, like: ArrayLike = None) -> ndarray:
    return array(a, dtype, copy=None, order="F", ndmin=1)


@converts(np.asarray_chkfinite)
def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike = None, order: str | None = None) -> ndarray:
    x = convert(a, dtype, order=order_letter(order))
    if x.dtype.kind in "fc" and not native.apply("isfinite", x).all():
        raise ValueError("array must not contain infs or NaNs")
    return x


# The letter of each requirement, by each of its names.
_REQUIREMENTS = {"CONTIGUOUS": "C", "FORTRAN": "F"} | {
    name: flag[0]
    for flag in ("ALIGNED", "C_CONTIGUOUS", "ENSUREARRAY", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE")
    for name in (flag, flag[0])
}


@converts(np.require)
def require(
    a: ArrayLike, dtype: DTypeLike = None, requirements: Any = None, *, like: ArrayLike = None
) -> ndarray:
    wanted = {_REQUIREMENTS[name.upper()] for name in requirements or ()}
    orders = wanted & {"C", "F"}
    if len(orders) > 1:
        raise ValueError('Cannot specify both "C" and "F" order')
    order = min(orders, default="A")
    x = array(a, dtype, copy=None, order=order, subok="E" not in wanted)
    return x if all(x.flags[letter] for letter in wanted - {"E"}) else x.copy(order)


@implements(np.copy)
def copy(a: ArrayLike, order: str = "K", subok: bool = False) -> ndarray:
    return convert(a, order=order_letter(order), copy=True, subok=subok)


@implements(np.astype)
def astype(
    x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None
) -> Result:
    if not is_on_device(x) and not isinstance(x, np.ndarray):
        raise StaysInNumPy
    source: Any = x if isinstance(x, np.generic) else as_any_array(x)
    return (source if device is None else source.to_device(device)).astype(dtype, copy=copy)


@converts(np.from_dlpack)
def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> ndarray:
    if is_on_device(x):
        return convert(x, copy=copy, device=device)
    if isinstance(x, np.ndarray) and device is None and copy is not False:
        device = native.current_device()
    return as_array(ht.from_dlpack(x, device=device, copy=copy))
