"""Sorting, searching and sets, against NumPy."""

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra.tensor as ht
from support import any_twin, assert_matches, axis_of, check_property, dtypes_on, random_values

pytestmark = pytest.mark.sampled


def stable_order(host, axis, descending):
    if not descending:
        return np.argsort(host, axis, stable=True)
    backwards = np.flip(np.argsort(np.flip(host, axis), axis, stable=True), axis)
    return host.shape[axis] - 1 - backwards


def draw_sortable(draw, queue, **limits):
    """NumPy orders complex NaNs among themselves in a way of its own."""
    return draw(any_twin(queue, "biuf", **limits) | any_twin(queue, "c", special=False, **limits))


def test_sort_matches_numpy(queue):
    def body(draw):
        x = draw_sortable(draw, queue, min_rank=1)
        keywords = {"axis": draw(axis_of(x.host.ndim)), "descending": draw(st.booleans())}
        order = stable_order(x.host, **keywords)
        assert_matches(ht.argsort(x.array, **keywords), order)
        actual, expected = (
            ht.sort(x.array, **keywords),
            np.take_along_axis(x.host, order, keywords["axis"]),
        )
        assert_matches(actual, expected)
        zeros = expected == 0
        assert np.array_equal(
            np.signbit(ht.asnumpy(actual).real[zeros]), np.signbit(expected.real[zeros])
        )

    check_property(queue.sycl_device, body, weight=2)


@pytest.mark.parametrize(
    "shape", [(1_000_003,), (3, 70_001), (3000, 256), (500, 1000), (40_000, 5)]
)
@pytest.mark.parametrize("dtype", ["f4", "i8"])
def test_long_and_many_rows(shape, dtype, queue):
    host = (np.random.default_rng(0).normal(size=shape) * 30_000).astype(dtype)
    x = ht.asarray(host, sycl_queue=queue)
    assert_matches(ht.sort(x), np.sort(host))
    assert_matches(ht.argsort(x), np.argsort(host, stable=True))


@pytest.mark.parametrize("dtype", ["u4", "f8"])
def test_many_short_rows_of_every_length(dtype):
    rng = np.random.default_rng(0)
    for length in [*range(1, 515), 1000, 1024, 1025]:
        host = rng.integers(0, 2**32, (53, length)).astype(dtype)
        x = ht.asarray(host, device="host")
        assert_matches(ht.sort(x), np.sort(host))
        assert_matches(ht.argsort(x), np.argsort(host, stable=True))


@pytest.mark.parametrize("shape", [(300, 200), (2, 5000), (2, 50_000)])
@pytest.mark.parametrize("descending", [False, True])
def test_zeros_keep_their_order(shape, descending, queue):
    host = np.random.default_rng(0).choice(np.float32([0, -0.0, 1, -1, np.nan]), shape)
    expected = np.take_along_axis(host, stable_order(host, -1, descending), -1)
    actual = ht.asnumpy(ht.sort(ht.asarray(host, sycl_queue=queue), descending=descending))
    assert actual.tobytes() == expected.tobytes()


@pytest.mark.parametrize(("dtype", "least"), [("i1", -128), ("i8", -(2**63)), ("u8", 2**64 - 256)])
def test_unique_integers_of_a_small_range(dtype, least, queue):
    host = np.array([least + 5 * n % 256 for n in range(0, 30_000, 3) if n % 256 != 9], dtype)
    assert_matches(ht.unique_values(ht.asarray(host, sycl_queue=queue)), np.unique(host))


def test_top_k_matches_numpy(queue):
    def body(draw):
        x = draw_sortable(draw, queue, min_rank=1, max_size=20_000)
        axis, mode = draw(axis_of(x.host.ndim)), draw(st.sampled_from(["largest", "smallest"]))
        k = draw(st.integers(0, x.host.shape[axis]))
        order = np.take(stable_order(x.host, axis, mode == "largest"), np.arange(k), axis)
        top = ht.top_k(x.array, k, axis=axis, mode=mode)
        assert_matches(top.indices, order)
        assert_matches(top.values, np.take_along_axis(x.host, order, axis))

    check_property(queue.sycl_device, body, weight=0.5)


def test_searchsorted_matches_numpy(queue):
    def body(draw):
        values = draw_sortable(draw, queue)
        size = draw(st.sampled_from([0, 1, 7, 256, 70_001]))
        dtype = values.host.dtype
        table = random_values(np.random.default_rng(size), dtype, (size,), dtype.kind != "c")
        sorter = np.argsort(table) if draw(st.booleans()) else None
        table = np.sort(table) if sorter is None else table
        side = draw(st.sampled_from(["left", "right"]))
        actual = ht.searchsorted(
            ht.asarray(table, sycl_queue=queue),
            values.array,
            side=side,
            sorter=None if sorter is None else ht.asarray(sorter, sycl_queue=queue),
        )
        assert_matches(actual, np.searchsorted(table, values.host, side, sorter))

    check_property(queue.sycl_device, body)


def test_unique_matches_numpy(queue):
    def body(draw):
        x = draw_sortable(draw, queue)
        values, first, inverse, counts = np.unique(x.host, True, True, True, equal_nan=False)
        inverse = inverse.reshape(x.host.shape)
        for actual, expected in (
            (ht.unique_all(x.array), (values, first, inverse, counts)),
            (ht.unique_counts(x.array), (values, counts)),
            (ht.unique_inverse(x.array), (values, inverse)),
            ([ht.unique_values(x.array)], [values]),
        ):
            for pair in zip(actual, expected, strict=True):
                assert_matches(*pair)

    check_property(queue.sycl_device, body)


def test_isin_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, max_size=20_000))
        tests = draw(any_twin(queue, x.host.dtype.kind, max_size=300))
        invert = draw(st.booleans())
        expected = (x.host[..., None] == tests.host.ravel()).any(axis=-1) != invert
        assert_matches(ht.isin(x.array, tests.array, invert=invert), expected)

    check_property(queue.sycl_device, body)


def test_nonzero_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, min_rank=1))
        for pair in zip(ht.nonzero(x.array), np.nonzero(x.host), strict=True):
            assert_matches(*pair)

    check_property(queue.sycl_device, body)


@pytest.mark.never_sampled
def test_nan_sorts_last(on):
    column = on([[0.77], [0], [np.nan], [0.5], [0.85]], "f4")
    assert_matches(ht.sort(column, axis=0), np.float32([[0], [0.5], [0.77], [0.85], [np.nan]]))


def test_complex_nan_sorts_last(queue):
    for dtype in dtypes_on(queue.sycl_device, "c"):
        x = ht.asarray([complex(0, np.nan), 2 + 1j, 2, np.inf], dtype=dtype, sycl_queue=queue)
        assert_matches(ht.argsort(x), [2, 1, 3, 0])


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: ht.sort(x, axis=2), IndexError, "out of bounds"),
        (lambda x: ht.sort(x, kind="bubble"), ValueError, "kind must be"),
        (lambda x: ht.top_k(x, 7), ValueError, "from 0 to 6"),
        (lambda x: ht.searchsorted(x, x), ValueError, "must be a vector"),
        (lambda x: ht.searchsorted(x[0], x, side="top"), ValueError, "left right"),
        (lambda x: ht.searchsorted(x[0], x, sorter=x[0]), ValueError, "sorter must be integers"),
        (lambda x: ht.nonzero(x[0, 0]), ValueError, "with axes"),
    ],
)
def test_bad_arguments(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(ht.ones((2, 3), device="host"))
