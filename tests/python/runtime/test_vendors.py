"""What hardware that is not at hand requires, checked on the mock drivers of tests/mocks."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT, run_python

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler"),
]


def build_library(path, *arguments, succeeding=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    stubs = "".join(f"__attribute__((weak)) long {name}() {{ return 0; }}" for name in succeeding)
    command = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-o", path, *arguments]
    subprocess.run([*command, "-xc", "-"], input=stubs, text=True, check=True)


@pytest.fixture
def rocm(tmp_path):
    if not Path("/usr/include/CL/cl.h").exists():
        pytest.skip("OpenCL's headers are not installed")
    names = re.findall(r"X\((cl\w+)\)", (ROOT / "src/driver/opencl/api.hpp").read_text())
    build_library(tmp_path / "libOpenCL.so.1", ROOT / "tests/mocks/rocm.c", succeeding=names)
    return {
        "LD_LIBRARY_PATH": str(tmp_path),
        "OCL_ICD_VENDORS": str(tmp_path),
        "ONEAPI_DEVICE_SELECTOR": "opencl:*",
        "HETRA_DEVICE": "",
        "HETRA_CACHE_SIZE_MB": "0",
    }


def test_each_amd_gpu_has_a_default_context_of_its_own(rocm):
    code = """
import hetra
first, second = (hetra.SyclQueue(f"gpu:{i}").sycl_context for i in range(2))
assert first != second and first == hetra.SyclQueue().sycl_context
"""
    assert run_python(code, **rocm).splitlines() == ["context 1", "context 1"]


def test_no_launch_has_more_work_items_than_amd_takes(rocm):
    code = """
import hetra.tensor as ht
a = ht.broadcast_to(ht.empty((5, 13), dtype="f4"), (17_000_000, 5, 13))
a @ a.mT
"""
    launches = [int(n) for n in re.findall(r"launch (\d+)", run_python(code, **rocm))]
    assert sum(launches) == 17_000_000 * 256 > 2**32 > max(launches)


CUDA_13 = {"cu13": ["cublas.so.13", "cusolver.so.12", "cufft.so.12"]}
CUDA_12 = {"cublas": ["cublas.so.12"], "cusolver": ["cusolver.so.11"], "cufft": ["cufft.so.11"]}


def diagnose_cuda(folder, major, wheels):
    """Return what `doctor` finds of each library, given a GPU and NVIDIA's wheels."""
    names = re.findall(
        r"CUDA_FUNCTION\(\w+, (cu\w+)", (ROOT / "src/driver/cuda/api.def").read_text()
    )
    mock = [ROOT / "tests/mocks/cuda.c", f"-DMAJOR={major}"]
    build_library(folder / "system/libcuda.so.1", *mock, succeeding=names)
    for wheel, libraries in wheels.items():
        for name in libraries:
            build_library(folder / f"nvidia/{wheel}/lib/lib{name}")
    code = f"""
import json, sys
sys.path.insert(0, {str(folder)!r})
import hetra
print(json.dumps({{name: (works, detail) for name, works, detail in hetra._core.diagnose()}}))
"""
    settings = {"LD_LIBRARY_PATH": str(folder / "system"), "ONEAPI_DEVICE_SELECTOR": "cuda:*"}
    return json.loads(run_python(code, **settings))


@pytest.mark.parametrize(("major", "file"), [(7, "libcublas.so.12"), (9, "libcublas.so.13")])
def test_the_libraries_suit_the_gpu(major, file, tmp_path):
    works, path = diagnose_cuda(tmp_path, major, CUDA_12 | CUDA_13)["cuBLAS"]
    assert works
    assert Path(path).name == file


def test_an_older_gpu_is_told_to_get_cuda_12(tmp_path):
    works, detail = diagnose_cuda(tmp_path, 7, CUDA_13)["cuSOLVER"]
    if works and not detail.startswith(str(tmp_path)) and "so.11" in detail:
        pytest.skip("this machine has CUDA 12")
    assert not works
    assert "pip install 'hetra[cuda12]'" in detail


def test_cusolver_gets_the_nvjitlink_of_its_own_wheels(tmp_path):
    build_library(tmp_path / "system/libnvJitLink.so.12")
    newer = tmp_path / "nvidia/nvjitlink/lib/libnvJitLink.so.12"
    build_library(newer, succeeding=["added_later"])
    user = tmp_path / "user.c"
    user.write_text("long added_later(); long solve() { return added_later(); }")
    build_library(tmp_path / "nvidia/cusolver/lib/libcusolver.so.11", user, newer)
    works, detail = diagnose_cuda(tmp_path, 7, {})["cuSOLVER"]
    assert works, detail
