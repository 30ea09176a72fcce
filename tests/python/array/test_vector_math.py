"""The host's vector loops: their accuracy, and where they hand lanes to the general loops."""

import numpy as np
import pytest

import hetra.numpy as hnp
import hetra.tensor as ht
from hetra.numpy._base.native import apply
from support import random_values

REALS = ["f4", "f8"]
INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
ELEMENTARY = [
    "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan",
    "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "pow",
]  # fmt: skip


def on_host(name, *inputs):
    return ht.asnumpy(getattr(ht, name)(*(ht.asarray(x, device="host") for x in inputs)))


def operands(name, dtype, count=5000):
    """Any bits at all, ordinary numbers, halves, and awkward values, shuffled."""
    rng, dtype = np.random.default_rng(0), np.dtype(dtype)
    parts = [
        rng.integers(0, 256, count * dtype.itemsize, np.uint8).view(dtype),
        random_values(rng, dtype, (2 * count,)),
        rng.uniform(-2, 2, count).astype(dtype),
        (rng.integers(-40, 40, count) / 2).astype(dtype),
    ]
    return [rng.permutation(np.concatenate(parts)) for _ in range(getattr(np, name).nin)]


def assert_same_bits(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)
    for part in (np.real, np.imag):
        zeros = part(expected) == 0
        assert np.array_equal(np.signbit(part(actual)[zeros]), np.signbit(part(expected)[zeros]))


def assert_within(actual, precise, ulps):
    rounded = precise.astype(actual.dtype)
    is_exact = ~np.isfinite(rounded) | (precise == 0)
    assert_same_bits(actual[is_exact], rounded[is_exact])
    errors = np.abs(actual - precise) / np.spacing(np.abs(rounded))
    assert errors[~is_exact].max(initial=0) <= ulps


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", [*ELEMENTARY, "atan2", "hypot", "cbrt"])
def test_real_functions_are_within_about_an_ulp(name, dtype):
    inputs = [np.where(np.isnan(x), np.nan, x) for x in operands(name, dtype)]
    precise = getattr(np, name)(*(x.astype(np.longdouble) for x in inputs))
    assert_within(on_host(name, *inputs), precise, 2 if name in ("sinh", "cosh") else 1.01)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_angles_beside_each_quarter_turn(name, dtype):
    quarters = np.unique(np.geomspace(1, 2**42, 20_000).astype(np.int64))
    x = (quarters * np.arccos(np.longdouble(0))).astype(dtype)
    assert_within(on_host(name, x), getattr(np, name)(x.astype(np.longdouble)), 1.01)


@pytest.mark.parametrize("dtype", REALS)
def test_small_powers_are_nearly_exact(dtype, queue):
    if dtype == "f8" and not queue.sycl_device.has_aspect_fp64:
        pytest.skip("the device has no float64")
    x = np.abs(random_values(np.random.default_rng(0), np.dtype(dtype), (999,), special=False))
    edges = np.array([0, -0.0, -2, np.inf, -np.inf, np.nan], dtype)
    for exponent in np.arange(-16, 17).astype(dtype) / 2:
        powers = ht.asarray(np.append(x, edges), sycl_queue=queue) ** float(exponent)
        precise = np.power(np.append(x, edges).astype(np.longdouble), np.full(1005, exponent))
        assert_within(ht.asnumpy(powers), precise, 1.01)


@pytest.mark.parametrize("dtype", [*REALS, "c8", "c16"])
def test_a_power_is_the_same_among_other_exponents(dtype):
    x = operands("exp", dtype, 100)[0]
    exponents = np.append(np.arange(-34, 35) / 2, [0.3, 101]).astype(dtype)
    mixed = on_host("pow", x[:, None], exponents)
    for column, exponent in enumerate(exponents):
        assert_same_bits(mixed[:, column], on_host("pow", x, np.full_like(x, exponent)))


