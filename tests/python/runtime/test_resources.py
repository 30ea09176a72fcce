"""The memory that the pool keeps gives way to everything else, and does not grow."""

import resource

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import assert_matches, compiles_slowly, run_python

pytestmark = pytest.mark.unsanitized

PRELUDE = """
import resource, numpy as np, hetra, hetra.tensor as ht
MB = 2**20
def status(field):
    lines = open("/proc/self/status").read().split(field + ":")
    return int(lines[1].split()[0]) * 1024
def limit(room):
    resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + room, resource.RLIM_INFINITY))
def fill_the_pool():
    arrays = [ht.ones(43 * MB, dtype="u1") for _ in range(10)]
    arrays[0].sycl_queue.wait()
x = ht.ones(25 * MB, dtype="f4")
m = ht.eye(600) * 2
m.sycl_queue.wait()
"""
# With more arenas, a worker that starts late takes 64 MB of the room that `limit` has left.
ON_THE_HOST = {"HETRA_DEVICE": "host", "OPENBLAS_NUM_THREADS": "2", "MALLOC_ARENA_MAX": "1"}


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("ht.asnumpy(x)[-1]", "1.0"),
        ("len(x.usm_data.tobytes()) // MB", "100"),
        ("float((m @ m)[-1, -1])", "4.0"),
        ("float(ht.linalg.inv(m)[-1, -1])", "0.5"),
        ("float(ht.fft.rfft(x[: 4 * MB])[0].real) / MB", "4.0"),
        ("float((x + x)[-1])", "2.0"),
    ],
)
@pytest.mark.level("standard")
def test_the_pool_gives_way_under_a_limit(work, expected):
    code = f"""{PRELUDE}
fill_the_pool()
assert hetra.memory.stats().cached >= 430 * MB
limit(20 * MB)
print({work})
"""
    assert run_python(code, **ON_THE_HOST) == expected


def test_under_a_limit_the_pool_leaves_room_for_numpy():
    code = f"{PRELUDE}limit(500 * MB); fill_the_pool(); print(np.ones(400 * MB, 'u1')[-1])"
    assert run_python(code, **ON_THE_HOST) == "1"


def test_with_no_room_for_openblas_the_process_goes_on():
    code = f"""{PRELUDE}
limit(30 * MB)
print(float((m @ m)[0, 0]))
try:
    ht.linalg.inv(m)
except MemoryError as error:
    print("OpenBLAS" in str(error))
limit(1000 * MB)
print(float(ht.linalg.inv(m)[0, 0]))
"""
    assert run_python(code, **ON_THE_HOST).split() == ["4.0", "True", "0.5"]


@pytest.mark.level("standard")
def test_sizes_that_a_program_has_outgrown_are_let_go():
    code = f"""{PRELUDE}
del x
hetra.memory.release_cached()
before, most = status("VmRSS"), 0
more = x = ht.ones(30_000, dtype="f4")
while x.nbytes < 36 * MB:
    x = ht.concat([x, more])
    most = max(most, status("VmRSS") - before)
print(most // MB)
"""
    assert int(run_python(code, **ON_THE_HOST)) < 300


def test_a_loop_over_several_sizes_allocates_only_at_first():
    code = f"""{PRELUDE}
def turn():
    for size in (9, 20, 30, 50):
        y = x[: size * MB // 4] + 1
        y.sycl_queue.wait()
        del y
for _ in range(3):
    turn()
with hetra.profile() as profile:
    turn()
print({{record.activity for record in profile.records}})
"""
    assert run_python(code, **ON_THE_HOST) == "{'kernel'}"


def test_memory_is_poisoned_on_request():
    code = """
import hetra.tensor as ht
ht.zeros(4, dtype="u1")
print(ht.empty(4, dtype="u1").tolist())
"""
    assert run_python(code, HETRA_POISON_MEMORY="1") == str([0x7B] * 4)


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


@pytest.mark.level("full")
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
