"""The kinds of argument in the census: their shapes, their layouts in memory, and their values."""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Shape = tuple[int, ...]

# For about so many elements.
SHAPES: dict[str, Callable[[int], Shape]] = {
    "long": lambda n: (n,),
    "square": lambda n: (math.isqrt(n),) * 2,
    "thin": lambda n: (n // 3, 3),
    "rows": lambda n: (n // 32, 32) if n > 1024 else (n // 5, 5),
    "cube": lambda n: (round(math.cbrt(n) / 4) * 4,) * 3,
    "image": lambda n: (*(math.isqrt(n // 3),) * 2, 3),
    "stack": lambda n: (n // 16, 4, 4),
    "stack3": lambda n: (n // 9, 3, 3),
    "stack32": lambda n: (max(n // 1024, 1), 32, 32),
}


@dataclass(frozen=True)
class Layout:
    """How an array lies in memory: `store` makes the data to upload, and `view` undoes that."""

    store: Callable[[np.ndarray], np.ndarray]
    view: Callable[[Any], Any]


LAYOUTS = {
    "contiguous": Layout(lambda x: x, lambda x: x),
    # Every second element of a vector, and the interior of anything else.
    "sliced": Layout(
        lambda x: np.repeat(x, 2) if x.ndim == 1 else np.pad(x, 1),
        lambda x: x[::2] if x.ndim == 1 else x[(slice(1, -1),) * x.ndim],
    ),
    "transposed": Layout(lambda x: x.mT.copy(), lambda x: x.swapaxes(-1, -2)),
}


@dataclass(frozen=True)
class Source:
    """Random data for one shape and type."""

    rng: np.random.Generator
    shape: Shape
    dtype: np.dtype

    def values(self, *shape: int) -> np.ndarray:
        """Return floats from 0.1 to 0.9, or small positive integers, or bools."""
        shape = shape or self.shape
        if self.dtype.kind == "b":
            return self.rng.integers(0, 2, shape, bool)
        if self.dtype.kind in "iu":
            return self.rng.integers(1, min(np.iinfo(self.dtype).max, 1000), shape, self.dtype)
        if self.dtype.kind == "c":
            return self.rng.uniform(0.1, 0.9, (*shape, 2)).view(complex)[..., 0].astype(self.dtype)
        return self.rng.uniform(0.1, 0.9, shape).astype(self.dtype, copy=False)

    def below(self, stop: int, *shape: int) -> np.ndarray:
        """Return int64s from 0 up to `stop`."""
        return self.rng.integers(0, stop, shape or self.shape)

    def positive_definite(self) -> np.ndarray:
        """Return Hermitian matrices near the identity."""
        side = self.shape[-1]
        x = self.values() / (4 * side)
        return x + x.mT.conj() + np.eye(side, dtype=self.dtype)


ARRAYS: dict[str, Callable[[Source], np.ndarray]] = {
    **dict.fromkeys(("a", "b", "c", "out", "twin"), Source.values),
    "above_one": lambda s: s.values() + 1,
    "near_one": lambda s: 1 + (s.values() - 0.5) / 1000,
    "nans": lambda s: np.where(s.below(10) == 0, np.nan, s.values()),
    "ascending": lambda s: np.sort(s.values()),
    "spd": Source.positive_definite,
    "shifts": lambda s: s.below(8).astype(s.dtype),
    # Arrays with shapes of their own.
    "row": lambda s: s.values(s.shape[-1]),
    "column": lambda s: s.values(s.shape[0]),
    "weights": lambda s: s.values(s.shape[-1], s.shape[-1]),
    "few": lambda s: s.values(8),
    "knots": lambda s: np.sort(s.values(min(s.shape[0], 1000))),
    # Masks and indices.
    "mask": lambda s: s.below(2) == 0,
    "never": lambda s: np.zeros(s.shape, bool),
    "always": lambda s: np.ones(s.shape, bool),
    "counts": lambda s: s.below(4),
    "labels": lambda s: s.below(min(s.shape[0], 1000)),
    "index": lambda s: s.below(s.shape[0], s.shape[0]),
    "permutation": lambda s: s.rng.permutation(s.shape[0]),
    "columns": lambda s: s.below(s.shape[-1], s.shape[-1]),
    "order": lambda s: s.below(s.shape[-1]),
    "starts": lambda s: np.arange(0, s.shape[0], 20),
}

NUMBERS: dict[str, Callable[[Shape], Any]] = {
    "n": math.prod,
    "side": lambda shape: shape[0],
    "shape": lambda shape: shape,
}


def make_array(name: str, shape: Shape, dtype: str) -> np.ndarray:
    """Return the array that `name` stands for, the same each time."""
    seed = "a" if name == "twin" else name  # A twin is equal to `a`, in other memory.
    rng = np.random.default_rng(zlib.crc32(seed.encode()))
    return ARRAYS[name](Source(rng, shape, np.dtype(dtype)))
