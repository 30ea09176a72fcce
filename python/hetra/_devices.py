"""Finding and choosing devices."""

from collections.abc import Iterable

from hetra import _core
from hetra._core import SyclContext, SyclDevice, SyclQueue


def get_devices(
    backend: _core.backend_type | str = _core.backend_type.all,
    device_type: _core.device_type | str = _core.device_type.all,
) -> list[SyclDevice]:
    """Return the matching devices, in an order that is the same in every process.

    The host comes first, then CUDA's devices, OpenCL's and Level Zero's.

    Parameters
    ----------
    backend
        "host", "cuda", "opencl", "level_zero" or "all"; or a `backend_type`.
    device_type
        "cpu", "gpu", "accelerator" or "all"; or a `hetra.device_type`.

    Raises
    ------
    ValueError
        If a name is unknown.

    Examples
    --------
    >>> import hetra
    >>> hetra.get_devices(device_type="cpu")[0].filter_string
    'host:cpu:0'
    """
    return _core.get_devices(backend, device_type)


def get_num_devices(
    backend: _core.backend_type | str = _core.backend_type.all,
    device_type: _core.device_type | str = _core.device_type.all,
) -> int:
    """Return the number of matching devices.

    Parameters
    ----------
    backend, device_type
        As for `get_devices`.

    Examples
    --------
    >>> import hetra
    >>> hetra.get_num_devices("host")
    1
    """
    return len(get_devices(backend, device_type))


def get_composite_devices() -> list[SyclDevice]:
    """Return an empty list, since no device is composed of others.

    Examples
    --------
    >>> import hetra
    >>> hetra.get_composite_devices()
    []
    """
    return []


def has_cpu_devices() -> bool:
    """Return whether there is a CPU, which there always is.

    Examples
    --------
    >>> import hetra
    >>> hetra.has_cpu_devices()
    True
    """
    return get_num_devices(device_type="cpu") > 0


def has_gpu_devices() -> bool:
    """Return whether there is a GPU. If you miss one, `why_no_devices` gives the reason.

    Examples
    --------
    >>> import hetra
    >>> import hetra.numpy as np
    >>> x = np.ones(3, dtype="f4", device="gpu" if hetra.has_gpu_devices() else "cpu")
    """
    return get_num_devices(device_type="gpu") > 0


def has_accelerator_devices() -> bool:
    """Return whether there is an accelerator, such as an FPGA. A GPU does not count as one.

    Examples
    --------
    >>> import hetra
    >>> hetra.has_accelerator_devices() == any(d.is_accelerator for d in hetra.get_devices())
    True
    """
    return get_num_devices(device_type="accelerator") > 0


def select_default_device() -> SyclDevice:
    """Return the device that is used where none is named.

    It is the one that `set_default_device` or HETRA_DEVICE names; otherwise the best GPU, or with
    no GPU the host.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> ht.ones(3).sycl_device == hetra.select_default_device()
    True
    """
    return SyclDevice()


def select_cpu_device() -> SyclDevice:
    """Return the best CPU, which is the host.

    Examples
    --------
    >>> import hetra
    >>> hetra.select_cpu_device().filter_string
    'host:cpu:0'
    """
    return SyclDevice("cpu")


def select_gpu_device() -> SyclDevice:
    """Return the best GPU: CUDA's before OpenCL's, and OpenCL's before Level Zero's.

    Raises
    ------
    SyclDeviceCreationError
        If there is no GPU.

    Examples
    --------
    >>> import hetra
    >>> try:
    ...     device = hetra.select_gpu_device()
    ... except hetra.SyclDeviceCreationError:
    ...     device = hetra.select_cpu_device()
    """
    return SyclDevice("gpu")


def select_accelerator_device() -> SyclDevice:
    """Return the best accelerator, such as an FPGA. A GPU does not count as one.

    Raises
    ------
    SyclDeviceCreationError
        If there is no accelerator.

    Examples
    --------
    >>> import hetra
    >>> device = hetra.select_accelerator_device() if hetra.has_accelerator_devices() else None
    """
    return SyclDevice("accelerator")


def select_device_with_aspects(
    required_aspects: str | Iterable[str], excluded_aspects: str | Iterable[str] | None = None
) -> SyclDevice:
    """Return the best device that has all of some aspects, and none of others.

    An aspect is what follows `has_aspect_` in a property of `SyclDevice`, such as "fp64".

    Parameters
    ----------
    required_aspects
        One aspect or several that the device must have.
    excluded_aspects
        One or several that it must not have.

    Raises
    ------
    SyclDeviceCreationError
        If no device fits.
    ValueError
        If an aspect is unknown.

    Examples
    --------
    >>> import hetra
    >>> hetra.select_device_with_aspects("fp64", excluded_aspects="gpu").filter_string
    'host:cpu:0'
    """
    return _core.select_device_with_aspects(required_aspects, excluded_aspects)


def why_no_devices(backend: _core.backend_type | str, /) -> str:
    """Return why a back end has no devices, or an empty string if it has some.

    Parameters
    ----------
    backend
        "host", "cuda", "opencl" or "level_zero"; or a `backend_type`.

    Examples
    --------
    >>> import hetra
    >>> hetra.why_no_devices("host")
    ''
    >>> bool(hetra.why_no_devices("cuda")) == (hetra.get_num_devices("cuda") == 0)
    True
    """
    return _core.why_no_devices(backend)


def set_default_device(device: SyclDevice | str | None, /) -> None:
    """Choose the device that is used where none is named, on every thread.

    Arrays that exist already stay where they are.

    Parameters
    ----------
    device
        A device or a filter string. None restores the automatic choice.

    Raises
    ------
    SyclDeviceCreationError
        If no device matches the filter.

    Examples
    --------
    >>> import hetra
    >>> import hetra.numpy as np
    >>> hetra.set_default_device("host")
    >>> np.zeros(3).device
    Device(host:cpu:0)
    >>> hetra.set_default_device(None)
    """
    _core.set_default_device(device)


def get_device_cached_queue(key: SyclDevice | str | tuple[SyclContext, SyclDevice]) -> SyclQueue:
    """Return the one queue that stands for a device, on every thread.

    Arrays go on it when their `device=` is a device or a filter string.

    Parameters
    ----------
    key
        A device, a filter string, or a tuple of a context and one of its devices.

    Raises
    ------
    SyclQueueCreationError
        If no device matches the filter, or the device is not in the context.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> ht.ones(3, device="cpu").sycl_queue == hetra.get_device_cached_queue("cpu")
    True
    """
    if isinstance(key, SyclDevice | str):
        return _core.get_device_cached_queue(None, key)
    if isinstance(key, tuple) and len(key) == 2:
        return _core.get_device_cached_queue(*key)
    raise TypeError("key must be a SyclDevice, a filter string, or a context and a device")
