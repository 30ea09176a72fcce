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
    """Build OpenCL C for the queue's device. The host needs an OpenCL driver for CPUs."""
    return _build(q, "opencl", src, copts)


def create_kernel_bundle_from_spirv(
    q: SyclQueue,
    IL: Binary,
    copts: str = "",
    specializations: Iterable[SpecializationConstant] | None = None,
) -> SyclKernelBundle:
    """Build a SPIR-V module for the queue's device, which `can_compile("spirv")`."""
    return _build(q, "spirv", IL, copts, specializations)


def create_kernel_bundle_from_cuda_source(
    q: SyclQueue, src: str, copts: str = ""
) -> SyclKernelBundle:
    """Build CUDA C++ for the queue's GPU. `copts` are NVRTC's. Kernels need not be extern "C"."""
    return _build(q, "cuda", src, copts)


def create_kernel_bundle_from_ptx(
    q: SyclQueue, ptx: str | Binary, copts: str = ""
) -> SyclKernelBundle:
    """Build PTX for the queue's GPU. The driver takes no options, so `copts` must be empty."""
    return _build(q, "ptx", ptx, copts)


def create_kernel_bundle_from_sycl_source(
    q: SyclQueue,
    source: str,
    headers: Sequence[tuple[str, str]] | None = None,
    registered_names: Sequence[str] | None = None,
    copts: Sequence[str] | None = None,
) -> SyclKernelBundle:
    """Raise SyclProgramCompilationError, since hetra is not a SYCL compiler."""
    return _build(q, "sycl", source, "")


def is_sycl_source_compilation_available() -> bool:
    """Return False, since hetra is not a SYCL compiler."""
    return False


def compile_source(
    context: SyclContext,
    text: str | Binary,
    devices: Iterable[SyclDevice] | None = None,
    options: str = "",
    *,
    language: str | None = None,
) -> SyclKernelBundle:
    """Compile an object bundle for `link`, for some devices of the context or for all.

    `language` is "opencl", "spirv", "cuda" or "ptx". By default the text decides: CUDA C++ is known
    by its `__global__` or `__device__`.
    """
    return _core.make_bundle(context, devices, language, text, options, None, False)


def link(objects: Iterable[SyclKernelBundle], options: str = "") -> SyclKernelBundle:
    """Link objects of one context and one set of devices into an executable bundle."""
    return _core.link(objects, options)


SyclProgram = SyclKernelBundle
SyclKernelBundleCompilationError = SyclProgramCompilationError
create_program_from_source = create_kernel_bundle_from_source
create_program_from_spirv = create_kernel_bundle_from_spirv
