"""The work that is raced. Each row is written once, for any library's namespace `xp`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Group = Literal["small", "large", "transfer", "fused"]
Maker = Callable[[np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class Row:
    """One piece of work: how to make its inputs, and its program."""

    name: str
    group: Group
    inputs: tuple[Maker, ...]
    program: Callable[..., Any]
    # The same in numexpr's language, with the inputs called a and b.
    expression: str | None = None


def floats(*shape: int, dtype: str = "f4") -> Maker:
    """Return a maker of numbers from 0 to 1."""
    return lambda rng: rng.random(shape, dtype=dtype)


def integers(size: int, dtype: str, below: int | None = None) -> Maker:
    """Return a maker of integers from 0 up to `below`, or over the type's whole range."""
    low, high = (0, below) if below else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return lambda rng: rng.integers(low, high, size, dtype=dtype)


def add(xp: Any, a: Any, b: Any) -> Any:
    """Return the sum."""
    return a + b


def black_scholes(xp: Any, spot: Any, strike: Any, years: Any) -> Any:
    """Return the prices of calls and puts, with a polynomial for the normal distribution."""

    def normal_cdf(x: Any) -> Any:
        t = 1 / (1 + 0.2316419 * xp.abs(x))
        series = 1.781477937 + t * (-1.821255978 + t * 1.330274429)
        tail = (
            xp.exp(-0.5 * x * x) * 0.3989422804 * t * (0.31938153 + t * (-0.356563782 + t * series))
        )
        return xp.where(x > 0, 1 - tail, tail)

    spread = 0.2 * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + 0.12 * years) / spread
    discounted = strike * xp.exp(-0.1 * years)
    call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread)
    return call, call - spot + discounted


def softmax(xp: Any, x: Any) -> Any:
    """Return the softmax of each row."""
    powers = xp.exp(x - xp.max(x, axis=1, keepdims=True))
    return powers / xp.sum(powers, axis=1, keepdims=True)


def jacobi(xp: Any, u: Any) -> Any:
    """Return the mean of each inner point and its four neighbours."""
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def nearest(xp: Any, points: Any, centres: Any) -> Any:
    """Return the index of each point's nearest centre."""
    return xp.argmin(xp.sum((points[:, None, :] - centres[None, :, :]) ** 2, axis=2), axis=1)


def gravity(xp: Any, places: Any, masses: Any) -> Any:
    """Return each body's acceleration by all the others."""
    gaps = places[None, :, :] - places[:, None, :]
    squares = xp.sum(gaps * gaps, axis=2) + 0.01
    pull = masses / (squares * xp.sqrt(squares))
    return xp.sum(gaps * pull[:, :, None], axis=1)


def rows(n: int) -> list[Row]:
    """Return the rows for `n` elements."""
    side, half, quarter = math.isqrt(n), n // 2, n // 4
    few, vector, matrix, keys = floats(1000), floats(n), floats(side, side), floats(quarter)

    def prices(rng: np.random.Generator) -> np.ndarray:
        return rng.random(quarter, dtype="f4") + 0.5

    def mask(rng: np.random.Generator) -> np.ndarray:
        return rng.integers(0, 2, n, dtype=bool)

    small = [
        ("a + b, 1,000", (few, few), add),
        ("a * 2.0, 1,000", (few,), lambda xp, a: a * 2.0),
        ("sum, 1,000", (few,), lambda xp, a: xp.sum(a)),
        ("a 2-D slice", (floats(40, 25),), lambda xp, a: a[1:-1, ::2]),
        ("float(sum), 1,000", (few,), lambda xp, a: float(xp.sum(a))),
    ]
    large = [
        ("a + b", (vector, vector), add, "a + b"),
        ("a + b, int8", (integers(n, "i1"),) * 2, add),
        ("exp", (vector,), lambda xp, a: xp.exp(a), "exp(a)"),
        ("sin, n/2 float64", (floats(half, dtype="f8"),), lambda xp, a: xp.sin(a), "sin(a)"),
        ("a + b.T", (matrix, matrix), lambda xp, a, b: a + b.T),
        ("matrix + row", (matrix, floats(side)), add, "a + b"),
        ("float32 + float64, n/2", (floats(half), floats(half, dtype="f8")), add, "a + b"),
        ("sum", (vector,), lambda xp, a: xp.sum(a)),
        ("sum, axis 0", (matrix,), lambda xp, a: xp.sum(a, axis=0)),
        ("sum, axis 1", (matrix,), lambda xp, a: xp.sum(a, axis=1)),
        ("sum of n/3 x 3, axis 1", (floats(n // 3, 3),), lambda xp, a: xp.sum(a, axis=1)),
        ("argmax, n/2 int32", (integers(half, "i4"),), lambda xp, a: xp.argmax(a)),
        ("std", (vector,), lambda xp, a: xp.std(a)),
        ("cumulative sum", (vector,), lambda xp, a: xp.cumulative_sum(a)),
        ("sort, n/4", (keys,), lambda xp, a: xp.sort(a)),
        ("stable argsort, n/4", (keys,), lambda xp, a: xp.argsort(a)),
        ("sort rows of 256, n/4", (floats(quarter // 256, 256),), lambda xp, a: xp.sort(a)),
        ("a[mask], half true", (vector, mask), lambda xp, a, b: a[b]),
        ("take, n/4 indices", (vector, integers(quarter, "i8", n)), lambda xp, a, b: xp.take(a, b)),
        ("unique, n/4 int32", (integers(quarter, "i4", 1000),), lambda xp, a: xp.unique_values(a)),
        ("matmul, side / 4", (floats(side // 4, side // 4),) * 2, lambda xp, a, b: a @ b),
    ]
    transfer = [
        ("upload, n/4", (keys,), lambda xp, a: xp.upload(xp.original)),
        ("download, n/4", (keys,), lambda xp, a: xp.download(a)),
    ]
    fused = [
        ("Black-Scholes", (prices,) * 3, black_scholes),
        ("softmax", (floats(n // 1024, 1024),), softmax),
        ("Jacobi step", (matrix,), jacobi),
        ("nearest centre", (floats(n // 256, 8, dtype="f8"), floats(16, 8, dtype="f8")), nearest),
        ("gravity", (floats(side // 4, 3), floats(side // 4)), gravity),
    ]
    groups: dict[Group, Any] = {
        "small": small,
        "large": large,
        "transfer": transfer,
        "fused": fused,
    }
    return [Row(name, group, *rest) for group, some in groups.items() for name, *rest in some]
