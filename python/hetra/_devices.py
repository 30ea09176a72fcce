"""Finding and choosing devices."""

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
