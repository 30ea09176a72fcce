"""Values at the edges: special cases, and faults that array libraries are known for."""

import itertools

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches, compiles_slowly, dtypes_on, run_python


@pytest.fixture
def on(queue):
    return lambda values, dtype=None: ht.asarray(values, dtype=dtype, sycl_queue=queue)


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


def test_three_operands_broadcast(on):
    result = ht.where(
        on([False, True, True, False]), on(np.ones((3, 4), "f4")), on(np.zeros((3, 4), "f4"))
    )
    assert_matches(result, np.float32([[0, 1, 1, 0]] * 3))


def test_negative_strides(on):
    host = np.arange(120).reshape(10, 12)
    assert list(ht.asnumpy(on(host)[::2, ::-2])[0]) == [11, 9, 7, 5, 3, 1]
    assert_matches(on(host[::2, ::-2]), host[::2, ::-2])


def test_no_elements(on):
    assert ht.min(on(np.ones((0, 2), "f4")), axis=1).shape == (0,)
    assert_matches(ht.sum(on(np.ones((0, 2), "f4")), axis=0), np.zeros(2, "f4"))


def test_python_scalar_need_not_fit_an_integer_dividend(on):
    assert float(on(3, "u4") / -2) == -1.5


def test_integers_never_trap(on):
    least = np.iinfo(np.int64).min
    assert_matches(on([1, least]) // on([0, -1]), [0, least])
    assert_matches(on([1, least]) % on([0, -1]), [0, 0])
    assert_matches(on([5, -5]) << 70, [0, 0])
    assert_matches(on([5, -5]) >> 70, [0, -1])


def test_sum_converts_before_it_adds(on):
    assert float(ht.sum(on([123456789] * 24, "i4"), dtype="f4")) == pytest.approx(2.962963e9)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((10**6,), 0), ((10**6, 3), 0), ((3, 10**6), 1), ((10**6, 32), 0), ((1000, 3, 1000), (0, 2))],
)
def test_float32_sums_stay_accurate(shape, axis, queue):
    total = ht.sum(ht.full(shape, 0.1, dtype="f4", sycl_queue=queue), axis=axis)
    np.testing.assert_allclose(ht.asnumpy(total), 100_000, rtol=1e-6)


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


def test_nan_sorts_last(on):
    column = on([[0.77], [0], [np.nan], [0.5], [0.85]], "f4")
    assert_matches(ht.sort(column, axis=0), np.float32([[0], [0.5], [0.77], [0.85], [np.nan]]))


def test_foreign_byte_order(on):
    assert float(ht.max(on(np.array([0, 1], ">f8")))) == 1.0


def test_adding_its_own_transpose_in_place(on):
    x = on(np.arange(10_000).reshape(100, 100))
    x += x.T
    assert ht.all(x == x.T)
    assert int(ht.sum(x)) == 99_990_000


@pytest.mark.unsanitized
@pytest.mark.parametrize("isa", ["avx2", "sse4", "baseline"])
def test_lesser_instruction_sets_pass_the_host_tests(isa):
    """Only the best instruction set runs otherwise."""
    folder = __file__.rpartition("/")[0]
    chosen = "(host or every_length) and not (lesser or scalars or in_place or overlap)"
    names = "elementwise reductions numerics scans sorting selection"
    files = [f"{folder}/test_{name}.py" for name in names.split()]
    code = "import sys, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    output = run_python(
        code, "-qx", "-k", chosen, *files, HETRA_HOST_ISA=isa, HETRA_TEST_EFFORT="0.2"
    )
    assert "passed" in output


def test_the_array_tests_pass_without_float64(device):
    if device.filter_string.startswith("host") or compiles_slowly(device):
        pytest.skip("the host always has float64, and one quick driver is enough")
    folder = __file__.rpartition("/")[0]
    names = "elementwise reductions scans selection manipulation sorting linalg fft"
    files = [f"{folder}/test_{name}.py" for name in names.split()]
    chosen = f"{device.filter_string} and matches_numpy"
    code = "import sys, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    output = run_python(
        code, "-qx", "-k", chosen, *files, HETRA_DISABLE_FP64="1", HETRA_TEST_EFFORT="0.15"
    )
    assert "passed" in output


def test_device_without_float64(device):
    if device.filter_string.startswith("host"):
        pytest.skip("the host always has float64")
    code = """
import sys, numpy as np, pytest, hetra, hetra.tensor as ht
hetra.set_default_device(sys.argv[1])
x = ht.arange(4)
made = ht.asarray(np.ones(2)), ht.linspace(0, 1, 3)
for result in (x / 2, ht.sqrt(x), ht.mean(x), x * 0.5, *made, x * 1j):
    print(result.dtype, ht.asnumpy(result).real.flat[-1])
with pytest.raises(ValueError, match="has no float64; use float32"):
    ht.zeros(1, dtype="f8")
"""
    lines = run_python(code, device.filter_string, HETRA_DISABLE_FP64="1").splitlines()
    assert [line.split()[0] for line in lines] == ["float32"] * 6 + ["complex64"]
    assert [float(line.split()[1]) for line in lines] == pytest.approx(
        [1.5, 3**0.5, 1.5, 1.5, 1, 1, 0]
    )
