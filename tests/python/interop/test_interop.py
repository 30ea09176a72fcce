"""Exchange through the buffer protocol and the drivers' handles. DLPack has its own tests."""

import gc
import hashlib
import io
import struct
import weakref

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
import slow_kernel
from slow_kernel import SIZE, add_one_late
from support import any_twin, check_property, dtypes_on

pytestmark = pytest.mark.sampled


@pytest.fixture
def readable(device, usm_types):
    """The kinds of memory that the host can read."""
    kinds = [kind for kind in usm_types if kind != "device" or device.is_cpu]
    if not kinds:
        pytest.skip("the host can read none of this device's memory")
    return kinds


def test_numpy_views_any_layout(queue):
    def body(draw):
        x = draw(any_twin(queue, max_size=3000))
        if not queue.sycl_device.is_cpu:
            with pytest.raises(TypeError, match="asnumpy"):
                np.asarray(x.array)
            with pytest.raises(BufferError, match="asnumpy"):
                memoryview(x.array)
            return
        view = np.asarray(x.array)
        np.testing.assert_array_equal(view, x.host, strict=True)
        assert view.size == 0 or view.ctypes.data == x.array._pointer
        assert bytes(memoryview(x.array)) == x.host.tobytes()

    check_property(queue.sycl_device, body)


def test_the_formats_are_numpys(queue, readable):
    for dtype in dtypes_on(queue.sycl_device):
        x = ht.empty((2, 3), dtype=dtype, usm_type=readable[0], sycl_queue=queue)
        assert memoryview(x).format == memoryview(np.empty(1, dtype)).format


def test_a_view_writes_through_and_keeps_the_memory(queue, readable):
    for kind in readable:
        x = ht.arange(6, dtype="i4", usm_type=kind, sycl_queue=queue)
        view, copy = np.asarray(x), np.array(x)
        raw = memoryview(x)
        view[0], copy[1] = -1, -2
        x.shape = (2, 3)
        assert (x.tolist(), raw.shape) == ([[-1, 1, 2], [3, 4, 5]], (6,))
        assert x.__array__("f4").dtype == "f4"
        del x
        ht.zeros(6, dtype="i4", usm_type=kind, sycl_queue=queue).sycl_queue.wait()
        assert view.tolist() == raw.tolist() == [-1, 1, 2, 3, 4, 5]


def test_a_buffer_is_refused_where_it_would_be_misused():
    x = ht.reshape(ht.arange(6, dtype="u1", device="host"), (2, 3))
    assert hashlib.sha1(x).digest() == hashlib.sha1(bytes(range(6))).digest()
    with pytest.raises(BufferError, match="not contiguous"):
        hashlib.sha1(x.T)
    io.BytesIO(b"\x09").readinto(x)
    assert struct.unpack_from("2B", x) == (9, 1)
    x.flags.writable = False
    assert not np.asarray(x).flags.writeable
    with pytest.raises(TypeError, match="read-write"):
        io.BytesIO(b"\x07").readinto(x)


@pytest.mark.parametrize("take", [np.asarray, np.from_dlpack, memoryview])
def test_the_host_sees_the_work_in_flight(queue, readable, take):
    x = ht.zeros(SIZE, dtype="i4", usm_type=readable[0], sycl_queue=queue)
    add_one_late(x, x)
    assert take(x).tolist() == [1] * SIZE
    # Also what another queue does to the memory.
    elsewhere = x.to_device(hetra.SyclQueue(queue.sycl_device))
    add_one_late(elsewhere, elsewhere)
    assert take(x).tolist() == [2] * SIZE


def test_only_cuda_has_its_protocols(queue):
    is_cuda = queue.backend == hetra.backend_type.cuda
    assert hasattr(ht.empty(1, sycl_queue=queue), "__cuda_array_interface__") == is_cuda
    assert hasattr(queue, "__cuda_stream__") == is_cuda


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "too new"),
        ({"mask": object()}, "mask"),
        ({"data": 1}, "an address and"),
        ({"typestr": ">f4"}, "byte order"),
        ({"strides": (6,)}, "whole elements"),
        ({"stream": 0}, "not a CUDA stream"),
        ({"shape": "2"}, "shape"),
        ({}, "no CUDA device|no GPU"),
    ],
)
def test_a_bad_cuda_array_interface(change, message):
    host = np.ones(2, "f4")
    fields = {"version": 3, "data": (host.ctypes.data, False), "typestr": "<f4", "shape": (2,)}
    described = type("Described", (), {"__cuda_array_interface__": fields | change})()
    with pytest.raises(ValueError, match=f"__cuda_array_interface__.*({message})"):
        ht.asarray(described)


