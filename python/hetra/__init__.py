"""Control data-parallel devices and compute on them, under dpctl's API.

Importing hetra starts no driver and no thread. Arrays are in `hetra.tensor`.
"""

from hetra import _process, enum_types, memory, utils
from hetra._core import (
    SyclContext,
    SyclDevice,
    SyclEvent,
    SyclQueue,
    __version__,
    backend_type,
    device_type,
    event_status_type,
)
from hetra._devices import (
    get_device_cached_queue,
    get_devices,
    get_num_devices,
    set_default_device,
    why_no_devices,
)
from hetra._errors import (
    SyclContextCreationError,
    SyclDeviceCreationError,
    SyclQueueCreationError,
)

__all__ = [
    "SyclContext",
    "SyclContextCreationError",
    "SyclDevice",
    "SyclDeviceCreationError",
    "SyclEvent",
    "SyclQueue",
    "SyclQueueCreationError",
    "__version__",
    "backend_type",
    "device_type",
    "enum_types",
    "event_status_type",
    "get_device_cached_queue",
    "get_devices",
    "get_num_devices",
    "memory",
    "set_default_device",
    "utils",
    "why_no_devices",
]

_process.prepare()
