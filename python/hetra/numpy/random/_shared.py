"""What Generator and RandomState have in common."""

import copy
from typing import Any, Self

from hetra import _pickling
from hetra._core import Device
from hetra.numpy._base.typing import ArrayLike, Result, Shape
from hetra.numpy.random import _continuous, _discrete, _gamma, _multivariate
from hetra.numpy.random._distribution import Distribution
from hetra.numpy.random._stream import Stream, is_handful

Size = Shape | None


class StandsForNumPys(type):
    """Makes a class that derives from one of NumPy's, its last base, stand for that one.

    NumPy's own objects count as instances, since a program gets them from other libraries.
    """

    def __instancecheck__(cls, obj: object) -> bool:
        is_ours = cls.__module__ == "hetra.numpy.random"
        return isinstance(obj, cls.__bases__[-1]) if is_ours else super().__instancecheck__(obj)


class SharedMethods:
    """The methods that have the same parameters and meaning in both classes.

    NumPy's methods call one another, so they run on the stream's plain generator and not on `self`.
    """

    _stream: Stream

    def _start(self, stream: Stream) -> None:
        """Take a stream, and share its bit generator with the base class of NumPy's."""
        super().__init__(stream.host._bit_generator)  # type: ignore[call-arg]
        self._stream = stream

    @classmethod
    def _of(cls, stream: Stream) -> Self:
        self = cls.__new__(cls)
        self._start(stream)
        return self

    @property
    def device(self) -> Device | None:
        """Where the arrays are made. None means with the arguments, or on the default device."""
        return self._stream.device

    def __copy__(self) -> Self:
        return self._of(copy.copy(self._stream))

    def __reduce__(self) -> tuple[Any, ...]:
        stream = self._stream
        return _pickling.reduce_generator(stream.host, stream.device, stream.is_numpys)

    def _sample(self, distribution: Distribution, size: Size, *parameters: ArrayLike) -> Result:
        if is_handful(size, *parameters):
            return self._stream.from_numpy(distribution.name, *parameters, size)
        return self._stream.answer(distribution.name, distribution.on_device, *parameters, size)

    def bytes(self, length: int) -> Any:
        return self._stream.host.bytes(length)

    def dirichlet(self, alpha: ArrayLike, size: Size = None) -> Result:
        return self._stream.answer("dirichlet", _multivariate.dirichlet, alpha, size)

    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Size = None) -> Result:
        return self._stream.answer("multinomial", _multivariate.multinomial, n, pvals, size)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.beta, size, a, b)

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> Result:
        return self._sample(_discrete.binomial, size, n, p)

    def chisquare(self, df: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.chisquare, size, df)

    def exponential(self, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.exponential, size, scale)

    def f(self, dfnum: ArrayLike, dfden: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.f, size, dfnum, dfden)

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_gamma.gamma, size, shape, scale)

    def geometric(self, p: ArrayLike, size: Size = None) -> Result:
        return self._sample(_discrete.geometric, size, p)

    def gumbel(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.gumbel, size, loc, scale)

    def laplace(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.laplace, size, loc, scale)

    def logistic(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.logistic, size, loc, scale)

    def lognormal(self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.lognormal, size, mean, sigma)

    def logseries(self, p: ArrayLike, size: Size = None) -> Result:
        return self._sample(_discrete.logseries, size, p)

    def negative_binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.negative_binomial, size, n, p)

    def noncentral_chisquare(self, df: ArrayLike, nonc: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.noncentral_chisquare, size, df, nonc)

    def noncentral_f(
        self, dfnum: ArrayLike, dfden: ArrayLike, nonc: ArrayLike, size: Size = None
    ) -> Result:
        return self._sample(_gamma.noncentral_f, size, dfnum, dfden, nonc)

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.normal, size, loc, scale)

    def pareto(self, a: ArrayLike, size: Size = None) -> Result:
        return self._sample(_continuous.pareto, size, a)

    def poisson(self, lam: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_discrete.poisson, size, lam)

    def power(self, a: ArrayLike, size: Size = None) -> Result:
        return self._sample(_continuous.power, size, a)

    def rayleigh(self, scale: ArrayLike = 1.0, size: Size = None) -> Result:
        return self._sample(_continuous.rayleigh, size, scale)

    def standard_cauchy(self, size: Size = None) -> Result:
        return self._sample(_continuous.standard_cauchy, size)

    def standard_t(self, df: ArrayLike, size: Size = None) -> Result:
        return self._sample(_gamma.standard_t, size, df)

    def triangular(
        self, left: ArrayLike, mode: ArrayLike, right: ArrayLike, size: Size = None
    ) -> Result:
        return self._sample(_continuous.triangular, size, left, mode, right)

    def vonmises(self, mu: ArrayLike, kappa: ArrayLike, size: Size = None) -> Result:
        return self._sample(_continuous.vonmises, size, mu, kappa)

    def wald(self, mean: ArrayLike, scale: ArrayLike, size: Size = None) -> Result:
        return self._sample(_continuous.wald, size, mean, scale)

    def weibull(self, a: ArrayLike, size: Size = None) -> Result:
        return self._sample(_continuous.weibull, size, a)

    def zipf(self, a: ArrayLike, size: Size = None) -> Result:
        return self._sample(_discrete.zipf, size, a)
