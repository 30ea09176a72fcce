"""Products and linear algebra, against NumPy."""

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
from support import any_twin, assert_matches, check_property, dtypes_on, is_close, twins

pytestmark = pytest.mark.sampled

SIDES = st.sampled_from([3, 1, 2, 16, 17, 65, 130, 0])
BATCHES = st.sampled_from([(), (2,), (3, 1), (1, 2), (0, 1)])


def assert_is_product(actual, multiply, a, b):
    dtype = multiply(a, b).dtype
    if dtype.kind not in "fc":
        return assert_matches(actual, multiply(a, b))
    a, b = (x.astype(np.result_type(dtype, "d")) for x in (a, b))
    error = 16 * np.finfo(actual.dtype).eps * multiply(np.abs(a), np.abs(b))
    return assert_matches(actual, np.asarray(multiply(a, b), dtype), atol=error)


def test_matmul_matches_numpy(queue):
    def body(draw):
        m, k, n = (draw(SIDES) for _ in range(3))
        a = draw(
            any_twin(
                queue, shape=draw(st.sampled_from([(*draw(BATCHES), m, k), (k,)])), special=False
            )
        )
        shape = draw(st.sampled_from([(k, n), (2, k, n), (k,)]))
        b = draw(
            twins(queue, a.host.dtype, shape, False) | any_twin(queue, shape=shape, special=False)
        )
        assert_is_product(a.array @ b.array, np.matmul, a.host, b.host)

    check_property(queue.sycl_device, body, weight=2)


def test_each_other_product_matches_numpy(queue):
    def body(draw):
        a = draw(any_twin(queue, "ifc", shape=(draw(SIDES), 3, draw(SIDES)), special=False))
        b = draw(twins(queue, a.host.dtype, a.host.shape, special=False))
        for product in (
            lambda xp, a, b: xp.tensordot(a, b, axes=([2, 0], [2, 0])),
            lambda xp, a, b: xp.vecdot(a, b, axis=-3),
            lambda xp, a, b: xp.outer(a[:1, 0].reshape(-1), b[:1, 1].reshape(-1)),
        ):
            actual = product(ht.linalg, a.array, b.array)
            assert_is_product(actual, lambda a, b, f=product: f(np.linalg, a, b), a.host, b.host)
        # NumPy contracts complex products, so that its own cross(a, a) is not zero.
        exact = np.clongdouble if a.host.dtype.kind == "c" else a.host.dtype
        crossed = np.cross(a.host.astype(exact), b.host.astype(exact), axis=-2)
        assert is_close(ht.linalg.cross(a.array, b.array, axis=-2), crossed)
        offset = draw(st.integers(-4, 4))
        assert_matches(
            ht.linalg.diagonal(a.array, offset=offset), np.linalg.diagonal(a.host, offset=offset)
        )
        assert is_close(
            ht.linalg.trace(a.array, offset=offset), np.linalg.trace(a.host, offset=offset)
        )

    check_property(queue.sycl_device, body, weight=0.5)


def test_integer_products_wrap_and_matmul_works_in_place(queue):
    host = np.arange(-120, 105, dtype="i1").reshape(15, 15)
    x = ht.asarray(host, sycl_queue=queue)
    assert_matches(ht.linalg.matrix_power(x, 5), np.linalg.matrix_power(host, 5))
    x @= x.T
    assert_matches(x, host @ host.T)


def draw_matrices(draw, queue, square):
    """Well-conditioned ones, in both libraries."""
    dtype = draw(st.sampled_from([t for t in dtypes_on(queue.sycl_device, "fc") if t != "f2"]))
    rows = draw(st.sampled_from([3, 1, 17, 40]))
    shape = (*draw(BATCHES), rows, rows if square else draw(st.sampled_from([2, 17, 33])))
    x = draw(twins(queue, dtype, shape, special=False))
    x.host[...] = x.host / 200 + np.eye(*shape[-2:])
    x.array[...] = x.host
    return x.array, x.host