@pytest.mark.parametrize("dtype", [*REALS, "c8", "c16"])
@pytest.mark.parametrize("name", [*ELEMENTARY, "sqrt", "divide", "abs", "sign"])
def test_a_result_is_the_same_in_any_lane_and_in_place(name, dtype):
    inputs = operands(name, dtype, 201)
    expected = on_host(name, *inputs)
    order = np.random.default_rng(1).permutation(expected.size)
    assert_same_bits(on_host(name, *(x[order] for x in inputs)), expected[order])
    for count in range(1, 34):
        assert_same_bits(on_host(name, *(x[:count] for x in inputs)), expected[:count])
    if expected.dtype == dtype:
        arrays = [ht.asarray(x, device="host", copy=True) for x in inputs]
        assert_same_bits(ht.asnumpy(getattr(ht, name)(*arrays, out=arrays[0])), expected)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", ["fmod", "remainder", "floor_divide", "nextafter"])
def test_exact_functions_give_numpys_bits(name, dtype):
    x, y = operands(name, dtype)
    nearly_whole = y * np.random.default_rng(1).integers(-(2**26), 2**26, y.size).astype(dtype)
    for first in (x, nearly_whole, nearly_whole / 2**10 // y * y, nearly_whole * 2**27):
        actual = getattr(hnp, name)(*(hnp.asarray(z, device="host") for z in (first, y)))
        assert_same_bits(np.asarray(actual), getattr(np, name)(first, y))


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("name", ["floor_divide", "remainder", "fmod", "gcd", "power"])
def test_integer_loops_at_each_size_of_operand(name, dtype):
    rng, info = np.random.default_rng(0), np.iinfo(dtype)
    wide = rng.integers(info.min, info.max, 4200, dtype, endpoint=True)
    wide[:3] = info.min, info.max, 0
    divisors = [wide[::-1], wide[::-1] >> (info.bits - 3), (wide & 63) + 1]
    divisors += [np.full_like(wide, n) for n in (0, 1, 2, 3, 7, 64, info.max // 2 + 2, info.max)]
    divisors += [~np.full_like(wide, n) for n in (0, 6)]
    for x in (wide, wide >> (info.bits // 4 - 1), wide >> (info.bits // 4 - 2)):
        for y in divisors:
            y = y & info.max if name == "power" else y
            actual = getattr(hnp, name)(*(hnp.asarray(z, device="host") for z in (x, y)))
            np.testing.assert_array_equal(np.asarray(actual), getattr(np, name)(x, y), strict=True)


@pytest.mark.parametrize("dtype", [*REALS, "i1", "u4", "i8"])
def test_choices_that_share_a_loop(dtype):
    rng = np.random.default_rng(0)
    hosts = [random_values(rng, np.dtype(dtype), (20_001,)) for _ in range(3)]
    stray = rng.integers(0, 3, (2, 20_001), np.uint8) * np.uint8(66)

    def choices(xp, x, y, z, bytes_):
        p, q = (bytes_[0].view(bool), bytes_[1].view(bool)) if xp is hnp else bytes_ != 0
        yield from (xp.clip(x, y, z), xp.clip(x, 1, 5), xp.minimum(xp.maximum(x, 2), z))
        yield from (xp.where(xp.isnan(x), 0, y), xp.where(xp.isfinite(x), x, z), xp.where(p, x, y))
        yield from (p & q, p | q, p ^ q, ~p, xp.logical_xor(p, x > y), p & p, q.astype(x.dtype))

    arrays = [hnp.asarray(x, device="host") for x in (*hosts, stray)]
    for actual, expected in zip(choices(hnp, *arrays), choices(np, *hosts, stray), strict=True):
        values = np.asarray(actual)
        np.testing.assert_array_equal(values, expected, strict=True)
        assert values.dtype != bool or values.view(np.uint8).max() == 1


def test_random_bits_are_the_same_with_one_key_and_with_many():
    counters = hnp.asarray(np.random.default_rng(0).integers(0, 2**64, 1111, "u8"), device="host")
    keys = hnp.full_like(counters, 0x0123456789ABCDEF)
    keys[::7] = 1
    alike = np.asarray(
        apply("threefry", counters, 0x0123456789ABCDEF) == apply("threefry", counters, keys)
    )
    assert np.array_equal(alike, np.arange(1111) % 7 != 0)
