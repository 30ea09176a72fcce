"""Finding and choosing devices."""

from collections.abc import Iterable

from hetra import _core
from hetra._core import SyclContext, SyclDevice, SyclQueue


def get_devices(
    backend: _core.backend_type | str = _core.backend_type.all,
    device_type: _core.device_type | str = _core.device_type.all,
) -> list[SyclDevice]:
    """Return the matching devices, in an order that is the same in every process."""
    return _core.get_devices(backend, device_type)


def get_num_devices(
    backend: _core.backend_type | str = _core.backend_type.all,
    device_type: _core.device_type | str = _core.device_type.all,
) -> int:
    """Return the number of matching devices."""
    return len(get_devices(backend, device_type))


def get_composite_devices() -> list[SyclDevice]:
    """Return an empty list, since no device is composite."""
    return []


def has_cpu_devices() -> bool:
    """Return whether there is a CPU, which there always is."""
    return get_num_devices(device_type="cpu") > 0


def has_gpu_devices() -> bool:
    """Return whether there is a GPU."""
    return get_num_devices(device_type="gpu") > 0


def has_accelerator_devices() -> bool:
    """Return whether there is an accelerator."""
    return get_num_devices(device_type="accelerator") > 0


def select_default_device() -> SyclDevice:
    """Return the device that is used where none is named."""
    return SyclDevice()


def select_cpu_device() -> SyclDevice:
    """Return the best CPU."""
    return SyclDevice("cpu")


def select_gpu_device() -> SyclDevice:
    """Return the best GPU, or raise SyclDeviceCreationError."""
    return SyclDevice("gpu")


def select_accelerator_device() -> SyclDevice:
    """Return the best accelerator, or raise SyclDeviceCreationError."""
    return SyclDevice("accelerator")


def select_device_with_aspects(
    required_aspects: str | Iterable[str], excluded_aspects: str | Iterable[str] | None = None
) -> SyclDevice:
    """Return the best device with all of some aspects, such as "fp64", and none of others."""
    return _core.select_device_with_aspects(required_aspects, excluded_aspects)


def why_no_devices(backend: _core.backend_type | str, /) -> str:
    """Return why a back end has no devices, or an empty string if it has some."""
    return _core.why_no_devices(backend)


def set_default_device(device: SyclDevice | str | None, /) -> None:
    """Choose the device that is used where none is named. None restores the automatic choice."""
    _core.set_default_device(device)


def get_device_cached_queue(key: SyclDevice | str | tuple[SyclContext, SyclDevice]) -> SyclQueue:
    """Return the one queue that stands for a device, a filter string, or a context and a device."""
    if isinstance(key, SyclDevice | str):
        return _core.get_device_cached_queue(None, key)
    if isinstance(key, tuple) and len(key) == 2:
        return _core.get_device_cached_queue(*key)
    raise TypeError("key must be a SyclDevice, a filter string, or a context and a device")
