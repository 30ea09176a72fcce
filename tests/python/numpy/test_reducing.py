"""Reductions, scans and the folds of ufuncs, against NumPy's."""

import numpy as np
import pytest
from agreement import check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

RANDOM = np.random.default_rng(7)
CUBE = RANDOM.normal(size=(3, 4, 5))
DATA = {
    "x": CUBE,
    "holes": np.where(np.arange(60).reshape(3, 4, 5) % 7 == 2, np.nan, CUBE),
    "mask": RANDOM.random((4, 5)) < 0.6,
    "small": RANDOM.integers(-128, 128, (4, 5), np.int8),
    "z": CUBE[0] + 1j * CUBE[1],
    "empty": np.zeros((0, 3)),
    "lone": np.array(-2.5),
}

REDUCTIONS = [
    lambda np, x: [np.sum(x), x.sum((0, -1)), x.T[::2].sum(1, keepdims=True), np.sum(x, ())],
    lambda np, x, mask: np.sum(x, (1, 2), initial=3, where=mask),
    lambda np, small, mask: [np.sum(small, (0, 1)), small.sum(0, np.int8), mask.sum((0,))],
    lambda np, x: [np.sum(x, 1, out=np.zeros_like(x[:, 0])), np.sum(x, dtype=np.int64)],
    lambda np, small: np.sum(small, 0, out=np.zeros_like(small[0], np.float64)),
    lambda np, x, z, mask: [np.prod(x, (0,)), np.prod(z, 1, initial=2, where=mask)],
    lambda np, empty: [empty.sum(0), empty.prod(), empty.max(1), empty.min(0, initial=4)],
    lambda np, lone: [np.sum(lone, 0), np.max(lone, ()), np.argmin(lone, -1), np.nansum(lone)],
    lambda np, x, holes, z: [np.amax(x, (0, 2)), np.amin(holes, (1,)), np.max(z, (0,))],
    lambda np, x, mask: np.max(x, 1, keepdims=True, initial=-0.5, where=mask),
    lambda np, small, holes: [np.ptp(small, 0), np.ptp(holes, (0, 1), keepdims=True)],
    lambda np, x, mask: [np.all(x > -1, (0, 1)), np.any(x > 1, 2, where=mask)],
    lambda np, holes, empty: [np.all(holes, (2,)), np.all(empty, 0), np.any(empty)],
    lambda np, small: [np.count_nonzero(small // 64, (0,)), np.count_nonzero(small, keepdims=True)],
    lambda np, x, holes: [x.T.argmax(), np.argmin(holes, 1), np.argmax(x, keepdims=True)],
    lambda np, mask, empty: [mask.argmax(0, np.zeros_like(mask[0], np.intp)), empty.argmin(1)],
    lambda np, holes, mask: [np.nansum(holes, 0), np.nanprod(holes, 2, initial=2, where=mask)],
    lambda np, holes, small: [np.nanmax(holes, 1), np.nanmin(holes), np.nanmax(small, 0)],
    lambda np, holes, mask: np.nanmin(holes, 0, initial=0.5, where=mask),
    lambda np, holes: [np.nanargmax(holes), np.nanargmin(holes, 1, keepdims=True)],
]
SCANS = [
    lambda np, x, lone, empty: [x.T.cumsum(), x.cumprod(-2), np.cumsum(lone, 0), empty.cumsum(0)],
    lambda np, small, mask: [np.cumsum(small, 1), small.cumprod(0, np.int8), mask.cumsum()],
    lambda np, z: np.cumsum(z, 0, out=z),
    lambda np, holes: [np.nancumsum(holes), np.nancumprod(holes, 1)],
    lambda np, x, lone: [np.cumulative_sum(x[0, 0]), np.cumulative_sum(lone, include_initial=True)],
    lambda np, x: np.cumulative_prod(x, axis=1, include_initial=True),
]
FOLDS = [
    lambda np, x: [np.add.reduce(x), np.hypot.reduce(x, None), np.logaddexp.reduce(x, (0, 2))],
    lambda np, x: [np.subtract.reduce(x, 1), np.divide.reduce(x, 2, keepdims=True, initial=2)],
    lambda np, x, mask: np.subtract.reduce(x, 1, initial=1, where=mask),
    lambda np, small: [np.bitwise_xor.reduce(small, None), np.bitwise_and.reduce(small[:0])],
    lambda np, small: [np.gcd.reduce(small[:1]), np.lcm.reduce(small // 32, 1)],
    lambda np, mask: [np.logical_xor.reduce(mask, 1), np.logical_or.accumulate(mask, 1)],
    lambda np, x, holes: [np.maximum.accumulate(x, 2), np.fmin.accumulate(holes.ravel())],
    lambda np, x: [np.subtract.accumulate(x, 1), np.divide.accumulate(x)],
    lambda np, x: np.add.reduce(x, None, out=...) if np.__version__ >= "2.3" else None,
    lambda np, x, small: np.subtract.outer(x[0, 0], small),
]
REFUSALS = [
    lambda np, x: np.sum(x, 3),
    lambda np, x: np.sum(x, (0, -3)),
    lambda np, x: np.sum(x, [0]),
    lambda np, x: np.sum(x, 0, out=x),
    lambda np, x: np.sum(x, where=x),
    lambda np, x, mask: np.max(x, where=mask),
    lambda np, empty: np.min(empty, 0),
    lambda np, empty: np.argmax(empty),
    lambda np, x: np.argmax(x, (0, 1)),
    lambda np, x: np.argmax(x, 0, out=x[0]),
    lambda np, x: np.nanargmin(x * np.nan),
    lambda np, mask: np.ptp(mask),
    lambda np, x: np.cumulative_sum(x),
    lambda np, x: np.subtract.reduce(x, None),
    lambda np, lone: np.add.accumulate(lone),
]


@pytest.mark.parametrize("call", cases_of([*REDUCTIONS, *SCANS, *FOLDS]))
def test_a_fold_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-12)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_a_fold_refuses_what_numpy_does(call, queue):
    check_refusal(call, DATA, queue)


def test_a_subclass_is_kept():
    class Labelled(hnp.ndarray):
        pass

    x = hnp.asarray(DATA["holes"]).view(Labelled)
    for function in (hnp.sum, hnp.nansum, hnp.argmax, hnp.nancumsum, hnp.nanstd, hnp.median):
        assert type(function(x, 0)) is Labelled
