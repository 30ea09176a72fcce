"""Arrays as text. NumPy formats the elements that show, and only those are downloaded."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from hetra._core import usm_ndarray
from hetra.tensor._numpy import asnumpy
from hetra.tensor._typing import NumPyArray

__all__ = [
    "get_print_options",
    "print_options",
    "set_print_options",
    "usm_ndarray_repr",
    "usm_ndarray_str",
]

_options: dict[str, Any] = {
    "linewidth": 75,
    "edgeitems": 3,
    "threshold": 1000,
    "precision": 8,
    "floatmode": "maxprec",
    "suppress": False,
    "nanstr": "nan",
    "infstr": "inf",
    "sign": "-",
}
_CHOICES = {"floatmode": ("fixed", "unique", "maxprec", "maxprec_equal"), "sign": ("-", "+", " ")}


def _check_type(name: str, value: object, wanted: type) -> None:
    if not isinstance(value, wanted):
        raise TypeError(f"{name} must be a {wanted.__name__}, not {type(value).__name__}")


def _changed(numpy: bool = False, **changes: Any) -> dict[str, Any]:
    """Return the current options, or NumPy's, with those changes that are not None."""
    source: Any = np.get_printoptions() if numpy else _options
    options = {name: source[name] for name in _options}
    for name, value in changes.items():
        if value is None:
            continue
        if name in _CHOICES and value not in _CHOICES[name]:
            raise ValueError(f"{name} must be one of {_CHOICES[name]}, not {value!r}")
        if isinstance(_options[name], str):
            _check_type(name, value, str)
        elif name != "suppress" and operator.index(value) < 0:
            raise ValueError(f"{name} must not be negative, and is {value}")
        options[name] = value
    return options


def get_print_options() -> dict[str, Any]:
    """Return the options by which arrays are printed.

    Returns
    -------
    dict
        A copy of the options, under the names that `set_print_options` takes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.get_print_options()["precision"]
    8
    """
    return dict(_options)


def set_print_options(
    linewidth: int | None = None,
    edgeitems: int | None = None,
    threshold: int | None = None,
    precision: int | None = None,
    floatmode: str | None = None,
    suppress: bool | None = None,
    nanstr: str | None = None,
    infstr: str | None = None,
    sign: str | None = None,
    numpy: bool = False,
) -> None:
    """Change how usm_ndarrays are printed, in every thread.

    An option that is None stays as it is. NumPy's own options, which `hetra.numpy` follows, are
    separate from these.

    Parameters
    ----------
    linewidth
        The most characters in a line.
    edgeitems
        How many elements show at each end of an axis in a summary.
    threshold
        The most elements that are printed in full. A larger array is summarised, and only what
        shows is copied from the device.
    precision
        The digits after the point.
    floatmode
        "fixed", "unique", "maxprec" or "maxprec_equal", as in `numpy.set_printoptions`.
    suppress
        Whether small numbers are printed without an exponent.
    nanstr, infstr
        The text for NaN and for infinity.
    sign
        What stands before a positive number: "+", a space for " ", or nothing for "-".
    numpy
        If True, the options that are None take NumPy's current values.

    Raises
    ------
    ValueError
        If a number is negative, or `floatmode` or `sign` is unknown.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> before = ht.get_print_options()
    >>> ht.set_print_options(precision=2)
    >>> print(ht.asarray([ht.pi]))
    [3.14]
    >>> ht.set_print_options(**before)
    """
    values = (linewidth, edgeitems, threshold, precision, floatmode, suppress, nanstr, infstr, sign)
    _options.update(_changed(numpy, **dict(zip(_options, values, strict=True))))


@contextmanager
def print_options(*args: Any, **kwargs: Any) -> Iterator[dict[str, Any]]:
    """Apply `set_print_options` for the length of a `with` block.

    Parameters
    ----------
    *args, **kwargs
        The arguments of `set_print_options`.

    Yields
    ------
    dict
        The options that hold within the block.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> with ht.print_options(threshold=5, edgeitems=2):
    ...     print(ht.arange(100))
    [ 0  1 ... 98 99]
    """
    before = get_print_options()
    try:
        set_print_options(*args, **kwargs)
        yield get_print_options()
    finally:
        _options.update(before)


