"""Shapes, axes, views with chosen strides, and `copyto`."""

import importlib

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of
from hetra.numpy.lib.stride_tricks import as_strided
from support import run_python

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.arange(24, dtype="f4").reshape(2, 3, 4),
    "m": numpy.arange(6, dtype="u1").reshape(2, 3),
    "v": numpy.arange(7, dtype="f4"),
    "s": numpy.array(3, "f4"),
    "e": numpy.empty((0, 3), "f4"),
}

# Each of these gives one array, which may be a view.
LAYOUTS = [
    lambda np, x: np.reshape(x, (4, -1)),
    lambda np, x: np.reshape(x, (4, -1), "F"),
    lambda np, x: np.reshape(x.T, 24, "A"),
    lambda np, x: np.reshape(x, 24, copy=True),
    lambda np, x: np.ravel(x),
    lambda np, x: np.ravel(x.T, "A"),
    lambda np, x: np.ravel(x[:, ::-1].swapaxes(0, 2), "K"),
    lambda np, m: np.ravel(np.broadcast_to(m, (2, 2, 3)), "K"),
    lambda np, m: np.ravel(np.broadcast_to(m.T[:, None], (3, 4, 2)), "K"),
    lambda np, v: np.ravel(v[::2]),
    lambda np, x: np.transpose(x),
    lambda np, x: np.permute_dims(x, [1, -1, 0]),
    lambda np, x: np.matrix_transpose(x),
    lambda np, x: np.swapaxes(x, 0, -1),
    lambda np, x: np.moveaxis(x, [0, 1], [-1, 0]),
    lambda np, x: np.rollaxis(x, 2),
    lambda np, x: np.rollaxis(x, 0, 3),
    lambda np, x: np.rollaxis(x, 0, -1),
    lambda np, x: np.squeeze(x[:1, :, :1]),
    lambda np, x: np.squeeze(x[:1, :, :1], -1),
    lambda np, s: np.squeeze(s, 0),
    lambda np, m: np.expand_dims(m, (0, -1)),
    lambda np, s: np.atleast_1d(s),
    lambda np, v: np.atleast_2d(v),
    lambda np, v: np.atleast_3d(v),
    lambda np, m: np.atleast_3d(m),
    lambda np, m: np.broadcast_to(m, (4, 2, 3)),
    lambda np, m: np.broadcast_to(m, m.shape),
    lambda np, x: np.flip(x),
    lambda np, x: np.flip(x, (0, 2)),
    lambda np, x: np.fliplr(x),
    lambda np, v: np.flipud(v),
    lambda np, x: np.rot90(x),
    lambda np, x: np.rot90(x, 2, (2, 0)),
    lambda np, x: np.rot90(x, -1, (-1, 1)),
    lambda np, x: np.rot90(x, 4),
    lambda np, x: np.roll(x, 5),
    lambda np, x: np.roll(x, 0, 1),
    lambda np, x: np.roll(x, (1, -2, 3), (0, 2, 2)),
    lambda np, v: np.roll(v, 10**30),
    lambda np, m: np.roll(m, m[0, 1], (0, 1)),
    lambda np, e: np.roll(e, 1, 0),
    lambda np, v: np.lib.stride_tricks.as_strided(v, (3, 3), (8, 4)),
    lambda np, v: np.lib.stride_tricks.as_strided(v[3:4], (4,), (-4,), writeable=False),
    lambda np, v: np.lib.stride_tricks.as_strided(v, (2, 3)),
    lambda np, x: np.lib.stride_tricks.as_strided(x.T),
    lambda np, m: np.lib.stride_tricks.sliding_window_view(m, (2, 2)),
    lambda np, x: np.lib.stride_tricks.sliding_window_view(x, 2, -1, writeable=True),
]
CALLS = [
    lambda np, v: (np.squeeze(v[1]), np.transpose(v[1]), np.reshape(v[1], ()), np.flip(v[1])),
    lambda np, s, v: np.atleast_2d(s, v, [1]),
    lambda np, m, v: np.broadcast_arrays(m, v[:3], 1),
    lambda np, x, m: np.copyto(x[:, :, 0], m),
    lambda np, m: np.copyto(m, 200),
    lambda np, m, v: np.copyto(m, v[None, None, :3], "unsafe"),
    lambda np, v: np.copyto(v, v[::-1], where=v > 1),
    lambda np, m: np.copyto(m, 9, where=[1, 0, 1]),
]
REFUSED = [
    lambda np, x: np.reshape(x, 24, "K"),
    lambda np, x: np.reshape(x.T, 24, copy=False),
    lambda np, x: np.moveaxis(x, 0, [0, 1]),
    lambda np, x: np.moveaxis(x, 3, 0),
    lambda np, x: np.rollaxis(x, 0, 4),
    lambda np, x: np.squeeze(x, 0),
    lambda np, v: np.fliplr(v),
    lambda np, x: np.rot90(x, 1, (0, -3)),
    lambda np, x: np.roll(x, [[1]], 0),
    lambda np, m, v: np.broadcast_arrays(m, v),
    lambda np, m: np.copyto(m, -1),
    lambda np, m, v: np.copyto(m, v[:3]),
    lambda np, m: np.copyto(m, 1, where=m),
    lambda np, m: np.copyto(m[0], 1, where=m > 0),
    lambda np, m: np.copyto(m[0, 0], 1),
    lambda np, m: np.lib.stride_tricks.as_strided(m, (2,), (1, 1)),
    lambda np, m: np.lib.stride_tricks.sliding_window_view(m, 2),
]


