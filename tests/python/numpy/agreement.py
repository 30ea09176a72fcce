"""Runs one call in NumPy and in hetra.numpy, and compares everything that comes back."""

import inspect
import os
from unittest import mock

import numpy
import pytest

import hetra.numpy as hnp


def assert_agrees(ours, theirs, queue, *, rtol=None, atol=0):
    """Check classes, devices, types, shapes and values: exactly, unless there is a tolerance."""
    if isinstance(theirs, tuple | list):
        assert isinstance(ours, type(theirs).__mro__[-2])
        for pair in zip(ours, theirs, strict=True):
            assert_agrees(*pair, queue, rtol=rtol, atol=atol)
    elif isinstance(theirs, numpy.ndarray | numpy.generic) and theirs.dtype.kind in "biufc":
        if isinstance(theirs, numpy.generic):
            assert isinstance(ours, numpy.generic), f"an element was wanted, not {type(ours)}"
        else:
            assert type(ours) is hnp.ndarray
        assert getattr(ours, "sycl_queue", queue) == queue
        ours = numpy.asarray(ours)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        if rtol is None and not atol:
            numpy.testing.assert_array_equal(ours, theirs)
        else:
            numpy.testing.assert_allclose(ours, theirs, rtol=rtol or 0, atol=atol)
    else:
        numpy.testing.assert_equal(ours, theirs)


def _arguments(call, data, convert):
    return [convert(data[name]) for name in list(inspect.signature(call).parameters)[1:]]


def check_call(call, data, queue, **tolerance):
    """`call` is like `lambda np, x: np.sort(x)`, where `x` names an array of `data`.

    Each library gets copies of its own, which must agree afterwards too. The host makes the call
    with hetra's code alone, and again with NumPy free to answer its small steps.
    """
    theirs = _arguments(call, data, numpy.array)
    expected = [call(numpy, *theirs), theirs]
    for policy in ("error", "warn") if queue.sycl_device.has_aspect_host else ("error",):
        with mock.patch.dict(os.environ, HETRA_FALLBACK=policy):
            ours = _arguments(call, data, lambda x: hnp.array(x, device=queue))
            assert_agrees([call(hnp, *ours), ours], expected, queue, **tolerance)


def check_refusal(call, data, queue):
    """Like `check_call`, for a call that raises in NumPy: hetra must raise the same kind."""
    with pytest.raises((ValueError, TypeError, LookupError, ArithmeticError)) as theirs:
        call(numpy, *_arguments(call, data, numpy.array))
    public = next(kind for kind in theirs.type.__mro__ if "._" not in kind.__module__)
    with pytest.raises(public):
        call(hnp, *_arguments(call, data, lambda x: hnp.array(x, device=queue)))
