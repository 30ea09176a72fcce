"""Filled arrays, ranges, grids, patterned matrices and windows, against NumPy's."""

import pickle

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

RANDOM = numpy.random.default_rng(0)
DATA = {
    "x": RANDOM.normal(size=(2, 3, 4)),
    "m": RANDOM.normal(size=(5, 3)),
    "v": numpy.array([1.5, -2, 3]),
    "i": numpy.array([100, 0, 7], numpy.int8),
    "s": numpy.array(2.5),
}

# These make an array from no other, so they get its place as keywords.
MAKERS = [
    lambda np, at: np.empty((2, 0), int, "F", **at),
    lambda np, at: np.zeros((2, 3), order="F", **at),
    lambda np, at: np.ones((), bool, **at),
    lambda np, at: np.full(3, 7, **at),
    lambda np, at: np.full(3, -2.7, np.int8, **at),
    lambda np, at: np.full((2, 2), [1.5, 2], **at),
    lambda np, at: np.zeros_like([[1, 2]], **at),
    lambda np, at: np.arange(5, **at),
    lambda np, at: np.arange(5, 0, **at),
    lambda np, at: np.arange(start=9, stop=0, step=-2, **at),
    lambda np, at: np.arange(1, 2, 0.1, **at),
    lambda np, at: np.arange(1, 2, 0.1, np.float32, **at),
    lambda np, at: np.arange(1e16, 1e16 + 8, 0.5, **at),
    lambda np, at: np.arange(-3, 3, 0.5, dtype=int, **at),
    lambda np, at: np.arange(300, dtype=np.uint8, **at),
    lambda np, at: np.arange(5, 0, -1, dtype=np.uint8, **at),
    lambda np, at: np.arange(0, 1, np.inf, **at),
    lambda np, at: np.arange(2, dtype=bool, **at),
    lambda np, at: np.linspace(0.1, 7, 4099, **at),
    lambda np, at: np.linspace(0, 1j, 4, endpoint=False, **at),
    lambda np, at: np.linspace(np.float32(0.1), 1, 7, **at),
    lambda np, at: np.linspace(-3, 3, 5, dtype=int, **at),
    lambda np, at: np.linspace(2, 2, 3, **at),
    lambda np, at: np.linspace(0, 1, 0, **at),
    lambda np, at: np.linspace(0, 1, 1, retstep=True, **at),
    lambda np, at: np.eye(2, 3, 1, int, "F", **at),
    lambda np, at: np.identity(3, **at),
    lambda np, at: np.tri(3, 2, -1, **at),
    lambda np, at: np.indices((2, 3), **at),
    lambda np, at: np.indices((2, 0), float, sparse=True, **at),
    lambda np, at: np.fromfunction(lambda i, j, k: i * k + j, (2, 3), k=3, **at),
    lambda np, at: np.diag_indices(3, 3, **at),
    lambda np, at: np.tril_indices(3, -1, 4, **at),
    lambda np, at: np.triu_indices(3, 1, **at),
    lambda np, at: np.mask_indices(3, np.triu, 1, **at),
]
ROUNDED_MAKERS = [
    lambda np, at: np.logspace(0, 2, 5, base=2, **at),
    lambda np, at: np.geomspace(1, 1000, 4, endpoint=False, **at),
    lambda np, at: np.geomspace(-1j, -1000j, 4, **at),
    lambda np, at: [np.bartlett(n, **at) for n in (0, 1, 6, 7)],
    lambda np, at: np.blackman(9, **at),
    lambda np, at: np.hamming(8, **at),
    lambda np, at: np.hanning(np.uint8(7), **at),
    lambda np, at: [np.kaiser(n, 8.6, **at) for n in (0, 1, 8)],
]

CALLS = [
    lambda np, x: np.zeros_like(x, int, shape=4),
    lambda np, x: np.ones_like(x.transpose(1, 2, 0)).strides,
    lambda np, x: np.empty_like(x.transpose(1, 2, 0), shape=(4, 3, 2)).strides,
    lambda np, x: [np.empty_like(x.T, order=order).strides for order in "CFAK"],
    lambda np, i: np.full_like(i, 2.5),
    lambda np, m, v: np.full_like(m, v),
    lambda np, s: np.full((2, 2), s[()]),
    lambda np, i: np.ones(i[1:] + 1),
    lambda np, s: np.arange(s),
    lambda np, s: np.linspace(s, 4, 5, retstep=True),
    lambda np, v: np.linspace(v, [1.5, 0, 1], 4, axis=-1, retstep=True),
    lambda np, i: np.linspace(i, -i, 3),
    lambda np, v: np.asarray_chkfinite(v, np.float32),
    lambda np, m: np.require(m, requirements="CAW") is m,
    lambda np, m: np.require(m, np.float32, ["F_CONTIGUOUS"]).strides,
    lambda np, m: np.require(m[1:], requirements="O").flags.owndata,
    # Grids
    lambda np, v, i: np.meshgrid(v, i[:2], 3),
    lambda np, v, m: np.meshgrid(v, m, indexing="ij", sparse=True),
    lambda np, v, i: np.meshgrid(v, i, copy=False),
    lambda np, i, v: np.ix_(i, v > 0, []),
    lambda np, i: np.unravel_index(i, (5, 3, 7)),
    lambda np, i: np.unravel_index(i[0], (1, 300, 2), "F"),
    lambda np, i: np.unravel_index(i[:0], (0, 2)),
    lambda np, i: np.ravel_multi_index((i, i[:, None]), (101, 200)),
    lambda np, i: np.ravel_multi_index((-i, i), (3, 4), ("wrap", "clip"), "F"),
    lambda np, i: np.ravel_multi_index(i, (101, 1, 8)),
    lambda np, i: np.r_[i, 1, True],
    lambda np, i, s: np.r_[i, 0:3, s, [1, 2], 0:1:3j],
    lambda np, v: np.r_["1,2,0", v, 0:3],
    lambda np, m: np.r_["0,4,-2", m, m],
    lambda np, m: np.c_[m, m[:, 0], 0:5],
    # Matrices
    lambda np, v: np.diag(v, -1),
    lambda np, m: np.diag(m, 1),
    lambda np, m: np.diagflat(m, 2),
    lambda np, x: np.diagonal(x, 1, 2, 0),
    lambda np, m: np.diagonal(m, 9),
    lambda np, m: m.diagonal().flags.writeable,
    lambda np, i: np.diag(i).trace(),
    lambda np, x, v: np.trace(x, -1, 2, 0, out=v),
    lambda np, x: np.tril(x, 1),
    lambda np, i: np.triu(i, -1),
    lambda np, i: [np.vander(i, columns) for columns in (None, 0, 1, 5)],
    lambda np, v: np.vander(v, increasing=True),
    lambda np, m: np.fill_diagonal(m, 7),
    lambda np, m: np.fill_diagonal(m.T, [1, 2]),
    lambda np, m, v: np.fill_diagonal(m, v, wrap=True),
    lambda np, x, s: np.fill_diagonal(x[:, :2, :2], s),
    lambda np, m: np.diag_indices_from(m[:3]),
    lambda np, m: np.tril_indices_from(m, 1) + np.triu_indices_from(m),
]
ROUNDED_CALLS = [
    lambda np, v: np.logspace(0, v, 3, base=[[2], [3]], axis=1),
    lambda np, v: np.geomspace(v, 8 * v, 4, axis=-1),
]

