"""The functions that call the user's."""

import math

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.arange(24, dtype="f4").reshape(2, 3, 4),
    "v": numpy.array([-2, 0, 3, numpy.nan], "f4"),
    "s": numpy.array(3, "f4"),
}
CALLS = [
    lambda np, x: np.apply_along_axis(np.sum, 1, x),
    lambda np, x: np.apply_along_axis(lambda row, k, *, n: row[:n, None] * k, -2, x, 2, n=2),
    lambda np, x: np.apply_along_axis(lambda row: (len(row), 1), 0, x),
    lambda np, x: np.apply_along_axis(lambda row: f"{row[0]:4}", 2, x),
    lambda np, v: np.apply_along_axis(len, 0, v),
    lambda np, x: np.apply_over_axes(np.sum, x, [0, -1]),
    lambda np, x: np.apply_over_axes(np.flip, x, 1),
    lambda np, v: np.piecewise(v, [v < 0, v < 1], [np.negative, 5, lambda t: t * t]),
    lambda np, v: np.piecewise(v, v > 0, [lambda t, k, *, n: t * k + n], 2, n=1),
    lambda np, v: np.piecewise(v, [True, False, True, False], [7]),
    lambda np, v: np.piecewise(v, [v > 9], [lambda t: t.max()]),
    lambda np, s: (
        np.piecewise(s, [s < 0, s > 0], [1, np.negative]),
        np.piecewise(s, False, [1, 2]),
    ),
    lambda np, x: np.vectorize(lambda a, b: a if a > b else b, "f")(x, b=x[0, 1]),
    lambda np, v: np.vectorize(otypes="?")(math.isnan)(v),
    lambda np, x: np.vectorize(divmod, "ff")(x, 5),
    lambda np, x, v: np.vectorize(lambda a, b: a * b.size, "f", excluded=[1])(x, v),
    lambda np, x: np.vectorize(np.flip, signature="(n)->(n)")(x),
    lambda np, x: np.frompyfunc(int, 1, 1)(x),
    lambda np, x: np.frompyfunc(max, 2, 1).reduce(x),
]
REFUSED = [
    lambda np, x: np.apply_along_axis(np.sum, 0, x[:, :0]),
    lambda np, x: np.apply_along_axis(np.sum, 3, x),
    lambda np, x: np.apply_over_axes(lambda a, axis: a.sum(), x, 0),
    lambda np, v: np.piecewise(v, [v > 0], [1, 2, 3]),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_results_are_numpys(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_errors_are_numpys(call, queue):
    check_refusal(call, DATA, queue)


def test_vectorize_is_a_class_and_a_decorator(queue):
    @hnp.vectorize
    def shifted(value, like):
        """Add them."""
        return value + like

    assert isinstance(shifted, hnp.vectorize)
    assert (shifted.__name__, shifted.__doc__) == ("shifted", "Add them.")
    assert_agrees(shifted(hnp.arange(3, device=queue), like=1), numpy.arange(1, 4), queue)


def test_vectorize_keeps_a_subclass(queue):
    class Tagged(hnp.ndarray):
        pass

    results = hnp.vectorize(divmod)(hnp.arange(3, device=queue).view(Tagged), 2)
    assert [type(result) for result in results] == [Tagged, Tagged]
