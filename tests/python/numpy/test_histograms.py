"""Histograms, `bincount` and `digitize`."""

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal
from hypothesis import strategies as st

import hetra.numpy as hnp
from calls import cases_of
from support import check_property

pytestmark = pytest.mark.host_and_gpus

INF, NAN = numpy.inf, numpy.nan
RNG = numpy.random.default_rng(11)
# The long arrays have their bins computed, and the short ones searched for.
DATA = {
    "x": RNG.normal(size=5000),
    "y": RNG.exponential(size=5000),
    "w": RNG.random(5000),
    "n": RNG.integers(0, 40, 5000),
    "single": RNG.normal(size=5000).astype("f4"),
    "small": RNG.integers(-128, 128, 5000).astype("i1"),
    "odd": numpy.resize([NAN, 0, 1, -INF, 2, INF, 0.5, -0.0, 1e300], 5000),
    "points": RNG.random((5000, 3)),
    "few": numpy.array([[1.0, 2, 2], [5, 0, 3]]),
}

CALLS = [
    lambda np, n: np.bincount(n),
    lambda np, n: np.bincount(n[::-3], minlength=50),
    lambda np, n, w: np.bincount(n, w, 3),
    lambda np, n, single: np.bincount(n, single),
    lambda np, n: np.bincount(n, n),
    lambda np, n: np.bincount(n > 9),
    lambda np, small: np.bincount(small.view("u1")),
    lambda np, n: np.bincount(n[:0], minlength=2),
    lambda np, x: np.digitize(x, [-1, 0, 0, 2]),
    lambda np, n: np.digitize(n, [3, 9, 20], right=True),
    lambda np, n: np.digitize(n, [20, 9, 3]),
    lambda np, few: np.digitize(few, [5, 2, 2], True),
    lambda np, odd: np.digitize(odd, [0, 1]),
    lambda np, few: np.digitize(few, []),
    lambda np, few: np.digitize(2, few[0]),
    lambda np, x: np.histogram(x),
    lambda np, few: np.histogram(few, 4),
    lambda np, x: np.histogram(x, 1000, (-1, 2)),
    lambda np, x: np.histogram(x, 7, (x.min(), x.mean())),
    lambda np, x: np.histogram(x, np.linspace(-2, 2, 31), density=True),
    lambda np, x: np.histogram(x, [-INF, -1, 0, 0, 3, INF]),
    lambda np, x, w: np.histogram(x, 20, weights=w, density=True),
    lambda np, x, n: np.histogram(x, 5, weights=n),
    lambda np, x, w: np.histogram(x, 5, weights=w * 1j),
    lambda np, single: np.histogram(single, 300),
    lambda np, single: np.histogram(single, 9, (-0.7, 0.1)),
    lambda np, n: np.histogram(n, 13),
    lambda np, n: np.histogram(n, np.arange(3, 31, 3)),
    lambda np, small: np.histogram(small, 5, density=True),
    lambda np, small: np.histogram(small, np.astype(np.arange(-128, 128, 51), "i1")),
    lambda np, odd: np.histogram(odd, 4, (0, 2)),
    lambda np, odd: np.histogram(odd[:9], 4, (0, 2)),
    lambda np, odd: np.histogram(odd, [0, 1, INF]),
    lambda np, x: np.histogram(x * 0, 3),
    lambda np, x: np.histogram(x[:0], 3),
    lambda np, x: np.histogram(x, [1]),
    lambda np, x: np.histogram(x, "auto"),
    lambda np, x: np.histogram_bin_edges(x, 3, (0, 1)),
    lambda np, x, y: np.histogram2d(x, y),
    lambda np, x, n, w: np.histogram2d(x, n, (3, [0, 5, 39]), density=True, weights=w),
    lambda np, x, y: np.histogram2d(x, y, [0, 1, 3]),
    lambda np, x, y: np.histogram2d(x, y, 4, [(0, 1), None]),
    lambda np, x: np.histogram2d(x[:0], x[:0], 2),
    lambda np, points: np.histogramdd(points, (2, 3, 4)),
    lambda np, points, n: np.histogramdd(points, 3, [(0.2, 0.9)] * 3, True, n),
    lambda np, x, y, single: np.histogramdd((x, y, single), 2),
    lambda np, x: np.histogramdd(x, 4),
    lambda np, few: np.histogramdd(few, [[0, 1, 5], 2, 1]),
    lambda np, few: np.histogramdd([few[0], [1, 2, 3]], 2),
]

