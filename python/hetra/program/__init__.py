"""Kernel bundles: your own kernels, built at run time.

A failed build raises SyclProgramCompilationError with the compiler's log.
"""

from collections.abc import Iterable, Sequence

from hetra import _core
from hetra._core import SyclContext, SyclDevice, SyclKernel, SyclKernelBundle, SyclQueue
from hetra._errors import SyclProgramCompilationError
from hetra.program import utils
from hetra.program._specialization import Binary, SpecializationConstant

__all__ = [
    "SpecializationConstant",
    "SyclKernel",
    "SyclKernelBundle",
    "SyclKernelBundleCompilationError",
    "SyclProgram",
    "SyclProgramCompilationError",
    "compile_source",
    "create_kernel_bundle_from_cuda_source",
    "create_kernel_bundle_from_ptx",
    "create_kernel_bundle_from_source",
    "create_kernel_bundle_from_spirv",
    "create_kernel_bundle_from_sycl_source",
    "create_program_from_source",
    "create_program_from_spirv",
    "is_sycl_source_compilation_available",
    "link",
    "utils",
]


def _build(
    q: SyclQueue,
    language: str,
    code: str | Binary,
    options: str,
    specializations: Iterable[SpecializationConstant] | None = None,
) -> SyclKernelBundle:
    if not isinstance(q, SyclQueue):
        raise TypeError(f"q must be a SyclQueue, not {type(q).__name__}")
    devices = [q.sycl_device]
    return _core.make_bundle(
        q.sycl_context, devices, language, code, options, specializations, True
    )


def create_kernel_bundle_from_source(q: SyclQueue, src: str, copts: str = "") -> SyclKernelBundle:
    """Build OpenCL C for a queue's device. The host needs an OpenCL driver for CPUs.

    Parameters
    ----------
    q
        The queue whose device and context the bundle is for.
    src
        The source.
    copts
        The compiler's options, such as "-D WIDTH=4".

    Raises
    ------
    SyclProgramCompilationError
        If the build fails, with the compiler's log, or the device cannot build OpenCL C.

    Examples
    --------
    This needs an OpenCL driver for CPUs.

    >>> import hetra.tensor as ht
    >>> from hetra.program import create_kernel_bundle_from_source
    >>> x = ht.arange(3, dtype="i4", device="cpu")
    >>> source = "kernel void shift(global int* x) { x[get_global_id(0)] += STEP; }"
    >>> bundle = create_kernel_bundle_from_source(x.sycl_queue, source, "-D STEP=10")
    >>> event = x.sycl_queue.submit(bundle.get_sycl_kernel("shift"), [x], [3])
    >>> x.tolist()
    [10, 11, 12]
    """
    return _build(q, "opencl", src, copts)


def create_kernel_bundle_from_spirv(
    q: SyclQueue,
    IL: Binary,
    copts: str = "",
    specializations: Iterable[SpecializationConstant] | None = None,
) -> SyclKernelBundle:
    """Build a SPIR-V module for a queue's device.

    hetra checks the module's framing, not its meaning, and a driver may crash on an invalid one.
    Run `spirv-val` on a module that you do not trust.

    Parameters
    ----------
    q
        The queue whose device and context the bundle is for.
    IL
        The module's bytes, as in a `.spv` file.
    copts
        The driver's options.
    specializations
        Values for the module's specialization constants.

    Raises
    ------
    SyclProgramCompilationError
        If the device does not take SPIR-V, the build fails, or a constant is not the module's or
        has the wrong size.

    Examples
    --------
    This needs an OpenCL driver that takes SPIR-V.

    >>> import hetra
    >>> module = bytes.fromhex(  # one kernel, `k`, that does nothing
    ...     "03022307 00000100 00000000 05000000 00000000 11000200 04000000 11000200 06000000"
    ...     "0e000300 02000000 02000000 0f000400 06000000 01000000 6b000000 13000200 02000000"
    ...     "21000300 03000000 02000000 36000500 02000000 01000000 00000000 03000000 f8000200"
    ...     "04000000 fd000100 38000100"
    ... )
    >>> hetra.program.create_kernel_bundle_from_spirv(hetra.SyclQueue("cpu"), module).kernel_names
    ['k']
    """
    return _build(q, "spirv", IL, copts, specializations)


def create_kernel_bundle_from_cuda_source(
    q: SyclQueue, src: str, copts: str = ""
) -> SyclKernelBundle:
    """Build CUDA C++ for a queue's GPU.

    Kernels need not be `extern "C"`. One is found by its name in the source, such as
    `scale<float>`, and an overload by its mangled name.

    Parameters
    ----------
    q
        The queue whose device and context the bundle is for.
    src
        The source.
    copts
        NVRTC's options.

    Raises
    ------
    SyclProgramCompilationError
        If the build fails, with the compiler's log, or the device is not CUDA's.

    Examples
    --------
    This needs a CUDA GPU.

    >>> import hetra.tensor as ht
    >>> from hetra.program import create_kernel_bundle_from_cuda_source
    >>> x = ht.arange(3, dtype="i4", device="cuda")
    >>> source = "__global__ void twice(int* x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }"
    >>> bundle = create_kernel_bundle_from_cuda_source(x.sycl_queue, source)
    >>> event = x.sycl_queue.submit(bundle.get_sycl_kernel("twice"), [x], [3])
    >>> x.tolist()
    [0, 2, 4]
    """
    return _build(q, "cuda", src, copts)


