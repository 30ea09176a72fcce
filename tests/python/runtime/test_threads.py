"""Threads that share hetra's objects. They truly run at once only on a free-threaded Python."""

import contextlib
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from support import effort, run_python

THREADS = 8
ROUNDS = max(int(400 * effort()), 1)

pytestmark = pytest.mark.host_and_gpus


def at_once(work):
    """Return `work(number)` of each thread, with all starting together."""
    start = threading.Barrier(THREADS)

    def started(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(started, range(THREADS)))


@pytest.fixture(params=["error", "ignore"])
def either_route(request, monkeypatch):
    """NumPy answers some small calls on the host, unless that is an error."""
    monkeypatch.setenv("HETRA_FALLBACK", request.param)


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_importing_leaves_the_gil_off():
    code = "import sys, hetra.numpy, hetra.special; print(sys._is_gil_enabled())"
    assert run_python(code) == "False"
    assert not sys._is_gil_enabled()


@pytest.mark.unsanitized
def test_threads_make_the_first_calls_of_a_process():
    code = """
import threading
from concurrent.futures import ThreadPoolExecutor
import hetra.numpy as np
start = threading.Barrier(8)
def first(_):
    start.wait()
    x = np.array([3.0, 1.0, 2.0], dtype="float32")
    return float(np.sort(x)[0] + np.linalg.norm(x[:1]) + np.fft.fft(x)[0].real + (x > 1).sum())
print(set(ThreadPoolExecutor(8).map(first, range(8))))
"""
    assert run_python(code, HETRA_DEVICE="host", HETRA_FALLBACK="ignore") == "{12.0}"


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize("size", [12, 6000])
def test_threads_read_one_array_with_their_own_work_pending(queue, size):
    def program(xp, shared, number):
        total = xp.zeros_like(shared)
        for step in range(ROUNDS // 4):
            total += xp.where(shared % 3 == step % 3, shared, number)
            total[1:] -= shared[:-1].T
            total[step % size] = shared[number] + xp.cumsum(shared[:4])[-1]
            if step % 7 == 0:
                total[0] += int(xp.max(total.reshape(2, -1)))
        return total.tolist()

    shared = hnp.arange(size, device=queue) * 2
    expected = [program(np, np.arange(size) * 2, number) for number in range(THREADS)]
    assert at_once(lambda number: program(hnp, shared, number)) == expected


def test_threads_write_their_own_rows_of_one_array(queue):
    rows = hnp.zeros((THREADS, 5000), "i4", device=queue)

    def count(number):
        for step in range(ROUNDS):
            rows[number] += 1
            if step % 16 == number:
                assert rows[number, step % 5000] == step + 1

    at_once(count)
    assert (rows == ROUNDS).all()


def test_pending_results_are_read_and_dropped_by_other_threads(queue):
    queues = [queue, hetra.SyclQueue(queue.sycl_context, queue.sycl_device)]
    latest = [(0, hnp.zeros(5000, "i4", device=queue))] * THREADS

    def relay(number):
        for step in range(ROUNDS):
            value, x = latest[(number + step) % THREADS]
            if step % 5 == 0:
                assert x[-1] == value
            latest[number] = (value + 1, x.to_device(queues[step % 2]) + 1)

    at_once(relay)
    assert all((x == value).all() for value, x in latest)


def test_a_queues_object_dies_while_others_ask_for_it(device):
    x = ht.empty(1, sycl_queue=hetra.SyclQueue(device))
    expected = hash(x.sycl_queue)
    hashes = at_once(lambda _: {hash(x.sycl_queue) for _ in range(50 * ROUNDS)})
    assert hashes == [{expected}] * THREADS


@pytest.mark.usefixtures("either_route")
def test_a_list_changes_while_it_is_read():
    numbers = [1.5] * 8
    x = hnp.zeros(1, device="host")

    def change_or_read(number):
        for step in range(5 * ROUNDS):
            if number % 2:
                numbers[:] = [float("1.5") for _ in range(1 + step % 40)]
            else:
                assert (x + numbers)[-1] == 1.5
                # NumPy reads some lists for hetra, and refuses one that it sees change.
                with contextlib.suppress(RuntimeError):
                    assert hnp.concatenate([x, numbers])[-1] == 1.5

    at_once(change_or_read)