def _edges(x: usm_ndarray, count: int) -> NumPyArray:
    """Download only the first and last `count` elements along each axis."""
    shape: list[int] = []
    strides: list[int] = []
    for extent, stride in zip(x.shape, x.strides, strict=True):
        if extent > 2 * count:
            shape += [2, count]
            strides += [(extent - count) * stride, stride]
        elif extent > 1:
            shape.append(extent)
            strides.append(stride)
    ends = usm_ndarray(shape, x.dtype, strides, buffer=x, offset=x._element_offset)
    return asnumpy(ends).reshape([min(extent, 2 * count) for extent in x.shape])


def _text(x: usm_ndarray, options: dict[str, Any], **layout: Any) -> str:
    _check_type("x", x, usm_ndarray)
    for name, value in layout.items():
        _check_type(name, value, str)
    if x.size <= options["threshold"]:
        data = asnumpy(x)
    else:
        # With one element more than it shows at each end, NumPy puts the ellipsis in.
        data, options = _edges(x, options["edgeitems"] + 1), options | {"threshold": 0}
    with np.printoptions(**options):
        return np.array2string(data, **layout)


def usm_ndarray_str(
    x: usm_ndarray,
    line_width: int | None = None,
    edge_items: int | None = None,
    threshold: int | None = None,
    precision: int | None = None,
    floatmode: str | None = None,
    suppress: bool | None = None,
    sign: str | None = None,
    numpy: bool = False,
    separator: str = " ",
    prefix: str = "",
    suffix: str = "",
) -> str:
    """Return the elements as text, as `str` does, with other options.

    Parameters
    ----------
    x
        The array.
    line_width, edge_items, threshold, precision, floatmode, suppress, sign, numpy
        As in `set_print_options`, for this call alone.
    separator
        The text between elements.
    prefix, suffix
        Text that you will put before and after the result. Lines are indented and broken to leave
        room for it, but it is not included.

    Returns
    -------
    str
        The text.

    Raises
    ------
    ValueError
        If a number is negative, or `floatmode` or `sign` is unknown.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.usm_ndarray_str(ht.asarray([ht.e, ht.pi]), precision=2, separator=", ")
    '[2.72, 3.14]'
    """
    options = _changed(
        numpy,
        linewidth=line_width,
        edgeitems=edge_items,
        threshold=threshold,
        precision=precision,
        floatmode=floatmode,
        suppress=suppress,
        sign=sign,
    )
    return _text(x, options, separator=separator, prefix=prefix, suffix=suffix)


def usm_ndarray_repr(
    x: usm_ndarray,
    line_width: int | None = None,
    precision: int | None = None,
    suppress: bool | None = None,
    prefix: str = "usm_ndarray",
) -> str:
    """Return the array as text, as `repr` does, with other options.

    Parameters
    ----------
    x
        The array.
    line_width, precision, suppress
        As in `set_print_options`, for this call alone.
    prefix
        The name before the opening bracket.

    Returns
    -------
    str
        The text, with the shape and the type where the elements do not show them.

    Raises
    ------
    ValueError
        If a number is negative.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.usm_ndarray_repr(ht.asarray([ht.pi], dtype="float32"), precision=3, prefix="array")
    'array([3.142], dtype=float32)'
    """
    options = _changed(linewidth=line_width, precision=precision, suppress=suppress)
    _check_type("prefix", prefix, str)
    opening = prefix + "("
    text = opening + _text(x, options, separator=", ", prefix=opening, suffix=")")
    notes = []
    if x.size > options["threshold"] or (x.size == 0 and x.ndim != 1):
        notes.append(f"shape={x.shape}")
    if x.size == 0 or x.dtype.name not in ("bool", "int64", "float64", "complex128"):
        notes.append(f"dtype={x.dtype}")
    for note in notes:
        fits = len(text.rpartition("\n")[2]) + len(f", {note})") <= options["linewidth"]
        text += (", " if fits else ",\n" + " " * len(opening)) + note
    return text + ")"
