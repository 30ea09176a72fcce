"""`usm_ndarray.flags`."""

from hetra._core import usm_ndarray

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

    writeable = writable  # NumPy's spelling.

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
