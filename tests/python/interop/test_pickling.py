"""Pickles and copies of arrays, devices and queues."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
from hetra import _pickling
from slow_kernel import SIZE, add_one_late
from support import TEST_DATA, any_twin, assert_matches, check_property, run_python

pytestmark = pytest.mark.sampled


def out_of_band(x):
    buffers = []
    return pickle.dumps(x, 5, buffer_callback=buffers.append), buffers


def test_any_array_comes_back(queue):
    def body(draw):
        x = draw(any_twin(queue, max_size=3000))
        back = pickle.loads(pickle.dumps(x.array, draw(st.integers(2, 5))))
        assert_matches(back, x.host)
        assert (back.sycl_queue, back.flags.writable) == (queue, True)

    check_property(queue.sycl_device, body)


def test_it_keeps_its_kind_and_order_and_gets_the_cached_queue(device, queue, usm_types):
    own = hetra.SyclQueue(device)
    for kind in usm_types:
        x = ht.ones((2, 3), dtype="f4", order="F", usm_type=kind, sycl_queue=own)
        x.flags.writable = False
        back, its_queue, its_device = pickle.loads(pickle.dumps((x, own, x.device)))
        assert (back.usm_type, back.strides, back.flags.writable) == (kind, (1, 2), True)
        assert back.sycl_queue is its_queue is its_device.sycl_queue is queue


def test_the_elements_go_out_of_band_after_the_work_in_flight(queue):
    x = ht.zeros(SIZE, dtype="i4", sycl_queue=queue)
    add_one_late(x, x)
    data, (buffer,) = out_of_band(x)
    assert len(data) < 200
    assert np.frombuffer(buffer, "i4").tolist() == [1] * SIZE
    if queue.sycl_device.is_cpu:
        assert np.frombuffer(buffer, "i4").ctypes.data == x._pointer
    assert pickle.loads(data, buffers=[buffer]).tolist() == [1] * SIZE


def test_the_host_takes_over_a_buffer_that_it_can_write():
    data, (buffer,) = out_of_band(ht.arange(4, device="host"))
    received = np.array(buffer.raw())
    assert pickle.loads(data, buffers=[received])._pointer == received.ctypes.data
    for unfit in (bytes(received), memoryview(bytearray(b"." + bytes(received)))[1:]):
        back = pickle.loads(data, buffers=[unfit])
        back += 1
        assert (back.tolist(), bytes(unfit)) == ([1, 2, 3, 4], bytes(received))


@pytest.mark.every_device
def test_devices_and_queues(device):
    assert pickle.loads(pickle.dumps(device)) == device
    timed = pickle.loads(pickle.dumps(hetra.SyclQueue(device, property="enable_profiling")))
    assert (timed.sycl_device, timed.has_enable_profiling) == (device, True)


def test_a_sub_device_is_refused_but_its_arrays_go_to_its_root():
    host = hetra.SyclDevice("host")
    if host.max_compute_units < 2:
        pytest.skip("the host has one core")
    queue = hetra.SyclQueue(host.create_sub_devices(partition=1)[0])
    with pytest.raises(TypeError, match="pickle its parent"):
        pickle.dumps(queue)
    assert pickle.loads(pickle.dumps(ht.ones(1, sycl_queue=queue))).sycl_device == host


def test_a_copy_stays_on_its_queue(device):
    own = hetra.SyclQueue(device)
    x = ht.arange(3, sycl_queue=own)
    for duplicate in (copy.copy, copy.deepcopy):
        y = duplicate(x)
        y += x
        assert (x.tolist(), y.tolist()) == ([0, 1, 2], [0, 2, 4])
        assert (duplicate(own), duplicate(x.device), duplicate(device)) == (own, x.device, device)


def test_a_pickle_of_format_1_opens_without_its_device():
    stored = (TEST_DATA / "array-format-1.pickle").read_bytes()
    with pytest.warns(UserWarning, match="there is no cuda:gpu:99"):
        x, array_device, queue, device = pickle.loads(stored)
    assert_matches(x, np.float32([[0, 1, 2], [3, 4, 5]]).T)
    assert (x.device, x.sycl_queue, x.sycl_device) == (array_device, queue, device)
    assert device == hetra.SyclDevice()


def test_float64_goes_to_the_host_if_the_device_lacks_it(device):
    if device.backend == hetra.backend_type.host or not device.has_aspect_fp64:
        pytest.skip("float64 cannot be taken from this device")
    code = """
import pickle, sys, warnings
with warnings.catch_warnings(record=True) as caught:
    x = pickle.loads(bytes.fromhex(sys.argv[1]))
print(x.item(), x.sycl_device.filter_string, caught[0].message)
"""
    stored = pickle.dumps(ht.asarray(0.1, device=device))
    output = run_python(code, stored.hex(), HETRA_DISABLE_FP64="1")
    assert output.startswith("0.1 host:cpu:0")
    assert "has no float64" in output


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (0, 2, "a newer hetra"),
        (1, b"short", "damaged"),
        (3, (5,), "damaged"),
        (3, (-4,), "negative"),
        (3, (2**62, 2**62), "too big"),
        (6, "remote", "usm_type"),
    ],
)
def test_a_damaged_pickle(place, value, message):
    fields = list(_pickling.reduce_array(ht.arange(4, device="host"), 4)[1])
    fields[place] = value
    with pytest.raises(ValueError, match=message):
        _pickling.restore_array(*fields)
