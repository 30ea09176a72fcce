"""Order statistics of a long vector on a device, which would otherwise sort all of it.

As in Floyd and Rivest's selection, a sample gives two values that most likely lie on either side of
each wanted element. Only the few elements between those are sorted.
"""

import functools
import math
import operator
from typing import NamedTuple

import numpy as np

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import NumPyArray

# For a shorter vector, the sort takes less time than the launches and the two waits here.
_LEAST_LENGTH = 6_000_000
_MOST_BRACKETS = 4
_SAMPLE_SIZE = 8192
# How far a bracket reaches to either side, in standard errors.
_REACH = 4


class Bracketed(NamedTuple):
    """Some elements in order, and where the wanted ones are among them."""

    elements: ndarray
    indices: NumPyArray


def _in_sample(rank: int, length: int, sample_size: int) -> tuple[int, int]:
    share = rank / length
    margin = _REACH * math.sqrt(sample_size * share * (1 - share)) + 2
    return math.floor(share * sample_size - margin), math.ceil(share * sample_size + margin)


def bracket(x: ndarray, ranks: NumPyArray) -> Bracketed | None:
    """Find the elements that a sort would put at `ranks`, or return None if that would be quicker.

    The ranks in each column of that matrix are neighbours, and share a bracket.
    """
    length, is_host = len(x), x.sycl_device.has_aspect_host
    if is_host or length < _LEAST_LENGTH or ranks.shape[1] > _MOST_BRACKETS or x.dtype.kind == "c":
        return None
    sample = x[:: -(-length // _SAMPLE_SIZE) | 1]
    places = [_in_sample(rank, length, len(sample)) for rank in ranks[0].tolist()]
    if not all(low >= 0 and high < len(sample) for low, high in places):
        return None
    sample = primitives.sort(sample)
    brackets = [(sample[low, ...], sample[high, ...]) for low, high in places]
    lesser = [primitives.count_nonzero(x < low) for low, _ in brackets]
    is_inside = functools.reduce(operator.or_, ((x >= low) & (x <= high) for low, high in brackets))
    elements = primitives.sort(x[is_inside])
    starts = [primitives.searchsorted(elements, low) for low, _ in brackets]
    stops = [primitives.searchsorted(elements, high, side="right") for _, high in brackets]

    below, start, stop = np.reshape(primitives.stack(lesser + starts + stops).tolist(), (3, -1))
    indices = start + ranks - below
    is_hit = (start <= indices) & (indices < stop)
    return Bracketed(elements, indices) if is_hit.all() else None
