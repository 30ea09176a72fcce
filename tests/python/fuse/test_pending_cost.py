"""Long programs cost work and memory in proportion, and survive the lack of memory."""

import dataclasses
import re

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from pending import START, kernels_in, start_on
from support import assert_matches, compiles_slowly, run_python

MB = 2**20

either_way = pytest.mark.parametrize(
    "wrap", [lambda function: function, ht.fuse], ids=["deferred", "fused"]
)


# Loops, which give the same in NumPy.


def rebinding(xp, x, turns):
    for _ in range(turns):
        x = x * 3 + 1
    return x


def diffusion(xp, u, turns):
    for _ in range(turns):
        u = u + 3 * (xp.roll(u, 1) + xp.roll(u, -1) - 2 * u)
    return u


def stencil(xp, u, turns):
    for _ in range(turns):
        u[1:-1] = u[:-2] - 3 * u[2:]
    return u


def shrinking(xp, u, turns):
    for i in range(turns):
        u[i + 1 :] -= u[i : i + 1] * 3
    return u


def each_step_kept(xp, x, turns):
    steps = []
    for _ in range(turns):
        x = x * 3 + 1
        steps.append(x)
    return xp.stack(steps)


def a_sum_after_each_write(xp, u, turns):
    history = []
    for _ in range(turns):
        u[1:] += 1
        history.append(xp.sum(u, dtype="i4"))
    return xp.stack(history)


def sums_fed_back(xp, x, turns):
    for _ in range(turns):
        a, b = x * x + 1, (x - 7) * 5
        x = x + a * xp.sum(b, dtype="i4") - b * xp.sum(a, dtype="i4") + 1
    return x


FLAT_LOOPS = [rebinding, diffusion, stencil, shrinking]
LOOPS = [*FLAT_LOOPS, each_step_kept, a_sum_after_each_write, sums_fed_back]


def arithmetic_in(program):
    """The number of operations on elements that the host's kernels do, by their listings."""
    listing, count = hetra._core.transcript_of(lambda: program().sycl_queue.wait(), True), 0
    for kernel in re.split(r"^Kernel \d+: ", listing, flags=re.MULTILINE)[1:]:
        head, _, steps = kernel.partition("\n")
        elements = np.prod([int(n) for n in re.findall(r"\d+", head.rpartition(",")[0])])
        count += elements * len(re.findall(r"\b(?:add|subtract|multiply|sum)\(", steps))
    return count


@either_way
@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_does_at_most_twice_the_arithmetic_of_deferral_off(loop, wrap):
    results = []

    def program(wrap):
        results.append(wrap(loop)(ht, start_on(hetra.get_device_cached_queue("host")), 1000))
        return results[-1]

    with hetra.deferring(False):
        at_once = arithmetic_in(lambda: program(lambda function: function))
    assert at_once > 1000 * (len(START) - 1000)
    # An operation on one element may be done again for each element that it is broadcast to.
    assert arithmetic_in(lambda: program(wrap)) <= 2 * at_once
    for result in results:
        assert_matches(result, loop(np, START.copy(), 1000))


@either_way
@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.sampled
def test_ten_times_the_turns_take_ten_times_the_kernels(loop, wrap, queue):
    def count(turns):
        x = start_on(queue)
        return len(kernels_in(lambda: wrap(loop)(ht, x, turns)))

    with hetra.deferring(False):
        x = start_on(queue)
        at_once = len(kernels_in(lambda: loop(ht, x, 200)))
    few = count(200)
    assert few <= at_once
    assert count(2000) <= 10 * (few + 1)


@either_way
@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.level("standard")
def test_a_loop_does_not_compile_for_each_turn(loop, wrap, fresh_queue):
    if fresh_queue.sycl_device.has_aspect_host or compiles_slowly(fresh_queue.sycl_device):
        pytest.skip("one quick compiler is enough")
    x = start_on(fresh_queue)
    with hetra.profile() as profile:
        result = wrap(loop)(ht, x, 1000)
    assert sum(record.activity == "compilation" for record in profile.records) <= 10
    assert_matches(result, loop(np, START.copy(), 1000))


def peak_of(program, device):
    """The pool of a new context keeps what is freed, so it ends with all that was allocated."""
    queue = hetra.SyclQueue(hetra.SyclContext([device]), device)
    with hetra.profile() as profile:
        result = program(queue)
    del result
    return sum(record.nbytes for record in profile.records if record.activity == "allocation")


@either_way
@pytest.mark.parametrize("loop", FLAT_LOOPS)
def test_a_longer_loop_needs_no_more_memory(loop, wrap):
    short, long = (
        peak_of(lambda queue, n=n: wrap(loop)(ht, start_on(queue), n), hetra.SyclDevice("host"))
        for n in (400, 4000)
    )
    assert START.nbytes <= long <= short


