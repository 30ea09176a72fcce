"""The small kernels that the tests of this folder share."""

import functools

import hetra.tensor as ht
from hetra import program

AXPY = """
kernel void axpy(global const float* x, global float* y, float a, int n) {
  const size_t i = get_global_id(0);
  if (i < n) y[i] += a * x[i] + EXTRA;
}
"""
CALLER = "int twice(int); kernel void call(global int* x) { x[get_global_id(0)] = twice(21); }"
CALLEE = "int twice(int x) { return 2 * x; }"


@functools.cache
def build(queue, source, options=""):
    return program.create_program_from_source(queue, source, options)


def result_of_call(bundle, queue):
    x = ht.zeros(2, dtype="i4", sycl_queue=queue)
    queue.submit(bundle.get_sycl_kernel("call"), [x], [2])
    return ht.asnumpy(x).tolist()
