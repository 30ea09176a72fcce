"""Index arrays and masks, against NumPy."""

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

import hetra.tensor as ht
from support import any_twin, assert_matches, axis_of, broadcastable, check_property, twins

pytestmark = pytest.mark.sampled


def draw_rng(draw):
    return np.random.default_rng(draw(st.integers(0, 1000)))


def draw_key(draw, shape, distinct):
    """A key with at least one array. With `distinct`, it names no element twice."""
    rng, key, axis = draw_rng(draw), [], 0
    count = min(draw(st.sampled_from([1, 3, 40])), *shape)
    has_mask = draw(st.booleans())
    lead = draw(st.integers(0, len(shape) - 1))
    while axis < len(shape):
        extent, taken = shape[axis], 1
        if axis == lead and has_mask:
            taken = draw(st.integers(0, len(shape) - axis))
            key.append(np.asarray(rng.random(shape[axis : axis + taken]) < 0.6))
            lead = -1
        elif axis == lead or (not has_mask and draw(st.booleans())):
            size = (count,) if distinct else draw(st.sampled_from([(count,), (2, 1)]))
            picks = rng.choice(extent, size, replace=not distinct)
            key.append(draw(st.sampled_from([picks, picks - extent, picks.astype("u4")])))
        else:
            key.append(draw(st.sampled_from([slice(None), slice(None, None, -2), 0, -1, None])))
            taken = key[-1] is not None
        axis += taken
    return tuple(key)


def on_device(draw, key, queue):
    if draw(st.integers(0, 3)) == 0:
        return key
    return tuple(ht.asarray(k, sycl_queue=queue) if isinstance(k, np.ndarray) else k for k in key)


def draw_filled(draw, queue, **limits):
    x = draw(any_twin(queue, min_rank=1, **limits))
    assume(x.host.size)
    return x


def test_reading_matches_numpy(queue):
    def body(draw):
        x = draw_filled(draw, queue)
        key = draw_key(draw, x.host.shape, distinct=False)
        assert_matches(x.array[on_device(draw, key, queue)], x.host[key])

    check_property(queue.sycl_device, body, weight=3)


def test_writing_matches_numpy(queue):
    def body(draw):
        x = draw_filled(draw, queue)
        key = draw_key(draw, x.host.shape, distinct=True)
        y = draw(twins(queue, x.host.dtype, draw(broadcastable(x.host[key].shape))))
        value, host_value = draw(st.sampled_from([(y.array, y.host), (y.host, y.host), (1, 1)]))
        x.array[on_device(draw, key, queue)] = value
        x.host[key] = host_value
        x.assert_buffers_match()

    check_property(queue.sycl_device, body, weight=2)


def test_take_with_put_matches_numpy(queue):
    def body(draw):
        x = draw_filled(draw, queue, max_size=20_000)
        axis, mode = draw(axis_of(x.host.ndim)), draw(st.sampled_from(["wrap", "clip"]))
        n = x.host.shape[axis]
        picks = draw_rng(draw).integers(-2 * n, 2 * n, 9)
        held = np.clip(picks, -n if mode == "wrap" else 0, n - 1)
        indices = ht.asarray(picks, sycl_queue=queue)
        assert_matches(ht.take(x.array, indices, axis=axis, mode=mode), np.take(x.host, held, axis))
        ht.put(x.array, indices, 1, axis=axis, mode=mode)
        np.moveaxis(x.host, axis, 0)[held] = 1
        x.assert_buffers_match()

    check_property(queue.sycl_device, body)


def test_along_an_axis_matches_numpy(queue):
    def body(draw):
        x = draw_filled(draw, queue)
        axis = draw(axis_of(x.host.ndim))
        order = np.argsort(draw_rng(draw).random(x.host.shape), axis)
        indices = ht.asarray(order, sycl_queue=queue)
        expected = np.take_along_axis(x.host, order, axis)
        assert_matches(ht.take_along_axis(x.array, indices, axis=axis), expected)
        ht.put_along_axis(x.array, indices, x.array, axis=axis)
        np.put_along_axis(x.host, order, x.host.copy(), axis)
        x.assert_buffers_match()

    check_property(queue.sycl_device, body)


