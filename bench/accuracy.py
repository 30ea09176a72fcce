"""Measure the largest error of each real function, in units in the last place, on some devices."""

import argparse
from typing import Any

import numpy as np

import hetra.tensor as ht

UNARY = "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh"
NAMES = [*UNARY.split(), "atanh", "sqrt", "cbrt", "pow", "atan2", "hypot"]
COUNT = 1 << 19


def sample(rng: np.random.Generator, dtype: np.dtype[Any]) -> Any:
    """Return numbers of which half are any bits at all, and half of ordinary size."""
    anything = rng.integers(0, 256, COUNT * dtype.itemsize, np.uint8).view(dtype)
    ordinary = rng.normal(size=COUNT) * 10 ** rng.uniform(-2, 2, COUNT)
    return np.concatenate([anything, ordinary.astype(dtype)])


def largest_error(actual: Any, precise: Any) -> float:
    """Return infinity if a result is finite and should not be, or the reverse."""
    rounded = precise.astype(actual.dtype)
    finite = np.isfinite(rounded)
    if not np.array_equal(actual[~finite], rounded[~finite], equal_nan=True):
        return np.inf
    errors = np.abs(actual - precise)[finite] / np.spacing(np.abs(rounded[finite]))
    return float(np.nan_to_num(errors, nan=np.inf, posinf=np.inf).max())


def main() -> None:
    """Print a table with float32's and float64's error in each cell."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="*", default=["host"], help="filter strings")
    devices = parser.parse_args().devices
    print("| Function |", " | ".join(devices), "|\n|---" + "|--:" * len(devices) + "|")
    for name in NAMES:
        cells: dict[str, list[str]] = {device: [] for device in devices}
        for dtype in (ht.float32, ht.float64):
            rng, reference = np.random.default_rng(0), getattr(np, name)
            inputs = [sample(rng, dtype) for _ in range(reference.nin)]
            precise = reference(*(x.astype(np.longdouble) for x in inputs))
            for device in devices:
                actual = getattr(ht, name)(*(ht.asarray(x, device=device) for x in inputs))
                cells[device].append(f"{largest_error(ht.asnumpy(actual), precise):.1f}")
        print(f"| `{name}` |", " | ".join(" / ".join(cell) for cell in cells.values()), "|")


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        main()
