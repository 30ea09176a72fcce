"""Users' kernels: building, linking, submitting, and OpenCL C on every back end."""

import ctypes
import functools
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra import program
from support import assert_matches, is_pocl, run_python

pytestmark = pytest.mark.every_device

DATA = Path(__file__).parents[1] / "data"
SPIRV = (DATA / "affine.spv").read_bytes()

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
        kernel = build(queue, (DATA / "builtins.cl").read_text()).get_sycl_kernel(name)
        given = [ht.asarray(a, sycl_queue=queue) if type(a) is np.ndarray else a for a in arguments]
        queue.submit(kernel, given, *ranges)
        return [ht.asnumpy(a) for a in given if isinstance(a, ht.usm_ndarray)]

    return run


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


def test_a_bundle_is_made_of_a_native_program(queue):
    if queue.sycl_device.kernel_device.backend != hetra.backend_type.opencl:
        pytest.skip("only OpenCL has programs to adopt")
    context, device = queue.sycl_context, queue.sycl_device
    caller, callee = (program.compile_source(context, text) for text in (CALLER, CALLEE))
    adopted = program.SyclKernelBundle.from_native(context, callee.native())
    assert (adopted.is_executable, adopted.devices) == (False, context.get_devices())
    linked = program.link([caller, adopted])
    bundle = program.SyclKernelBundle.from_native(context, linked.native(), [device])
    del linked
    assert (bundle.devices, result_of_call(bundle, queue)) == ([device], [42, 42])
    with pytest.raises(ValueError, match="null"):
        program.SyclKernelBundle.from_native(context, 0)


def test_what_a_device_cannot_build_is_refused(queue):
    for language, make in [
        ("sycl", program.create_kernel_bundle_from_sycl_source),
        ("spirv", program.create_kernel_bundle_from_spirv),
        ("cuda", program.create_kernel_bundle_from_cuda_source),
        ("ptx", program.create_kernel_bundle_from_ptx),
    ]:
        if not queue.sycl_device.can_compile(language):
            with pytest.raises(program.SyclProgramCompilationError, match=f"(?i){language}"):
                make(queue, "anything")


def test_a_failed_build_carries_the_log(queue):
    with pytest.raises(program.SyclProgramCompilationError, match=r"(?s)\b3\b.*no_such_name"):
        build(queue, "kernel void f(global int* x) {\n\n x[0] = no_such_name; }")
    for source, options in [(" ", ""), (CALLEE + "\0x", ""), (CALLEE, "--no-such-option")]:
        with pytest.raises(program.SyclProgramCompilationError):
            build(queue, source, options)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_source_as_other_systems_save_it_builds(queue, line_end):
    text = f"\ufeff// é\n#define EXTRA \\\n 1\n{AXPY}// é"
    assert build(queue, text.replace("\n", line_end)).kernel_names == ["axpy"]


def test_an_unknown_name_lists_the_kernels(queue, axpy):
    bundle = build(queue, AXPY, "-D EXTRA=0 -cl-mad-enable")
    assert (bundle.devices, bundle.sycl_context) == ([queue.sycl_device], queue.sycl_context)
    assert not bundle.has_sycl_kernel("saxpy")
    with pytest.raises(ValueError, match="it has axpy"):
        bundle.get_sycl_kernel("saxpy")
    assert (axpy.get_function_name(), axpy.num_args) == ("axpy", 4)
    assert 1 <= axpy.preferred_work_group_size_multiple <= axpy.work_group_size


@pytest.mark.parametrize("size", [0, 1, 1009, 2**20])
def test_arrays_memory_and_scalars_are_arguments(queue, axpy, size):
    x = ht.arange(size + 1, dtype="f4", sycl_queue=queue)[1:]
    y = ht.zeros(size, dtype="f4", sycl_queue=queue)
    queue.submit_async(axpy, (x, y, np.float32(2), np.int32(size)), [size])
    queue.submit(axpy, [x, y.usm_data, ctypes.c_float(1), ctypes.c_int(size)], [size])
    assert_matches(y, 3 * np.arange(1, size + 1, dtype="f4"))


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


