"""`pad`, with each of its modes."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy import _native
from hetra.numpy._arguments import as_array, convert
from hetra.numpy._dispatch import implements
from hetra.numpy._host import to_host
from hetra.numpy._ndarray import ndarray
from hetra.numpy._typing import ArrayLike, NumPyArray, Result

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
    library = hnp if _native.holds_arrays(values) else np
    return library.broadcast_to(values, (rank, 2))


def _constants(values: ArrayLike, x: ndarray) -> list[Any]:
    """Return the number for each margin, converted as an assignment to `x` converts it."""
    cells = np.empty(2 * x.ndim, x.dtype)
    for index, value in enumerate(_pairs(values, x.ndim).flat):
        cells[index : index + 1] = value
    return list(cells.tolist())


# Margins


@dataclasses.dataclass
class _Axis:
    """The part of a padded array that is known, or filled, along one axis, which comes first."""

    index: int
    whole: ndarray
    before: int
    length: int

    @property
    def inner(self) -> ndarray:
        return self.whole[self.before : self.before + self.length]

    def sides(self) -> Iterator[tuple[int, ndarray]]:
        """Yield 0 or 1 for each side that has a margin, and a view from the far edge out to it."""
        end = self.before + self.length
        if self.before:
            yield 0, self.whole[:end][::-1]
        if end < len(self.whole):
            yield 1, self.whole[self.before :]


def _allocate(x: ndarray, widths: Widths, create: Callable[..., ndarray]) -> ndarray:
    """Return a new array with `x` between margins as `create` leaves them."""
    shape = [n + sum(pair) for n, pair in zip(x.shape, widths, strict=True)]
    padded = create(shape, x.dtype, "F" if x.flags.fnc else "C")
    padded[_interior(x, widths)] = x
    return padded


def _interior(x: ndarray, widths: Widths) -> tuple[slice, ...]:
    return tuple(slice(pair[0], pair[0] + n) for n, pair in zip(x.shape, widths, strict=True))


def _fill_margins(x: ndarray, widths: Widths, fill: Callable[[_Axis], None]) -> ndarray:
    """Fill one axis after another, so that the corners come from the margins of earlier axes."""
    padded, interior = _allocate(x, widths, hnp.empty), _interior(x, widths)
    for axis, (before, _) in enumerate(widths):
        region = padded[(..., *interior[axis + 1 :])]
        if region.size:
            fill(_Axis(axis, region.swapaxes(0, axis), before, x.shape[axis]))
    return padded


def _fill_constant(values: Any, axis: _Axis) -> None:
    for side, line in axis.sides():
        line[axis.length :] = values[axis.index, side]


def _fill_ramp(ends: Any, axis: _Axis) -> None:
    for side, line in axis.sides():
        margin, edge = line[axis.length :], line[axis.length - 1, ...]
        end = ends[axis.index, side]
        margin[::-1] = hnp.linspace(end, edge, len(margin), endpoint=False, dtype=line.dtype)


def _fill_statistic(name: str, lengths: Widths, axis: _Axis) -> None:
    @functools.cache
    def statistic(start: int, stop: int) -> Result:
        value = getattr(hnp, name)(axis.inner[start:stop], axis=0, keepdims=True)
        return (
            hnp.rint(value) if axis.whole.dtype.kind in "iu" and value.dtype.kind == "f" else value
        )

    for side, line in axis.sides():
        count = min(lengths[axis.index][side], axis.length)
        start = axis.length - count if side else 0
        line[axis.length :] = statistic(start, start + count)


def _fill_odd_reflection(repeats_edge: bool, axis: _Axis) -> None:
    skipped = 0 if repeats_edge or axis.length == 1 else 1
    for _, line in axis.sides():
        known = axis.length
        while known < len(line):  # Each round reflects all that is known.
            mirrored = line[: known - skipped][::-1][: len(line) - known]
            edge = line[known - 1 : known]
            line[known : known + len(mirrored)] = edge if axis.length == 1 else 2 * edge - mirrored
            known += len(mirrored)


# Modes


def _stat_lengths(x: ndarray, mode: str, stat_length: Any) -> Widths:
    if stat_length is None:
        return [[n, n] for n in x.shape]
    lengths = _counts(np.round(to_host(stat_length)).astype(np.intp), x.ndim, "stat_length")
    if mode in ("maximum", "minimum") and x.size and any(0 in pair for pair in lengths):
        raise ValueError(f"stat_length of 0 yields no value for padding with the {mode}")
    return lengths


def _pad_by_primitive(x: ndarray, widths: Widths, mode: str, constants: list[Any]) -> ndarray:
    margins = [width for pair in widths for width in pair]
    padded = _native.adopted(_core.pad(x, margins, constants, mode), None)
    return convert(padded, order="F" if x.flags.fnc else "C")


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

    fill: Callable[[_Axis], None]
    if mode == "empty":
        return _allocate(x, widths, hnp.empty)
    if mode == "linear_ramp":
        fill = functools.partial(_fill_ramp, _pairs(kwargs.get("end_values", 0), x.ndim))
    elif mode in _STATISTICS:
        lengths = _stat_lengths(x, mode, kwargs.get("stat_length"))
        fill = functools.partial(_fill_statistic, _STATISTICS[mode], lengths)
    elif kwargs.get("reflect_type") == "odd":
        fill = functools.partial(_fill_odd_reflection, mode == "symmetric")
    elif "constant_values" not in kwargs:
        return _pad_by_primitive(x, widths, mode, [False] * (2 * x.ndim))
    elif _native.holds_arrays(values := kwargs["constant_values"]):
        fill = functools.partial(_fill_constant, _pairs(values, x.ndim))
    else:
        return _pad_by_primitive(x, widths, mode, _constants(values, x))
    return _fill_margins(x, widths, fill)
