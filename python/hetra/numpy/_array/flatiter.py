"""`ndarray.flat`."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any, Self

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.placement import beside
from hetra.numpy._base.typing import ArrayLike, DTypeLike, NumPyArray, Result
from hetra.numpy._base.warnings import warn

_BAD_INDEX = (
    "only integers, slices (`:`), ellipsis (`...`) and integer or boolean arrays are valid indices"
)
_ALL = slice(None)


def _only_index(key: Any) -> Any:
    """Return the one index in a key. Floats that are not in an array become integers."""
    if isinstance(key, tuple):
        if len(key) > 1:
            raise IndexError(
                "too many indices for flat iterator: flat iterator is 1-dimensional, "
                f"but {len(key)} were indexed"
            )
        key = key[0] if key else ...
    if key is None:
        raise IndexError(_BAD_INDEX)
    first = key[0] if isinstance(key, list) and key else key
    if isinstance(first, float):
        warn("Invalid non-array indices for iterator objects are deprecated", DeprecationWarning)
        return np.asarray(key, np.intp)
    return _ALL if key is ... else key


def _fitted(values: "hnp.ndarray", shape: tuple[int, ...]) -> Any:
    """Return what fills `shape` with the values in turn."""
    if values.size == 1:
        return values.reshape(())
    return values.reshape(shape) if values.size == math.prod(shape) else hnp.resize(values, shape)


class flatiter:
    """An array's elements in C order, to iterate over, read or write."""

    def __init__(self, base: "hnp.ndarray") -> None:
        self.base = base
        self.index = 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The indices of the next element."""
        return self._coordinates(self.index)

    def _coordinates(self, flat: Any) -> tuple[Any, ...]:
        coordinates = []
        for extent in self.base.shape[:0:-1]:
            flat, last = divmod(flat, max(extent, 1))
            coordinates.append(last)
        return (flat, *reversed(coordinates))[: self.base.ndim]

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Self:
        return self

    @functools.cached_property
    def _vector(self) -> Any:
        """A view of the elements that needs no coordinates, if there is one."""
        return self.base.reshape(-1) if self.base.flags.c_contiguous else None

    def __next__(self) -> Result:
        if self.index >= self.base.size:
            raise StopIteration
        self.index += 1
        if self._vector is not None:
            return self._vector[self.index - 1]
        return self.base[self._coordinates(self.index - 1)]

    def copy(self, /) -> "hnp.ndarray":
        """Return the elements as a new vector."""
        return self.base.flatten()

    def __array__(self, dtype: DTypeLike = None, /, *, copy: bool | None = None) -> NumPyArray:
        return np.asarray(self.base.reshape(-1), dtype, copy=copy)

    def _positions_of(self, mask: Any) -> Any:
        if mask.ndim == 0:
            message = "Indexing flat iterators with a 0-dimensional boolean index is deprecated"
            warn(message, DeprecationWarning)
            return 0 if mask else slice(0)
        if mask.shape != (len(self),):
            raise IndexError(
                f"boolean index did not match indexed flat iterator: it has shape {mask.shape}, "
                f"and there are {len(self)} elements; pass a vector of that length"
            )
        return hnp.flatnonzero(mask)

    def _plain(self, key: Any) -> Any:
        """Return a key as an integer within the bounds, a slice or an array of integers."""
        given = _only_index(key)
        index = self.base._plain_index(given)
        if isinstance(index, hnp.ndarray | np.generic) and index.dtype.kind == "b":
            if isinstance(given, list):  # Older releases of NumPy read these as 0 and 1.
                raise IndexError("boolean indices for iterators are not supported in a list")
            index = self._positions_of(index)
        if isinstance(index, slice):
            return index
        if not isinstance(index, int) and index.dtype.kind not in "iu":
            raise IndexError(_BAD_INDEX)
        if not isinstance(index, int) and index.ndim:
            return index
        if not -len(self) <= (position := int(index)) < len(self):
            raise IndexError(f"index {position} is out of bounds for size {len(self)}")
        return position

    def _located(self, index: Any) -> tuple["hnp.ndarray", Any]:
        """Return a view of the base, and the key that picks the same elements from it."""
        base = self.base
        if isinstance(index, int):
            return base, self._coordinates(index)
        if base.ndim == 1 or base.flags.c_contiguous:
            return base.reshape(-1), index
        if isinstance(index, slice):
            index = beside(base, hnp.arange, *index.indices(len(self)))
        return base, self._coordinates(hnp.asarray(index, np.intp))

    def __getitem__(self, key: Any) -> Result:
        index = self._plain(key)
        if isinstance(index, slice) and index == _ALL:
            return self.copy()
        source, place = self._located(index)
        return source[place].copy() if isinstance(place, slice) else source[place]

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Values that are too few are repeated, and those left over are dropped."""
        if not self.base.flags.writeable:
            raise ValueError("underlying array is read-only; write to a copy")
        if isinstance(key, tuple) and not key:
            raise IndexError("Assigning to a flat iterator with a 0-D index is not supported")
        index, values = self._plain(key), self.base._plain_value(value)
        if isinstance(index, int):
            if values.ndim:
                raise ValueError("Error setting single item of array: pass one number")
            self.base[self._coordinates(index)] = values
        elif values.size == 0:
            return
        elif isinstance(index, slice) and index == _ALL:
            self.base[...] = _fitted(values, self.base.shape)
        else:
            target, place = self._located(index)
            shape = (len(range(len(self))[index]),) if isinstance(index, slice) else index.shape
            target[place] = _fitted(values, shape)

    def __delitem__(self, key: Any) -> None:
        raise TypeError("Cannot delete iterator elements; use the function delete")


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[flatiter, ArrayLike], Result]:
    return lambda self, other: compare(self.copy(), other)


for _name in ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"):
    setattr(flatiter, _name, _comparison(getattr(operator, _name)))
