"""A distribution of single numbers: its sampler, and the parameters that the sampler takes."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base import native
from hetra.numpy._base.arguments import convert, is_on_device
from hetra.numpy._base.host import to_host
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, DType, DTypeLike, Result
from hetra.numpy.random._draw import Draw, Sampler, Values
from hetra.numpy.random._stream import LeftToNumPy, Stream, require, require_many, shape_of


def is_positive(x: Values) -> Values:
    """Return where `x` is finite and above zero."""
    return (x > 0) & (x < np.inf)


def is_not_negative(x: Values) -> Values:
    """Return where `x` is finite and has no minus sign: NumPy refuses -0.0."""
    return ~hnp.signbit(x) & (x < np.inf)


def is_scale(x: Values) -> Values:
    """Like `is_not_negative`, for a factor, through which NaN and infinity just pass."""
    return ~hnp.signbit(x)


def as_parameter(value: ArrayLike, dtype: type[np.number]) -> Any:
    """Return `value` in this type, on the side where it is, if NumPy would convert it too."""
    if isinstance(getattr(value, "dtype", None), np.dtype):
        require(np.can_cast(value.dtype, dtype))
    try:
        if type(value) in (int, float):
            return dtype(value)
        if native.holds_arrays(value):
            return convert(value, dtype, order="C")
        return np.asarray(value, dtype)
    except (TypeError, ValueError, OverflowError):
        raise LeftToNumPy from None


@dataclasses.dataclass(frozen=True)
class Distribution:
    """Calling one runs its sampler with no checks, as other samplers do."""

    # That of NumPy's method.
    name: str
    sampler: Sampler
    # Says where the parameters are fit for the sampler. NumPy accepts all that are.
    domain: Callable[..., Values] | None
    # How many of the first parameters are integers.
    integers: int
    # Whether the sampler waits for the device.
    waits: bool

    def __call__(self, draw: Draw, *parameters: Values) -> Values:
        return self.sampler(draw, *parameters)

    def _operand(self, x: Any, real: DType) -> Values:
        """Return an array on the device, or a scalar where reading one adds no wait."""
        dtype = real if x.dtype.kind == "f" else x.dtype
        if type(x) is dtype.type:
            return x
        if x.ndim or (is_on_device(x) and not self.waits):
            return convert(x, dtype, order="C")
        return dtype.type(to_host(x)[()])

    def on_device(
        self, stream: Stream, *arguments: Any, dtype: DTypeLike = np.float64, method: Any = None
    ) -> Result:
        """Take the parameters and the size. `method` only chooses among NumPy's algorithms."""
        *given, size = arguments
        arrays = [
            as_parameter(value, np.int64 if i < self.integers else np.float64)
            for i, value in enumerate(given)
        ]
        shape = shape_of(size, *[x.shape for x in arrays])
        require(shape != () and np.dtype(dtype).char in "fd")
        if self.waits:
            require_many(shape)
        real = element_type(dtype)
        if not arrays:
            return self.sampler(stream.draw(shape, real))
        # Arithmetic on parameters that are numbers is NumPy's, which would warn of infinities.
        with np.errstate(all="ignore"):
            parameters = [self._operand(x, real) for x in arrays]
            if self.domain:
                require(self.domain(*parameters))
            return self.sampler(stream.draw(shape, real), *parameters)


def distribution(
    domain: Callable[..., Values] | None = None, *, integers: int = 0, waits: bool = False
) -> Callable[[Sampler], Distribution]:
    """Make a sampler the distribution that NumPy has under its name."""
    return lambda sampler: Distribution(sampler.__name__, sampler, domain, integers, waits)