@pytest.mark.parametrize("call", cases_of(LAYOUTS))
def test_views_and_copies_are_numpys(call, queue):
    name = call.__code__.co_varnames[1]

    def observe(np, source):
        result = call(np, source)
        before = result.copy()
        source[...] = 99
        return before, result, result.flags.writeable

    ours = observe(hnp, hnp.array(DATA[name], device=queue))
    assert_agrees(ours, observe(numpy, DATA[name].copy()), queue)


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_results_are_numpys(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_errors_are_numpys(call, queue):
    check_refusal(call, DATA, queue)


def test_broadcast_arrays_that_repeat_elements_are_read_only(queue):
    full, repeated = hnp.broadcast_arrays(hnp.zeros((2, 3), "f4", device=queue), [1, 2, 3])
    assert (full.flags.writeable, repeated.flags.writeable) == (True, False)


@pytest.mark.parametrize(("shape", "strides"), [(6, 4), (4, -4), (2, 2**40), (2**40, 2**40)])
def test_as_strided_stays_within_the_allocation(shape, strides, queue):
    for v in (hnp.array(DATA["v"], device=queue), DATA["v"]):
        with pytest.raises(ValueError, match=r"out of bounds|too big"):
            as_strided(v[2:], (shape,), (strides,))


def test_as_strided_takes_whole_elements(queue):
    with pytest.raises(ValueError, match="whole elements of 4 bytes"):
        as_strided(hnp.array(DATA["v"], device=queue), (2,), (6,))


def test_as_strided_keeps_the_layout_of_numpys_array():
    assert as_strided(DATA["v"][::2], (3,), (4,)).tolist() == [0, 1, 2]


def test_the_rest_of_lib_is_numpys():
    assert hnp.lib.NumpyVersion is numpy.lib.NumpyVersion
    assert importlib.import_module("hetra.numpy.lib.format") is numpy.lib.format
    assert importlib.import_module("hetra.numpy.lib.scimath") is hnp.emath


def test_lib_needs_no_import_of_its_own():
    program = "import hetra.numpy as np; print(np.lib.stride_tricks.__name__)"
    assert run_python(program) == "hetra.numpy.lib.stride_tricks"