KEYS = [
    numpy.s_[0:5],
    numpy.s_[-1:1:5j],
    numpy.s_[:2, 1:6:2],
    numpy.s_[0:1:0.3, 0:1:3j, 4:5:1j],
    numpy.s_[numpy.float32(0) : numpy.float32(1) : 3j,],
]

REFUSALS = [
    lambda np: np.zeros(-1),
    lambda np: np.ones(2, order="K"),
    lambda np: np.full(2, 300, np.uint8),
    lambda np, v: np.full((3, 2), v),
    lambda np: np.arange(0, 1, 0),
    lambda np: np.arange(0, np.inf),
    lambda np: np.arange(0, np.nan),
    lambda np: np.arange(3, dtype=bool),
    lambda np: np.arange(start=3),
    lambda np: np.linspace(0, 1, -1),
    lambda np: np.linspace(0, 1, 2.0),
    lambda np, i: np.geomspace(i, 1),
    lambda np, v: np.asarray_chkfinite([v, [1, 2, np.inf]]),
    lambda np, v: np.require(v, requirements="CF"),
    lambda np, v: np.meshgrid(v, indexing="yx"),
    lambda np: np.indices((2, -1)),
    lambda np, m: np.ix_(m),
    lambda np, i: np.unravel_index(i, (10, 10)),
    lambda np, i: np.unravel_index(-i, (20, 10)),
    lambda np, v: np.unravel_index(v, (10, 10)),
    lambda np, i: np.ravel_multi_index((i, -i), (200, 200)),
    lambda np, i: np.ravel_multi_index((i, i), (2**40, 2**40)),
    lambda np, i: np.ravel_multi_index((i,), (0,), "wrap"),
    lambda np, i: np.r_[i, 300],
    lambda np, i: np.r_[i, "0"],
    lambda np, i: np.r_["x", i],
    lambda np, x: np.diag(x),
    lambda np, m: np.diagonal(m, 0, 1, -1),
    lambda np, m: np.vander(m),
    lambda np, x: np.fill_diagonal(x, 0),
    lambda np, x: np.triu_indices_from(x),
]


@pytest.mark.parametrize("make", cases_of(MAKERS))
def test_a_new_array_is_numpys_bit_for_bit(make, queue):
    assert_agrees(make(hnp, {"device": queue}), make(numpy, {}), queue)


@pytest.mark.parametrize("make", cases_of(ROUNDED_MAKERS))
def test_a_new_array_is_close_to_numpys(make, queue):
    assert_agrees(make(hnp, {"device": queue}), make(numpy, {}), queue, rtol=1e-13, atol=1e-15)


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_a_call_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(ROUNDED_CALLS))
def test_a_call_is_close_to_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-13)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_what_numpy_refuses_is_refused(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.parametrize("key", KEYS, ids=str)
@pytest.mark.parametrize("name", ["mgrid", "ogrid", "r_"])
def test_slices_build_what_they_do_in_numpy(name, key):
    ours, theirs = getattr(hnp, name), getattr(numpy, name)
    assert_agrees(ours[key], theirs[key], hnp.empty(0).sycl_queue)


def test_the_index_tricks_pickle_by_name():
    assert pickle.loads(pickle.dumps(hnp.mgrid)) is hnp.mgrid


def test_like_functions_keep_a_subclass_unless_told_not_to(queue):
    class Tagged(hnp.ndarray):
        pass

    x = hnp.ones(3, device=queue).view(Tagged)
    assert type(hnp.full_like(x, 2)) is Tagged
    assert type(hnp.zeros_like(x, subok=False)) is hnp.ndarray


def test_what_is_not_numeric_is_made_by_numpy():
    days = hnp.arange("2020-01-01", "2020-01-04", dtype="M8[D]")
    made = [days, hnp.full(2, "ab"), hnp.zeros_like(days), hnp.r_[days, days]]
    assert [type(x) for x in made] == [numpy.ndarray] * 4
