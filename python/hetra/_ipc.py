"""Device memory shared between processes, where `has_aspect_ext_oneapi_ipc_memory` is true."""

from hetra import _core
from hetra._core import MemoryIPCDevice, MemoryUSMDevice, SyclDevice


def SyclIPCGetMemHandle(usm_memory: MemoryUSMDevice) -> bytes:
    """Return bytes from which another process can open device memory.

    It waits for the work on the memory, which you must keep alive while that process uses it.

    Parameters
    ----------
    usm_memory
        Device memory that hetra allocated.

    Raises
    ------
    RuntimeError
        If the device cannot share memory between processes. CUDA's GPUs can.

    Examples
    --------
    This needs a CUDA GPU.

    >>> import hetra
    >>> memory = hetra.memory.MemoryUSMDevice(64, queue=hetra.SyclQueue("cuda"))
    >>> type(hetra.memory.SyclIPCGetMemHandle(memory))
    <class 'bytes'>
    """
    return _core.export_ipc_handle(usm_memory)


def SyclIPCOpenMemHandle(handle_bytes: bytes, device: SyclDevice, nbytes: int) -> MemoryIPCDevice:
    """Map device memory that another process exported.

    The two processes must order their work on it themselves.

    Parameters
    ----------
    handle_bytes
        What `SyclIPCGetMemHandle` or `IPCMemoryHandle.to_bytes` gave.
    device
        The device that is to use the memory.
    nbytes
        How many bytes to map, from the start.

    Raises
    ------
    RuntimeError
        If the device cannot share memory between processes.
    ValueError
        If `nbytes` is not positive.

    Examples
    --------
    This needs a CUDA GPU.

    >>> import hetra
    >>> memory = hetra.memory.MemoryUSMDevice(4, queue=hetra.SyclQueue("cuda"))
    >>> memory.copy_from_host(b"data")
    >>> handle = hetra.memory.SyclIPCGetMemHandle(memory)  # send this to the other process
    >>> hetra.memory.SyclIPCOpenMemHandle(handle, memory.sycl_device, 4).tobytes()
    b'data'
    """
    return _core.open_ipc_handle(handle_bytes, device, nbytes)


def SyclIPCCloseMemHandle(usm_memory: MemoryUSMDevice) -> None:
    """Let go of a mapping. It is unmapped once no array or queued work uses it.

    Parameters
    ----------
    usm_memory
        What `SyclIPCOpenMemHandle` or `IPCMemoryHandle.open` gave.

    Raises
    ------
    RuntimeError
        If it is any other memory.

    Examples
    --------
    This needs a CUDA GPU.

    >>> import hetra
    >>> memory = hetra.memory.MemoryUSMDevice(4, queue=hetra.SyclQueue("cuda"))
    >>> handle = hetra.memory.SyclIPCGetMemHandle(memory)
    >>> mapped = hetra.memory.SyclIPCOpenMemHandle(handle, memory.sycl_device, 4)
    >>> hetra.memory.SyclIPCCloseMemHandle(mapped)
    >>> mapped.is_closed
    True
    """
    if not isinstance(usm_memory, MemoryIPCDevice):
        raise RuntimeError("this is non-IPC memory, which needs no closing")
    usm_memory._close()


class IPCMemoryHandle:
    """Device memory exported to other processes, and kept alive until the handle is closed.

    Parameters
    ----------
    usm_memory
        Device memory that hetra allocated.

    Raises
    ------
    RuntimeError
        If the device cannot share memory between processes. CUDA's GPUs can.

    Examples
    --------
    This needs a CUDA GPU.

    >>> import hetra
    >>> from hetra.memory import IPCMemoryHandle, MemoryUSMDevice
    >>> memory = MemoryUSMDevice(4, queue=hetra.SyclQueue("cuda"))
    >>> memory.copy_from_host(b"data")
    >>> handle = IPCMemoryHandle(memory)
    >>> message = handle.to_bytes()  # send this to the other process, which then does:
    >>> IPCMemoryHandle.open(message, hetra.SyclDevice("cuda"), 4).tobytes()
    b'data'
    """

    def __init__(self, usm_memory: MemoryUSMDevice) -> None:
        self._bytes = SyclIPCGetMemHandle(usm_memory)
        self._memory: MemoryUSMDevice | None = usm_memory

    @staticmethod
    def is_available() -> bool:
        """Return True: the library has IPC. Whether a device does is one of its aspects.

        Examples
        --------
        >>> import hetra
        >>> hetra.memory.IPCMemoryHandle.is_available()
        True
        >>> hetra.SyclDevice("host").has_aspect_ext_oneapi_ipc_memory
        False
        """
        return True

    def to_bytes(self) -> bytes:
        """Return what another process passes to `open`.

        Raises
        ------
        RuntimeError
            If the handle is closed.

        Examples
        --------
        This needs a CUDA GPU.

        >>> import hetra
        >>> memory = hetra.memory.MemoryUSMDevice(64, queue=hetra.SyclQueue("cuda"))
        >>> type(hetra.memory.IPCMemoryHandle(memory).to_bytes())
        <class 'bytes'>
        """
        if self._memory is None:
            raise RuntimeError("this handle is closed; export the memory again")
        return self._bytes

    def close(self) -> None:
        """Let go of the exported memory. Do so only once the other processes are done with it.

        Examples
        --------
        This needs a CUDA GPU.

        >>> import hetra
        >>> memory = hetra.memory.MemoryUSMDevice(64, queue=hetra.SyclQueue("cuda"))
        >>> handle = hetra.memory.IPCMemoryHandle(memory)
        >>> handle.close()
        >>> handle.to_bytes()
        Traceback (most recent call last):
        RuntimeError: this handle is closed; export the memory again
        """
        self._memory = None

    open = staticmethod(SyclIPCOpenMemHandle)
    close_mapping = staticmethod(SyclIPCCloseMemHandle)
