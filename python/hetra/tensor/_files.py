"""Arrays in NumPy's .npy files."""

import math
import os
import stat
from typing import BinaryIO, TypeAlias

from numpy.lib import format as npy

from hetra._core import SyclQueue, usm_ndarray
from hetra.tensor._numpy import asnumpy, from_numpy
from hetra.tensor._typing import DeviceLike, NumPyArray

__all__ = ["load", "save"]

File: TypeAlias = str | os.PathLike[str] | BinaryIO


def _replace(path: str, data: NumPyArray) -> None:
    """Write beside `path` and then rename, so that it never holds a part of the array."""
    draft = os.path.join(os.path.dirname(path), f".hetra-{os.urandom(8).hex()}.tmp")
    try:
        stream = open(draft, "xb")  # noqa: SIM115
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    try:
        with stream:
            if os.path.exists(path):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            npy.write_array(stream, data, allow_pickle=False)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise


def save(file: File, x: usm_ndarray, /) -> None:
    """Write an array in .npy format to a binary stream or a path.

    As in NumPy, a path gets the suffix .npy if it lacks that. The file is replaced whole or not at
    all.
    """
    data = asnumpy(x)
    if not isinstance(file, str | os.PathLike):
        npy.write_array(file, data, allow_pickle=False)
        return
    path = os.fspath(file)
    _replace(os.path.realpath(path if path.endswith(".npy") else path + ".npy"), data)


def _read(stream: BinaryIO) -> NumPyArray:
    if stream.seekable():
        # A damaged header must not make NumPy allocate more than the file holds.
        start = stream.tell()
        is_first_version = npy.read_magic(stream) == (1, 0)
        header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = header(stream)
        if dtype.kind not in "biufc":
            raise ValueError(f"it holds {dtype}, not numbers")
        held = -stream.tell() + stream.seek(0, os.SEEK_END)
        if not 0 <= math.prod(shape) * dtype.itemsize <= held:
            raise ValueError(f"its {held} bytes of data do not make {dtype} of shape {shape}")
        stream.seek(start)
    return npy.read_array(stream, allow_pickle=False)


def load(
    file: File,
    /,
    *,
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return the array in a .npy file or binary stream. Pickled objects are never read."""
    try:
        if isinstance(file, str | os.PathLike):
            with open(file, "rb") as stream:
                data = _read(stream)
        else:
            data = _read(file)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # NumPy lets the errors of Python's own parser through.
        raise ValueError(f"cannot load {file!r} as a .npy file: {error}") from error
    return from_numpy(data, device=device, usm_type=usm_type, sycl_queue=sycl_queue)
