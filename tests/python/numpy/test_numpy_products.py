"""Products, the generalised ufuncs and einsum, against NumPy's."""

import operator

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of
from hetra.numpy._math import einsum as _einsum

pytestmark = pytest.mark.host_and_gpus


def whole(*shape):
    """Small whole numbers, whose sums of products are exact in any order."""
    return numpy.random.default_rng(shape).integers(-9, 10, shape).astype(float)


DATA = {
    "v": whole(3),
    "m": whole(4, 3),
    "s": whole(3, 3),
    "t": whole(2, 3, 4),
    "z": whole(4, 3) + 1j * whole(3, 4).T,
    "small": (whole(3, 3) * 14).astype("i1"),
    "mask": whole(3, 3) > 2,
    "empty": whole(0, 3),
}

PRODUCTS = [
    lambda np, v: np.dot(v, [1, 2, 3]),
    lambda np, m, t: np.dot(m, t),
    lambda np, t, m: np.dot(t, m[:, 0]),
    lambda np, small: (np.dot(small, 2), np.dot(small, small[None, ::-1])),
    lambda np, m, s: np.dot(m, s, out=m),
    lambda np, empty: np.dot(empty.T, empty[None]),
    lambda np, z, m: (np.vdot(z, m.T), np.vdot(z, z)),
    lambda np, mask: (np.vdot(mask, mask), np.inner(mask, mask)),
    lambda np, t, m: (np.inner(t, m.T), np.inner(2, m)),
    lambda np, m, v: np.outer(m.T, v),
    lambda np, v, s: np.outer(v, v, s),
    lambda np, t, m: (np.tensordot(t, m.T), np.tensordot(t, m, ([1, -1], [1, 0]))),
    lambda np, v, m: (np.tensordot(v, v, 1), np.tensordot(m, v, 0), np.tensordot(m, v, (1, 0))),
    lambda np, m, t: (np.kron(m.T, t), np.kron(m, 2), np.kron(t[0, 0, 0], t[0, 0, 1])),
    lambda np, empty, v: np.kron(empty, v),
    lambda np, m, v: (np.cross(m, v), np.cross(v, [1, 0, 0])),
    lambda np, t, m: (np.cross(t, m, axisa=1, axisc=0), np.cross(t, m.T[None], axis=1)),
]

UFUNCS = [
    lambda np, m: ([1, 2, 3, 4] @ m, m @ [[1], [2], [3]]),
    lambda np, v: np.matmul(v, [1, 2, 3]),
    lambda np, small: np.matmul(small, small, dtype=float),
    lambda np, m, s: np.matmul(m, s, out=m),
    lambda np, s, t: np.matmul(s[0], t[0], out=t[1]),
    lambda np, t, m: np.matmul(t, m, axes=[(0, 2), (0, 1), (2, 0)]),
    lambda np, m, s: operator.imatmul(m, s),
    lambda np, v, s: operator.imatmul(v, s),
    lambda np, z, v: (np.vecdot(z, v), np.vecdot(z, z, axis=0, keepdims=True)),
    lambda np, t, m: (np.vecdot(t, m, axes=[2, 0]), np.vecdot(t, m, axes=[2, 0, 1], keepdims=True)),
    lambda np, m, s, v: np.vecdot(s, m[0], out=v),
    lambda np, empty: np.vecdot(empty, empty, axis=0),
]
if hasattr(numpy, "matvec"):
    UFUNCS += [
        lambda np, z, s: (np.matvec(z, s), np.matvec(z, s[0])),
        lambda np, z, t: np.vecmat(z[:, None], t),
        lambda np, t, v: np.matvec(t, v, axes=[(0, 1), 0, 0]),
    ]

SUMMATIONS = [
    lambda np, s: (np.einsum("ii", s), np.einsum("ii->i", s), np.einsum("ba", s)),
    lambda np, s: np.einsum("ii->i", s).fill(7),
    lambda np, t, m: np.einsum("...ij, jk", t, m),
    lambda np, t, m: (np.einsum(t, [..., 30, 1], m, [1, 2]), np.einsum(m, [0, 1], [1])),
    lambda np, small: (np.einsum("ij->", small), np.einsum("ij->", small, dtype=int)),
    lambda np, small, v: np.einsum("ij,ij->i", small, small, out=v),
    lambda np, m, v: np.einsum("ij,j", m, v, dtype=int, casting="unsafe"),
    lambda np, mask: np.einsum("ij,jk", mask, mask),
    lambda np, v: np.einsum("i,i,", v, v[:1], 2),
    lambda np, empty: np.einsum("ij,ik,il", empty, empty, empty),
    lambda np, m, s: [np.einsum("ij,jk", m, s, order=one).flags.f_contiguous for one in "CFA"],
    lambda np, v, s: np.einsum("i,ij,j", v, s, v),
    lambda np, t, m, s, v: np.einsum("...ij,jk,kl,li,i->...k", t, m, s, s, v, optimize=True),
    lambda np, m, s: np.einsum("ij,jk,kl", m, s, s, optimize=["einsum_path", (1, 2), (0, 1)]),
    lambda np, m, s, v: np.einsum_path("ij,jk,k", m, s, v),
]

