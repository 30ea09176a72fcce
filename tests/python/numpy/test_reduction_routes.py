"""Each loop that the host picks by an array's shape, on both sides of where it is picked."""

import warnings

import numpy
import pytest
from agreement import assert_agrees

import hetra
import hetra.numpy as hnp

LENGTHS = [1, 3, 7, 8, 9, 31, 33, 64, 65, 128, 129, 257, 1100]


def whole_numbers(shape, dtype):
    """Their sums are exact in any order."""
    return numpy.random.default_rng(5).integers(-90, 90, shape).astype(dtype)


def check(call, data, queue, **tolerance):
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        expected = call(numpy, data)
        assert_agrees(call(hnp, hnp.array(data, device=queue)), expected, queue, **tolerance)


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("dtype", ["f4", "f8", "i8"])
@pytest.mark.parametrize("name", ["sum", "max", "min", "argmax", "argmin", "cumsum"])
def test_rows_and_columns_of_each_length(name, dtype, queue):
    for length in LENGTHS:
        data = whole_numbers((3, 71, length + 1), dtype)
        for axis in (0, 1, 2):
            for view in (lambda x: x, lambda x: x[:, ::-1, 1:]):
                check(lambda np, x, f=view, i=axis: getattr(np, name)(f(x), i), data, queue)


@pytest.mark.parametrize("dtype", ["i4", "i8", "u8"])
@pytest.mark.parametrize("name", ["sum", "prod", "cumsum", "cumprod"])
def test_integers_at_every_length(name, dtype):
    """A compiler may vectorise wrapping arithmetic wrongly for some remainders."""
    host = hetra.get_device_cached_queue("host")
    for length in range(1, 200):
        data = whole_numbers((5, length), dtype) | 1
        check(lambda np, x: [getattr(np, name)(x, axis) for axis in (0, 1, None)], data, host)


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("shape", [(17, 90, 3), (40, 1500, 2), (16, 9000, 7), (2, 9, 41, 30)])
def test_the_middle_axis_of_narrow_blocks(shape, queue):
    data = whole_numbers(shape, "f4")
    check(lambda np, x: (x.sum(-2), x[::-1].max(-2), x.argmin(-2)), data, queue)
    check(lambda np, x: x.var(-2), data.astype("f8"), queue, rtol=1e-12)


@pytest.mark.parametrize("dtype", ["f2", "f4", "c8"])
@pytest.mark.parametrize("name", ["max", "argmin", "nanmax", "nanmin", "nansum"])
def test_nan_and_infinity_in_any_place(name, dtype, quick_queue):
    for length in (3, 20, 300):
        data = (whole_numbers((length + 4, length), "i8") % 3 - 1).astype(dtype)
        numpy.fill_diagonal(data, numpy.nan)
        data[-4], data[-3], data[-2] = numpy.nan, -numpy.inf, numpy.inf
        data[-1, :2] = numpy.inf, -numpy.inf
        for axis in (0, 1, None):
            check(lambda np, x, i=axis: getattr(np, name)(x, i), data, quick_queue)


@pytest.mark.parametrize("dtype", ["?", "u1", "f4", "c8"])
def test_running_extremes(dtype, quick_queue):
    data = (whole_numbers((5, 40_000), "i8") + numpy.arange(40_000) // 400).astype(dtype)
    if data.dtype.kind in "fc":
        data[2, 35_000] = numpy.nan
    for axis in (0, 1):
        for name in ("maximum", "minimum"):
            check(lambda np, x, i=axis, f=name: getattr(np, f).accumulate(x, i), data, quick_queue)


@pytest.mark.host_and_gpus
def test_counts_pass_what_a_byte_holds(queue):
    for length in (31, 64, 255 * 64 + 1, 300_001):
        data = numpy.full((2, length), 7, "u1")
        data[1, ::3] = 0
        check(lambda np, x: (np.count_nonzero(x), np.count_nonzero(x, 1)), data, queue)
        check(lambda np, x: ((x > 0).sum(), x.view(bool).sum(1), (x > 0)[:, 1:].sum()), data, queue)


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("dtype", ["f8", "u1", "c8"])
def test_long_rows_with_gaps_between_them(dtype, queue):
    def stencil(np, x):
        y = np.zeros_like(x)
        y[1:-1, 1:-1] = x[2:, 1:-1] * 2 + x[:-2, :-2] - x[1:-1, 2:] * x[0, 2:]
        y[::-1, 2:] += x[:, :-2]
        y[:, 1:] = np.where(x[:, 1:] == 3, x[:, :-1], y[:, 1:])
        y[:2, :-3] = x[-2:, 3:]
        return y, np.diff(x), x[:, 1:] != x[::-1, :-1], (x[:, 1:] - x[:, :-1]).max(0)

    for length in (25, 26, 27, 195, 600):
        check(stencil, whole_numbers((90, length), dtype), queue)


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("dtype", ["u1", "f4", "f8"])
@pytest.mark.parametrize("channels", [2, 3, 4, 5])
def test_channels_move_first_and_last(channels, dtype, queue):
    def move(np, x):
        planes = x.transpose(2, 0, 1).copy()
        return planes, planes.transpose(1, 2, 0).copy(), x.swapaxes(1, 2).copy()

    check(move, whole_numbers((9, 700, channels), dtype), queue)


def test_the_spread_of_complex_numbers(quick_queue):
    data = whole_numbers((40, 60), "f4").view("c8")
    check(lambda np, x: (x.var(), x.std(0, ddof=1), x.var(1)), data, quick_queue, rtol=1e-5)
