"""Writes src/expr/bodies/coefficients.inc: the constants and polynomials of the special functions.

Run it with mpmath installed, then format the file with clang-format. Each polynomial is a truncated
Chebyshev series, which is nearly the best approximation of its degree. It has the least degree at
which the relative error is below a quarter of the type's epsilon.
"""

import itertools
import struct
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mpmath import mp

mp.dps = 60
Real = Any
OUTPUT = Path(__file__).parents[1] / "src/expr/bodies/coefficients.inc"
BITS = {"kFloat32": 24, "kFloat64": 53}


class Fit(NamedTuple):
    """A polynomial in `v - centre` that stands for `function(v)` from `low` to `high`."""

    name: str
    formula: str
    function: Callable[[Real], Real]
    low: float
    high: float
    centre: float = 0


def rounded(x: Real, bits: int) -> float:
    """Return the nearest number of the type."""
    return float(struct.unpack("f", struct.pack("f", x))[0] if bits == 24 else x)


def literal(x: Real, bits: int) -> str:
    """Return the C literal of the nearest number of the type."""
    return f"{rounded(x, bits):.8e}f" if bits == 24 else f"{float(x):.16e}"


def inverse_erf(w: Real) -> Real:
    """Return the y at which `-log(1 - erf(y) ** 2)` is w."""
    if w < 8:
        return mp.erfinv(mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) * (1 + mp.erf(y))) + w, mp.sqrt(w - 1))


def stirling_error(x: Real) -> Real:
    """Return what lgamma(x) exceeds Stirling's approximation by."""
    return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2


def amplitude(order: int, x: Real) -> Real:
    """Return the Hankel function of the first kind, without its decay and oscillation."""
    return mp.sqrt(x) * mp.mpc(mp.besselj(order, x), mp.bessely(order, x)) * mp.expj(-x)


