"""The objects that build an array from what is written in their brackets."""

import math
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, is_host_number
from hetra.numpy._base.dispatch import answer, following
from hetra.numpy._base.host import to_host
from hetra.numpy._base.types import StaysInNumPy, element_type
from hetra.numpy._base.typing import DType, Result
from hetra.numpy._creation.grids import dense_grid, open_grid

__all__ = ["c_", "mgrid", "ogrid", "r_"]


class _Builder:
    """Stands for NumPy's object of the same name, and places its result as a function does."""

    def __init__(self, name: str) -> None:
        theirs = getattr(np, name)
        self._name, self.__doc__ = name, theirs.__doc__
        self._call = following(answer, self._build, theirs.__getitem__, "__array_function__", False)

    def _build(self, key: Any) -> Result:
        raise NotImplementedError

    def __getitem__(self, key: Any) -> Result:
        return self._call(key)

    def __repr__(self) -> str:
        return f"hetra.numpy.{self._name}"

    def __reduce__(self) -> str:
        return self._name


def _bounds(span: slice) -> tuple[Any, Any, Any]:
    """Return a slice's start, stop and step as numbers on the host."""
    start, stop, step = (
        x[()] if isinstance(x, np.ndarray) else x
        for x in to_host((span.start, span.stop, span.step))
    )
    return 0 if start is None else start, stop, 1 if step is None else step


def _is_count(step: Any) -> bool:
    """An imaginary step is a number of points, of which the last is `stop`."""
    return isinstance(step, complex | np.complexfloating)


def _points(span: slice) -> ndarray:
    start, stop, step = _bounds(span)
    points = (
        hnp.linspace(start, stop, int(abs(step)))
        if _is_count(step)
        else hnp.arange(start, stop, step)
    )
    return as_array(points)


class _Concatenator(_Builder):
    def __init__(self, name: str, layout: tuple[int, int, int]) -> None:
        """`layout` is what a directive would say: the axis, the least rank and the position."""
        super().__init__(name)
        self._layout = layout

    def __len__(self) -> int:
        return 0

    def _directed(self, directive: str) -> tuple[int, ...]:
        if directive in ("r", "c"):  # They ask for a `matrix`.
            raise StaysInNumPy
        try:
            numbers = tuple(int(number) for number in directive.split(","))[:3]
        except ValueError:
            raise ValueError(
                f"unknown special directive {directive!r}; write 'r', 'c', or up to three integers"
            ) from None
        return numbers + self._layout[len(numbers) :]

    def _build(self, key: Any) -> Result:
        if isinstance(key, str):
            raise StaysInNumPy
        items = key if isinstance(key, tuple) else (key,)
        has_directive = bool(items) and isinstance(items[0], str)
        axis, rank, position = self._directed(items[0]) if has_directive else self._layout
        items = items[has_directive:]
        if any(isinstance(item, str) for item in items):
            raise ValueError("special directives must be the first entry.")
        if not items:
            raise ValueError("need at least one array to concatenate")

        parts = [
            _points(x) if isinstance(x, slice) else x if is_host_number(x) else as_any_array(x)
            for x in items
        ]
        # Python's numbers take the type of the arrays beside them.
        dtype = np.result_type(*(getattr(part, "dtype", part) for part in parts))
        raised = [_with_rank(as_any_array(part, dtype), max(rank, 1), position) for part in parts]
        return hnp.concatenate(raised, axis)


def _with_rank(x: ndarray, rank: int, position: int) -> ndarray:
    """Return `x` with `rank` axes. Its own start at `position`, or if negative end there."""
    missing = rank - x.ndim
    if missing <= 0:
        return x
    before = position if position >= 0 else position + missing + 1
    before = min(max(before, 0), missing)
    return x[(None,) * before + (...,) + (None,) * (missing - before)]


def _grid_type(spans: tuple[slice, ...]) -> DType:
    numbers = [abs(x) if _is_count(x) else x for span in spans for x in _bounds(span)]
    return element_type(np.result_type(0, *numbers))


def _grid_line(span: slice, dtype: DType) -> ndarray:
    start, stop, step = _bounds(span)
    if _is_count(step):
        count = int(abs(step))
        step = (stop - start) / (count - 1) if count > 1 else 1
    else:
        count = math.ceil((stop - start) / step)
    return as_array(hnp.arange(count, dtype=dtype) * step + start, dtype)


class _Grid(_Builder):
    def __init__(self, name: str, *, sparse: bool) -> None:
        super().__init__(name)
        self.sparse = sparse

    def _build(self, key: Any) -> Result:
        if isinstance(key, slice):
            is_counted = _is_count(_bounds(key)[2])
            return _grid_line(key, _grid_type((key,))) if is_counted else _points(key)
        spans = tuple(key)
        if not all(isinstance(span, slice) for span in spans):
            raise TypeError(f"{self._name} takes slices, such as [0:5, 0:1:11j], not {key!r}")
        dtype = _grid_type(spans)
        lines = [_grid_line(span, dtype) for span in spans]
        return open_grid(lines) if self.sparse else dense_grid(lines, dtype)


r_ = _Concatenator("r_", (0, 1, -1))
c_ = _Concatenator("c_", (-1, 2, 0))
mgrid = _Grid("mgrid", sparse=False)
ogrid = _Grid("ogrid", sparse=True)
