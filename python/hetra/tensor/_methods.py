"""The parts of usm_ndarray that are about Python: its flags and its text."""

import numpy as np

from hetra._core import usm_ndarray
from hetra.tensor._numpy import asnumpy
from hetra.tensor._typing import NumPyArray

_FLAG_NAMES = {
    "C": "c_contiguous",
    "C_CONTIGUOUS": "c_contiguous",
    "F": "f_contiguous",
    "F_CONTIGUOUS": "f_contiguous",
    "W": "writable",
    "WRITABLE": "writable",
    "FC": "fc",
    "FNC": "fnc",
    "FORC": "forc",
    "CONTIGUOUS": "forc",
}


class Flags:
    """Whether an array is contiguous and writable, as attributes or as `flags["C"]`."""

    __slots__ = ("_array",)

    def __init__(self, array: usm_ndarray) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        """Whether the elements lie without gaps in C order."""
        return self._array._c_contiguous

    @property
    def f_contiguous(self) -> bool:
        """Whether the elements lie without gaps in Fortran order."""
        return self._array._f_contiguous

    @property
    def fc(self) -> bool:
        """Whether the array is contiguous in both orders."""
        return self.f_contiguous and self.c_contiguous

    @property
    def fnc(self) -> bool:
        """Whether the array is contiguous in Fortran order only."""
        return self.f_contiguous and not self.c_contiguous

    @property
    def forc(self) -> bool:
        """Whether the array is contiguous in either order."""
        return self.f_contiguous or self.c_contiguous

    contiguous = forc

    @property
    def writable(self) -> bool:
        """Whether the array may be written through. Views made later inherit this."""
        return self._array._writable

    @writable.setter
    def writable(self, value: bool) -> None:
        self._array._writable = value

    def __getitem__(self, name: str) -> bool:
        return bool(getattr(self, _FLAG_NAMES[name]))

    def __setitem__(self, name: str, value: bool) -> None:
        if _FLAG_NAMES.get(name) != "writable":
            raise ValueError(f"the flag {name!r} cannot be set; only 'WRITABLE' can")
        self.writable = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Flags) and all(self[name] == other[name] for name in "CFW")

    def __repr__(self) -> str:
        names = ("C_CONTIGUOUS", "F_CONTIGUOUS", "WRITABLE")
        return "\n".join(f"  {name} : {self[name]}" for name in names)


def _edges(x: usm_ndarray, count: int) -> NumPyArray:
    """Download only the first and last `count` elements along each axis."""
    shape: list[int] = []
    strides: list[int] = []
    for extent, stride in zip(x.shape, x.strides, strict=True):
        if extent > 2 * count:
            shape += [2, count]
            strides += [(extent - count) * stride, stride]
        else:
            shape.append(extent)
            strides.append(stride)
    ends = usm_ndarray(shape, x.dtype, strides, buffer=x, offset=x._element_offset)
    return asnumpy(ends).reshape([min(extent, 2 * count) for extent in x.shape])


def _text(x: usm_ndarray, separator: str, prefix: str) -> str:
    options = np.get_printoptions()
    if x.size <= options["threshold"]:
        return np.array2string(asnumpy(x), separator=separator, prefix=prefix)
    # With one element more than it shows at each end, NumPy puts the ellipsis in.
    edges = _edges(x, options["edgeitems"] + 1)
    return np.array2string(edges, separator=separator, prefix=prefix, threshold=0)


def array_str(x: usm_ndarray) -> str:
    """Return the elements as NumPy prints them."""
    return _text(x, " ", "") if x.ndim else str(asnumpy(x))


def array_repr(x: usm_ndarray) -> str:
    """Return the elements, and the shape and type where those do not show."""
    parts = [_text(x, ", ", "usm_ndarray(")]
    if x.size == 0 and x.ndim != 1:
        parts.append(f"shape={x.shape}")
    if x.size == 0 or x.dtype.name not in ("bool", "int64", "float64", "complex128"):
        parts.append(f"dtype={x.dtype}")
    return f"usm_ndarray({', '.join(parts)})"
