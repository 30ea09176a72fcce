"""Fused programs give what eager ones do."""

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra.tensor as ht
import random_programs
from support import (
    any_twin,
    assert_matches,
    axes_of,
    check_property,
    effort,
    is_close,
    is_pocl,
    shapes,
    twins,
)

pytestmark = pytest.mark.sampled


@pytest.mark.parametrize("batch", range(4))
def test_random_programs_match_numpy(batch, queue):
    """Off the host, each program compiles about ten kernels."""
    device = queue.sycl_device
    count = 150 if device.has_aspect_host else 8 if device.is_gpu else 1 + 3 * (not is_pocl(device))
    for seed in range(max(int(count * effort()), 1)):
        random_programs.check(4 * seed + batch, queue)


@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_a_short_sum_of_negative_zeros_is_positive(dtype, quick_queue):
    x = -ht.zeros((3000, 3, 3), dtype=dtype, sycl_queue=quick_queue)
    program = ht.fuse(lambda x: [-ht.sum(x, axis=1), -ht.mean(x, axis=1), -(x @ -x)])
    for negated in program(x):
        assert np.signbit(ht.asnumpy(negated).real).all()


WRAPPING_STEPS = {
    "sum": lambda a, b: (a + b) < a,
    "difference": lambda a, b: (a - 127) // 3,
    "product": lambda a, b: (a * b) > b,
    "negation": lambda a, b: -a > b,
    "magnitude": lambda a, b: abs(a) <= b,
    "casts": lambda a, b: a.astype("i1") + b.astype("i1") > 0,
}


@pytest.mark.parametrize("step", WRAPPING_STEPS)
@pytest.mark.parametrize("dtype", ["i1", "i2"])
def test_a_narrow_integer_wraps_before_the_next_step(dtype, step, quick_queue):
    limits = np.iinfo(dtype)
    data = np.random.default_rng(0).integers(limits.min, limits.max, (2, 1024), dtype)
    data[0, :16] = limits.min
    inputs = [ht.asarray(row, sycl_queue=quick_queue) for row in data]
    assert_matches(ht.fuse(WRAPPING_STEPS[step])(*inputs), WRAPPING_STEPS[step](*data))


SINGLE_STEPS = {
    "copy": lambda x, y: x.copy(),
    "square": lambda x, y: x * x,
    "sum": lambda x, y: x + y,
    "negation": lambda x, y: -y,
    "cast": lambda x, y: x.astype("f4"),
    "comparison": lambda x, y: x < x,
    "choice": lambda x, y: np.where(x, x, x),
    "constant": lambda x, y: np.full_like(x, 7),
}


@pytest.mark.parametrize("second", SINGLE_STEPS)
@pytest.mark.parametrize("first", SINGLE_STEPS)
def test_each_of_two_tiny_outputs_is_stored(first, second):
    def program(x, y):
        return SINGLE_STEPS[first](x, y), SINGLE_STEPS[second](x, y)

    inputs = np.array([[1, 2, 3], [40, 50, 60]])
    results = ht.fuse(program)(*(ht.asarray(row, device="host") for row in inputs))
    for ours, theirs in zip(results, program(*inputs), strict=True):
        assert_matches(ours, theirs)


@pytest.mark.parametrize(
    "name", ["sum", "mean", "var", "std", "logsumexp", "reduce_hypot", "max", "argmin", "any"]
)
def test_reduction_between_its_producer_and_consumer(name, queue):
    def body(draw):
        shape = (
            *draw(shapes(max_rank=2, max_size=40)),
            draw(st.sampled_from([33, 3, 100, 1024, 4099])),
        )
        x = draw(any_twin(queue, "fc" if name in ("sum", "mean") else "f", shape, special=False))
        axis = draw(st.just(-1) | axes_of(len(shape)))

        def program(x):
            scaled = x / 64
            reduced = getattr(ht, name)(scaled, axis=axis, keepdims=True)
            return scaled + reduced, reduced, ht.max(ht.abs(scaled - reduced), axis=axis)

        if x.host.size:
            for ours, theirs in zip(ht.fuse(program)(x.array), program(x.array), strict=True):
                assert ours.dtype == theirs.dtype
                assert is_close(ours, ht.asnumpy(theirs))

    check_property(queue.sycl_device, body, weight=0.5)


@pytest.mark.parametrize(
    "beside",
    [
        lambda w, axis: ht.sum(w, axis=axis),
        lambda w, axis: ht.argmax(w, axis=axis, keepdims=True),
        lambda w, axis: ht.min(w[None, :, None], axis=3 if axis else 1),
        # These have the same extents, but cannot join the kernel.
        lambda w, axis: ht.sum(w, axis=1 - axis),
        lambda w, axis: ht.sum(w * ht.max(w, axis=1 - axis, keepdims=True), axis=axis),
        lambda w, axis: ht.sum((w % 7)[:1] ** 3 // 5 % 11 + ht.flip(w), axis=axis),
    ],
)
def test_reduction_beside_those_of_a_few_channels(beside, queue):
    def body(draw):
        shape = draw(st.tuples(*[st.sampled_from([40, 7, 1100])] * 2))
        axis, channels = draw(st.integers(0, 1)), draw(st.sampled_from([3, 2, 5]))
        x = draw(twins(queue, np.dtype("i4"), shape))
        values = draw(twins(queue, np.dtype("i4"), (channels, *shape)))

        def program(x, values):
            weights = x * x % 101 // 3
            return ht.sum(weights * values, axis=axis + 1), beside(weights, axis)

        inputs = x.array, values.array
        for ours, theirs in zip(ht.fuse(program)(*inputs), program(*inputs), strict=True):
            assert_matches(ours, ht.asnumpy(theirs))

    check_property(queue.sycl_device, body, weight=0.5)


@pytest.mark.parametrize("length", [3, 40, 5000])
@pytest.mark.never_sampled
def test_a_fused_product_does_not_either(length, quick_queue):
    host = np.ones((4, length), "f4")
    host[:, :3] = [2.0**100, 2.0**100, 2.0**-120]
    program = ht.fuse(lambda x: x[:, :1] / ht.prod(x * 1, axis=1, keepdims=True))
    assert_matches(program(ht.asarray(host, sycl_queue=quick_queue)), np.full((4, 1), 2**20, "f4"))


def test_a_write_waits_for_the_readers_of_a_reduction(queue):
    def program(x):
        least = ht.argmin(
            ht.moveaxis(ht.take(x, ht.arange(3, device=x.device), axis=0), 0, -1), axis=1
        )
        earlier = least * 4
        least[0] = earlier[-1] + 1
        return earlier, least

    x = ht.random.default_rng(0, device=queue).random((9, 2, 5), "f4")
    for ours, theirs in zip(ht.fuse(program)(x), program(x), strict=True):
        assert_matches(ours, ht.asnumpy(theirs))


@pytest.mark.parametrize("keepdims", [False, True])
def test_several_reductions_share_a_kernel_that_folds_rows(keepdims, quick_queue):
    def program(x, xp):
        y = x - xp.max(x, axis=1, keepdims=True)
        return tuple(reduce(y, axis=1, keepdims=keepdims) for reduce in (xp.sum, xp.min, xp.argmin))

    host = np.random.default_rng(0).integers(0, 100, (50, 200)).astype("f4")
    results = ht.fuse(program)(ht.asarray(host, sycl_queue=quick_queue), ht)
    for ours, theirs in zip(results, program(host, np), strict=True):
        assert_matches(ours, theirs)
