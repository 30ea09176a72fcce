"""The libraries in the race, behind one small interface, each with its fastest spellings."""

import functools
import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from rows import Row

# Otherwise JAX takes most of the GPU's memory at once.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

FUNCTIONS = """abs argmax argmin argsort cumulative_sum exp log max sin sort sqrt std sum take
    unique_values where"""


@dataclass(frozen=True)
class Library:
    """A library on one device."""

    name: str
    module: Any
    upload: Callable[[np.ndarray], Any]
    download: Callable[[Any], np.ndarray]
    # Takes the last result.
    wait: Callable[[Any], object] = lambda result: None
    spellings: dict[str, Callable[..., Any]] = field(default_factory=dict)
    # Gives what runs a row's program, or None to sit the row out.
    adapt: Callable[[Any, Callable[..., Any]], Callable[..., Any] | None] = lambda row, run: run

    @property
    def version(self) -> str:
        """The library's version."""
        return importlib.import_module(self.module.__name__.partition(".")[0]).__version__

    def prepare(self, row: Row, data: list[np.ndarray]) -> Callable[[], Any] | None:
        """Return the call to time."""
        functions = {name: getattr(self.module, name, None) for name in FUNCTIONS.split()}
        moves = {"upload": self.upload, "download": self.download, "original": data[0]}
        xp = SimpleNamespace(**(functions | moves | self.spellings))
        run = self.adapt(row, functools.partial(row.program, xp))
        return run and functools.partial(run, *map(self.upload, data))


NUMPY = Library("NumPy", np, np.array, np.array)


def _methods(array: type) -> dict[str, Callable[..., Any]]:
    return {name: getattr(array, name) for name in ("sum", "max", "argmax", "std")}


def hetra_on(device: hetra.SyclDevice) -> Library:
    """Return hetra on a device."""
    queue = hetra.get_device_cached_queue(device)
    return Library(
        "hetra",
        ht,
        functools.partial(ht.asarray, sycl_queue=queue),
        ht.asnumpy,
        lambda result: queue.wait(),
        {"sum": ht.usm_ndarray.sum},
        lambda row, run: ht.fuse(run) if row.group == "fused" else run,
    )


def hetra_numpy_on(device: hetra.SyclDevice) -> list[Library]:
    """Return `hetra.numpy` with deferral on and off. The device becomes the default one."""
    hetra.set_default_device(device)
    ours = Library("hetra", hnp, hnp.array, np.array, hetra_on(device).wait)
    undeferred = replace(
        ours, name="hetra, off", adapt=lambda row, run: hetra.deferring(False)(run)
    )
    return [ours, undeferred]


def _numpy(module: Any, on_cpu: bool) -> list[Library]:
    spellings = _methods(np.ndarray) | {"argsort": functools.partial(np.argsort, stable=True)}
    return [replace(NUMPY, spellings=spellings)] * on_cpu


def _numexpr(module: Any, on_cpu: bool) -> list[Library]:
    def adapt(row: Row, run: Callable[..., Any]) -> Callable[..., Any] | None:
        text = row.expression
        return text and (lambda *x: module.evaluate(text, dict(zip("ab", x, strict=False))))

    return [Library("numexpr", module, np.array, np.array, adapt=adapt)] * on_cpu


def _cupy(cupy: Any, on_cpu: bool) -> list[Library]:
    spellings = _methods(cupy.ndarray) | {
        "cumulative_sum": cupy.cumsum,
        "unique_values": cupy.unique,
    }
    wait = cupy.cuda.Stream.null.synchronize
    return [Library("CuPy", cupy, cupy.asarray, cupy.asnumpy, lambda _: wait(), spellings)] * (
        not on_cpu
    )


