"""`ndarray.flat`."""

import operator
from typing import Any, Self

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._typing import ArrayLike, DTypeLike, NumPyArray, Result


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

    def __next__(self) -> Result:
        if self.index >= self.base.size:
            raise StopIteration
        self.index += 1
        return self.base[self._coordinates(self.index - 1)]

    def copy(self) -> "hnp.ndarray":
        """Return the elements as a new vector."""
        return self.base.flatten()

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NumPyArray:
        return np.asarray(self.base.reshape(-1), dtype, copy=copy)

    def _checked(self, key: Any) -> Any:
        if isinstance(key, tuple) and len(key) == 1:
            (key,) = key
        if key is None or (isinstance(key, tuple) and key):
            raise IndexError("too many indices for flat iterator: it takes one")
        return key

    def __getitem__(self, key: Any) -> Result:
        key = self._checked(key)
        if type(key) is int and 0 <= key < len(self):
            return self.base[self._coordinates(key)]
        picked = self.base.reshape(-1)[key]
        return picked.copy() if picked.ndim and picked.base is not None else picked

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Values that are too few are repeated, and those left over are dropped."""
        key, base = self._checked(key), self.base
        if not base.flags.writeable:
            raise ValueError("underlying array is read-only; write to a copy")
        vector = base.reshape(-1)
        values = base._plain_value(value)
        if values.ndim:
            shape = vector[key].shape
            if not shape and values.size != 1:
                raise ValueError("Error setting single item of array: pass one number")
            if values.size == 0:
                return
            values = hnp.resize(values, shape)
        vector[key] = values
        if vector.base is None:
            base[...] = vector.reshape(base.shape)


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(
        flatiter,
        f"__{_name}__",
        lambda self, other, compare=getattr(operator, _name): compare(self.copy(), other),
    )
