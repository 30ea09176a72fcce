"""Joining, repeating and rearranging, against NumPy."""

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra.tensor as ht
from support import any_twin, assert_matches, axes_of, axis_of, broadcastable, check_property, twins

pytestmark = pytest.mark.sampled


def test_each_view_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, min_rank=1, max_size=2000))
        rank = x.host.ndim
        one, other, axes = draw(axis_of(rank)), draw(axis_of(rank)), draw(axes_of(rank))
        for view in (
            lambda xp, x: xp.flip(x, axis=axes),
            lambda xp, x: xp.moveaxis(x, one, other),
            lambda xp, x: xp.swapaxes(x, one, other),
            lambda xp, x: xp.expand_dims(x, axis=(one % rank, -1)),
            lambda xp, x: xp.squeeze(x),
        ):
            actual, expected = view(ht, x.array), view(np, x.host)
            assert_matches(actual, expected)
            assert actual.usm_data._pointer == x.buffer._pointer
        if x.host.shape[one] < 9:
            for pair in zip(
                ht.unstack(x.array, axis=one), np.unstack(x.host, axis=one), strict=True
            ):
                assert_matches(*pair)

    check_property(queue.sycl_device, body, weight=0.5)


def test_joining_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, min_rank=1, max_size=30_000))
        y = draw(any_twin(queue, shape=x.host.shape))
        axis = draw(axis_of(x.host.ndim))
        assert_matches(ht.stack([x.array, y.array], axis=axis), np.stack([x.host, y.host], axis))
        z = y.view((slice(None),) * (axis % x.host.ndim) + (slice(1, None),))
        axis = draw(st.sampled_from([axis, None]))
        assert_matches(
            ht.concat((x.array, z.array, x.array), axis=axis),
            np.concat((x.host, z.host, x.host), axis),
        )

    check_property(queue.sycl_device, body)


def test_roll_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue))
        axis, shift = draw(axes_of(x.host.ndim)), draw(st.integers(-300, 300))
        expected = np.roll(x.host, shift, axis) if x.host.ndim else x.host
        assert_matches(ht.roll(x.array, shift, axis=axis), expected)

    check_property(queue.sycl_device, body)


def test_repeating_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, min_rank=1, max_size=10_000))
        times = draw(st.lists(st.integers(0, 3), max_size=3))
        assert_matches(ht.tile(x.array, times), np.tile(x.host, times))
        axis = draw(st.none() | axis_of(x.host.ndim))
        length = x.host.size if axis is None else x.host.shape[axis]
        counts = draw(st.sampled_from([2, 0, [n % 4 for n in range(length)]]))
        assert_matches(ht.repeat(x.array, counts, axis=axis), np.repeat(x.host, counts, axis))

    check_property(queue.sycl_device, body)


def test_broadcasting_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, max_size=2000))
        y = draw(twins(queue, x.host.dtype, draw(broadcastable(x.host.shape))))
        assert ht.broadcast_shapes(y.host.shape, x.host.shape) == x.host.shape
        views = ht.broadcast_arrays(y.array, x.array)
        for pair in zip(views, np.broadcast_arrays(y.host, x.host), strict=True):
            assert_matches(*pair)

    check_property(queue.sycl_device, body, weight=0.25)


def test_methods(queue):
    host = np.arange(6, dtype="f4")
    x = ht.asarray(host, sycl_queue=queue)
    for use in (
        lambda x: x.reshape(2, 3).sum(0),
        lambda x: x.reshape((3, -1)).mean(axis=1, keepdims=True),
        lambda x: x.astype("i2").max(),
        lambda x: x.copy().min(axis=0),
    ):
        assert_matches(use(x), use(host))
    assert (x[2].item(), x.tolist(), x.__array_namespace__()) == (2.0, host.tolist(), ht)
    x.shape = (2, 3)
    assert_matches(x, host.reshape(2, 3))
    with pytest.raises(AttributeError, match="use reshape"):
        x.T.shape = 6


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: ht.concat([x, x.T]), ValueError, "cannot be joined"),
        (lambda x: ht.concat([]), ValueError, "at least one array"),
        (lambda x: ht.concat(x), TypeError, "a list or tuple"),
        (lambda x: ht.stack([x, x[0]]), ValueError, "cannot be stacked"),
        (lambda x: ht.squeeze(x, 0), ValueError, "its length is not 1"),
        (lambda x: ht.flip(x, axis=2), IndexError, "out of bounds"),
        (lambda x: ht.repeat(x, -1), ValueError, "repeated -1 times"),
        (lambda x: ht.repeat(x, [1, 2]), ValueError, "one number, or 6"),
        (lambda x: ht.repeat(x, 2**62), ValueError, "too big"),
        (lambda x: ht.tile(x, (2**40, 2**40)), (ValueError, MemoryError), "too big|bytes"),
        (lambda x: ht.expand_dims(x, tuple(range(63))), ValueError, "64"),
    ],
)
def test_bad_arguments(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(ht.ones((2, 3), device="host"))
