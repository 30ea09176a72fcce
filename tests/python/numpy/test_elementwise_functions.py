"""The element-wise functions that are not ufuncs, against NumPy's."""

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal
from numpy import inf, nan

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.array([[-2.555, 0.125, 0], [1.5, 2.5, 1234.5]]),
    "w": numpy.array([nan, inf, -inf, 1.25], numpy.float32),
    "z": numpy.array([1.26 - 2.57j, -3, complex(nan, inf)]),
    "i": numpy.array([-128, 15, 25, 114], numpy.int8),
    "s": numpy.array(-0.75),
}

CALLS = [
    lambda np, w: np.clip(w, 0, 1),
    lambda np, x: np.clip(x, 2, 1),
    lambda np, x: np.clip(x, nan, 1),
    lambda np, x, s: x.clip(s, x[1]),
    lambda np, x: [np.clip(x, max=1), np.clip(x, min=1), np.clip(x)],
    lambda np, i: np.clip(i, -1000, 20),
    lambda np, i: np.clip(i, 0, 20.5),
    lambda np, w: np.clip(w, np.float64(0), 1),
    lambda np, w: np.clip(2, w, 5),
    lambda np, s: np.clip(s, 0, 1),
    lambda np, x: np.clip(x, 0, 2, out=x) is x,
    lambda np, x: np.clip(x[0], 0, 2, x),
    lambda np, i: np.clip(i, 0.5, 20.5, out=i, casting="unsafe"),
    lambda np, x: np.clip(x, 0, 2, out=x, where=x > 0),
    lambda np, x: [np.round(x, decimals) for decimals in (-2, 0, 2)],
    lambda np, w: w.round(1),
    lambda np, z: np.around(z, 1),
    lambda np, i: [np.round(i[1:], decimals) for decimals in (-1, 0, 1)],
    lambda np, x: np.round(x, 1, x) is x,
    lambda np, s: np.round(s, 1),
    lambda np, x, z: [np.real(x), np.imag(x), np.real(z), np.imag(z), np.imag(z[0])],
    lambda np, x, z: [np.iscomplex(x), np.isreal(x), np.iscomplex(z), np.isreal(z[1])],
    lambda np, x, z: [np.real_if_close(y) for y in (x, z, x + 1e-15j)],
    lambda np, x: np.real_if_close(x + 1e-3j, 0.01),
    lambda np, w, i: [np.isposinf(w), np.isneginf(w), np.isposinf(i)],
    lambda np, w, i: np.isneginf(w, i),
    lambda np, w, z, i, s: [np.nan_to_num(y) for y in (w, z, i, s)],
    lambda np, w: np.nan_to_num(w, nan=inf, posinf=-inf, neginf=nan),
    lambda np, w, z: [np.nan_to_num(y, copy=False, nan=3) is y for y in (w, z)],
]
ROUNDED_CALLS = [
    lambda np, x, z: [np.angle(x), np.angle(z), np.angle(z[0], deg=True)],
    lambda np, x, i, s: [np.sinc(x), np.sinc(i), np.sinc(s)],
    lambda np, x, s: [np.emath.sqrt(y) for y in (x, x[1], s)],
    lambda np, x: [np.emath.log(x - 1), np.emath.log2(x - 1), np.emath.log10(x[1])],
    lambda np, x: np.emath.logn(-2, x[1]),
    lambda np, x, i: [np.emath.power(x - 1, 0.5), np.emath.power(i[1:], -2)],
    lambda np, x: [np.emath.arccos(x), np.emath.arcsin(x[0, 1:]), np.emath.arctanh(x)],
]

REFUSALS = [
    lambda np, x: np.clip(x, 0),
    lambda np, x: np.clip(x, 0, 1, min=0),
    lambda np, i: np.clip(i, 300, 400),
    lambda np, i: np.clip(i, 0.5, 2, out=i),
    lambda np, x, w: np.clip(x, w, 1),
    lambda np, x: np.round(x, 1.5),
    lambda np, x: np.round(x > 0, 1),
    lambda np, z: np.isposinf(z),
    lambda np, w: np.nan_to_num(w, nan=1j),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_a_call_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(ROUNDED_CALLS))
def test_a_call_is_close_to_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-13, atol=1e-15)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_what_numpy_refuses_is_refused(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.filterwarnings("ignore:numpy.fix is deprecated")
def test_fix_rounds_towards_zero(queue):
    check_call(lambda np, x, i: [np.fix(x), np.fix(i)], DATA, queue)


@pytest.mark.parametrize(
    ("decimals", "expected"), [(5, [1e308, 1.5]), (400, [1e308, 1.5]), (-400, [0.0, 0.0])]
)
def test_rounding_does_not_overflow(decimals, expected, queue):
    rounded = hnp.round(hnp.array([1e308, 1.5], device=queue), decimals)
    assert_agrees(rounded, numpy.array(expected), queue)


def test_mere_numbers_give_numpys_scalars():
    results = [hnp.clip(3.5, 0, 1), hnp.round(2.567, 2), hnp.emath.sqrt(-4)]
    assert results == [1, 2.57, 2j]
    assert [type(x) for x in results] == [numpy.float64, numpy.float64, numpy.complex128]


def test_nan_to_num_changes_numpys_array_in_place():
    data = numpy.array([nan, 1])
    assert hnp.nan_to_num(data, copy=False) is data
    assert data.tolist() == [0, 1]
