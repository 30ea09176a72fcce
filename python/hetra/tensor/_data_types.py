"""The data types, which are NumPy's, and conversion between them."""

import builtins
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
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


@fill_doc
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
    """Return the array converted to another type.

    Real to integer drops the fraction, and complex to real the imaginary part.

    Parameters
    ----------
    usm_ary
        The array to convert.
    newdtype
        The new type. None is the device's widest real type.
    {order_like}
    casting
        Which conversions are allowed, as in `can_cast`.
    copy
        If False, the array itself is returned where it needs no change.
    device
        Where the result is made, as in `asarray`. By default it is where `usm_ary` is.

    Returns
    -------
    usm_ndarray
        An array of the same shape, in the same kind of memory.

    Raises
    ------
    TypeError
        If `casting` forbids the conversion.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1.9, -1.9])
    >>> ht.astype(x, ht.int32)
    usm_ndarray([ 1, -1], dtype=int32)
    >>> ht.astype(x, x.dtype, copy=False) is x
    True
    """
    options = _core.options(newdtype, device, None, None, order, "CFAK")
    return _core.astype(usm_ary, options, casting, copy)


def can_cast(
    from_: usm_ndarray | DTypeLike, to: DTypeLike, /, *, casting: Casting = "safe"
) -> builtins.bool:
    """Return whether a type, or an array on its device, converts to `to` under `casting`.

    Parameters
    ----------
    from_
        A type or an array. Only an array's type and device count, and never its values.
    to
        The type to convert to.
    casting
        "no" and "equiv" allow the same type, "safe" one that holds every value by NumPy's rules,
        "same_kind" also a narrower one of the same kind, and "unsafe" any.

    Returns
    -------
    bool
        True if the conversion is allowed.

    Raises
    ------
    ValueError
        If `casting` is none of these.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.can_cast(ht.int32, ht.float32)
    False
    >>> ht.can_cast(ht.int32, ht.float32, casting="same_kind")
    True
    """
    return _core.can_cast(from_, to, casting)


def result_type(*arrays_and_dtypes: usm_ndarray | DTypeLike | complex) -> DType:
    """Return the type to which the arguments promote, by the rules of NumPy 2.

    Parameters
    ----------
    *arrays_and_dtypes
        Arrays, types and Python's numbers. Of a number only the kind counts, so it does not widen a
        type of that kind.

    Returns
    -------
    numpy.dtype
        The common type. It is in single precision if an array is on a device without float64.

    Raises
    ------
    ValueError
        If there are no arguments.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.result_type(ht.int8, ht.uint8)
    dtype('int16')
    >>> ht.result_type(ht.float32, 1.0)
    dtype('float32')
    """
    return _core.result_type(arrays_and_dtypes)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> builtins.bool:
    """Return whether a type is of a kind.

    Parameters
    ----------
    dtype
        A type such as `float32`. Its name will not do.
    kind
        A type, or "bool", "signed integer", "unsigned integer", "integral", "real floating",
        "complex floating" or "numeric". A tuple stands for any of its items.

    Returns
    -------
    bool
        True if `dtype` is of that kind. bool is neither integral nor numeric.

    Raises
    ------
    TypeError
        If `dtype` is not a type.
    ValueError
        If the kind is unknown.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.isdtype(ht.uint8, "integral")
    True
    >>> ht.isdtype(ht.bool, ("integral", "real floating"))
    False
    """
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
    """Return the limits of a floating-point type, or of the parts of a complex one.

    Parameters
    ----------
    dtype
        A type, or an array of it.

    Returns
    -------
    FloatLimits
        A named tuple with `bits`, `eps`, `max`, `min`, `smallest_normal` and others of
        `numpy.finfo`, as Python's numbers, and the real `dtype`.

    Raises
    ------
    ValueError
        If the type is not floating-point.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.finfo(ht.float16).max
    65504.0
    >>> ht.finfo(ht.complex64).eps == 2**-23
    True
    """
    limits = np.finfo(_type_of(dtype))
    numbers = (float(getattr(limits, name)) for name in FloatLimits._fields[2:])
    return FloatLimits(limits.dtype, limits.bits, *numbers)


def iinfo(dtype: usm_ndarray | DTypeLike, /) -> "np.iinfo[Any]":
    """Return the limits of an integer type.

    Parameters
    ----------
    dtype
        A type, or an array of it.

    Returns
    -------
    numpy.iinfo
        A `numpy.iinfo`, with `bits`, `min`, `max` and `dtype`.

    Raises
    ------
    ValueError
        If the type is not an integer type.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> limits = ht.iinfo(ht.int8)
    >>> limits.min, limits.max
    (-128, 127)
    """
    return np.iinfo(_type_of(dtype))