def test_memory_of_an_unknown_kind_is_copied_if_a_device_is_named(queue):
    class Remote:
        def __dlpack_device__(self):
            return ht.DLDeviceType.kDLROCM, 0

        def __dlpack__(self, *, stream, max_version, dl_device):
            assert (stream, dl_device) == (None, (ht.DLDeviceType.kDLCPU, 0))
            return np.arange(3).__dlpack__(max_version=max_version)

    x = ht.from_dlpack(Remote(), device=queue)
    assert (x.tolist(), x.sycl_queue) == ([0, 1, 2], queue)
    for options in ({}, {"device": queue, "copy": False}):
        with pytest.raises(BufferError, match="pass device="):
            ht.from_dlpack(Remote(), **options)


def test_a_native_handle_leads_back(queue):
    device, context = queue.sycl_device, queue.sycl_context
    if queue.backend == hetra.backend_type.host:
        assert (queue.native(), context.native()) == (0, 0)
        return
    assert hetra.SyclDevice.from_native(queue.backend, device.native()) == device
    assert hetra.SyclContext.from_native(queue.backend, context.native()) == context
    assert hetra.SyclQueue.from_native(context, queue.native()).native() == queue.native()
    with pytest.raises(ValueError, match="negative"):
        hetra.SyclQueue.from_native(context, -1)


@pytest.mark.filterwarnings("ignore:Non-empty compiler output")
class TestPyOpenCl:
    @pytest.fixture
    def cl(self, device):
        cl = pytest.importorskip("pyopencl")
        if device.backend != hetra.backend_type.opencl:
            pytest.skip("not an OpenCL device")
        return cl

    @staticmethod
    def pointer_to(cl, x):
        fields = {"data": (x._pointer, False), "shape": x.shape, "typestr": "<i4", "version": 3}
        return cl.SVM(np.asarray(type("Pointer", (), {"__array_interface__": fields})()))

    @staticmethod
    def add_one_late(cl, on, pointer, **options):
        kernel = cl.Program(on.context, slow_kernel.OPENCL).build(cache_dir=False).late
        return kernel(on, (1,), None, pointer, pointer, np.int32(slow_kernel.ROUNDS), **options)

    def test_it_takes_turns_on_an_array(self, cl, queue):
        theirs = cl.CommandQueue(cl.Context.from_int_ptr(queue.sycl_context.native()))
        x = ht.zeros(SIZE, dtype="i4", sycl_queue=queue)
        first = add_one_late(x, x)
        second = self.add_one_late(
            cl, theirs, self.pointer_to(cl, x), wait_for=[cl.Event.from_int_ptr(first.native())]
        )
        queue.submit_barrier([hetra.SyclEvent.from_native(queue.sycl_context, second.int_ptr)])
        assert (x + 1).tolist() == [3] * SIZE

    def test_hetra_works_on_its_queue_and_memory(self, cl, device):
        context = cl.Context([cl.Device.from_int_ptr(device.native())])
        theirs = cl.CommandQueue(context)
        ours = hetra.SyclQueue.from_native(
            hetra.SyclContext.from_native("opencl", context.int_ptr), theirs.int_ptr
        )
        data = cl.csvm_empty(context, SIZE, np.int32)
        memory = hetra.memory.from_native(ours, data.ctypes.data, data.nbytes, "device", owner=data)
        x = ht.usm_ndarray(SIZE, "i4", buffer=memory)
        x[...] = 5
        self.add_one_late(cl, theirs, cl.SVM(data))
        alive = weakref.ref(data)
        del data, memory
        assert (x + 1).tolist() == [7] * SIZE
        assert alive() is not None
        del x
        ours.wait()
        gc.collect()
        assert alive() is None
