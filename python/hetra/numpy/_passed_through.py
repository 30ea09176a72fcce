"""Work that belongs on the host: files, text, dates, and Python's own iteration.

Each of these is NumPy's call, with numeric arrays copied there and back.
"""

from typing import Any

import numpy as np

from hetra.numpy._array.nditer import iterate
from hetra.numpy._base import native
from hetra.numpy._base.dispatch import passes_through
from hetra.numpy._base.host import call_numpy, from_host, share_or_copy
from hetra.numpy._base.placement import on_device
from hetra.numpy._base.typing import DeviceLike

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "asmatrix",
    "bmat",
    "busday_count",
    "busday_offset",
    "datetime_as_string",
    "frombuffer",
    "fromfile",
    "fromiter",
    "fromregex",
    "fromstring",
    "genfromtxt",
    "is_busday",
    "load",
    "loadtxt",
    "min_scalar_type",
    "nditer",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]


class _Archive(np.lib.npyio.NpzFile):
    """An .npz file whose arrays go to a device as they are read."""

    device: DeviceLike

    def __getitem__(self, key: str) -> Any:
        return on_device(self.device, from_host, super().__getitem__(key))


def _load(*args: Any, **kwargs: Any) -> Any:
    loaded = call_numpy(np.load, args, kwargs)
    if type(loaded) is np.lib.npyio.NpzFile:
        archive: Any = loaded
        archive.__class__, archive.device = _Archive, native.current_device()
    return loaded


def _frombuffer(*args: Any, device: DeviceLike = None, like: Any = None, **kwargs: Any) -> Any:
    return share_or_copy(np.frombuffer(*args, **kwargs))


# Files and buffers
frombuffer = passes_through(np.frombuffer, _frombuffer)
fromfile = passes_through(np.fromfile)
fromregex = passes_through(np.fromregex)
fromstring = passes_through(np.fromstring)
genfromtxt = passes_through(np.genfromtxt)
load = passes_through(np.load, _load)
loadtxt = passes_through(np.loadtxt)
save = passes_through(np.save)
savetxt = passes_through(np.savetxt)
savez = passes_through(np.savez)
savez_compressed = passes_through(np.savez_compressed)

# Text
array2string = passes_through(np.array2string)
array_repr = passes_through(np.array_repr)
array_str = passes_through(np.array_str)

# Iteration
fromiter = passes_through(np.fromiter)
nditer = passes_through(np.nditer, iterate)

# Dates, matrices and types
busday_count = passes_through(np.busday_count)
busday_offset = passes_through(np.busday_offset)
datetime_as_string = passes_through(np.datetime_as_string)
is_busday = passes_through(np.is_busday)
asmatrix = passes_through(np.asmatrix)
bmat = passes_through(np.bmat)
min_scalar_type = passes_through(np.min_scalar_type)
