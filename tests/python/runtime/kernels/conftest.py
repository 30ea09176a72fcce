import numpy as np
import pytest

import hetra.tensor as ht
from kernel_sources import AXPY, build
from support import TEST_DATA


@pytest.fixture
def queue(queue):
    if not queue.sycl_device.can_compile("opencl"):
        pytest.skip("the device builds no kernels")
    return queue


@pytest.fixture
def axpy(queue):
    return build(queue, AXPY, "-D EXTRA=0 -cl-mad-enable").get_sycl_kernel("axpy")


@pytest.fixture
def run(queue):
    """Run a kernel of builtins.cl on copies of NumPy's arrays, and return those."""

    def run(name, arguments, *ranges):
        kernel = build(queue, (TEST_DATA / "builtins.cl").read_text()).get_sycl_kernel(name)
        given = [ht.asarray(a, sycl_queue=queue) if type(a) is np.ndarray else a for a in arguments]
        queue.submit(kernel, given, *ranges)
        return [ht.asnumpy(a) for a in given if isinstance(a, ht.usm_ndarray)]

    return run
