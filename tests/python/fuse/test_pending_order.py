"""Whatever can see an array's memory sees the program's order, although work is pending."""

import ctypes
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from pending import SIZE, START, kernels_in, start_on
from support import assert_matches, run_python

SOURCE = "kernel void bump(global int* x) { x[get_global_id(0)] += 1; }"


@pytest.fixture
def x(queue):
    """An array whose memory the host can view."""
    if not queue.sycl_device.has_aspect_usm_shared_allocations:
        pytest.skip("the device has no shared memory")
    return start_on(queue, usm_type="shared")


def c_library():
    library = ctypes.CDLL(Path(hetra.get_include()).parent / "lib/libhetra_c.so")
    library.DPCTLQueue_Memcpy.restype = ctypes.c_void_p
    return library


def copy_in_c(queue, target, source):
    library, pointer = c_library(), ctypes.c_void_p
    handle, size = pointer(queue.addressof_ref()), ctypes.c_size_t(START.nbytes)
    event = pointer(library.DPCTLQueue_Memcpy(handle, pointer(target), pointer(source), size))
    library.DPCTLEvent_Wait(event)
    library.DPCTLEvent_Delete(event)


def read_in_c(x):
    values = np.empty_like(START)
    copy_in_c(x.sycl_queue, values.ctypes.data, x._pointer)
    return values


def read_by_memcpy(x):
    values = np.empty_like(START)
    x.sycl_queue.memcpy(values.view("u1"), x.usm_data, values.nbytes)
    return values


def on_a_thread(function, *arguments):
    results = []
    thread = threading.Thread(target=lambda: results.append(function(*arguments)))
    thread.start()
    thread.join()
    return results[0]


def on_another_queue(x):
    return x.to_device(hetra.SyclQueue(x.sycl_context, x.sycl_device))


READS = {
    "asnumpy": ht.asnumpy,
    "tolist": lambda x: x.tolist(),
    "buffer": np.asarray,
    "dlpack": lambda x: np.from_dlpack(x, device="cpu"),
    "memory": lambda x: np.frombuffer(x.usm_data, "i4"),
    "tobytes": lambda x: np.frombuffer(x.usm_data.tobytes(), "i4"),
    "address": lambda x: np.frombuffer(ctypes.string_at(x._pointer, x.nbytes), "i4"),
    "pickle": lambda x: ht.asnumpy(pickle.loads(pickle.dumps(x))),
    "memcpy": read_by_memcpy,
    "C": read_in_c,
    "thread": lambda x: on_a_thread(ht.asnumpy, x),
    "queue": lambda x: ht.asnumpy(on_another_queue(x).copy()),
    "host": lambda x: ht.asnumpy(x.to_device("host")),
}


@pytest.mark.parametrize("read", READS)
def test_a_read_sees_pending_results_and_writes(read, x):
    y = x * 3
    np.testing.assert_array_equal(READS[read](y), START * 3)
    x[1:] += x[:-1] * 2
    np.testing.assert_array_equal(READS[read](x)[1:], START[1:] + START[:-1] * 2)


def zero_by_kernel(x):
    if not x.sycl_device.can_compile("opencl"):
        pytest.skip("the device runs no kernels")
    source = "kernel void zero(global int* x) { x[get_global_id(0)] = 0; }"
    kernel = hetra.program.create_program_from_source(x.sycl_queue, source).get_sycl_kernel("zero")
    x.sycl_queue.submit(kernel, [x], [SIZE])


ZEROS = np.zeros_like(START)
WRITES = {
    "submit": zero_by_kernel,
    "memcpy": lambda x: x.sycl_queue.memcpy(x.usm_data, ZEROS.view("u1"), x.nbytes),
    "memset": lambda x: x.sycl_queue.memset(x.usm_data, 0),
    "another queue's memset": lambda x: on_another_queue(x).sycl_queue.memset(x.usm_data, 0),
    "copy_from_host": lambda x: x.usm_data.copy_from_host(ZEROS.view("u1")),
    "upload": lambda x: x.__setitem__(..., ZEROS),
    "buffer": lambda x: np.asarray(x).fill(0),
    "dlpack": lambda x: np.from_dlpack(x, device="cpu").fill(0),
    "address": lambda x: ctypes.memset(x._pointer, 0, x.nbytes),
    "C": lambda x: copy_in_c(x.sycl_queue, x._pointer, ZEROS.ctypes.data),
}


@pytest.mark.parametrize("fused", [False, True], ids=["deferred", "fused"])
@pytest.mark.parametrize("write", WRITES)
def test_a_write_from_outside_comes_between_its_neighbours(write, fused, x):
    def program(x):
        x += 1
        before = x * 2
        WRITES[write](x)
        return before + x

    assert_matches((ht.fuse(program) if fused else program)(x), (START + 1) * 2)
    assert_matches(x, ZEROS)


def test_a_users_kernel_reads_and_writes_a_pending_result(queue):
    if not queue.sycl_device.can_compile("opencl"):
        pytest.skip("the device runs no kernels")
    kernel = hetra.program.create_program_from_source(queue, SOURCE).get_sycl_kernel("bump")
    y = start_on(queue) * 2
    before = y + 5
    queue.submit_async(kernel, [y], [SIZE])
    y *= 3
    queue.submit_async(kernel, [y.usm_data], [SIZE])
    assert_matches(y - before, (START * 2 + 1) * 3 + 1 - (START * 2 + 5))


VIEWS = ["buffer", "dlpack", "memory"]


