"""`pad`, and the packing of bits."""

import numpy
import pytest
from agreement import check_call, check_refusal

from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.random.default_rng(0).integers(1, 50, (3, 1, 4)).astype("f4"),
    "b": numpy.array([[200, 0, 7], [1, 255, 128]], "u1"),
    "e": numpy.empty((0, 3), "u1"),
}
MODES = [
    ("constant", {}),
    ("constant", {"constant_values": (1, 2.5)}),
    ("edge", {}),
    ("linear_ramp", {"end_values": (3, 40)}),
    ("maximum", {"stat_length": 2}),
    ("mean", {}),
    ("median", {"stat_length": (2, 9)}),
    ("minimum", {}),
    ("reflect", {}),
    ("reflect", {"reflect_type": "odd"}),
    ("symmetric", {}),
    ("symmetric", {"reflect_type": "odd"}),
    ("wrap", {}),
]


def mark_ends(vector, widths, axis, options):
    vector[: widths[0]] = options["mark"] + axis


CALLS = [
    lambda np, b: np.pad(b, [[1], [2]], constant_values=[[1, 2], [3, 4]]),
    lambda np, b: np.pad(b.T, 1, constant_values=[[1, 2], [3, 4]]),
    lambda np, b: np.pad(b, (0, 2), constant_values=(b.max(), b[0, 0])),
    lambda np, x: np.pad(x, 1, constant_values=numpy.nan),
    lambda np, b: np.pad(b > 7, 1, constant_values=2),
    lambda np, b: np.pad(b, 2, "empty")[2:-2, 2:-2],
    lambda np, b: np.pad(b, (2, 1), mark_ends, mark=5),
    lambda np, b: np.pad(b[0, 0], 1, "mean"),
    lambda np, b: np.pad(b, 0, "wrap").fill(0),
    lambda np, e: (np.pad(e, 1), np.pad(e, [(0, 0), (1, 2)], "maximum")),
    lambda np, e: np.pad(e, [(0, 0), (1, 2)], "reflect"),
    lambda np, b: [np.packbits(b, axis) for axis in (None, 0, -1)],
    lambda np, b: np.packbits(np.tile(b, 7) > 7, 1, "little"),
    lambda np, b: np.packbits(np.tile(b, 4).view(bool)),
    lambda np, b, e: (np.packbits(b[0, 0]), np.packbits(e, 0), np.packbits(e, 1)),
    lambda np, b: [np.unpackbits(b, axis) for axis in (None, 0, -1)],
    lambda np, b: [np.unpackbits(b.T, 0, count, "little") for count in (0, 5, -5, 30)],
    lambda np, b, e: (np.unpackbits(b[0, 0]), np.unpackbits(e, 0), np.unpackbits(e, 1)),
]
if numpy.lib.NumpyVersion(numpy.__version__) >= "2.4.0":
    CALLS += [lambda np, x: np.pad(x, {0: 1, -1: (0, 2)})]
REFUSED = [
    lambda np, b: np.pad(b, 1.0),
    lambda np, b: np.pad(b, -1),
    lambda np, b: np.pad(b, (1, 2, 3)),
    lambda np, b: np.pad(b, 1, "mirror"),
    lambda np, b: np.pad(b, 1, "edge", constant_values=1),
    lambda np, b: np.pad(b, 1, "minimum", stat_length=0),
    lambda np, b: np.pad(b.astype("i8"), 1, constant_values=numpy.nan),
    lambda np, e: np.pad(e, 1, "wrap"),
    lambda np, x: np.packbits(x),
    lambda np, b: np.packbits(b, bitorder="middle"),
    lambda np, x: np.unpackbits(x),
    lambda np, b: np.unpackbits(b, count=-49),
]


@pytest.mark.parametrize(("mode", "options"), MODES, ids=str)
def test_each_mode_is_numpys(mode, options, queue):
    def call(np, x, b):
        transposed = np.pad(b.T, (1, 7), mode, **options)
        wide = np.pad(x, [(8, 1), (2, 2), (0, 9)], mode, **options)
        return wide, transposed, transposed.flags.f_contiguous

    check_call(call, DATA, queue, rtol=1e-6)


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_results_are_numpys(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_errors_are_numpys(call, queue):
    check_refusal(call, DATA, queue)
