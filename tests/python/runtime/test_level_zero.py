"""What is particular to Level Zero. Most of it needs the test driver, in tests/level_zero."""

import ctypes.util
import itertools
import json
import os
import runpy

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra import program
from support import ROOT, TEST_DATA, assert_matches, memory_of, run_python

DOCTOR = "import hetra._cli as c; raise SystemExit(c.main(['doctor']))"
MIB = 2**20

on_test_driver = pytest.mark.skipif(
    "ze_test_driver" not in os.environ.get("ZE_ENABLE_ALT_DRIVERS", ""),
    reason="./dev test runs this in a pass of its own",
)


@pytest.fixture
def large():
    return hetra.SyclDevice("level_zero:gpu:0")


@pytest.fixture
def small():
    return hetra.SyclDevice("level_zero:gpu:1")


def without(library, folder):
    """Settings under which `library` does not load."""
    (folder / library).touch()
    return {"LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"}


def error_of(code, **settings):
    """What `code` raises in a new process, which must then end cleanly."""
    lines = "".join(f"    {line}\n" for line in code.strip().splitlines())
    start = "import hetra, hetra.tensor as ht, numpy as np\nfrom hetra import program\n"
    report = "except Exception as error:\n    print(type(error).__name__, error)"
    return run_python(f"{start}try:\n{lines}{report}", **settings)


def assert_all_else_works(*reasons, **settings):
    text = run_python(DOCTOR, ONEAPI_DEVICE_SELECTOR="", HETRA_DEVICE="", **settings)
    (line,) = (line for line in text.splitlines() if line.startswith("  missing Level Zero"))
    assert all(reason in line for reason in reasons), line
    assert "ok      host:cpu:0" in text
    assert "level_zero:gpu" not in text
    return text


def test_with_no_loader_the_doctor_names_its_package(tmp_path):
    assert_all_else_works("loader", "libze1", **without("libze_loader.so.1", tmp_path))


def test_with_no_driver_the_doctor_names_its_package(tmp_path):
    if not ctypes.util.find_library("ze_loader"):
        pytest.skip("there is no loader")
    text = assert_all_else_works("intel-opencl-icd", ZE_ENABLE_ALT_DRIVERS=str(tmp_path / "no.so"))
    assert "ok      Level Zero loader" in text


def test_the_cross_section_names_tests_that_exist():
    plugin = runpy.run_path(ROOT / "tests/level_zero/cross_section.py")
    for entry in plugin["CHOSEN"]:
        file, _, name = entry.partition("::")
        (path,) = ROOT.glob(f"tests/python/**/{file}")
        assert f"def {name}(" in path.read_text() or not name, entry


@on_test_driver
def test_with_no_device_the_doctor_says_so():
    assert_all_else_works("no driver with a GPU", "/dev/dri", ZE_TEST_DRIVER_FAULT="no_device")


@on_test_driver
def test_a_driver_that_is_too_old_is_named():
    assert_all_else_works("Level Zero 1.1", "update it", ZE_TEST_DRIVER_VERSION="1")


@on_test_driver
def test_calls_pass_through_the_validation_layer(large):
    # The layer answers this; the driver would end the process.
    result = ctypes.CDLL("libze_loader.so.1").zeDeviceGetProperties(None, None)
    assert result == 0x78000005  # ZE_RESULT_ERROR_INVALID_NULL_HANDLE


@on_test_driver
def test_a_gpu_that_nothing_else_offers_is_the_default():
    code = """
import hetra, hetra.tensor as ht
print(hetra.SyclDevice().filter_string, hetra.SyclDevice("gpu").filter_string)
devices = hetra.get_devices()
print([ht.dldevice_to_sycl_device(ht.sycl_device_to_dldevice(d)) for d in devices] == devices)
"""
    output = run_python(code, ONEAPI_DEVICE_SELECTOR="level_zero:*;opencl:cpu", HETRA_DEVICE="")
    assert output.split() == ["level_zero:gpu:0", "level_zero:gpu:0", "True"]


