"""Every reduction against NumPy, over types, shapes, strides and axes."""

import warnings

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra.tensor as ht
from support import (
    assert_matches,
    axes_of,
    check_property,
    dtypes_on,
    run_python,
    shapes,
    supported,
    twins,
)

pytestmark = pytest.mark.sampled


def draw_case(draw, queue, kinds="biufc", special=True):
    dtype = draw(st.sampled_from(dtypes_on(queue.sycl_device, kinds)))
    x = draw(twins(queue, dtype, draw(shapes(max_size=400_000)), special))
    return x, {"axis": draw(axes_of(x.host.ndim)), "keepdims": draw(st.booleans())}


def precisely(name, host, **keywords):
    """NumPy's answer, worked out in long double and rounded to NumPy's type."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        dtype = getattr(np, name)(host, **keywords).dtype
        return np.asarray(
            getattr(np, name)(host.astype(np.result_type(host, np.longdouble)), **keywords), dtype
        )


def position_of(name, host, axis, keepdims):
    """NumPy takes one axis only."""
    axes = (
        range(host.ndim)
        if axis is None
        else sorted(int(a) % host.ndim for a in np.atleast_1d(axis))
    )
    kept = [a for a in range(host.ndim) if a not in axes]
    length = int(np.prod([host.shape[a] for a in axes]))
    rows = host.transpose([*kept, *axes]).reshape([*(host.shape[a] for a in kept), length])
    result = getattr(np, name)(rows, axis=-1)
    return np.expand_dims(result, tuple(axes)) if keepdims else result


@pytest.mark.parametrize("name", ["min", "max", "argmin", "argmax", "all", "any"])
def test_exact_reduction_matches_numpy(name, queue):
    def body(draw):
        x, keywords = draw_case(draw, queue, special=draw(st.booleans()))
        try:
            expected = (
                position_of(name, x.host, **keywords)
                if "arg" in name
                else getattr(np, name)(x.host, **keywords)
            )
        except ValueError:
            with pytest.raises(ValueError, match="no elements"):
                getattr(ht, name)(x.array, **keywords)
        else:
            assert_matches(getattr(ht, name)(x.array, **keywords), expected)

    check_property(queue.sycl_device, body, weight=2)


@pytest.mark.parametrize("name", ["sum", "prod"])
def test_integer_total_matches_numpy(name, queue):
    def body(draw):
        x, keywords = draw_case(draw, queue, "biu")
        keywords["dtype"] = draw(st.none() | st.sampled_from(dtypes_on(queue.sycl_device, "biu")))
        assert_matches(
            getattr(ht, name)(x.array, **keywords), getattr(np, name)(x.host, **keywords)
        )

    check_property(queue.sycl_device, body)


@pytest.mark.parametrize(("name", "kinds"), [("sum", "fc"), ("mean", "biufc")])
def test_floating_total_is_as_good_as_pairwise(name, kinds, queue):
    def body(draw):
        x, keywords = draw_case(draw, queue, kinds, special=False)
        expected = precisely(name, x.host, **keywords)
        magnitude = precisely(name, np.abs(x.host.astype(np.complex128)), **keywords)
        eps = min(np.finfo(expected.dtype).eps, np.finfo(np.float32).eps)
        atol = 6 * eps * np.nan_to_num(magnitude)
        assert_matches(getattr(ht, name)(x.array, **keywords), expected, ulps=2, atol=atol)

    check_property(queue.sycl_device, body, weight=2)


def test_floating_product_matches_numpy(queue):
    def body(draw):
        dtype = draw(st.sampled_from(dtypes_on(queue.sycl_device, "fc")))
        x = draw(twins(queue, dtype, draw(shapes(max_size=17)), special=False))
        axis = draw(axes_of(x.host.ndim))
        assert_matches(ht.prod(x.array, axis=axis), precisely("prod", x.host, axis=axis), ulps=32)

    check_property(queue.sycl_device, body, weight=0.5)


@pytest.mark.parametrize("name", ["var", "std"])
def test_spread_matches_numpy(name, queue):
    def body(draw):
        x, keywords = draw_case(draw, queue, "biuf", special=False)
        keywords["correction"] = draw(st.sampled_from([0, 1, 0.5]))
        expected = precisely(name, x.host, **keywords)
        # Rounding the mean shifts each deviation by a little of the data's size.
        size = float(np.abs(x.host.astype(np.float64)).max(initial=0))
        eps = min(np.finfo(expected.dtype).eps, np.finfo(np.float32).eps)
        scale = (
            np.sqrt(np.nan_to_num(expected.astype(np.float64), posinf=0)) if name == "var" else 1
        )
        assert_matches(getattr(ht, name)(x.array, **keywords), expected, 8, 2 * eps * size * scale)

    check_property(queue.sycl_device, body, weight=2)


@pytest.mark.parametrize("shape", [(3_000_001,), (5, 700_001), (700_001, 5), (1500, 2052)])
def test_reductions_that_are_split(shape, queue):
    host = np.random.default_rng(0).integers(-(2**31), 2**31, shape, np.int32)
    x = ht.asarray(host, sycl_queue=queue)
    for axis in range(len(shape)):
        assert_matches(ht.sum(x, axis=axis), host.sum(axis))
        assert_matches(ht.argmax(x, axis=axis), host.argmax(axis))


@pytest.mark.parametrize("shape", [(9, 3000), (3000, 9)])
def test_the_first_of_equal_extremes_wins(shape, queue):
    for value in np.uint8(0), np.uint8(255), *np.array([np.inf, -np.inf, np.nan], "f4"):
        host = np.full(shape, value)
        host[:4, ::2] = 1
        x = ht.asarray(host, sycl_queue=queue)
        for axis in 0, 1:
            assert_matches(ht.argmin(x, axis=axis), host.argmin(axis))
            assert_matches(ht.argmax(x, axis=axis), host.argmax(axis))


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
@pytest.mark.never_sampled
def test_a_product_does_not_overflow_on_the_way(kind, dtype, queue):
    host = factors(kind, supported(dtype, queue))
    x, expected = ht.asarray(host, sycl_queue=queue), np.cumprod(host)
    assert_matches(ht.prod(x), expected[-1])
    assert_matches(ht.cumulative_prod(x), expected)
    columns = ht.stack([x, x, x], axis=1)
    assert_matches(ht.prod(columns, axis=0), np.full(3, expected[-1]))
    assert_matches(ht.cumulative_prod(columns, axis=0)[:, 1], expected)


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


@pytest.mark.never_sampled
def test_no_elements(on):
    assert ht.min(on(np.ones((0, 2), "f4")), axis=1).shape == (0,)
    assert_matches(ht.sum(on(np.ones((0, 2), "f4")), axis=0), np.zeros(2, "f4"))


@pytest.mark.never_sampled
def test_sum_converts_before_it_adds(on):
    assert float(ht.sum(on([123456789] * 24, "i4"), dtype="f4")) == pytest.approx(2.962963e9)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((10**6,), 0), ((10**6, 3), 0), ((3, 10**6), 1), ((10**6, 32), 0), ((1000, 3, 1000), (0, 2))],
)
@pytest.mark.never_sampled
def test_float32_sums_stay_accurate(shape, axis, queue):
    total = ht.sum(ht.full(shape, 0.1, dtype="f4", sycl_queue=queue), axis=axis)
    np.testing.assert_allclose(ht.asnumpy(total), 100_000, rtol=1e-6)


def test_out_may_be_part_of_the_input(queue):
    host = np.arange(12.0, dtype=np.float32).reshape(3, 4)
    x = ht.asarray(host, sycl_queue=queue)
    out = x[1, ::-1]
    assert ht.sum(x, axis=0, out=out) is out
    host[1, ::-1] = host.sum(axis=0)
    assert_matches(x, host)


@pytest.mark.parametrize("name", ["sum", "mean", "var", "max"])
@pytest.mark.parametrize("awkward", [np.inf, np.nan])
def test_infinity_and_nan_spread_as_in_numpy(name, awkward, queue):
    for count in (1, 5000):
        host = np.ones(count, np.float32)
        host[count // 2] = awkward
        assert_matches(
            getattr(ht, name)(ht.asarray(host, sycl_queue=queue)), getattr(np, name)(host)
        )


def test_variance_survives_a_large_mean_and_an_outlier(queue):
    host = (np.random.default_rng(0).normal(size=(100_000, 4)) + 1e4).astype(np.float32)
    host[0] = 0
    x = ht.asarray(host, sycl_queue=queue)
    for axis in (0, None):
        assert_matches(ht.var(x, axis=axis), precisely("var", host, axis=axis), ulps=100)
    assert float(ht.var(ht.full(100_000, 1e30, dtype="f4", sycl_queue=queue))) == 0


def test_result_repeats_bit_for_bit(queue):
    x = ht.asarray(np.random.default_rng(0).normal(size=2_000_003), dtype="f4", sycl_queue=queue)
    assert len({float(ht.sum(x)) for _ in range(10)}) == 1


def test_result_does_not_depend_on_the_number_of_threads():
    code = """
