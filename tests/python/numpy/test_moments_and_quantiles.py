"""Means, variances, covariances and quantiles, against NumPy's."""

import numpy as np
import pytest
from agreement import check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

RANDOM = np.random.default_rng(11)
CUBE = RANDOM.normal(size=(3, 4, 5))
DATA = {
    "x": CUBE,
    "holes": np.where(np.arange(60).reshape(3, 4, 5) % 7 == 2, np.nan, CUBE),
    "mask": np.arange(20).reshape(4, 5) % 3 > 0,
    "small": RANDOM.integers(1, 256, (4, 5), np.uint8),
    "z": CUBE[0] + 1j * CUBE[1],
    "w": np.array([0.0, 3, 1, 0, 2]),
    "empty": np.zeros((0, 3)),
    "lone": np.array(-2.5),
    "single": CUBE[2].astype(np.float32),
    "half": np.float16([60000, 50000, 40000, 30000]),
}
METHODS = """averaged_inverted_cdf closest_observation hazen higher interpolated_inverted_cdf
    inverted_cdf linear lower median_unbiased midpoint nearest normal_unbiased weibull"""
WEIGHTED = {"method": "inverted_cdf"}

MOMENTS = [
    lambda np, x, z: [np.mean(x, (0, 2)), x.T.mean(1, keepdims=True), z.mean((0,))],
    lambda np, x, mask, small: [np.mean(x, 1, where=mask), np.mean(small, 0, where=mask)],
    lambda np, small, single: [np.mean(small, 1, np.int64), single.mean(0, np.float64)],
    lambda np, x: np.mean(x, 0, out=np.zeros_like(x[0])),
    lambda np, x, lone: [
        x.std(),
        np.var(x, (0, 1), ddof=1),
        np.std(x, 2, correction=1.5),
        lone.var(),
    ],
    lambda np, small, mask, z: [small.var(0), mask.std(), np.var(z, 1), np.std(z, keepdims=True)],
    lambda np, x, mask: np.std(x, 2, ddof=1, keepdims=True, where=mask),
    lambda np, x: [np.var(x, 1, mean=x.mean(1, keepdims=True)), np.std(x, mean=0.5)],
    lambda np, single, small: [np.var(single, 0, np.float64), np.var(small, dtype=np.int64)],
    lambda np, holes, small: [np.nanmean(holes, 0), np.nanmean(holes), np.nanmean(small, 1)],
    lambda np, holes, mask: [np.nanvar(holes, 1, ddof=1), np.nanstd(holes, (1, 2), where=mask)],
    lambda np, holes: np.nanstd(holes, 2, mean=np.nanmean(holes, 2, keepdims=True)),
    lambda np, x, w: [np.average(x), np.average(x, 1, returned=True), np.average(x, -1, w, True)],
    lambda np, x, small: np.average(x, (2, 1), small.T, keepdims=True),
    lambda np, small, z: [np.average(small, weights=small), np.average(z, 0, small)],
]
COVARIANCES = [
    lambda np, x, z, small: [np.cov(x[0]), np.cov(z, bias=True), np.cov(small, rowvar=False)],
    lambda np, x, w, empty: [np.cov(w), np.cov(x[0], w, ddof=2), np.cov(empty)],
    lambda np, z, w: [np.cov(z, fweights=w), np.cov(z, aweights=w)],
    # NumPy overwrites `fweights` when both are given, so it gets a copy.
    lambda np, z, w: np.cov(z, fweights=w.copy(), aweights=w + 1),
    lambda np, x, z, w: [np.corrcoef(x[0], x[1], False), np.corrcoef(z), np.corrcoef(w)],
]
QUANTILES = [
    lambda np, x, holes: [np.median(x), np.median(x, [0, 2], keepdims=True), np.median(holes, 1)],
    lambda np, small, mask, z: [np.median(small, 0), np.median(mask, 0), np.median(z, 0)],
    lambda np, half, lone, empty: [np.median(half), np.median(lone), np.median(empty, 1)],
    lambda np, holes, small: [np.nanmedian(holes, 0), np.nanmedian(holes), np.nanmedian(small)],
    lambda np, x, holes: [
        np.quantile(x, 0.3),
        np.quantile(holes, [[0.1], [1]], (2,), keepdims=True),
    ],
    lambda np, x, w, empty: [np.percentile(x, w, (2, 0)), np.percentile(empty, w, 1)],
    lambda np, small, lone: [
        np.quantile(small, 1),
        np.percentile(small, 1),
        np.quantile(lone, 0.5),
    ],
    lambda np, x: np.quantile(x, [0.2, 0.4, 0.9], 0, out=x),
    lambda np, holes: [np.nanpercentile(holes, 30), np.nanquantile(holes, 0.6, 1, keepdims=True)],
    lambda np, x, w: np.quantile(x, [0, 0.5, 0.51, 1], 2, weights=w, **WEIGHTED),
    lambda np, holes, small: np.percentile(holes, 40, (1, 2), weights=small, **WEIGHTED),
    lambda np, holes, x: np.nanquantile(holes, [0, 0.4, 1], 1, weights=abs(x), **WEIGHTED),
]
REFUSALS = [
    lambda np, lone: np.mean(lone, 0),
    lambda np, x: np.var(x, ddof=1, correction=1),
    lambda np, x: np.nanmean(x, dtype=np.int64),
    lambda np, x, w: np.average(x, weights=w),
    lambda np, x, w: np.average(x, 0, w),
    lambda np, x, w: np.average(x, 2, w * 0),
    lambda np, x: np.cov(x),
    lambda np, w: np.cov(w, ddof=0.5),
    lambda np, w: np.cov(w, fweights=w / 2),
    lambda np, w: np.cov(w, aweights=-w),
    lambda np, x: np.quantile(x, 1.5),
    lambda np, x: np.percentile(x, np.nan),
    lambda np, x: np.quantile(x, 0.5, method="middle"),
    lambda np, z: np.nanquantile(z, 0.5),
    lambda np, empty: np.quantile(empty, 0.5),
    lambda np, w: np.quantile(w, 0.5, weights=w),
    lambda np, w: np.quantile(w, 0.5, weights=-w, **WEIGHTED),
]
# Each gives NaN or infinity, with a warning that starts like this.
DEGENERATE = {
    "Mean of empty": [
        lambda np, empty: [np.mean(empty, 0), np.nanmean(empty), np.median(empty)],
        lambda np, x: np.mean(x, 0, where=x > 0),
    ],
    "Degrees of freedom": [
        lambda np, x, empty: [np.var(x, 0, ddof=3), np.std(empty, 0), np.cov(x[0, :, :1])],
        lambda np, holes: np.nanstd(holes, 0, ddof=2),
    ],
    "All-NaN": [
        lambda np, holes: [np.nanmedian(holes[:1], 0), np.nanquantile(holes[:1], [0.2, 1], 0)],
        lambda np, holes: np.nanmax(holes[:1], 0),
    ],
}


