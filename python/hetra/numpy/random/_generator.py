"""Generator, and the function that seeds one."""

from typing import Any, Self

import numpy as np

from hetra.numpy._base.arguments import as_array, is_on_device
from hetra.numpy._base.host import to_host
from hetra.numpy._base.placement import beside
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Result
from hetra.numpy.random import _continuous, _discrete, _gamma, _integers, _multivariate, _selection
from hetra.numpy.random._distribution import Distribution
from hetra.numpy.random._shared import SharedMethods, Size, StandsForNumPys
from hetra.numpy.random._stream import Stream, is_handful

_NumPys: Any = np.random.Generator


def _in_memory_order(out: Any, size: Size, dtype: DTypeLike, allows_fortran: bool) -> Any:
    """Check `out` as NumPy does, and return the view of it that is filled in C order."""
    flags = out.flags
    if not (flags.writeable and (flags.forc if allows_fortran else flags.c_contiguous)):
        raise ValueError("Supplied output array must be contiguous and writable; fill a copy")
    if out.dtype != element_type(dtype):
        raise TypeError(
            f"Supplied output array has the wrong type: {out.dtype}, not {np.dtype(dtype)}; "
            "pass its type as dtype"
        )
    if size is not None and tuple(np.atleast_1d(to_host(size))) != out.shape:
        raise ValueError(f"size must match out.shape, but they are {size} and {out.shape}")
    return out if flags.c_contiguous else out.T


class Generator(SharedMethods, _NumPys, metaclass=StandsForNumPys):  # type: ignore[misc]
    """NumPy's Generator, with its arrays computed on a device. Any thread may draw from it.

    All its state is in `bit_generator`, which is one of NumPy's. Without a `device`, an array goes
    where the arguments are, or else to the default device.
    """

    __module__ = "hetra.numpy.random"

    def __init__(self, bit_generator: np.random.BitGenerator, *, device: DeviceLike = None) -> None:
        self._start(Stream(np.random.Generator(bit_generator), device))

    def spawn(self, n_children: int) -> list[Self]:
        device, is_numpys = self._stream.device, self._stream.is_numpys
        hosts = self._stream.host.spawn(n_children)
        return [self._of(Stream(host, device, is_numpys)) for host in hosts]

    def _fill(
        self, distribution: Distribution, size: Size, out: Any, *parameters: Any, **options: Any
    ) -> Result:
        """Like `_sample`, for the methods that take `dtype` and `out`."""
        name, stream = distribution.name, self._stream
        if out is None:
            if is_handful(size, *parameters):
                return stream.from_numpy(name, *parameters, size, **options)
            return stream.answer(name, distribution.on_device, *parameters, size, **options)
        if not is_on_device(out):
            return getattr(stream.host, name)(*map(to_host, parameters), size, out=out, **options)
        allows_fortran = not any(map(np.ndim, parameters))
        target = _in_memory_order(as_array(out), size, options["dtype"], allows_fortran)
        target[...] = beside(
            target, self._fill, distribution, target.shape, None, *parameters, **options
        )
        return out

    def random(self, size: Size = None, dtype: DTypeLike = np.float64, out: Any = None) -> Result:
        if size is None and out is None:
            return self._stream.host.random(None, dtype)
        return self._fill(_continuous.random, size, out, dtype=dtype)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike = np.float64, out: Any = None
    ) -> Result:
        if size is None and out is None:
            return self._stream.host.standard_normal(None, dtype)
        return self._fill(_continuous.standard_normal, size, out, dtype=dtype)

    def standard_exponential(
        self, size: Size = None, dtype: DTypeLike = np.float64, method: str = "zig", out: Any = None
    ) -> Result:
        return self._fill(_continuous.standard_exponential, size, out, dtype=dtype, method=method)

    def standard_gamma(
        self, shape: ArrayLike, size: Size = None, dtype: DTypeLike = np.float64, out: Any = None
    ) -> Result:
        return self._fill(_gamma.standard_gamma, size, out, shape, dtype=dtype)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.uniform, size, low, high)

    def hypergeometric(
        self, ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, size: Size = None
    ) -> Result:
        return self._sample(_discrete.hypergeometric, size, ngood, nbad, nsample)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Result:
        if is_handful(size, low, high):
            return self._stream.from_numpy("integers", low, high, size, dtype, endpoint)
        return self._stream.answer("integers", _integers.integers, low, high, size, dtype, endpoint)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> Result:
        arguments = _multivariate.multivariate_normal, mean, cov, size, check_valid, tol
        return self._stream.answer("multivariate_normal", *arguments, method=method)

    def multivariate_hypergeometric(
        self, colors: ArrayLike, nsample: int, size: Size = None, method: str = "marginals"
    ) -> Result:
        arguments = _multivariate.multivariate_hypergeometric, colors, nsample, size, method
        return self._stream.answer("multivariate_hypergeometric", *arguments)

    def choice(
        self,
        a: ArrayLike,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Result:
        return self._stream.run(_selection.choice, a, size, replace, p, axis=axis, shuffle=shuffle)

    def permutation(self, x: ArrayLike, axis: int = 0) -> Result:
        return self._stream.run(_selection.permutation, x, axis)

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Any = None) -> Result:
        return self._stream.run(_selection.permuted, x, axis, out)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        self._stream.run(_selection.shuffle, x, axis)


def default_rng(seed: Any = None, *, device: DeviceLike = None) -> Generator:
    """Return a Generator for any seed that NumPy takes, or for a fresh one from the system.

    A Generator comes back as it is. If it is NumPy's, or a `device` is given, the result is a new
    one that shares its state.
    """
    if device is None and issubclass(type(seed), Generator):
        return seed  # type: ignore[no-any-return]
    return Generator(np.random.default_rng(to_host(seed)).bit_generator, device=device)
