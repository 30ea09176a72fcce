"""The Array API's way of asking a library what it can do."""

from typing import Any

from hetra import _core
from hetra._core import Device, SyclDevice
from hetra._devices import get_devices
from hetra.tensor import _data_types as types
from hetra.tensor._typing import DeviceLike, DType

__all__ = ["__array_api_version__", "__array_namespace_info__"]

REVISIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
__array_api_version__ = REVISIONS[-1]


def _has_fp64(device: DeviceLike) -> bool:
    return Device.create_device(device).sycl_device.has_aspect_fp64


class Info:
    """What `__array_namespace_info__` gives."""

    def capabilities(self) -> dict[str, Any]:
        """Return which of the standard's optional features there are.

        Returns
        -------
        dict
            A dict with the keys "boolean indexing", "data-dependent shapes" and "max dimensions".

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> ht.__array_namespace_info__().capabilities()["max dimensions"]
        64
        """
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _core.MAX_RANK,
        }

    def default_device(self) -> SyclDevice:
        """Return the device on which arrays are made unless another is named.

        Returns
        -------
        SyclDevice
            The device that `hetra.select_default_device` gives.

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> ht.__array_namespace_info__().default_device() == ht.zeros(1).sycl_device
        True
        """
        return SyclDevice()

    def devices(self) -> tuple[SyclDevice, ...]:
        """Return every device.

        Returns
        -------
        tuple
            The devices of `hetra.get_devices`, of which the host is always one.

        Examples
        --------
        >>> import hetra
        >>> import hetra.tensor as ht
        >>> hetra.SyclDevice("host") in ht.__array_namespace_info__().devices()
        True
        """
        return tuple(get_devices())

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        """Return the type that each kind of number gets on a device.

        Parameters
        ----------
        device
            The device to ask about. None is the default device.

        Returns
        -------
        dict
            A dict with the keys "real floating", "complex floating", "integral" and "indexing".

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> ht.__array_namespace_info__().default_dtypes(device="host")["real floating"]
        dtype('float64')
        """
        is_wide = _has_fp64(device)
        return {
            "real floating": types.float64 if is_wide else types.float32,
            "complex floating": types.complex128 if is_wide else types.complex64,
            "integral": types.int64,
            "indexing": types.int64,
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """Return the standard's types that a device has, of some kinds or of all.

        Parameters
        ----------
        device
            The device to ask about. None is the default device.
        kind
            A kind or a tuple of kinds, as in `isdtype`.

        Returns
        -------
        dict
            The types by name. float16 works on every device, but is not the standard's and is left
            out.

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> list(ht.__array_namespace_info__().dtypes(device="host", kind="real floating"))
        ['float32', 'float64']
        """
        offered = [types.bool, types.int8, types.int16, types.int32, types.int64, types.uint8]
        offered += [types.uint16, types.uint32, types.uint64, types.float32, types.complex64]
        if _has_fp64(device):
            offered += [types.float64, types.complex128]
        return {t.name: t for t in offered if kind is None or types.isdtype(t, kind)}


def __array_namespace_info__() -> Info:
    """Return the object that tells the library's devices, types and features.

    Returns
    -------
    Info
        An object with the methods `capabilities`, `default_device`, `default_dtypes`, `devices` and
        `dtypes`.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.__array_namespace_info__().default_dtypes()["indexing"]
    dtype('int64')
    """
    return Info()
