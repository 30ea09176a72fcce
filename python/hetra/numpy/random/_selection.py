"""Choosing among an array's elements, and reordering them.

An array on a device stays there: only the indices are drawn, by the device or by NumPy.
"""

import math
import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, check_out, is_on_device
from hetra.numpy._base.host import from_host, to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import is_held
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy.random._distribution import as_parameter
from hetra.numpy.random._draw import Draw, Values
from hetra.numpy.random._masses import from_weights
from hetra.numpy.random._stream import FEW, Stream, require, require_many, shape_of

# Up to this part of a population, dropping repeats is quicker than shuffling all of it.
_SPARSE = 1 / 4


def _as_population(x: ArrayLike) -> Any:
    """Return an array, on the side where `x` is."""
    return hnp.asarray(x) if native.holds_arrays(x) else np.asarray(x)


def _gather(x: Any, indices: Values, axis: int) -> Result:
    """Take from an array of either side. Numbers come back on the device."""
    if isinstance(indices, int):
        chosen = x[(slice(None),) * axis + (indices,)]
        return from_host(chosen.copy()) if x.ndim > 1 else chosen
    if not (is_on_device(x) or is_held(x.dtype)):
        return x.take(to_host(indices), axis)
    x = as_array(x)
    taken = primitives.take(x, indices.reshape(-1), axis=axis)
    return taken.reshape(x.shape[:axis] + indices.shape + x.shape[axis + 1 :])


def _distinct(draw: Draw, population: int, count: int) -> Values:
    """Return `count` different integers below `population`, in random order."""
    if count > population * _SPARSE:
        return draw.permutation(population)[:count].copy()
    # This is about twice as many spares as there will be repeats.
    draw = draw.resized(count + count * count // population + 16)
    while True:
        candidates = draw.integers(0, population - 1)
        order = primitives.argsort(candidates, stable=True)
        ordered = primitives.take(candidates, order)
        is_first = hnp.ones(draw.shape, bool)
        is_first[order[1:]] = ordered[1:] != ordered[:-1]
        if len(kept := candidates[is_first]) >= count:
            return kept[:count]


def _weighted(stream: Stream, population: int, size: Any, replace: bool, p: ArrayLike) -> Values:
    # NumPy allows the sum the square root of the precision that `p` came in.
    given = getattr(p, "dtype", None)
    precision = np.finfo(given if given in (np.float16, np.float32) else np.float64).eps
    p, shape = as_parameter(p, np.float64), shape_of(size)
    count = math.prod(shape)
    require(p.shape == (population,))
    require(count > FEW or (is_on_device(p) and population > FEW))
    p = as_array(p)
    require(p.dtype == np.float64)
    require((p.min() >= 0) & (abs(p.sum() - 1) <= math.sqrt(precision)))
    if replace:
        chosen = from_weights(stream.draw((count,)), p)
    else:
        require(primitives.count_nonzero(p) >= count)
        # The order of arrival, in a race of exponential times at these rates.
        times = hnp.log(stream.draw(p.shape).exponential()) - hnp.log(p)
        chosen = primitives.argsort(times)[:count].copy()
    return int(chosen[0]) if size is None else chosen.reshape(shape)


def _indices(
    stream: Stream, population: int, size: Any, replace: bool, p: ArrayLike, shuffle: bool = True
) -> Values:
    require(0 < population < 2**63)
    if p is not None:
        return _weighted(stream, population, size, replace, p)
    shape = shape_of(size)
    require(shape != ())
    if replace:
        return stream.draw(shape).integers(0, population - 1)
    count = math.prod(shape)
    require(count <= population)
    # RandomState shuffles the whole population, however few it keeps.
    require_many(shape if isinstance(stream.host, np.random.Generator) else (population,))
    return _distinct(stream.draw(shape), population, count).reshape(shape)


def choice(
    stream: Stream, a: ArrayLike, size: Any, replace: bool, p: ArrayLike, **options: Any
) -> Result:
    """`options` are Generator's `axis` and `shuffle`. Without them, `a` must be a vector."""
    if size is None and not native.holds_arrays((a, p)):
        return from_host(stream.host.choice(a, size, replace, p, **options))
    x = _as_population(a)
    if x.ndim == 0 and x.dtype.kind in "iu":
        options.pop("axis", None)
        return stream.answer("choice", _indices, int(x), size, replace, p, **options)
    has_axis = x.ndim > 0 if options else x.ndim == 1
    if not (has_axis and x.size and is_held(x.dtype)):
        return from_host(stream.host.choice(*map(to_host, (a, size, replace, p)), **options))
    axis = normalize_axis_index(options.pop("axis", 0), x.ndim)
    indices = stream.answer("choice", _indices, x.shape[axis], size, replace, p, **options)
    return _gather(x, indices, axis)


def _order(stream: Stream, count: int) -> Values:
    require_many((count,))
    return stream.draw((count,)).permutation(count)


def permutation(stream: Stream, x: ArrayLike, axis: int) -> Result:
    if isinstance(x, int | np.integer):
        return stream.answer("permutation", _order, operator.index(x))
    x = _as_population(x)
    if x.ndim == 0:
        return stream.host.permutation(to_host(x))
    axis = normalize_axis_index(axis, x.ndim)
    return _gather(x, permutation(stream, x.shape[axis], 0), axis)


def shuffle(stream: Stream, x: Any, *axis: int) -> None:
    """Only Generator passes an axis.

    One state gives lists and arrays the same order, which programs use to shuffle them in step.
    """
    along = axis[0] if axis else 0
    if type(x) is list and len(x) > FEW and along == 0:
        x[:] = [x[i] for i in permutation(stream, len(x), 0).tolist()]
        return
    if type(x) is np.ndarray and x.size > FEW and x.flags.writeable:
        count = x.shape[normalize_axis_index(along, x.ndim)]
        x[...] = x.take(to_host(permutation(stream, count, 0)), along)
        return
    if not is_on_device(x):
        stream.host.shuffle(x, *axis)
        return
    x = as_array(x)
    if x.ndim == 0:
        raise TypeError("an unsized object cannot be shuffled; pass an array with an axis")
    if not x.flags.writeable:
        raise ValueError("array is read-only; shuffle a copy, or use permutation")
    if x.size:
        x[...] = permutation(stream, x, along)


def _each_shuffled(stream: Stream, x: ArrayLike, axis: int | None) -> Values:
    x = as_array(x)
    require(x.ndim > 0 and x.size > 0)
    if axis is None:
        return permutation(stream, x.reshape(-1), 0).reshape(x.shape)
    axis = normalize_axis_index(axis, x.ndim)
    order = primitives.argsort(stream.draw(x.shape).words(), axis=axis)
    return primitives.take_along_axis(x, order, axis=axis)


def permuted(stream: Stream, x: ArrayLike, axis: int | None, out: Any) -> Result:
    if out is not None and not is_on_device(out):
        return stream.host.permuted(to_host(x), axis=axis, out=out)
    if out is None:
        return stream.answer("permuted", _each_shuffled, x, axis=axis)
    x = _as_population(x)
    check_out(out, x.shape, x.dtype, "safe")
    out[...] = permuted(stream, x, axis, None)
    return out
