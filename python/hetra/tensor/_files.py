"""Arrays in NumPy's .npy files."""

import functools
import math
import os
from typing import BinaryIO, TypeAlias

from numpy.lib import format as npy

from hetra import _core
from hetra._core import SyclQueue, usm_ndarray
from hetra._files import replace_file
from hetra.tensor._docs import fill_doc
from hetra.tensor._numpy import asnumpy, from_numpy
from hetra.tensor._typing import DeviceLike, NumPyArray

__all__ = ["load", "save"]

File: TypeAlias = str | os.PathLike[str] | BinaryIO


def save(file: File, x: usm_ndarray, /) -> None:
    """Write an array in NumPy's .npy format.

    Parameters
    ----------
    file
        A binary stream or a path. As in NumPy, a path gets the suffix .npy if it lacks that. The
        file is replaced whole or not at all.
    x
        The array. Its device and its kind of memory are not stored.

    Raises
    ------
    TypeError
        If `x` is not a usm_ndarray.
    OSError
        If the file cannot be written.

    Examples
    --------
    >>> import io
    >>> import numpy as np
    >>> import hetra.tensor as ht
    >>> stream = io.BytesIO()
    >>> ht.save(stream, ht.arange(3))
    >>> np.load(io.BytesIO(stream.getvalue()))
    array([0, 1, 2])
    """
    write = functools.partial(npy.write_array, array=asnumpy(x), allow_pickle=False)
    if isinstance(file, str | os.PathLike):
        path = os.fspath(file)
        replace_file(path if path.endswith(".npy") else path + ".npy", write)
    else:
        write(file)


# How other files start, what they are, and what reads them.
_OTHER_FORMATS = {
    b"PK": ("an .npz or another zip archive", "hetra.tensor.asarray(numpy.load(file)[name])"),
    b"\x1f\x8b": ("compressed with gzip", "hetra.tensor.load(gzip.open(file))"),
    b"\x89HDF": ("an HDF5 file", "h5py"),
    b"\x80": ("a pickle", "pickle.load, if you trust it"),
}


def _check_format(start: bytes) -> None:
    if start.startswith(npy.MAGIC_PREFIX) or not start:
        return
    for signature, (what, reader) in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise ValueError(f"it is {what}; read it with {reader}")
    raise ValueError(
        f"it starts with {start!r}, not with the format's magic string; read text with "
        "numpy.loadtxt, or raw numbers with numpy.fromfile"
    )


def _read(stream: BinaryIO) -> NumPyArray:
    if not stream.seekable():
        return npy.read_array(stream, allow_pickle=False)
    start = stream.tell()
    _check_format(stream.read(len(npy.MAGIC_PREFIX)))
    stream.seek(start)
    # A damaged header must not make NumPy allocate more than the file holds.
    is_first_version = npy.read_magic(stream) == (1, 0)
    header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = header(stream)
    if dtype.kind not in "biufc":
        raise ValueError(f"it holds {dtype}, not numbers")
    held = -stream.tell() + stream.seek(0, os.SEEK_END)
    if not 0 <= math.prod(shape) * dtype.itemsize <= held:
        raise ValueError(f"its {held} bytes of data do not make {dtype} of shape {shape}")

    def read_from_start() -> NumPyArray:
        stream.seek(start)
        return npy.read_array(stream, allow_pickle=False)

    data: NumPyArray = _core.with_room(read_from_start)
    return data


@fill_doc
def load(
    file: File,
    /,
    *,
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return the array in a .npy file. Pickled objects are never read.

    Parameters
    ----------
    file
        A binary stream or a path, with its suffix.
    {placement}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If the file is not in .npy format, is damaged, or holds anything but numbers.
    OSError
        If the file cannot be read.
    {bad_device}

    Examples
    --------
    >>> import tempfile
    >>> import hetra.tensor as ht
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ht.save(f"{folder}/counts", ht.arange(3))
    ...     print(ht.load(f"{folder}/counts.npy", device="host"))
    [0 1 2]
    """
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
