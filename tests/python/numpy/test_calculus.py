"""Differences, integrals, interpolation and convolution, against NumPy's."""

import numpy
import pytest
from agreement import check_call, check_refusal
from numpy import inf, nan

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

RANDOM = numpy.random.default_rng(0)
DATA = {
    "m": RANDOM.normal(size=(5, 4)),
    "t": numpy.array([0, 0.5, 1, 2.5, 3]),
    "v": numpy.array([1.5, -2, 9, 4, -7]),
    "z": RANDOM.normal(size=5) + 1j * RANDOM.normal(size=5),
    "u": numpy.array([5, 2, 200, 201], numpy.uint8),
    "q": numpy.array([[-inf, -1, 0, 0.2, 1], [2.75, 3, 4, inf, nan]]),
}

CALLS = [
    lambda np, m: np.diff(m, 2, 0),
    lambda np, m: np.diff(m, 9),
    lambda np, m: np.diff(m > 0),
    lambda np, m, v: np.diff(m, prepend=v[:, None], append=1),
    lambda np, u: np.diff(u, prepend=0),
    lambda np, u: np.diff(u, 0, prepend=0),
    lambda np, m: np.ediff1d(m),
    lambda np, v, u: np.ediff1d(v, u, [[1]]),
    lambda np, v: np.ediff1d(v[:0], to_end=1),
    lambda np, m: np.gradient(m),
    lambda np, m: np.gradient(m.T, 0.1, axis=-1, edge_order=2),
    lambda np, m, t: np.gradient(m, t, t[1], edge_order=2),
    lambda np, z, t: np.gradient(z, t),
    lambda np, u: np.gradient(u),
    lambda np, u: np.gradient(u, u),
    lambda np, m: np.trapezoid(m, dx=0.3),
    lambda np, m, t: np.trapezoid(m, t, axis=0),
    lambda np, m: np.trapezoid(m, m[::-1], axis=0),
    lambda np, v: np.trapezoid(v[:0]),
    lambda np, u: np.trapezoid(u),
    lambda np, m: np.unwrap(5 * m, axis=0),
    lambda np, v: np.unwrap(v, 6, period=4),
    lambda np, v: np.unwrap(v[:1]),
    lambda np, u: [np.unwrap(u.astype(int), period=period) for period in (2, 3, 6)],
    lambda np, q, t, v: np.interp(q, t, v),
    lambda np, q, t, v: np.interp(q, t, v, -9, v[0]),
    lambda np, m, t, z: np.interp(3 * m, t, z, right=1j),
    lambda np, m, t, v: np.interp(9 * m, t[::-1], v, period=-3.25),
    lambda np, q, t: np.interp(q, t, [inf, 1, inf, inf, -inf]),
    lambda np, t, v: np.interp(t, [-inf, 1, 1, 2.75, inf], v),
    lambda np, q: np.interp(q, [1], [2], 3, 4),
    lambda np, u: np.interp(1.5, [1, 2, 3, 4], u),
    lambda np, v: np.convolve(v, 2),
    lambda np, u: np.convolve(u, u),
    lambda np, v: np.convolve(v > 2, [True, False, True]),
    lambda np, v: np.convolve(v, [inf, 1, nan]),
    lambda np, v: np.correlate(v, [2, 1, -inf], "same"),
]

REFUSALS = [
    lambda np, v: np.diff(v, -1),
    lambda np, v: np.diff(v[0]),
    lambda np, u: np.ediff1d(u, to_end=1.5),
    lambda np, v: np.gradient(v[:2], edge_order=2),
    lambda np, v: np.gradient(v, edge_order=3),
    lambda np, v, u: np.gradient(v, u),
    lambda np, m, t: np.gradient(m, t),
    lambda np, z, t: np.interp(z, t, t),
    lambda np, t, u: np.interp(t, t, u),
    lambda np, t: np.interp(t, [], []),
    lambda np, t: np.interp(t, t, t, period=0),
    lambda np, v: np.convolve(v, []),
    lambda np, v, m: np.convolve(v, m),
    lambda np, v: np.convolve(v, v, "middle"),
    lambda np, v: np.correlate(v, 1),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_a_call_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-13, atol=1e-14)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_what_numpy_refuses_is_refused(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.parametrize("flaw", [None, inf, nan])
def test_many_points_are_interpolated(flaw, queue):
    rng = numpy.random.default_rng(0)
    t, v = numpy.sort(rng.normal(size=50)), rng.normal(size=50)
    v[7] = flaw or v[7]
    q = numpy.concatenate([[-inf, nan, inf], t, rng.normal(size=3000), numpy.linspace(-9, 9, 3000)])
    data = {"q": q, "t": t, "v": v}
    check_call(lambda np, q, t, v: np.interp(q, t, v), data, queue, rtol=1e-13, atol=1e-13)


def slide_every_way(np, a, v):
    return [
        function(*pair, mode)
        for function in (np.convolve, np.correlate)
        for pair in ((a, v), (v, a))
        for mode in ("valid", "same", "full")
    ]


def whole_numbers(size, dtype):
    """Their sums of products are exact in any order."""
    real, imaginary = numpy.random.default_rng(size).integers(-9, 10, (2, size))
    return (real + 1j * imaginary if dtype is complex else real).astype(dtype)


@pytest.mark.parametrize("dtype", [float, complex, int])
@pytest.mark.parametrize(
    "sizes",
    [(1, 1), (6, 4), (7, 3), (40, 20), (70_000, 16), (8001, 33), (3000, 130), (1500, 1400)],
    ids=str,
)
def test_convolution_is_exact_at_every_size(sizes, dtype, queue):
    data = {name: whole_numbers(size, dtype) for name, size in zip("av", sizes, strict=True)}
    check_call(slide_every_way, data, queue)


@pytest.mark.parametrize("name", ["a", "v"])
def test_an_infinity_reaches_only_the_sums_that_it_is_in(name, queue):
    data = {"a": whole_numbers(1500, float) + 10, "v": whole_numbers(1100, float) + 10}
    data[name][3] = inf
    check_call(slide_every_way, data, queue)


def test_results_own_their_elements(queue):
    def call(np, a, v):
        return [x.flags.owndata for x in (np.convolve(a, v), np.interp(a, np.arange(len(v)), v))]

    check_call(call, {"a": whole_numbers(3000, float), "v": whole_numbers(130, float)}, queue)


def test_no_points_need_no_samples(queue):
    """NumPy allows this from 2.5."""
    assert hnp.interp(hnp.zeros(0, device=queue), [], []).shape == (0,)