REFUSALS = [
    lambda np, m: np.dot(m, m),
    lambda np, s: np.dot(s, s, out=s.T),
    lambda np, small, s: np.dot(small, small, out=s),
    lambda np, m: np.inner(m, m.T),
    lambda np, m, v: np.vdot(m, v[:1]),
    lambda np, m: np.tensordot(m, m, 1),
    lambda np, m: np.tensordot(m, m, 3),
    lambda np, s: np.tensordot(s, s, ([0, 0], [0, 1])),
    lambda np, m: np.cross(m.T, m.T),
    lambda np, v: np.cross(v, 1),
    lambda np, v: np.cross(v, v, axisc=1),
    lambda np, m: m @ m,
    lambda np, m: m @ 2,
    lambda np, s: np.matmul(s[:1], s, out=s),
    lambda np, s: np.matmul(s, s, axis=0),
    lambda np, s: np.matmul(s, s, where=True),
    lambda np, s: operator.imatmul(s, s[0]),
    lambda np, s: operator.imatmul(s, s[:, :1]),
    lambda np, small, s: operator.imatmul(small, s),
    lambda np, m, v: np.vecdot(m, v[:1]),
    lambda np, m: np.vecdot(m, m, axis=2),
    lambda np, m: np.einsum("ii", m),
    lambda np, m: np.einsum("ij->k", m),
    lambda np, m: np.einsum("ij,jk,kl", m, m, m),
    lambda np, s: np.einsum("ij,jk,kl->ii", s, s, s),
    lambda np, t: np.einsum("...i,...i,...i->i", t, t, t),
    lambda np, m: np.einsum(m, [0, 52]),
    lambda np, m: np.einsum("ij->", m, dtype=int),
    lambda np, m, small: np.einsum("ij->j", m, out=small[0]),
]


@pytest.mark.parametrize("call", cases_of(PRODUCTS + UFUNCS + SUMMATIONS))
def test_product_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_product_refuses_as_numpy_does(call, queue):
    check_refusal(call, DATA, queue)


def test_a_change_of_basis_takes_one_axis_at_a_time():
    c, tensor = hnp.empty((4, 4)), hnp.empty((4, 4, 4, 4))
    steps = _einsum._plan("pi,qj,ijkl,rk,sl->pqrs", [c, c, tensor, c, c], False)
    assert [len(set(filter(str.isalpha, step.subscripts))) for step in steps] == [5, 5, 5, 5]


# Rows, terms and columns: each way to a product, with and without a rest, and cut among threads.
SIDES = [(1, 1, 1), (1, 37, 1), (1, 70001, 1), (13, 37, 1), (1, 37, 13), (3, 1, 5), (3, 11, 70)]
SIDES += [(2, 700, 301), (1, 300, 1001), (1001, 300, 1), (1, 40003, 3), (1, 3, 40003), (40, 9, 40)]


@pytest.mark.parametrize("dtype", ["f8", "f4", "c8", "i8"])
@pytest.mark.parametrize(("m", "k", "n"), SIDES)
def test_products_of_every_shape_take_every_layout(m, k, n, dtype, queue):
    def layouts(np, x):
        yield from (x, np.asfortranarray(x), x[::-1, ::-1], np.repeat(x, 2, axis=1)[:, ::2])
        yield np.broadcast_to(x[0, 0], x.shape)

    def call(np, a, b):
        pairs = [(x, y) for x in layouts(np, a) for y in layouts(np, b)]
        vectors = [(x[0] if m == 1 else x, y[:, 0] if n == 1 else y) for x, y in pairs]
        return [x @ y for x, y in (*pairs, *vectors, (np.stack([a, a]), np.stack([b, -b])))]

    unit = 1 + 1j if dtype == "c8" else 1
    data = {"a": (whole(m, k) * unit).astype(dtype), "b": (whole(k, n) // 3).astype(dtype)}
    check_call(call, data, queue)


@pytest.mark.parametrize("dtype", ["f8", "c8"])
def test_a_matrix_times_its_transpose(dtype, queue):
    def call(np, a):
        return (
            a @ a[:, :].mT,
            a[0].T @ a[0],
            a[1, :33] @ a[1, :33].T,
            a[0, :, :50] @ a[0, :50, :50].T,
        )

    check_call(
        call, {"a": (whole(2, 70, 97) * (1 + 1j if dtype == "c8" else 1)).astype(dtype)}, queue
    )