def test_extract_with_place_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, max_size=400_000))
        mask = draw(twins(queue, np.dtype(bool), x.host.shape))
        assert_matches(ht.extract(mask.array, x.array), np.extract(mask.host, x.host))
        assert_matches(x.array[mask.array], x.host[mask.host])
        values = draw(twins(queue, x.host.dtype, (7,)))
        ht.place(x.array, mask.array, values.array)
        np.place(x.host, mask.host, values.host)
        x.assert_buffers_match()

    check_property(queue.sycl_device, body)


@pytest.mark.parametrize("size", [20, 3_000_000])
@pytest.mark.never_sampled
def test_the_last_of_repeated_indices_wins(size, queue):
    x, values = ht.zeros(7, dtype="i8", sycl_queue=queue), ht.arange(size, sycl_queue=queue)
    expected = np.roll(np.arange(size - 7, size), size % 7)
    x[values % 7] = values
    assert_matches(x, expected)
    ht.put(x, values % 7 - 7, -values)
    assert_matches(x, -expected)


PICKS = np.random.default_rng(0).integers(-5, 5, (40, 300))


@pytest.mark.parametrize(
    "key",
    [
        lambda picks: picks.T,
        lambda picks: picks[0, ::-1],
        lambda picks: (picks[:2].T, picks[2, :, None]),
        lambda picks: (slice(None), picks[0]),
        lambda picks: (picks[0], slice(None, None, -1), picks[1]),
    ],
    ids=["transposed", "rows", "pairs", "columns", "apart"],
)
@pytest.mark.never_sampled
def test_the_last_wins_in_c_order(key, quick_queue):
    host = np.zeros((5, 6, 50), "i4")
    x = ht.asarray(host, sycl_queue=quick_queue)
    shape = host[key(PICKS)].shape
    values = np.arange(np.prod(shape), dtype="i4").reshape(shape)
    contiguous = key(PICKS) if type(key(PICKS)) is tuple else np.ascontiguousarray(key(PICKS))
    host[contiguous] = values
    source = ht.asarray(values, order="F", sycl_queue=quick_queue)
    x[key(ht.asarray(PICKS, sycl_queue=quick_queue))] = source
    assert_matches(x, host)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.never_sampled
def test_the_last_wins_along_an_axis(axis, quick_queue):
    host = np.zeros((5, 300) if axis == 0 else (40, 5), "i8")
    values = np.arange(PICKS.size).reshape(PICKS.shape)
    x, picks, source = (ht.asarray(a, sycl_queue=quick_queue) for a in (host, PICKS, values))
    ht.put_along_axis(x, picks, source, axis=axis)
    np.put_along_axis(host, PICKS, values, axis)
    assert_matches(x, host)


def test_lists_and_bools_are_indices(queue):
    host = np.arange(6).reshape(2, 3)
    x = ht.asarray(host, sycl_queue=queue)
    for key in ([1, 0], [], [True, False], (..., [[0], [2]]), True, (0, False), range(2)):
        assert_matches(x[key], host[key])


@pytest.mark.parametrize("index", [3, -4, 2**31, -(2**63), np.uint64(2**64 - 1)])
def test_an_index_out_of_range_raises_and_writes_nothing(index, queue):
    x = ht.arange(3, sycl_queue=queue)
    indices = ht.asarray(np.array([index] * 2), sycl_queue=queue)
    with pytest.raises(IndexError, match=f"index {index} is out of bounds"):
        x[indices]
    with pytest.raises(IndexError, match=f"index {index} is out of bounds"):
        x[indices] = 7
    assert_matches(x, [0, 1, 2])
    assert int(ht.take(x, indices)[0]) == (2 if index > 0 else 0)


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ([0.5], "must be integers"),
        ([True] * 3, "does not match"),
        (([0, 1], [0, 1, 2]), "do not broadcast"),
        (([0], [0], [0]), "too many indices"),
        ((..., [0], ...), "one ellipsis"),
        ("0", "not str"),
    ],
)
def test_bad_keys(key, message):
    with pytest.raises(IndexError, match=message):
        ht.ones((2, 3), device="host")[key]


def test_inputs_may_be_dropped_while_take_runs(queue):
    host = np.arange(2**20, dtype="i4")
    result = ht.take(ht.asarray(host, sycl_queue=queue), ht.asarray(host[::-1], sycl_queue=queue))
    others = [ht.full(host.size, -1, dtype="i4", sycl_queue=queue) for _ in range(4)]
    assert_matches(result, host[::-1])
    assert all(int(ht.max(other)) == -1 for other in others)
