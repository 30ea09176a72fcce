"""The installed headers and libraries, as C programs, CMake and ctypes see them."""

import ctypes
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import hetra
from compiling import flags, output_of
from support import ALL_DEVICES, ROOT, run_python

INCLUDE = Path(hetra.get_include())
LIBRARY = INCLUDE.parent / "lib/libhetra_c.so"
STRICT_C = ["cc", "-std=c11", "-pedantic-errors", "-Wall", "-Wstrict-prototypes", "-Werror"]

needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")


@needs_cc
def test_each_header_stands_alone_as_c11():
    for header in INCLUDE.rglob("*.h"):
        program = f'#include "{header}"\nint main(void) {{ return 0; }}'
        output_of(*STRICT_C, "-fsyntax-only", "-xc", "-", input=program)


@needs_cc
def test_the_c_example_builds_with_the_printed_flags(tmp_path):
    example = tmp_path / "vector_add"
    output_of(
        *STRICT_C, ROOT / "examples/vector_add.c", "-o", example, *flags("--includes", "--library")
    )
    for device in ALL_DEVICES:
        if device.can_compile("opencl"):
            lines = output_of(example, device.filter_string).splitlines()
            assert lines[-1] == "999 + 42 = 1041"
            assert len(lines) == len(hetra.get_platforms()) + 1
    hidden = os.environ | {"ONEAPI_DEVICE_SELECTOR": "!opencl:*"}
    refused = subprocess.run(
        [example, "host"], capture_output=True, text=True, env=hidden, check=False
    )
    assert "opencl:cpu" in refused.stderr


@pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
@pytest.mark.level("standard")
def test_cmake_finds_the_package(tmp_path):
    output_of(
        "cmake", "-S", ROOT / "examples", "-B", tmp_path, f"-Dhetra_DIR={flags('--cmakedir')[0]}"
    )
    output_of("cmake", "--build", tmp_path)
    for device in ALL_DEVICES:
        expected = "arrays: 3.14159\n" + "kernel: 3.14159\n" * device.can_compile("opencl")
        assert output_of(tmp_path / "integrate", device.filter_string) == expected
        expected = "tone: 50 Hz\ninverse transform: right\ninverse matrix: right\n"
        assert output_of(tmp_path / "spectrum", device.filter_string) == expected


CALL_WITH_NULLS = """
import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
library.hetra_last_error.restype = ctypes.c_char_p
for name in sys.argv[2:]:
    library.DPCTLIPCMem_Available()
    getattr(library, name)(*[None] * 10)
    if not library.hetra_last_error().startswith(b"DPCTL"):
        print(name)
"""


@needs_cc
def test_every_function_survives_null_arguments_and_says_why():
    text = output_of("cc", "-E", "-P", INCLUDE / "dpctl_sycl_interface.h")
    declared = dict(re.findall(r"\b(DPCTL\w+)\(([^)]*)\);", text))
    assert len(declared) >= 250
    silent = set(run_python(CALL_WITH_NULLS, LIBRARY, *declared).split())
    needs_a_pointer = {
        name
        for name, parameters in declared.items()
        if re.search(r"\*|Ref", parameters) and not re.search("Delete|Free|FromArray|Logger", name)
    }
    assert not silent & needs_a_pointer


def test_a_python_object_is_a_handle():
    library = ctypes.CDLL(LIBRARY)
    library.DPCTLQueue_GetDevice.restype = ctypes.c_void_p
    for position, device in enumerate(ALL_DEVICES):
        queue = hetra.SyclQueue(device)
        handle = ctypes.c_void_p(
            library.DPCTLQueue_GetDevice(ctypes.c_void_p(queue.addressof_ref()))
        )
        assert library.DPCTLDeviceMgr_GetPositionInDevices(handle, 0) == position
        assert library.DPCTLDevice_GetMaxComputeUnits(handle) == device.max_compute_units
        library.DPCTLDevice_Delete(handle)


@pytest.mark.parametrize(
    ("verbosity", "is_printed"), [("", 0), ("none", 0), ("error", 1), ("warning", 1)]
)
def test_unknown_queue_properties_are_reported(verbosity, is_printed, monkeypatch, capfd):
    library = ctypes.CDLL(LIBRARY)
    library.hetra_last_error.restype = ctypes.c_char_p
    library.DPCTLQueue_CreateForDevice.restype = ctypes.c_void_p
    monkeypatch.setenv("DPCTL_VERBOSITY", verbosity)
    host = hetra.SyclDevice("host")
    for properties, is_wrong in [(3, False), (-1, True)]:
        made = library.DPCTLQueue_CreateForDevice(
            ctypes.c_void_p(host.addressof_ref()), None, properties
        )
        assert (b"unknown properties" in library.hetra_last_error()) == is_wrong
        assert capfd.readouterr().err.count("unknown properties") == is_wrong * is_printed
        assert library.DPCTLQueue_IsInOrder(ctypes.c_void_p(made)) & 0xFF
        library.DPCTLQueue_Delete(ctypes.c_void_p(made))
