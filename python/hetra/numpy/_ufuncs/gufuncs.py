"""The generalised ufuncs: products of the vectors and matrices along some axes of two stacks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import deliver
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import Result
from hetra.numpy._ufuncs.ufunc import ufunc

__all__ = ["matmul", "vecdot"]


def _last(count: int) -> tuple[int, ...]:
    return tuple(range(-count, 0))


def _core_axes(
    ranks: Sequence[int], axes: Sequence[Any] = (), axis: int | None = None, keepdims: bool = False
) -> list[tuple[int, ...]]:
    """Return where the core axes of the two inputs and the output are, given how many each has."""
    ranks = [*ranks[:2], 1 if keepdims else ranks[2]]
    usual = [_last(rank) if axis is None else (axis,) * rank for rank in ranks]
    given = [one if isinstance(one, tuple) else (one,) for one in axes]
    return given + usual[len(given) :]


class gufunc(ufunc):
    """A ufunc that contracts the last core axis of one input with the first of the other."""

    def __init__(
        self, theirs: Any, product: Callable[[ndarray, ndarray], ndarray], ranks: tuple[int, int]
    ) -> None:
        """`product` gets stacks whose core axes come last: at most `ranks` of them."""
        super().__init__(theirs, self._contract)
        self._product = product
        self._ranks = ranks

    def _call(self, /, *args: Any, out: Any = None, **options: Any) -> Result:
        if out is None and not options and self._are_plain(*args):
            return deliver(self._product(*args))
        if "where" in options:
            raise TypeError(f"{self.__name__}() got an unexpected keyword argument 'where'")
        (target,) = self._split(args, out)[1]
        return super()._call(*args, out=out, target=target, **options)

    def _are_plain(self, x1: Any = None, x2: Any = None, *outs: Any) -> bool:
        """Return whether these are arrays of one type whose core axes are all there, and match."""
        return (
            not outs
            and type(x1) is type(x2) is ndarray
            and x1.dtype == x2.dtype
            and x1.sycl_queue == x2.sycl_queue
            and x1.ndim >= self._ranks[0]
            and x2.ndim >= self._ranks[1]
            and x1.shape[-1] == x2.shape[-self._ranks[1]]
        )

    def _in_place(self, target: Any, other: Any) -> Result:
        if np.ndim(other) == 1:
            raise ValueError(
                "inplace matrix multiplication requires a second operand with at least two "
                "dimensions; write a = a @ b"
            )
        return super()._in_place(target, other)

    def _contract(self, x1: ndarray, x2: ndarray, target: Any, **core: Any) -> ndarray:
        """The kernel. `target` is the array, if any, that the result is for."""
        out_shape = getattr(target, "shape", None)
        if core or out_shape is not None or min(x1.ndim, x2.ndim) < 2:
            # With one element in each operand, NumPy checks the keywords and the numbers of axes.
            shapes = [x1.shape, x2.shape] + ([] if out_shape is None else [out_shape])
            self._theirs(*(np.zeros((1,) * len(shape)) for shape in shapes), **core)
        ranks = [min(self._ranks[0], x1.ndim), min(self._ranks[1], x2.ndim)]
        ranks.append(sum(ranks) - 2)
        axes1, axes2, out_axes = _core_axes(ranks, **core)
        if core:
            x1 = primitives.moveaxis(x1, axes1, _last(ranks[0]))
            x2 = primitives.moveaxis(x2, axes2, _last(ranks[1]))
        self._check_lengths("Input operand 1", x2.shape[-ranks[1]], x1.shape[-1])
        result = self._product(x1, x2)
        if core.get("keepdims"):
            result = result[..., None]
        if out_shape is not None:
            # Its other axes may broadcast the result, but the core axes must be the result's.
            for axis, own in zip(out_axes, _last(len(out_axes)), strict=True):
                self._check_lengths("Output operand 0", out_shape[axis], result.shape[own])
            result = result[(None,) * (len(out_shape) - result.ndim) + (...,)]
        return primitives.moveaxis(result, _last(len(out_axes)), out_axes) if core else result

    def _check_lengths(self, operand: str, length: int, wanted: int) -> None:
        if length != wanted:
            raise ValueError(
                f"{self.__name__}: {operand} has a mismatch in its core dimension, with gufunc "
                f"signature {self.signature} (size {length} is different from {wanted})"
            )


def _matmul(x1: ndarray, x2: ndarray) -> ndarray:
    return primitives.matmul(x1, x2, order="C")  # type: ignore[no-any-return]


def _matvec(matrices: ndarray, vectors: ndarray) -> ndarray:
    if vectors.ndim == 1:
        return _matmul(matrices, vectors)
    return _matmul(vectors[..., None, :], matrices.mT)[..., 0, :]


def _vecmat(vectors: ndarray, matrices: ndarray) -> ndarray:
    return _matvec(matrices.mT, vectors.conj() if vectors.dtype.kind == "c" else vectors)


matmul = gufunc(np.matmul, _matmul, (2, 2))
vecdot = gufunc(np.vecdot, primitives.vecdot, (1, 1))
if hasattr(np, "matvec"):  # Since NumPy 2.2.
    matvec = gufunc(np.matvec, _matvec, (2, 1))
    vecmat = gufunc(np.vecmat, _vecmat, (1, 2))
    __all__ += ["matvec", "vecmat"]
