"""Linear algebra on stacks of matrices, which are the last two axes.

Decompositions take floating-point types. Those that can fail wait for the queue, and raise
LinAlgError.
"""

from typing import Literal, NamedTuple

from numpy.linalg import LinAlgError

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._manipulation import matrix_transpose
from hetra.tensor._products import matmul, tensordot, vecdot
from hetra.tensor._typing import Axes, DTypeLike

__all__ = [
    "LinAlgError",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class EigResult(NamedTuple):
    """What `eig` and `eigh` give. The vectors are columns."""

    eigenvalues: usm_ndarray
    eigenvectors: usm_ndarray


class QRResult(NamedTuple):
    """What `qr` gives."""

    Q: usm_ndarray
    R: usm_ndarray


class SlogdetResult(NamedTuple):
    """What `slogdet` gives."""

    sign: usm_ndarray
    logabsdet: usm_ndarray


class SVDResult(NamedTuple):
    """What `svd` gives."""

    U: usm_ndarray
    S: usm_ndarray
    Vh: usm_ndarray


@fill_doc
def cholesky(x: usm_ndarray, /, *, upper: bool = False) -> usm_ndarray:
    """Return the Cholesky factor of a Hermitian positive definite matrix.

    Parameters
    ----------
    {square_matrices}
    upper
        Whether to return the upper factor, and read the upper triangle, instead of the lower.

    Returns
    -------
    usm_ndarray
        The lower triangular `L` for which `L @ conj(L.mT)` is `x`, or its conjugate transpose.

    Raises
    ------
    LinAlgError
        If a matrix is not square, or not positive definite.
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.cholesky(ht.asarray([[4.0, 2.0], [2.0, 10.0]])))
    [[2. 0.]
     [1. 3.]]
    """
    return _core.cholesky(x, upper)


@fill_doc
def qr(x: usm_ndarray, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Return a factor with orthonormal columns, and an upper triangular one.

    Parameters
    ----------
    {matrices}
    mode
        For an m by n matrix, "reduced" gives `Q` only `min(m, n)` columns, and "complete" gives it
        m.

    Returns
    -------
    QRResult
        A named tuple of `Q` and `R`, for which `Q @ R` is `x`.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes, or `mode` is unknown.
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
    >>> q, r = ht.linalg.qr(x)
    >>> q.shape, r.shape, bool(ht.allclose(q @ r, x))
    ((3, 2), (2, 2), True)
    """
    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode must be 'reduced' or 'complete', not {mode!r}")
    return QRResult(*_core.qr(x, mode == "complete"))


@fill_doc
def svd(x: usm_ndarray, /, *, full_matrices: bool = True) -> SVDResult:
    """Return the singular value decomposition.

    Parameters
    ----------
    {matrices}
    full_matrices
        Whether `U` and `Vh` are square. If not, they have only as many columns and rows as there
        are singular values.

    Returns
    -------
    SVDResult
        A named tuple of the left vectors `U` in columns, the real values `S` with the largest
        first, and the conjugated right vectors `Vh` in rows.

    Raises
    ------
    {not_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
    >>> u, s, vh = ht.linalg.svd(x, full_matrices=False)
    >>> u.shape, s.shape, bool(ht.allclose((u * s) @ vh, x))
    ((3, 2), (2,), True)
    """
    return SVDResult(*_core.svd(x, full_matrices))


@fill_doc
def svdvals(x: usm_ndarray, /) -> usm_ndarray:
    """Return the singular values, the largest first.

    Parameters
    ----------
    {matrices}

    Returns
    -------
    usm_ndarray
        A real array, with as many values for each matrix as its shorter side is long.

    Raises
    ------
    {not_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.svdvals(ht.asarray([[0.0, 2.0], [-3.0, 0.0]])).round(4))
    [3. 2.]
    """
    return _core.svdvals(x)


@fill_doc
def eigh(x: usm_ndarray, /) -> EigResult:
    """Return the eigenvalues and eigenvectors of a Hermitian matrix, from its lower triangle.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    EigResult
        A named tuple of the real `eigenvalues` in ascending order, and the `eigenvectors` in
        columns. The sign of a vector may differ between devices.

    Raises
    ------
    {not_square_or_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[2.0, 1.0], [1.0, 2.0]])
    >>> values, vectors = ht.linalg.eigh(x)
    >>> print(values.round(4), ht.allclose(x @ vectors, vectors * values))
    [1. 3.] True
    """
    return EigResult(*_core.eigh(x))


@fill_doc
def eigvalsh(x: usm_ndarray, /) -> usm_ndarray:
    """Return the eigenvalues of a Hermitian matrix, from its lower triangle.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    usm_ndarray
        A real array, in ascending order.

    Raises
    ------
    {not_square_or_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.eigvalsh(ht.asarray([[2.0, 1.0], [1.0, 2.0]])).round(4))
    [1. 3.]
    """
    return _core.eigvalsh(x)


@fill_doc
def eig(x: usm_ndarray, /) -> EigResult:
    """Return the eigenvalues and eigenvectors of any square matrix.

    They are found on the host, whatever the device. For a Hermitian matrix use `eigh`.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    EigResult
        A named tuple of the `eigenvalues` in no set order, and the `eigenvectors` in columns.
        Unlike NumPy's, they are always complex.

    Raises
    ------
    {not_square_or_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> rotation = ht.asarray([[0.0, -1.0], [1.0, 0.0]])
    >>> values, vectors = ht.linalg.eig(rotation)
    >>> print(ht.sort(values.imag), ht.allclose(rotation @ vectors, vectors * values))
    [-1.  1.] True
    """
    return EigResult(*_core.eig(x))


@fill_doc
def eigvals(x: usm_ndarray, /) -> usm_ndarray:
    """Return the eigenvalues of any square matrix, which are found on the host.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    usm_ndarray
        A complex array, in no set order.

    Raises
    ------
    {not_square_or_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.sort(ht.linalg.eigvals(ht.asarray([[3.0, 5.0], [0.0, 2.0]]))))
    [2.+0.j 3.+0.j]
    """
    return _core.eigvals(x)


@fill_doc
def det(x: usm_ndarray, /) -> usm_ndarray:
    """Return the determinant. Where that may overflow, use `slogdet`.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    usm_ndarray
        An array without the last two axes.

    Raises
    ------
    {not_square}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.det(ht.asarray([[1.0, 2.0], [3.0, 4.0]])).round(4))
    -2.
    """
    return _core.det(x)


@fill_doc
def slogdet(x: usm_ndarray, /) -> SlogdetResult:
    """Return the determinant's sign, and the logarithm of its magnitude.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    SlogdetResult
        A named tuple of `sign` and `logabsdet`. A singular matrix gives 0 and minus infinity, and a
        complex one a sign of magnitude 1.

    Raises
    ------
    {not_square}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> sign, logarithm = ht.linalg.slogdet(ht.asarray([[0.0, 1.0], [ht.e, 0.0]]))
    >>> print(sign, logarithm.round(4))
    -1. 1.
    """
    return SlogdetResult(*_core.slogdet(x))


@fill_doc
def solve(x1: usm_ndarray, x2: usm_ndarray, /) -> usm_ndarray:
    """Return the `x` for which `x1 @ x == x2`.

    Parameters
    ----------
    x1
        A square floating-point matrix, or a stack of them.
    x2
        One vector, or a matrix with a right-hand side in each column, or a stack of such matrices.
        The stacks broadcast.

    Returns
    -------
    usm_ndarray
        A solution for each right-hand side, laid out as in `x2`.

    Raises
    ------
    LinAlgError
        If a matrix is singular or not square.
    ValueError
        If `x2` has not as many rows as `x1`.
    {integers}
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> matrix = ht.asarray([[3.0, 1.0], [1.0, 2.0]])
    >>> print(ht.linalg.solve(matrix, ht.asarray([9.0, 8.0])).round(4))
    [2. 3.]
    """
    return _core.solve(x1, x2)


@fill_doc
def inv(x: usm_ndarray, /) -> usm_ndarray:
    """Return the inverse. To multiply by it, `solve` is quicker and more accurate.

    Parameters
    ----------
    {square_matrices}

    Returns
    -------
    usm_ndarray
        An array with the shape and type of `x`.

    Raises
    ------
    LinAlgError
        If a matrix is singular or not square.
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.inv(ht.asarray([[1.0, 2.0], [3.0, 4.0]])).round(4))
    [[-2.   1. ]
     [ 1.5 -0.5]]
    """
    return _core.inv(x)


@fill_doc
def pinv(x: usm_ndarray, /, *, rtol: float | usm_ndarray | None = None) -> usm_ndarray:
    """Return the pseudo-inverse, whose product with a vector is the least-squares solution.

    Parameters
    ----------
    {matrices}
    {rtol}

    Returns
    -------
    usm_ndarray
        An array with the shape of `x.mT`.

    Raises
    ------
    {not_finite}
    {integers}

    Examples
    --------
    The line through three points, as its intercept and its slope:

    >>> import hetra.tensor as ht
    >>> design = ht.asarray([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> print((ht.linalg.pinv(design) @ ht.asarray([1.0, 3.0, 5.0])).round(4))
    [1. 2.]
    """
    return _core.pinv(x, rtol)


@fill_doc
def matrix_rank(x: usm_ndarray, /, *, rtol: float | usm_ndarray | None = None) -> usm_ndarray:
    """Return how many singular values do not count as zero.

    Parameters
    ----------
    {matrices}
    {rtol}

    Returns
    -------
    usm_ndarray
        An int64 array without the last two axes.

    Raises
    ------
    {not_finite}
    {integers}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1.0, 0.0], [0.0, 0.001]])
    >>> print(ht.linalg.matrix_rank(x), ht.linalg.matrix_rank(x, rtol=0.01))
    2 1
    """
    return _core.matrix_rank(x, rtol)


def matrix_power(x: usm_ndarray, n: int, /) -> usm_ndarray:
    """Return the product of `n` copies of a square matrix.

    Parameters
    ----------
    x
        A square matrix, or a stack of them. It may hold integers unless `n` is negative.
    n
        The exponent. 0 gives the identity, and a negative one takes powers of the inverse.

    Returns
    -------
    usm_ndarray
        An array with the shape and type of `x`.

    Raises
    ------
    LinAlgError
        If a matrix is not square, or is singular and `n` is negative.
    TypeError
        If `x` holds integers and `n` is negative.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.matrix_power(ht.asarray([[1, 1], [1, 0]]), 10))
    [[89 55]
     [55 34]]
    """
    return _core.matrix_power(x, n)


def diagonal(x: usm_ndarray, /, *, offset: int = 0) -> usm_ndarray:
    """Return a view of a diagonal of each matrix.

    Parameters
    ----------
    x
        A matrix, or a stack of them in the last two axes.
    offset
        The diagonal: 0 is the main one, and positive ones are above it.

    Returns
    -------
    usm_ndarray
        A view with one axis in place of the last two. Unlike NumPy's, it is writable.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> ht.linalg.diagonal(x)[...] = 0
    >>> print(x)
    [[0 2]
     [3 0]]
    """
    return _core.diagonal(x, offset)


@fill_doc
def trace(x: usm_ndarray, /, *, offset: int = 0, dtype: DTypeLike = None) -> usm_ndarray:
    """Return the sum of a diagonal of each matrix.

    Parameters
    ----------
    x
        A matrix, or a stack of them in the last two axes.
    offset
        The diagonal: 0 is the main one, and positive ones are above it.
    {sum_dtype}

    Returns
    -------
    usm_ndarray
        An array without the last two axes.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> print(ht.linalg.trace(x), ht.linalg.trace(x, offset=1))
    5 2
    """
    return _core.trace(x, offset, dtype)


@fill_doc
def outer(x1: usm_ndarray, x2: usm_ndarray, /) -> usm_ndarray:
    """Return the matrix of the products of two vectors' elements.

    Parameters
    ----------
    x1, x2
        The vectors.

    Returns
    -------
    usm_ndarray
        A matrix whose element `[i, j]` is `x1[i] * x2[j]`.

    Raises
    ------
    ValueError
        If either is not a vector.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.outer(ht.asarray([1, 10]), ht.asarray([1, 2, 3])))
    [[ 1  2  3]
     [10 20 30]]
    """
    return _core.outer(x1, x2)


@fill_doc
def cross(x1: usm_ndarray, x2: usm_ndarray, /, *, axis: int = -1) -> usm_ndarray:
    """Return the cross products of vectors of three elements.

    Parameters
    ----------
    x1, x2
        Arrays of length 3 along `axis`. Their other axes broadcast.
    axis
        The axis that holds the vectors. It must be negative, and counts from the end.

    Returns
    -------
    usm_ndarray
        An array with the products along `axis`.

    Raises
    ------
    ValueError
        If `axis` is not negative, or its length is not 3.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linalg.cross(ht.asarray([1, 0, 0]), ht.asarray([0, 1, 0])))
    [0 0 1]
    """
    return _core.cross(x1, x2, axis)


@fill_doc
def vector_norm(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2
) -> usm_ndarray:
    """Return `sum(abs(x) ** ord) ** (1 / ord)`, which by default is the Euclidean length.

    Parameters
    ----------
    x
        The array. The reduced axes together make one vector.
    {axis}
    {keepdims}
    ord
        Any number. `inf` and `-inf` give the greatest and the least magnitude, and 0 counts the
        elements that are not zero.

    Returns
    -------
    usm_ndarray
        A real floating-point array without the reduced axes.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([3.0, -4.0])
    >>> print(ht.linalg.vector_norm(x), ht.linalg.vector_norm(x, ord=1))
    5. 7.
    """
    return _core.vector_norm(x, axis, keepdims, ord)


@fill_doc
def matrix_norm(
    x: usm_ndarray, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro"
) -> usm_ndarray:
    """Return a norm of each matrix.

    Parameters
    ----------
    x
        A matrix, or a stack of them in the last two axes.
    {keepdims}
    ord
        "fro" is the root of the sum of squared magnitudes, and "nuc" the sum of the singular
        values. 1 is the greatest sum of magnitudes in a column, `inf` that in a row, and 2 the
        greatest singular value. Their negatives take the least instead.

    Returns
    -------
    usm_ndarray
        A real floating-point array without the last two axes.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes, or `ord` is none of these.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1.0, -2.0], [2.0, 4.0]])
    >>> print(ht.linalg.matrix_norm(x), ht.linalg.matrix_norm(x, ord=1))
    5. 6.
    """
    return _core.matrix_norm(x, keepdims, ord)
