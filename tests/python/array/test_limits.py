"""The largest arrays that work, and the first that are refused."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import assert_matches

LONG = 2**31 + 8


def need(queue, gibibytes):
    device = queue.sycl_device
    if device.global_mem_size < gibibytes * 2**30 or device.max_mem_alloc_size < 2**32:
        pytest.skip("the device has too little memory")


@pytest.mark.unsanitized
@pytest.mark.level("full")
def test_more_than_two_to_the_31_elements_are_mapped_reduced_and_indexed(quick_queue):
    queue = quick_queue
    need(queue, 12)
    x = ht.zeros(LONG, dtype="i1", sycl_queue=queue)
    x[-1] = 1
    x += 2
    assert int(ht.argmax(x)) == LONG - 1
    assert_matches(x[ht.asarray([LONG - 1, 0], sycl_queue=queue)], np.int8([3, 2]))
    assert_matches(ht.nonzero(x == 3)[0], [LONG - 1])
    del x
    hetra.memory.release_cached()


@pytest.mark.level("full")
def test_more_than_two_to_the_31_elements_are_scanned_and_sorted(queue):
    need(queue, 64)
    x = ht.ones(LONG, dtype="i4", sycl_queue=queue)
    x[-1] = -5
    assert_matches(ht.cumulative_sum(x)[-2:], [LONG - 1, LONG - 6])
    x[3] = 9
    ordered = ht.sort(x)
    assert [int(ordered[i]) for i in (0, 1, -2, -1)] == [-5, 1, 1, 9]
    del x, ordered
    hetra.memory.release_cached()


def test_size_overflow_is_refused(queue):
    with pytest.raises(ValueError, match="too big"):
        ht.ones((2, 2, 5, 5581, 8681, 49477, 384773), sycl_queue=queue)


@pytest.mark.parametrize("shape", [(1,) * 63 + (3,), (2, *[1] * 61, 3, 2), (0, *[1] * 63)])
def test_functions_take_the_most_axes(shape):
    host = np.arange(np.prod(shape), dtype="f4").reshape(shape)
    x = ht.asarray(host, device="host")
    assert_matches(ht.tile(x, (2, 1, 3)), np.tile(host, (2, 1, 3)))
    for axis in (0, 5, -1):
        assert_matches(ht.repeat(x, 2, axis=axis), np.repeat(host, 2, axis))
    assert_matches(ht.median(x, 5, keepdims=True), host)


def test_an_array_has_at_most_64_axes():
    nested = 1.0
    for _ in range(64):
        nested = [nested]
    x = ht.asarray(nested, device="host")
    assert (x + x).shape == (1,) * 64
    endless = []
    endless.append(endless)
    for attempt in (
        lambda: ht.asarray([nested], device="host"),
        lambda: ht.asarray(endless, device="host"),
        lambda: ht.ones((1,) * 65, device="host"),
        lambda: ht.expand_dims(x, axis=0),
        lambda: ht.stack([x]),
        lambda: x[None],
    ):
        with pytest.raises((ValueError, IndexError), match="64"):
            attempt()