import numpy as np, hetra.tensor as ht
x = ht.asarray(np.random.default_rng(0).normal(size=(3001, 1003)), dtype="f4", device="host")
print([hash(tuple(ht.asnumpy(f(x, axis=a)).flat)) for f in (ht.sum, ht.std) for a in (0, 1, None)])
"""
    assert len({run_python(code, HETRA_NUM_THREADS=count) for count in ("1", "2", "7")}) == 1


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: ht.sum(x, axis=2), np.exceptions.AxisError, "axis 2 is out of bounds"),
        (lambda x: ht.sum(x, axis=(0, -2)), ValueError, "twice"),
        (lambda x: ht.sum(x, axis=1.0), TypeError, "axis must be an integer"),
        (lambda x: ht.sum(x, dtype="U3"), TypeError, "not supported"),
        (lambda x: ht.max(x, axis=0, out=x[:, 0]), ValueError, "shape"),
        (lambda x: ht.argmax(x, axis=0, out=x[0]), ValueError, "int64 is needed"),
        (lambda x: ht.var(x * 1j), TypeError, "not defined for complex"),
        (lambda x: ht.mean([1, 2]), TypeError, "asarray"),
    ],
)
def test_bad_arguments_raise_before_anything_is_written(attempt, error, message):
    x = ht.ones((2, 3), device="host")
    with pytest.raises(error, match=message):
        attempt(x)
    assert_matches(x, np.ones((2, 3)))
