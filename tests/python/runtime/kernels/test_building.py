"""Building and linking users' kernels."""

import numpy as np
import pytest

import hetra
from hetra import program
from kernel_sources import AXPY, CALLEE, CALLER, build, result_of_call
from support import is_pocl

pytestmark = pytest.mark.every_device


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


def test_images_and_samplers_are_refused(queue, device):
    if device.max_samplers == 0:
        pytest.skip("the device compiles no such kernel")
    bundle = build(queue, "kernel void image(image2d_t x) {} kernel void sampler(sampler_t x) {}")
    for name in ("image", "sampler"):
        with pytest.raises(ValueError, match="use a pointer"):
            bundle.get_sycl_kernel(name)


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