def of_square(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    """Return a function of x as one of x ** 2."""
    return lambda v: function(mp.sqrt(v))


def of_rsqrt(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    """Return a function of x as one of 1 / sqrt(x)."""
    return lambda v: function(1 / v**2)


DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.5)
J, Y, I, K = mp.besselj, mp.bessely, mp.besseli, mp.besselk  # noqa: E741

# fmt: off
FITS = [
    Fit("erfcx_fit", "(1 / erfcx(x) - 1) / x, where v = 3 / (x + 3)",
        lambda v: (mp.exp(-((x := 3 / v - 3) ** 2)) / mp.erfc(x) - 1) / x, 0, 1, 0.5),
    Fit("erfinv_centre", "erfinv(x) / x, where v = -log(1 - x^2)",
        lambda v: inverse_erf(v) / mp.sqrt(-mp.expm1(-v)), 0, 6, 3),
    Fit("erfinv_tail", "erfinv(x) / sqrt(w), where w = -log(1 - x^2) and v = log(w)",
        lambda v: inverse_erf(mp.exp(v)) / mp.exp(v / 2), 1.75, 6.625, 4.25),
    Fit("digamma_near", "v digamma(v) / (v - digamma_root)",
        lambda v: v * mp.digamma(v) / (v - DIGAMMA_ROOT), 0, 2, 1),
    Fit("digamma_far", "x (log(x) - digamma(x)), where v = 1 / x",
        lambda v: (-mp.log(v) - mp.digamma(1 / v)) / v, 0, 0.5, 0.25),
    Fit("stirling_fit", "x (lgamma(x) - Stirling's approximation), where v = 1 / x^2",
        of_square(lambda u: stirling_error(1 / u) / u), 0, 1 / 64),
    Fit("lgamma1p_fit", "lgamma(1 + v) / (v (v - 1))",
        lambda v: mp.loggamma(1 + v) / (v * (v - 1)), 0, 1, 0.5),
    Fit("atanh_fit", "(atanh(x) - x) / x^3, where v = x^2",
        of_square(lambda x: (mp.atanh(x) - x) / x**3), 0, 0.25),
    Fit("j0_near", "(J0(x) - 1) / x^2, where v = x^2",
        of_square(lambda x: (J(0, x) - 1) / x**2), 0, 16, 8),
    Fit("j1_near", "(J1(x) - x / 2) / x^3, where v = x^2",
        of_square(lambda x: (J(1, x) - x / 2) / x**3), 0, 16, 8),
    Fit("y0_near", "Y0(x) - 2 / pi log(x) J0(x), where v = x^2",
        of_square(lambda x: Y(0, x) - 2 / mp.pi * mp.log(x) * J(0, x)), 0, 16, 8),
    Fit("y1_near", "(Y1(x) - 2 / pi (log(x) J1(x) - 1 / x)) / x, where v = x^2",
        of_square(lambda x: (Y(1, x) - 2 / mp.pi * (mp.log(x) * J(1, x) - 1 / x)) / x), 0, 16, 8),
    Fit("hankel0_real", "Re(sqrt(x) exp(-ix) (J0(x) + i Y0(x))), where v = 1 / x",
        lambda v: amplitude(0, 1 / v).real, 0, 0.25, 0.125),
    Fit("hankel0_imag", "The imaginary part of the same",
        lambda v: amplitude(0, 1 / v).imag, 0, 0.25, 0.125),
    Fit("hankel1_real", "Re(sqrt(x) exp(-ix) (J1(x) + i Y1(x))), where v = 1 / x",
        lambda v: amplitude(1, 1 / v).real, 0, 0.25, 0.125),
    Fit("hankel1_imag", "The imaginary part of the same",
        lambda v: amplitude(1, 1 / v).imag, 0, 0.25, 0.125),
    Fit("i0_near", "(I0(x) - 1) / x^2, where v = x^2",
        of_square(lambda x: (I(0, x) - 1) / x**2), 0, 64),
    Fit("i1_near", "I1(x) / x, where v = x^2",
        of_square(lambda x: I(1, x) / x), 0, 64),
    Fit("i0_far", "sqrt(x) exp(-x) I0(x), where v = 1 / x",
        lambda v: I(0, 1 / v) * mp.exp(-1 / v) / mp.sqrt(v), 0, 0.125, 0.0625),
    Fit("i1_far", "sqrt(x) exp(-x) I1(x), where v = 1 / x",
        lambda v: I(1, 1 / v) * mp.exp(-1 / v) / mp.sqrt(v), 0, 0.125, 0.0625),
    Fit("k0_near", "K0(x) + log(x) I0(x), where v = x^2",
        of_square(lambda x: K(0, x) + mp.log(x) * I(0, x)), 0, 1),
    Fit("k1_near", "(K1(x) - log(x) I1(x) - 1 / x) / x, where v = x^2",
        of_square(lambda x: (K(1, x) - mp.log(x) * I(1, x) - 1 / x) / x), 0, 1),
    Fit("k0_far", "sqrt(x) exp(x) K0(x), where v = 1 / sqrt(x)",
        of_rsqrt(lambda x: mp.sqrt(x) * mp.exp(x) * K(0, x)), 0, 1, 0.5),
    Fit("k1_far", "sqrt(x) exp(x) K1(x), where v = 1 / sqrt(x)",
        of_rsqrt(lambda x: mp.sqrt(x) * mp.exp(x) * K(1, x)), 0, 1, 0.5),
]
# fmt: on

# Each is a function of the bits in the type's significand.
CONSTANTS: dict[str, Callable[[int], Real]] = {
    "epsilon": lambda bits: mp.ldexp(1, 1 - bits),
    "veltkamp_factor": lambda bits: 2 ** ((bits + 1) // 2) + 1,
    "sqrt_half": lambda _: mp.sqrt(0.5),
    "sqrt_two_pi": lambda _: mp.sqrt(2 * mp.pi),
    "log_sqrt_two_pi": lambda _: mp.log(2 * mp.pi) / 2,
    "two_over_pi": lambda _: 2 / mp.pi,
    "digamma_root": lambda _: DIGAMMA_ROOT,
    "digamma_root_rest": lambda bits: DIGAMMA_ROOT - rounded(DIGAMMA_ROOT, bits),
}


def interpolate(fit: Fit) -> Iterator[tuple[int, list[Real]]]:
    """Yield each type's bits and coefficients, the highest power's first."""
    nodes = 64
    middle, radius = mp.mpf(fit.high + fit.low) / 2, mp.mpf(fit.high - fit.low) / 2
    angles = [mp.pi * (k + 0.5) / nodes for k in range(nodes)]
    values = [fit.function(middle + radius * mp.cos(angle)) for angle in angles]
    series = [
        mp.fdot(values, (mp.cos(n * angle) for angle in angles)) * (2 if n else 1) / nodes
        for n in range(nodes)
    ]
    # Beside a zero, the error is relative to the function's size elsewhere.
    size = min(map(abs, values)) if min(values) * max(values) > 0 else max(map(abs, values)) / 4
    for bits in BITS.values():
        allowed = size * mp.ldexp(1, -1 - bits)
        count = next(n for n in range(1, nodes - 4) if mp.fsum(series[n:], absolute=True) < allowed)
        yield bits, in_powers(series[:count], (fit.centre - middle) / radius, 1 / radius)[::-1]


def in_powers(series: list[Real], offset: Real, slope: Real) -> list[Real]:
    """Expand a Chebyshev series in `offset + slope * t` in powers of t, the lowest first."""

    @cache
    def term(n: int, power: int) -> Real:
        if not 0 <= power <= n:
            return 0
        if n == 0:
            return 1
        product = offset * term(n - 1, power) + slope * term(n - 1, power - 1)
        return product if n == 1 else 2 * product - term(n - 2, power)

    powers = range(len(series))
    return [mp.fdot(series, (term(n, power) for n in powers)) for power in powers]


def temme_series(count: int) -> list[Real]:
    """Return the Taylor coefficients 1 to `count` of eta / mu, where eta^2 / 2 = mu - log1p(mu)."""
    mu = [mp.zero, mp.one]
    for n in range(2, count + 2):  # From mu mu' = eta (1 + mu).
        mu.append(mu[n - 1] / (n + 1) - mp.fsum(mu[k] * mu[n + 1 - k] for k in range(2, n)) / 2)
    ratio = [mp.one]
    for n in range(1, count + 1):
        ratio.append(-mp.fsum(mu[k + 1] * ratio[n - k] for k in range(1, n + 1)))
    return ratio[1:]


def definition(bits: int, signature: str, result: str, table: list[Real] | None = None) -> str:
    """Return a body for one type, with its `table` as the array `c`."""
    types = next(name for name in BITS if BITS[name] == bits)
    numbers = ", ".join(literal(x, bits) for x in table or [])
    declaration = f"const R c[] = {{{numbers}}};" if table else ""
    return f"FOR({types})\nT {signature} {{ {declaration} return {result}; }}"


def lines() -> Iterator[str]:
    """Yield the text of the file."""
    yield "// Written by tools/fit_polynomials.py. Edit that, not this.\n"
    yield "// NOLINTBEGIN(modernize-use-std-numbers): this is C too."
    for (name, value), bits in itertools.product(CONSTANTS.items(), BITS.values()):
        yield definition(bits, f"{name}()", literal(value(bits), bits))
    for fit in FITS:
        yield f"\n// {fit.formula}, for v from {fit.low} to {fit.high}."
        argument = f"v - (T){float(fit.centre)}f" if fit.centre else "v"
        for bits, table in interpolate(fit):
            result = f"horner<T>({argument}, c, {len(table)})"
            yield definition(bits, f"{fit.name}(T v)", result, table)
    yield "\n// The sum in Temme's expansion, for |eta| up to 1 and a from 16."
    for bits, count in zip(BITS.values(), (13, 29), strict=True):
        result = f"temme_recurrence<T>(eta, a, c, {count})"
        yield definition(bits, "temme_sum(T eta, T a)", result, temme_series(count))
    yield "// NOLINTEND(modernize-use-std-numbers)"


if __name__ == "__main__":
    OUTPUT.write_text("\n".join(lines()) + "\n")
