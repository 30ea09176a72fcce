"""Control data-parallel devices and compute on them, under dpctl's API.

Importing hetra starts no driver and no thread. Arrays are in `hetra.numpy` and `hetra.tensor`.
"""

from hetra import _process, enum_types, memory, program, utils
from hetra._core import (
    LocalAccessor,
    RawKernelArg,
    SyclContext,
    SyclDevice,
    SyclEvent,
    SyclPlatform,
    SyclQueue,
    WorkGroupMemory,
    __version__,
    get_platforms,
    lsplatform,
)
from hetra._deferral import deferring
from hetra._devices import (
    get_composite_devices,
    get_device_cached_queue,
    get_devices,
    get_num_devices,
    has_accelerator_devices,
    has_cpu_devices,
    has_gpu_devices,
    select_accelerator_device,
    select_cpu_device,
    select_default_device,
    select_device_with_aspects,
    select_gpu_device,
    set_default_device,
    why_no_devices,
)
from hetra._elementwise_kernel import ElementwiseKernel
from hetra._errors import (
    SyclContextCreationError,
    SyclDeviceCreationError,
    SyclKernelInvalidRangeError,
    SyclKernelSubmitError,
    SyclQueueCreationError,
    SyclSubDeviceCreationError,
)
from hetra._paths import get_include
from hetra._profile import ProfileRecord, profile
from hetra._timer import SyclTimer
from hetra.enum_types import (
    backend_type,
    device_type,
    event_status_type,
    fp_config,
    global_mem_cache_type,
    local_mem_type,
    memory_order,
    memory_scope,
    partition_property,
)

__all__ = [
    "ElementwiseKernel",
    "LocalAccessor",
    "ProfileRecord",
    "RawKernelArg",
    "SyclContext",
    "SyclContextCreationError",
    "SyclDevice",
    "SyclDeviceCreationError",
    "SyclEvent",
    "SyclKernelInvalidRangeError",
    "SyclKernelSubmitError",
    "SyclPlatform",
    "SyclQueue",
    "SyclQueueCreationError",
    "SyclSubDeviceCreationError",
    "SyclTimer",
    "WorkGroupMemory",
    "__version__",
    "backend_type",
    "deferring",
    "device_type",
    "enum_types",
    "event_status_type",
    "fp_config",
    "get_composite_devices",
    "get_device_cached_queue",
    "get_devices",
    "get_include",
    "get_num_devices",
    "get_platforms",
    "global_mem_cache_type",
    "has_accelerator_devices",
    "has_cpu_devices",
    "has_gpu_devices",
    "local_mem_type",
    "lsplatform",
    "memory",
    "memory_order",
    "memory_scope",
    "partition_property",
    "profile",
    "program",
    "select_accelerator_device",
    "select_cpu_device",
    "select_default_device",
    "select_device_with_aspects",
    "select_gpu_device",
    "set_default_device",
    "utils",
    "why_no_devices",
]

_process.prepare()
