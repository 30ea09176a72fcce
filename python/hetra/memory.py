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
    """What `stats` returns. Bytes count as allocated, which may be more than was asked for.

    Attributes
    ----------
    in_use
        The bytes that arrays and memory objects hold.
    cached
        The bytes that were freed, and are kept for reuse.

    Examples
    --------
    >>> import hetra
    >>> hetra.memory.stats()
    PoolStats(in_use=..., cached=...)
    """

    in_use: int
    cached: int


def stats(device: _Place = None) -> PoolStats:
    """Return how many bytes of a memory pool are in use, and how many are kept for reuse.

    Each context has a pool. A pending result has no memory yet, and pending work keeps its inputs,
    so wait for the queue first to count just the arrays that you hold.

    Parameters
    ----------
    device
        A device, a filter string or a queue, for the pool of its context. None adds up all pools.

    Examples
    --------
    >>> import hetra
    >>> device = hetra.SyclDevice()
    >>> queue = hetra.SyclQueue(hetra.SyclContext([device]), device)  # with a pool of its own
    >>> memory = hetra.memory.MemoryUSMDevice(2**20, queue=queue)
    >>> hetra.memory.stats(queue).in_use
    1048576
    """
    return PoolStats(*_core.pool_usage(device))


def release_cached(device: _Place = None) -> None:
    """Wait for a pool's queues, and give its cached memory back, for another library to use.

    Parameters
    ----------
    device
        A device, a filter string or a queue, for the pool of its context. None means all pools.

    Examples
    --------
    >>> import hetra
    >>> device = hetra.SyclDevice()
    >>> queue = hetra.SyclQueue(hetra.SyclContext([device]), device)  # with a pool of its own
    >>> memory = hetra.memory.MemoryUSMDevice(2**20, queue=queue)
    >>> del memory
    >>> hetra.memory.release_cached(queue)
    >>> hetra.memory.stats(queue).cached
    0
    """
    _core.release_cached(device)


def from_native(
    queue: _core.SyclQueue, address: int, nbytes: int, usm_type: str, *, owner: object = None
) -> _core._Memory:
    """Return a view of memory that another library allocated.

    Parameters
    ----------
    queue
        A queue of the context that the memory was allocated in.
    address, nbytes
        Where the memory starts, and its size. hetra cannot check them.
    usm_type
        Its kind: "device", "shared" or "host".
    owner
        An object to keep until the last view has gone and hetra's work on the memory has ended.

    Raises
    ------
    ValueError
        If `address` is 0, or `usm_type` is unknown.

    Examples
    --------
    >>> import numpy as np
    >>> import hetra
    >>> theirs = np.zeros(3, "u1")
    >>> queue = hetra.SyclQueue("host")
    >>> memory = hetra.memory.from_native(queue, theirs.ctypes.data, 3, "host", owner=theirs)
    >>> memory.memset(7)
    >>> theirs.tolist()
    [7, 7, 7]
    """
    return _core.memory_from_native(queue, address, nbytes, usm_type, owner)
