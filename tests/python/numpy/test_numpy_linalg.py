"""hetra.numpy.linalg, against NumPy's."""

from math import inf, nan

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

normal = numpy.random.default_rng(0).normal
SQUARES = normal(size=(2, 4, 4))
COMPLEX = normal(size=(4, 4)) + 1j * normal(size=(4, 4))
DATA = {
    "a": SQUARES,
    "z": COMPLEX,
    "positive": COMPLEX @ COMPLEX.conj().T,
    "tall": normal(size=(9, 4)),
    "v": normal(size=4),
    "ints": numpy.int8([[100, 2], [-128, 90]]),
    "singular": numpy.array([[1.0, 2, 3], [2, 4, 6], [1, 0, 1]]),
    "odd": numpy.array(
        [[[nan, 1], [1, 2]], [[inf, 1], [1, 2]], [[0, 0], [0, 0]], [[3, 1], [1, 2]]]
    ),
    "empty": numpy.zeros((0, 0)),
    "long": normal(size=(9001, 5)),
    "many": normal(size=(300, 3, 3)) + 4 * numpy.eye(3),
}


def rebuilt(np, factors):
    """What a singular value decomposition says, whatever the signs of its vectors."""
    u, s, vh = factors
    count = s.shape[-1]
    product = (u[..., :count] * s[..., None, :]) @ vh[..., :count, :]
    return s, product, u.conj().mT @ u, vh @ vh.conj().mT


def spectrum(np, x):
    """What `eig` says, whatever the order and the phases of its vectors."""
    values, vectors = np.linalg.eig(x)
    return (
        np.sort(values),
        x @ vectors - vectors * values[..., None, :],
        (abs(vectors) ** 2).sum(-2),
    )


SOLVING = [
    lambda np, a, v, tall: (np.linalg.solve(a, v), np.linalg.solve(a, tall.T)),
    lambda np, z, ints, empty: (np.linalg.inv(z), np.linalg.inv(ints), np.linalg.inv(empty)),
    lambda np, a: np.linalg.inv(a).flags.c_contiguous,
    lambda np, many: [np.linalg.solve(many, b) for b in (many[0, 0], many[0], many.mT)],
    lambda np, many: (np.linalg.inv(many * 1j), np.linalg.det(many), np.linalg.pinv(many)),
    lambda np, many: (np.linalg.cholesky(many @ many.mT), np.linalg.inv(many.astype("f")).dtype),
    lambda np, ints: np.linalg.solve(ints.astype("f"), ints[0]),
    lambda np, tall: np.linalg.lstsq(tall[:, :3], tall[:, 3]),
    lambda np, tall, z: np.linalg.lstsq(tall.T, z),
    lambda np, long: np.linalg.lstsq(long[:, :3], long[:, 3:] * [1, 1j]),
    lambda np, long: np.linalg.lstsq(long[:, [0, 1, 0]], long[:, 4]),
    lambda np, singular: np.linalg.lstsq(singular, singular[0]),
    lambda np, tall: np.linalg.lstsq(tall[:, :2], tall[:, 2:], rcond=0.99),
    lambda np, tall: (np.linalg.lstsq(tall[:, :0], tall), np.linalg.lstsq(tall[:0], tall[:0, 0])),
    lambda np, tall, singular: (np.linalg.pinv(tall), np.linalg.pinv(singular, rtol=None)),
    lambda np, a, z: (
        np.linalg.pinv(a, [0.1, 0.5]),
        np.linalg.pinv(z + z.conj().T, hermitian=True),
    ),
    lambda np, tall: np.linalg.pinv(tall[:0]),
    lambda np, singular, v: (np.linalg.matrix_rank(singular), np.linalg.matrix_rank(v)),
    lambda np, a: (np.linalg.matrix_rank(a, [1, 2]), np.linalg.matrix_rank(a, rtol=0.5)),
    lambda np, a: np.linalg.tensorinv(a[0].reshape(2, 2, 4)),
    lambda np, a, v: np.linalg.tensorsolve(a[0].reshape(2, 4, 2), v, axes=(0, 2)),
]

