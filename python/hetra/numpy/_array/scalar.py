"""An element of an array that is not on the host."""

from typing import Any

import numpy as np

from hetra.numpy._array.common import ArrayLikeMethods
from hetra.numpy._base import native
from hetra.numpy._base.typing import DTypeLike, Result

_OF_SEQUENCES = frozenset({"__iter__", "__len__", "__setitem__"})


class DeviceScalar(ArrayLikeMethods):
    """A number that stays on its device, and otherwise acts as NumPy's scalar of its type.

    Indexing and full reductions give one, without waiting, on every device but the host, where
    they give NumPy's own scalar. Arithmetic on it runs on the device. What needs its value, such as
    printing or branching, waits for that.

    Examples
    --------
    This needs an OpenCL driver.

    >>> import hetra.numpy as np
    >>> total = np.arange(4, dtype="f4", device="opencl").sum()
    >>> type(total) is np.DeviceScalar, isinstance(total, np.float32)
    (True, True)
    >>> f"{total / 4:.2f}"
    '1.50'
    """

    __slots__ = ()
    __module__ = "hetra.numpy"
    __iter__ = None  # type: ignore[assignment]

    @property  # type: ignore[misc]
    def __class__(self) -> type[np.generic]:  # type: ignore[override]
        """With this, `isinstance(x, float)` and its kin hold on each device as on the host."""
        return self.dtype.type

    def _value(self) -> Any:
        return self.dtype.type(native.item(self))

    def _like(self, x: Any) -> Result:
        return x[()]

    real = property(lambda self: self._part("real"))
    imag = property(lambda self: self._part("imag"))

    def view(self, dtype: DTypeLike = None) -> Result:
        """Return the same bytes as another type."""
        return self if dtype is None else self._viewed_as(dtype)

    def byteswap(self) -> Result:
        """Return the number with its bytes reversed."""
        return self._swapped()

    def __getattribute__(self, name: str) -> Any:
        """Programs tell a number from a sequence with `hasattr(x, "__len__")` and its kin."""
        if name in _OF_SEQUENCES or (name == "__index__" and self.dtype.kind not in "iu"):
            raise AttributeError(name)
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        """`is_integer`, `bit_count` and the like are those of NumPy's scalar."""
        if name.startswith("_") or not hasattr(self.dtype.type, name):
            raise AttributeError(f"'{self.dtype.name}' object has no attribute {name!r}")
        return getattr(self._value(), name)

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TypeError(f"'{self.dtype.name}' object does not support item assignment")

    def __int__(self) -> int:
        return int(self._value())

    def __float__(self) -> float:
        return float(self._value())

    def __round__(self, ndigits: int | None = None) -> Any:
        return round(self._value(), ndigits)

    def __trunc__(self) -> Any:
        return self._value().item().__trunc__()

    def __hash__(self) -> int:
        return hash(self._value())

    def __repr__(self) -> str:
        return repr(self._value())

    def __str__(self) -> str:
        return str(self._value())

    def __format__(self, specification: str) -> str:
        return format(self._value(), specification)

    def __copy__(self) -> "DeviceScalar":
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> "DeviceScalar":
        return self

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._value().__reduce_ex__(protocol)
