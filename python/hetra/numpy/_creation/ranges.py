"""Evenly spaced numbers. They are rounded in the steps that NumPy takes, so the bits agree."""

import math
import operator
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, is_host_number, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import (
    NO_VALUE,
    ArrayLike,
    DeviceLike,
    DTypeLike,
    NumPyArray,
    Result,
)
from hetra.numpy._creation.filled import new_array, new_array_options

__all__ = ["arange", "geomspace", "linspace", "logspace"]

_LONGEST = np.iinfo(np.intp).max


def _counting(length: int, dtype: DTypeLike) -> ndarray:
    return new_array(_core.arange(0, length, 1, new_array_options(dtype)))


def _length(start: Any, stop: Any, step: Any) -> int:
    distance = stop - start
    steps = distance / step
    if steps == 0 and distance != 0:  # The quotient underflowed, or the step is infinite.
        return int(math.copysign(1, steps.real) > 0)
    parts = (steps.real, steps.imag) if isinstance(steps, complex) else (steps,)
    if any(map(math.isnan, parts)):
        raise ValueError(f"arange: cannot compute length from {start} to {stop} by {step}")
    if any(abs(float(part)) > _LONGEST for part in parts):
        raise ValueError(f"Maximum allowed size exceeded from {start} to {stop} by {step}")
    return max(min(map(math.ceil, parts)), 0)


def _ramp(first: Any, step: Any, length: int) -> ndarray:
    """Return `first + i * step` for each index `i`, in the type of these two NumPy scalars."""
    if first.dtype == np.float64 and step != 0:
        # The primitive takes one pass, but only a bound can tell it the length.
        start, stride, middle = float(first), float(step), length - 0.5
        bound = start + middle * stride
        if abs((bound - start) / stride - middle) < 0.25:
            return new_array(_core.arange(start, bound, stride, new_array_options(float)))
    values: ndarray = _counting(length, first.dtype) * step + first
    return values


def _progression(head: NumPyArray, length: int) -> ndarray:
    """Return `length` evenly spaced numbers, of which `head` has the first two."""
    dtype = head.dtype
    if dtype.kind in "iu":
        first, second = head.tolist()
        bound, limits = first + length * (second - first), np.iinfo(dtype)
        if first != second and limits.min <= bound <= limits.max:
            return new_array(_core.arange(first, bound, second - first, new_array_options(dtype)))
    # Integers wrap round, and float16 is computed as float32.
    ends = head.astype(np.promote_types(dtype, np.float32) if dtype.kind in "fc" else np.uint64)
    step = np.subtract(ends[1], ends[0])
    values = as_array(_ramp(ends[0], step, length), dtype)
    # The ramp starts rightly unless that is a negative zero, or its step is not finite.
    if dtype.kind != "f" or not math.isfinite(step) or (head[0] == 0 and np.signbit(head[0])):
        values[0] = head[0]
    return values


# NumPy's takes `start` by name and `dtype` by position, though its signature says neither.
@implements(np.arange)
def arange(
    start_or_stop: Any = None,
    /,
    stop: Any = None,
    step: Any = 1,
    dtype: DTypeLike = None,
    *,
    start: Any = NO_VALUE,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    if start is NO_VALUE:
        start, stop = (0, start_or_stop) if stop is None else (start_or_stop, stop)
    elif start_or_stop is not None:
        raise TypeError("arange() got multiple values for argument 'start'")
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    start, step = 0 if start is None else start, 1 if step is None else step
    is_plain = dtype is None and type(start) is type(stop) is type(step) is int
    if is_plain and step and max(abs(start), abs(stop), abs(step)) <= _LONGEST:
        return new_array(_core.arange(start, stop, step, new_array_options(np.intp)))

    start, stop, step = to_host((start, stop, step))
    if dtype is None:
        dtype = np.result_type(
            np.intp, *(element_type(np.asarray(x).dtype) for x in (start, stop, step))
        )
    dtype = element_type(dtype)
    length = _length(start, stop, step)
    if dtype.kind == "b" and length > 2:
        raise TypeError(
            "arange() is only supported for booleans when the result has at most length 2."
        )
    head = np.empty(min(length, 2), dtype)
    for position in range(len(head)):
        head[position] = start + step if position else start
    return as_array(head) if length <= 2 else _progression(head, length)


def _endpoints(start: ArrayLike, stop: ArrayLike) -> tuple[Any, Any]:
    """Return both in one inexact type. Two numbers stay on the host."""
    ends = [x if is_host_number(x) else as_any_array(x) for x in (start, stop)]
    dtype = element_type(np.result_type(*(x if is_host_number(x) else x.dtype for x in ends), 1.0))
    if all(map(is_host_number, ends)):
        return dtype.type(start), dtype.type(stop)
    return as_any_array(ends[0], dtype), as_any_array(ends[1], dtype)


def _multiples(distance: Any, intervals: int, count: int) -> ndarray:
    """Return the first multiples of `distance / intervals`, along a new first axis."""
    counts = _counting(count, distance.dtype).reshape(-1, *(1,) * distance.ndim)
    step = distance / intervals
    # A step that underflows to zero is never formed.
    underflows = hnp.any(step == 0)
    factors = hnp.where(underflows, counts / intervals, counts)
    multiples: ndarray = factors * hnp.where(underflows, distance, step)
    return multiples


def _finished(samples: ndarray, axis: int, dtype: DTypeLike) -> ndarray:
    """Return samples that lie along the first axis, with that in its place."""
    moved = samples if axis == 0 else hnp.moveaxis(samples, 0, axis)
    return as_any_array(moved, dtype)


@implements(np.linspace)
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Result:
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    start, stop = _endpoints(start, stop)
    if device is not None and is_on_device(start):
        start, stop = start.to_device(device), stop.to_device(device)
    intervals = num - 1 if endpoint else num
    step = (stop - start) / intervals if intervals > 0 else math.nan
    if intervals > 0 and is_host_number(step) and step != 0:
        samples = _ramp(start, step, num)
    else:
        samples = _multiples(stop - start, max(intervals, 1), num) + start
    if endpoint and num > 1:
        samples[-1] = stop
    if dtype is not None and np.dtype(dtype).kind in "iu":
        samples = hnp.floor(samples)
    samples = _finished(samples, axis, dtype)
    return (samples, step) if retstep else samples


@implements(np.logspace)
def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Result:
    if not is_host_number(base):
        base = as_any_array(base)
        if base.ndim:  # The samples' axis must come before all of the base's.
            start, stop = (
                hnp.array(x, copy=None, subok=True, ndmin=base.ndim) for x in (start, stop)
            )
    return _finished(hnp.power(base, linspace(start, stop, num, endpoint)), axis, dtype)


@implements(np.geomspace)
def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Result:
    ends = [np.asarray(x)[()] if is_host_number(x) else as_any_array(x) for x in (start, stop)]
    if not all(x.all() for x in ends):
        raise ValueError("Geometric sequence cannot include zero")
    working = np.result_type(*(x.dtype for x in ends), 1.0, np.dtype(dtype))
    start, stop = (x.astype(element_type(working)) for x in ends)
    # Turned so that it starts on the positive real axis, a real or imaginary sequence stays so.
    direction = hnp.sign(start)
    start, stop = start / direction, stop / direction
    samples = logspace(hnp.log10(start), hnp.log10(stop), num, endpoint)
    if num > 0:
        samples[0] = start
    if num > 1 and endpoint:
        samples[-1] = stop
    return _finished(samples * direction, axis, dtype)