DECOMPOSITIONS = [
    lambda np, positive: [np.linalg.cholesky(positive, upper=upper) for upper in (False, True)],
    lambda np, tall: [np.linalg.qr(tall, mode) for mode in ("reduced", "complete", "r", "raw")],
    lambda np, a, z: (np.linalg.qr(a, "raw"), np.linalg.qr(z[:3], "raw")),
    lambda np, a: np.linalg.qr(np.triu(a), "raw"),
    lambda np, tall: (np.linalg.qr(tall[:0]), np.linalg.qr(tall[:, :0], "complete")),
    lambda np, tall: [rebuilt(np, np.linalg.svd(tall.T, full)) for full in (False, True)],
    lambda np, a, z: [rebuilt(np, np.linalg.svd(x)) for x in (a, z[:2], z[:3], z[:0])],
    lambda np, z: rebuilt(np, np.linalg.svd(z + z.conj().T, hermitian=True)),
    lambda np, a: (np.linalg.svdvals(a), np.linalg.svd(a, compute_uv=False, hermitian=True)),
    lambda np, a, ints, empty: [np.linalg.det(x) for x in (a, ints / 100, empty)],
    lambda np, v: np.linalg.det(np.diag(10 ** (0 * v + [200, 200, -200, -200]))),
    lambda np, z, singular: (np.linalg.slogdet(z), np.linalg.slogdet(singular)),
    lambda np, a, z: (np.linalg.eigvalsh(a), np.linalg.eigvalsh(z, "U")),
    lambda np, z: [abs(np.linalg.eigh(z, side).eigenvectors) for side in "LU"],
    lambda np, a, z, singular, empty: [spectrum(np, x) for x in (a, z, singular, empty)],
    lambda np, a: np.sort(np.linalg.eigvals(a + a.mT)),
    lambda np, a: [part.dtype for part in np.linalg.eig(a.astype("f"))],
    lambda np, z: [part.dtype for part in np.linalg.svd(z.astype("F"))],
]

NORMS = [
    lambda np, a, z, ints, empty: [np.linalg.norm(x) for x in (a, z.T, ints, empty, a[0, 0, 0])],
    lambda np, z: [np.linalg.norm(z, p, 0) for p in (None, 0, 1, 2, 3, -1, inf, -inf)],
    lambda np, tall: [np.linalg.norm(tall, p) for p in ("fro", "nuc", 1, -1, 2, -2, inf, -inf)],
    lambda np, a: [np.linalg.norm(a, p, (2, 0), True) for p in (None, "nuc", 1)],
    lambda np, odd: np.linalg.norm(odd, axis=(1, 2)),
    lambda np, long: [np.linalg.norm(long * k, axis=axis) for k in (1, 1j) for axis in (0, 1, -1)],
    lambda np, a: [np.linalg.vector_norm(a, axis=axis, ord=3) for axis in (None, 1, (0, 2))],
    lambda np, a: (np.linalg.vector_norm(a, keepdims=True), np.linalg.matrix_norm(a, ord=2)),
    lambda np, z, tall: (np.linalg.cond(z, 1), np.linalg.cond(tall), np.linalg.cond(z, -2)),
    lambda np, odd: (np.linalg.cond(odd, "fro"), np.linalg.cond(odd[2:])),
]

PRODUCTS = [
    lambda np, ints: [np.linalg.matrix_power(ints, n) for n in (0, 1, 5, -2, 2**70 + 3)],
    lambda np, tall, a: np.linalg.multi_dot([tall, a[0], tall.T, tall[:, :1]]),
    lambda np, v, a: (np.linalg.multi_dot([v, *a, v]), np.linalg.multi_dot([*a, v])),
    lambda np, a, v: np.linalg.multi_dot([a[0], a[1], a[0]], out=a[1]),
    lambda np, a: (np.linalg.diagonal(a, offset=1), np.linalg.trace(a, offset=-1)),
    lambda np, v, singular: (np.linalg.outer(v, v), np.linalg.cross(singular, singular.T, axis=0)),
    lambda np, a: (np.linalg.matmul(a, np.linalg.matrix_transpose(a)), np.linalg.vecdot(a, a)),
    lambda np, a: np.linalg.tensordot(a, a[0], axes=1),
    lambda np, long: (
        np.vdot(long * 1j, long.T + 0j),
        np.vecdot(long, long),
        np.linalg.norm(long.T),
    ),
    lambda np, long: (np.inner(long, long[0]), np.inner(long[:, 0], long[:, 1])),
]

