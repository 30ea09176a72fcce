"""Matrix products with CLBlast, on OpenCL devices whose memory is SVM."""

import ctypes.util

import pytest

from support import is_pocl, run_python

PROGRAM = """
import sys, numpy as np, hetra, hetra.tensor as ht
hetra.set_default_device(sys.argv[1])
dtype = np.dtype(sys.argv[2])
real, imaginary = np.random.default_rng(0).integers(-9, 10, (2, 530, 600))
host = (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)
x, y = ht.asarray(host), ht.asarray(host.T, order="C")
# The first result gets this memory, and must not read it.
ht.asnumpy(ht.full((529, 530), np.nan, dtype=dtype))
with hetra.profile() as profile:
    for product in (lambda x, y: x[1:, 3:] @ x[:, 3:].T, lambda x, y: y.T @ y[:, 7:]):
        assert np.array_equal(ht.asnumpy(product(x, y)), product(host, host.T))
print(sum(record.activity == "compilation" for record in profile.records))
"""


@pytest.mark.level("full")
@pytest.mark.unsanitized
@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_large_products_are_exact_and_need_no_kernel_of_hetras(dtype, device):
    if not ctypes.util.find_library("clblast") or not is_pocl(device):
        pytest.skip("this needs CLBlast and PoCL")
    assert run_python(PROGRAM, device.filter_string, dtype, HETRA_CLBLAST="1") == "0"
