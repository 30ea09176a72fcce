"""Compute follows data."""

import itertools
import operator

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra.utils import ExecutionPlacementError, get_coerced_usm_type, get_execution_queue
from support import DEVICES, assert_matches


def test_a_device_stands_for_one_cached_queue(device):
    x, y = ht.empty(1, device=device.filter_string), ht.empty(1, device=device)
    assert x.sycl_queue is y.sycl_queue
    assert x.sycl_queue is hetra.get_device_cached_queue((x.sycl_context, device))
    assert (x.device, x.sycl_device) == (ht.Device.create_device(device), device)
    assert len({x.device, y.device, x.sycl_queue}) == 1


def test_results_stay_on_the_inputs_queue(device):
    queue = hetra.SyclQueue(device)
    x = ht.ones(3, dtype="f4", sycl_queue=queue)
    for result in (
        x + x,
        x[1:],
        ht.sum(x),
        ht.zeros_like(x),
        ht.full(3, x),
        ht.empty(1, device=x.device),
    ):
        assert result.sycl_queue is queue


@pytest.mark.parametrize(
    "mix",
    [
        operator.add,
        operator.iadd,
        lambda x, y: ht.abs(x, out=y),
        lambda x, y: ht.where(x, 1, y),
        lambda x, y: ht.sum(x, axis=(), out=y),
        lambda x, y: operator.setitem(x, ..., y),
        ht.meshgrid,
    ],
)
def test_two_queues_do_not_mix(mix, device):
    x, y = (ht.ones(3, dtype="f4", sycl_queue=hetra.SyclQueue(device)) for _ in range(2))
    with pytest.raises(ExecutionPlacementError, match="to_device") as error:
        mix(x, y)
    for operand in (x, y):
        assert repr(operand.sycl_queue).partition(": ")[2].rstrip(">") in str(error.value)


def test_numpy_arrays_are_not_copied_unasked():
    x = ht.ones(3, device="host")
    for attempt in (lambda: x + np.ones(3), lambda: np.ones(3) + x, lambda: ht.add(1, 2)):
        with pytest.raises(ExecutionPlacementError, match="asarray"):
            attempt()


def test_device_and_queue_must_agree():
    with pytest.raises(TypeError, match="pass only one"):
        ht.ones(1, device="host", sycl_queue=hetra.SyclQueue("host"))


def test_result_gets_the_coerced_kind_of_memory(queue, usm_types):
    for kinds in itertools.product(usm_types, repeat=2):
        x, y = (ht.ones(3, dtype="f4", usm_type=kind, sycl_queue=queue) for kind in kinds)
        assert (x + y).usm_type == get_coerced_usm_type(kinds)
        assert ht.sum(x).usm_type == x.usm_type
        assert_matches(x + y, np.float32([2, 2, 2]))


def test_get_coerced_usm_type():
    assert get_coerced_usm_type(["host", "device", "shared"]) == "device"
    assert get_coerced_usm_type(("host", "shared")) == "shared"
    assert get_coerced_usm_type([]) is get_coerced_usm_type(["host", "other"]) is None
    with pytest.raises(TypeError, match="list or tuple"):
        get_coerced_usm_type("host")


def test_get_execution_queue():
    queue = hetra.SyclQueue("host")
    assert get_execution_queue([queue, hetra.SyclQueue(queue)]) is queue
    for queues in ([], [queue, None], [queue, hetra.SyclQueue("host")]):
        assert get_execution_queue(queues) is None
    with pytest.raises(TypeError, match="list or tuple"):
        get_execution_queue({queue})


def test_to_device_shares_memory_within_a_context(device):
    x = ht.zeros(4, dtype="i4", device=device)
    other = hetra.SyclQueue(device)
    y = x.to_device(other, stream=other)
    y[1] = 5
    assert y.sycl_queue is other
    assert y._pointer == x._pointer
    assert_matches(x, np.int32([0, 5, 0, 0]))


@pytest.mark.parametrize("target", DEVICES, ids=lambda device: device.filter_string)
def test_to_device_copies_between_contexts(device, usm_types, target):
    host = np.arange(6000, dtype=np.int32).reshape(60, 100)
    queue = hetra.SyclQueue(hetra.SyclContext([target]), target)
    for kind in usm_types:
        x = ht.asarray(host, device=device, usm_type=kind)
        if not getattr(target, f"has_aspect_usm_{kind}_allocations"):
            with pytest.raises(hetra.memory.USMAllocationError, match=f"no {kind} memory"):
                x.to_device(queue)
            continue
        moved = [x.to_device(queue), x[::-2, 3:].T.to_device(queue), x[:0].to_device(queue)]
        x[...] = 0
        for y, expected in zip(moved, [host, host[::-2, 3:].T, host[:0]], strict=True):
            assert (y.sycl_queue, y.usm_type) == (queue, kind)
            assert_matches(y, expected)


def slowly(x):
    """Queue enough work that the device is still busy when the caller goes on."""
    for _ in range(30):
        x += 1
    return x


def test_uses_of_one_array_on_two_queues_are_ordered(device):
    x = ht.zeros(2**22, dtype="i4", sycl_queue=hetra.SyclQueue(device))
    y = x.to_device(hetra.SyclQueue(device))
    for _ in range(2):
        slowly(x)
        slowly(y)
    assert int(ht.min(x)) == int(ht.max(y)) == 120


def test_memory_is_not_reused_while_work_on_it_is_queued(device):
    first, second = hetra.SyclQueue(device), hetra.SyclQueue(device)
    x = ht.zeros(2**22, dtype="i4", sycl_queue=first)
    result = slowly(x.to_device(second)) + 1
    del x
    for queue in (first, second):
        ht.full(2**22, -1, dtype="i4", sycl_queue=queue)
    del first
    assert int(ht.min(result)) == int(ht.max(result)) == 31