REFUSALS = [
    lambda np, singular: np.linalg.inv(singular),
    lambda np, singular: np.linalg.solve(singular, singular[0]),
    lambda np, singular: np.linalg.cholesky(singular),
    lambda np, many: np.linalg.inv(many * 0),
    lambda np, many: np.linalg.solve(many, many[0, 0, 0, ...]),
    lambda np, long: np.vdot(long, long[0, :1]),
    lambda np, tall: np.linalg.det(tall),
    lambda np, v: np.linalg.qr(v),
    lambda np, a: np.linalg.qr(a, "thin"),
    lambda np, a: np.linalg.inv(a.astype("e")),
    lambda np, a, v: np.linalg.solve(a, v[:3]),
    lambda np, a: np.linalg.eigh(a, "X"),
    lambda np, odd: np.linalg.eig(odd),
    lambda np, odd: np.linalg.svd(odd[0]),
    lambda np, odd: np.linalg.svd(odd[0, :1]),
    lambda np, tall, v: np.linalg.lstsq(tall, v),
    lambda np, long: np.linalg.lstsq(long * nan, long[:, 0]),
    lambda np, a: np.linalg.pinv(a, 0.1, rtol=0.1),
    lambda np, a: np.linalg.matrix_rank(a, 0.1, rtol=0.1),
    lambda np, a: np.linalg.matrix_power(a, 1.5),
    lambda np, a: np.linalg.norm(a, 1),
    lambda np, long: np.linalg.norm(long, axis=2),
    lambda np, long: np.linalg.norm(long, axis=-3),
    lambda np, a: np.linalg.norm(a, axis=(1, -2)),
    lambda np, v: np.linalg.norm(v, "fro"),
    lambda np, tall: np.linalg.norm(tall, 3),
    lambda np, empty: np.linalg.cond(empty),
    lambda np, a, v: np.linalg.multi_dot([v, a, v]),
    lambda np, a, v: np.linalg.tensorsolve(a, v),
    lambda np, a: np.linalg.outer(a, a),
]


@pytest.mark.parametrize("call", cases_of(SOLVING + DECOMPOSITIONS + NORMS + PRODUCTS))
def test_linalg_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue, rtol=1e-10, atol=1e-11)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_linalg_refuses_as_numpy_does(call, queue):
    check_refusal(call, DATA, queue)


def test_single_precision_is_solved_in_double(queue):
    hilbert = numpy.float32(1 / (numpy.arange(6) + numpy.arange(1, 7)[:, None]))
    ours = hnp.linalg.inv(hnp.array(hilbert, device=queue))
    assert_agrees(ours, numpy.linalg.inv(hilbert), queue, rtol=1e-6)


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(
    "matrix",
    [DATA["tall"], DATA["tall"].T, SQUARES[:, :3], DATA["tall"][:7].T, COMPLEX[:2], COMPLEX[:3]],
)
def test_singular_vectors_have_numpys_signs_on_the_host(matrix, full):
    x = hnp.array(matrix, device="cpu")
    assert_agrees(hnp.linalg.svd(x, full), numpy.linalg.svd(matrix, full), x.sycl_queue, atol=1e-12)


@pytest.mark.parametrize("side", [1, 2, 5, 12])
def test_eigenpairs_have_numpys_order_and_phases(side, queue):
    def solved(np, a):
        values, vectors = np.linalg.eig(a)
        # Rounding decides a vector's sign, so two builds of LAPACK can differ in that.
        return values, vectors * vectors[:, :1], np.linalg.eigvals(a)

    data = {"a": numpy.random.default_rng(side).normal(size=(3, side, side))}
    check_call(solved, data, queue, atol=1e-11)


def test_a_real_matrix_has_real_or_exactly_conjugate_eigenpairs(queue):
    matrix = numpy.random.default_rng(1).normal(size=(11, 11))
    values, vectors = map(numpy.asarray, hnp.linalg.eig(hnp.array(matrix, device=queue)))
    is_real, first = values.imag == 0, numpy.flatnonzero(values.imag > 0)
    assert is_real.sum() == numpy.isreal(numpy.linalg.eigvals(matrix)).sum()
    assert not vectors[:, is_real].imag.any()
    numpy.testing.assert_array_equal(values[first + 1], values[first].conj())
    numpy.testing.assert_array_equal(vectors[:, first + 1], vectors[:, first].conj())


def test_a_slight_rotation_keeps_its_complex_eigenvalues(queue):
    matrix = numpy.array([[1, 1e-14], [-1e-14, 1]])
    values = hnp.linalg.eigvals(hnp.array(matrix, device=queue))
    assert_agrees(values.imag, numpy.array([1e-14, -1e-14]), queue, atol=numpy.finfo(float).eps)


@pytest.mark.parametrize("copies", [1, 2000])
def test_failures_have_numpys_phrases(copies, queue):
    x = hnp.array([DATA["singular"]] * copies, device=queue)
    with pytest.raises(numpy.linalg.LinAlgError, match="Singular matrix"):
        hnp.linalg.inv(x)
    with pytest.raises(numpy.linalg.LinAlgError, match="Matrix is not positive definite"):
        hnp.linalg.cholesky(x)
