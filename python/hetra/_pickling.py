"""What pickles hold. They name this module and its `restore_` functions, so neither may move."""

import warnings
from typing import Any

from hetra import _core
from hetra._devices import get_device_cached_queue
from hetra._errors import SyclQueueCreationError

FORMAT = 1


def _check_format(version: int) -> None:
    if version != FORMAT:
        raise ValueError(f"this pickle has format {version}; a newer hetra can read it")


def _queue_for(filter_string: str) -> _core.SyclQueue:
    try:
        return get_device_cached_queue(filter_string)
    except SyclQueueCreationError:
        default = _core.SyclDevice()
        warnings.warn(f"there is no {filter_string}; unpickling on {default!r}", stacklevel=3)
        return get_device_cached_queue(default)


def reduce_memory(memory: _core._Memory) -> tuple[Any, ...]:
    """Return how to restore a copy of the memory."""
    device = memory.sycl_device.get_unpartitioned_parent_device()
    return restore_memory, (FORMAT, memory.tobytes(), device.filter_string, memory.get_usm_type())


def restore_memory(version: int, data: bytes, filter_string: str, usm_type: str) -> _core._Memory:
    """Return new memory of this kind that holds `data`."""
    _check_format(version)
    _core.validate_usm_type(usm_type)
    queue = _queue_for(filter_string)
    if not getattr(queue.sycl_device, f"has_aspect_usm_{usm_type}_allocations"):
        warnings.warn(f"{queue!r} has no {usm_type} memory; using device memory", stacklevel=2)
        usm_type = "device"
    memory = _core.allocate_memory(queue, usm_type, len(data))
    memory.copy_from_host(data)
    return memory