@on_test_driver
def test_descriptors_are_the_drivers(large, small):
    assert hetra.get_devices("level_zero") == [large, small]  # The driver also has an FPGA.
    expected = {
        "name": "Large test GPU",
        "vendor_id": 0x8086,
        "backend_version": "1.3",
        "driver_version": "1.3.24595",
        "is_available": True,
        "max_compute_units": 24,
        "max_clock_frequency": 1600,
        "profiling_timer_resolution": 80,
        "max_work_group_size": 512,
        "max_work_item_sizes3d": (64, 256, 512),
        "sub_group_sizes": [16, 32],
        "max_num_sub_groups": 32,
        "max_parameter_size": 2048,
        "global_mem_size": 12288 * MIB,
        "max_mem_alloc_size": 6144 * MIB,
        "global_mem_cache_size": 8 * MIB,
        "global_mem_cache_line_size": 0,
        "local_mem_size": 32768,
        "error_correction_support": True,
        "image_2d_max_height": 16384,
        "image_3d_max_depth": 1024,
        "image_max_buffer_size": 100_000,
        "max_samplers": 17,
        "max_read_image_args": 128,
        "max_write_image_args": 9,
        "has_aspect_fp64": True,
        "has_aspect_online_linker": True,
        "has_aspect_usm_atomic_host_allocations": True,
        "has_aspect_usm_atomic_shared_allocations": False,
        "has_aspect_usm_system_allocations": False,
    }
    assert {name: getattr(large, name) for name in expected} == expected
    rounding = {"inf_nan", "round_to_nearest"}
    assert {flag.name for flag in large.half_fp_config} == rounding
    assert {flag.name for flag in large.double_fp_config} == rounding | {"denorm", "fma"}
    assert hetra.utils.intel_device_info(large) == {
        "device_id": 0x0BD5,
        "gpu_eu_count": 24,
        "gpu_eu_simd_width": 16,
        "gpu_hw_threads_per_eu": 7,
        "gpu_slices": 4,
        "gpu_subslices_per_slice": 3,
        "gpu_eu_count_per_subslice": 2,
    }
    assert not any([small.has_aspect_fp64, small.double_fp_config, small.error_correction_support])


@on_test_driver
def test_a_newer_driver_tells_more():
    code = "import hetra._cli as c; c.main(['--json'])"
    large = json.loads(run_python(code, ZE_TEST_DRIVER_VERSION="13"))[1]
    assert (large["max_compute_units"], large["global_mem_cache_line_size"]) == (20, 64)


@on_test_driver
def test_tiles_are_sub_devices(large, small):
    tiles = large.create_sub_devices(partition="next_partitionable")
    assert tiles == large.create_sub_devices(partition="numa")
    assert [(tile.parent_device, tile.max_compute_units) for tile in tiles] == [(large, 12)] * 2
    context = hetra.SyclContext(tiles)
    first, second = (hetra.SyclQueue(context, tile) for tile in tiles)
    x = ht.arange(1000, dtype="i4", sycl_queue=first)
    assert_matches(x.to_device(second) + 1, np.arange(1, 1001, dtype="i4"))
    for whole in (small, tiles[0]):
        with pytest.raises(hetra.SyclSubDeviceCreationError, match="does not offer"):
            whole.create_sub_devices(partition="numa")


@on_test_driver
def test_a_view_of_usm_that_the_queue_may_not_use_is_copied(large, small):
    queue = hetra.SyclQueue(large)
    others = [hetra.SyclQueue(small), hetra.SyclQueue(hetra.SyclContext([large]), large)]
    for other, kind in itertools.product(others, ("shared", "host")):
        source, target = (np.frombuffer(memory_of(kind, 64, other), "u1")[8:] for _ in range(2))
        source[:] = np.arange(56)
        between = memory_of("device", 56, queue)
        queue.memcpy_async(between, source, 56)
        queue.memcpy_async(target, between, 56).wait()
        assert target.tolist() == list(range(56))


@on_test_driver
def test_exhausted_memory_is_an_error_and_comes_back(small):
    queue = hetra.SyclQueue(hetra.SyclContext([small]), small)
    held = [memory_of("device", 100 * MIB, queue) for _ in range(2)]
    with pytest.raises(hetra.memory.USMAllocationError):
        memory_of("device", 100 * MIB, queue)
    held.clear()
    assert memory_of("device", 120 * MIB, queue).nbytes == 120 * MIB


