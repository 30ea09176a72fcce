"""Exchange with other array libraries through DLPack."""

from enum import IntEnum
from typing import Any

from hetra import _core
from hetra._core import SyclDevice, usm_ndarray
from hetra.tensor._typing import DeviceLike

__all__ = ["DLDeviceType", "dldevice_to_sycl_device", "from_dlpack", "sycl_device_to_dldevice"]


class DLDeviceType(IntEnum):
    """DLPack's kinds of device."""

    kDLCPU = 1
    kDLCUDA = 2
    kDLCUDAHost = 3
    kDLOpenCL = 4
    kDLVulkan = 7
    kDLMetal = 8
    kDLVPI = 9
    kDLROCM = 10
    kDLROCMHost = 11
    kDLExtDev = 12
    kDLCUDAManaged = 13
    kDLOneAPI = 14
    kDLWebGPU = 15
    kDLHexagon = 16
    kDLMAIA = 17


def is_of_sycl(obj: Any) -> bool:
    """Return whether `obj` is an array of dpctl or dpnp, whose memory hetra cannot use."""
    place = getattr(obj, "__dlpack_device__", None)
    return place is not None and place()[0] == DLDeviceType.kDLOneAPI


def from_dlpack(
    x: Any, /, *, device: DeviceLike | tuple[int, int] = None, copy: bool | None = None
) -> usm_ndarray:
    """Return a view of another library's array in host or CUDA memory.

    It is a copy if `copy` is True, or if `device` cannot use that memory. With `copy=False`,
    needing a copy is an error. Given `device`, an array in any other memory is copied through the
    host. A usm_ndarray keeps its queue and its kind of memory.
    """
    return _core.from_dlpack(x, device, copy)


def sycl_device_to_dldevice(dev: SyclDevice) -> tuple[DLDeviceType, int]:
    """Return DLPack's kind and number for a device."""
    kind, number = _core.to_dldevice(dev)
    return DLDeviceType(kind), number


def dldevice_to_sycl_device(dl_dev: tuple[int, int]) -> SyclDevice:
    """Return the device that has this kind and number in DLPack."""
    return _core.from_dldevice(dl_dev)