@pytest.mark.parametrize("call", cases_of([*MOMENTS, *COVARIANCES, *QUANTILES]))
def test_a_statistic_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-12)


@pytest.mark.parametrize("shape", [(100_001,), (5, 3000)])
def test_quantiles_of_long_rows_agree_with_numpy(shape, queue):
    def call(np, x, gaps):
        return [
            [np.median(x, -1), np.percentile(x, [1, 50, 99.5], -1), np.median(gaps, -1)],
            [np.nanmedian(gaps, -1), np.nanquantile(gaps, 0.9, -1), np.quantile(gaps, 0.1, -1)],
        ]

    x = np.random.default_rng(0).normal(size=shape)
    check_call(call, {"x": x, "gaps": np.where(x > 3, np.nan, x)}, queue, rtol=1e-14)


def test_single_precision_is_kept(queue):
    def call(np, single):
        plain = [single.std(), np.median(single), np.percentile(single, 30)]
        return [*plain, np.nanvar(single, 0), np.nanmean(single), np.cov(single, dtype=np.float32)]

    check_call(call, DATA, queue, rtol=1e-5, atol=1e-6)


def test_narrow_types_do_not_overflow_on_the_way(queue):
    half = hnp.asarray(DATA["half"], device=queue)
    assert hnp.nanmean(half) == np.float16(45000)
    assert hnp.nanstd(half) == np.float16(np.std(DATA["half"], dtype=float))
    assert hnp.quantile(hnp.asarray([-128, 127], np.int8, device=queue), 0.5) == -0.5


@pytest.mark.parametrize("method", METHODS.split())
def test_a_method_of_quantiles_agrees_with_numpy(method, queue):
    # Forty steps land on elements, and halfway between them, for each length of axis.
    q = np.arange(41) / 40

    def call(np, x, holes):
        plain = [np.quantile(x, q, axis, method=method) for axis in (1, 2)]
        return [*plain, np.nanquantile(holes, q, 2, method=method)]

    check_call(call, DATA, queue, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_a_statistic_refuses_what_numpy_does(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("message", "call"), [(text, call) for text, calls in DEGENERATE.items() for call in calls]
)
def test_too_few_elements_give_numpys_value_and_on_the_host_its_warning(message, call, queue):
    check_call(call, DATA, queue, rtol=1e-12)
    if queue.sycl_device.has_aspect_host:
        with pytest.warns(RuntimeWarning, match=message):
            call(
                hnp,
                *(hnp.asarray(DATA[name], device=queue) for name in call.__code__.co_varnames[1:]),
            )
