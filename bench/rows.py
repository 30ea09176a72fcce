"""The work that is raced. Each row is written once, for any library's namespace `xp`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Row:
    """One piece of work: its inputs' shapes and types, and a function that returns the call."""

    name: str
    inputs: tuple[tuple[Shape, str], ...]
    make_call: Callable[..., Callable[[], Any]]
    small: bool = False


def rows(n: int) -> list[Row]:
    """Return the rows for `n` elements."""
    side = math.isqrt(n)
    few, vector, matrix = ((1000,), "f4"), ((n,), "f4"), ((side, side), "f4")
    half = (n // 2,)

    def add(xp: Any, a: Any, b: Any) -> Callable[[], Any]:
        return lambda: a + b

    def call(name: str, **keywords: int) -> Callable[..., Callable[[], Any]]:
        return lambda xp, a: xp.bind(name, a, **keywords)

    def round_trip(xp: Any, a: Any) -> Callable[[], Any]:
        total = xp.bind("sum", a)
        return lambda: float(total())

    return [
        Row("a + b, 1,000", (few, few), add, small=True),
        Row("a * 2.0, 1,000", (few,), lambda xp, a: lambda: a * 2.0, small=True),
        Row("sum, 1,000", (few,), call("sum"), small=True),
        Row("a 2-D slice", (((40, 25), "f4"),), lambda xp, a: lambda: a[1:-1, ::2], small=True),
        Row("float(sum), 1,000", (few,), round_trip, small=True),
        Row("a + b", (vector, vector), add),
        Row("a + b, int8", (((n,), "i1"),) * 2, add),
        Row("exp", (vector,), call("exp")),
        Row("sin, n/2 float64", ((half, "f8"),), call("sin")),
        Row("a + b.T", (matrix, matrix), lambda xp, a, b: lambda: a + b.T),
        Row("matrix + row", (matrix, ((side,), "f4")), add),
        Row("float32 + float64, n/2", ((half, "f4"), (half, "f8")), add),
        Row("sum", (vector,), call("sum")),
        Row("sum, axis 0", (matrix,), call("sum", axis=0)),
        Row("sum, axis 1", (matrix,), call("sum", axis=1)),
        Row("sum of n/3 x 3, axis 1", (((n // 3, 3), "f4"),), call("sum", axis=1)),
        Row("argmax, n/2 int32", ((half, "i4"),), call("argmax")),
        Row("std", (vector,), call("std")),
    ]
