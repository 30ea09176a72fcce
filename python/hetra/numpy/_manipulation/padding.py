"""`pad`, with each of its modes."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.typing import ArrayLike, NumPyArray, Result

__all__ = ["pad"]

# For each axis, what holds before the array and what holds after it.
Widths = list[list[int]]

_STATISTICS = {"maximum": "max", "mean": "mean", "median": "median", "minimum": "min"}
# The keyword of each mode, if it has one.
_KEYWORDS: dict[str, str | None] = {
    "constant": "constant_values",
    "edge": None,
    "empty": None,
    "linear_ramp": "end_values",
    "reflect": "reflect_type",
    "symmetric": "reflect_type",
    "wrap": None,
    **dict.fromkeys(_STATISTICS, "stat_length"),
}


# Arguments


def _counts(values: NumPyArray, rank: int, name: str) -> Widths:
    if (values < 0).any():
        raise ValueError(f"index can't contain negative values, but {name} is {values.tolist()}")
    counts: Widths = np.broadcast_to(values, (rank, 2)).tolist()
    return counts


def _widths(pad_width: Any, rank: int) -> Widths:
    if type(pad_width) is int and pad_width >= 0:
        return [[pad_width, pad_width]] * rank
    if isinstance(pad_width, dict):
        by_axis = {normalize_axis_index(axis, rank): pair for axis, pair in pad_width.items()}
        pad_width = [np.broadcast_to(to_host(by_axis.get(axis, 0)), 2) for axis in range(rank)]
    widths = np.asarray(to_host(pad_width))
    if widths.dtype.kind not in "iu":
        raise TypeError(f"`pad_width` must be of integral type, not {widths.dtype}")
    return _counts(widths, rank, "pad_width")


def _pairs(values: ArrayLike, rank: int) -> Any:
    """Return a value for each side of each axis. Those that are on a device stay there."""
    library = hnp if native.holds_arrays(values) else np
    return library.broadcast_to(values, (rank, 2))


def _converted(values: ArrayLike, x: ndarray) -> NumPyArray:
    """Return a number for each side of each axis, converted as an assignment to `x` converts it."""
    cells = np.zeros((x.ndim, 2), x.dtype)
    if type(values) is not int or values != 0:
        for index, value in np.ndenumerate(_pairs(values, x.ndim)):
            cells[(*index, None)] = value
    return cells


# Margins


class _Side(NamedTuple):
    """One margin of an axis, and the elements that lead to it."""

    axis: int
    # 0 for the margin before the array, and 1 for the one after it.
    end: int
    # A view whose first axis runs through `length` known elements, and then out through the margin.
    line: ndarray
    length: int


def _allocate(x: ndarray, widths: Widths, create: Callable[..., ndarray]) -> ndarray:
    """Return a new array with `x` between margins as `create` leaves them."""
    shape = [n + sum(pair) for n, pair in zip(x.shape, widths, strict=True)]
    padded = create(shape, x.dtype, "F" if x.flags.fnc else "C")
    padded[_interior(x, widths)] = x
    return padded


def _interior(x: ndarray, widths: Widths) -> tuple[slice, ...]:
    return tuple(slice(pair[0], pair[0] + n) for n, pair in zip(x.shape, widths, strict=True))


def _fill_margins(x: ndarray, widths: Widths, fill: Callable[[_Side], None]) -> ndarray:
    """Fill one axis after another, so that the corners come from the margins of earlier axes."""
    padded, interior = _allocate(x, widths, hnp.empty), _interior(x, widths)
    for axis, (before, after) in enumerate(widths):
        region, length = padded[(..., *interior[axis + 1 :])].swapaxes(0, axis), x.shape[axis]
        if before and region.size:
            fill(_Side(axis, 0, region[before + length - 1 :: -1], length))
        if after and region.size:
            fill(_Side(axis, 1, region[before:], length))
    return padded


def _fill_constant(values: Any, side: _Side) -> None:
    side.line[side.length :] = values[side.axis, side.end]


def _fill_edge(side: _Side) -> None:
    side.line[side.length :] = side.line[side.length - 1, ...]


def _fill_ramp(ends: Any, side: _Side) -> None:
    margin, edge = side.line[side.length :], side.line[side.length - 1, ...]
    end = ends[side.axis, side.end]
    margin[::-1] = hnp.linspace(end, edge, len(margin), endpoint=False, dtype=edge.dtype)


def _fill_statistic(name: str, lengths: Widths, found: dict[int, Result], side: _Side) -> None:
    """`found` keeps the statistics of whole axes, which serve both their ends."""
    count = min(lengths[side.axis][side.end], side.length)
    value = found.get(side.axis) if count == side.length else None
    if value is None:
        nearest = side.line[side.length - count : side.length]
        value = getattr(hnp, name)(nearest if side.end else nearest[::-1], axis=0)
        if side.line.dtype.kind in "iu" and value.dtype.kind == "f":
            value = hnp.rint(value)
        if count == side.length:
            found[side.axis] = value
    side.line[side.length :] = as_array(value)


def _fill_wrap(side: _Side) -> None:
    line, known = side.line, side.length
    while known < len(line):  # Each round doubles what is known.
        line[known : 2 * known] = line[: min(known, len(line) - known)]
        known *= 2


def _fill_reflection(repeats_edge: bool, is_odd: bool, side: _Side) -> None:
    if side.length == 1:
        _fill_edge(side)
        return
    line, known = side.line, side.length
    while known < len(line):  # Each round reflects all that is known.
        mirrored = line[known - (1 if repeats_edge else 2) :: -1][: len(line) - known]
        edge = line[known - 1 : known]
        line[known : known + len(mirrored)] = 2 * edge - mirrored if is_odd else mirrored
        known += len(mirrored)


# Modes


def _stat_lengths(x: ndarray, mode: str, stat_length: Any) -> Widths:
    if stat_length is None:
        return [[n, n] for n in x.shape]
    lengths = _counts(np.round(to_host(stat_length)).astype(np.intp), x.ndim, "stat_length")
    if mode in ("maximum", "minimum") and x.size and any(0 in pair for pair in lengths):
        raise ValueError(f"stat_length of 0 yields no value for padding with the {mode}")
    return lengths


def _pad_with_constants(x: ndarray, widths: Widths, values: ArrayLike) -> ndarray:
    if native.holds_arrays(values):
        return _fill_margins(x, widths, functools.partial(_fill_constant, _pairs(values, x.ndim)))
    constants = _converted(values, x)
    if x.flags.fnc:  # The primitive's result is in C order.
        return _fill_margins(x, widths, functools.partial(_fill_constant, constants))
    margins = [width for pair in widths for width in pair]
    return as_array(_core.pad(x, margins, constants.ravel().tolist(), "constant"))


def _filler(x: ndarray, mode: str, options: dict[str, Any]) -> Callable[[_Side], None]:
    """Return what fills a margin from the elements beside it.

    The primitive has some of these modes, but it gathers every element once for each axis.
    """
    if mode == "linear_ramp":
        return functools.partial(_fill_ramp, _pairs(options.get("end_values", 0), x.ndim))
    if mode in _STATISTICS:
        lengths = _stat_lengths(x, mode, options.get("stat_length"))
        return functools.partial(_fill_statistic, _STATISTICS[mode], lengths, {})
    if mode in ("reflect", "symmetric"):
        is_odd = options.get("reflect_type") == "odd"
        return functools.partial(_fill_reflection, mode == "symmetric", is_odd)
    return _fill_edge if mode == "edge" else _fill_wrap


def _pad_by_function(
    x: ndarray, widths: Widths, function: Callable[..., Any], options: dict[str, Any]
) -> ndarray:
    padded = _allocate(x, widths, hnp.zeros)
    for axis, pair in enumerate(widths):
        vectors = hnp.moveaxis(padded, axis, -1)
        for index in np.ndindex(vectors.shape[:-1]):
            function(vectors[index], tuple(pair), axis, options)
    return padded


def _check_mode(x: ndarray, widths: Widths, mode: str, options: dict[str, Any]) -> None:
    if mode not in _KEYWORDS:
        raise ValueError(f"mode '{mode}' is not supported; pass one of {', '.join(_KEYWORDS)}")
    if unknown := options.keys() - {_KEYWORDS[mode]}:
        raise ValueError(f"unsupported keyword arguments for mode '{mode}': {unknown}")
    for axis, pair in enumerate(widths):
        if x.shape[axis] == 0 and any(pair) and mode not in ("constant", "empty"):
            raise ValueError(
                f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'"
            )


@implements(np.pad)
def pad(array: ArrayLike, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Result:
    x = as_array(array)
    widths = _widths(pad_width, x.ndim)
    if callable(mode):
        return _pad_by_function(x, widths, mode, kwargs)
    _check_mode(x, widths, mode, kwargs)
    if mode == "constant":
        return _pad_with_constants(x, widths, kwargs.get("constant_values", 0))
    if mode == "empty":
        return _allocate(x, widths, hnp.empty)
    return _fill_margins(x, widths, _filler(x, mode, kwargs))
