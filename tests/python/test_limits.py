"""The largest inputs that work, the first that are refused, and memory over a long run."""

import resource

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import assert_matches, compiles_slowly, run_python

LONG = 2**31 + 8


def need(queue, gibibytes):
    device = queue.sycl_device
    if device.global_mem_size < gibibytes * 2**30 or device.max_mem_alloc_size < 2**32:
        pytest.skip("the device has too little memory")


@pytest.mark.unsanitized
def test_more_than_two_to_the_31_elements_are_mapped_reduced_and_indexed(quick_queue):
    queue = quick_queue
    need(queue, 12)
    x = ht.zeros(LONG, dtype="i1", sycl_queue=queue)
    x[-1] = 1
    x += 2
    assert int(ht.argmax(x)) == LONG - 1
    assert_matches(x[ht.asarray([LONG - 1, 0], sycl_queue=queue)], np.int8([3, 2]))
    assert_matches(ht.nonzero(x == 3)[0], [LONG - 1])
    del x
    hetra.memory.release_cached()


def test_more_than_two_to_the_31_elements_are_scanned_and_sorted(queue):
    need(queue, 64)
    x = ht.ones(LONG, dtype="i4", sycl_queue=queue)
    x[-1] = -5
    assert_matches(ht.cumulative_sum(x)[-2:], [LONG - 1, LONG - 6])
    x[3] = 9
    ordered = ht.sort(x)
    assert [int(ordered[i]) for i in (0, 1, -2, -1)] == [-5, 1, 1, 9]
    del x, ordered
    hetra.memory.release_cached()


def test_size_overflow_is_refused(queue):
    with pytest.raises(ValueError, match="too big"):
        ht.ones((2, 2, 5, 5581, 8681, 49477, 384773), sycl_queue=queue)


def test_an_array_has_at_most_64_axes():
    nested = 1.0
    for _ in range(64):
        nested = [nested]
    x = ht.asarray(nested, device="host")
    assert (x + x).shape == (1,) * 64
    endless = []
    endless.append(endless)
    for attempt in (
        lambda: ht.asarray([nested], device="host"),
        lambda: ht.asarray(endless, device="host"),
        lambda: ht.ones((1,) * 65, device="host"),
        lambda: ht.expand_dims(x, axis=0),
        lambda: ht.stack([x]),
        lambda: x[None],
    ):
        with pytest.raises((ValueError, IndexError), match="64"):
            attempt()


def test_a_filter_has_at_most_4096_characters():
    assert hetra.SyclDevice("host".ljust(4096)).filter_string == "host:cpu:0"
    with pytest.raises(hetra.SyclDeviceCreationError, match="at most 4096") as refusal:
        hetra.SyclDevice("host," * 10**6)
    assert len(str(refusal.value)) < 200


@pytest.mark.unsanitized
def test_exhaustion_gives_the_figures_and_leaves_the_library_usable():
    code = """
import resource, hetra, hetra.tensor as ht
ht.ones(10**6, device="host") + 1
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 2**30, size + 2**30))
kept = []
try:
    while True:
        kept.append(ht.empty(2**26, dtype="u1", device="host"))
except hetra.memory.USMAllocationError as error:
    in_use = f"with {len(kept) * 2**26} bytes in use"
    print(isinstance(error, MemoryError), in_use in str(error), error)
kept.clear()
print(ht.max(ht.ones(2**29, dtype="u1", device="host")))
"""
    refusal, after = run_python(code).splitlines()
    assert refusal.startswith("True True host:cpu:0 has no room for 67108864 bytes")
    assert " and 0 cached" in refusal
    assert after == "1"


def resident_bytes():
    with open("/proc/self/statm") as status:
        return int(status.read().split()[1]) * resource.getpagesize()


@pytest.mark.unsanitized
def test_memory_stays_flat(queue):
    host = np.arange(4000, dtype=np.int32)[::2]
    spread = ht.fuse(lambda x: x - ht.min(x))

    def churn(rounds):
        """Ten operations a round."""
        for _ in range(rounds):
            x = ht.asarray(host, sycl_queue=queue)
            x = spread(x[x > 10])
            x = ht.sort(ht.concat([x[::-1], x]))[::2] + 12
        assert_matches(x, host[host > 10])

    is_quick = queue.sycl_device.is_gpu or queue.backend == hetra.backend_type.host
    churn(500)
    before = resident_bytes()
    churn(100_000 if is_quick else 2000 if compiles_slowly(queue.sycl_device) else 5000)
    assert resident_bytes() - before < 2**21
