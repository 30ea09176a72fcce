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

    Parameters
    ----------
    x
        An array with `__dlpack__`, such as NumPy's, PyTorch's, JAX's or CuPy's. A usm_ndarray keeps
        its queue and its kind of memory.
    device
        Where the result is to be, as in `asarray` or as DLPack's pair of kind and number. If it
        cannot use the memory, the array is copied. An array in neither host nor CUDA memory needs
        this, and is copied through the host.
    copy
        True always copies, False never does, and None copies where it must.

    Returns
    -------
    usm_ndarray
        A view that keeps `x` alive, and is read-only if `x` is; or a copy.

    Raises
    ------
    TypeError
        If `x` does not have DLPack's methods.
    BufferError
        If hetra cannot view the memory and may not copy it, or lacks the type.
    ValueError
        If `copy` is False, and `device` cannot use the memory.

    Examples
    --------
    >>> import numpy as np
    >>> import hetra.tensor as ht
    >>> data = np.arange(3)
    >>> x = ht.from_dlpack(data)
    >>> x[0] = 9
    >>> x.sycl_queue.wait()
    >>> data
    array([9, 1, 2])
    """
    return _core.from_dlpack(x, device, copy)


def sycl_device_to_dldevice(dev: SyclDevice) -> tuple[DLDeviceType, int]:
    """Return DLPack's kind and number for a device.

    Parameters
    ----------
    dev
        The device.

    Returns
    -------
    tuple
        The pair that `__dlpack_device__` gives for an array in its device memory.

    Raises
    ------
    TypeError
        If `dev` is not a `SyclDevice`.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> ht.sycl_device_to_dldevice(hetra.SyclDevice("host"))
    (<DLDeviceType.kDLCPU: 1>, 0)
    """
    kind, number = _core.to_dldevice(dev)
    return DLDeviceType(kind), number


def dldevice_to_sycl_device(dl_dev: tuple[int, int]) -> SyclDevice:
    """Return the device that has this kind and number in DLPack.

    Parameters
    ----------
    dl_dev
        A `DLDeviceType` or its value, and the device's number.

    Returns
    -------
    SyclDevice
        The device.

    Raises
    ------
    ValueError
        If there is no such device here. The error is a `BufferError` too.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> ht.dldevice_to_sycl_device((ht.DLDeviceType.kDLCPU, 0)) == hetra.SyclDevice("host")
    True
    """
    return _core.from_dldevice(dl_dev)