def create_kernel_bundle_from_ptx(
    q: SyclQueue, ptx: str | Binary, copts: str = ""
) -> SyclKernelBundle:
    """Build PTX for a queue's GPU.

    Parameters
    ----------
    q
        The queue whose device and context the bundle is for.
    ptx
        The code, as text or its bytes.
    copts
        It must be empty, since the driver takes no options.

    Raises
    ------
    SyclProgramCompilationError
        If the build fails, or the device is not CUDA's.

    Examples
    --------
    This needs a CUDA GPU.

    >>> import hetra
    >>> ptx = '''.version 7.0
    ... .target sm_70
    ... .address_size 64
    ... .visible .entry idle() { ret; }'''
    >>> hetra.program.create_kernel_bundle_from_ptx(hetra.SyclQueue("cuda"), ptx).kernel_names
    ['idle']
    """
    return _build(q, "ptx", ptx, copts)


def create_kernel_bundle_from_sycl_source(
    q: SyclQueue,
    source: str,
    headers: Sequence[tuple[str, str]] | None = None,
    registered_names: Sequence[str] | None = None,
    copts: Sequence[str] | None = None,
) -> SyclKernelBundle:
    """Refuse to build SYCL source, since hetra is not a SYCL compiler.

    Parameters
    ----------
    q, source, headers, registered_names, copts
        As in dpctl, so that its programs get a clear error.

    Raises
    ------
    SyclProgramCompilationError
        Always.

    Examples
    --------
    >>> import hetra
    >>> try:
    ...     hetra.program.create_kernel_bundle_from_sycl_source(hetra.SyclQueue(), "")
    ... except hetra.program.SyclProgramCompilationError as error:
    ...     print(error)
    hetra is not a SYCL compiler; pass the SPIR-V that one gives, or OpenCL C
    """
    return _build(q, "sycl", source, "")


def is_sycl_source_compilation_available() -> bool:
    """Return False, since hetra is not a SYCL compiler.

    Examples
    --------
    >>> import hetra
    >>> hetra.program.is_sycl_source_compilation_available()
    False
    """
    return False


def compile_source(
    context: SyclContext,
    text: str | Binary,
    devices: Iterable[SyclDevice] | None = None,
    options: str = "",
    *,
    language: str | None = None,
) -> SyclKernelBundle:
    """Compile code to an object bundle, which `link` makes executable.

    Parameters
    ----------
    context
        The context that the bundle is for.
    text
        The source, or the bytes of a SPIR-V module.
    devices
        Some of the context's devices to compile for. By default, all.
    options
        The compiler's options.
    language
        "opencl", "spirv", "cuda" or "ptx". By default the text decides: CUDA C++ is known by its
        `__global__` or `__device__`.

    Raises
    ------
    SyclProgramCompilationError
        If compiling fails, with the compiler's log, or a device does not take the language.
    ValueError
        If `devices` is empty, or has one that is not in the context.

    Examples
    --------
    This needs an OpenCL driver for CPUs.

    >>> import hetra
    >>> source = "int twice(int x) { return 2 * x; }"
    >>> hetra.program.compile_source(hetra.SyclContext("cpu"), source).is_executable
    False
    """
    return _core.make_bundle(context, devices, language, text, options, None, False)


def link(objects: Iterable[SyclKernelBundle], options: str = "") -> SyclKernelBundle:
    """Link object bundles into an executable one.

    Parameters
    ----------
    objects
        What `compile_source` gave, for one context and one set of devices.
    options
        The linker's options. CUDA takes none.

    Raises
    ------
    SyclProgramCompilationError
        If linking fails, as when a function is defined nowhere.
    ValueError
        If there is no object, one is executable already, or their contexts or devices differ.

    Examples
    --------
    This needs an OpenCL driver for CPUs.

    >>> import hetra
    >>> from hetra.program import compile_source, link
    >>> context = hetra.SyclContext("cpu")
    >>> caller = compile_source(context, "int f(int); kernel void k(global int* x) { *x = f(21); }")
    >>> callee = compile_source(context, "int f(int x) { return 2 * x; }")
    >>> link([caller, callee]).kernel_names
    ['k']
    """
    return _core.link(objects, options)


SyclProgram = SyclKernelBundle
SyclKernelBundleCompilationError = SyclProgramCompilationError
create_program_from_source = create_kernel_bundle_from_source
create_program_from_spirv = create_kernel_bundle_from_spirv