@pytest.mark.parametrize("protocol", VIEWS)
def test_a_view_that_numpy_holds_stays_in_step(protocol, x):
    def catch_up():
        if not x.sycl_device.has_aspect_host:
            x.sycl_queue.wait()

    view = READS[protocol](x)
    x += 1
    catch_up()
    np.testing.assert_array_equal(view, START + 1)
    y = x * 2
    catch_up()
    view[:] = 0
    assert_matches(y + x, (START + 1) * 2)


@pytest.mark.parametrize("protocol", ["buffer", "dlpack"])
def test_work_is_deferred_again_once_the_view_has_gone(protocol, x):
    view = READS[protocol](x)
    assert len(kernels_in(lambda: x * 2 + 1 + x)) > 1
    del view
    assert len(kernels_in(lambda: x * 2 + 1 + x)) == 1


def test_numpys_own_memory_is_used_in_order():
    data = START.copy()
    x = ht.from_dlpack(data)
    y = x * 2
    data[:] = 5
    x += 1
    assert (data == 6).all()
    assert_matches(y, START * 2)


def test_an_address_that_c_keeps_stays_in_step(queue):
    x = start_on(queue)
    address, values = x._pointer, np.empty_like(START)
    x += 1
    y = x * 2
    copy_in_c(queue, values.ctypes.data, address)
    copy_in_c(queue, address, ZEROS.ctypes.data)
    np.testing.assert_array_equal(values, START + 1)
    assert_matches(y + x, (START + 1) * 2)


def time_nothing(queue):
    with hetra.SyclTimer()(queue):
        pass


ISSUES = {
    "wait": lambda queue: queue.wait(),
    "barrier": lambda queue: queue.submit_barrier(),
    "timer": time_nothing,
    "deferring": lambda queue: hetra.deferring(False)(lambda: None)(),
}


@pytest.mark.parametrize("issue", ISSUES)
def test_a_wait_or_an_event_leaves_nothing_pending(issue, device):
    queue = hetra.SyclQueue(device, property="enable_profiling")
    x = start_on(queue)

    def program():
        y = x * 2
        ISSUES[issue](queue)
        return y + 1

    assert [kernel.name for kernel in kernels_in(program)] == ["multiply (int32)", "add (int32)"]


def test_a_timer_covers_its_blocks_work_and_no_other(device):
    queue = hetra.SyclQueue(device, property="enable_profiling")
    x, timer = start_on(queue), hetra.SyclTimer()

    def program():
        before = x * 2
        with timer(queue):
            within = before + 1
        return -within

    names = [kernel.name.split()[0] for kernel in kernels_in(program)]
    assert names == ["multiply", "add", "negative"]


def test_a_forked_child_has_the_work_that_was_pending():
    code = """
import os, hetra.tensor as ht
x = ht.ones(5000, dtype="i4")
y = x * 2
x += y
if os.fork() == 0:
    x += 10
    print(int(ht.sum(x)), int(ht.sum(y)), flush=True)
    os._exit(0)
print(os.wait()[1], int(ht.sum(x)), int(ht.sum(y)))
"""
    assert run_python(code, HETRA_DEVICE="host").splitlines() == ["65000 10000", "0 15000 10000"]


@pytest.mark.unsanitized
def test_a_fork_while_another_thread_records():
    code = """
import os, signal, threading, warnings, hetra.tensor as ht
warnings.simplefilter("ignore", DeprecationWarning)
x, done = ht.zeros(200_000, dtype="i4"), threading.Event()
# Outside a fused function, a write with nothing pending runs at once, and a fork may cut it in two.
step = ht.fuse(lambda x: x.__iadd__(1))
def count():
    while not done.is_set():
        step(x)
thread = threading.Thread(target=count)
thread.start()
statuses = set()
for _ in range(20):
    if os.fork() == 0:
        signal.alarm(60)
        os._exit(int(ht.max(x)) != int(ht.min(x)))
    statuses.add(os.wait()[1])
done.set()
print(statuses)
"""
    assert run_python(code, HETRA_DEVICE="host") == "{0}"


def test_exit_with_work_pending(device):
    code = """
import atexit
atexit.register(lambda: print(int(ht.sum(y))))
import hetra, hetra.tensor as ht
x = ht.ones(5000, dtype="i4")
y = x * 2
y += x
unread = ht.ones(5000, dtype="i4", sycl_queue=hetra.SyclQueue()) + 1
cycle = [unread * 2]
cycle.append(cycle)
"""
    assert run_python(code, HETRA_DEVICE=device.filter_string) == "15000"


@pytest.mark.parametrize("need", ["int(x[0])", "x.sycl_queue.wait()", "ht.asnumpy(x)"])
def test_ctrl_c_during_an_issue_loses_no_step_and_repeats_none(need):
    """The signal comes once the process has worked for 10 ms, a small part of the 200 kernels."""
    code = f"""
import signal, hetra, hetra.tensor as ht
x = ht.zeros(2**22, dtype="i4")
steps = [x[: 2**21 + i] for i in range(50)]
x.sycl_queue.wait()
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
for step in steps:
    step += ht.astype(ht.sin(ht.astype(step, "f4")) < 2, "i4")
try:
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
    {need}
except KeyboardInterrupt:
    with hetra.profile() as rest:
        print(int(x[0]), int(x[2**21]), int(x[-1]))
"""
    assert run_python(code, HETRA_DEVICE="host") == "50 49 0"
