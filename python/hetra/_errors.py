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
