"""Scatter-reduce, and `ufunc.at` and `ufunc.reduceat`, which stand on it."""

import numpy
import pytest
from agreement import check_call, check_refusal
from hypothesis import strategies as st

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from calls import cases_of
from hetra import _core
from support import assert_matches, check_property, dtypes_on, numpy_is_before, run_python, twins

KINDS = {
    "add": "biufc",
    "multiply": "biu",
    "minimum": "biufc",
    "maximum": "biufc",
    "fmin": "f",
    "fmax": "if",
    "bitwise_and": "biu",
    "bitwise_or": "biu",
    "bitwise_xor": "biu",
    "logical_and": "b",
}


def draw_indices(draw, count, bins):
    rng = numpy.random.default_rng(draw(st.integers(0, 1000)))
    indices = rng.integers(draw(st.sampled_from([0, -bins])), bins, count)
    indices[rng.random(count) < draw(st.sampled_from([0, 0.9, 1]))] = bins // 2
    return indices


@pytest.mark.sampled
@pytest.mark.parametrize("name", KINDS)
def test_the_primitive_counts_every_repeat(name, queue, on):
    def body(draw):
        dtype = draw(st.sampled_from(dtypes_on(queue.sycl_device, KINDS[name])))
        bins = draw(st.sampled_from([7, 1, 1000, 40_000]))
        count = draw(st.sampled_from([70_001, 257, 17, 1, 0]))
        row = draw(st.sampled_from([(), (3,)]))
        x = draw(twins(queue, dtype, (bins, *row)))
        values = draw(twins(queue, dtype, draw(st.sampled_from([(count, *row), row]))))
        if name == "add" and dtype.kind in "fc":  # Small whole numbers add up exactly in any order.
            rng = numpy.random.default_rng(count)
            for twin in (x, values):
                twin.host[...] = rng.integers(-1, 2, twin.host.shape) * (
                    dtype != "f2" or count < 999
                )
                twin.array[...] = on(twin.host)
        indices = draw_indices(draw, count, bins)
        getattr(numpy, name).at(x.host, indices, values.host)
        _core.reduce_at(name, x.array, on(indices), values.array)
        x.assert_buffers_match()

    check_property(queue.sycl_device, body, weight=0.5)


@pytest.mark.parametrize("bins", [3, 500, 50_000])
def test_sums_of_floats_are_close_and_repeat(bins, on):
    rng = numpy.random.default_rng(bins)
    indices, values = rng.integers(0, bins, 200_000), rng.random(200_000, "f4")
    first, second = (on(numpy.zeros(bins, "f4")) for _ in range(2))
    for x in (first, second):
        _core.reduce_at("add", x, on(indices), on(values))
    assert_matches(first, ht.asnumpy(second))
    assert_matches(first, numpy.bincount(indices, values, bins).astype("f4"), ulps=100)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_each_bin_is_summed_at_its_own_scale(dtype, queue, on):
    if numpy.dtype(dtype) not in dtypes_on(queue.sycl_device):
        pytest.skip(f"the device has no {dtype}")
    rng, limits = numpy.random.default_rng(0), numpy.finfo(dtype)
    scales = 2.0 ** rng.integers(limits.minexp + 40, limits.maxexp - 40, 3000)
    indices = rng.integers(0, 3000, 40_000)
    values = (rng.integers(-(2**17), 2**17, 40_000) * scales[indices]).astype(dtype)
    values[:60] = [numpy.inf, -numpy.inf, numpy.nan] * 20
    indices[:6], values[indices == 9] = [1, 1, 2, 3, 4, 4], -0.0
    expected = numpy.full(3000, -0.0, dtype)
    x = on(expected.copy())
    _core.reduce_at("add", x, on(indices), on(values))
    with numpy.errstate(invalid="ignore"):
        numpy.add.at(expected, indices, values)
    assert_matches(x, expected)
    assert numpy.signbit(float(x[9]))


def test_the_host_adds_into_many_bins_in_order():
    rng = numpy.random.default_rng(0)
    indices, values = rng.integers(0, 700_000, 900_000), rng.normal(size=900_000)
    ours = hnp.bincount(hnp.asarray(indices, device="host"), values)
    assert ours.tobytes() == numpy.bincount(indices, values).tobytes()


def test_sums_do_not_depend_on_the_number_of_threads():
    code = """if True:
        import numpy, hetra.numpy as np
        rng = numpy.random.default_rng(0)
        indices = np.asarray(rng.integers(0, 9, 500_000), device="host")
        print(np.bincount(indices, rng.random(500_000)).tobytes().hex())
    """
    assert run_python(code, HETRA_NUM_THREADS="1") == run_python(code, HETRA_NUM_THREADS="3")


