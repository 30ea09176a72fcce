"""The memory classes, the USM array interface, and memory shared between processes."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra.memory import IPCMemoryHandle, MemoryUSMDevice, MemoryUSMShared, as_usm_memory
from support import TEST_DATA, assert_matches, memory_of, run_python

pytestmark = pytest.mark.every_device


def described(x, **changes):
    """Another library's object that describes `x`."""
    return SimpleNamespace(
        __sycl_usm_array_interface__={**x.__sycl_usm_array_interface__, **changes}, base=x
    )


@pytest.mark.parametrize("alignment", [0, 8, 4096, 2**21])
def test_memory_is_aligned_and_holds_bytes(queue, usm_types, alignment):
    data = np.random.default_rng(0).bytes(1000)
    for kind in usm_types:
        memory = memory_of(kind, 1000, queue, alignment=alignment)
        memory.copy_from_host(data)
        assert memory._pointer % max(alignment, 64) == 0
        assert (len(memory), memory.get_usm_type(), memory.sycl_queue) == (1000, kind, queue)
        assert bytes(memory) == memory.copy_to_host().tobytes() == data
        view = ht.usm_ndarray((10,), "u2", buffer=memory, offset=490)
        assert_matches(view, np.frombuffer(data, "u2")[490:])
        with pytest.raises(ValueError, match="does not fit"):
            ht.usm_ndarray((11,), "u2", buffer=memory, offset=490)


def test_impossible_allocations_are_refused(queue):
    for size, alignment in [(8, 3), (2**62, 0), (8, 2**62)]:
        with pytest.raises(hetra.memory.USMAllocationError):
            MemoryUSMDevice(size, alignment=alignment, queue=queue)
    with pytest.raises(ValueError, match="positive"):
        MemoryUSMDevice(0, queue=queue)


def test_a_buffer_shows_the_finished_work(queue, usm_types):
    for kind in usm_types:
        x = ht.zeros(2**22, dtype="i4", usm_type=kind, sycl_queue=queue)
        for _ in range(5):
            x += 1
        if kind == "device":
            with pytest.raises(TypeError):
                memoryview(x.usm_data)
            continue
        view = np.frombuffer(x.usm_data, "i4")
        assert view[-1] == 5
        view[0] = 9
        assert int(x[0]) == 9


def test_the_interface_gives_the_bytes_that_a_view_spans(queue):
    x = ht.reshape(ht.arange(20, dtype="i2", sycl_queue=queue), (4, 5))[1:3, ::-2]
    for syclobj in (
        queue,
        queue.sycl_context,
        queue._get_capsule(),
        queue.sycl_device.filter_string,
    ):
        source = described(x, syclobj=syclobj)
        memory = as_usm_memory(source)
        assert (type(memory), memory.reference_obj) == (MemoryUSMDevice, source)
        assert memory.copy_to_host().view("i2").tolist() == list(range(5, 15))
    with pytest.raises(ValueError, match="copy=True"):
        MemoryUSMShared(x)


@pytest.mark.parametrize(
    "change",
    [
        {"data": (64, False)},
        {"data": None},
        {"shape": (11,)},
        {"strides": (-1,)},
        {"offset": 2**63 - 1},
        {"typestr": "|O"},
        {"typestr": None},
        {"version": 2},
        {"syclobj": 1},
    ],
)
def test_an_interface_that_leads_outside_is_refused(change):
    with pytest.raises(ValueError, match="__sycl_usm_array_interface__"):
        as_usm_memory(described(ht.ones(10, device="host"), **change))


def test_memory_is_unknown_to_another_context(queue):
    memory = MemoryUSMDevice(8, queue=queue)
    other = hetra.SyclContext([queue.sycl_device])
    assert (memory.get_usm_type(queue), memory.get_usm_type(other)) == ("device", "unknown")
    with pytest.raises(ValueError, match="context"):
        as_usm_memory(described(memory, syclobj=other))


def test_memory_pickles(queue, usm_types):
    for kind in usm_types:
        for size in (0, 3):
            memory = as_usm_memory(ht.arange(size, dtype="u1", usm_type=kind, sycl_queue=queue))
            back = pickle.loads(pickle.dumps(memory))
            assert (type(back), back.sycl_queue) == (type(memory), queue)
            assert back.tobytes() == bytes(range(size))


def test_a_pickle_of_format_1_opens_without_its_device():
    stored = (TEST_DATA / "memory-format-1.pickle").read_bytes()
    with pytest.warns(UserWarning, match="there is no cuda:gpu:99"):
        memory = pickle.loads(stored)
    assert (type(memory), memory.tobytes()) == (MemoryUSMDevice, b"hetra")


OTHER_PROCESS = """
import sys, hetra, hetra.tensor as ht
from hetra.memory import IPCMemoryHandle
memory = IPCMemoryHandle.open(bytes.fromhex(sys.argv[1]), hetra.SyclDevice(sys.argv[2]), 400)
x = ht.usm_ndarray((100,), "i4", buffer=memory)
IPCMemoryHandle.close_mapping(memory)
x *= 2
print(memory.is_closed, int(ht.sum(x)))
"""


def test_another_process_maps_device_memory(device, queue):
    x = ht.arange(200, dtype="i4", sycl_queue=queue)
    if not device.has_aspect_ext_oneapi_ipc_memory:
        with pytest.raises(RuntimeError, match="between processes"):
            IPCMemoryHandle(x.usm_data)
        return
    handle = IPCMemoryHandle(as_usm_memory(x[100:])).to_bytes()
    assert run_python(OTHER_PROCESS, handle.hex(), device.filter_string) == "True 29900"
    assert_matches(x, np.arange(200, dtype="i4") * np.repeat(np.int32([1, 2]), 100))

    here = IPCMemoryHandle.open(handle, device, 4)
    assert here.copy_to_host().view("i4") == 200
    IPCMemoryHandle.close_mapping(here)
    with pytest.raises(ValueError, match="closed"):
        here.tobytes()
    with pytest.raises(ValueError, match="do not fit"):
        IPCMemoryHandle.open(handle, device, 401)
    with pytest.raises(RuntimeError, match="not a whole IPC handle"):
        IPCMemoryHandle.open(handle[:-1], device, 4)
