"""From the arguments of a function to arrays on a device, and from its result to `out`."""

import operator
from typing import Any

import numpy as np

from hetra import _core
from hetra._core import usm_ndarray
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.native import ArrayBase
from hetra.numpy._base.placement import beside
from hetra.numpy._base.types import StaysInNumPy, element_type, is_held
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DType, DTypeLike, NumPyArray, Result
from hetra.numpy._base.warnings import warn
from hetra.tensor._foreign import view_of
from hetra.tensor._numpy import host_data

# The commonest data, which need not be asked whether it is on a device.
_HOST_DATA = frozenset({np.ndarray, list, tuple, range, float, int})


def is_on_device(obj: object) -> bool:
    """Return whether `obj` is hetra's. `isinstance(obj, ndarray)` holds for NumPy's arrays too."""
    return isinstance(obj, ArrayBase | usm_ndarray)


def is_host_number(obj: object) -> bool:
    """Return whether `obj` is a scalar of Python's or NumPy's, which a DeviceScalar is not."""
    return not is_on_device(obj) and isinstance(obj, int | float | complex | np.generic)


def order_letter(order: Any, default: str = "K") -> str:
    """Return "C", "F", "A" or "K" for an `order` argument."""
    if order is None:
        return default
    if not isinstance(order, str | bytes):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    letter = (order.decode() if isinstance(order, bytes) else order).upper()
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    return letter


def _upload(data: NumPyArray, order: str) -> usm_ndarray:
    options = native.options(element_type(data.dtype), order)
    if data.ndim == 0:  # A copy would wait for the queue.
        return _core.full((), data[()], options)
    return _core.upload(host_data(data, None), options, True)


def _assemble(items: Any, dtype: DType | None) -> usm_ndarray:
    """Stack a list or tuple that has arrays of a device in it."""
    parts = [as_array(item, dtype) for item in items]
    if len(shapes := {part.shape for part in parts}) > 1:
        raise ValueError(
            "setting an array element with a sequence: the items have inhomogeneous shapes "
            f"{sorted(shapes)}; pad them, or pass dtype=object"
        )
    return _core.asarray(
        _core.stack(parts, 0), _core.options(None, None, None, None, "C", "C"), None
    )


def unwrapped(obj: Any) -> Any:
    """Replace each object whose `__array__` gives hetra's array, which NumPy refuses, with that.

    A class that is written against this namespace does so. Without any, `obj` itself is returned.
    """
    if isinstance(obj, list | tuple):
        items = [unwrapped(item) for item in obj]
        return obj if all(map(operator.is_, items, obj)) else items
    if is_on_device(obj) or not hasattr(type(obj), "__array__"):
        return obj
    return inner if is_on_device(inner := obj.__array__()) else obj


def _from_host_data(obj: Any, dtype: DTypeLike, order: str, may_copy: bool) -> usm_ndarray:
    """Return a new array of the data, or else a view on the host."""
    wanted = None if dtype is None else np.dtype(dtype)
    if wanted is not None and not is_held(wanted):
        raise StaysInNumPy
    if not may_copy:
        shared = np.asarray(obj, wanted, copy=False)
        if not is_held(shared.dtype):
            raise StaysInNumPy
        if not native.current_device().sycl_device.has_aspect_host:
            raise ValueError("Unable to avoid copy: the data is on the host; pass copy=None")
        return _core.from_dlpack(shared, None, False)
    if native.holds_arrays(obj):
        return beside(obj, _assemble, obj, wanted)
    try:
        data = _core.with_room(lambda: np.asarray(obj, wanted))
    except ValueError:
        if (inner := unwrapped(obj)) is obj:
            raise
        return convert(inner, order=order, copy=True)._tensor
    return _upload(data, order)


def convert(
    obj: ArrayLike,
    dtype: DTypeLike = None,
    *,
    order: str = "K",
    copy: bool | None = None,
    subok: bool = False,
    device: DeviceLike = None,
) -> ndarray:
    """Return `obj` as an ndarray, with the meanings that `array` gives these arguments."""
    source: Any = obj
    if is_on_device(obj):
        # A DeviceScalar must not change through the result.
        copy = isinstance(obj, np.generic) or copy
    elif type(obj) in _HOST_DATA or (source := view_of(obj, copy)) is None:
        source = _from_host_data(obj, dtype, order, copy is not False)
        copy = None if copy else copy
    if dtype is not None:
        dtype = element_type(dtype, None if device is not None else source.sycl_device)
        if source.dtype.kind == "c" and dtype.kind not in "cb":
            warn(
                "Casting complex values to real discards the imaginary part",
                np.exceptions.ComplexWarning,
            )
    layout = "K" if order == "A" and not copy else order
    result: Any = _core.asarray(
        source, _core.options(dtype, device, None, None, layout, "CFAK"), copy
    )
    if type(obj) is ndarray or (subok and issubclass(type(obj), ndarray)):
        kept: ndarray = obj if result is obj else native.adopted(result, obj)
        return kept
    # A view's base says whether it may be made writable, which one of bytes or a file may not.
    return native.make_object(ndarray, result, obj if result is obj or copy is False else None)


def as_array(obj: ArrayLike, dtype: DTypeLike = None) -> ndarray:
    """Return `obj` as a plain ndarray: itself, or a copy on the current device."""
    if type(obj) is ndarray and (dtype is None or obj.dtype == dtype):
        return obj
    return convert(obj, dtype)


def as_any_array(obj: ArrayLike, dtype: DTypeLike = None) -> ndarray:
    """Like `as_array`, but a subclass of ndarray is kept."""
    if type(obj) is ndarray and (dtype is None or obj.dtype == dtype):
        return obj
    return convert(obj, dtype, subok=True)


def stand_in(obj: Any) -> Any:
    """For an array of a device, return one of NumPy's with its shape and type, and no memory.

    NumPy can then answer what needs no element, such as a result's type or an argument's error.
    """
    if not is_on_device(obj):
        return obj
    if isinstance(obj, np.generic):
        return obj.dtype.type()
    return np.broadcast_to(np.zeros((), obj.dtype), obj.shape)


def check_out(out: Any, shape: tuple[int, ...], dtype: DType, casting: Any = "same_kind") -> None:
    """Raise unless `out` can receive a result of this shape and type."""
    if not isinstance(out, ndarray | usm_ndarray):
        raise TypeError(f"output must be an array, not {type(out).__name__}")
    if out.shape != shape:
        raise ValueError(f"output array has shape {out.shape}, but the result has shape {shape}")
    if not np.can_cast(dtype, out.dtype, casting):
        raise TypeError(
            f"Cannot cast the result from {dtype!r} to {out.dtype!r} according to the rule "
            f"{casting!r}; pass an out of a wider type"
        )


def deliver(result: ArrayLike, out: Any = None, casting: Any = "same_kind") -> Result:
    """Return a new result as NumPy does: in `out`, or as an element if it has no axes."""
    if out is None:
        return result[()] if type(result) is ndarray and result.ndim == 0 else result
    check_out(out, result.shape, result.dtype, casting)
    out[...] = result
    return out
