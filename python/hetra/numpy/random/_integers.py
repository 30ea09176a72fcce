"""Uniform integers, between bounds that may be arrays."""

from typing import Any

import numpy as np

from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, is_on_device
from hetra.numpy._base.typing import ArrayLike, DTypeLike, Result
from hetra.numpy.random._draw import Draw, Values, select
from hetra.numpy.random._stream import Stream, require, shape_of


def _as_bound(bound: ArrayLike) -> Values:
    """Return a Python int or an array of integers. NumPy drops a bound's fraction."""
    if isinstance(bound, int):
        return int(bound)
    x = as_array(bound) if native.holds_arrays(bound) else np.asarray(bound)
    require(x.dtype.kind in "biuf")
    if x.ndim == 0:
        return int(x)
    x = as_array(x)
    if x.dtype.kind == "f":
        require(abs(x) < 2.0**63)
    return x if x.dtype == np.uint64 else x.astype(np.int64)


def _wrapped(bound: Values) -> Values:
    return bound.astype(np.uint64) if is_on_device(bound) else np.uint64(bound % 2**64)


def _below(draw: Draw, count: Values) -> Values:
    """Return `count` times a fraction of 128 bits, rounded down. A count of 0 means 2 ** 64."""
    word = draw.words()
    more = native.apply("multiply_high", draw.words(), count)
    carry = word * count + more < more
    return select(count == 0, word, native.apply("multiply_high", word, count) + carry)


def integers(
    stream: Stream,
    low: ArrayLike,
    high: ArrayLike,
    size: Any,
    dtype: DTypeLike,
    endpoint: bool = False,
) -> Result:
    """Take the arguments of NumPy's `integers` or `randint`."""
    dtype = np.dtype(dtype)
    require(dtype.kind in "biu" and dtype.isnative)
    low, high = map(_as_bound, (0, low) if high is None else (low, high))
    shape = shape_of(size, getattr(low, "shape", ()), getattr(high, "shape", ()))
    require(shape != ())
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    beyond = int(not endpoint)
    is_ordered = low <= high if endpoint else low < high
    require(is_ordered & (low >= least) & (high <= most + beyond))
    draw = stream.draw(shape)
    if isinstance(low, int) and isinstance(high, int):
        return draw.integers(low, high - beyond, dtype)
    count = _wrapped(high) - _wrapped(low) + (1 - beyond)
    return (_wrapped(low) + _below(draw, count)).astype(dtype, order="C")


def tomaxint(stream: Stream, size: Any) -> Result:
    return integers(stream, 0, 2**63, size, np.int64)
