"""Each way in which a device's kernels break up a Fourier transform."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import assert_matches, supported

pytestmark = [pytest.mark.sampled, pytest.mark.level("standard")]

# Rows and lengths: each radix, several stages, several passes, and convolutions of one and several.
SHAPES = [(3, 1), (1100, 2), (70, 16), (5, 9 * 7 * 5), (3, 11 * 13 * 6), (3, 2048)]
SHAPES += [(3, 1 << 15), (2, 3**9), (1, 3 << 18), (131, 17), (3, 2 * 101), (2, 5003), (2, 2 * 5003)]


def noise(shape, dtype):
    real, imaginary = np.random.default_rng(0).normal(size=(2, *shape))
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def relative_error(actual, exact):
    return np.sqrt(np.sum(np.abs(actual - exact) ** 2) / np.sum(np.abs(exact) ** 2))


@pytest.mark.parametrize(("rows", "n"), SHAPES)
@pytest.mark.parametrize("precision", ["f", pytest.param("d", marks=pytest.mark.level("full"))])
def test_transforms_are_accurate(rows, n, precision, queue, on):
    real, complex_ = supported(precision, queue), np.dtype(precision.upper())
    cases = [("fft", n, complex_), ("ifft", n, complex_), ("rfft", n, real)]
    for name, taken, dtype in [*cases, ("irfft", n // 2 + 1, complex_)]:
        values = noise((rows, taken), dtype)
        x = on(values)
        actual = ht.asnumpy(getattr(ht.fft, name)(x, n=n))
        exact = getattr(np.fft, name)(values.astype(np.result_type(dtype, np.longdouble)), n=n)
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