def test_ranges_are_in_sycl_order(run):
    shape, group = (2, 6, 10), (1, 3, 5)
    (out,) = run("where_am_i", [np.zeros((*shape, 3, 4), "i8")], shape, group)
    for axis, index in enumerate(np.indices(shape)[::-1]):
        size, extent = group[2 - axis], shape[2 - axis]
        expected = np.stack([index, index % size, index // size, 0 * index + extent // size], -1)
        np.testing.assert_array_equal(out[..., axis, :], expected)


def test_local_memory_and_barriers(run, queue):
    x = np.arange(64, dtype="f4").reshape(4, 16)
    expected = 0.25 * x + 0.5 * np.roll(x, -1, 1) + 0.25 * np.roll(x, -2, 1)
    np.testing.assert_array_equal(run("smooth", [x], [64])[0], expected)
    with pytest.raises(hetra.SyclKernelSubmitError, match="requires work-groups"):
        run("smooth", [x], [64], [8])

    x = np.arange(30, dtype="i4").reshape(6, 5)
    local = [hetra.WorkGroupMemory("i1", 5), hetra.LocalAccessor("i4", (5,))]
    np.testing.assert_array_equal(
        run("mirror", [x, *local], [30], [5])[0], 100 * x[:, ::-1] + np.roll(x, -1, 1)
    )
    too_much = hetra.WorkGroupMemory(queue.sycl_device.local_mem_size)
    with pytest.raises(hetra.SyclKernelSubmitError, match="local memory beyond"):
        run("mirror", [x, too_much, too_much], [30], [5])


def test_atomics(run):
    x = np.random.default_rng(0).integers(-1000, 1000, 512, dtype="i4")
    _, out, wide = run("tally", [x, np.zeros(7, "i4"), np.zeros(1, "i8")], [512], [32])
    assert out.tolist() == [
        x.sum(),
        x.min(),
        x.max(),
        np.bitwise_xor.reduce(x),
        -x.sum(),
        1024,
        512,
    ]
    assert wide == int(x.sum()) << 32


def test_scalar_math(run):
    x = np.float32([-2.75, -0.3, 0.6, 3.5])
    expected = [
        *(np.sin(x), np.exp(x), abs(x) ** -0.5, x**3, x * x + 1, x.clip(-1, 1), 0.75 * x + 0.5),
        *(np.sign(x), np.maximum(x, 0), np.floor(x), np.arctan2(x, np.pi), np.degrees(x), x > 0),
        *(0 * x, np.exp(x), 2 * np.sign(x)),
    ]
    actual = run("reals", [x, np.zeros((4, 16), "f4")], [4])[1].T
    for row, values in enumerate(expected):
        # OpenCL promises no accuracy for native_exp. This is what it asks of half_exp.
        np.testing.assert_allclose(actual[row], values, rtol=2**-10 if row == 14 else 1e-4)

    def functions_of(x):
        bits = x % 2**32
        return [
            *(abs(x), bits.bit_count(), 32 - bits.bit_length(), (bits << 8 | bits >> 24) % 2**32),
            *(
                x * x >> 32,
                np.clip(2 * x, -(2**31), 2**31 - 1),
                max(x % 256 - 100, 0),
                (x + 7) >> 1,
            ),
            *(min(x, 3), np.clip(x, 0, 255), np.clip(round(x / 2), -32768, 32767), bits),
        ]

    numbers = [0, 5, -7, 200, 70_001, 2**31 - 1, -(2**31) + 1]
    _, out = run("integers", [np.int32(numbers), np.zeros((7, 12), "i8")], [7])
    assert out.tolist() == [functions_of(x) for x in numbers]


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


def test_images_and_samplers_are_refused(queue, device):
    if device.max_samplers == 0:
        pytest.skip("the device compiles no such kernel")
    bundle = build(queue, "kernel void image(image2d_t x) {} kernel void sampler(sampler_t x) {}")
    for name in ("image", "sampler"):
        with pytest.raises(ValueError, match="use a pointer"):
            bundle.get_sycl_kernel(name)


def result_of_call(bundle, queue):
    x = ht.zeros(2, dtype="i4", sycl_queue=queue)
    queue.submit(bundle.get_sycl_kernel("call"), [x], [2])
    return ht.asnumpy(x).tolist()


def test_objects_link(queue):
    context = queue.sycl_context
    caller, callee = (program.compile_source(context, text) for text in (CALLER, CALLEE))
    linked = program.link([callee, caller])
    assert caller.devices == linked.devices == context.get_devices()
    assert (caller.is_executable, linked.is_executable) == (False, True)
    assert result_of_call(linked, queue) == [42, 42]
    with pytest.raises(hetra.SyclKernelSubmitError, match="must be USM memory"):
        queue.submit(linked.get_sycl_kernel("call"), [np.int64(8)], [2])

    elsewhere = program.compile_source(hetra.SyclContext([queue.sycl_device]), CALLEE)
    for objects, message in [
        ([], "nothing"),
        ([caller, elsewhere], "context"),
        ([linked], "executable"),
    ]:
        with pytest.raises(ValueError, match=message):
            program.link(objects)
    with pytest.raises(ValueError, match="link it first"):
        caller.get_sycl_kernel("call")
    with pytest.raises(program.SyclProgramCompilationError):
        program.link([caller])


def test_a_bundle_covers_some_of_a_context(device, queue):
    pair = [device, *(d for d in device.sycl_platform.get_devices() if d != device)][:2]
    if len(pair) == 1:
        if device.partition_max_sub_devices < 2 or is_pocl(device):
            pytest.skip("the platform has one device")
        by_counts = hetra.partition_property.partition_by_counts in device.partition_properties
        pair = device.create_sub_devices(partition=[1, 1] if by_counts else "numa")[:2]
    context = hetra.SyclContext(pair)
    first, second = (hetra.SyclQueue(context, member) for member in pair)

    both = [
        program.compile_source(context, CALLER, pair),
        program.compile_source(context, CALLEE, pair[::-1]),
    ]
    assert (
        result_of_call(program.link(both), first)
        == result_of_call(program.link(both), second)
        == [42, 42]
    )

    some = [program.compile_source(context, text, pair[1:]) for text in (CALLER, CALLEE)]
    linked = program.link(some)
    assert (linked.devices, result_of_call(linked, second)) == (pair[1:], [42, 42])
    with pytest.raises(hetra.SyclKernelSubmitError, match="but not for"):
        result_of_call(linked, first)
    with pytest.raises(ValueError, match="object 1 is for the devices"):
        program.link([both[0], some[1]])
    with pytest.raises(ValueError, match="not in the context"):
        program.compile_source(context, CALLEE, [hetra.SyclDevice("host")])


def test_spirv_declares_its_constants():
    assert program.utils.parse_spirv_specializations(SPIRV) == (
        (3, "u4", "unnamed_spec_const_3", 4, 10),
        (7, "f4", "scale", 4, 2.5),
    )


def test_damaged_spirv_is_parsed_or_refused():
    rng = np.random.default_rng(0)
    for length in range(64, len(SPIRV)):
        with pytest.raises(ValueError, match="not a SPIR-V module"):
            program.utils.parse_spirv_specializations(SPIRV[:length])
    outcomes = set()
    for _ in range(3000):
        damaged = np.frombuffer(SPIRV, "u1").copy()
        damaged[rng.integers(len(SPIRV), size=3)] = rng.integers(256, size=3)
        try:
            outcomes.add(len(program.utils.parse_spirv_specializations(damaged)))
        except ValueError:
            outcomes.add(None)
    assert {None, 2} <= outcomes


def test_spirv_with_specializations(queue):
    if not queue.sycl_device.can_compile("spirv"):
        pytest.skip("the device takes no SPIR-V")

    def result_with(bundle):
        x = ht.ones(2, dtype="f4", sycl_queue=queue)
        kernel = bundle.get_sycl_kernel("affine")
        with pytest.raises(hetra.SyclKernelSubmitError, match=r"1 \(count\).* an integer of 4"):
            queue.submit(kernel, [x, np.float32(1)], [2])
        queue.submit(kernel, [x, np.uint32(100)], [2])
        return float(x[1])

    constant = program.SpecializationConstant
    make = functools.partial(program.create_program_from_spirv, queue, SPIRV)
    assert result_with(make()) == 112.5
    assert result_with(program.link([program.compile_source(queue.sycl_context, SPIRV)])) == 112.5
    assert (
        result_with(make(specializations=[constant(7, "f4", 4), constant(3, np.int32(1))])) == 105
    )
    for wrong, message in [
        (constant(5, "i4", 0), "no specialization"),
        (constant(7, 4.0), "8 were"),
    ]:
        with pytest.raises(program.SyclProgramCompilationError, match=message):
            make(specializations=[wrong])
    with pytest.raises(program.SyclProgramCompilationError, match="not a SPIR-V module"):
        program.create_program_from_spirv(queue, SPIRV[:-8])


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
