"""Other libraries' arrays that are on a device."""

from typing import Any

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._dlpack import is_of_sycl


def view_of(obj: Any, copy: bool | None = None) -> usm_ndarray | None:
    """Return a view of `obj`, if it is in hetra's memory or in CUDA's."""
    if isinstance(obj, _core.ndarrays.ArrayBase):
        return obj._tensor
    if hasattr(obj, "__sycl_usm_array_interface__"):
        return None if is_of_sycl(obj) else _core.array_from_interface(obj)
    if not hasattr(obj, "__cuda_array_interface__"):
        return None
    # DLPack orders the streams without waiting, and PyTorch names its stream in no other way.
    never_copy = False if copy is False else None
    if hasattr(obj, "__dlpack__"):
        return _core.from_dlpack(obj, None, never_copy)
    return _core.array_from_cuda_interface(obj, never_copy)