def test_every_kind_of_memory_can_be_merged_into(queue, on, usm_types):
    for kind in usm_types:
        x = ht.zeros(3, dtype="i4", usm_type=kind, sycl_queue=queue)
        _core.reduce_at("add", x, on([0, 2, 2]), 5)
        assert x.tolist() == [5, 0, 10]


def test_a_trace_reads_before_and_after_the_write(on):
    @ht.fuse
    def step(x, indices):
        before = x * 2
        counts = ht.zeros_like(x)
        _core.reduce_at("add", counts, indices + 1, 1)
        _core.reduce_at("add", x, indices, x[:3] + 1)
        return before, counts, x * 2

    results = step(on([1, 2, 3, 4], "i4"), on([0, 0, 2]))
    assert [one.tolist() for one in results] == [[2, 4, 6, 8], [0, 2, 0, 1], [12, 4, 14, 8]]


def test_a_profile_names_it(on):
    x, indices = on([0, 0], "f4"), on([1, 1])
    with hetra.profile() as profile:
        _core.put_reduce("maximum", x, indices, 1, 0, "clip")
    assert "scatter maximum (float32)" in str(profile)


RNG = numpy.random.default_rng(5)
DATA = {
    "x": RNG.integers(1, 9, 6).astype(float),
    "n": RNG.integers(1, 9, 6),
    "m": RNG.integers(1, 9, (6, 4)).astype(float),
    "small": numpy.array([100, 0, 250, 7, 1, 9], "u1"),
    "mask": numpy.array([True, False, True, False, False, True]),
    "i": numpy.array([0, 5, 0, -1, 2, 0, 0]),
    "v": RNG.integers(1, 5, 7).astype(float),
    "k": RNG.integers(1, 4, 7),
    "gaps": numpy.array([numpy.nan, 2, 9, numpy.nan, numpy.nan, 1, 3]),
    "long": RNG.integers(0, 9, 90_000),
}

AT = [
    lambda np, x, i, v: np.add.at(x, i, v),
    lambda np, x, i, v: np.subtract.at(x, i, v),
    lambda np, x, i, v: np.multiply.at(x, i, v),
    lambda np, x, i, v: np.divide.at(x, i, v),
    lambda np, x, i, v: np.arctan2.at(x, i, v),
    lambda np, x, i, v: np.hypot.at(x, i, v),
    lambda np, x, i, v: np.logaddexp.at(x, i, v),
    lambda np, x, i, v: np.logaddexp2.at(x, i, v),
    lambda np, x, i, gaps: np.maximum.at(x, i, gaps),
    lambda np, x, i, gaps: np.fmax.at(x, i, gaps),
    lambda np, x, i, k: np.ldexp.at(x, i, k),
    lambda np, n, i, k: np.power.at(n, i, k),
    lambda np, n, i, k: np.lcm.at(n, i, k),
    lambda np, n, i, k: np.left_shift.at(n, i, k),
    lambda np, n, i, k: np.less.at(n, i, k),
    lambda np, n, i, k: np.logical_xor.at(n, i, k),
    lambda np, x, i: np.negative.at(x, i),
    lambda np, n, i: np.sqrt.at(n, i),
    lambda np, x: np.negative.at(x, []),
    lambda np, x: np.add.at(x, [], 1),
    # Each step is stored in the array's type.
    lambda np, n, i: np.add.at(n, i, -1.5),
    lambda np, n, i, v: np.add.at(n, i, v),
    lambda np, small, i: np.add.at(small, i, 300 if numpy_is_before("2.6") else np.int64(300)),
    lambda np, small, i: np.subtract.at(small, i, 70),
    lambda np, small, i: np.minimum.at(small, i, -1 if numpy_is_before("2.6") else np.int64(-1)),
    lambda np, small, i, k: np.maximum.at(small, i, k),
    lambda np, mask, i: np.add.at(mask, i, -1),
    lambda np, mask, i, v: np.logical_xor.at(mask, i, v),
    # Any index will do.
    lambda np, m, i, k, v: np.add.at(m, (i, k), v),
    lambda np, m, i, k, v: np.divide.at(m, (i, k), v),
    lambda np, m, i: np.add.at(m, i, [1, 2, 3, 4]),
    lambda np, m, i, v: np.add.at(m[:, 1], i, v),
    lambda np, m, i, v: np.add.at(m[::-1], (i, 2), v),
    lambda np, m, k, v: np.add.at(m, (slice(None), k), v),
    lambda np, m, k, v: np.remainder.at(m, (..., k), v),
    lambda np, m, mask: np.add.at(m, mask, 1),
    lambda np, m: np.add.at(m, slice(1, None, 2), 1),
    lambda np, m: np.add.at(m, (1, 2), 1),
    lambda np, m: np.negative.at(m, (1, 2)),
    lambda np, m: np.negative.at(m[1, 2, ...], ()),
    lambda np, x: np.add.at(x, [[0, 1], [1, 1]], [[1], [2]]),
    # The operands are read before any element changes.
    lambda np, x: np.add.at(x, [1, 2, 3, 4, 5, 0], x),
    lambda np, n: np.add.at(n, n % 6, n),
    lambda np, k: np.add.at(k, k, 1),
]

