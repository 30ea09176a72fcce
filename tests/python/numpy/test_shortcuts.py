"""The calls that C++ answers by itself follow NumPy's rules, as do those just beyond its reach."""

from math import inf, nan

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.arange(24.0).reshape(2, 3, 4) % 7,
    "v": numpy.float32([3, nan, -4, 12]),
    "b": numpy.int8([5, -128, 127, 0]),
    "one": numpy.array(2.5),
}


def layout(result, source):
    """What values do not tell."""
    flags = result.flags
    return result, flags.c_contiguous, flags.f_contiguous, flags.writeable, result.base is source


CALLS = [
    lambda np, x, v: (np.argmax(v), v.argmin(), x.T.argmax(), x.argmin(-2, keepdims=True)),
    lambda np, one: (one.argmax(), one.argmin(0), one.ravel(), one.flatten(), one.transpose()),
    lambda np, x: [layout(y.ravel(), x) for y in (x, x[1], x.T, x[0, 0, ::2], x[0, 0, ::-1])],
    lambda np, x: [layout(y.flatten(), x) for y in (x, x.T, x[:0], np.broadcast_to(x, x.shape))],
    lambda np, x: [
        layout(x.transpose(*axes), x) for axes in ((), (1, -1, 0), ([0, 2, 1],), (None,))
    ],
    lambda np, x, v: (np.transpose(x), np.transpose(x, (2, 0, 1)), np.transpose(v, 0)),
    lambda np, x: [layout(x.T.astype(kind), x) for kind in (float, "f4", np.int8, bool, None)],
    lambda np, one, b: (one.astype(int), b.astype(dtype="u1"), b.astype(str).tolist()),
    lambda np, x: (np.roll(x, 5), np.roll(x.T, -1, axis=0), np.roll(x[:0], 1, 0), np.roll(x, 0)),
    lambda np, x, one: (np.roll(x, 2**70 + 1, 1), np.roll(x, -(2**63), 1), np.roll(one, 1)),
    lambda np, x, one: (np.outer(x.T, x[0]), np.outer(one, one), np.outer(x[:0], x)),
    lambda np, b, v: (np.outer(b, b), np.outer(b > 0, b < 9), np.outer(b, v)),
    lambda np, b, v, one: (np.stack([b, v]), np.stack((v, v), axis=-1), np.stack([one, one])),
    lambda np, x: [layout(make(x.T), x) for make in (np.array, np.copy, np.asarray)],
    lambda np, v: (np.clip(v, 0, 5.1), v.clip(None, 1), v.clip(-inf, None), v.clip(5, 1)),
    lambda np, v, one: (v.clip(nan, 1), one.clip(0, 1), v.clip(numpy.float64(0), 1)),
    lambda np, b: (b.clip(0, 9), b.clip(-999, 999), b.clip(0.5, 9), (b > 0).clip(0, 1)),
    lambda np, v, b: [np.linalg.norm(y) for y in (v, v[::2], v[:0], b[::3] // 5 * 2)],
    lambda np, x: layout(x[0].T @ x[1, :, :3].copy().T, x),
    lambda np, x: [layout(multiply(x[0].T, x[1].copy("F")), x) for multiply in (np.dot, np.matmul)],
    lambda np, x: (x.sum((0, -1)), np.max(x, axis=(1,), keepdims=True), x.min(()), x.all((2, 0))),
    lambda np, x, b: (np.var(x[:, :2, :2] // 4, (0, 1)), x[:, 0].std(0), b[::3].var(keepdims=True)),
    lambda np, x, one: (np.flip(x), np.flip(x, 1), np.flip(x, axis=(0, -1)), np.flip(one)),
    lambda np, x: [
        layout(np.reshape(y, shape), x) for y in (x, x[::-1]) for shape in (24, (6, -1))
    ],
    lambda np, x, v, b, one: [np.hstack(y) for y in ((x, x), [v, b], (one, v), (x[0],))],
    lambda np, x, v, b, one: [np.vstack(y) for y in ((x, x), [v, b], (x[0], v), (one, one))],
    lambda np, x, v: (np.triu(x), np.tril(x, -1), np.triu(x[0].T, k=1), np.tril(v), np.triu(x, 99)),
    lambda np, x, one: (np.repeat(x, 2), x.repeat(3, axis=-2), x.repeat(0, 1), one.repeat(2, 0)),
    lambda np, x, b: (np.var(x[:, :2, :3] // 9, 2, ddof=1), b[::3].std(ddof=-2, keepdims=True)),
    lambda np, x, b, one: (
        np.cumsum(x.T),
        x.cumsum(-2),
        b.cumprod(),
        (b > 0).cumsum(),
        one.cumsum(),
    ),
    lambda np, x, b: (np.diff(x), np.diff(x, axis=0), np.diff(b), np.diff(b > 0), np.diff(x[:0])),
    lambda np, x, b: (np.count_nonzero(x), np.count_nonzero(x, 1), np.count_nonzero(b[:0])),
    lambda np, x, b: (np.trace(x[0]), x[1].T.trace(), np.trace(b.reshape(2, 2)), x[0, :0].trace()),
    lambda np, x, v, b: (np.clip(x, x[0], x[::-1]), v.clip(v[::-1], 4), v.clip(b, None)),
    lambda np, v, b: (np.full_like(v, 2), np.full_like(b, -3), np.full_like(b, 2.5)),
    lambda np, x: [
        layout(convert(y), x)
        for convert in (np.ascontiguousarray, np.asfortranarray)
        for y in (x, x.T, x[::-1], x[0, 0, 0, ...])
    ],
    lambda np, x: [layout(view(x), x) for view in (np.flipud, np.fliplr, np.matrix_transpose)],
    lambda np, x: [layout(move(x, 0, -1), x) for move in (np.moveaxis, np.swapaxes)],
    lambda np, x, one: [layout(y, x) for y in (x[:1].squeeze(), np.squeeze(x[:1, :1], axis=1))],
    lambda np, x, one: (one.squeeze(), np.expand_dims(one, 0), np.expand_dims(x, (0, -1))),
    lambda np, x, v, one: [
        widen(y) for widen in (np.atleast_1d, np.atleast_2d, np.atleast_3d) for y in (x[0], v, one)
    ],
    lambda np, v: [layout(part(y), y) for part in (np.real, np.imag) for y in [v * 1j]],
    lambda np, x: [x * y for y in (DATA["x"], DATA["x"].copy("F"), DATA["x"][::-1], DATA["one"])],
    lambda np, v, b: (DATA["b"] - v, b - [1, 2, 3, 400], v > [0.5], np.maximum(DATA["v"], b)),
    lambda np, x, v: (x.__iadd__(DATA["b"]), v.__imul__([2]), x[0, 0] ** DATA["v"].astype(">f4")),
    lambda np, v: (np.real(v) is v, np.imag(v)),
    lambda np, x: [layout(np.broadcast_to(x, y), x) for y in (x.shape, (2, *x.shape))],
    lambda np, x: (layout(np.diagonal(x[0]), x), x[1].T.diagonal(), x[0, :0].diagonal()),
    lambda np, x: [
        [layout(y, x) for y in parts]
        for parts in (np.vsplit(x, 2), np.hsplit(x, 3), np.dsplit(x, 2), np.split(x.T, 1, axis=1))
    ],
    lambda np, x, v: (np.array_split(x, 2, 1), np.split(x, 2, -1), np.hsplit(v, 2)),
]

REFUSALS = [
    lambda np, x: x[:0].argmax(),
    lambda np, x: x.argmin(3),
    lambda np, x: x.transpose(0, 0, 1),
    lambda np, x: np.transpose(x, 0, 1, 2),
    lambda np, x: x.astype(),
    lambda np, x: x.astype("no such type"),
    lambda np, x: np.roll(x, 1, 3),
    lambda np, x: np.stack([x, x[0]]),
    lambda np, x: np.stack([x, x], None),
    lambda np, x: np.stack([]),
    lambda np, x: np.clip(x, 0),
    lambda np, b: b.clip(200, 300),
    lambda np, x: x.sum((0, 0)),
    lambda np, x: x.sum([0, 1]),
    lambda np, x: x.argmax((0, 1)),
    lambda np, x: np.flip(x, 3),
    lambda np, x: np.reshape(x, 4, 6),
    lambda np, x, v: np.hstack((x, v)),
    lambda np, x: np.repeat(x, -1),
    lambda np, x: x.cumsum(3),
    lambda np, x: x - [1, 2],
    lambda np, b: b.__iadd__(DATA["v"]),
    lambda np, one: np.diff(one),
    lambda np, b: np.full_like(b, 300),
    lambda np, v: np.fliplr(v),
    lambda np, v: np.vsplit(v, 2),
    lambda np, x: np.split(x, 0),
    lambda np, x: np.hsplit(x, 2),
    lambda np, x: x.squeeze(0),
    lambda np, x: np.moveaxis(x, 3, 0),
    lambda np, x: np.broadcast_to(x, (3, 4)),
    lambda np: np.arange(0, 5, 0),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.parametrize(
    "items", [[1, -2], [1, 2.5], [0.5] * 99, [], [True], [1, True], [2**63], [2**70, 0.5], [[1]]]
)
def test_a_list_gets_numpys_type(items):
    ours, theirs = hnp.array(items), numpy.array(items)
    assert (ours.dtype.kind, ours.tolist()) == (theirs.dtype.kind, theirs.tolist())


@pytest.mark.parametrize("bounds", [(4,), (-2,), (3, 7), (9, -4, -5), (2**63 - 3, 2**63 - 1)])
def test_a_range_of_integers_is_numpys(bounds):
    ours, theirs = hnp.arange(*bounds), numpy.arange(*bounds)
    assert (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist())


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("rows", [3, 9000])
def test_numpys_array_is_copied_at_once_in_its_order(rows, order):
    source = numpy.arange(rows * 4.0).reshape(rows, 4).copy(order)
    expected, ours = source.copy("K"), hnp.asarray(source)
    source[...] = -1
    assert (ours.strides, ours.tolist()) == (expected.strides, expected.tolist())


def test_dropping_imaginary_parts_warns(queue):
    with pytest.warns(numpy.exceptions.ComplexWarning):
        hnp.ones(2, complex, device=queue).astype(float)


def test_writing_an_element_keeps_its_place_in_a_trace(queue):
    def step(x):
        before = x + 1
        x[0] = 5
        return before + x

    assert ht.asnumpy(ht.fuse(step)(ht.zeros(2, dtype="f4", sycl_queue=queue))).tolist() == [6, 1]


def test_writing_an_element_enters_a_profile(queue):
    x = hnp.zeros(2, device=queue)
    with hetra.profile() as profile:
        x[0] = 5
    assert [record.activity for record in profile.records].count("kernel") == 1
