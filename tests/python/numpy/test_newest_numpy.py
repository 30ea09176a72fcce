"""What NumPy 2.6 adds agrees with it."""

import numpy
import pytest
from agreement import check_call, check_refusal

from calls import cases_of
from support import numpy_is_before

pytestmark = [
    pytest.mark.host_and_gpus,
    pytest.mark.skipif(numpy_is_before("2.6"), reason="this needs NumPy 2.6"),
]

nan = numpy.nan
DATA = {
    "x": numpy.random.default_rng(0).normal(size=(5, 700)),
    "v": numpy.array([2, nan, -1, 3, numpy.inf, 0]),
    "z": numpy.array([2, complex(1, nan), 1 + 1j, 1]),
    "b": numpy.int8([5, -128, 127, 4, 0]),
    "u": numpy.uint64([5, 2**64 - 1, 0]),
    "mask": numpy.array([False, True]),
}

CALLS = [
    lambda np, x: (np.top_k(x, 3), np.top_k(x, 5, axis=0, mode="smallest"), np.top_k(x, 0)),
    lambda np, x: np.top_k(x.T, 40, axis=None),
    lambda np, v: (np.top_k(v, 6), np.top_k(v, 6, mode="smallest"), np.top_k(v, 2)),
    lambda np, z, b, u, mask: [np.top_k(one, len(one)) for one in (z, b, u, mask)],
    lambda np, x: np.sort(np.top_k(x, 9, sorted=False)[0]),
    lambda np, x, v, b: (np.minmax(x), np.minmax(x, 1, keepdims=True), np.minmax(v), np.minmax(b)),
    lambda np, b: (np.minmax(b[:0], initial=(1, 9)), np.minmax(b, where=b > 0, initial=7)),
    lambda np, x: np.minmax(x[1:], 0, out=(x[0], None)),
    lambda np, x: np.minmax(x, 0, out=(x[0], x[1])),
    lambda np, x: np.sort(np.partition(x, 10, descending=True)[:, :11]),
    lambda np, v, z: [np.partition(one, range(len(one)), descending=True) for one in (v, z)],
    lambda np, b, u: [np.argpartition(one, range(len(one)), descending=True) for one in (b, u)],
    lambda np, b: (b.partition(range(5), descending=True), b.argpartition(2, descending=None)[2]),
    lambda np, mask: (+mask, np.positive(mask), np.positive(mask[0])),
]

REFUSALS = [
    lambda np, b: np.top_k(b, 6),
    lambda np, b: np.top_k(b, -1),
    lambda np, b: np.top_k(b, 1.0),
    lambda np, b: np.top_k(b, 1, mode="middle"),
    lambda np, b: np.top_k(b, 1, axis=1),
    lambda np, b: np.minmax(b[:0]),
    lambda np, b: np.minmax(b, initial=(1, 2, 3)),
    lambda np, x: np.minmax(x, 0, out=x[0]),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)
