"""Submitting users' kernels: their arguments, their ranges, and what must stay alive."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra import program
from kernel_sources import AXPY, build
from support import assert_matches, is_pocl

pytestmark = pytest.mark.every_device


@pytest.mark.parametrize("size", [0, 1, 1009, 2**20])
def test_arrays_memory_and_scalars_are_arguments(queue, axpy, size):
    x = ht.arange(size + 1, dtype="f4", sycl_queue=queue)[1:]
    y = ht.zeros(size, dtype="f4", sycl_queue=queue)
    queue.submit_async(axpy, (x, y, np.float32(2), np.int32(size)), [size])
    queue.submit(axpy, [x, y.usm_data, ctypes.c_float(1), ctypes.c_int(size)], [size])
    assert_matches(y, 3 * np.arange(1, size + 1, dtype="f4"))


def test_a_struct_is_an_argument(run, device):
    class Affine(ctypes.Structure):
        _fields_ = (("scale", ctypes.c_float), ("shift", ctypes.c_int))

    by = Affine(3, 4)
    for given in (by, hetra.RawKernelArg(by), hetra.RawKernelArg(8, ctypes.addressof(by))):
        assert run("norm", [np.float32([1, 2]), given], [2])[0].tolist() == [7, 10]
    if not is_pocl(device.kernel_device):  # It does not tell the size of a struct.
        with pytest.raises(hetra.SyclKernelSubmitError, match=r"size|bytes"):
            run("norm", [np.float32([1, 2]), hetra.RawKernelArg(bytes(24))], [2])


def test_a_kernel_follows_a_pointer_that_it_reads(queue, usm_types):
    source = "kernel void follow(global const ulong* table) { *(global int*)table[0] += 2; }"
    # The addresses of device memory on Level Zero's test driver are not real ones.
    target = ht.full(1, 40, dtype="i4", usm_type=usm_types[-1], sycl_queue=queue)
    table = ht.asarray([target.usm_data._pointer], dtype="u8", sycl_queue=queue)
    queue.submit(build(queue, source).get_sycl_kernel("follow"), [table], [1])
    assert target.tolist() == [42]


def test_arguments_and_the_kernel_may_be_dropped_at_once(queue):
    n = 2**22
    y = ht.zeros(n, dtype="f4", sycl_queue=queue)
    second = hetra.SyclQueue(queue.sycl_device)
    kernel = program.create_program_from_source(queue, AXPY, "-DEXTRA=1").get_sycl_kernel("axpy")
    for _ in range(5):
        x = ht.ones(n, dtype="f4", sycl_queue=queue)
        second.submit_async(kernel, [x, y, np.float32(1), np.int32(n)], [n])
        del x
        ht.full(n, 99, dtype="f4", sycl_queue=queue)
    del kernel
    assert float(ht.min(y)) == float(ht.max(y)) == 10


def test_threads_share_a_kernel(queue, axpy):
    def work(factor):
        own = hetra.SyclQueue(queue.sycl_device)
        x, y = ht.ones(64, dtype="f4", sycl_queue=own), ht.zeros(64, dtype="f4", sycl_queue=own)
        for _ in range(50):
            own.submit(axpy, [x, y, np.float32(factor), np.int32(64)], [64])
        return float(ht.min(y)), float(ht.max(y))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [(50 * k, 50 * k) for k in range(4)]


def test_wrong_arguments_are_refused(queue, axpy):
    x = ht.zeros(8, dtype="f4", sycl_queue=queue)
    elsewhere = hetra.SyclQueue(hetra.SyclContext([queue.sycl_device]), queue.sycl_device)
    one, eight = np.float32(1), np.int32(8)
    for arguments, message in [
        ([x, x, one], "takes 4 arguments, but 3"),
        ([x, np.int64(8), one, eight], "argument 1 .* must be USM memory"),
        ([x, hetra.WorkGroupMemory(8), one, eight], "must be USM memory, not local"),
        ([x, hetra.RawKernelArg(bytes(8)), one, eight], "must be USM memory"),
        ([x, x, x, eight], "argument 2 .* not USM memory"),
        ([x, x, np.float64(1), eight], "of 4 bytes, not a floating-point number of 8"),
        ([x, x, eight, eight], "not an integer"),
        ([x, x, 1.0, eight], "np.int32"),
        ([x, np.zeros(8, "f4"), one, eight], "asarray"),
        ([x[::2], x, one, eight], "not contiguous"),
        ([x, x.to_device(elsewhere), one, eight], "another context"),
    ]:
        with pytest.raises(hetra.SyclKernelSubmitError, match=message):
            queue.submit(axpy, arguments, [8])
    with pytest.raises(hetra.SyclKernelSubmitError, match="another context"):
        elsewhere.submit(axpy, [x, x, one, eight], [8])


def test_wrong_ranges_are_refused(queue, axpy):
    x = ht.zeros(8, dtype="f4", sycl_queue=queue)
    for ranges, error in [
        ([[]], hetra.SyclKernelInvalidRangeError),
        ([[1, 1, 1, 1]], hetra.SyclKernelInvalidRangeError),
        ([[8], [2, 4]], ValueError),
        ([[-8]], ValueError),
        ([8], TypeError),
        ([[8], [3]], hetra.SyclKernelSubmitError),
        ([[8], [0]], hetra.SyclKernelSubmitError),
        ([[2**20], [2**20]], hetra.SyclKernelSubmitError),
        ([[2**40, 2**40]], hetra.SyclKernelSubmitError),
    ]:
        with pytest.raises(error):
            queue.submit(axpy, [x, x, np.float32(1), np.int32(8)], *ranges)
