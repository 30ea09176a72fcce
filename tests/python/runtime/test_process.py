"""The library within a process: its start, settings, cache, threads, forks and exit."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hetra
import hetra.tensor as ht
from support import compiles_slowly, run_python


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


@pytest.mark.unsanitized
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


@pytest.mark.unsanitized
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


@pytest.mark.parametrize(
    "name", ["HETRA_DEVICE", "HETRA_NUM_THREADS", "HETRA_HOST_ISA", "HETRA_HOST_JIT"]
)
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


@pytest.fixture
def compiler(device):
    """The settings under which a new process compiles kernels, and does so quickly."""
    if device.backend == hetra.backend_type.host or compiles_slowly(device):
        pytest.skip("one quick compiler is enough")
    return {"HETRA_DEVICE": device.filter_string}


def test_eight_processes_fill_one_cache(compiler, tmp_path):
    code = "import hetra.tensor as ht; x = ht.asarray([1, 2]); print(x + 1, x * x, -x)"

    def run(_):
        return run_python(code, HETRA_CACHE_DIR=str(tmp_path), **compiler)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(run, range(8))) == {"[2 3] [1 4] [-1 -2]"}
    entries = {entry: entry.stat().st_ino for entry in tmp_path.iterdir()}
    assert len(entries) == 3
    assert {entry.stat().st_mode & 0o077 for entry in entries} == {0}
    assert run(0) == "[2 3] [1 4] [-1 -2]"
    assert {entry: entry.stat().st_ino for entry in tmp_path.iterdir()} == entries


def test_a_cache_with_no_room_is_left_empty(compiler, tmp_path):
    code = """
import resource, hetra.tensor as ht
x = ht.asarray([1, 2])
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
print(x + 1)
"""
    assert run_python(code, HETRA_CACHE_DIR=str(tmp_path), **compiler) == "[2 3]"
    assert list(tmp_path.iterdir()) == []


def test_threads_share_queues_and_arrays(queue):
    shared = ht.arange(200_000, dtype="i4", sycl_queue=queue)

    def largest(x, shift):
        return ht.max(x + shift)

    functions = [largest, ht.fuse(largest)]

    def work(number):
        mine = shared.to_device(hetra.SyclQueue(queue.sycl_device)) if number % 2 else shared
        return [int(functions[i % 2](mine, number + i)) for i in range(20)]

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


def test_a_driver_started_before_a_fork_names_spawn(device):
    if device.backend == hetra.backend_type.host:
        pytest.skip("the host has no driver")
    code = """
import os, signal, pytest, hetra, hetra.tensor as ht
device = hetra.SyclDevice()
queue = hetra.SyclQueue(hetra.SyclContext([device]), device)
x = ht.ones(100, dtype="i4", sycl_queue=queue)
event = queue.submit_barrier()
if os.fork() == 0:
    signal.alarm(60)
    attempts = [lambda: ht.ones(1), lambda: x.__iadd__(1), lambda: ht.asnumpy(x), lambda: int(x[0]),
                queue.wait, event.wait, hetra.SyclQueue, lambda: hetra.SyclContext([device])]
    for attempt in attempts:
        with pytest.raises(Exception, match="'spawn'"):
            attempt()
    del attempts, attempt, x, queue, event
    print(ht.sum(ht.ones(5, device="host")), flush=True)
    os._exit(0)
print(os.wait()[1], ht.sum(x))
"""
    assert run_python(code, HETRA_DEVICE=device.filter_string).split() == ["5.", "0", "100"]


def test_an_array_sent_to_a_forked_pool_arrives_on_the_host(device):
    code = """
import multiprocessing, warnings, hetra.tensor as ht
def total(x):
    return x.sycl_device.filter_string, int(ht.sum(x))
x = ht.arange(4)
warnings.filterwarnings("error", category=UserWarning)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(total, [x]).get(60))
"""
    assert run_python(code, HETRA_DEVICE=device.filter_string) == "[('host:cpu:0', 6)]"


def test_the_cache_folder_may_start_with_a_tilde(compiler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home").mkdir()
    code = "import hetra.tensor as ht; print(ht.asarray([1, 2]) + 1)"
    run_python(code, HOME=str(tmp_path / "home"), HETRA_CACHE_DIR="~/k", **compiler)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert len(list((tmp_path / "home/k").iterdir())) == 1


WAITS = [
    "queue.wait()",
    "event.wait()",
    "int(x[0])",
    "ht.asnumpy(x)",
    "x[x > 0]",
    "x.__setitem__([0], 7)",
    "x.to_device('host')",
    "ht.asarray([1], sycl_queue=queue)",
    "ht.nonzero(x)",
    "x.usm_data.tobytes()",
    "np.asarray(x)",
    "np.frombuffer(x)",
    "np.from_dlpack(x)",
    "memoryview(x.usm_data)",
]


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_interrupts_a_wait(compiler, wait):
    """The kernel runs until the handler of the interruption lets it end."""
    code = f"""
import os, numpy as np, hetra, hetra.tensor as ht
queue = hetra.SyclQueue()
x = ht.zeros(1, dtype="i4", usm_type="shared", sycl_queue=queue)
int(x[0])
flag = hetra.memory.MemoryUSMHost(4, queue=queue)
gate = np.frombuffer(flag, np.int32)
gate[0] = 0
source = "kernel void hold(volatile global int* flag, global int* x) {{ while (!*flag); *x = 7; }}"
kernel = hetra.program.create_program_from_source(queue, source).get_sycl_kernel("hold")
event = queue.submit_async(kernel, [flag, x], [1])
try:
    print("waiting", flush=True)
    {wait}
except KeyboardInterrupt:
    gate[0] = 1
    print(int(x[0]))
"""
    if not hetra.SyclDevice(compiler["HETRA_DEVICE"]).has_aspect_usm_host_allocations:
        pytest.skip("the kernel watches host memory")
    with subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | compiler, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout.readline() == "waiting\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "7\n"
        finally:
            process.kill()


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
