"""Looking into SPIR-V modules."""

from typing import NamedTuple

from hetra import _core
from hetra.program._specialization import Binary

__all__ = ["SpecializationConstantInfo", "parse_spirv_specializations"]


class SpecializationConstantInfo(NamedTuple):
    """A specialization constant that a module declares, from `parse_spirv_specializations`.

    Attributes
    ----------
    spec_id
        Its SpecId.
    dtype
        NumPy's code for its type, such as "f4". Integers read as unsigned.
    name
        Its name in the module, or else "unnamed_spec_const" and its SpecId.
    itemsize
        The bytes in its value.
    default_value
        The value that it has unless it is given another.

    Examples
    --------
    >>> from hetra.program import SpecializationConstant
    >>> from hetra.program.utils import SpecializationConstantInfo
    >>> info = SpecializationConstantInfo(7, "f4", "scale", 4, 2.5)
    >>> SpecializationConstant(info.spec_id, info.dtype, 2 * info.default_value)
    <hetra.program.SpecializationConstant 7 of 4 bytes>
    """

    spec_id: int
    dtype: str
    name: str
    itemsize: int
    default_value: int | float | bool


def parse_spirv_specializations(spv_bytes: Binary) -> tuple[SpecializationConstantInfo, ...]:
    """Return a SPIR-V module's specialization constants, in the order of their ids.

    Parameters
    ----------
    spv_bytes
        The module's bytes, as in a `.spv` file.

    Raises
    ------
    ValueError
        If the bytes are not a SPIR-V module.

    Examples
    --------
    >>> from hetra.program.utils import parse_spirv_specializations
    >>> module = bytes.fromhex(  # one constant, and nothing else
    ...     "03022307 00000100 00000000 03000000 00000000 47000400 02000000 01000000 07000000"
    ...     "15000400 01000000 20000000 00000000 32000400 01000000 02000000 0a000000"
    ... )
    >>> [(c.spec_id, c.dtype, c.default_value) for c in parse_spirv_specializations(module)]
    [(7, 'u4', 10)]
    """
    import numpy as np  # Importing hetra alone does not import NumPy.

    constants = []
    for spec_id, name, type_name, value in _core.parse_spirv_specializations(spv_bytes):
        dtype = np.dtype(type_name)
        label = name or f"unnamed_spec_const_{spec_id}"
        constants.append(
            SpecializationConstantInfo(spec_id, dtype.str[1:], label, dtype.itemsize, value)
        )
    return tuple(constants)