SQUARE = {
    "det": lambda la, x: la.det(x),
    "slogdet": lambda la, x: la.slogdet(x).sign * (la.slogdet(x).logabsdet + 1),
    "inv": lambda la, x: la.inv(x),
    "solve": lambda la, x: la.solve(x, x.mT[..., :2]),
    "matrix_power": lambda la, x: la.matrix_power(x, -3),
    "cholesky": lambda la, x: la.cholesky(x @ adjoint(x)),
    "upper_cholesky": lambda la, x: la.cholesky(x @ adjoint(x), upper=True),
    "eigvalsh": lambda la, x: la.eigvalsh(x),
}
ANY_SHAPE = {
    "svdvals": lambda la, x: la.svdvals(x),
    "pinv": lambda la, x: la.pinv(x),
    "matrix_rank": lambda la, x: la.matrix_rank(x),
    **{
        f"matrix_norm_{order}": lambda la, x, order=order: la.matrix_norm(x, ord=order)
        for order in ("fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf)
    },
    **{
        f"vector_norm_{order}": lambda la, x, order=order: la.vector_norm(x, axis=-1, ord=order)
        for order in (2, 1, 0, 3, -1, np.inf, -np.inf)
    },
}


def adjoint(x):
    return x.__array_namespace__().conj(x.mT)


@pytest.mark.parametrize("name", [*SQUARE, *ANY_SHAPE])
def test_function_matches_numpy(name, queue):
    function = (SQUARE | ANY_SHAPE)[name]

    def body(draw):
        x, host = draw_matrices(draw, queue, square=name in SQUARE)
        actual, expected = function(ht.linalg, x), function(np.linalg, host)
        assert (actual.dtype, actual.sycl_queue) == (expected.dtype, queue)
        assert is_close(actual, expected)

    check_property(queue.sycl_device, body, weight=0.15)


def is_orthonormal(columns):
    return is_close(adjoint(columns) @ columns, np.eye(columns.shape[-1]), broadcast=True)


def test_product_of_factors_matches_numpy(queue):
    def body(draw):
        x, host = draw_matrices(draw, queue, square=False)
        full, rank = draw(st.booleans()), min(x.shape[-2:])
        q, r = ht.linalg.qr(x, mode="complete" if full else "reduced")
        assert q.shape[-1] == (x.shape[-2] if full else rank)
        assert is_orthonormal(q)
        assert is_close(q @ ht.triu(r), host)
        u, s, vh = ht.linalg.svd(x, full_matrices=full)
        assert (u.shape[-1], vh.shape[-2]) == (x.shape[-2:] if full else (rank, rank))
        assert is_orthonormal(u)
        assert is_orthonormal(vh.mT)
        assert is_close(u[..., :rank] * s[..., None, :] @ vh[..., :rank, :], host)

        x, _ = draw_matrices(draw, queue, square=True)
        for solve, a in ((ht.linalg.eig, x), (ht.linalg.eigh, x + adjoint(x))):
            values, vectors = solve(a)
            assert is_close(a @ vectors, ht.asnumpy(vectors * values[..., None, :]))
            assert is_close(ht.linalg.vector_norm(vectors, axis=-2), 1, broadcast=True)
        assert is_close(ht.sum(ht.linalg.eigvals(x), axis=-1), ht.asnumpy(ht.linalg.trace(x)))

    check_property(queue.sycl_device, body, weight=0.5)


def test_norms_neither_overflow_nor_vanish(queue):
    x = ht.asarray([[3e30, 4e30], [3e-30, 4e-30]], dtype="f4", sycl_queue=queue)
    assert_matches(ht.linalg.vector_norm(x, axis=1), np.float32([5e30, 5e-30]), ulps=4)


@pytest.mark.never_sampled
def test_a_determinant_that_fits_is_found(quick_queue):
    matrix = np.diag(np.tile(np.float32([2.0**40, 2.0**-40]), 64))
    assert float(ht.linalg.det(ht.asarray(matrix, sycl_queue=quick_queue))) == 1


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda x: ht.linalg.inv(x), ht.linalg.LinAlgError, "singular"),
        (lambda x: ht.linalg.cholesky(-x), ht.linalg.LinAlgError, "not positive definite"),
        (lambda x: ht.linalg.svd(x * np.nan), ht.linalg.LinAlgError, "finite"),
        (lambda x: ht.linalg.det(x[:1]), ht.linalg.LinAlgError, "square"),
        (lambda x: ht.linalg.det(x.astype(int)), TypeError, "floating-point"),
        (lambda x: ht.linalg.qr(x[0]), ValueError, "two axes"),
        (lambda x: ht.linalg.matrix_norm(x, ord=3), ValueError, "ord must be"),
        (lambda x: x @ x[:1], ValueError, "as many columns"),
        (lambda x: x @ 2, TypeError, "usm_ndarray"),
        (lambda x: ht.tensordot(x, x, axes=3), ValueError, "no 3 axes"),
    ],
)
def test_bad_arguments(attempt, error, message, queue):
    with pytest.raises(error, match=message):
        attempt(ht.ones((2, 2), dtype="f4", sycl_queue=queue))


