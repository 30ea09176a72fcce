"""The data types, which are NumPy's, and conversion between them."""

import builtins
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import DeviceLike, DType, DTypeLike

__all__ = [
    "astype",
    "bool",
    "can_cast",
    "complex64",
    "complex128",
    "finfo",
    "float16",
    "float32",
    "float64",
    "iinfo",
    "int8",
    "int16",
    "int32",
    "int64",
    "isdtype",
    "result_type",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]

Casting: TypeAlias = Literal["no", "equiv", "safe", "same_kind", "unsafe"]

# The standard's names for kinds of types, and NumPy's letters for them.
_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}

bool = np.dtype(np.bool_)
int8 = np.dtype(np.int8)
int16 = np.dtype(np.int16)
int32 = np.dtype(np.int32)
int64 = np.dtype(np.int64)
uint8 = np.dtype(np.uint8)
uint16 = np.dtype(np.uint16)
uint32 = np.dtype(np.uint32)
uint64 = np.dtype(np.uint64)
float16 = np.dtype(np.float16)
float32 = np.dtype(np.float32)
float64 = np.dtype(np.float64)
complex64 = np.dtype(np.complex64)
complex128 = np.dtype(np.complex128)


def astype(
    usm_ary: usm_ndarray,
    newdtype: DTypeLike,
    /,
    *,
    order: str = "K",
    casting: Casting = "unsafe",
    copy: builtins.bool = True,
    device: DeviceLike = None,
) -> usm_ndarray:
    """Return the array converted to `newdtype`; None means the default floating-point type.

    With `copy=False` the array itself is returned if it will do. `casting` limits the conversion as
    it does in NumPy. Complex to real drops the imaginary part.
    """
    options = _core.options(newdtype, device, None, None, order, "CFAK")
    return _core.astype(usm_ary, options, casting, copy)


def can_cast(
    from_: usm_ndarray | DTypeLike, to: DTypeLike, /, *, casting: Casting = "safe"
) -> builtins.bool:
    """Return whether a type, or an array on its device, converts to `to` under `casting`."""
    return _core.can_cast(from_, to, casting)


def result_type(*arrays_and_dtypes: usm_ndarray | DTypeLike | complex) -> DType:
    """Return the type to which the arguments promote. Of Python's numbers only the kind counts."""
    return _core.result_type(arrays_and_dtypes)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> builtins.bool:
    """Return whether `dtype` is a type, or of a kind such as "integral", or any of several."""
    if not isinstance(dtype, np.dtype):
        raise TypeError(f"dtype must be a data type, not {type(dtype).__name__}")
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if isinstance(kind, np.dtype):
        return dtype == kind
    if not isinstance(kind, str):
        raise TypeError(f"kind must be a data type, a name or a tuple, not {type(kind).__name__}")
    if kind not in _KINDS:
        raise ValueError(f"the kind {kind!r} is unknown; use one of {list(_KINDS)}")
    return dtype.kind in _KINDS[kind]


class FloatLimits(NamedTuple):
    """What `finfo` gives, with the meanings that NumPy documents."""

    dtype: DType
    bits: int
    precision: float
    eps: float
    epsneg: float
    max: float
    min: float
    resolution: float
    smallest_normal: float
    tiny: float


def _type_of(x: usm_ndarray | DTypeLike) -> Any:
    return x.dtype if isinstance(x, usm_ndarray) else np.dtype(x)


def finfo(dtype: usm_ndarray | DTypeLike, /) -> FloatLimits:
    """Return the limits of a floating-point type, or of the parts of a complex one."""
    limits = np.finfo(_type_of(dtype))
    numbers = (float(getattr(limits, name)) for name in FloatLimits._fields[2:])
    return FloatLimits(limits.dtype, limits.bits, *numbers)


def iinfo(dtype: usm_ndarray | DTypeLike, /) -> "np.iinfo[Any]":
    """Return the `bits`, `min` and `max` of an integer type."""
    return np.iinfo(_type_of(dtype))
