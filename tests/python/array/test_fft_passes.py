"""Each way in which a device's kernels break up a Fourier transform."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import assert_matches, supported

pytestmark = [pytest.mark.sampled, pytest.mark.level("standard")]

# The middle axis is transformed.
SHAPES = [
    # One pass, with each radix.
    *[(3, 1, 1), (1100, 2, 1), (5, 9 * 7 * 5, 1), (3, 11 * 13 * 6, 1), (3, 2048, 1)],
    # Several passes.
    *[(2, 3**9, 1), (1, 3 << 18, 1)],
    # Convolutions, of one pass each way and of several.
    *[(131, 17, 1), (3, 2 * 101, 1), (2, 5003, 1)],
    # Interleaved rows.
    *[(3, 16, 70), (2, 2048, 3), (2, 17, 5)],
]


def noise(shape, dtype):
    real, imaginary = np.random.default_rng(0).normal(size=(2, *shape))
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def relative_error(actual, exact):
    return np.sqrt(np.sum(np.abs(actual - exact) ** 2) / np.sum(np.abs(exact) ** 2))


@pytest.mark.parametrize(
    ("rows", "n", "columns", "precision"),
    [(*shape, "f") for shape in SHAPES]
    + [pytest.param(*shape, "d", marks=pytest.mark.level("full")) for shape in SHAPES[::2]],
)
def test_transforms_are_accurate(rows, n, columns, precision, queue, on):
    real, complex_ = supported(precision, queue), np.dtype(precision.upper())
    cases = [("fft", n, complex_), ("ifft", n, complex_), ("rfft", n, real)]
    for name, taken, dtype in [*cases, ("irfft", n // 2 + 1, complex_)]:
        values = noise((rows, taken, columns), dtype)
        x = on(values)
        actual = ht.asnumpy(getattr(ht.fft, name)(x, n=n, axis=1))
        exact = getattr(np.fft, name)(values.astype(np.result_type(dtype, np.longdouble)), n, 1)
        assert relative_error(actual, exact) < 4 * np.finfo(real).eps, name
        assert_matches(x, values)


@pytest.mark.parametrize("n", [16, 17, 2 * 101])
def test_a_nan_stays_in_its_row(n, on):
    values = noise((3, n), np.dtype("f"))
    clean = ht.asnumpy(ht.fft.rfft(on(values)))
    values[1, 3] = np.nan
    spoilt = ht.asnumpy(ht.fft.rfft(on(values)))
    assert np.isnan(spoilt[1]).all()
    assert np.array_equal(spoilt[::2], clean[::2])


def test_tables_outlast_their_work_when_lengths_keep_changing(queue):
    """All these lengths become convolutions of 1,024 points, and so share their kernels."""
    own = hetra.SyclQueue(queue.sycl_context, queue.sycl_device)
    values = noise((512,), np.dtype("F"))
    x = ht.asarray(values, sycl_queue=own)
    lengths = [n for n in range(385, 513) if (2 * 3 * 5 * 7 * 11 * 13) ** 9 % n] * 2
    for n, spectrum in [(n, ht.fft.fft(x[:n])) for n in lengths]:
        assert relative_error(ht.asnumpy(spectrum), np.fft.fft(values[:n].astype("D"))) < 1e-6
