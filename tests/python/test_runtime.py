"""Devices, contexts, queues and events, and the library within a process."""

import resource
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import DEVICES, assert_matches, run_python


def test_the_host_is_always_there():
    host = hetra.SyclDevice("host")
    assert host == hetra.SyclDevice("cpu") == hetra.get_devices()[0]
    assert (host.filter_string, host.backend, host.is_cpu) == (
        "host:cpu:0",
        hetra.backend_type.host,
        True,
    )


def test_filter_strings_find_the_device(device):
    backend, kind, index = device.filter_string.split(":")
    by_type = hetra.get_devices(device_type=kind).index(device)
    for text in (
        device.filter_string,
        f" {index} : {kind.upper()} :: {backend.title()} ",
        f"{kind}:{by_type}",
        f"{hetra.get_devices().index(device)}",
        f"hip,,{device.filter_string}",
    ):
        assert hetra.SyclDevice(text) == device
    assert device in hetra.get_devices(device.backend, device.device_type)
    assert hash(device) == hash(hetra.SyclDevice(device))


@pytest.mark.parametrize(
    "text", ["", ":", "tpu", "cpu:gpu", "host:-1", "host:1", "0:0", "9" * 30, "hip", "a\0b"]
)
def test_a_bad_filter_lists_the_devices(text):
    for make, error in (
        (hetra.SyclDevice, hetra.SyclDeviceCreationError),
        (hetra.SyclQueue, hetra.SyclQueueCreationError),
        (hetra.SyclContext, hetra.SyclContextCreationError),
    ):
        with pytest.raises(error, match="devices are host:cpu:0"):
            make(text)


def test_descriptors_are_filled_in(device):
    assert all([device.name, device.vendor, device.driver_version])
    assert device.max_compute_units >= 1
    assert 0 < device.max_mem_alloc_size <= device.global_mem_size
    assert device.filter_string in repr(device)


def test_the_default_device_has_the_best_score():
    best = max(hetra.get_devices(), key=lambda device: device.default_selector_score)
    code = "import hetra; print(hetra.SyclDevice().filter_string)"
    assert run_python(code, HETRA_DEVICE="") == best.filter_string


def test_the_default_device_can_be_chosen(device):
    code = "import hetra.tensor as ht; print(ht.empty(1).sycl_device.filter_string)"
    assert run_python(code, HETRA_DEVICE=device.filter_string) == device.filter_string
    before = hetra.SyclDevice()
    hetra.set_default_device(device)
    try:
        assert ht.empty(1).sycl_device == hetra.SyclQueue().sycl_device == device
    finally:
        hetra.set_default_device(None)
    assert hetra.SyclDevice() == before


def test_queues_are_equal_only_as_copies(device):
    first, second = hetra.SyclQueue(device), hetra.SyclQueue(device.filter_string)
    assert first != second
    assert first.sycl_context == second.sycl_context != hetra.SyclContext(device)
    assert len({first, hetra.SyclQueue(first), second}) == 2
    assert device in first.sycl_context.get_devices()


def test_queue_properties(device):
    plain, both = (
        hetra.SyclQueue(device),
        hetra.SyclQueue(device, property=["in_order", "enable_profiling"]),
    )
    assert (plain.is_in_order, plain.has_enable_profiling) == (False, False)
    assert (both.is_in_order, both.has_enable_profiling) == (True, True)
    with pytest.raises(ValueError, match="property"):
        hetra.SyclQueue(device, property="fast")


def test_a_context_holds_devices_of_one_platform(device):
    host = hetra.SyclDevice("host")
    with pytest.raises(hetra.SyclContextCreationError, match=r"twice|different platforms"):
        hetra.SyclContext([host, device])
    if device != host:
        with pytest.raises(hetra.SyclQueueCreationError, match="not in this context"):
            hetra.SyclQueue(hetra.SyclContext(host), device)


@pytest.mark.parametrize("other", DEVICES, ids=lambda device: device.filter_string)
def test_a_barrier_follows_events_of_any_back_end(queue, other):
    x = ht.zeros(2**22, dtype="i4", sycl_queue=queue)
    for _ in range(10):
        x += 1
    first = queue.submit_barrier()
    second = hetra.SyclQueue(other).submit_barrier([first, hetra.SyclEvent()])
    hetra.SyclEvent.wait_for([second])
    assert first.execution_status == second.execution_status == hetra.event_status_type.complete
    assert (first.backend, second.backend) == (queue.backend, other.backend)