REFUSED = [
    lambda np, n: np.bincount(n - 1),
    lambda np, small: np.bincount(small),
    lambda np, x: np.bincount(x),
    lambda np, n: np.bincount(n.reshape(2, -1)),
    lambda np, n, w: np.bincount(n, w[1:]),
    lambda np, n, w: np.bincount(n, w * 1j),
    lambda np, n: np.bincount(n, minlength=-1),
    lambda np, n: np.bincount(n + 2**62),
    lambda np, x: np.digitize(x * 1j, [0]),
    lambda np, x: np.digitize(x, [0, 2, 1]),
    lambda np, x, few: np.digitize(x, few),
    lambda np, x: np.histogram(x, 0),
    lambda np, x: np.histogram(x, 2.5),
    lambda np, x: np.histogram(x, "best"),
    lambda np, x: np.histogram(x, [2, 1]),
    lambda np, x, few: np.histogram(x, few),
    lambda np, x: np.histogram(x, range=(1, 0)),
    lambda np, x: np.histogram(x, range=(0, INF)),
    lambda np, x: np.histogram(x, range=(1, 1 + 1e-15)),
    lambda np, odd: np.histogram(odd),
    lambda np, x, w: np.histogram(x, weights=w[1:]),
    lambda np, x, w: np.histogram(x, "auto", weights=w),
    lambda np, x: np.histogram2d(x, x[1:]),
    lambda np, points: np.histogramdd(points, [2, 2]),
    lambda np, points: np.histogramdd(points, [2, 2, 0.5]),
    lambda np, points: np.histogramdd(points, range=[(0, 1)]),
    lambda np, points: np.histogramdd(points[None]),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_histograms_agree_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-12)


@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_what_numpy_refuses_is_refused(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.filterwarnings("ignore:The number of bins estimated may be suboptimal")
@pytest.mark.parametrize(
    "name", ["auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges"]
)
def test_estimators_agree_with_numpy(name, queue):
    y, n = DATA["y"], DATA["n"]
    for x, limits in [(y, None), (y[:64], (0.5, 9)), (y**4, None), (n, None), (y[:1], None)]:
        ours = hnp.histogram_bin_edges(hnp.asarray(x, device=queue), name, limits)
        assert_agrees(ours, numpy.histogram_bin_edges(x, name, limits), queue)


def test_values_at_and_beside_the_edges_fall_as_the_edges_say(queue):
    def body(draw):
        dtype = numpy.dtype(draw(st.sampled_from(["f8", "f4"])))
        low = draw(st.sampled_from([0.1, -1 / 3, 1e3, -1e-30]))
        bins = draw(st.sampled_from([1, 7, 1000, 3001]))
        # The narrowest bins are a few roundings wide.
        width = abs(low) * draw(st.sampled_from([0.7, 1e-3, 3 * float(numpy.finfo(dtype).eps)]))
        limits = low, low + bins * width
        edges = numpy.histogram_bin_edges(numpy.zeros(0, dtype), bins, limits)
        beside = [numpy.nextafter(edges, -INF), edges, numpy.nextafter(edges, INF)]
        x = numpy.resize(beside, 10_000)
        ours = hnp.histogram(hnp.asarray(x, device=queue), bins, limits)
        assert_agrees(ours, numpy.histogram(x, edges), queue)

    check_property(queue.sycl_device, body)


def test_bools_are_counted_as_numbers_with_a_warning(queue):
    with pytest.warns(RuntimeWarning, match="Converting input from bool"):
        counts, _ = hnp.histogram(hnp.asarray([True, False, True], device=queue), 2)
    assert counts.tolist() == [1, 2]
