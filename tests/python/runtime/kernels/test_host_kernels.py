"""The host borrows an OpenCL driver to run users' kernels on its own memory."""

import re
import sys
from pathlib import Path

import pytest

import hetra
from kernel_sources import CALLEE
from support import run_python

BUILD_ON_THE_HOST = f"""
import hetra
queue = hetra.SyclQueue("cpu")
assert not queue.sycl_device.can_compile("opencl")
try:
    hetra.program.create_program_from_source(queue, {CALLEE!r})
except hetra.program.SyclProgramCompilationError as error:
    print(error)
"""


@pytest.mark.unsanitized
def test_the_host_says_why_it_builds_no_kernels(tmp_path):
    missing = run_python(
        BUILD_ON_THE_HOST,
        OCL_ICD_VENDORS=str(tmp_path),
        OCL_ICD_FILENAMES="",
        ONEAPI_DEVICE_SELECTOR="",
    )
    assert len(re.findall("(?:pip|apt) install", missing)) == 1
    hidden = run_python(BUILD_ON_THE_HOST, ONEAPI_DEVICE_SELECTOR="!opencl:*")
    assert "ONEAPI_DEVICE_SELECTOR=!opencl:* hides" in hidden


@pytest.mark.unsanitized
def test_the_driver_from_pip_needs_no_loader_on_the_system(tmp_path):
    if not Path(sys.prefix, "lib/libintelocl.so").exists():
        pytest.skip("the opencl-cpu extra is not installed")
    (tmp_path / "libOpenCL.so.1").write_text("This hides the system's.")
    code = """
import hetra, hetra.tensor as ht
x = ht.zeros(1, dtype="i4", device="host")
source = "kernel void mark(global int* x) { *x = 7; }"
kernel = hetra.program.create_program_from_source(x.sycl_queue, source).get_sycl_kernel("mark")
x.sycl_queue.submit(kernel, [x], [1])
print(int(x[0]))
"""
    assert run_python(code, LD_LIBRARY_PATH=str(tmp_path), OCL_ICD_VENDORS="") == "7"


IN_PLACE = """
import numpy as np, hetra, hetra.tensor as ht
queue = hetra.SyclQueue("cpu", property="enable_profiling")
device = queue.sycl_device
assert device.has_aspect_host
assert device.max_work_group_size == device.kernel_device.max_work_group_size > 1
source = '''kernel void add(global char* to, global const char* a, global const char* b) {
  const size_t i = get_global_id(0);
  to[i] = a[i] + b[i];
}'''
add = hetra.program.create_program_from_source(queue, source).get_sycl_kernel("add")
data = np.arange(8, dtype="i1")
x = ht.from_dlpack(data).to_device(queue)
queue.submit(add, [x[:0], x[:0], x[:0]], [0])
event = queue.submit_async(add, [x[1:4], x[1:4], x[5:]], [3])
assert event.profiling_info_start < event.profiling_info_end
print(device.kernel_device.sycl_platform.name, data.tolist(), int(ht.sum(x)))
"""


@pytest.mark.unsanitized
@pytest.mark.parametrize("driver", ["Intel", "Portable"])
def test_the_host_runs_kernels_on_its_own_memory(driver):
    """Intel's driver takes any pointer, and PoCL a buffer around it."""
    names = [device.sycl_platform.name for device in hetra.get_devices("opencl")]
    index = next((i for i, name in enumerate(names) if name.startswith(driver)), None)
    if index is None or not hetra.get_devices("opencl")[index].is_cpu:
        pytest.skip("the driver is not installed")
    output = run_python(IN_PLACE, ONEAPI_DEVICE_SELECTOR=f"opencl:{index}")
    assert output == f"{names[index]} [0, 6, 8, 10, 4, 5, 6, 7] 46"
