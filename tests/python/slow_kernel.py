"""A kernel that is still running when its array changes hands."""

import functools

import numpy as np

import hetra

SIZE = 256
# A quarter of a second on a GPU, and a tenth of that on a CPU.
ROUNDS = 20_000_000

# It reads and writes only at its end. The body is both OpenCL C and CUDA C++.
BODY = f"""{{
  unsigned long state = 1;
  for (int i = 0; i < rounds; ++i) state = state * 6364136223846793005UL + (state >> 33) + 1;
  if (state != 0) for (int i = 0; i < {SIZE}; ++i) target[i] = source[i] + 1;
}}"""
OPENCL = f"kernel void late(global int* target, global const int* source, int rounds) {BODY}"
CUDA = f'extern "C" __global__ void late(int* target, const int* source, int rounds) {BODY}'


@functools.cache
def _kernel(queue):
    return hetra.program.create_program_from_source(queue, OPENCL).get_sycl_kernel("late")


def add_one_late(target, source):
    """Start `target[:] = source + 1` for int32 arrays of SIZE elements, and return its event."""
    queue = source.sycl_queue
    if queue.backend == hetra.backend_type.host:
        target[...] = source + 1
        return queue.submit_barrier()
    return queue.submit_async(_kernel(queue), [target, source, np.int32(ROUNDS)], [1])
