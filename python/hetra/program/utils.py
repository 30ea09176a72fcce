"""Looking into SPIR-V modules."""

from typing import NamedTuple

from hetra import _core
from hetra.program._specialization import Binary

__all__ = ["SpecializationConstantInfo", "parse_spirv_specializations"]


class SpecializationConstantInfo(NamedTuple):
    """A specialization constant that a module declares. Its integers read as unsigned."""

    spec_id: int
    dtype: str
    name: str
    itemsize: int
    default_value: int | float | bool


def parse_spirv_specializations(spv_bytes: Binary) -> tuple[SpecializationConstantInfo, ...]:
    """Return a module's constants in the order of their ids, or raise ValueError."""
    import numpy as np  # Importing hetra alone does not import NumPy.

    constants = []
    for spec_id, name, type_name, value in _core.parse_spirv_specializations(spv_bytes):
        dtype = np.dtype(type_name)
        label = name or f"unnamed_spec_const_{spec_id}"
        constants.append(
            SpecializationConstantInfo(spec_id, dtype.str[1:], label, dtype.itemsize, value)
        )
    return tuple(constants)
