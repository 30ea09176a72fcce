"""The libraries in the race, behind one small interface."""

import functools
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import hetra
import hetra.tensor as ht


@dataclass(frozen=True)
class Library:
    """A library on one device."""

    name: str
    version: str
    module: Any
    upload: Callable[[np.ndarray], Any]
    download: Callable[[Any], np.ndarray]
    wait: Callable[[], None]

    def bind(self, function: str, array: Any, **keywords: int) -> Callable[[], Any]:
        """Return the library's fastest spelling of a call: the method, where there is one."""
        if function == "std" and self.name == "PyTorch":
            keywords["correction"] = 0
        if hasattr(array, function):
            return functools.partial(getattr(array, function), **keywords)
        return functools.partial(getattr(self.module, function), array, **keywords)


def _installed(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is not installed, so it is left out")
        return None


def hetra_on(device: hetra.SyclDevice) -> Library:
    """Return hetra on a device."""
    queue = hetra.get_device_cached_queue(device)
    upload = functools.partial(ht.asarray, sycl_queue=queue)
    return Library("hetra", hetra.__version__, ht, upload, ht.asnumpy, queue.wait)


def peers_of(device: hetra.SyclDevice) -> list[Library]:
    """Return the installed libraries that run on the same hardware."""
    peers = []
    if device.is_cpu:
        peers.append(Library("NumPy", np.__version__, np, np.array, np.asarray, lambda: None))
    elif cupy := _installed("cupy"):
        wait = cupy.cuda.get_current_stream().synchronize
        peers.append(Library("CuPy", cupy.__version__, cupy, cupy.asarray, cupy.asnumpy, wait))
    if (torch := _installed("torch")) and (device.is_cpu or torch.cuda.is_available()):
        peers.append(
            Library(
                "PyTorch",
                torch.__version__,
                torch,
                functools.partial(torch.tensor, device="cpu" if device.is_cpu else "cuda"),
                lambda x: x.cpu().numpy() if torch.is_tensor(x) else x,
                (lambda: None) if device.is_cpu else torch.cuda.current_stream().synchronize,
            )
        )
    return peers
