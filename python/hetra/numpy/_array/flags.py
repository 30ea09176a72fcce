"""`ndarray.flags`."""

from typing import Any

from hetra.numpy._base import native

_LETTERS = {
    "A": "ALIGNED",
    "B": "BEHAVED",
    "C": "C_CONTIGUOUS",
    "CA": "CARRAY",
    "F": "F_CONTIGUOUS",
    "FA": "FARRAY",
    "O": "OWNDATA",
    "W": "WRITEABLE",
    "X": "WRITEBACKIFCOPY",
}
_SHOWN = ("C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY")


class flagsobj:
    """How an array lies in memory, as attributes or as `flags["C"]`."""

    __slots__ = ("_array",)

    aligned = True
    writebackifcopy = False

    def __init__(self, array: native.ArrayBase) -> None:
        self._array = array

    c_contiguous = contiguous = property(lambda self: self._array._tensor._c_contiguous)
    f_contiguous = fortran = property(lambda self: self._array._tensor._f_contiguous)
    owndata = property(lambda self: self._array.base is None)
    forc = property(lambda self: self.f_contiguous or self.c_contiguous)
    fnc = property(lambda self: self.f_contiguous and not self.c_contiguous)
    behaved = property(lambda self: self.writeable)
    carray = property(lambda self: self.writeable and self.c_contiguous)
    farray = property(lambda self: self.writeable and self.fnc)

    @property
    def writeable(self) -> bool:
        """Whether the elements may be changed through this array."""
        return self._array._tensor._writable

    @writeable.setter
    def writeable(self, allowed: bool) -> None:
        tensor, base = self._array._tensor, self._array.base
        if allowed and not tensor._writable and base is not None and not _is_writable(base):
            raise ValueError("cannot set WRITEABLE flag to True of this array: its base is not")
        tensor._writable = bool(allowed)
        native.replace_array(self._array, tensor)

    @staticmethod
    def _attribute(key: str) -> str:
        name = _LETTERS.get(key, key)
        if not (isinstance(name, str) and name.isupper() and hasattr(flagsobj, name.lower())):
            raise KeyError(f"Unknown flag {key!r}")
        return name.lower()

    def __getitem__(self, key: str) -> bool:
        return bool(getattr(self, self._attribute(key)))

    def __setitem__(self, key: str, value: bool) -> None:
        setattr(self, self._attribute(key), value)

    def __eq__(self, other: Any) -> bool:
        if not hasattr(other, "writebackifcopy"):
            return NotImplemented
        return all(self[name] == other[name] for name in _SHOWN)

    def __repr__(self) -> str:
        return "".join(f"  {name} : {self[name]}\n" for name in _SHOWN)


def _is_writable(owner: Any) -> bool:
    return bool(owner.flags["W"]) if hasattr(owner, "flags") else not memoryview(owner).readonly
