"""The array tests again, on hardware that offers less: older instruction sets, or no float64."""

import pytest

from support import ROOT, compiles_slowly, run_pytest, run_python

FOLDER = ROOT / "tests/python/array"


def files(chapters):
    return [f"{FOLDER}/test_{name}.py" for name in chapters.split()]


@pytest.mark.unsanitized
@pytest.mark.parametrize("isa", ["avx2", "sse4", "baseline"])
@pytest.mark.level("full")
def test_lesser_instruction_sets_pass_the_host_tests(isa):
    """Only the best instruction set runs otherwise."""
    chosen = "(host or every_length) and not (scalars or in_place or overlap)"
    tests = [
        *files("elementwise reductions numerics scans sorting selection"),
        f"{FOLDER}/test_creation.py::test_foreign_byte_order",
        f"{FOLDER}/test_indexing.py::test_negative_strides",
    ]
    run_pytest(chosen, tests, HETRA_HOST_ISA=isa, HETRA_TEST_EFFORT="0.2")


@pytest.mark.level("full")
def test_the_array_tests_pass_without_float64(device):
    if device.filter_string.startswith("host") or compiles_slowly(device):
        pytest.skip("the host always has float64, and one quick driver is enough")
    chosen = f"{device.filter_string} and matches_numpy"
    tests = files("elementwise reductions scans selection manipulation sorting linalg fft")
    run_pytest(chosen, tests, HETRA_DISABLE_FP64="1", HETRA_TEST_EFFORT="0.15")


def test_device_without_float64(device):
    if device.filter_string.startswith("host"):
        pytest.skip("the host always has float64")
    code = """
import sys, numpy as np, pytest, hetra, hetra.tensor as ht
hetra.set_default_device(sys.argv[1])
x = ht.arange(4)
made = ht.asarray(np.ones(2)), ht.linspace(0, 1, 3)
for result in (x / 2, ht.sqrt(x), ht.mean(x), x * 0.5, *made, x * 1j):
    print(result.dtype, ht.asnumpy(result).real.flat[-1])
with pytest.raises(ValueError, match="has no float64; use float32"):
    ht.zeros(1, dtype="f8")
"""
    lines = run_python(code, device.filter_string, HETRA_DISABLE_FP64="1").splitlines()
    assert [line.split()[0] for line in lines] == ["float32"] * 6 + ["complex64"]
    assert [float(line.split()[1]) for line in lines] == pytest.approx(
        [1.5, 3**0.5, 1.5, 1.5, 1, 1, 0]
    )


def test_numpy_programs_without_float64(device):
    if device.filter_string.startswith("host"):
        pytest.skip("the host always has float64")
    code = """
import sys, warnings, hetra, hetra.numpy as np
hetra.set_default_device(sys.argv[1])
warnings.filterwarnings("ignore", ".* has no float64")
x = np.array([1.0, 2.0])
print(np.einsum("i,i", x, np.arange(2)), x.view(complex)[0])
"""
    assert run_python(code, device.filter_string, HETRA_DISABLE_FP64="1") == "2.0 (1+2j)"
