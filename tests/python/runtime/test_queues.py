"""Queues, events, their commands on memory, and timing."""

import gc
import itertools
import weakref

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra.memory import MemoryUSMDevice
from support import DEVICES, memory_of

pytestmark = pytest.mark.every_device

other_devices = pytest.mark.parametrize("other", DEVICES, ids=lambda device: device.filter_string)


def keep_busy(queue):
    """Give the queue a few milliseconds of work, and return the array that it counts to 10 in."""
    x = ht.zeros(2**22, dtype="i4", sycl_queue=queue)
    for _ in range(10):
        x += 1
    return x


def test_queues_are_equal_only_as_copies(device):
    first, second = hetra.SyclQueue(device), hetra.SyclQueue(device.filter_string)
    assert first != second
    assert first.sycl_context == second.sycl_context == hetra.SyclContext(device)
    copies = {first, hetra.SyclQueue(first), hetra.SyclQueue(first._get_capsule())}
    assert copies == {first}


def test_queue_properties(device):
    plain = hetra.SyclQueue(device)
    both = hetra.SyclQueue(device, property=["in_order", "enable_profiling"])
    assert (plain.is_in_order, plain.has_enable_profiling) == (False, False)
    assert (both.is_in_order, both.has_enable_profiling) == (True, True)
    with pytest.raises(ValueError, match="property"):
        hetra.SyclQueue(device, property="fast")


@other_devices
def test_a_barrier_follows_events_of_any_back_end(queue, other):
    keep_busy(queue)
    first = queue.submit_barrier()
    second = hetra.SyclQueue(other).submit_barrier([first, hetra.SyclEvent()])
    hetra.SyclEvent.wait_for([second])
    assert first.execution_status == second.execution_status == hetra.event_status_type.complete
    assert (first.backend, second.backend) == (queue.backend, other.backend)
    assert second.get_wait_list() == [first, hetra.SyclEvent()]


def test_a_long_chain_of_events_can_be_dropped():
    queue = hetra.SyclQueue("host")
    event = queue.submit_barrier()
    for _ in range(300_000):
        event = queue.submit_barrier([event])
    assert event.get_wait_list()[0].get_wait_list() == []


@other_devices
def test_any_queue_copies_between_any_memory(queue, usm_types, other):
    elsewhere = hetra.SyclQueue(hetra.SyclContext([other]), other)
    for kind, on in itertools.product(usm_types, (queue, elsewhere, hetra.SyclQueue("host"))):
        source = keep_busy(elsewhere)
        target = memory_of(kind, source.nbytes, queue)
        on.memcpy_async(target, source, source.nbytes)
        source += 1
        assert np.all(target.copy_to_host().view("i4") == 10)


def test_a_copy_may_overlap(queue):
    x = ht.arange(100_000, dtype="i4", sycl_queue=queue)
    queue.copy(x[1:], x, 99_999, dtype="i4")
    np.testing.assert_array_equal(ht.asnumpy(x), np.maximum(np.arange(100_000) - 1, 0))


def test_a_bad_copy_writes_nothing(queue):
    memory = MemoryUSMDevice(16, queue=queue)
    memory.memset(7)
    frozen = ht.zeros(16, dtype="u1", sycl_queue=queue)
    frozen.flags.writable = False
    for error, arguments in [
        (ValueError, (memory, bytes(32), 32)),
        (ValueError, (memory, bytes(8), 16)),
        (ValueError, (memory, bytes(16), -1)),
        (ValueError, (memory, np.zeros(32, "u1")[::2], 16)),
        (ValueError, (memory, frozen[::2], 8)),
        (ValueError, (frozen, memory, 16)),
        (BufferError, (bytes(16), memory, 16)),
        (TypeError, (np.empty(2, object), memory, 16)),
        (TypeError, (memory, [0] * 16, 16)),
    ]:
        with pytest.raises(error):
            queue.memcpy(*arguments)
    assert memory.tobytes() == b"\7" * 16


def test_an_asynchronous_copy_keeps_its_buffers_until_it_ends(queue):
    x = keep_busy(queue)
    data = np.arange(x.size, dtype="i4")
    alive = weakref.ref(data)
    event = queue.memcpy_async(x, data, x.nbytes)
    del data
    others = [np.full(x.size, -1, "i4") for _ in range(3)]
    event.wait()
    gc.collect()
    assert alive() is None
    np.testing.assert_array_equal(ht.asnumpy(x), np.arange(others[0].size))


def test_memset_and_hints(queue, usm_types):
    for kind in usm_types:
        memory = memory_of(kind, 1001, queue)
        first = queue.memset_async(memory, -1)
        hetra.SyclQueue(queue.sycl_device).memset_async(memory, 300, 10, [first])
        queue.prefetch(memory)
        queue.mem_advise(memory, 1001, 0)
        assert memory.tobytes() == bytes([44]) * 10 + b"\xff" * 991
    with pytest.raises(ValueError, match="context"):
        hetra.SyclQueue(hetra.SyclContext([queue.sycl_device]), queue.sycl_device).memset(memory, 0)


def test_events_of_a_profiling_queue_have_times(device):
    queue = hetra.SyclQueue(device, property="enable_profiling")
    source, target = (MemoryUSMDevice(2**24, queue=queue) for _ in range(2))
    events = [queue.memset_async(source, 1), queue.memcpy_async(target, source, 2**24)]
    for event in events:
        assert event.profiling_info_submit <= event.profiling_info_start < event.profiling_info_end
    assert events[0].profiling_info_end <= events[1].profiling_info_start
    with pytest.raises(ValueError, match="enable_profiling"):
        _ = hetra.SyclQueue(device).submit_barrier().profiling_info_end


def test_a_timer_adds_up_its_blocks(device):
    queue = hetra.SyclQueue(device, property="enable_profiling")
    timer = hetra.SyclTimer(host_timer=itertools.count().__next__, time_scale=10)
    totals = [timer.dt]
    for _ in range(2):
        with timer(queue):
            keep_busy(queue)
        totals.append(timer.dt)
    assert [total.host_dt for total in totals] == [0, 10, 20]
    assert 0 == totals[0].device_dt < totals[1].device_dt < totals[2].device_dt
    with pytest.raises(ValueError, match="enable_profiling"):
        timer(hetra.SyclQueue(device))


def test_the_order_manager_orders_an_extension_with_arrays(queue):
    order = hetra.utils.SequentialOrderManager[queue]
    keep_busy(queue)
    (before,) = order.submitted_events
    own = hetra.SyclQueue(queue.sycl_device)
    own.submit_barrier([before])
    keep_busy(own)
    done = own.submit_barrier()
    order.add_event_pair([], done)
    order.wait()
    assert before.execution_status == done.execution_status == hetra.event_status_type.complete
