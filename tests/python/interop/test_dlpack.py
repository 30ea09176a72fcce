"""Exchange through DLPack."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra.tensor as ht
from support import any_twin, assert_matches, check_property

pytestmark = pytest.mark.sampled


def test_round_trip_through_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, max_size=3000))
        np.testing.assert_array_equal(np.from_dlpack(x.array, device="cpu"), x.host, strict=True)
        copy = draw(st.sampled_from([None, True]))
        assert_matches(ht.from_dlpack(x.host, device=queue, copy=copy), x.host)

    check_property(queue.sycl_device, body)


def test_memory_that_the_host_can_read_is_lent(queue, usm_types):
    for usm_type in usm_types:
        x = ht.reshape(ht.arange(120, usm_type=usm_type, sycl_queue=queue), (10, 12))[::2, ::-2]
        again = ht.from_dlpack(x)
        assert (again._pointer, again.sycl_queue, again.usm_type) == (x._pointer, queue, usm_type)
        if x.__dlpack_device__() != (ht.DLDeviceType.kDLCPU, 0):
            assert usm_type == "device"
            with pytest.raises(BufferError, match="copy=False"):
                np.from_dlpack(x, device="cpu", copy=False)
            continue
        host = np.from_dlpack(x)
        assert (host.shape, list(host[0])) == ((5, 6), [11, 9, 7, 5, 3, 1])
        host[0, 0] = -1
        assert int(x[0, 0]) == -1


def test_numpy_memory_is_borrowed_for_as_long_as_it_is_used():
    host = np.arange(120).reshape(10, 12).copy()
    x, alive = ht.from_dlpack(host[::2, ::-2]), weakref.ref(host)
    x[0, 0] = -1
    assert host[0, 11] == -1
    del host
    assert x[0].tolist() == [-1, 9, 7, 5, 3, 1]
    queue = x.sycl_queue
    del x
    queue.wait()
    gc.collect()
    assert alive() is None


def test_read_only_stays_read_only():
    host = np.arange(3)
    host.flags.writeable = False
    x = ht.from_dlpack(host)
    assert not x.flags.writable
    assert not np.from_dlpack(x).flags.writeable
    assert ht.from_dlpack(host, copy=True).flags.writable
    with pytest.raises(BufferError, match="read-only"):
        x.__dlpack__()


def test_unaligned_memory_is_copied():
    host = np.frombuffer(bytearray(17), "f8", offset=1)
    host[:] = 1, 2
    assert ht.from_dlpack(host).tolist() == [1, 2]
    with pytest.raises(ValueError, match="not aligned"):
        ht.from_dlpack(host, copy=False)


def test_a_producer_from_before_version_1():
    class Old:
        capsule = np.arange(3).__dlpack__()

        def __dlpack__(self, stream=None):
            return self.capsule

        def __dlpack_device__(self):
            return 1, 0

    assert ht.from_dlpack(Old()).tolist() == [0, 1, 2]
    with pytest.raises(BufferError, match="has been used"):
        ht.from_dlpack(Old())
    with pytest.raises(TypeError, match="__dlpack__"):
        ht.from_dlpack([1])


@pytest.mark.every_device
def test_device_numbers(device):
    assert ht.dldevice_to_sycl_device(ht.sycl_device_to_dldevice(device)) == device
    with pytest.raises(ValueError, match="no device"):
        ht.dldevice_to_sycl_device((ht.DLDeviceType.kDLOneAPI, 0))


@pytest.mark.parametrize("error", [BufferError, ValueError])
def test_an_absent_device_is_both_errors(error):
    with pytest.raises(error, match="no device"):
        ht.ones(2, device="host").__dlpack__(dl_device=(2, 99))
