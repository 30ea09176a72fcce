"""Values for the specialization constants of a SPIR-V module."""

import ctypes
from typing import Any

from hetra import _core

Binary = bytes | bytearray | memoryview


def _bytes_of(value: Any, dtype: str | None = None) -> bytes:
    import numpy as np  # Importing hetra alone does not import NumPy.

    if dtype is None and not isinstance(value, np.ndarray | np.generic):
        try:
            return bytes(memoryview(value))
        except TypeError:
            pass
    array = np.asarray(value, dtype)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"a constant is a bool, an integer or a float, not {array.dtype}")
    return array.astype(array.dtype.newbyteorder("=")).tobytes()


class SpecializationConstant(_core._Specialization):
    """A value for a SPIR-V module's constant, to give to `create_kernel_bundle_from_spirv`.

    Parameters
    ----------
    spec_id
        The constant's SpecId. `utils.parse_spirv_specializations` lists a module's.
    *args
        The value: a NumPy scalar or a buffer; or a type such as "i4" and a number; or a count of
        bytes and their address. It is copied, and must have the constant's size.

    Raises
    ------
    TypeError
        If `args` have none of those forms, or the value is not a bool, an integer or a float.

    Examples
    --------
    >>> import numpy as np
    >>> from hetra.program import SpecializationConstant
    >>> SpecializationConstant(7, "f4", 0.5) == SpecializationConstant(7, np.float32(0.5))
    True
    """

    def __init__(self, spec_id: int, *args: Any) -> None:
        match args:
            case [value]:
                data = _bytes_of(value)
            case [str(dtype), value]:
                data = _bytes_of(value, dtype)
            case [int(count), int(address)] if count > 0 and address > 0:
                data = ctypes.string_at(address, count)
            case _:
                raise TypeError("pass a value, a type and a value, or a size and an address")
        super().__init__(spec_id, data)

    def __repr__(self) -> str:
        return f"<hetra.program.SpecializationConstant {self.id} of {self.size} bytes>"
