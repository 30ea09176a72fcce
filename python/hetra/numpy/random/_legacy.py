"""RandomState, and the one whose methods are the module's functions."""

from typing import Any

import numpy as np

from hetra.numpy._base.host import to_host
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy.random import _continuous, _discrete, _gamma, _integers, _multivariate, _selection
from hetra.numpy.random._shared import SharedMethods, Size, StandsForNumPys
from hetra.numpy.random._stream import Stream, is_handful

_NumPys: Any = np.random.RandomState


class RandomState(SharedMethods, _NumPys, metaclass=StandsForNumPys):  # type: ignore[misc]
    """NumPy's RandomState, with its arrays computed on a device. Any thread may draw from it.

    Without a `device`, an array goes where the arguments are, or else to the default device.
    """

    __module__ = "hetra.numpy.random"

    def __init__(self, seed: Any = None, *, device: DeviceLike = None) -> None:
        self._start(Stream(np.random.RandomState(to_host(seed)), device))

    def seed(self, seed: Any = None) -> None:
        self._stream.reseed(self._stream.host.seed, seed)

    def get_state(self, legacy: bool = True) -> Any:
        return self._stream.host.get_state(legacy)

    def set_state(self, state: Any) -> None:
        self._stream.host.set_state(to_host(state))

    def random(self, size: Size = None) -> Result:
        if size is None:
            return self._stream.host.random()
        return self._sample(_continuous.random, size)

    random_sample = random

    def rand(self, *args: int) -> Result:
        return self.random(args or None)

    def standard_normal(self, size: Size = None) -> Result:
        if size is None:
            return self._stream.host.standard_normal()
        return self._sample(_continuous.standard_normal, size)

    def randn(self, *args: int) -> Result:
        return self.standard_normal(args or None)

    def standard_exponential(self, size: Size = None) -> Result:
        return self._sample(_continuous.standard_exponential, size)

    def standard_gamma(self, shape: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.standard_gamma, size, shape)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.legacy_uniform, size, low, high)

    def hypergeometric(
        self, ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, size: Size = None
    ) -> Result:
        return self._sample(_discrete.legacy_hypergeometric, size, ngood, nbad, nsample)

    def randint(
        self, low: ArrayLike, high: ArrayLike = None, size: Size = None, dtype: DTypeLike = int
    ) -> Result:
        if is_handful(size, low, high):
            return self._stream.from_numpy("randint", low, high, size, dtype)
        return self._stream.answer("randint", _integers.integers, low, high, size, dtype)

    def random_integers(self, low: int, high: int | None = None, size: Size = None) -> Result:
        low, high = (1, low) if high is None else (low, high)
        warn(f"This function is deprecated; call randint({low}, {high} + 1)", DeprecationWarning)
        return self.randint(low, int(high) + 1, size)

    def tomaxint(self, size: Size = None) -> Result:
        return self._stream.answer("tomaxint", _integers.tomaxint, size)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
    ) -> Result:
        arguments = _multivariate.multivariate_normal, mean, cov, size, check_valid, tol
        return self._stream.answer("multivariate_normal", *arguments)

    def choice(
        self, a: ArrayLike, size: Size = None, replace: bool = True, p: ArrayLike = None
    ) -> Result:
        return self._stream.run(_selection.choice, a, size, replace, p)

    def permutation(self, x: ArrayLike) -> Result:
        return self._stream.run(_selection.permutation, x, 0)

    def shuffle(self, x: Any) -> None:
        self._stream.run(_selection.shuffle, x)


# It has the state of NumPy's own functions, so `seed` also governs the libraries that call those.
global_state = RandomState._of(Stream(np.random.mtrand._rand, None))


def seed(seed: Any = None) -> None:
    """Seed this module's functions, and with them those of `numpy.random`."""
    global_state._stream.reseed(np.random.seed, seed)
