"""Joining, splitting, repeating, inserting and deleting."""

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.arange(24, dtype="f4").reshape(2, 3, 4),
    "m": numpy.arange(6, dtype="i1").reshape(2, 3),
    "v": numpy.arange(7, dtype="f4"),
    "i": numpy.array([3, 0, -1, 3], "i1"),
    "s": numpy.array(3, "f4"),
    "e": numpy.empty((0, 3), "f4"),
    "z": numpy.array([[0, 0, 0, 0], [0, numpy.nan, 2, 0], [0, 0, 0, 0]], "f4"),
}
CALLS = [
    lambda np, m, e: np.concatenate([m, e, m[::-1]]),
    lambda np, m: np.concat((m, [[7], [8]]), axis=-1),
    lambda np, m, x: np.concatenate([m.T, x], axis=None),
    lambda np, m: np.concatenate([m, 5], axis=None),
    lambda np, v: np.concatenate([v, v], dtype="i1", casting="unsafe"),
    lambda np, v, i: np.concatenate([i, i[:3]], out=v) is v,
    lambda np, x: (np.concatenate(x), np.concatenate(x, 1), np.concatenate(x, None)),
    lambda np, m: np.stack([m, m + 1], -1, dtype="f4"),
    lambda np, m, x: np.stack([m] * 4, 2, out=x),
    lambda np, v, x: (np.stack(v), np.stack(x, 1), np.stack([v[0], v[1]])),
    lambda np, m, v: (np.vstack([m, v[:3]]), np.vstack(v), np.vstack([v, v], dtype="c8")),
    lambda np, m, v, s: (np.hstack([m, m]), np.hstack([v, s]), np.hstack(m), np.hstack(v)),
    lambda np, m, v, x: (np.dstack([m, x]), np.dstack([v, v]), np.dstack(m)),
    lambda np, m, v: (np.column_stack([m, v[:2]]), np.column_stack(m)),
    lambda np, m: (np.append(m.T, 300), np.append(m, m, 1)),
    lambda np, m, v: np.block([[m, v[:2, None]], [v[:4]]]),
    lambda np, x, s: (np.block([[x], [x]]), np.block([[[s, s]], [[s, s]]]), np.block(s)),
    lambda np, m: np.block([m.T, m.T]).flags.f_contiguous,
    lambda np, x: (np.split(x, 2, -1), np.hsplit(x, 3), np.vsplit(x, 1), np.dsplit(x, [1, 9])),
    lambda np, v, i: (np.array_split(v, 3), np.array_split(v, 9), np.hsplit(v, i)),
    lambda np, v: np.split(v, [2])[1].fill(0),
    lambda np, x, v: (np.unstack(x, axis=1), np.unstack(v)),
    lambda np, m, s: (np.tile(m, 2), np.tile(m, (2, 0, 1)), np.tile(s, ()), np.tile(m, m[1, :2])),
    lambda np, m, s: (np.repeat(m, 2), np.repeat(m, [2, 0], 0), np.repeat(s, 2, 0)),
    lambda np, m: (np.repeat(m, m[0], 1), np.repeat(m, m[0, 2]), np.repeat(m, m[0] > 0, -1)),
    lambda np, m, e: (np.resize(m.T, (4, 4)), np.resize(m, 2), np.resize(e, 2), np.resize(m, ())),
    lambda np, x, i: (np.delete(x, -2, 1), np.delete(x, i), np.delete(x, i, 2), np.delete(x, [])),
    lambda np, v: (np.delete(v, v > 3), np.delete(v, [[0, 2]]), np.delete(v, [True] * 7)),
    lambda np, v: [np.delete(v, slice(a, 6, k)) for a in (None, 2) for k in (1, 2, 3, -1)],
    lambda np, x: (np.delete(x, slice(3, None, -2), 2), np.delete(x.T, slice(0, 4, 3), 0)),
    lambda np, m: (np.repeat(m, [0, 0], 0), np.repeat(m, [0, 3, 0, 0, 2, 0])),
    lambda np, x: [np.delete(x.T, at, 0).flags.f_contiguous for at in (1, slice(0, 4, 2))],
    lambda np, x: np.delete(x.T, [0, 2], 0),
    lambda np, m: (np.insert(m, 1, [7, 8], 1), np.insert(m, [1], [7, 8], 1), np.insert(m, 6, 1.5)),
    lambda np, m, i: (np.insert(m, i, [6, 7, 8, 9]), np.insert(m, i, 9, 1), np.insert(m, [], 9)),
    lambda np, v: (np.insert(v, slice(5, None, -2), v[:3]), np.insert(v, [7, -7], 9)),
    lambda np, z: [np.trim_zeros(row, trim) for row in z for trim in ("fb", "F", "b")],
]
if numpy.lib.NumpyVersion(numpy.__version__) >= "2.4.0":
    CALLS += [
        lambda np, v: np.insert(v, v > 4, 9),
        lambda np, z: (np.trim_zeros(z), np.trim_zeros(z, "f", -1), np.trim_zeros(z[:1])),
    ]
REFUSED = [
    lambda np, m: np.concatenate(iter([m])),
    lambda np, m: np.concatenate([m, m.T]),
    lambda np, m, v: np.concatenate([m, v]),
    lambda np, s: np.concatenate([s, s]),
    lambda np, m: np.concatenate([m], 2),
    lambda np, v: np.concatenate([v], dtype="i8"),
    lambda np, v: np.concatenate([v], out=v, dtype="f4"),
    lambda np, v: np.concatenate([v, v], out=v),
    lambda np, e: np.vstack(e),
    lambda np, m: np.stack([m, m[:1]]),
    lambda np, m: np.block([[m], m]),
    lambda np, m: np.block([(m, m)]),
    lambda np, m: np.block([[m], []]),
    lambda np, m: np.block([[m, m], [m]]),
    lambda np, v: np.split(v, 2),
    lambda np, v: np.array_split(v, 0),
    lambda np, v: np.vsplit(v, 1),
    lambda np, s: np.unstack(s),
    lambda np, v: np.tile(v, -1),
    lambda np, v: np.repeat(v, v),
    lambda np, v, i: np.repeat(v[:4], i),
    lambda np, v: np.repeat(v, [1, 2]),
    lambda np, v: np.resize(v, -1),
    lambda np, v: np.delete(v, 7),
    lambda np, v: np.delete(v, [0, 7]),
    lambda np, v: np.delete(v, v),
    lambda np, v: np.delete(v, [True]),
    lambda np, v: np.insert(v, -8, 0),
    lambda np, v: np.insert(v, [0, 9], 0),
    lambda np, v: np.insert(v, [[0]], 0),
    lambda np, v: np.insert(v, [0, 1], v),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_results_are_numpys(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_errors_are_numpys(call, queue):
    check_refusal(call, DATA, queue)


def test_repeats_whose_sum_overflows_are_refused(queue):
    with pytest.raises(ValueError, match="too big"):
        hnp.repeat(hnp.zeros(4, "f4", device=queue), [2**62] * 4)