@on_test_driver
def test_more_events_and_commands_than_a_batch_or_a_backlog(large):
    context = hetra.SyclContext([large])
    queue, other = (hetra.SyclQueue(context, large, property="enable_profiling") for _ in range(2))
    memory = memory_of("device", 4, queue)
    events = [queue.memset_async(memory, number % 256) for number in range(600)]
    for number in range(4500):
        other.submit_barrier([events[number % 600]])
    ends = [event.profiling_info_end for event in events]
    assert ends == sorted(ends)
    assert memory.tobytes() == bytes([599 % 256]) * 4


SHAPES = """
typedef struct { char tag; double values[3]; short last; } Padded;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef struct { Packed packed; float3 vector; global int* pointer; } Nested;
kernel void f(global int* out, global int* none, Padded a, Packed b, Nested c, short3 d) {
  out[0] = sizeof a; out[1] = sizeof b; out[2] = sizeof c; out[3] = sizeof d + FROM_OPTIONS;
}
"""


@on_test_driver
def test_a_kernel_is_described_and_its_launch_checked(large):
    queue = hetra.SyclQueue(large)
    options = "-ze-opt-large-register-file -D FROM_OPTIONS=0 -cl-mad-enable"
    kernel = program.create_program_from_source(queue, SHAPES, options).get_sycl_kernel("f")
    assert (kernel.work_group_size, kernel.preferred_work_group_size_multiple) == (256, 32)
    out = ht.zeros(4, dtype="i4", sycl_queue=queue)
    sizes = [40, 5, 48, 8]

    def arguments(sizes):
        return [out, out[:0], *(hetra.RawKernelArg(bytes(size)) for size in sizes)]

    queue.submit(kernel, arguments(sizes), [1])
    assert out.tolist() == sizes
    for index, size in enumerate(sizes):
        with pytest.raises(hetra.SyclKernelSubmitError, match=f"a value of {size} bytes"):
            queue.submit(kernel, arguments([*sizes[:index], 3, *sizes[index + 1 :]]), [1])
    with pytest.raises(hetra.SyclKernelSubmitError, match="at most 65535 work-groups"):
        queue.submit(kernel, arguments(sizes), [2**16, 1], [1, 1])


@on_test_driver
def test_a_missing_symbol_is_named(large):
    source = "int absent(void); kernel void f(global int* x) { *x = absent(); }"
    with pytest.raises(program.SyclProgramCompilationError, match=r"(?s)does not define.*absent"):
        program.create_program_from_source(hetra.SyclQueue(large), source)


@on_test_driver
def test_a_driver_that_cannot_link_says_so():
    code = """
context = hetra.SyclContext([hetra.SyclDevice()])
assert not hetra.SyclDevice().has_aspect_online_linker
program.link([program.compile_source(context, f"void {name}(void) {{}}") for name in "fg"])
"""
    assert "cannot link" in error_of(code, ZE_TEST_DRIVER_VERSION="2")


@on_test_driver
def test_without_ocloc_spirv_runs_and_the_rest_names_its_package(tmp_path):
    code = f"""
queue = hetra.SyclQueue()
spirv = open({str(TEST_DATA / "affine.spv")!r}, "rb").read()
kernel = program.create_program_from_spirv(queue, spirv).get_sycl_kernel("affine")
x = ht.asarray(np.ones(2, "f4"), sycl_queue=queue)
queue.submit(kernel, [x, np.uint32(100)], [2])
print(ht.asnumpy(x)[1])
print(x + 1)
"""
    output = error_of(code, **without("libocloc.so", tmp_path))
    assert output.startswith("112.5")
    assert "apt install intel-opencl-icd" in output


@on_test_driver
def test_compiling_leaves_the_signal_handlers_alone():
    code = """
import ctypes, signal, hetra
def handler(number):
    action = (ctypes.c_void_p * 32)()
    ctypes.CDLL(None).sigaction(number, None, action)
    return action[0]
context = hetra.SyclContext([hetra.SyclDevice()])
before = [handler(number) for number in signal.Signals]
hetra.program.compile_source(context, "kernel void f(void) {}")
print([handler(number) for number in signal.Signals] == before)
"""
    assert run_python(code) == "True"


@on_test_driver
def test_a_lost_device_is_an_error_that_the_process_survives():
    output = error_of("int(ht.sum(ht.arange(9)))", ZE_TEST_DRIVER_FAULT="device_lost")
    assert "the device hung or a kernel faulted" in output