REDUCEAT = [
    lambda np, x: np.add.reduceat(x, [0, 1, 4]),
    lambda np, x: np.add.reduceat(x, [2, 5]),
    lambda np, x: np.add.reduceat(x, [0, 2, 4]),
    lambda np, x: np.add.reduceat(x, [0, 4, 1, 5, 5, 2]),
    lambda np, x: np.add.reduceat(x, [5, 5]),
    lambda np, x: np.add.reduceat(x, []),
    lambda np, x: np.subtract.reduceat(x, [0, 4, 1]),
    lambda np, x: np.divide.reduceat(x, [0, 4, 1]),
    lambda np, x: np.divide.reduceat(x, [0, 3]),
    lambda np, n: np.divide.reduceat(n, [0, 2]),
    lambda np, n: np.gcd.reduceat(n * 6, [0, 1, 5]),
    lambda np, gaps: np.maximum.reduceat(gaps, [0, 1, 3]),
    lambda np, gaps: np.fmin.reduceat(gaps, [0, 3, 5]),
    lambda np, m: np.multiply.reduceat(m, [0, 1, 4]),
    lambda np, m: np.minimum.reduceat(m, [1, 0], axis=-1),
    lambda np, m: np.divide.reduceat(m, [0, 3], 1),
    lambda np, m: np.add.reduceat(m[:0], [0, 3], 1),
    lambda np, small: np.add.reduceat(small, [0, 4]),
    lambda np, small: np.add.reduceat(small, [0, 4], dtype="u1"),
    lambda np, mask: np.add.reduceat(mask, [0, 4]),
    lambda np, x: np.logical_and.reduceat(x - x[0], [0, 4]),
    lambda np, x, n: np.add.reduceat(x / 4, [0, 4], out=n[:2]),
    lambda np, x: np.add.reduceat(x, [0, 1], out=(x[:2],)),
    lambda np, long: np.add.reduceat(long, [9, 50_000, 3]),
    lambda np, long: np.add.reduceat(long, np.flatnonzero(long == 0)),
]

REFUSED = [
    lambda np, x: np.add.at(x, [0, 6], 1),
    lambda np, x: np.divide.at(x, [0, -7], 2),
    lambda np, x: np.add.at(x, [0.5], 1),
    lambda np, x: np.add.at(x, [0, 1], [1, 2, 3]),
    lambda np, x: np.add.at(x, [0, 1], [[1, 2]]),
    lambda np, x: np.divide.at(x, [0, 1], [1, 2, 3]),
    lambda np, x: np.add.at(x, [0]),
    lambda np, x: np.negative.at(x, [0], 1),
    lambda np, x: np.divmod.at(x, [0], 1),
    lambda np, x: np.matmul.at(x, [0], x),
    lambda np, x: np.bitwise_or.at(x, [0], 1),
    lambda np, x: np.add.at(x[0], (), 1),
    lambda np, x: np.add.at([1, 2], [0], 1),
    lambda np, x: np.add.at(np.broadcast_to(x, (2, 6)), [0], 1),
    lambda np, n: np.power.at(n, [0, 0], [2, -1]),
    lambda np, x: np.add.reduceat(x, [6]),
    lambda np, x: np.add.reduceat(x, [-1]),
    lambda np, x: np.add.reduceat(x, x),
    lambda np, x: np.add.reduceat(x, [[0]]),
    lambda np, x: np.add.reduceat(x[0], [0]),
    lambda np, x: np.add.reduceat(x, [0, 1], out=x),
    lambda np, m: np.add.reduceat(m, [0], axis=None),
    lambda np, x: np.less.reduceat(x, [0]),
    lambda np, x: np.negative.reduceat(x, [0]),
]


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("call", cases_of(AT + REDUCEAT))
def test_at_and_reduceat_agree_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-14)


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_what_numpy_refuses_is_refused(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.host_and_gpus
def test_a_refusal_changes_nothing(queue):
    x = hnp.asarray([2, 3], device=queue)
    with pytest.raises(ValueError, match="negative integer powers"):
        hnp.power.at(x, [0, 1, 1], [2, 2, -1])
    with pytest.raises(IndexError, match="index 2 is out of bounds"):
        hnp.add.at(x, [0, 1, 2], 1)
    assert x.tolist() == [2, 3]
