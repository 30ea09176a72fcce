"""The exceptions that the core raises besides Python's own."""


class SyclDeviceCreationError(Exception):
    """No device matches the request."""


class SyclContextCreationError(Exception):
    """The devices cannot form a context."""


class SyclQueueCreationError(Exception):
    """The queue could not be made."""


class USMAllocationError(MemoryError):
    """Unified shared memory could not be allocated."""


class ExecutionPlacementError(ValueError):
    """The arguments do not agree on a queue. Move one with `to_device`."""


class DTypeError(TypeError, ValueError):
    """An operation is not defined for a type: a TypeError to NumPy, a ValueError to dpctl."""


class AbsentDeviceError(BufferError, ValueError):
    """DLPack names a device that is not here: the standard's BufferError, dpctl's ValueError."""


class FallbackError(NotImplementedError):
    """A function of `hetra.numpy` has no device version, and HETRA_FALLBACK is "error"."""


class FallbackWarning(RuntimeWarning):
    """A function of `hetra.numpy` has no device version, so NumPy ran it on a copy."""


class TracingError(TypeError):
    """A fused function branched on an array's value, or an array was kept past the call."""


class SyclSubDeviceCreationError(Exception):
    """The device cannot be split in this way."""


class SyclProgramCompilationError(Exception):
    """A kernel bundle could not be built. The message has the compiler's log."""


class SyclKernelInvalidRangeError(Exception):
    """A kernel's range has no dimension, or more than three."""


class SyclKernelSubmitError(Exception):
    """The kernel cannot run on this queue, or in such work-groups."""


class KernelArgumentError(SyclKernelSubmitError, TypeError, ValueError):
    """The arguments' count, kinds or sizes do not suit the kernel, or their memory is elsewhere."""