def accumulating_uploads(queue):
    total, data = ht.zeros(2 * MB, dtype="i4", sycl_queue=queue), np.ones(2 * MB, "i4")
    for _ in range(40):
        total = total + ht.asarray(data, sycl_queue=queue, copy=True)
    return total


def accumulating_scans(queue):
    total = ht.ones(2 * MB, dtype="i4", sycl_queue=queue)
    ones = total.copy()
    for _ in range(40):
        total += ht.cumulative_sum(ones, dtype="i4")
    return total


def keeping_only_sums(queue):
    data = np.ones(2 * MB, "i4")
    return [ht.sum(ht.asarray(data, sycl_queue=queue, copy=True)) for _ in range(40)]


@pytest.mark.parametrize("program", [accumulating_uploads, accumulating_scans, keeping_only_sums])
@pytest.mark.host_and_gpus
def test_pending_work_keeps_little_that_the_program_has_dropped(program, device):
    with hetra.deferring(False):
        at_once = peak_of(program, device)
    assert peak_of(program, device) <= at_once + 64 * MB + 2 * 8 * MB


@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_the_process_does_not_grow_in_a_loop_that_reads_nothing():
    code = """
import hetra.tensor as ht
def resident():
    return int(open("/proc/self/status").read().split("VmRSS:")[1].split()[0]) * 1024
def run(turns, x):
    for i in range(turns):
        x = x * 3 + 1
        x[i % 100 :] -= x[:1] + i
    return x
x = run(5000, ht.ones(3000, dtype="i4"))
before = resident()
x = run(50_000, x)
print(resident() - before)
"""
    assert int(run_python(code, HETRA_DEVICE="host")) < MB


def test_a_result_with_cycles_is_returned(queue):
    @dataclasses.dataclass
    class Node:
        array: ht.usm_ndarray
        parent: "Node | None" = None
        children: list = dataclasses.field(default_factory=list)

    def tree(x):
        root = Node(x * 2)
        root.children = [Node(x + i, root) for i in range(5)]
        return root

    root = ht.fuse(tree)(start_on(queue))
    assert_matches(root.array, START * 2)
    for i, child in enumerate(root.children):
        assert_matches(child.array, START + i)
        assert_matches(child.parent.array, START * 2)


@pytest.mark.unsanitized
@pytest.mark.parametrize("wrap", ["", "ht.fuse"], ids=["deferred", "fused"])
def test_a_long_chain_runs_on_a_small_stack(wrap):
    code = f"""
import threading, hetra.tensor as ht
def chain(x):
    for _ in range(1000):
        x = x * 1 + 1
    return x
threading.stack_size(128 * 1024)
x = ht.zeros(5000, dtype="i4")
thread = threading.Thread(target=lambda: print(int({wrap}(chain)(x)[-1])))
thread.start()
thread.join()
"""
    assert run_python(code, HETRA_DEVICE="host") == "1000"


SHORT_OF_MEMORY = """
import resource, numpy as np, pytest, hetra, hetra.tensor as ht
x = ht.ones(2**25, dtype="i4")
assert int(ht.sum(x)) == 2**25
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 2**26, resource.RLIM_INFINITY))
x += 1
y = x * 3
x += 10
for need in (lambda: int(y[0]), lambda: int(x[0]), lambda: np.asarray(x), x.sycl_queue.wait):
    with pytest.raises(MemoryError, match=r"multiply of shape \\(33554432,\\) and type int32"):
        need()
"""


@pytest.mark.unsanitized
def test_a_late_lack_of_memory_names_the_operation_and_loses_nothing():
    code = f"""{SHORT_OF_MEMORY}
resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
print(int(ht.min(x)), int(ht.max(x)), int(ht.min(y)), int(ht.max(y)))
"""
    assert run_python(code, HETRA_DEVICE="host", MALLOC_ARENA_MAX="1") == "12 12 6 6"


@pytest.mark.unsanitized
def test_dropping_a_result_that_has_no_room_frees_the_queue():
    code = f"""{SHORT_OF_MEMORY}
del y
print(int(ht.min(x)), int(ht.max(x)))
"""
    assert run_python(code, HETRA_DEVICE="host", MALLOC_ARENA_MAX="1") == "12 12"


def test_a_result_that_could_never_fit_is_refused_by_the_call():
    x = start_on(hetra.SyclQueue("host"))
    with pytest.raises(MemoryError, match="max_mem_alloc_size"):
        x[:, None, None, None] * x[:, None, None] * x[:, None] * x
