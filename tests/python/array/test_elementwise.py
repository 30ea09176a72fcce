"""Every element-wise function against NumPy, over types, shapes, strides and overlap."""

import operator

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
from hetra._core import elementwise
from support import (
    assert_matches,
    broadcastable,
    check_property,
    compiles_slowly,
    dtypes_on,
    random_values,
    shapes,
    twins,
)

pytestmark = pytest.mark.sampled

NAMES = [name for name in dir(elementwise) if not name.startswith("_")]
# What OpenCL allows its drivers.
TRANSCENDENTAL_ULPS = {
    "exp": 3, "exp2": 3, "expm1": 3, "log": 3, "log2": 3, "log10": 3, "log1p": 2, "pow": 16,
    "sin": 4, "cos": 4, "tan": 5, "asin": 4, "acos": 4, "atan": 5, "atan2": 6, "angle": 6,
    "sinh": 4, "cosh": 4, "tanh": 5, "asinh": 4, "acosh": 4, "atanh": 5,
    "cbrt": 2, "rsqrt": 2, "hypot": 4, "logaddexp": 4,
}  # fmt: skip
DIVISIONS = ("divide", "floor_divide", "reciprocal", "sqrt")


def as_complex(x):
    return x.astype(np.result_type(x, np.complex64))


def projection(x):
    x = as_complex(x)
    infinity = np.full_like(x, np.inf)
    infinity.imag = np.copysign(0, x.imag)
    return np.where(np.isinf(x), infinity, x)


# Where NumPy has no such function, or gives it other types.
STAND_INS = {
    "angle": lambda x: np.angle(as_complex(x)),
    "positive": lambda x: np.negative(np.negative(x)),  # NumPy 2.6 takes bool, unlike the standard.
    "proj": projection,
    "reciprocal": lambda x: 1 / x,
    "round": lambda x: np.round(np.conj(x) if x.dtype == bool else x),
    "rsqrt": lambda x: 1 / np.sqrt(x, dtype=np.cbrt(x).dtype),
}


def rounds_complex(name, dtypes):
    """Such cases get moderate values here, and the awkward ones in test_numerics.py."""
    rounds = name in ("abs", "multiply", "square", "sign", *DIVISIONS, *TRANSCENDENTAL_ULPS)
    return rounds and any(dtype.kind == "c" for dtype in dtypes)


def tolerance(name, device, dtypes=()):
    if rounds_complex(name, dtypes):
        return {"pow": 1000, "exp2": 64}.get(name, 8)
    if name in DIVISIONS and device.backend == hetra.backend_type.opencl:
        return 3
    return TRANSCENDENTAL_ULPS.get(name, 0)


def slack(name, dtype):
    """The sum in logaddexp can cancel, so its error is relative to its terms."""
    return 2 * np.finfo(dtype).eps if name == "logaddexp" else 0


def truncated_power(x1, x2, dtype):
    """NumPy refuses negative powers of integers."""
    x1, x2 = np.asarray(x1, dtype), np.asarray(x2, dtype)
    power = np.power(x1, np.where(x2 < 0, x2 % 2, x2))
    return np.where((x2 < 0) & (np.abs(x1) != 1), 0, power).astype(dtype)


