"""The methods of a ufunc that fold an array: `reduce` and `accumulate`, and `outer`."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from hetra import _core
from hetra.numpy import _native
from hetra.numpy._arguments import as_any_array, as_array, check_out, deliver
from hetra.numpy._ndarray import ndarray
from hetra.numpy._primitives import primitives
from hetra.numpy._types import StaysInNumPy, element_type, is_numeric
from hetra.numpy._typing import NO_VALUE, ArrayLike, Axes, DType, DTypeLike, Result
from hetra.numpy._ufunc import as_mask, ufunc

# The primitives that convert each element as they read it, and those that do not.
_TYPED_REDUCTIONS = {
    "add": "sum",
    "hypot": "reduce_hypot",
    "logaddexp": "logsumexp",
    "multiply": "prod",
}
_REDUCTIONS = {
    "fmax": "nanmax",
    "fmin": "nanmin",
    "logical_and": "all",
    "logical_or": "any",
    "maximum": "max",
    "minimum": "min",
}
_SCANS = {
    "add": "cumulative_sum",
    "logaddexp": "cumulative_logsumexp",
    "multiply": "cumulative_prod",
}


def is_reorderable(op: ufunc) -> bool:
    """Return whether a fold may take the elements in any order and grouping."""
    return op.identity is not None or op.__name__ in _REDUCTIONS


def check_binary(op: ufunc, method: str) -> None:
    """Raise unless the ufunc can fold."""
    if op.signature is not None:
        raise RuntimeError(f"Reduction not defined on ufunc with signature {op.signature}")
    if op.nin != 2:
        raise ValueError(f"{method} only supported for binary functions")
    if op.nout != 1:
        raise ValueError(f"{method} only supported for functions returning a single value")


def only_out(out: Any) -> Any:
    """Return the array in an `out` argument, or None."""
    if isinstance(out, tuple):
        if len(out) != 1:
            raise ValueError("The 'out' tuple must have exactly one entry per ufunc output")
        return out[0]
    return None if out is ... else out


def fold_type(op: ufunc, x: ndarray, dtype: DTypeLike, out: Any) -> DType:
    """Return the type in which NumPy would fold `x`."""
    given = (getattr(out, "dtype", None), x.dtype, None)
    if not all(is_numeric(np.dtype(one)) for one in (dtype, given[0])):
        raise StaysInNumPy
    types = op.resolve_dtypes(
        given, signature=(dtype, None, None), casting="unsafe", reduction=True
    )
    return element_type(types[0])


def _identity(op: ufunc, dtype: DType) -> ndarray:
    return as_array(np.asarray(op.identity).astype(dtype))


def _fold_in_halves(op: ufunc, x: ndarray) -> ndarray:
    while len(x) > 1:
        half = len(x) // 2
        folded = op(x[:half], x[-half:])
        if len(x) % 2:
            op(folded[:1], x[half : half + 1], out=folded[:1])
        x = folded
    return x[0, ...].copy()


def _fold_in_order(op: ufunc, x: ndarray, first: ndarray | None, where: Any) -> ndarray:
    total = _native.adopted(_core.empty(x.shape[1:], _native.options(x.dtype, "C")), None)
    total[...] = x[0, ...] if first is None else first
    rest = x[1:] if first is None else x
    if op.__name__ == "subtract" and where is True:
        return as_array(total - primitives.sum(rest, axis=0, dtype=x.dtype))
    for i in range(len(rest)):
        op(total, rest[i, ...], out=total, where=where is True or where[i, ...], casting="unsafe")
    return total  # type: ignore[no-any-return]


def _fold(op: ufunc, x: ndarray, axes: tuple[int, ...], dtype: DType) -> ndarray:
    """Fold axes that are not empty, with a ufunc that is reorderable."""
    if name := _TYPED_REDUCTIONS.get(op.__name__):
        source = x if x.dtype.kind != "c" or dtype.kind == "c" else as_array(x, dtype)
        return as_array(getattr(primitives, name)(source, axis=axes, dtype=dtype))
    if name := _REDUCTIONS.get(op.__name__):
        source = x if op.__name__.startswith("logical") else as_array(x, dtype)
        return as_array(getattr(primitives, name)(source, axis=axes))
    moved = primitives.moveaxis(as_array(x, dtype), axes, tuple(range(len(axes))))
    count = math.prod(moved.shape[: len(axes)])
    return _fold_in_halves(op, moved.reshape(count, *moved.shape[len(axes) :]))


def _reduced(
    op: ufunc, x: ndarray, axes: tuple[int, ...], dtype: DType, initial: Any, where: Any
) -> ndarray:
    first = None if initial is NO_VALUE or initial is None else as_array(initial, dtype)
    if first is not None and first.ndim:
        raise ValueError("setting an array element with a sequence: initial must be one number")
    neutral = first if op.identity is None or initial is None else _identity(op, dtype)
    if where is not True:
        if neutral is None:
            raise ValueError(
                f"reduction operation '{op.__name__}' does not have an identity, so to use a where "
                "mask one has to specify 'initial'"
            )
        where = primitives.broadcast_to(where, x.shape)
    if any(x.shape[axis] == 0 for axis in axes):
        if neutral is None:
            raise ValueError(
                f"zero-size array to reduction operation {op.__name__} which has no identity"
            )
        shape = [extent for axis, extent in enumerate(x.shape) if axis not in axes]
        return as_array(primitives.broadcast_to(neutral if first is None else first, shape)).copy()
    if not is_reorderable(op):
        lead = (lambda a: primitives.moveaxis(a, axes, 0)) if axes else (lambda a: a[None])
        return _fold_in_order(op, lead(as_array(x, dtype)), first, where is True or lead(where))
    if where is not True:
        x = primitives.where(where, as_array(x, dtype), neutral)
    result = _fold(op, x, axes, dtype)
    return result if first is None else as_array(op(first, result))


def _finish(result: ndarray, source: ndarray, out: Any, keeps_array: bool = False) -> Result:
    if out is not None:
        return deliver(result, out, "unsafe")
    is_element = result.ndim == 0 and not keeps_array
    if type(source) is not ndarray:
        return source.__array_wrap__(result, None, is_element)
    return _native.as_result(result) if is_element else result


def reduce(
    op: ufunc,
    /,
    array: ArrayLike,
    axis: Axes = 0,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Result:
    """Answer `op.reduce`."""
    check_binary(op, "reduce")
    source, target = as_any_array(array), only_out(out)
    x = as_array(source)
    if axis is None or (x.ndim == 0 and axis in (0, -1)):
        axes = tuple(range(x.ndim))
    else:
        listed = axis if isinstance(axis, tuple) else (axis,)
        if any(isinstance(one, bool) for one in listed):
            raise TypeError("an integer is required for the axis, not a bool")
        axes = tuple(normalize_axis_index(one, x.ndim) for one in listed)  # type: ignore[arg-type]
        if len(set(axes)) != len(axes):
            raise ValueError("duplicate value in 'axis'")
    if len(axes) > 1 and not is_reorderable(op):
        raise ValueError(
            f"reduction operation '{op.__name__}' is not reorderable, so at most one axis may be "
            "specified"
        )
    result = _reduced(op, x, axes, fold_type(op, x, dtype, target), initial, as_mask(where))
    if keepdims and keepdims is not NO_VALUE:
        result = result.reshape([1 if i in axes else n for i, n in enumerate(x.shape)])
    return _finish(result, source, target, out is ...)


def _scan_in_pairs(op: ufunc, x: ndarray) -> ndarray:
    """Scan the first axis in about two operations for each element."""
    result = x.copy()
    if len(x) > 1:
        result[1::2] = odd = _scan_in_pairs(op, op(x[:-1:2], x[1::2]))
        op(odd[: (len(x) - 1) // 2], x[2::2], out=result[2::2])
    return result


def _scan(op: ufunc, x: ndarray, axis: int, dtype: DType) -> ndarray:
    if (name := _SCANS.get(op.__name__)) and (x.dtype.kind != "c" or dtype.kind == "c"):
        return as_array(getattr(primitives, name)(x, axis=axis, dtype=dtype))
    rows = primitives.moveaxis(as_array(x, dtype), axis, 0)
    if is_reorderable(op):
        rows = _scan_in_pairs(op, rows)
    elif op.__name__ == "subtract":
        rows = primitives.cumulative_sum(
            primitives.concat([rows[:1], -rows[1:]]), axis=0, dtype=dtype
        )
    else:
        rows = rows.copy()
        for i in range(1, len(rows)):
            op(rows[i - 1, ...], rows[i, ...], out=rows[i, ...], casting="unsafe")
    return as_array(primitives.moveaxis(rows, 0, axis))


def accumulate(
    op: ufunc, /, array: ArrayLike, axis: Axes = 0, dtype: DTypeLike = None, out: Any = None
) -> Result:
    """Answer `op.accumulate`."""
    check_binary(op, "accumulate")
    source, target = as_any_array(array), only_out(out)
    x = as_array(source)
    if x.ndim == 0:
        raise TypeError("cannot accumulate on a scalar; give it an axis")
    axes = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
    if len(axes) != 1:
        raise ValueError("accumulate does not allow multiple axes")
    loop_type = fold_type(op, x, dtype, target)
    if target is not None:
        check_out(target, x.shape, loop_type, "unsafe")
    return _finish(_scan(op, x, axes[0], loop_type), source, target)


def outer(op: ufunc, a: ArrayLike, b: ArrayLike, /, **options: Any) -> Result:
    """Answer `op.outer`."""
    if op.signature is not None:
        raise TypeError("method outer is not allowed in ufunc with non-trivial signature")
    if op.nin != 2:
        raise ValueError("outer product only supported for binary functions")
    a, b = as_any_array(a), as_any_array(b)
    return op(a[(..., *(None,) * b.ndim)], b, **options)
