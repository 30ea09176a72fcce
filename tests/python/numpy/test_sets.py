"""The functions for sets, and those that compare arrays, agree with NumPy."""

import numpy
import pytest
from agreement import check_call, check_refusal

from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

nan, inf = numpy.nan, numpy.inf
RANDOM = numpy.random.default_rng(0)
DATA = {
    "v": numpy.array([2, nan, -1, 2, inf, nan, 0]),
    "z": numpy.array([complex(nan, 1), 2, complex(1, nan), 1 + 1j, 2]),
    "b": numpy.int8([5, -128, 127, 5, 0]),
    "i": RANDOM.integers(-2, 2, (40, 3)),
    "many": RANDOM.integers(-300, 300, 5000),
    # Rows that differ late, and need several words.
    "wide": numpy.hstack([numpy.ones((30, 200)), RANDOM.integers(0, 2, (30, 4))]),
    "holes": numpy.array([[nan, 2], [1, nan], [nan, 1], [1, nan], [0, 0], [-0.0, 0]]),
    "one": numpy.array(3.0),
    "none": numpy.empty((2, 0)),
}
ALL = {"return_index": True, "return_inverse": True, "return_counts": True}

SETS = [
    lambda np, v, z, b, i: [np.unique(each) for each in (v, z, b, b > 0, i.T)],
    lambda np, v, z, i, one, none: [np.unique(each, **ALL) for each in (v, z, i.T, one, none)],
    lambda np, v: (np.unique(v, equal_nan=False), np.unique(v, return_counts=True, axis=0)),
    lambda np, i: (np.unique(i, axis=0, **ALL), np.unique(i.T, axis=-1)),
    lambda np, i: np.unique(i.reshape(2, 30, 2) > 0, axis=1, **ALL),
    lambda np, i: (np.unique(i * 2**61, axis=0, **ALL), np.unique(i * 2**29, axis=0, **ALL)),
    lambda np, i: (np.unique(i[:, :1], axis=0), np.unique(i[:, 1:] + 1j * i[:, :2], axis=0)),
    lambda np, b: np.unique(np.stack([b, b[::-1]]), axis=1, return_inverse=True),
    lambda np, wide, holes: (np.unique(wide, axis=0, **ALL), np.unique(holes, axis=0, **ALL)),
    lambda np, none: (np.unique(none, axis=0, **ALL), np.unique(none, axis=1, **ALL)),
    lambda np, v, i: (np.unique_all(v), np.unique_counts(v), np.unique_inverse(i).inverse_indices),
    lambda np, v: np.sort(np.unique_values(v)),
    lambda np, v, i, b: (np.isin(v, v), np.isin(i.T, b, invert=True), np.isin(b, [261, 0.0])),
    lambda np, one, b, none: (np.isin(one, 3), np.isin(5, b, kind="sort"), np.isin(b, none)),
    lambda np, many: (np.isin(many, many[:50]), np.isin(many, many[:3], invert=True)),
    lambda np, many: (np.isin(many, many[:50] // 3, invert=True), np.isin(many / 2, many[:50])),
    lambda np, many, b: (np.isin(many, np.tile(b, 9)), np.isin(many.astype("b"), many[:50])),
    lambda np, many: np.isin(many << 54, np.arange(50, like=many) + (2**63 - 50)),
    lambda np, many: np.isin(many.astype("L"), many[:50]),
    lambda np, v, b, i: (np.intersect1d(v, v), np.intersect1d(b, i, return_indices=True)),
    lambda np, b: (np.intersect1d(b[1:], [0, 5], True), np.intersect1d(b[1:], [0, 5], True, True)),
    lambda np, v, b, i, none: (np.union1d(v, b), np.union1d(i, [9]), np.union1d(none, none)),
    lambda np, v, b: (np.setdiff1d(v, b), np.setdiff1d(b, [5.0]), np.setdiff1d(b[1:], 0, True)),
    lambda np, v, b, i: (np.setxor1d(v, v), np.setxor1d(b, i), np.setxor1d(b[1:], [1], True)),
]

COMPARISONS = [
    lambda np, v, z: (np.isclose(v[:, None], v + 1e-7), np.isclose(z, z, equal_nan=True)),
    lambda np, b: (np.isclose(b, b[::-1]), np.isclose(b, 300, atol=200), np.isclose(b > 0, True)),
    lambda np, v: (np.isclose(v, inf), np.isclose(2, v, [[0], [1]]), np.isclose(v, 1, atol=v[0])),
    lambda np, one: (np.isclose(one, 3), np.isclose(one * inf, one * inf, 0), np.isclose(1, 1.1)),
    lambda np, one: np.isclose((one / 30).astype("f"), 0.1, 0, 0),
    lambda np, v, none: (np.allclose(v, v), np.allclose(v, v, 0, 0, True), np.allclose(none, 1)),
    lambda np, v, b: (np.array_equal(v, v), np.array_equal(v, v, True), np.array_equal(b, b, True)),
    lambda np, b: (np.array_equal(b, b[None]), np.array_equal(b, [[1], []])),
    lambda np, b: (np.array_equiv(b, [b, b]), np.array_equiv(b, b[1:]), np.array_equiv(b, 5)),
]

REFUSALS = [
    lambda np, i: np.unique(i, axis=2),
    lambda np, v: np.isin(v, v, kind="table"),
    lambda np, b: np.isin(b, b, kind="hash"),
    lambda np, v, b: np.isclose(v, b),
]


@pytest.mark.parametrize("call", cases_of(SETS + COMPARISONS))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)
