"""What the functions share: checks of their matrices, and the precision that they work in."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from hetra._core import SyclDevice
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, convert
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, DType, Result


def as_matrices(a: ArrayLike) -> ndarray:
    """Return `a` as a matrix, or a stack of them."""
    x = as_any_array(a)
    if x.ndim < 2:
        raise LinAlgError(
            f"{x.ndim}-dimensional array given. Array must be at least two-dimensional"
        )
    return x


def as_square_matrices(a: ArrayLike) -> ndarray:
    """Return `a` as a square matrix, or a stack of them."""
    x = as_matrices(a)
    if x.shape[-2] != x.shape[-1]:
        raise LinAlgError(f"Last 2 dimensions of the array must be square, but it has {x.shape}")
    return x


def adjoint(x: ndarray) -> ndarray:
    """Return the conjugate transposes."""
    return x.mT.conj() if x.dtype.kind == "c" else x.mT


@functools.cache
def _precisions(dtypes: tuple[DType, ...], device: SyclDevice) -> tuple[DType, DType]:
    types = [dtype.char if dtype.kind in "fc" else "d" for dtype in dtypes]
    if "e" in types:
        raise TypeError("array type float16 is unsupported in linalg; convert it to float32")
    given = element_type(np.result_type(*types), device)
    return given, np.promote_types(given, "d") if device.has_aspect_fp64 else given


class Precision:
    """The types of a call. Like NumPy it works in double precision, if the device has that."""

    def __init__(self, *operands: ndarray) -> None:
        dtypes = tuple([x.dtype for x in operands])
        self.given, self.working = _precisions(dtypes, operands[0].sycl_device)

    def widen(self, x: ndarray) -> ndarray:
        """Return an operand in the working type."""
        return as_any_array(x, self.working)

    def narrow(self, x: ArrayLike) -> Result:
        """Return a real or complex result in the operands' precision, and in C's order."""
        dtype = None if self.given == self.working else "F" if x.dtype.kind == "c" else "f"
        is_ready = dtype is None and type(x) is ndarray and x.flags.c_contiguous
        result = x if is_ready else convert(x, dtype, order="C", subok=True)
        return result[()] if result.ndim == 0 else result


def attempt(failure: str, primitive: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a solver. Its error starts with `failure`, the phrase that programs know from NumPy."""
    try:
        return primitive(*args, **kwargs)
    except LinAlgError as error:
        raise LinAlgError(f"{failure}: {error}") from None
