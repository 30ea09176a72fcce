"""The named tuples that the decompositions give."""

from typing import NamedTuple

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.typing import Result


class EigResult(NamedTuple):
    """What `eig` gives. The vectors are columns."""

    eigenvalues: ndarray
    eigenvectors: ndarray


class EighResult(NamedTuple):
    """What `eigh` gives. The vectors are columns."""

    eigenvalues: ndarray
    eigenvectors: ndarray


class QRResult(NamedTuple):
    """What `qr` gives."""

    Q: ndarray
    R: ndarray


class SlogdetResult(NamedTuple):
    """What `slogdet` gives."""

    sign: Result
    logabsdet: Result


class SVDResult(NamedTuple):
    """What `svd` gives."""

    U: ndarray
    S: ndarray
    Vh: ndarray
