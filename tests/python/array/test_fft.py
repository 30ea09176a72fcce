"""Fourier transforms, against NumPy."""

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

import hetra.tensor as ht
from support import any_twin, assert_matches, axes_of, axis_of, check_property, is_close

pytestmark = pytest.mark.sampled

NORMS = st.sampled_from(["backward", "ortho", "forward"])
LENGTHS = st.sampled_from([2, 7, 16, 33])


@pytest.mark.parametrize(
    "name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "fftn", "ifftn", "rfftn", "irfftn"]
)
def test_transform_matches_numpy(name, queue):
    def body(draw):
        kinds = "f" if name in ("rfft", "rfftn", "ihfft") else "fc"
        x = draw(any_twin(queue, kinds, min_rank=1, max_rank=3, max_size=5000, special=False))
        assume(min(x.host.shape) > 1 and x.host.dtype != "f2")
        if name.endswith("n"):
            axes = draw(st.permutations(range(x.host.ndim)))[: draw(st.integers(1, 3))]
            keywords = {"axes": axes, "s": draw(st.none() | st.tuples(*[LENGTHS] * len(axes)))}
        else:
            keywords = {"axis": draw(axis_of(x.host.ndim)), "n": draw(st.none() | LENGTHS)}
        keywords["norm"] = draw(NORMS)
        actual, expected = (
            getattr(ht.fft, name)(x.array, **keywords),
            getattr(np.fft, name)(x.host, **keywords),
        )
        assert (actual.dtype, actual.sycl_queue) == (expected.dtype, queue)
        assert is_close(actual, expected)
        x.assert_buffers_match()

    check_property(queue.sycl_device, body, weight=0.3)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("shape", [(3, 70_001), (259, 1024), (20_011, 6)])
@pytest.mark.parametrize("name", ["fft", "rfft", "hfft"])
def test_rows_shared_among_threads_equal_each_row_alone(name, shape, dtype):
    x = ht.random.default_rng(0, device="host").normal(size=shape, dtype=dtype)
    transform = getattr(ht.fft, name)
    together = transform(x)
    assert is_close(together, getattr(np.fft, name)(ht.asnumpy(x)))
    for row in range(shape[0] - 1, -1, -(shape[0] // 20 + 1)):
        assert_matches(together[row], ht.asnumpy(transform(x[row])))


@pytest.mark.parametrize("name", ["fft", "rfft", "hfft"])
def test_the_host_rounds_single_precision_once(name):
    x = ht.random.default_rng(0, device="host").normal(size=(70, 1000), dtype="f4")
    single, double = (getattr(ht.fft, name)(y) for y in (x, ht.astype(x, "f8")))
    assert_matches(single, ht.asnumpy(double).astype(single.dtype))


def test_each_helper_matches_numpy(queue):
    def body(draw):
        n, x = draw(LENGTHS), draw(any_twin(queue, min_rank=1, max_size=5000))
        axes = draw(axes_of(x.host.ndim).filter(lambda axes: axes != ()))
        for name in ("fftfreq", "rfftfreq"):
            actual = getattr(ht.fft, name)(n, d=0.3, device=queue)
            assert_matches(actual, getattr(np.fft, name)(n, 0.3), ulps=2)
        for name in ("fftshift", "ifftshift"):
            assert_matches(
                getattr(ht.fft, name)(x.array, axes=axes), getattr(np.fft, name)(x.host, axes)
            )

    check_property(queue.sycl_device, body, weight=0.3)


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: ht.fft.fft(x, n=0), ValueError, "at least one point"),
        (lambda x: ht.fft.fft(x, norm="none"), ValueError, "backward ortho forward"),
        (lambda x: ht.fft.rfft(x * 1j), TypeError, "real input"),
        (lambda x: ht.fft.fftn(x, s=(2, 2), axes=(0,)), ValueError, "equally many"),
    ],
)
def test_bad_arguments(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(ht.ones((2, 3), device="host"))
