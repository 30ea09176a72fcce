"""What pickles hold. They name this module and its `restore_` functions, so neither may move."""

import pickle
import warnings
from typing import Any, TypeAlias

import numpy as np

from hetra import _core
from hetra._core import Device, SyclDevice, SyclQueue, usm_ndarray
from hetra._devices import get_device_cached_queue
from hetra._errors import SyclDeviceCreationError

FORMAT = 1

Recipe: TypeAlias = tuple[Any, ...]

# Where everything is restored, in a Dask worker that has been given a device.
destination: SyclDevice | None = None


def _check_format(version: int) -> None:
    if version != FORMAT:
        raise ValueError(f"this pickle has format {version}; a newer hetra can read it")


def _device_for(version: int, filter_string: str) -> SyclDevice:
    _check_format(version)
    if destination is not None:
        return destination
    try:
        return SyclDevice(filter_string)
    except SyclDeviceCreationError:
        default = SyclDevice()
        warnings.warn(f"there is no {filter_string}; unpickling on {default!r}", stacklevel=3)
        return default


def _usable_device_for(version: int, filter_string: str) -> SyclDevice:
    """A forked worker that raised or warned here could die, and leave its pool waiting for ever."""
    device = _device_for(version, filter_string)
    return device if device._works_in_this_process else SyclDevice("host")


def _kind_on(device: SyclDevice, usm_type: str) -> str:
    _core.validate_usm_type(usm_type)
    if getattr(device, f"has_aspect_usm_{usm_type}_allocations"):
        return usm_type
    warnings.warn(f"{device!r} has no {usm_type} memory; using device memory", stacklevel=3)
    return "device"


def _root_of(device: SyclDevice) -> str:
    return device.get_unpartitioned_parent_device().filter_string


def reduce_device(device: SyclDevice) -> Recipe:
    """Return how to find the device again."""
    if device.parent_device is not None:
        raise TypeError("a sub-device cannot be pickled; pickle its parent, and split that again")
    return restore_device, (FORMAT, device.filter_string)


def restore_device(version: int, filter_string: str) -> SyclDevice:
    """Return the device of this name."""
    return _device_for(version, filter_string)


def reduce_queue(queue: SyclQueue) -> Recipe:
    """Return how to get a queue like this one."""
    asked = {"in_order": queue.is_in_order, "enable_profiling": queue.has_enable_profiling}
    return restore_queue, (FORMAT, queue.sycl_device, [name for name in asked if asked[name]])


def restore_queue(version: int, device: SyclDevice, properties: list[str]) -> SyclQueue:
    """Return the cached queue, on which arrays are restored too, unless it needs properties."""
    device = _usable_device_for(version, device.filter_string)
    return SyclQueue(device, property=properties) if properties else get_device_cached_queue(device)


def reduce_array_device(device: Device) -> Recipe:
    """Return how to get the Device on which its arrays are restored."""
    return restore_array_device, (FORMAT, _root_of(device.sycl_device))


def restore_array_device(version: int, filter_string: str) -> Device:
    """Return the Device of the cached queue."""
    return Device.create_device(_usable_device_for(version, filter_string))


def reduce_memory(memory: _core._Memory) -> Recipe:
    """Return how to restore a copy of the memory."""
    place = _root_of(memory.sycl_device), memory.get_usm_type()
    return restore_memory, (FORMAT, memory.tobytes(), *place)


def restore_memory(version: int, data: bytes, filter_string: str, usm_type: str) -> _core._Memory:
    """Return new memory of this kind that holds `data`."""
    device = _usable_device_for(version, filter_string)
    queue = get_device_cached_queue(device)
    memory = _core.allocate_memory(queue, _kind_on(device, usm_type), len(data))
    memory.copy_from_host(data)
    return memory


def elements_of(x: usm_ndarray) -> tuple[memoryview, str]:
    """Return the elements' bytes, not copied if the host can read them so, and their order."""
    order = "F" if x._f_contiguous and not x._c_contiguous else "C"
    place = None if x._host_can_read else "host"
    readable: Any = _core.asarray(x, _core.options(None, place, None, None, order, "CF"), None)
    return pickle.PickleBuffer(readable).raw(), order


def reduce_array(x: usm_ndarray, protocol: int) -> Recipe:
    """Return how to restore the array. From protocol 5 its elements may go out of band."""
    elements, order = elements_of(x)
    data = pickle.PickleBuffer(elements) if protocol >= 5 else _core.with_room(elements.tobytes)
    place = _root_of(x.sycl_device), x.usm_type
    return restore_array, (FORMAT, data, x.dtype.str, x.shape, order, *place)


def restore_ndarray(version: int, cls: Any) -> Any:
    """Return an empty array of `hetra.numpy`, whose `__setstate__` then gets its elements."""
    _check_format(version)
    return cls._unfilled()


def restore_array(
    version: int,
    data: Any,
    dtype: str,
    shape: tuple[int, ...],
    order: str,
    filter_string: str,
    usm_type: str,
) -> usm_ndarray:
    """Return an array of the elements in `data`, which on the host it views if it can write it."""
    device = _usable_device_for(version, filter_string)
    if dtype[1:] in ("f8", "c16") and not device.has_aspect_fp64:
        warnings.warn(f"{device!r} has no float64; unpickling on the host", stacklevel=2)
        device = SyclDevice("host")
    options = _core.options(dtype, device, _kind_on(device, usm_type), None, order, "CF")
    return _core.array_of_bytes(data, shape, options)


def restore_elementwise_kernel(version: int, texts: list[str], options: dict[str, Any]) -> Any:
    """Return an ElementwiseKernel, given its positional and its keyword arguments."""
    from hetra._elementwise_kernel import ElementwiseKernel

    _check_format(version)
    return ElementwiseKernel(*texts, **options)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def reduce_generator(host: Any, device: Device | None, is_numpys: bool) -> Recipe:
    """Return how to restore a generator of `hetra.numpy` that draws from NumPy's `host`."""
    bits, is_legacy = host._bit_generator, isinstance(host, np.random.RandomState)
    state = host.get_state(legacy=False) if is_legacy else bits.state
    name = type(bits).__name__
    algorithm = name if getattr(np.random, name, None) is type(bits) else type(bits)
    seeds = _plain(bits.seed_seq.state) if type(bits.seed_seq) is np.random.SeedSequence else None
    return restore_generator, (
        FORMAT,
        is_legacy,
        algorithm,
        _plain(state),
        seeds,
        device,
        is_numpys,
    )


def restore_generator(
    version: int,
    is_legacy: bool,
    algorithm: Any,
    state: dict[str, Any],
    seeds: dict[str, Any] | None,
    device: Device | None,
    is_numpys: bool,
) -> Any:
    """Return a Generator or a RandomState. `algorithm` is a bit generator's class or its name."""
    from hetra.numpy.random import Generator, RandomState, _stream

    _check_format(version)
    kind = getattr(np.random, algorithm) if isinstance(algorithm, str) else algorithm
    bits = kind(np.random.SeedSequence(**seeds or {}))
    if not is_legacy:
        bits.state = state
        return Generator._of(_stream.Stream(np.random.Generator(bits), device, is_numpys))
    restored = RandomState._of(_stream.Stream(np.random.RandomState(bits), device, is_numpys))
    restored.set_state(state)
    return restored
