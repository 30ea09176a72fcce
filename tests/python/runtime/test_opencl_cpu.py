"""An OpenCL CPU on the host's engine, as it is outside these tests."""

import pytest

import hetra
from support import ROOT, compiles_slowly, importing, run_pytest, run_python

FOLDER = ROOT / "tests/python"
ON_HOST_ENGINE = {"HETRA_CPU_KERNELS": ""}

pytestmark = pytest.mark.every_device


@pytest.fixture
def cpu(device):
    if device.backend != hetra.backend_type.opencl or not device.is_cpu:
        pytest.skip("this is no OpenCL CPU")
    return device.filter_string


def test_every_primitive_runs_in_place_with_nothing_compiled(cpu):
    code = """
import sys, numpy, hetra, hetra.numpy as hnp
hetra.set_default_device(sys.argv[1])
values = numpy.random.default_rng(0).random((300, 300))

def program(np, x):
    bins = np.zeros(4)
    np.add.at(bins, (4 * x).astype(int), x)
    return [x + 1, x.sum(1), bins, x.cumsum(), np.sort(x), x[x > 0.5], x @ x, np.fft.rfft(x),
            np.linalg.inv(x), np.linalg.det(x.reshape(-1, 3, 3)), x[np.arange(300)[::-1]]]

x = hnp.asarray(values)
with hetra.profile() as profile:
    results = [numpy.asarray(result) for result in program(hnp, x)]
for actual, expected in zip(results, program(numpy, values)):
    numpy.testing.assert_allclose(actual, expected, atol=1e-9)
assert not [record for record in profile.records if record.activity == "compilation"]
print(*{record.device.filter_string for record in profile.records if record.activity == "kernel"})
"""
    assert run_python(code, cpu, **ON_HOST_ENGINE) == cpu


def test_work_keeps_its_order_with_kernels_copies_and_events(cpu):
    code = """
import sys, hetra, hetra.tensor as ht
from slow_kernel import SIZE, add_one_late
queue, other = (hetra.SyclQueue(sys.argv[1]) for _ in range(2))
with hetra.deferring(sys.argv[2] == "deferred"):
    x, y = (ht.zeros(SIZE, dtype="i4", sycl_queue=queue) for _ in range(2))
    add_one_late(x, x)
    x *= 10
    add_one_late(y, x)
    x[...] = 100  # The kernel has yet to read it.
    elsewhere = y.to_device(other)
    add_one_late(elsewhere, elsewhere)
    y += x
    queue.submit_barrier([add_one_late(elsewhere, elsewhere)])
    queue.memcpy_async(x, y, x.nbytes)
    print(int(ht.sum(x + y)) / SIZE)
"""
    for manner in ("deferred", "at once"):
        assert run_python(code, cpu, manner, **ON_HOST_ENGINE, **importing(FOLDER)) == "226.0"


def test_a_bad_setting_is_named(cpu):
    code = """
import sys, pytest, hetra.tensor as ht
with pytest.raises(ValueError, match="HETRA_CPU_KERNELS is 'yes'"):
    int(ht.sum(ht.arange(9, device=sys.argv[1])))
"""
    run_python(code, cpu, HETRA_CPU_KERNELS="yes")


@pytest.mark.level("full")
def test_the_array_tests_pass(cpu, device):
    if compiles_slowly(device):
        pytest.skip("one driver is enough")
    tests = [FOLDER / "array", FOLDER / "fuse/test_pending_order.py"]
    run_pytest(
        f"{cpu} and (matches_numpy or order)", tests, **ON_HOST_ENGINE, HETRA_TEST_EFFORT="0.4"
    )
