"""Sorting, searching, taking, putting and choosing agree with NumPy."""

import inspect

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of
from support import numpy_is_before

pytestmark = pytest.mark.host_and_gpus

nan = numpy.nan
DATA = {
    "x": numpy.random.default_rng(0).normal(size=(3, 4)),
    "v": numpy.array([2, nan, -1, 2, numpy.inf, nan, 0]),
    "z": numpy.array([complex(nan, 1), 2, complex(1, nan), 1 + 1j, complex(nan, 0), 1]),
    "b": numpy.int8([5, -128, 127, 5, 0]),
    "i": numpy.array([[2, 0, -1, 2], [1, 1, -3, 0]]),
    "ties": numpy.random.default_rng(1).integers(0, 3, (3, 4, 10)),
    "one": numpy.array(3.0),
    "none": numpy.empty((0, 3)),
}

SORTS = [
    lambda np, x: (np.sort(x), np.sort(x, 0), np.sort(x[::-1, ::2], None)),
    lambda np, x: (np.sort(x, 0).strides, np.sort(x.T).strides, np.argsort(x.T, 0).strides),
    lambda np, v, z, b: (np.sort(v), np.sort(z, kind="heapsort"), np.sort(b), np.sort(b > 0)),
    lambda np, v, z: (np.argsort(v, stable=True), np.argsort(z, kind="stable")),
    lambda np, x, one, none: (x.argsort(None), np.argsort(one), np.sort(none), np.argsort(none, 0)),
    lambda np, x: x[:, ::2].sort(0),
    lambda np, ties: (np.lexsort(ties), np.lexsort(ties, 0), np.lexsort(ties[:, 0, 0])),
    lambda np, v: np.lexsort(([6, 5, 4, 3, 2, 1, 0], v)),
    lambda np, b, z, x: (np.sort_complex(b), np.sort_complex(z), np.sort_complex(x)),
    lambda np, x, none: (np.partition(x, 1, 0)[1], np.partition(none, 7)),
    lambda np, x, i: np.partition(x, i[0], None)[i[0]],
    lambda np, x: (np.argpartition(x, -2)[:, -2], np.sort(np.argpartition(x, 5, None)[:5])),
    lambda np, v, x: (np.searchsorted(np.sort(v), x), np.sort(v).searchsorted(v, "right")),
    lambda np, b: (np.searchsorted(b, [-300, 5, 300], sorter=np.argsort(b)), b[:1].searchsorted(9)),
    lambda np, x, none: (np.searchsorted([-1, 0, 1], x), np.searchsorted(none.ravel(), x)),
    lambda np, i, v: (np.nonzero(i.T), np.where(v), np.flatnonzero(i.T), np.argwhere(i)),
    lambda np, one, none: (np.argwhere(one), np.argwhere(none), np.flatnonzero(one)),
]
if "descending" in inspect.signature(numpy.sort).parameters:
    SORTS += [
        lambda np, v, z, b: [np.sort(each, descending=True) for each in (v, z, b)],
        lambda np, v, z, b: [np.argsort(each, stable=True, descending=True) for each in (v, z, b)],
    ]

TAKES = [
    lambda np, x, i: (np.take(x, i), np.take(x.T, i, 1), x.take([1, 1], 0), np.take(x, [])),
    lambda np, x, i: (np.take(x, -1), np.take(x, 1, 1), np.take(x, i[0, 0]), np.take(x, i > 0)),
    lambda np, x: np.take(x, 1, 0).fill(0),
    lambda np, x, b: (np.take(x, b, 1, mode="wrap"), np.take(x, b, 0, mode="clip")),
    lambda np, b: np.take(np.tile(b, 60), b, mode="wrap"),
    lambda np, x: (np.take(x, 50, mode="wrap"), np.take(x, -5, mode="clip")),
    lambda np, one, none: (np.take(one, [0], 0), np.take(none, [1], 1), np.take(none, [], 0)),
    lambda np, x, i: np.take(x[0], i[0], out=x[0]),
    lambda np, x, i: (np.take_along_axis(x, i, 0), np.take_along_axis(x.T, i[0], None)),
    lambda np, x, i: (np.take_along_axis(x, i[:1], 1), np.take_along_axis(x[:1], i, 1)),
    lambda np, x, b: (np.compress([0, 1], x, 0), np.compress(b, x), b.compress(b > 0)),
    lambda np, x: (np.compress([1, 0, 1, 0, 0], x, 0), np.extract(x.T > 0, x)),
    lambda np, x: np.compress([1, 0, 1], x[0], out=x[1, :2]),
]

