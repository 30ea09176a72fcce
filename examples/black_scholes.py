"""Price European options with the Black-Scholes formula, on each device.

The functions take `xp`, the array namespace, so the same code runs in NumPy and in hetra.
"""

import argparse
import math
import sys
import time
from typing import Any

import numpy as np

import hetra
import hetra.tensor as ht

RATE = 0.1
VOLATILITY = 0.2


def normal_cdf(xp: Any, x: Any) -> Any:
    """Return the normal distribution function within 7.5e-8 (Abramowitz and Stegun, 26.2.17)."""
    t = 1 / (1 + 0.2316419 * xp.abs(x))
    series = 1.330274429 * t
    for coefficient in (-1.821255978, 1.781477937, -0.356563782, 0.319381530):
        series += coefficient
        series *= t
    tail = xp.exp(-0.5 * x * x) / math.sqrt(2 * math.pi) * series
    return xp.where(x > 0, 1 - tail, tail)


def black_scholes(xp: Any, spot: Any, strike: Any, years: Any) -> tuple[Any, Any]:
    """Return the prices of the calls and of the puts."""
    spread = VOLATILITY * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (RATE + VOLATILITY**2 / 2) * years) / spread
    discounted_strike = strike * xp.exp(-RATE * years)
    call = spot * normal_cdf(xp, d1) - discounted_strike * normal_cdf(xp, d1 - spread)
    return call, call - spot + discounted_strike


def main() -> None:
    """Price one well-known option and many random ones, and check them against NumPy."""
    parser = argparse.ArgumentParser(description="Price options on each device.")
    parser.add_argument("--device", help="a filter string such as 'gpu' (default: every device)")
    parser.add_argument("--options", type=int, default=2**22, help="how many to price")
    arguments = parser.parse_args()

    rng = np.random.default_rng(0)
    data = rng.uniform((10, 10, 0.25), (50, 50, 2), (max(arguments.options, 1), 3))
    data[0] = 42, 40, 0.5
    columns = np.ascontiguousarray(data.T, dtype=np.float32)
    start = time.perf_counter()
    expected = black_scholes(np, *columns)
    numpy_time = time.perf_counter() - start

    print(f"spot 42, strike 40, rate {RATE}, volatility {VOLATILITY}, half a year")
    for device in [hetra.SyclDevice(arguments.device)] if arguments.device else hetra.get_devices():
        if not device.has_aspect_usm_device_allocations:
            print(f"{device.filter_string:<14} cannot hold arrays: its driver has no USM or SVM")
            continue
        inputs = ht.asarray(columns, device=device)
        for _ in range(3):  # The first rounds compile the kernels.
            start = time.perf_counter()
            call, put = black_scholes(ht, *inputs)
            call.sycl_queue.wait()
            elapsed = time.perf_counter() - start
        if not np.allclose([ht.asnumpy(call), ht.asnumpy(put)], expected, atol=1e-3):
            sys.exit(f"{device.filter_string} disagrees with NumPy")
        print(
            f"{device.filter_string:<14} call {float(call[0]):.2f}, put {float(put[0]):.2f};"
            f" {len(data):,} options in {elapsed * 1e3:.1f} ms (NumPy {numpy_time * 1e3:.1f} ms)"
        )


if __name__ == "__main__":
    main()
