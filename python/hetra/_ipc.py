"""Device memory shared between processes, where `has_aspect_ext_oneapi_ipc_memory` is true."""

from hetra import _core
from hetra._core import MemoryIPCDevice, MemoryUSMDevice, SyclDevice


def SyclIPCGetMemHandle(usm_memory: MemoryUSMDevice) -> bytes:
    """Return bytes from which another process can open the memory, which must outlive that use."""
    return _core.export_ipc_handle(usm_memory)


def SyclIPCOpenMemHandle(handle_bytes: bytes, device: SyclDevice, nbytes: int) -> MemoryIPCDevice:
    """Map the first `nbytes` of exported memory."""
    return _core.open_ipc_handle(handle_bytes, device, nbytes)


def SyclIPCCloseMemHandle(usm_memory: MemoryUSMDevice) -> None:
    """Let go of a mapping. It is unmapped once no array or queued work uses it."""
    if not isinstance(usm_memory, MemoryIPCDevice):
        raise RuntimeError("this is non-IPC memory, which needs no closing")
    usm_memory._close()


class IPCMemoryHandle:
    """Exported device memory, which is kept alive until the handle is closed."""

    def __init__(self, usm_memory: MemoryUSMDevice) -> None:
        self._bytes = SyclIPCGetMemHandle(usm_memory)
        self._memory: MemoryUSMDevice | None = usm_memory

    @staticmethod
    def is_available() -> bool:
        """Return True: the library has IPC. Whether a device does is one of its aspects."""
        return True

    def to_bytes(self) -> bytes:
        """Return what another process passes to `open`."""
        if self._memory is None:
            raise RuntimeError("this handle is closed; export the memory again")
        return self._bytes

    def close(self) -> None:
        """Let go of the exported memory."""
        self._memory = None

    open = staticmethod(SyclIPCOpenMemHandle)
    close_mapping = staticmethod(SyclIPCCloseMemHandle)
