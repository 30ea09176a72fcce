"""Products of vectors, matrices and tensors."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, check_out, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result

__all__ = ["cross", "dot", "inner", "kron", "outer", "tensordot", "vdot"]


def _sum_of_products(a: ndarray, b: ndarray, axis: int) -> ndarray:
    """Contract the last axis of `a` with this one of `b`. With no axes, a factor only scales."""
    if a.ndim == 0 or b.ndim == 0:
        product = primitives.multiply(a, b)
    elif a.shape[-1] == b.shape[axis] and b.ndim <= 2:
        product = primitives.matmul(a, b.T if axis == 1 else b, order="C")
    elif a.shape[-1] == b.shape[axis]:
        product = primitives.tensordot(a, b, axes=([-1], [axis]))
    else:
        shapes = " and ".join(str(x.shape).replace(" ", "") for x in (a, b))
        raise ValueError(
            f"shapes {shapes} not aligned: {a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[axis]} "
            f"(dim {axis})"
        )
    takes_class = type(a) is ndarray and type(b) is not ndarray
    return product.view(type(b)) if takes_class else product  # type: ignore[no-any-return]


@implements(np.dot)
def dot(a: ArrayLike, b: ArrayLike, out: Any = None) -> Result:
    x, y = as_any_array(a), as_any_array(b)
    product = _sum_of_products(x, y, max(y.ndim - 2, 0))
    if out is not None:
        check_out(out, product.shape, product.dtype, "unsafe")
        if out.dtype != product.dtype or not out.flags.c_contiguous:
            raise ValueError(
                f"output array is not acceptable: dot needs a C-contiguous one of {product.dtype}"
            )
    return deliver(product, out)


@implements(np.inner)
def inner(a: ArrayLike, b: ArrayLike, /) -> Result:
    x, y = as_any_array(a), as_any_array(b)
    return deliver(_sum_of_products(x, y, y.ndim - 1))


@implements(np.vdot)
def vdot(a: ArrayLike, b: ArrayLike, /) -> Result:
    x, y = as_array(a), as_array(b)
    if x.size != y.size:
        raise ValueError(f"vdot needs arrays of one size, not of shapes {x.shape} and {y.shape}")
    return deliver(primitives.vecdot(*(z if z.ndim == 1 else z.ravel() for z in (x, y))))


@implements(np.outer)
def outer(a: ArrayLike, b: ArrayLike, out: Any = None) -> Result:
    column, row = as_array(a).reshape(-1, 1), as_array(b).reshape(-1)
    return column * row if out is None else hnp.multiply(column, row, out=out)


def _summed_axes(x: ndarray, axes: Any) -> list[int]:
    listed = axes if isinstance(axes, Iterable) else [axes]
    chosen = [normalize_axis_index(operator.index(axis), x.ndim) for axis in listed]
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"duplicate axes are not allowed in tensordot, but it got {axes}")
    return chosen


@implements(np.tensordot)
def tensordot(a: ArrayLike, b: ArrayLike, axes: Any = 2) -> Result:
    x, y = as_array(a), as_array(b)
    of_x, of_y = axes if isinstance(axes, Iterable) else (range(-axes, 0), range(axes))
    of_x, of_y = _summed_axes(x, of_x), _summed_axes(y, of_y)
    if [x.shape[axis] for axis in of_x] != [y.shape[axis] for axis in of_y]:
        raise ValueError(
            f"shape-mismatch for sum: axes {of_x} of shape {x.shape} and axes {of_y} of shape "
            f"{y.shape} must pair up with equal lengths"
        )
    return primitives.tensordot(x, y, axes=(of_x, of_y))


@implements(np.kron)
def kron(a: ArrayLike, b: ArrayLike) -> Result:
    x, y = as_any_array(a), as_any_array(b)
    rank = max(x.ndim, y.ndim)
    blocks, each = ((1,) * (rank - z.ndim) + z.shape for z in (x, y))
    # Each axis of the result is a pair: which block, and where in it.
    spread_x = x.reshape([n for count in blocks for n in (count, 1)])
    spread_y = y.reshape([n for extent in each for n in (1, extent)])
    return (spread_x * spread_y).reshape(list(map(operator.mul, blocks, each)))


def _in_space(x: ndarray) -> ndarray:
    """Give vectors of the plane a third component of zero."""
    return x if x.shape[-1] == 3 else hnp.concatenate([x, hnp.zeros_like(x[..., :1])], -1)


@implements(np.cross)
def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> Result:
    x, y = as_array(a), as_array(b)
    if axis is not None:
        axisa = axisb = axisc = axis
    if axisa == axisb == axisc == -1 and x.shape[-1:] == y.shape[-1:] == (3,):
        return primitives.linalg.cross(x, y)
    if x.ndim == 0 or y.ndim == 0:
        raise ValueError("At least one array has zero dimension, but cross takes vectors")
    x = primitives.moveaxis(x, normalize_axis_index(axisa, x.ndim, "axisa"), -1)
    y = primitives.moveaxis(y, normalize_axis_index(axisb, y.ndim, "axisb"), -1)
    lengths = x.shape[-1], y.shape[-1]
    if lengths != (3, 3):  # NumPy refuses these, but before 2.5 it only warns of vectors of two.
        np.cross(np.broadcast_to(0, lengths[0]), np.broadcast_to(0, lengths[1]))
    product = primitives.linalg.cross(_in_space(x), _in_space(y))
    if lengths == (2, 2):
        return product[..., 2].copy()
    return primitives.moveaxis(product, -1, normalize_axis_index(axisc, product.ndim, "axisc"))
