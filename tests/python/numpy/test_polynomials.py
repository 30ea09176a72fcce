"""The older polynomial functions agree with NumPy."""

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

RANDOM = numpy.random.default_rng(0)
DATA = {
    "p": numpy.array([2.0, -3, -11, 6]),
    "q": numpy.array([0, 1, -2, 0]),
    "z": numpy.array([1 + 2j, 3, 1 - 2j]),
    "x": numpy.linspace(-1, 2, 9),
    "y": RANDOM.normal(size=(9, 2)),
    "m": RANDOM.normal(size=(3, 3)),
}

CALLS = [
    lambda np, p, q, y: (np.polyval(p, y), np.polyval([1, 2], q), np.polyval([], q)),
    lambda np, p, y: (np.polyval(p, 2), np.polyval(y, p[:2]), np.polyval(np.poly1d([1, 2]), y)),
    lambda np, p, q, z: (np.polyadd(p, z), np.polysub(z, q), np.polyadd(1, q)),
    lambda np, p, q: (np.polymul(p, q), np.polymul(q * 0, q), np.polymul(2, q)),
    lambda np, p, q, z: (np.polydiv(p, [1, 2]), np.polydiv(q, z), np.polydiv(z, p)),
    lambda np, p, q: (np.polyder(p), np.polyder(q, 2), np.polyder(q, 0), np.polyder(p, 5)),
    lambda np, p, q: (np.polyint(q), np.polyint(p, 2, 3), np.polyint(p, 2, [4, 5])),
    lambda np, p, q, z, m: [np.poly(each) for each in (p, q, z, z[1:], m, p[:0])],
    lambda np, p, q, z: [np.roots(each) for each in (p, q, z, q * 0, q[:2], abs(z))],
    lambda np, x, y: (np.polyfit(x, y, 2), np.polyfit(x, y[:, 0], 3, full=True)),
    lambda np, x, y: (np.polyfit(x, y, 1, w=x + 2, cov=True), np.polyfit(x, x**3, 2, cov=True)),
    lambda np, x, y: np.polyfit(x, y, 1, cov="unscaled"),
]

REFUSALS = [
    lambda np, x: np.polyval(3, x),
    lambda np, p, m: np.polymul(p, m),
    lambda np, p: np.polyder(p, -1),
    lambda np, p: np.polyint(p, 3, [1, 2]),
    lambda np, y: np.poly(y),
    lambda np, y: np.roots(y),
    lambda np, x, p: np.polyfit(x, p, 1),
    lambda np, x, p: np.polyfit(x, x, 1, w=p),
    lambda np, x: np.polyfit(x, x, -1),
    lambda np, z: np.polyfit(z, z, 2, cov=True),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)


def test_a_fit_with_too_few_points_warns(queue):
    x = hnp.arange(3.0, device=queue)
    with pytest.warns(numpy.exceptions.RankWarning):
        hnp.polyfit(x, x, 4)


def test_poly1d_stays_numpys_class_and_evaluates_on_the_device(queue):
    p = hnp.poly1d(hnp.array([0, 1.0, 2], device=queue))
    assert hnp.polyder(hnp.polymul(p, p)) == numpy.poly1d([2, 4])
    values = p(hnp.arange(3, device=queue))
    assert (values.sycl_queue, values.tolist()) == (queue, [2, 3, 4])
