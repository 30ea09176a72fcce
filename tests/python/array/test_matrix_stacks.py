"""Stacks of small and middling matrices, which take other routes than single ones."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import dtypes_on

pytestmark = pytest.mark.sampled

# The longest stacks give a device's work-group several matrices, and leave the last one short.
SQUARES = [
    (1101, 1),
    (1101, 2),
    (1101, 3),
    (70, 4),
    (1031, 7),
    (5, 24),
    (1031, 17),
    (9, 45),
    (5, 130),
]
OBLONGS = [
    (1101, 3, 3),
    (1031, 4, 2),
    (70, 2, 4),
    (9, 1, 3),
    (7, 5, 8),
    (3, 40, 3),
    (5, 11, 10),
    (6, 31, 29),
    (5, 90, 80),
]


@pytest.fixture(params=["f4", "f8", "c16"])
def dtype(request, quick_queue):
    if np.dtype(request.param) not in dtypes_on(quick_queue.sycl_device):
        pytest.skip("the device lacks the type")
    return np.dtype(request.param)


def random(dtype, *shape):
    rng = np.random.default_rng(shape)
    parts = rng.normal(size=(2, *shape))
    return (parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]).astype(dtype)


def uploaded(host, queue):
    """With gaps, and with the stack reversed."""
    return ht.asarray(np.repeat(host[::-1], 2, -1), sycl_queue=queue)[::-1, ..., ::2]


def wide(x):
    return ht.asnumpy(x).astype(np.result_type(x.dtype, "d"))


def adjoint(x):
    return x.conj().mT


def assert_within_rounding(actual, expected, dtype, scale=1.0):
    """`scale` is the size of the terms, for each matrix."""
    bound = 8 * np.finfo(dtype).eps * max(actual.shape[1:]) * np.asarray(scale, float)
    errors = abs(actual - expected).reshape(len(actual), -1).max(-1)
    assert (errors <= bound).all()


def largest(x):
    return abs(x).max((-2, -1)).astype(float)


def assert_orthonormal(columns, dtype):
    assert_within_rounding(adjoint(columns) @ columns, np.eye(columns.shape[-1]), dtype, 2)


@pytest.mark.parametrize(("count", "side"), SQUARES)
def test_elimination(count, side, dtype, quick_queue):
    a, b = random(dtype, count, side, side), random(dtype, count, side, 2)
    x = uploaded(a, quick_queue)
    for found, sides in [
        (ht.linalg.solve(x, uploaded(b, quick_queue)), b),
        (ht.linalg.solve(x, ht.asarray(b[0], sycl_queue=quick_queue)), b[0]),
        (ht.linalg.inv(x), np.eye(side)),
    ]:
        assert found.dtype == dtype
        assert_within_rounding(a @ wide(found), sides, dtype, largest(a) * largest(wide(found)))
    sign, logarithm = ht.linalg.slogdet(x)
    expected = np.linalg.slogdet(a)
    slack = 8 * side * np.finfo(dtype).eps * (np.linalg.cond(a) + abs(expected.logabsdet))
    assert (abs(wide(sign) - expected.sign) <= slack).all()
    assert (abs(wide(logarithm) - expected.logabsdet) <= slack).all()
    scaled = a / (side / np.e) ** 0.5
    ratios = wide(ht.linalg.det(uploaded(scaled, quick_queue))) / np.linalg.det(scaled)
    assert (abs(ratios - 1) <= slack).all()


@pytest.mark.parametrize(("count", "side"), SQUARES)
def test_hermitian_matrices_are_read_from_one_triangle(count, side, dtype, quick_queue):
    a = random(dtype, count, side, side)
    a = a @ adjoint(a) + np.eye(side, dtype=dtype)
    x = uploaded(np.where(np.tri(side, dtype=bool), a, np.nan), quick_queue)
    lower = wide(ht.linalg.cholesky(x))
    assert not np.triu(lower, 1).any()
    assert_within_rounding(lower @ adjoint(lower), a, dtype, largest(a))
    np.testing.assert_array_equal(wide(ht.linalg.cholesky(x.mT, upper=True)), lower.mT)
    values, vectors = map(wide, ht.linalg.eigh(x))
    assert_orthonormal(vectors, dtype)
    assert_within_rounding(vectors * values[:, None] @ adjoint(vectors), a, dtype, largest(a))
    for found in (values, wide(ht.linalg.eigvalsh(x))):
        assert_within_rounding(found, np.linalg.eigvalsh(a), dtype, values[:, -1])


def awkward(a):
    """Makes the first matrices zero, of rank one, with equal singular values, huge and tiny."""
    a, limits = a.copy(), np.finfo(a.dtype)
    a[0], a[1], a[2] = 0, a[1, :, :1] * a[1, :1], np.eye(*a.shape[1:])
    a[3:4] *= limits.max**0.8
    a[4:5] *= limits.tiny**0.7
    return a


@pytest.mark.parametrize("shape", OBLONGS)
@pytest.mark.parametrize("full", [False, True])
def test_orthogonal_factors(shape, full, dtype, quick_queue):
    a = random(dtype, *shape)
    a = awkward(a) if max(shape[1:]) <= 40 else a
    x, rank = uploaded(a, quick_queue), min(shape[1:])
    mode = "complete" if full else "reduced"
    q, r = map(wide, ht.linalg.qr(x, mode=mode))
    expected = np.linalg.qr(a, mode)
    assert (q.shape, r.shape) == (expected.Q.shape, expected.R.shape)
    assert_orthonormal(q, dtype)
    assert not np.tril(r, -1).any()
    assert_within_rounding(q @ r, a, dtype, largest(a))
    np.testing.assert_array_equal(np.sign(r[5:, 0, 0].real), np.sign(expected.R[5:, 0, 0].real))

    u, s, vh = map(wide, ht.linalg.svd(x, full_matrices=full))
    assert (u.shape[-1], vh.shape[-2]) == (shape[1:] if full else (rank, rank))
    assert_orthonormal(u, dtype)
    assert_orthonormal(vh.mT, dtype)
    # LAPACK stops iterating at about a hundred rounding errors.
    assert_within_rounding(u[..., :rank] * s[:, None] @ vh[:, :rank], a, dtype, 4 * s[:, 0])
    for found in (s, wide(ht.linalg.svdvals(x))):
        assert_within_rounding(found, np.linalg.svdvals(a), dtype, 2 * s[:, 0])


@pytest.mark.parametrize(("count", "side"), [(1101, 3), (5, 130)])
def test_one_bad_matrix_fails_the_stack(count, side, quick_queue):
    def spoiled(value):
        a = np.tile(np.eye(side, dtype="f4"), (count, 1, 1))
        a[-1, 1, 1] = value
        return ht.asarray(a, sycl_queue=quick_queue)

    for function, value, message in [
        (ht.linalg.inv, 0, "singular"),
        (ht.linalg.cholesky, -1, "positive definite"),
        (ht.linalg.eigvalsh, np.nan, "finite"),
        (ht.linalg.svdvals, np.inf, "finite"),
    ]:
        with pytest.raises(ht.linalg.LinAlgError, match=message):
            function(spoiled(value))
    np.testing.assert_array_equal(ht.asnumpy(ht.linalg.det(spoiled(0))), [1] * (count - 1) + [0])
    assert np.isnan(ht.asnumpy(ht.linalg.inv(spoiled(np.nan)))).any((1, 2)).sum() == 1


@pytest.mark.parametrize("repeats", [1, 40])
def test_a_determinant_overflows_only_at_the_end(repeats, dtype, quick_queue):
    huge = 2.0 ** (np.finfo(dtype).maxexp - 20)
    factors = np.repeat([huge, 1 / huge], 2 * repeats)
    diagonals = np.array([factors, factors[::-1], np.full_like(factors, huge)], dtype)
    diagonals[1, 0] *= -1
    x = ht.asarray(diagonals[:, None] * np.eye(4 * repeats, dtype=dtype), sycl_queue=quick_queue)
    np.testing.assert_array_equal(ht.asnumpy(ht.linalg.det(x)), [1, -1, np.inf])
    signs, logarithms = map(ht.asnumpy, ht.linalg.slogdet(x))
    np.testing.assert_array_equal(signs, [1, -1, 1])
    np.testing.assert_allclose(logarithms, [0, 0, 4 * repeats * np.log(huge)], 1e-6, 1e-5)


@pytest.mark.parametrize("shape", [(20_011, 3), (2, 9001), (1203, 33)])
def test_singular_values_of_a_thin_matrix_come_from_its_blocks(shape, dtype, quick_queue):
    a = random(dtype, *shape)
    found, expected = wide(ht.linalg.svdvals(uploaded(a, quick_queue))), np.linalg.svdvals(a)
    assert_within_rounding(found[None], expected, dtype, 2 * expected[0])


@pytest.mark.parametrize("shape", [(70, 3, 3), (70, 2, 4), (70, 9, 4)])
def test_pseudo_inverses(shape, dtype, quick_queue):
    a = awkward(random(dtype, *shape))
    expected = np.linalg.pinv(a, rtol=1e-4)
    found = wide(ht.linalg.pinv(uploaded(a, quick_queue), rtol=1e-4))
    assert_within_rounding(
        found, expected, dtype, 4 * largest(a) * largest(expected) * largest(expected)
    )


def test_cross_products(dtype, quick_queue):
    a, b = np.round(8 * random(dtype, 2, 1101, 3)), np.round(8 * random(dtype, 1101, 3))
    x, y = uploaded(a, quick_queue), uploaded(b, quick_queue)
    for first, second in [
        (np.s_[...], np.s_[...]),
        (np.s_[0, 0], np.s_[...]),
        (np.s_[1], np.s_[5]),
    ]:
        found = ht.asnumpy(ht.linalg.cross(x[first], y[second]))
        np.testing.assert_array_equal(found, np.cross(a[first], b[second]), strict=True)


@pytest.mark.parametrize("shape", [(150, 150), (300, 70), (5000, 5)])
@pytest.mark.parametrize("rank", [3, None])
def test_svd_of_one_matrix(shape, rank, dtype, quick_queue):
    a = random(dtype, *shape)
    a = a if rank is None else a[:, :rank] @ a[:rank]
    for full in [False, True][: 1 + (len(a) < 1000)]:
        u, s, vh = (
            wide(x)[None] for x in ht.linalg.svd(uploaded(a, quick_queue), full_matrices=full)
        )
        assert_orthonormal(u, dtype)
        assert_orthonormal(vh.mT, dtype)
        assert_within_rounding(u[..., : shape[1]] * s @ vh, a, dtype, s[0, 0] / 8)
        assert_within_rounding(s, np.linalg.svdvals(a), dtype, s[0, 0])


@pytest.mark.parametrize(("count", "side"), [(5, 9), (1101, 3)])
def test_teams_share_a_matrix(count, side, quick_queue):
    """Only a GPU has teams. This is short enough for Level Zero's test driver to run."""
    a = random(np.dtype("f4"), count, side, side)
    x = ht.asarray(a, sycl_queue=quick_queue)
    inverses = wide(ht.linalg.inv(x))
    assert_within_rounding(a @ inverses, np.eye(side), a.dtype, largest(a) * largest(inverses))
    values, vectors = map(wide, ht.linalg.eigh(x + x.mT))
    assert_within_rounding(
        vectors * values[:, None] @ vectors.mT, a + a.mT, a.dtype, 2 * largest(a)
    )
    u, s, vh = map(wide, ht.linalg.svd(x))
    assert_within_rounding(u * s[:, None] @ vh, a, a.dtype, 4 * s[:, 0])


@pytest.mark.never_sampled
def test_a_stack_of_small_matrices_needs_no_library(quick_queue):
    x = ht.asarray(random(np.dtype("f4"), 50, 3, 3), sycl_queue=quick_queue)
    with hetra.profile() as profile:
        ht.linalg.inv(x)
    names = [record.name for record in profile.records]
    assert "small matrices (float32)" in names
    assert "decomposition" not in names
