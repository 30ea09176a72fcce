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


def assert_close_to_numpy(name, host, queue, **keywords):
    """Also checks that the input is left as it was."""
    x = ht.asarray(host, sycl_queue=queue)
    actual = getattr(ht.fft, name)(x, **keywords)
    wide = host.astype(np.result_type(host, np.float64))
    expected = getattr(np.fft, name)(wide, **keywords)
    assert actual.shape == expected.shape
    error = np.linalg.norm(ht.asnumpy(actual) - expected) / np.linalg.norm(expected)
    assert error < 8 * np.finfo(actual.dtype).eps, (host.shape, keywords)
    assert_matches(x, host)


def signal_for(name, shape, real):
    parts = np.random.default_rng(0).normal(size=(2, *shape)).astype(real)
    return parts[0] if name.startswith(("rfft", "ihfft")) else parts[0] + 1j * parts[1]


# Each radix; then two passes, convolutions in one pass and in two, and a workspace from the pool.
HOST_LENGTHS = [*range(1, 37), 49, 121, 127, 128, 254, 360, 512, 2048, 4096]
HOST_LENGTHS += [4100, 6561, 8192, 16_384, 131, 262, 2053, 4106, 70_000, 140_000, 65_539, 65_535]


@pytest.mark.parametrize("real", ["f4", "f8"])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
def test_each_of_the_hosts_methods(name, real):
    queue = ht.zeros(1, device="host").sycl_queue
    for n in HOST_LENGTHS:
        extent = n // 2 + 1 if name == "irfft" else n
        lines = 37 if n < 1000 else 9 if n < 10_000 else 2
        for shape in [(1, extent, 1), (lines, extent, 1), (2, extent, lines)][: 3 - (n > 70_000)]:
            assert_close_to_numpy(name, signal_for(name, shape, real), queue, n=n, axis=1)


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
def test_axes_that_may_share_a_plan(name, quick_queue):
    host = signal_for(name, (3, 5, 6, 130), "f4")
    for axes in [(2, 3), (3, 2), (1, 2, 3), (2, 1, 3), (0, 1, 2, 3), (0,), (1, 3)]:
        for x in (host, host.T, host.real):
            assert_close_to_numpy(name, x, quick_queue, axes=axes)
    for lengths in [(4, 129), (9, 140), (1, 128)]:
        assert_close_to_numpy(name, host, quick_queue, s=lengths, axes=(2, 3), norm="ortho")


def test_a_real_row_that_starts_at_an_odd_element(quick_queue):
    host = signal_for("rfft", (257,), "f4")
    assert is_close(
        ht.fft.rfft(ht.asarray(host, sycl_queue=quick_queue)[1:]), np.fft.rfft(host[1:])
    )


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