def _torch(torch: Any, on_cpu: bool) -> list[Library]:
    if not on_cpu and not torch.cuda.is_available():
        return []
    spellings = {
        "max": torch.amax,
        "std": functools.partial(torch.std, correction=0),
        "cumulative_sum": functools.partial(torch.cumsum, dim=0),
        "sort": lambda x: torch.sort(x).values,
        "argsort": functools.partial(torch.argsort, stable=True),
        "take": lambda x, indices: x[indices],
        "unique_values": torch.unique,
    }
    synchronize = (lambda: None) if on_cpu else torch.cuda.current_stream().synchronize
    parts = (
        torch,
        functools.partial(torch.tensor, device="cpu" if on_cpu else "cuda"),
        lambda x: x.to("cpu", copy=True).resolve_conj().numpy(),
        lambda result: synchronize(),
        spellings,
    )

    def compiled(row: Row, run: Callable[..., Any]) -> Callable[..., Any] | None:
        return torch.compile(run, dynamic=False) if row.group == "fused" else None

    return [Library("PyTorch", *parts), Library("torch.compile", *parts, compiled)]


def _jax(jax: Any, on_cpu: bool) -> list[Library]:
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")
    if not on_cpu and jax.default_backend() != "gpu":
        return []
    upload = functools.partial(jax.device_put, device=jax.devices("cpu" if on_cpu else "gpu")[0])

    def adapt(row: Row, run: Callable[..., Any]) -> Callable[..., Any] | None:
        # JAX caches a download and may alias an upload, and cannot compile a shape from values.
        is_left_out = row.group == "transfer" or row.name.startswith(
            ("float(", "a[mask]", "unique")
        )
        return None if is_left_out else jax.jit(run)

    return [Library("jax.jit", jax.numpy, upload, np.array, jax.block_until_ready, adapt=adapt)]


def _dpnp(dpnp: Any, device: str) -> Library:
    queue = dpnp.empty(0, device=device).sycl_queue
    upload = functools.partial(dpnp.array, sycl_queue=queue)
    spellings = {"unique_values": dpnp.unique}
    return Library("dpnp", dpnp, upload, dpnp.asnumpy, lambda result: queue.wait(), spellings)


@functools.cache
def _installed(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is not installed, so it is left out")
        return None


def peers_of(device: hetra.SyclDevice) -> list[Library]:
    """Return the installed libraries that run on the same hardware: for OpenCL on a CPU, dpnp."""
    if device.is_cpu and device.backend == hetra.backend_type.opencl:
        dpnp = _installed("dpnp")
        return [_dpnp(dpnp, "opencl:cpu")] if dpnp else _numpy(np, True)
    makers = {"numpy": _numpy, "numexpr": _numexpr, "cupy": _cupy, "torch": _torch, "jax": _jax}
    del makers["cupy" if device.is_cpu else "numexpr"]
    found = ((make, _installed(name)) for name, make in makers.items())
    return [peer for make, module in found if module for peer in make(module, device.is_cpu)]


def numpy_peer_of(device: hetra.SyclDevice) -> list[Library]:
    """Return the library that would otherwise run a NumPy program: CuPy if it can, else NumPy."""
    cupy = device.backend == hetra.backend_type.cuda and _installed("cupy")
    return _cupy(cupy, False) if cupy else _numpy(np, True)


def _with_factories_on(device: str, module: Any) -> Any:
    """Return PyTorch's module making its new arrays on `device`, and in float64 as NumPy does.

    Its own setting of a default device would slow every call.
    """
    factories = "arange eye fftfreq full linspace logspace ones rand randint randn randperm zeros"
    names = {*factories.split(), "rfftfreq", "tril_indices", "triu_indices"} & vars(module).keys()
    placed = {name: functools.partial(getattr(module, name), device=device) for name in names}
    return SimpleNamespace(**(vars(module) | placed))


def census_libraries(device: hetra.SyclDevice, alone: bool) -> list[Library]:
    """Return `hetra.numpy`, NumPy or CuPy, and PyTorch if it runs on the same hardware."""
    libraries = hetra_numpy_on(device)[:1]
    if alone:
        return libraries
    libraries += numpy_peer_of(device)
    torch = (device.is_cpu or device.backend == hetra.backend_type.cuda) and _installed("torch")
    for eager in _torch(torch, device.is_cpu)[:1] if torch else []:
        torch.set_default_dtype(torch.float64)
        place = "cpu" if device.is_cpu else "cuda"
        module = _with_factories_on(place, torch)
        module.fft = _with_factories_on(place, torch.fft)
        libraries.append(replace(eager, module=module))
    return libraries
