"""`hetra.ElementwiseKernel`: its arguments, its language, its errors and its fusion."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from hetra import ElementwiseKernel
from hetra.program import SyclProgramCompilationError
from support import (
    TEST_DATA,
    assert_matches,
    broadcastable,
    check_property,
    dtypes_on,
    run_python,
    shapes,
    twins,
)

MANDELBROT = ElementwiseKernel(
    "T re, T im, int32 limit",
    "int32 steps",
    """
    T x = 0, y = 0;
    for (steps = 0; steps < limit && x * x + y * y <= 4; ++steps) {
      const T next = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next;
    }
    """,
    "mandelbrot",
)
GAP = ElementwiseKernel("T a, T b", "T y", "y = a > b ? a - b : b - a", "gap")
SORT_TWO = ElementwiseKernel(
    "T a, T b", "T low, T high", "low = min(a, b); high = max(a, b);", "two"
)
SMOOTH = ElementwiseKernel("raw T x", "T y", "y = x[i - 1] + x[i] + x[i + 1]")


@pytest.fixture
def queue(queue):
    if not queue.sycl_device.can_compile("opencl"):
        pytest.skip("no compiler for this device")
    return queue


@pytest.fixture
def fusing_queue(queue):
    if queue.sycl_device.has_aspect_host:
        pytest.skip("on the host, such a kernel runs alone")
    return queue


def kernels_of(program):
    with hetra.profile() as profile:
        result = program()
    return result, [record.name for record in profile.records if record.activity == "kernel"]


@pytest.mark.every_device
def test_mandelbrot_has_the_counts_of_numpy(on):
    real, imaginary = (
        np.linspace(-2, 1, 101, dtype="f4"),
        np.linspace(-1, 1, 67, dtype="f4")[:, None],
    )
    x, y, expected = np.zeros((67, 101), "f4"), np.zeros((67, 101), "f4"), np.zeros((67, 101), "i4")
    for step in range(200):
        expected += (expected == step) & (x * x + y * y <= 4)
        x, y = x * x - y * y + real, 2 * x * y + imaginary
    steps = MANDELBROT(on(real), on(imaginary), 200)
    assert steps.sycl_queue == on(0).sycl_queue
    assert_matches(steps, expected)


def test_any_shapes_and_strides(quick_queue):
    def body(draw):
        shape = draw(shapes(max_size=20_000))
        dtype = np.dtype(draw(st.sampled_from(["f4", "i2"])))
        a, b = (draw(twins(quick_queue, dtype, draw(broadcastable(shape)), False)) for _ in "ab")
        expected = np.where(a.host > b.host, a.host - b.host, b.host - a.host)
        assert_matches(GAP(a.array, b.array), expected)
        out = draw(twins(quick_queue, dtype, shape))
        assert GAP(a.array, b.array, out.array) is out.array
        out.host[...] = expected
        out.assert_buffers_match()

    check_property(quick_queue.sycl_device, body, weight=0.3)


def test_every_type_passes_through(quick_queue, on):
    copy = ElementwiseKernel(
        "T x, raw T all", "T y, T first", "T own = x; y = own; first = all[0];"
    )
    for dtype in dtypes_on(quick_queue.sycl_device):
        values = np.array([3, 0, 100, 1], dtype) * (1j if np.dtype(dtype).kind == "c" else True)
        y, first = copy(on(values), on(values))
        assert_matches(y, values)
        assert_matches(first, np.full(4, values[0]))


def test_the_arguments_decide_a_placeholder(on):
    small, real = on([1, 5], "i1"), on([2.5, 2.5], "f4")
    assert_matches(GAP(small, 3), np.int8([2, 2]))
    assert_matches(GAP(small, real), np.float32([1.5, 2.5]))
    assert_matches(GAP(small, 3, on([0, 0], "f4")), np.float32([2, 2]))


def test_numbers_alone_run_on_the_default_device():
    if not hetra.SyclDevice().can_compile("opencl"):
        pytest.skip("no compiler for this device")
    result = ElementwiseKernel("int32 start", "int32 y", "y = start + i")(5, size=3)
    assert (result.device, result.tolist()) == (hnp.zeros(1).device, [5, 6, 7])
    assert GAP(2, 5.5).tolist() == 3.5


def test_float16_is_computed_in_float32(on):
    cancel = ElementwiseKernel("T x", "T y", "y = (x + 4096) - 4096")
    assert_matches(cancel(on([1, 0.5], "f2")), np.float16([1, 0.5]))


def test_a_complex_number_has_two_parts(on):
    turn = ElementwiseKernel("complex64 z", "complex64 w", "w.re = -z.im; w.im = z.re;")
    assert_matches(turn(on([1 + 2j], "c8")), np.complex64([-2 + 1j]))


def test_the_body_sees_a_given_output_and_zero_in_a_new_one(on):
    add_odd = ElementwiseKernel("int32 x", "int32 total", "if (x % 2 == 0) return; total += x;")
    x = on(np.arange(4), "i4")
    assert_matches(add_odd(x), np.int32([0, 1, 0, 3]))
    assert_matches(add_odd(x, on([10] * 4, "i4")), np.int32([10, 11, 10, 13]))


def test_outputs_may_overlap_inputs(on):
    values = np.random.default_rng(0).integers(100, size=5000, dtype="i4")
    x = on(values)
    GAP(x[:-1], 50, x[1:])
    assert_matches(x[1:], abs(values[:-1] - 50))
    x, y = on(values), on(values[::-1].copy())
    SORT_TWO(y[::-1], x[::-1], x, y)
    assert_matches(x, np.minimum(values, values[::-1]))
    assert_matches(y, np.maximum(values, values[::-1]))
    x = on(values)
    SMOOTH(x, x)
    assert_matches(x, np.convolve(np.pad(values, 1, "edge"), np.int32([1, 1, 1]), "valid"))


def test_the_index_counts_in_c_order_whatever_the_layout(on):
    number = ElementwiseKernel("T x", "int64 place", "place = 100 * _ind.size() + i")
    assert_matches(number(on(np.zeros((3, 4), "i4")).T), 1200 + np.arange(12).reshape(4, 3))


def test_a_raw_array_is_read_in_c_order_and_only_within_its_ends(on):
    look_up = ElementwiseKernel("int64 k, raw float32 t", "float32 y", "y = t[k] + t[t.size() - 1]")
    table = on([[1, 3], [2, 4]], "i2").T
    assert_matches(look_up(on([-(2**62), 1, 2, 2**62]), table), np.float32([5, 6, 7, 8]))
    assert_matches(SMOOTH(on([1, 2, 4], "i4") * 2, size=3), np.int32([8, 14, 20]))


def test_the_body_never_runs_beyond_the_arrays(on):
    # This would never end on a zero, which is what pads a vector or a tile.
    collatz = ElementwiseKernel(
        "int32 n", "int32 k", "for (; n != 1; ++k) n = n % 2 ? 3 * n + 1 : n / 2"
    )
    for size in (1, 7, 4099):
        x = on(np.full(size, 6), "i4")
        assert_matches(collatz(x), np.full(size, 8, "i4"))
        assert int(ht.sum(collatz(x))) == 8 * size
        assert_matches(
            ht.max(collatz(ht.reshape(x, (size, 1)) + on([0] * 21, "i4")), axis=1),
            np.full(size, 8, "i4"),
        )
    assert collatz(on(np.zeros((0, 3)), "i4")).shape == (0, 3)


LANGUAGE = {
    "switch": ("switch ((int)x) { case 4: y = 1; break; default: y = 2; }", "", 1),
    "array": ("float a[3] = {1, 2, x}; int k = 0; do y += a[k]; while (++k < 3);", "", 7),
    "mixed types": ("y = pow(x, 2) + max(x, 5) + min(3, 4u) + sqrt(9) + abs(-x)", "", 31),
    "float forms": ("y = sqrtf(x) + fmaxf(x, 1) + fmaf(x, 2, 1.f) + floorf(2.5f)", "", 17),
    "type names": (
        "uint8_t a = 255; float32 b = ++a; long long c = 1LL << 40; y = b + (c >> 39)",
        "",
        2,
    ),
    "constants": ("y = (x < INFINITY) + isnan(NAN) + (FLT_MAX > INT_MAX) + (int)M_PI", "", 6),
    "names free in C": ("float half = x / 2, local = 1, step = 2; y = half + local + step", "", 5),
    "comments": ("y = x; // not {\n/* nor ( */ y += '}' == 125; // the end", "", 5),
    "function": ("y = twice(x)", "__device__ inline T twice(T v) { return 2 * v; }", 8),
    "library's name": ("y = clamp(x)", "static float clamp(float v) { return v > 1 ? 1 : v; }", 1),
    "macro": ("y = SQUARE(x) + N", "#define SQUARE(v) ((v) * (v))\n#define N 3", 19),
    "table": ("y = weights[(int)x - 3] * scale", "const float weights[] = {1, 5}, scale = 2;", 10),
    "struct": (
        "Pair p = {x, 2}; y = sum(&p) + two",
        "typedef struct { T a, b; } Pair; enum { one = 1, two };\n"
        "T sum(const Pair* p) { return p->a + p->b; }",
        8,
    ),
}


@pytest.mark.parametrize("topic", LANGUAGE)
def test_the_language(topic, on):
    body, preamble, expected = LANGUAGE[topic]
    kernel = ElementwiseKernel("T x", "T y", body, preamble=preamble)
    assert_matches(kernel(on([4, 4], "f4")), np.float32([expected] * 2), ulps=4)


def test_a_product_is_rounded_unless_fma_is_allowed(on):
    x, exact = on([1 + 2**-12], "f4"), 2**-11 + 2**-24
    texts = ("float32 x", "float32 y", "y = x * x - 1")
    assert float(ElementwiseKernel(*texts)(x)[0]) == 2**-11
    fused = ElementwiseKernel(*texts, fma=True)(x)
    neighbour = x * x - 1
    assert float(fused[0]) == exact
    assert float(neighbour[0]) == 2**-11


@pytest.mark.every_device
@pytest.mark.parametrize(
    ("body", "preamble", "place", "line"),
    [
        ("y = 1;\n\n  y += z;\ny *= 2;", "", "line 3 of its body", "y += z;"),
        ("y = 1;\r\ny = x +* ;\r\n", "", "line 2 of its body", "y = x +* ;"),
        (
            "y = f(x)",
            "\nT f(T v) { return w; }",
            "line 2 of its preamble",
            "T f(T v) { return w; }",
        ),
        ("y = 1;\nif (x) {\ny = 2;", "", "line 2 of its body", "if (x) {"),
        ("y = 1; }", "", "line 1 of its body", "y = 1; }"),
        ("y = 1;\nreturn x;", "", "line 2 of its body", "return x;"),
        ("y = 1;\nfloat y = 2;", "", "line 2 of its body", "float y = 2;"),
    ],
)
def test_a_mistake_is_reported_at_the_call_with_its_line(body, preamble, place, line, on):
    kernel = ElementwiseKernel("T x", "T y", body, "mine", preamble=preamble)
    x = on([1, 2], "f4")
    with pytest.raises(SyclProgramCompilationError, match="the kernel 'mine'") as caught:
        kernel(x + 1)
    assert re.search(rf"{place}: .*\n    {re.escape(line)}$", str(caught.value), re.MULTILINE)
    assert_matches(x + 1, np.float32([2, 3]))


@pytest.mark.parametrize(
    ("inputs", "outputs", "message"),
    [
        ("float x", "T y", "a type is one of bool"),
        ("T x T z", "T y", "with commas"),
        ("T x", "", "has no output"),
        ("T x", "T x", "another has that name"),
        ("T for", "T y", "no keyword"),
        ("T x", "raw T y", "cannot be raw"),
        ("T T", "T y", "both as a type and as a name"),
        (",".join(f"T x{k}" for k in range(48)), "T y", "48 is the most"),
    ],
)
def test_bad_parameters_are_named(inputs, outputs, message):
    with pytest.raises(ValueError, match=message):
        ElementwiseKernel(inputs, outputs, "")


def test_bad_arguments_are_named(on, queue):
    x, real = on([1, 2], "i4"), on([1, 2], "f4")
    elsewhere = ht.ones(2, dtype="i4", sycl_queue=hetra.SyclQueue(queue.sycl_device))
    for error, message, call in [
        (TypeError, "takes 2 arguments, or 3", lambda: GAP(x)),
        (TypeError, "limit .* cannot hold float", lambda: MANDELBROT(real, real, 0.5)),
        (TypeError, "an output of int32, not float32", lambda: MANDELBROT(real, real, 5, real)),
        (TypeError, "takes an array, not a number", lambda: GAP(x, x, 0)),
        (TypeError, "must be hetra's arrays", lambda: GAP(x, x, np.zeros(2, "i4"))),
        (TypeError, "each argument", lambda: GAP(x, "1")),
        (TypeError, "no input .* has the type U", lambda: ElementwiseKernel("T x", "U y", "")(x)),
        (OverflowError, "out of", lambda: GAP(x, 2**40)),
        (ValueError, "broadcast", lambda: GAP(x, on([1, 2, 3], "i4"))),
        (ValueError, "shape", lambda: GAP(x, x, x[:1])),
        (ValueError, "pass size", lambda: SMOOTH(x)),
        (ValueError, "leave out size", lambda: GAP(x, x, size=2)),
        (ValueError, "negative", lambda: SMOOTH(x, size=-1)),
        (IndexError, "raw and empty", lambda: SMOOTH(x[:0], size=1)),
        (hetra.utils.ExecutionPlacementError, "queue", lambda: GAP(x, elsewhere)),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_the_most_parameters_fit(on):
    names = [f"x{k}" for k in range(47)]
    total = ElementwiseKernel(", ".join(f"T {x}" for x in names), "T y", "y = " + " + ".join(names))
    assert_matches(total(*(on([k, 1], "i4") for k in range(47))), np.int32([47 * 23, 47]))


def test_numpy_style_arrays_give_their_own_kind(queue):
    x = hnp.asarray([1, 5], dtype="i4", device=queue)
    result = GAP(x, np.int32([3, 1]))
    assert isinstance(result, hnp.ndarray)
    assert (result.device, result.tolist()) == (x.device, [2, 4])
    assert GAP(x, x[0]).tolist() == [0, 4]


def test_it_shares_a_kernel_with_its_neighbours(fusing_queue, on):
    values = np.arange(5000, dtype="i4")
    x = on(values)
    fusing_queue.wait()
    result, kernels = kernels_of(lambda: GAP(GAP(2 * x, 7), x[::-1]) + 1)
    assert_matches(result, abs(abs(2 * values - 7) - values[::-1]) + 1)
    assert len(kernels) == 1
    assert "gap" in kernels[0]
    total, kernels = kernels_of(lambda: ht.sum(GAP(x + 1, 100)))
    assert (int(total), len(kernels)) == (abs(values - 99).sum(), 1)


def test_a_loop_fuses_with_maps_but_not_with_reductions(fusing_queue, on):
    digits = ElementwiseKernel("int32 n", "int32 k", "for (; n > 0; n /= 10) ++k", "digits")
    values = np.arange(5000, dtype="i4").reshape(50, 100)
    x, expected = on(values), np.char.str_len((values + 1).astype(str)).astype("i4")
    fusing_queue.wait()
    for program, answer, count in [
        (lambda: 2 * digits(x + 1), 2 * expected, 1),
        (lambda: ht.max(digits(x + 1), axis=1), expected.max(axis=1), 2),
        (lambda: digits(x + 1 - ht.min(x, axis=1, keepdims=True)), expected[[0] * 50], 2),
    ]:
        result, kernels = kernels_of(program)
        assert_matches(result, answer)
        assert len(kernels) == count


def test_several_outputs_come_from_one_call(fusing_queue, on, capsys):
    values = np.arange(5000, dtype="i4")
    x = on(values)
    fusing_queue.wait()
    (low, high), kernels = kernels_of(lambda: SORT_TWO(x + 1, 100))
    assert_matches(low, np.minimum(values + 1, 100))
    assert_matches(high, np.maximum(values + 1, 100))
    assert len(kernels) == 1
    assert_matches(SORT_TWO(x, 100)[1][::-1] - low, np.maximum(values, 100)[::-1] - ht.asnumpy(low))

    ht.fuse(lambda x: ht.subtract(*SORT_TWO(x, 100))).explain_source(x)
    assert len(re.findall(r"results_of\d+ =", capsys.readouterr().out)) == 1


def test_kernels_that_declare_the_same_names_can_meet(on):
    def scaling(factor):
        preamble = f"#define K {factor}\nT f(T v) {{ return K * v; }}"
        return ElementwiseKernel("T x", "T y", "y = f(x)", preamble=preamble)

    assert_matches(scaling(2)(scaling(3)(on([1, 2], "i4"))), np.int32([6, 12]))


def test_a_later_write_does_not_change_a_pending_call(on):
    x = on(np.ones(5000), "i4")
    gap, smooth = GAP(x, 5), SMOOTH(x, size=5000)
    x[...] = 0
    assert_matches(gap + smooth, np.full(5000, 7, "i4"))


def test_it_runs_in_a_fused_function(on):
    values = np.arange(5000, dtype="i4")
    fused = ht.fuse(lambda x: ht.sum(GAP(x * 2, 9)))
    assert int(fused(on(values))) == abs(values * 2 - 9).sum()


def test_a_second_definition_builds_nothing(on):
    x = on([1, 2], "i4")
    ht.asnumpy(ElementwiseKernel("T x", "T y", "y = x + 3")(x))
    with hetra.profile() as profile:
        assert_matches(ElementwiseKernel("T x", "T y", "y = x + 3")(x), np.int32([4, 5]))
    assert not [record for record in profile.records if record.activity == "compilation"]


def test_a_pickle_of_format_1_opens(on):
    stored = pickle.loads((TEST_DATA / "elementwise-kernel-format-1.pickle").read_bytes())
    for kernel in (stored, pickle.loads(pickle.dumps(stored))):
        assert (kernel.name, kernel.nin, kernel.nout) == ("triple", 1, 1)
        assert_matches(kernel(on([1, 2], "i4")), np.int32([3, 6]))


@pytest.mark.every_device
def test_an_opencl_cpu_runs_it_between_the_hosts_loops(queue):
    if not queue.sycl_device.is_cpu:
        pytest.skip("this is no CPU")
    code = """
import sys, hetra, hetra.tensor as ht
x = ht.arange(5000, dtype="i4", device=sys.argv[1])
print(int(ht.sum(hetra.ElementwiseKernel("T x", "T y", "y = x % 2")(x + 1) * 3)))
"""
    assert run_python(code, queue.sycl_device.filter_string, HETRA_CPU_KERNELS="") == "7500"


def test_a_host_without_a_compiler_says_what_it_needs():
    code = """
import hetra, pytest
with pytest.raises(hetra.program.SyclProgramCompilationError, match="an OpenCL driver for CPUs"):
    hetra.ElementwiseKernel("T x", "T y", "y = x")([1, 2])
"""
    run_python(code, ONEAPI_DEVICE_SELECTOR="!*:*")
