"""The library within a process: its start, settings, cache, threads, forks and exit."""

import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import assert_matches, run_python


def test_importing_starts_no_driver_and_no_thread():
    code = """
import os, numpy
threads = len(os.listdir("/proc/self/task"))
import hetra.tensor as ht
print(len(os.listdir("/proc/self/task")) - threads)
ht.ones(3, device="host") + 1
maps = open("/proc/self/maps").read()
print("libOpenCL" in maps, "libcuda" in maps, "libze" in maps)
"""
    assert run_python(code).split() == ["0", "False", "False", "False"]


def test_the_opencl_cpu_extra_is_found_with_no_variable_set():
    if not Path(sys.prefix, "lib/libintelocl.so").exists():
        pytest.skip("the extra is not installed")
    code = """
import os
os.environ.pop("OCL_ICD_VENDORS", None)
import hetra, hetra.tensor as ht
(device,) = [d for d in hetra.get_devices("opencl", "cpu") if "Intel" in d.sycl_platform.name]
print(ht.sum(ht.ones(3, device=device)))
"""
    assert run_python(code) == "3."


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
        ZE_ENABLE_ALT_DRIVERS=str(tmp_path / "none.so"),
        HETRA_DEVICE="",
    )
    assert output.startswith("3. host:cpu:0 1")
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
            x = ht.asarray(host, sycl_queue=queue)
            x = x[x > 10]
        assert_matches(x, host[host > 10])

    churn(1000)
    before = resident_bytes()
    churn(10_000 if queue.sycl_device.is_cpu and queue.backend.name != "host" else 100_000)
    assert resident_bytes() - before < 2**21
