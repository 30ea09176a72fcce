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
    """Return the options by which arrays are printed."""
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
    """Change how arrays are printed. The options mean what they do in `numpy.set_printoptions`.

    With `numpy`, those that are left out take NumPy's current values.
    """
    values = (linewidth, edgeitems, threshold, precision, floatmode, suppress, nanstr, infstr, sign)
    _options.update(_changed(numpy, **dict(zip(_options, values, strict=True))))


@contextmanager
def print_options(*args: Any, **kwargs: Any) -> Iterator[dict[str, Any]]:
    """Apply `set_print_options` for the length of a `with` block."""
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
    """Return the elements as text, laid out to stand between `prefix` and `suffix`."""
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
    """Return the elements as text, with the shape and the type where those do not show."""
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