def reference(name, *inputs):
    function = STAND_INS.get(name) or getattr(np, name)
    dtype = np.asarray(
        function(*(x.flatten()[:0] if isinstance(x, np.ndarray) else x for x in inputs))
    ).dtype
    if name == "pow" and dtype.kind in "iu":
        return truncated_power(*inputs, dtype)
    if name in TRANSCENDENTAL_ULPS:
        wide = np.result_type(dtype, np.longdouble)
        inputs = [np.asarray(x, as_complex(x).dtype if name == "angle" else dtype) for x in inputs]
        precise = np.asarray(function(*(x.astype(np.result_type(x, wide)) for x in inputs)), dtype)
        if name == "pow":  # glibc's powl gives infinity for this zero.
            precise[(inputs[0] == -np.inf) & (inputs[1] == np.float64(-(2**63)))] = 0
        return precise
    if name == "floor_divide" and dtype.kind == "f":
        # The standard divides infinities as `/` does, where NumPy follows Python.
        x1, x2 = (np.asarray(x, dtype) for x in inputs)
        return np.where(np.isfinite(x1) & np.isfinite(x2), x1 // x2, x1 / x2)
    if name == "nextafter":  # Before 2.5, NumPy gives the first of two equal float16 zeros.
        x1, x2 = (np.asarray(x, dtype) for x in inputs)
        return np.where(x1 == x2, x2, function(x1, x2))
    return np.asarray(function(*inputs)).copy()


def arity(name):
    return getattr(getattr(np, name, None), "nin", 1)


def draw_dtypes(draw, name, device, count):
    choices = st.sampled_from(dtypes_on(device, "biu" if name.startswith("bitwise") else "biufc"))
    first = draw(choices)
    return [first] + [draw(st.just(first) | choices) for _ in range(count - 1)]


def draw_inputs(draw, name, queue, shape):
    dtypes = draw_dtypes(draw, name, queue.sycl_device, arity(name))
    special = not rounds_complex(name, dtypes)
    input_shapes = draw(st.permutations([shape, draw(broadcastable(shape))][: len(dtypes)]))
    return [draw(twins(queue, d, s, special)) for d, s in zip(dtypes, input_shapes, strict=True)]


def assert_same_outcome(name, arrays, hosts, **keywords):
    function = getattr(ht, name)
    try:
        expected = reference(name, *hosts)
    except (TypeError, OverflowError) as error:
        with pytest.raises(TypeError if isinstance(error, TypeError) else OverflowError):
            function(*arrays, **keywords)
        return
    actual = function(*arrays, **keywords)
    if (expected.dtype, actual.dtype) == ("f8", "f4") and name in TRANSCENDENTAL_ULPS:
        # A device without float64 rounds integers first, and a sine shows it.
        expected = reference(name, *(np.float64(np.float32(host)) for host in hosts))
    dtypes = [np.asarray(host).dtype for host in hosts]
    ulps = tolerance(name, actual.sycl_device, dtypes)
    if rounds_complex(name, dtypes):  # A complex overflow may be infinite or NaN.
        finite, values = np.isfinite(expected), ht.asnumpy(actual)
        assert not np.isfinite(values[~finite]).any()
        actual, expected = ht.asarray(values[finite], device="host"), expected[finite]
    assert_matches(actual, expected, ulps, slack(name, expected.dtype))
    if expected.dtype.kind == "f" and name not in ("minimum", "maximum", "logaddexp"):
        zeros = expected == 0
        assert np.array_equal(np.signbit(ht.asnumpy(actual)[zeros]), np.signbit(expected[zeros]))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.level("full", host="quick")
def test_function_on_each_type_and_its_awkward_values(name, queue):
    device = queue.sycl_device
    for dtype in dtypes_on(device)[: 2 if compiles_slowly(device) else None]:
        rng, special = np.random.default_rng(0), not rounds_complex(name, [dtype])
        hosts = [random_values(rng, dtype, (20_001,), special) for _ in range(arity(name))]
        assert_same_outcome(name, [ht.asarray(host, sycl_queue=queue) for host in hosts], hosts)


@pytest.mark.parametrize("name", NAMES)
def test_function_matches_numpy(name, queue):
    def body(draw):
        inputs = draw_inputs(draw, name, queue, draw(shapes()))
        assert_same_outcome(
            name,
            [x.array for x in inputs],
            [x.host for x in inputs],
            order=draw(st.sampled_from("KCFA")),
        )

    check_property(queue.sycl_device, body)


@pytest.mark.parametrize("name", [name for name in NAMES if arity(name) == 2])
def test_python_scalars_are_weak(name, queue):
    numbers = st.sampled_from([2, True, -3, 0, 300, 2**63, -(2**40), 0.5, -1.25, 2.0, 1.5 - 2j])

    def body(draw):
        (dtype,) = draw_dtypes(draw, name, queue.sycl_device, 1)
        number = draw(numbers)
        special = not rounds_complex(name, [dtype, np.asarray(number).dtype])
        assume(name != "pow" or special or abs(number) < 10)
        # NumPy cannot take these as bools.
        assume(number != 2**63 or not (dtype.kind == "b" or name.startswith("logical")))
        x = draw(twins(queue, dtype, draw(shapes(max_size=3000)), special))
        side = draw(st.sampled_from([1, -1]))
        assert_same_outcome(name, [x.array, number][::side], [x.host, number][::side])

    check_property(queue.sycl_device, body, weight=0.5)


def keeps_type(name, dtype):
    try:
        return reference(name, *[np.ones(1, dtype)] * arity(name)).dtype == dtype
    except TypeError:
        return False


def test_out_may_overlap_the_inputs(queue):
    dtypes = dtypes_on(queue.sycl_device, "biuf")
    cases = [(name, dtype) for name in NAMES for dtype in dtypes if keeps_type(name, dtype)]

    def body(draw):
        name, dtype = draw(st.sampled_from(cases))
        shape = draw(shapes(min_rank=1, max_rank=3, max_size=40_000))
        whole = draw(twins(queue, dtype, tuple(extent + 2 for extent in shape)))
        windows = st.tuples(
            *[st.sampled_from([slice(0, -2), slice(1, -1), slice(2, None), slice(-2, 0, -1)])]
            * len(shape)
        )
        out, *inputs = (whole.view(draw(windows)) for _ in range(arity(name) + 1))
        out.host[...] = reference(name, *(x.host for x in inputs))
        assert getattr(ht, name)(*(x.array for x in inputs), out=out.array) is out.array
        whole.assert_buffers_match(ulps=tolerance(name, queue.sycl_device), atol=slack(name, dtype))

    check_property(queue.sycl_device, body, weight=10)


OPERATORS = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide",
    "floordiv": "floor_divide", "mod": "remainder", "pow": "pow", "and": "bitwise_and",
    "or": "bitwise_or", "xor": "bitwise_xor", "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}  # fmt: skip


@pytest.mark.parametrize("stem", OPERATORS)
def test_in_place_operator_matches_numpy(stem, queue):
    name = OPERATORS[stem]
    update = getattr(operator, f"__i{stem}__")

    def body(draw):
        shape = draw(shapes(max_size=20_000))
        choices = st.sampled_from(dtypes_on(queue.sycl_device, "biuf"))
        x = draw(twins(queue, draw(choices), shape))
        y = draw(twins(queue, draw(st.just(x.host.dtype) | choices), draw(broadcastable(shape))))
        assume((x.host.dtype.kind, y.host.dtype) != ("i", np.uint64))
        try:
            np.copyto(x.host, reference(name, x.host, y.host), casting="same_kind")
        except TypeError:
            with pytest.raises(TypeError):
                update(x.array, y.array)
        else:
            assert update(x.array, y.array) is x.array
        x.assert_buffers_match(ulps=tolerance(name, queue.sycl_device))

    check_property(queue.sycl_device, body, weight=0.5)


@pytest.mark.parametrize("stem", [*OPERATORS, "eq", "ne", "lt", "le", "gt", "ge"])
def test_binary_operator_takes_either_side(stem):
    apply = getattr(operator, f"__{stem}__")
    host = np.array([1, 2, 3, 7], np.int32)
    x = ht.asarray(host, device="host")
    assert_matches(apply(x, x[::-1]), apply(host, host[::-1]))
    for scalar in (3, np.int64(3), np.array(3, np.uint8)):
        assert_matches(apply(x, scalar), apply(host, scalar))
        assert_matches(apply(scalar, x), apply(scalar, host))


@pytest.mark.parametrize("apply", [operator.neg, operator.pos, operator.abs, operator.invert])
def test_unary_operator(apply):
    host = np.array([-2, 0, 5], np.int16)
    assert_matches(apply(ht.asarray(host, device="host")), apply(host))


@pytest.mark.parametrize("shape", [(3, 64, 128), (2, 37, 301), (1, 300, 33)])
def test_transposed_input_is_read_in_blocks(shape, queue):
    host = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    turned = ht.asarray(np.ascontiguousarray(host.mT), sycl_queue=queue).mT
    assert_matches(ht.asarray(host, sycl_queue=queue) + turned, 2 * host)


@pytest.mark.never_sampled
def test_three_operands_broadcast(on):
    result = ht.where(
        on([False, True, True, False]), on(np.ones((3, 4), "f4")), on(np.zeros((3, 4), "f4"))
    )
    assert_matches(result, np.float32([[0, 1, 1, 0]] * 3))


@pytest.mark.never_sampled
def test_adding_its_own_transpose_in_place(on):
    x = on(np.arange(10_000).reshape(100, 100))
    x += x.T
    assert ht.all(x == x.T)
    assert int(ht.sum(x)) == 99_990_000


@pytest.mark.never_sampled
def test_python_scalar_need_not_fit_an_integer_dividend(on):
    assert float(on(3, "u4") / -2) == -1.5


def test_signed_takes_uint64_in_place(queue):
    x = ht.asarray([2**62 + 1, -5], sycl_queue=queue)
    x += ht.asarray([1, 2], dtype="u8", sycl_queue=queue)
    assert_matches(x, [2**62 + 2, -3])
    x &= ht.asarray([3, 3], dtype="u8", sycl_queue=queue)
    assert_matches(x, [2, 1])


def test_where_matches_numpy(queue):
    def body(draw):
        shape = draw(shapes())
        choices = st.sampled_from(dtypes_on(queue.sycl_device))
        dtypes = [draw(st.just(np.dtype(bool)) | choices), draw(choices), draw(choices)]
        inputs = [draw(twins(queue, dtype, draw(broadcastable(shape)))) for dtype in dtypes]
        arrays, hosts = [x.array for x in inputs], [x.host for x in inputs]
        if scalar := draw(st.sampled_from([0, 1, 2])):
            arrays[scalar] = hosts[scalar] = draw(st.sampled_from([1, 2.5]))
        assert_matches(ht.where(*arrays), np.where(*hosts))

    check_property(queue.sycl_device, body, weight=2)


def test_clip_matches_numpy(queue):
    def body(draw):
        shape, dtype = draw(shapes()), draw(st.sampled_from(dtypes_on(queue.sycl_device, "iuf")))
        x = draw(twins(queue, dtype, shape))
        bounds = [draw(twins(queue, dtype, draw(broadcastable(shape)))) for _ in range(2)]
        pairs = [draw(st.sampled_from([(b.array, b.host), (3, 3), (None, None)])) for b in bounds]
        arrays, hosts = zip(*pairs, strict=True)
        assert_matches(ht.clip(x.array, *arrays), np.clip(x.host, *hosts))

    check_property(queue.sycl_device, body)


def test_clip_keeps_the_type_whatever_the_bounds(queue):
    x = ht.asarray([-100, 100], dtype="i1", sycl_queue=queue)
    assert_matches(ht.clip(x, -1000, 1000), np.int8([-100, 100]))
    assert_matches(ht.clip(x, max=ht.asarray([1000, 5], sycl_queue=queue)), np.int8([-100, 5]))
    with pytest.raises(TypeError, match="bound of float64"):
        ht.clip(x, 0.5)


def test_allclose(queue):
    x = ht.asarray([1, np.inf, np.nan], dtype="f4", sycl_queue=queue)
    assert ht.allclose(x, x * 1.000001, equal_nan=True)
    assert not ht.allclose(x, x)
    assert not ht.allclose(x[:2], x[:2] * 1.001)
    assert not ht.allclose(x[1], -x[1], rtol=1)


def test_astype_matches_numpy(queue):
    def body(draw):
        source, target = (draw(st.sampled_from(dtypes_on(queue.sycl_device))) for _ in range(2))
        truncates = source.kind in "fc" and target.kind in "iu"
        x = draw(twins(queue, source, draw(shapes()), special=not truncates))
        host = x.host.real if target.kind in "iuf" else x.host
        expected = host.astype(np.int64).astype(target) if truncates else host.astype(target)
        assert_matches(ht.astype(x.array, target), expected)

    check_property(queue.sycl_device, body, weight=4)


@pytest.mark.parametrize(
    ("order", "strides"), [("C", (12, 4, 1)), ("F", (1, 2, 6)), ("A", (12, 4, 1)), ("K", (1, 8, 2))]
)
def test_order_of_the_result(order, strides):
    x = ht.permute_dims(ht.ones((3, 4, 2), device="host"), (2, 0, 1))
    assert ht.add(x, 1, order=order).strides == strides


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: x + x[:, :2], ValueError, r"\(2, 3\) and \(2, 2\) do not broadcast"),
        (lambda x: operator.iadd(x[0], x), ValueError, "does not broadcast to"),
        (lambda x: operator.iadd(x, 0.5), TypeError, "cannot be stored in place"),
        (lambda x: operator.iadd(x, 2**40), OverflowError, "out of bounds for int32"),
        (lambda x: ht.add(x, 1, out=x[0]), ValueError, "shape"),
        (lambda x: ht.divide(x, 2, out=x), ValueError, "type float.. is needed"),
        (lambda x: ht.add(x, 1, out=np.ones((2, 3))), TypeError, "usm_ndarray"),
        (lambda x: ht.add(x, 1, out=ht.broadcast_to(x[0], (2, 3))), ValueError, "read-only"),
        (lambda x: ht.add(x, 1, order="Z"), ValueError, "order"),
        (lambda x: ht.add(x, "1"), TypeError, "x2 must be a usm_ndarray or a number"),
        (lambda x: x + "1", TypeError, "unsupported operand"),
        (lambda x: ht.sqrt([1.0]), TypeError, "asarray"),
        (lambda x: ht.bitwise_and(x, 1.0), TypeError, "not defined for int32 and float64"),
    ],
)
def test_bad_arguments_raise_before_anything_is_written(attempt, error, message, queue):
    host = np.arange(6, dtype=np.int32).reshape(2, 3)
    x = ht.asarray(host, sycl_queue=queue)
    with pytest.raises(error, match=message):
        attempt(x)
    assert_matches(x, host)
