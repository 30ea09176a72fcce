"""Element-wise results at the edges of each type: special values, rounding and overflow."""

import itertools

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches, dtypes_on, importing, run_python, supported

COMPLEX_FUNCTIONS = "abs sqrt exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"


@pytest.mark.parametrize("name", COMPLEX_FUNCTIONS.split())
def test_complex_function_at_the_edges(name, on, device):
    for dtype in dtypes_on(device, "c"):
        info = np.finfo(dtype)
        edge = float(np.log(info.max))
        sizes = [0, info.smallest_subnormal, info.tiny, 1e-4, 1, 2, edge + 0.5, info.max, np.inf]
        parts = [*sizes, *(-float(size) for size in sizes), np.nan]
        host = np.array(list(itertools.product(parts, parts)), info.dtype).view(dtype).ravel()
        precise = getattr(np, name)(host.astype(np.clongdouble))
        actual = ht.asnumpy(getattr(ht, name)(on(host)))
        for part in (np.real, np.imag):
            got, expected = part(actual), part(precise).astype(info.dtype)
            # C leaves signs open where the input has a NaN, or the result has one in either part.
            is_open = (
                np.isnan(host) | np.isnan(precise) | (np.isinf(host.real) & np.isinf(host.imag))
            )
            if name in ("tan", "tanh"):  # At infinity, the standard's zeros are not C's.
                is_open |= np.isinf(host) & (expected == 0)
            got, expected = (np.where(is_open, np.abs(x), x) for x in (got, expected))
            assert_matches(ht.asarray(got, device="host"), expected, ulps=16)
            assert np.array_equal(np.signbit(got), np.signbit(expected))


def test_acosh_far_from_the_origin(on, device):
    for dtype in dtypes_on(device, "c"):
        result = complex(ht.acosh(on(-445712982 + 1j, dtype)))
        assert result == pytest.approx(
            20.6083329453 + 3.1415926513j, rel=max(1e-11, ht.finfo(dtype).eps)
        )


def test_float16_conversions_are_exact(on, device):
    every = np.arange(2**16, dtype=np.uint16).view(np.float16)
    assert_matches(ht.astype(on(every), "f4"), every.astype(np.float32))
    ordered = np.sort(every[np.isfinite(every)]).astype(np.float64)
    halfway = np.append((ordered[1:] + ordered[:-1]) / 2, [65520, 1e30, np.inf, np.nan])
    for dtype in dtypes_on(device, "f"):
        middle = halfway.astype(dtype)
        values = np.concatenate(
            [np.nextafter(middle, -np.inf), middle, np.nextafter(middle, np.inf)]
        )
        assert_matches(ht.astype(on(values), "f2"), values.astype(np.float16))


def test_zeros_keep_their_signs_and_subnormals_survive(on):
    x = on([-0.0, 1e-45], "f4")
    for result in (x * 1, x + -0.0, -ht.negative(x), ht.sin(x), x % on([-1, 1], "f4")):
        assert ht.asnumpy(result).tobytes() == ht.asnumpy(x).tobytes()


def test_results_just_below_overflow_are_finite(on, device):
    for dtype in dtypes_on(device, "f"):
        largest = np.finfo(dtype).max
        exponent = np.nextafter(np.log(largest), 0)
        assert_matches(on(largest) ** 1, largest, ulps=16)
        assert_matches(ht.exp(on(exponent)), np.exp(np.longdouble(exponent)).astype(dtype), ulps=3)


def test_integers_never_trap(on):
    least = np.iinfo(np.int64).min
    assert_matches(on([1, least]) // on([0, -1]), [0, least])
    assert_matches(on([1, least]) % on([0, -1]), [0, 0])
    assert_matches(on([5, -5]) << 70, [0, 0])
    assert_matches(on([5, -5]) >> 70, [0, -1])


def test_any_non_zero_byte_is_true(on):
    a, b = (on(np.uint8(raw).view(bool)) for raw in ([0, 1, 2, 255, 3, 0], [1, 1, 0, 2, 0, 7]))
    assert_matches(a == b, [False, True, False, True, False, False])
    assert (int(ht.argmax(a)), int(ht.sum(a)), bool(a[2])) == (1, 4, True)
    assert_matches(~a, [True, False, False, False, False, True])
    assert_matches(ht.astype(a, "u1"), np.uint8([0, 1, 1, 1, 1, 0]))
    assert_matches(ht.argsort(a), [0, 5, 1, 2, 3, 4])
    assert_matches(ht.cumulative_sum(a), [0, 1, 2, 3, 4, 4])
    assert_matches(ht.nonzero(a)[0], [1, 2, 3, 4])
    assert_matches(ht.unique_counts(a).counts, [2, 4])
    assert_matches(on(np.arange(6))[a], [1, 2, 3, 4])


def test_signed_and_unsigned_compare_exactly(on):
    assert not on(2**31, "u4") < on(0, "i4")
    assert on(2**63, "u8") > on(-1, "i8")
    assert on(2**63 - 1, "i8") != on(2**63, "u8")
    assert on(-(2**63)) > -(2**63) - 1
    assert on(255, "u1") < 2**70
    assert_matches(ht.isin(on([2**64 - 1, 2**53 + 1], "u8"), on([-1, 2**53])), [False, False])


def check_complex_rounding(device, dtype):
    rng = np.random.default_rng(0)
    a, b, c, d = rng.normal(size=(4, 1001)).astype(np.finfo(dtype).dtype)
    d *= np.minimum(abs(c / d), 1) / 2
    x, y = (ht.asarray(z.astype(dtype), device=device) for z in (a + 1j * b, c + 1j * d))
    assert not ht.any((x * ht.conj(x)).imag)
    product = (a * c - b * d + 1j * (a * d + b * c)).astype(dtype)
    assert_matches(x * y, product)
    assert_matches(ht.square(x).real, a * a - b * b)
    assert_matches(ht.prod(ht.stack([x, y]), axis=0), product)
    assert_matches(ht.cumulative_prod(ht.stack([x, y]), axis=0)[1], product)
    if x.sycl_device.has_aspect_host:
        assert_matches((x / y).real, (a + b * (d / c)) / (c + d * (d / c)))


@pytest.mark.parametrize("dtype", ["c8", "c16"])
def test_complex_arithmetic_rounds_each_product(dtype, quick_queue):
    check_complex_rounding(quick_queue, supported(dtype, quick_queue))


def check_independence(dtype):
    names = "sin cos tan exp exp2 expm1 log log2 log10 log1p asin acos atan cbrt sinh cosh tanh"
    alone = ht.linspace(-1, 10, 4001, dtype=dtype, device="host")
    for name in [*names.split(), "asinh", "acosh", "atanh", "pow", "atan2"]:
        function, more = getattr(ht, name), [1.7] * (name in ("pow", "atan2"))
        for neighbour in (200, 1e5, 1e20, ht.inf, ht.nan):
            mixed = ht.stack([alone, ht.full_like(alone, neighbour)], axis=1)
            assert_matches(function(mixed, *more)[:, 0], ht.asnumpy(function(alone, *more)))


@pytest.mark.parametrize("isa", ["avx512", "avx2", "sse4", "baseline"])
@pytest.mark.level("standard")
def test_a_result_depends_on_its_own_operands_alone(isa):
    code = """
from test_numerics import check_complex_rounding, check_independence
for real, pair in [("f4", "c8"), ("f8", "c16")]:
    check_independence(real)
    check_complex_rounding("host", pair)
print("same")
"""
    assert run_python(code, HETRA_HOST_ISA=isa, **importing("array")) == "same"