PUTS = [
    lambda np, x, i: np.put(x, i, [1, 2, 3]),
    lambda np, x, i, v: (x.T.put(i * 3, v), np.put(x, 0, [])),
    lambda np, x, b: (np.put(x, b, b, "wrap"), np.put(x[:, 1:], b, 7, "clip")),
    lambda np, b: np.put(b, [0, 1, 2], b[::-1]),
    lambda np, x, i: np.put_along_axis(x, i, [[1], [2]], 0),
    lambda np, x, i: np.put_along_axis(x, i[1], 9, None),
    lambda np, x: np.putmask(x, x > 0, -x),
    lambda np, x, b: (np.putmask(x.T, x < 0, b), np.putmask(b, b, 1.5), np.putmask(b, b, [])),
    lambda np, x, b: (np.place(x.T, x < 0, b[:2]), np.place(b, b > 127, [])),
]

CHOICES = [
    lambda np, x, b: (np.where(x, [1, 2, 3, 4], x), np.where([1], b, 3), np.where([0], b, 0.5)),
    lambda np: (np.where(True, 1, 2.5).item(), np.where(0.0, np.float32(1), 2).dtype),
    lambda np, one, v: (np.where(one, 1, 2.5), np.where(v, True, False), np.where(True, one, 0)),
    lambda np, x: np.select([x > 1, x > 0], [x, [1, 2, 3, 4]], -1),
    lambda np, b, one: (np.select([b > 5], [b]), np.select([one > 0, False], [1, 2.5])),
    lambda np, x, i: (np.choose(abs(i[0]), x), np.choose(i, x, mode="wrap")),
    lambda np, b: (np.choose(b, [b, 1, 2], mode="clip"), np.choose(b > 0, [0.5, b])),
    lambda np, x, i: (np.choose(1, x), np.choose(i[1, 0], [3, 4]), np.choose([[0], [2]], list(x))),
    lambda np, b: np.select([b > 5], [b], 300),
    lambda np, b: np.choose(b > 5, [b, 300]) if numpy_is_before("2.6") else None,
    lambda np, x, i: abs(i[0]).choose(x, out=x[0]),
]

REFUSALS = [
    lambda np, one: np.sort(one),
    lambda np, x: np.sort(x, kind="bubble"),
    lambda np, x: np.argsort(x, order="name"),
    lambda np, x: np.argsort(x, kind="stable", stable=True),
    lambda np, x, v: np.lexsort((x[0], v)),
    lambda np, x: np.lexsort(x[:0]),
    lambda np, x: np.partition(x, [0, 4]),
    lambda np, x: np.argpartition(x, 1.5),
    lambda np, x: np.searchsorted(x, 1),
    lambda np, v: np.searchsorted(v, 1, "middle"),
    lambda np, b: np.searchsorted(b, 1, sorter=b),
    lambda np, v: np.searchsorted(v, 1, sorter=v),
    lambda np, one: np.nonzero(one),
    lambda np, x: np.take(x, 12),
    lambda np, x, b: np.take(x, b),
    lambda np, x, v: np.take(x, v),
    lambda np, x: np.take(x, 0, mode="round"),
    lambda np, none: np.take(none, [0], 0, mode="wrap"),
    lambda np, x, i: np.take_along_axis(x, i - 1, 0),
    lambda np, x, i: np.take_along_axis(x, i, 1),
    lambda np, x, i: np.take_along_axis(x, i[0], 1),
    lambda np, x: np.take_along_axis(x, x, 1),
    lambda np, x: np.compress([0, 0, 0, 1], x, 0),
    lambda np, x: np.compress(x > 0, x),
    lambda np, none: np.put(none, 0, 1),
    lambda np, x: np.put([1, 2], 0, x),
    lambda np, b, v: np.putmask(b, b, v),
    lambda np, b, v: np.place(v, b, 1),
    lambda np, b: np.place(b, b, []),
    lambda np, x: np.where(x, 1),
    lambda np, x: np.select([x], [x]),
    lambda np, x: np.select([x > 0], [x, x]),
    lambda np, x, i: np.choose(i, x),
    lambda np, x: np.choose(x, x),
]


@pytest.mark.parametrize("call", cases_of(SORTS + TAKES + PUTS + CHOICES))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.parametrize(
    "write",
    cases_of(
        [
            lambda x: hnp.put(x, [0, 6], 1),
            lambda x: hnp.put(x.T, [0, -7], [1, 2]),
            lambda x: hnp.put_along_axis(x, hnp.array([[0], [3]], like=x), 1, 1),
            lambda x: hnp.take(x + 1, [0, 1, 6], out=x[0]),
        ]
    ),
)
def test_an_index_out_of_range_writes_nothing(write, queue):
    x = hnp.zeros((2, 3), device=queue)
    with pytest.raises(IndexError, match="out of bounds"):
        write(x)
    assert not x.any()


@pytest.mark.parametrize("size", [100, 3000])
def test_zeros_keep_their_order_at_any_size(size, queue):
    host = numpy.random.default_rng(0).choice([0.0, -0.0, 1.0], size)
    for options in ({}, {"kind": "quicksort"}):
        ours = hnp.sort(hnp.asarray(host, device=queue), **options)
        assert ours.tobytes() == numpy.sort(host, stable=True).tobytes()
