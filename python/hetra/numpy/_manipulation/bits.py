"""Packing bools into the bits of bytes, and back.

Eight bools in a row are handled as one little-endian 64-bit word.
"""

import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._manipulation.reshaping import with_rank

__all__ = ["packbits", "unpackbits"]

# Multiplying a word by this moves the lowest bit of each byte into the top byte, without carries.
_GATHERING = {"big": 0x8040201008040201, "little": 0x0102040810204080}
_EACH_BYTE = 0x0101010101010101


def _rows(x: ndarray, axis: int | None) -> tuple[ndarray, int]:
    """Return a view with `axis` last, or the flattened array, and where that axis belongs."""
    x = x.reshape(-1) if axis is None else with_rank(x, 1)
    along = normalize_axis_index(axis or 0, x.ndim)
    return x.swapaxes(along, -1), along


def _restored(rows: ndarray, axis: int, source: ndarray) -> Result:
    return hnp.asarray(rows.swapaxes(axis, -1), order="F" if source.flags.fnc else "C")


@implements(np.packbits)
def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: Any = "big") -> Result:
    x = as_array(a)
    if bitorder not in _GATHERING:
        raise ValueError(f"'order' must be either 'little' or 'big', not {bitorder!r}")
    if x.dtype.kind not in "biu":
        raise TypeError(f"Expected an input array of integer or boolean data type, not {x.dtype}")
    rows, along = _rows(x, axis)
    length = rows.shape[-1]
    bits = hnp.empty((*rows.shape[:-1], length + -length % 8), np.uint8)
    # A bool may be any byte that is not zero, until it is converted.
    bits[..., :length] = as_array(rows, bool)
    bits[..., length:] = 0
    words = bits.reshape(-1).view(np.uint64)
    packed = (words * _GATHERING[bitorder] >> 56).astype(np.uint8)
    return _restored(packed.reshape(*rows.shape[:-1], bits.shape[-1] // 8), along, x)


@implements(np.unpackbits)
def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: Any = "big"
) -> Result:
    x = as_array(a)
    is_little = np.unpackbits(np.ones(1, np.uint8), bitorder=bitorder)[0]
    if x.dtype != np.uint8:
        raise TypeError(f"Expected an input array of unsigned byte data type, not {x.dtype}")
    rows, along = _rows(x, axis)
    available = 8 * rows.shape[-1]
    wanted = available if count is None else operator.index(count)
    if wanted < -available:
        raise ValueError(f"-count larger than number of elements: there are {available} bits")
    # The same factor lays copies of a byte 9 bits apart, which puts each bit at the top of a byte.
    words = rows.reshape(-1).astype(np.uint64) * _GATHERING["big"] >> 7 & _EACH_BYTE
    bits = words.view(np.uint8).reshape(-1, 8)[:, :: -1 if is_little else 1]
    bits = bits.reshape(*rows.shape[:-1], available)
    if wanted > available:
        bits = hnp.pad(bits, {-1: (0, wanted - available)})
    return _restored(bits[..., :wanted], along, x)
