"""Race element-wise kernels against CuPy's on a CUDA GPU, and against Numba's on a CPU.

hetra and CuPy get the same text. Numba gets the same steps in Python, as a parallel ufunc.
"""

import argparse
import functools
import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import hetra
import hetra.numpy as hnp
from timing import Call, Wait, take_turns

LIMIT = 1000
STEP = "const T next = x * x - y * y + re; y = 2 * x * y + im; x = next;"
# Three usual ways to write one loop, which compilers treat differently.
MANDELBROTS = {
    "while": f"""T x = 0, y = 0; int n = 0;
        while (n < limit && x * x + y * y <= 4) {{ {STEP} ++n; }}
        steps = n;""",
    "test, step": f"""T x = 0, y = 0; int n = 0;
        for (; n < limit; ++n) {{ if (x * x + y * y > 4) break; {STEP} }}
        steps = n;""",
    "step, test": f"""T x = 0, y = 0; int n = 0;
        while (n < limit) {{ {STEP} ++n; if (x * x + y * y > 4) break; }}
        steps = n;""",
}


def mandelbrot(re: Any, im: Any, limit: int) -> int:
    """Return the steps until a point escapes. It has no literal that would widen float32."""
    x = y = re - re
    n = 0
    while n < limit and x * x + y * y <= 4:
        x, y = x * x - y * y + re, (x + x) * y + im
        n += 1
    return n


def squared_gap(a: Any, b: Any) -> Any:
    """Return the square of a difference."""
    return (a - b) * (a - b)


@dataclass(frozen=True)
class Row:
    """A kernel, its arguments, and the program around it."""

    name: str
    texts: tuple[str, str, str]
    in_python: Callable[..., Any]
    signature: str
    arguments: tuple[Any, ...]
    program: Callable[..., Any] = lambda kernel, *arguments: kernel(*arguments)
    batch: int = 1


def rows(side: int) -> list[Row]:
    """Return the rows, for pictures of `side` by `side` points."""
    found = []
    for dtype in ("f4", "f8"):
        re = np.linspace(-2, 1, side, dtype=dtype)
        im = np.linspace(-1.5, 1.5, side, dtype=dtype)[:, None]
        found += [
            Row(
                f"Mandelbrot {dtype}, {spelling}",
                ("T re, T im, int32 limit", "int32 steps", body),
                mandelbrot,
                f"i4({dtype}, {dtype}, i8)",
                (re, im, LIMIT),
            )
            for spelling, body in MANDELBROTS.items()
        ]
    a, b = np.random.default_rng(0).random((2, 4 * side * side), dtype="f4")
    gap = ("T a, T b", "T y", "y = (a - b) * (a - b)"), squared_gap, "f4(f4, f4)"
    return [
        *found,
        replace(found[0], name="sum(Mandelbrot f4)", program=lambda kernel, *x: kernel(*x).sum()),
        Row("squared gap", *gap, (a, b)),
        Row("sum(gap(2 * a, b))", *gap, (a, b), lambda kernel, a, b: kernel(2 * a, b).sum()),
        Row("squared gap of 1,000", *gap, (a[:1000], b[:1000]), batch=1000),
    ]


def call_of(row: Row, kernel: Any, upload: Callable[[Any], Any]) -> Call:
    """Return the call to time."""
    arguments = [upload(x) if isinstance(x, np.ndarray) else x for x in row.arguments]
    return functools.partial(row.program, kernel, *arguments)


def entrants_of(row: Row, device: hetra.SyclDevice) -> dict[str, tuple[Call, Wait]]:
    """Return hetra without and with `fma`, and then the peer."""
    queue = hetra.get_device_cached_queue(device)
    entrants: dict[str, tuple[Call, Wait]] = {}
    for name, fma in (("hetra", False), ("hetra, fma", True)):
        kernel = hetra.ElementwiseKernel(*row.texts, fma=fma)
        entrants[name] = call_of(row, kernel, hnp.array), lambda _: queue.wait()
    if device.is_cpu:
        vectorize = importlib.import_module("numba").vectorize
        ufunc = vectorize(row.signature, target="parallel")(row.in_python)
        entrants["Numba"] = call_of(row, ufunc, np.array), lambda _: None
    else:
        cupy = importlib.import_module("cupy")
        call = call_of(row, cupy.ElementwiseKernel(*row.texts), cupy.asarray)
        entrants["CuPy"] = call, lambda _: cupy.cuda.Stream.null.synchronize()
    return entrants


def check(row: Row, results: list[Any]) -> None:
    """Stop unless nearly all elements agree. At the set's edge, one rounding changes the count."""
    *ours, theirs = (x.get() if hasattr(x, "get") else np.asarray(x) for x in results)
    if any(np.isclose(x, theirs, rtol=1e-4).mean() < 0.99 for x in ours):
        raise SystemExit(f"{row.name}: hetra and its peer disagree")


def main() -> None:
    """Print each row's times, and the peer's time over hetra's."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=hetra.SyclDevice, default=hetra.SyclDevice())
    parser.add_argument("--side", type=int, help="default: 1,024 on a CPU and 4,096 on a GPU")
    arguments = parser.parse_args()
    device = arguments.device
    hetra.set_default_device(device)
    print(f"{device.filter_string}, {device.name}; median microseconds")
    for row in rows(arguments.side or (1024 if device.is_cpu else 4096)):
        entrants = entrants_of(row, device)
        check(row, [call() for call, _ in entrants.values()])
        prepared = {name: (lambda c=call: c, wait) for name, (call, wait) in entrants.items()}
        times = take_turns(prepared, row.batch)
        *ours, theirs = times.values()
        cells = (f"{name} {time:>9,.1f}" for name, time in times.items())
        ratios = " and ".join(f"{theirs / time:.2f}" for time in ours)
        print(f"{row.name:<27}", *cells, f"x {ratios}", sep="  ", flush=True)


if __name__ == "__main__":
    main()
