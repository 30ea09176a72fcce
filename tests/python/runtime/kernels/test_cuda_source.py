"""Kernels in CUDA C++ and in PTX."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra import program
from kernel_sources import result_of_call
from support import assert_matches

pytestmark = pytest.mark.every_device

CUDA = """
template <class T>
__global__ void scale(T* x, T by) { x[blockIdx.x * blockDim.x + threadIdx.x] *= by; }
template __global__ void scale<float>(float*, float);

extern "C" __global__ void reverse(int* x) {
  extern __shared__ int copy[];
  const int last = 16 * blockDim.x - 1;
  for (int i = threadIdx.x; i <= last; i += blockDim.x) copy[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i <= last; i += blockDim.x) x[i] = copy[last - i];
}
"""
PTX = """
.version 7.0
.target sm_70
.address_size 64
.visible .entry store(.param .u64 place, .param .u32 value) {
  .reg .b32 %r; .reg .b64 %p;
  ld.param.u64 %p, [place];
  ld.param.u32 %r, [value];
  st.u32 [%p], %r;
  ret;
}
"""


def test_cuda_source_and_ptx(queue):
    if not queue.sycl_device.can_compile("cuda"):
        pytest.skip("the device is not CUDA's")
    bundle = program.create_kernel_bundle_from_cuda_source(queue, CUDA)
    assert bundle.kernel_names == ["reverse", "scale<float>"]
    x = ht.ones(1000, dtype="f4", sycl_queue=queue)
    queue.submit(bundle.get_sycl_kernel("scale<float>"), [x, np.float32(3)], [1000])
    assert float(ht.sum(x)) == 3000
    y = ht.arange(2**14, dtype="i4", sycl_queue=queue)  # More than 48 KiB.
    queue.submit(
        bundle.get_sycl_kernel("reverse"), [y, hetra.WorkGroupMemory(y.nbytes)], [1024], [1024]
    )
    assert_matches(y, np.arange(2**14, dtype="i4")[::-1])

    from_ptx = program.create_kernel_bundle_from_ptx(queue, PTX)
    for made in (from_ptx, program.link([program.compile_source(queue.sycl_context, PTX)])):
        y[0] = 0
        queue.submit(made.get_sycl_kernel("store"), [y, np.int32(-5)], [1])
        assert int(y[0]) == -5
    with pytest.raises(program.SyclProgramCompilationError, match="nonsense"):
        program.create_kernel_bundle_from_ptx(queue, PTX.replace("st.u32", "nonsense.u32"))

    texts = [
        "__device__ int twice(int); __global__ void call(int* x) { x[threadIdx.x] = twice(21); }",
        "__device__ int twice(int x) { return 2 * x; }",
    ]
    linked = program.link([program.compile_source(queue.sycl_context, text) for text in texts])
    assert result_of_call(linked, queue) == [42, 42]
