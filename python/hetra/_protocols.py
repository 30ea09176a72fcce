"""The types of other libraries' objects."""

from typing import Protocol


class CudaStream(Protocol):
    """A stream of another CUDA library."""

    def __cuda_stream__(self) -> tuple[int, int]: ...
