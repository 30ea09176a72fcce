"""Uses NVRTC and each of NVIDIA's libraries on a GPU, and checks that they came from wheels."""

import os
import re
from pathlib import Path

import numpy as np

import hetra
import hetra.numpy as hnp
import hetra.program

LIBRARIES = ("nvrtc", "cublas", "cusolver", "cufft")
KERNEL = """
#include <cuda_fp16.h>
extern "C" __global__ void halve(__half* x) { x[threadIdx.x] *= __float2half(0.5f); }
"""


def main():
    os.environ["HETRA_FALLBACK"] = "error"
    os.environ["HETRA_CACHE_SIZE_MB"] = "0"
    matrix = np.random.default_rng(0).random((600, 600))
    ours = hnp.asarray(matrix, device="cuda")
    for function in (
        lambda x: np.sin(x) + x,
        lambda x: x @ x,
        lambda x: np.linalg.eigvalsh(x + x.T),
        np.fft.fft2,
    ):
        np.testing.assert_allclose(np.asarray(function(ours)), function(matrix), atol=1e-8)

    halves = hnp.ones(32, "f2", device="cuda")
    queue = halves.sycl_queue
    bundle = hetra.program.create_kernel_bundle_from_cuda_source(queue, KERNEL)
    queue.submit(bundle.get_sycl_kernel("halve"), [halves], [32])
    assert halves.tolist() == [0.5] * 32

    loaded = set(re.findall(r"/\S+\.so\S*", Path("/proc/self/maps").read_text()))
    for name in LIBRARIES:
        paths = sorted(path for path in loaded if Path(path).name.startswith(f"lib{name}"))
        print(*paths, sep="\n")
        assert paths, f"{name} was not used"
        assert all(re.search(r"/nvidia/\w+/lib/", path) for path in paths)


if __name__ == "__main__":
    main()
