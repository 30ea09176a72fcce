"""Results that a quicker way of computing them would get wrong."""

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches, run_python


def supported(dtype, queue):
    if np.dtype(dtype).char in "dD" and not queue.sycl_device.has_aspect_fp64:
        pytest.skip("the device has no float64")
    return np.dtype(dtype)


def factors(kind, dtype):
    """Their running product is exact, and stays in range. That of most other groups does not."""
    if kind == "counting":
        return np.arange(100).astype(dtype)
    if kind == "alternating":
        return np.tile([4, 0.25], 40_000).astype(dtype)
    large = 2.0 ** (np.finfo(dtype).maxexp - 2)
    return np.tile([1 / large, large, large, 1 / large, -1], 1001).astype(dtype)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8"])
@pytest.mark.parametrize("kind", ["counting", "alternating", "extreme"])
def test_a_product_does_not_overflow_on_the_way(kind, dtype, queue):
    host = factors(kind, supported(dtype, queue))
    x, expected = ht.asarray(host, sycl_queue=queue), np.cumprod(host)
    assert_matches(ht.prod(x), expected[-1])
    assert_matches(ht.cumulative_prod(x), expected)
    columns = ht.stack([x, x, x], axis=1)
    assert_matches(ht.prod(columns, axis=0), np.full(3, expected[-1]))
    assert_matches(ht.cumulative_prod(columns, axis=0)[:, 1], expected)


@pytest.mark.parametrize("length", [3, 40, 5000])
def test_a_fused_product_does_not_either(length, quick_queue):
    host = np.ones((4, length), "f4")
    host[:, :3] = [2.0**100, 2.0**100, 2.0**-120]
    program = ht.fuse(lambda x: x[:, :1] / ht.prod(x * 1, axis=1, keepdims=True))
    assert_matches(program(ht.asarray(host, sycl_queue=quick_queue)), np.full((4, 1), 2**20, "f4"))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([2.0**100] * 2, np.inf),
        ([-(2.0**100)] * 41, -np.inf),
        ([2.0**-100] * 41, 0),
        ([2.0**-100, 2.0**-45], 2.0**-145),
        ([2.0**-149, 2.0**127, 2.0**22], 1),
        ([np.inf, 2.0**-100] * 30, np.inf),
        ([np.inf, *[1] * 50, 0], np.nan),
    ],
)
def test_a_product_at_the_ends_of_the_range(values, expected):
    x = ht.asarray(values, dtype="f4", device="host")
    assert_matches(ht.prod(x), np.float32(expected))
    assert_matches(ht.cumulative_prod(x)[-1], np.float32(expected))


def test_a_determinant_that_fits_is_found(quick_queue):
    matrix = np.diag(np.tile(np.float32([2.0**40, 2.0**-40]), 64))
    assert float(ht.linalg.det(ht.asarray(matrix, sycl_queue=quick_queue))) == 1


def test_einsum_multiplies_float16_in_float32(quick_queue):
    a, b = (ht.asarray(v, dtype="f2", sycl_queue=quick_queue) for v in ([300, 300], [300, -299]))
    assert_matches(ht.einsum("i,i", a, b), np.float16(300))


@pytest.mark.parametrize("size", [20, 3_000_000])
def test_the_last_of_repeated_indices_wins(size, queue):
    x, values = ht.zeros(7, dtype="i8", sycl_queue=queue), ht.arange(size, sycl_queue=queue)
    expected = np.roll(np.arange(size - 7, size), size % 7)
    x[values % 7] = values
    assert_matches(x, expected)
    ht.put(x, values % 7 - 7, -values)
    assert_matches(x, -expected)


PICKS = np.random.default_rng(0).integers(-5, 5, (40, 300))


@pytest.mark.parametrize(
    "key",
    [
        lambda picks: picks.T,
        lambda picks: picks[0, ::-1],
        lambda picks: (picks[:2].T, picks[2, :, None]),
        lambda picks: (slice(None), picks[0]),
        lambda picks: (picks[0], slice(None, None, -1), picks[1]),
    ],
    ids=["transposed", "rows", "pairs", "columns", "apart"],
)
def test_the_last_wins_in_c_order(key, quick_queue):
    host = np.zeros((5, 6, 50), "i4")
    x = ht.asarray(host, sycl_queue=quick_queue)
    shape = host[key(PICKS)].shape
    values = np.arange(np.prod(shape), dtype="i4").reshape(shape)
    contiguous = key(PICKS) if type(key(PICKS)) is tuple else np.ascontiguousarray(key(PICKS))
    host[contiguous] = values
    source = ht.asarray(values, order="F", sycl_queue=quick_queue)
    x[key(ht.asarray(PICKS, sycl_queue=quick_queue))] = source
    assert_matches(x, host)


@pytest.mark.parametrize("axis", [0, 1])
def test_the_last_wins_along_an_axis(axis, quick_queue):
    host = np.zeros((5, 300) if axis == 0 else (40, 5), "i8")
    values = np.arange(PICKS.size).reshape(PICKS.shape)
    x, picks, source = (ht.asarray(a, sycl_queue=quick_queue) for a in (host, PICKS, values))
    ht.put_along_axis(x, picks, source, axis=axis)
    np.put_along_axis(host, PICKS, values, axis)
    assert_matches(x, host)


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
def test_a_result_depends_on_its_own_operands_alone(isa, request):
    code = f"""
import sys
sys.path.insert(0, {str(request.path.parent)!r})
from test_right_answers import check_complex_rounding, check_independence
for real, pair in [("f4", "c8"), ("f8", "c16")]:
    check_independence(real)
    check_complex_rounding("host", pair)
print("same")
"""
    assert run_python(code, HETRA_HOST_ISA=isa) == "same"


@pytest.mark.parametrize("shape", [(1,) * 63 + (3,), (2, *[1] * 61, 3, 2), (0, *[1] * 63)])
def test_functions_take_the_most_axes(shape):
    host = np.arange(np.prod(shape), dtype="f4").reshape(shape)
    x = ht.asarray(host, device="host")
    assert_matches(ht.tile(x, (2, 1, 3)), np.tile(host, (2, 1, 3)))
    for axis in (0, 5, -1):
        assert_matches(ht.repeat(x, 2, axis=axis), np.repeat(host, 2, axis))
    assert_matches(ht.median(x, 5, keepdims=True), host)
