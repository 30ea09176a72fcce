"""Unified shared memory."""

from typing import NamedTuple, TypeAlias

from hetra import _core
from hetra._core import (
    MemoryIPCDevice,
    MemoryUSMDevice,
    MemoryUSMHost,
    MemoryUSMShared,
    as_usm_memory,
)
from hetra._errors import USMAllocationError
from hetra._ipc import (
    IPCMemoryHandle,
    SyclIPCCloseMemHandle,
    SyclIPCGetMemHandle,
    SyclIPCOpenMemHandle,
)

__all__ = [
    "IPCMemoryHandle",
    "MemoryIPCDevice",
    "MemoryUSMDevice",
    "MemoryUSMHost",
    "MemoryUSMShared",
    "PoolStats",
    "SyclIPCCloseMemHandle",
    "SyclIPCGetMemHandle",
    "SyclIPCOpenMemHandle",
    "USMAllocationError",
    "as_usm_memory",
    "from_native",
    "release_cached",
    "stats",
]

_Place: TypeAlias = _core.Device | _core.SyclQueue | _core.SyclDevice | str | None


class PoolStats(NamedTuple):
    """Bytes that arrays and memory objects hold, and freed bytes that are kept for reuse."""

    in_use: int
    cached: int


def stats(device: _Place = None) -> PoolStats:
    """Return what the pool of a device's or a queue's context holds, or with None all pools."""
    return PoolStats(*_core.pool_usage(device))


def release_cached(device: _Place = None) -> None:
    """Wait for the queues of a pool, or of all, and return its cached memory to the driver."""
    _core.release_cached(device)


def from_native(
    queue: _core.SyclQueue, address: int, nbytes: int, usm_type: str, *, owner: object = None
) -> _core._Memory:
    """Return a view of memory that another library allocated in the queue's context.

    `owner` is kept until the last view has gone and hetra's work on the memory has ended.
    """
    return _core.memory_from_native(queue, address, nbytes, usm_type, owner)