def assert_orthonormal(columns):
    wide = ht.asnumpy(columns).astype("c16" if columns.dtype.kind == "c" else "f8")
    product = wide.conj().mT @ wide
    np.testing.assert_allclose(
        product, np.broadcast_to(np.eye(wide.shape[-1]), product.shape), atol=1e-4
    )


@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_qr_of_a_matrix_too_wide_for_a_workspace(queue):
    if queue.sycl_device.is_cpu and not queue.sycl_device.has_aspect_host:
        pytest.skip("the host does the work")
    column = ht.asarray([[3], [4]], dtype="f4", sycl_queue=queue)
    q, r = ht.linalg.qr(ht.broadcast_to(column, (2, 68_000_000)))
    assert_orthonormal(q)
    assert_matches(q @ r[:, ::999_999], np.tile(np.float32([[3], [4]]), 69), ulps=8)


@pytest.mark.parametrize(
    "shape",
    [
        (60_000, 3),
        (70_000, 3),
        (2, 3, 70_000),
        pytest.param((2**23, 4), marks=pytest.mark.level("full")),
    ],
)
@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_svd_of_a_tall_matrix(shape, dtype, quick_queue):
    if shape[0] == 2**23 and quick_queue.sycl_device.filter_string.startswith("opencl:cpu"):
        pytest.skip("the host solves for it")
    rng = np.random.default_rng(0)
    host = rng.random(shape, "f4") + (1j * rng.random(shape, "f4") if dtype == "c8" else 0)
    x = ht.asarray(host, sycl_queue=quick_queue)
    u, s, vh = ht.linalg.svd(x, full_matrices=False)
    assert_orthonormal(u)
    assert_orthonormal(vh.mT)
    assert_matches(u * s[..., None, :] @ vh, host, atol=1e-3)
    expected = np.linalg.svdvals(host.astype("c16")).astype("f4")
    assert_matches(s, expected, ulps=1000)
    assert_matches(ht.linalg.svdvals(x), expected, ulps=1000)


@pytest.mark.parametrize(
    ("function", "shape", "dtype"),
    [
        (ht.linalg.eigh, (32_767, 32_767), "f4"),
        (ht.linalg.svd, (26_754, 26_754), "f4"),
        (ht.linalg.svd, (20_724, 20_724), "c8"),
        (ht.linalg.pinv, (30_000, 900_000), "f2"),
    ],
)
def test_a_size_beyond_the_solver_is_refused_before_any_work(function, shape, dtype, queue):
    if dtype == "c8" and queue.backend == hetra.backend_type.cuda:
        pytest.skip("cuSOLVER has one limit for all types")
    x = ht.broadcast_to(ht.empty((), dtype=dtype, sycl_queue=queue), shape)
    with hetra.profile() as profile, pytest.raises(ValueError, match="32-bit workspace of"):
        function(x)
    assert profile.records == []
