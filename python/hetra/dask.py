"""Lets Dask hold hetra's arrays as chunks. Importing this module is all that it takes.

The workers of a cluster that is started afterwards import it too. Those of any other cluster do
when a `DevicePlugin` is registered, or with `dask worker --preload hetra.dask`.
"""

import errno
import itertools
import socket
import uuid
from typing import Any

import dask.config
import numpy as np
from dask.array import dispatch
from dask.array.chunk_types import register_chunk_type
from dask.hashing import hash_buffer_hex
from dask.sizeof import sizeof
from dask.tokenize import normalize_token
from distributed import WorkerPlugin

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from hetra import _pickling

__all__ = ["DevicePlugin"]


class DevicePlugin(WorkerPlugin):  # type: ignore[misc]
    """Gives each worker process of a Dask cluster a device.

    The workers of a machine take its matching devices in turn, and one that replaces a dead worker
    takes that one's. The device becomes the worker's default, and the arrays that it receives land
    there.

    Parameters
    ----------
    filter_string
        The workers share the devices of the same platform name and type as the best that matches,
        or with None as the default device. A filter with an index gives all of them that device.

    Examples
    --------
    >>> import distributed
    >>> import hetra.dask
    >>> local = dict(protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0")
    >>> with distributed.Client(processes=False, **local) as client:
    ...     replies = client.register_plugin(hetra.dask.DevicePlugin("cpu"))
    ...     client.submit(lambda: hetra.SyclDevice().filter_string).result()
    'host:cpu:0'
    """

    name = "hetra-device"

    def __init__(self, filter_string: str | None = None) -> None:
        self.filter_string = filter_string
        self._cluster = uuid.uuid4().hex

    def _devices(self) -> list[hetra.SyclDevice]:
        best = hetra.SyclDevice(self.filter_string)
        if any(letter.isdigit() for letter in self.filter_string or ""):
            return [best]
        alike = hetra.get_devices(best.backend, best.device_type)
        return [device for device in alike if device.sycl_platform.name == best.sycl_platform.name]

    def _take_turn(self) -> int:
        """Return the least number that no living worker on this machine holds."""
        # An abstract socket's name is a lock that leaves no file, and goes with its process.
        self._turn = socket.socket(socket.AF_UNIX)
        for number in itertools.count():
            try:
                self._turn.bind(f"\0hetra-{self._cluster}-{number}")
                break
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
        return number

    def setup(self, worker: Any) -> None:
        """Make the next device in turn this process's default. Dask calls it on each worker.

        Parameters
        ----------
        worker
            Dask's worker, which is not used.

        Examples
        --------
        >>> import hetra.dask
        >>> plugin = hetra.dask.DevicePlugin("cpu")
        >>> plugin.setup(None)
        >>> hetra.SyclDevice().filter_string
        'host:cpu:0'
        >>> plugin.teardown(None)
        """
        devices = self._devices()
        _pickling.destination = devices[self._take_turn() % len(devices)]
        hetra.set_default_device(_pickling.destination)

    def teardown(self, worker: Any) -> None:
        """Give up the worker's turn, and restore the automatic choice of the default device.

        Dask calls it when the worker closes or the plugin is removed.

        Parameters
        ----------
        worker
            Dask's worker, which is not used.

        Examples
        --------
        >>> import hetra.dask
        >>> plugin = hetra.dask.DevicePlugin("cpu")
        >>> plugin.setup(None)
        >>> plugin.teardown(None)
        """
        if hasattr(self, "_turn"):
            self._turn.close()
            _pickling.destination = None
            hetra.set_default_device(None)


def _token(x: Any) -> tuple[Any, ...]:
    elements, order = _pickling.elements_of(ht.asarray(x))
    place = repr(x.device), x.usm_type
    return hash_buffer_hex(elements), type(x).__name__, x.dtype.str, x.shape, order, *place


def _count(x: Any, dtype: Any = np.float64, **keywords: Any) -> Any:
    """Return how many elements a reduction has for each result, on the device."""
    counts = dispatch.numel_lookup(np.broadcast_to(0, x.shape), dtype=dtype, **keywords)
    count = next(iter(np.ravel(counts)), 0)
    return x.__array_namespace__().full(np.shape(counts), count, dtype=dtype, device=x.device)


def _register() -> None:
    # Serializing needs nothing: Dask sends a pickle's buffers as they are.
    for kind in (ht.usm_ndarray, hnp.ndarray, hnp.DeviceScalar):
        register_chunk_type(kind)
        sizeof.register(kind, lambda x: x.nbytes)
        normalize_token.register(kind, _token)
        dispatch.numel_lookup.register(kind, _count)
    dispatch.to_numpy_dispatch.register(hnp.ndarray, np.asarray)
    dispatch.to_numpy_dispatch.register(ht.usm_ndarray, ht.asnumpy)
    preload = "distributed.worker.preload"
    if __name__ not in (modules := dask.config.get(preload)):
        dask.config.set({preload: [*modules, __name__]})


_register()
