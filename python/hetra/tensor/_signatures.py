"""Gives the standard's methods that take keywords a signature which `inspect` can read."""

from typing import Any

from hetra._core import usm_ndarray


def _wrap_methods(array: Any) -> None:
    namespace, lend, move = array.__array_namespace__, array.__dlpack__, array.to_device

    def __array_namespace__(self: usm_ndarray, *, api_version: Any = None) -> Any:
        return namespace(self, api_version=api_version)

    def __dlpack__(
        self: usm_ndarray,
        *,
        stream: Any = None,
        max_version: Any = None,
        dl_device: Any = None,
        copy: Any = None,
    ) -> Any:
        return lend(self, stream=stream, max_version=max_version, dl_device=dl_device, copy=copy)

    def to_device(self: usm_ndarray, device: Any, *, stream: Any = None) -> Any:
        return move(self, device, stream=stream)

    for wrapper in (__array_namespace__, __dlpack__, to_device):
        wrapper.__doc__ = getattr(array, wrapper.__name__).__doc__
        setattr(array, wrapper.__name__, wrapper)


_wrap_methods(usm_ndarray)
