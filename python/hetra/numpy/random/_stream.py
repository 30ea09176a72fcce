"""A generator's state, and the choice of who makes each draw: a device or NumPy.

The whole state is that of a NumPy generator on the host. A draw on a device takes one key from it
for the counter-based generator. NumPy itself answers these calls:

- Single numbers, which programs want on the host, and so few that copying them costs less than
  starting a sampler.
- Draws of a few numbers that would wait for the device, as rejection sampling does.
- Short permutations, which a short list must share with an array.
- Arguments outside a sampler's domain, so that errors, and results for NaN, are NumPy's own.
- All of them, under HETRA_RANDOM=numpy.

Which of the two draws depends on the arguments alone, so a seed gives one stream on every device.
"""

import math
import operator
import os
from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra._core import Device
from hetra.numpy._base import native, placement
from hetra.numpy._base.host import from_host, to_host
from hetra.numpy._base.types import StaysInNumPy
from hetra.numpy._base.typing import DeviceLike, DType, Result
from hetra.numpy.random._draw import Draw, Values, everywhere

# NumPy draws this many numbers in about the time that it takes to launch rejection sampling.
FEW = 4096

# NumPy draws this many in the time that any sampler takes to start.
_HANDFUL = 256

# The commonest types of the parameters of such a draw, which goes straight to NumPy.
_NUMBERS = frozenset({type(None), bool, int, float, np.int32, np.int64, np.float32, np.float64})

_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


class LeftToNumPy(StaysInNumPy):
    """The call is one of those that NumPy answers."""


def require(condition: Values) -> None:
    """Leave the call to NumPy unless `condition` holds everywhere."""
    if condition is not True and not everywhere(condition):
        raise LeftToNumPy


def shape_of(size: Any, *shapes: tuple[int, ...]) -> tuple[int, ...]:
    """Return the shape of a draw whose parameters have these shapes. It has some elements."""
    if type(size) is int and size > 0 and not any(shapes):
        return (size,)
    try:
        if size is None:
            shape = np.broadcast_shapes(*shapes)
        else:
            is_sequence = isinstance(size, tuple | list | range) or getattr(size, "ndim", 0) > 0
            shape = tuple(map(operator.index, size if is_sequence else (size,)))
            require(not any(shapes) or np.broadcast_shapes(shape, *shapes) == shape)
    except (TypeError, ValueError):
        raise LeftToNumPy from None
    require(min(shape, default=1) > 0)
    return shape


def is_handful(size: Any, *parameters: Any) -> bool:
    """Return whether a draw is of a few numbers from one distribution."""
    if size is None:
        return _NUMBERS.issuperset(map(type, parameters))
    if type(size) is tuple and all(type(extent) is int for extent in size):
        size = math.prod(size)
    return type(size) is int and size <= _HANDFUL and _NUMBERS.issuperset(map(type, parameters))


def require_many(shape: tuple[int, ...]) -> None:
    """Leave a draw to NumPy if it is too small to be worth a wait for the device."""
    require(math.prod(shape) > FEW)


def _wants_numpys_stream() -> bool:
    setting = os.environ.get("HETRA_RANDOM") or "device"
    if setting not in ("device", "numpy"):
        raise ValueError(f"HETRA_RANDOM must be device or numpy, not {setting!r}")
    return setting == "numpy"


class Stream:
    """NumPy's Generator or RandomState, and the device for its arrays.

    With no device, arrays go where the arguments are, or else to the default device.
    """

    def __init__(self, host: Any, device: DeviceLike, is_numpys: bool | None = None) -> None:
        self.host = host
        self.device = None if device is None else Device.create_device(device)
        self.is_numpys = _wants_numpys_stream() if is_numpys is None else is_numpys

    def reseed(self, seed_host: Callable[[Any], None], seed: Any) -> None:
        """Start again, under the present HETRA_RANDOM."""
        is_numpys = _wants_numpys_stream()
        seed_host(to_host(seed))
        self.is_numpys = is_numpys

    def draw(self, shape: tuple[int, ...], real: DType | None = None) -> Draw:
        """Return a source of arrays on the current device, with a key of its own.

        Its real numbers have the type `real`, by default the device's widest.
        """
        # A bit generator's raw output may have 32 bits or 64, but a fraction always has 53.
        key = int(self.host.random() * 2**32) << 32 | int(self.host.random() * 2**32)
        device = native.current_device()
        if real is None:
            real = _DOUBLE if device.sycl_device.has_aspect_fp64 else _SINGLE
        return Draw(_core.Generator(key, device), shape, real)

    def from_numpy(self, name: str, *args: Any, **kwargs: Any) -> Result:
        """Return a number that NumPy's method draws, or its array on this stream's device."""
        drawn = getattr(self.host, name)(*args, **kwargs)
        if type(drawn) is not np.ndarray:
            return drawn
        if self.device is None:
            return hnp.asarray(drawn)
        return placement.on_device(self.device, hnp.asarray, drawn)

    def run(self, function: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        """Return `function(self, *args, **kwargs)`, with new arrays on this stream's device."""
        where = {"device": self.device}
        return native.call_following(lambda *_: function(self, *args, **kwargs), args, where)

    def answer(self, name: str, on_device: Callable[..., Any], *args: Any, **kwargs: Any) -> Result:
        """Like `run`, but NumPy's method `name` gets the calls that `on_device` leaves to it."""

        def choose(*_: Any) -> Result:
            if not self.is_numpys:
                try:
                    return on_device(self, *args, **kwargs)
                except StaysInNumPy:
                    pass
            on_host = map(to_host, args) if native.holds_arrays(args) else args
            return from_host(getattr(self.host, name)(*on_host, **kwargs))

        return native.call_following(choose, args, {"device": self.device})