def test_importing_starts_no_driver_and_no_thread():
    code = """
import os, numpy
threads = len(os.listdir("/proc/self/task"))
import hetra.tensor as ht
print(len(os.listdir("/proc/self/task")) - threads)
ht.ones(3, device="host") + 1
maps = open("/proc/self/maps").read()
print("libOpenCL" in maps, "libcuda" in maps)
"""
    assert run_python(code).split() == ["0", "False", "False"]


def test_missing_drivers_leave_the_host_and_say_why(tmp_path):
    code = """
import hetra, hetra.tensor as ht
print(ht.sum(ht.ones(3)), ht.ones(1).sycl_device.filter_string, hetra.get_num_devices())
print(hetra.why_no_devices("opencl"))
"""
    output = run_python(
        code,
        OCL_ICD_VENDORS=str(tmp_path),
        OCL_ICD_FILENAMES="",
        CUDA_VISIBLE_DEVICES="",
        HETRA_DEVICE="",
    )
    assert output.startswith("3.0 host:cpu:0 1")
    assert "apt install pocl-opencl-icd" in output


@pytest.mark.parametrize("name", ["HETRA_DEVICE", "HETRA_NUM_THREADS", "HETRA_HOST_ISA"])
def test_a_bad_setting_is_named(name):
    code = """
import hetra.tensor as ht
try:
    ht.empty(1)
    ht.ones(10**6, device="host")
except Exception as error:
    print(error)
"""
    assert name in run_python(code, **{name: "many"})


def test_kernels_are_kept_on_disk_and_damage_is_mended(device, tmp_path):
    if device.backend == hetra.backend_type.host:
        pytest.skip("the host compiles nothing")
    code = "import hetra.tensor as ht; print(ht.asarray([1, 2]) + 1)"
    settings = {"HETRA_DEVICE": device.filter_string, "HETRA_CACHE_DIR": str(tmp_path)}
    assert run_python(code, **settings) == "[2 3]"
    (entry,) = tmp_path.iterdir()
    inode, size = entry.stat().st_ino, entry.stat().st_size
    assert run_python(code, **settings) == "[2 3]"
    assert entry.stat().st_ino == inode
    entry.write_bytes(entry.read_bytes()[: size // 2])
    assert run_python(code, **settings) == "[2 3]"
    assert entry.stat().st_size > size // 2


def test_threads_share_queues_and_arrays(queue):
    shared = ht.arange(200_000, dtype="i4", sycl_queue=queue)

    def work(number):
        mine = shared.to_device(hetra.SyclQueue(queue.sycl_device)) if number % 2 else shared
        return [int(ht.max(mine + (number + i))) for i in range(20)]

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(work, range(8)))
    assert results == [[199_999 + number + i for i in range(20)] for number in range(8)]


def test_the_host_works_in_a_forked_child():
    code = """
import os, hetra.tensor as ht
x = ht.ones(10**6, device="host")
if os.fork() == 0:
    os._exit(int(ht.sum(x + x)) != 2 * 10**6)
print(os.wait()[1])
"""
    assert run_python(code) == "0"


def test_exit_with_work_in_flight_is_clean(device):
    code = """
import threading, time, hetra.tensor as ht
def spin():
    y = ht.ones(10**6, device="host")
    while True:
        y += 1
threading.Thread(target=spin, daemon=True).start()
x = ht.zeros(2**22, dtype="i4")
for _ in range(50):
    x += 1
print("done")
"""
    assert run_python(code, HETRA_DEVICE=device.filter_string) == "done"


def resident_bytes():
    with open("/proc/self/statm") as status:
        return int(status.read().split()[1]) * resource.getpagesize()


def test_memory_stays_flat(queue):
    host = np.arange(4000, dtype=np.int32)[::2]

    def churn(count):
        for _ in range(count):
            x = ht.asarray(host, sycl_queue=queue) + 1
        assert_matches(x, host + 1)

    churn(1000)
    before = resident_bytes()
    churn(20_000)
    assert resident_bytes() - before < 2**21
