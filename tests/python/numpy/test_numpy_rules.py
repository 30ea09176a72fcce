"""Under NumPy's names, NumPy's rules hold, also where hetra's own function has others."""

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches

INF, NAN = np.inf, np.nan
LEAST = np.int8([-128, 5, 1, -1])
BYTES = np.uint8([2, 5, 200])
TENTHS = np.float32([0.1, 0.2, 0.3])
ENDLESS = np.float32([INF, -INF, 3, -3, 0, NAN])
PLACES = np.int64([2, 0, 1])

# Each is a function and its arguments, of which the arrays go to the device.
AGREEING = {
    "fabs widens": (np.fabs, LEAST),
    "rint widens": (np.rint, LEAST),
    "deg2rad": (np.deg2rad, BYTES),
    "rad2deg": (np.rad2deg, LEAST),
    "angle": (np.angle, LEAST),
    "reciprocal truncates": (np.reciprocal, LEAST),
    "floor_divide at infinity": (np.floor_divide, ENDLESS[:, None], ENDLESS),
    "floor_divide by a number": (np.floor_divide, ENDLESS, -2),
    "diff with prepend": (lambda x: np.diff(x, prepend=0), BYTES[1::-1]),
    "diff with append": (lambda x: np.diff(x, append=[-1, 300]), BYTES),
    "diff of order 0": (lambda x: np.diff(x, 0, prepend=0), BYTES),
    "dot with a number": (np.dot, BYTES, 2),
    "outer with a list": (np.outer, BYTES, [2, -1]),
    "searchsorted beyond the type": (np.searchsorted, BYTES, [-1, 300]),
    "unravel_index": (lambda x: np.unravel_index(x, (2, 300))[1], BYTES),
    "mean in integers": (lambda x: np.mean(x, dtype="i8"), LEAST),
    "stack with a type": (lambda x: np.stack([x, x], dtype="f4"), BYTES),
    "concatenate with a type": (
        lambda x, y: np.concatenate([x, y], dtype="i8"),
        np.int64([2**60 + 1]),
        np.uint64([3]),
    ),
    "quantile at an end": (np.quantile, np.int64([2**60 + 1, 3]), 1),
    "argsort of no axes": (np.argsort, np.array(3)),
    "take_along_axis": (np.take_along_axis, BYTES, -PLACES, 0),
    "take_along_axis flattened": (np.take_along_axis, BYTES[None], PLACES, None),
    "convolve with NaN": (np.convolve, np.float32([1, 2, 3]), np.float32([1, NAN])),
    "convolve with infinity": (np.convolve, np.float32([INF, 1, 2]), np.float32([1, 2, 3, 4])),
    "convolve, same": (np.convolve, np.float32([1, 2, 3, 4]), np.float32([INF, 1, 2]), "same"),
    "convolve of bools": (np.convolve, BYTES > 2, BYTES > 2),
}
IN_FLOAT64 = {
    "searchsorted for a float": (np.searchsorted, TENTHS, 0.1, "right"),
    "isin": (np.isin, TENTHS, 0.1),
    "isclose to a float": (np.isclose, TENTHS, 0.1, 1e-9, 0),
    "quantiles": (np.quantile, TENTHS, [0.25, 0.5]),
    "pinv": (np.linalg.pinv, np.diag(np.float32([1, 2**-30]))),
}


def on_device(arguments, queue="host"):
    return [ht.asarray(a, device=queue) if type(a) is np.ndarray else a for a in arguments]


@pytest.mark.parametrize("name", AGREEING | IN_FLOAT64)
def test_the_result_is_numpys(name, quick_queue):
    if name in IN_FLOAT64 and not quick_queue.sycl_device.has_aspect_fp64:
        pytest.skip("the device has no float64")
    function, *arguments = (AGREEING | IN_FLOAT64)[name]
    given, expected = on_device(arguments, quick_queue), function(*arguments)
    assert_matches(function(*given), expected, ulps=1)
    assert_matches(ht.fuse(function)(*given), expected, ulps=1)


REFUSED = {
    "take_along_axis beyond": (IndexError, np.take_along_axis, BYTES, PLACES + 7, 0),
    "take_along_axis before": (IndexError, np.take_along_axis, BYTES, PLACES - 4, 0),
    "take at a fraction": (TypeError, np.take, BYTES, np.float32([1.7])),
    "negative powers": (ValueError, np.power, PLACES, LEAST[:3]),
    "a negative power": (ValueError, np.power, PLACES, -1),
    "fabs of complex": (TypeError, np.fabs, np.complex64([1j])),
    "sin in integers": (TypeError, lambda x: np.sin(x, dtype="i8"), PLACES),
    "a fraction in integers": (TypeError, lambda x: np.add(x, 2.5, dtype="i8"), PLACES),
    "concatenate in integers": (TypeError, lambda x: np.concatenate([x], dtype="i8"), TENTHS),
    "partition beyond": (ValueError, np.partition, BYTES, 3),
    "argpartition at a fraction": (TypeError, np.argpartition, BYTES, 1.5),
    "sorter beyond": (ValueError, np.searchsorted, BYTES, 3, "left", PLACES + 3),
    "too many places": (ValueError, lambda x: np.ravel_multi_index((x, x), (2**40,) * 2), PLACES),
    "a transform of -1 points": (ValueError, np.fft.fft, TENTHS, -1),
}


@pytest.mark.parametrize("name", REFUSED)
def test_the_error_is_numpys(name):
    error, function, *arguments = REFUSED[name]
    for given in (arguments, on_device(arguments)):
        with pytest.raises(error):
            function(*given)


@pytest.mark.parametrize(
    ("function", "is_view"),
    [
        (np.real, True),
        (np.imag, True),
        (np.ravel, True),
        (lambda x: np.ravel(x[::2]), False),
        (lambda x: np.take(x, 1), False),
    ],
)
def test_views_and_copies_are_numpys(function, is_view):
    host = np.complex64([1, 2j, 3])
    for x in (host, ht.asarray(host, device="host")):
        assert np.may_share_memory(function(x), x) == is_view


def test_a_variance_with_no_freedom_is_infinite():
    x = ht.asarray([[1, 2], [3, 3]], dtype="f4", device="host")
    assert_matches(np.var(x, axis=1, ddof=2), np.float32([INF, NAN]))
    assert_matches(np.std(x, ddof=5), np.float32(INF))


@pytest.mark.parametrize(
    ("value", "decimals", "expected"),
    [(np.float16(1000), 2, 1000), (np.float32(3e38), 3, 3e38), (2.5, 400, 2.5), (2.5, -400, 0)],
)
def test_rounding_does_not_overflow(value, decimals, expected):
    x = ht.asarray(value, device="host")
    assert_matches(np.round(x, decimals), np.asarray(expected, x.dtype))
