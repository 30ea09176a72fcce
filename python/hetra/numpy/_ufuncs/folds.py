"""The methods of a ufunc that fold an array: `reduce` and `accumulate`, and `outer`."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array, check_out
from hetra.numpy._base.dispatch import Owner, owner_of
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import StaysInNumPy, element_type, is_numeric
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, DType, DTypeLike, Result
from hetra.numpy._statistics.reducing import (
    as_rows,
    finish,
    is_set,
    mask_of,
    reduced_axes,
    reduced_shape,
)
from hetra.numpy._ufuncs.ufunc import ufunc

# The primitives that convert each element as they read it.
_TYPED_REDUCTIONS: dict[str, Callable[..., Any]] = {
    "add": _core.sum,
    "hypot": _core.reduce_hypot,
    "logaddexp": _core.logsumexp,
    "multiply": _core.prod,
}
_REDUCTIONS: dict[str, Callable[..., Any]] = {
    "fmax": _core.nanmax,
    "fmin": _core.nanmin,
    "logical_and": _core.all,
    "logical_or": _core.any,
    "maximum": _core.max,
    "minimum": _core.min,
}
# The primitives that choose NumPy's type by themselves, which saves a small call half its time.
_BARE_REDUCTIONS: dict[str, Callable[..., Any]] = _REDUCTIONS | {
    "add": lambda x, axes, keepdims, out: _core.sum(x, axes, keepdims, out, None),
    "multiply": lambda x, axes, keepdims, out: _core.prod(x, axes, keepdims, out, None),
}
_SCANS: dict[str, Callable[..., Any]] = {
    "add": _core.cumulative_sum,
    "logaddexp": _core.cumulative_logsumexp,
    "maximum": _core.cumulative_max,
    "minimum": _core.cumulative_min,
    "multiply": _core.cumulative_prod,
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


@functools.cache
def _loop_type(theirs: np.ufunc, given: DType, wanted: DType | None, out: DType | None) -> DType:
    if not all(one is None or is_numeric(one) for one in (wanted, out)):
        raise StaysInNumPy
    types: tuple[DType, ...] = theirs.resolve_dtypes(
        (out, given, None), signature=(wanted, None, None), casting="unsafe", reduction=True
    )
    return types[0]


def fold_type(op: ufunc, x: ndarray, dtype: DTypeLike, out: Any) -> DType:
    """Return the type in which NumPy would fold `x`."""
    wanted = None if dtype is None else np.dtype(dtype)
    return element_type(_loop_type(op._theirs, x.dtype, wanted, getattr(out, "dtype", None)))


def _identity(op: ufunc, dtype: DType) -> Any:
    """Return a Python number that `dtype` holds: for `bitwise_and` and uint8, 255."""
    return np.asarray(op.identity).astype(dtype).item()


def _readable_as(x: ndarray, dtype: DType) -> ndarray:
    """A primitive converts as it reads, but does not drop an imaginary part."""
    return x if x.dtype.kind != "c" or dtype.kind == "c" else as_array(x, dtype)


def _fold_in_halves(op: ufunc, x: ndarray) -> ndarray:
    while len(x) > 1:
        half = len(x) // 2
        folded = op(x[:half], x[-half:])
        if len(x) % 2:
            op(folded[:1], x[half : half + 1], out=folded[:1])
        x = folded
    # Even one element alone goes through the ufunc: the gcd of -4 is 4.
    return as_array(x[0].copy() if op.identity is None else op(_identity(op, x.dtype), x[0]))


def _fold_in_order(op: ufunc, x: ndarray, first: ndarray | None, where: Any) -> ndarray:
    total = native.adopted(_core.empty(x.shape[1:], native.options(x.dtype, "C")), None)
    total[...] = x[0, ...] if first is None else first
    rest = x[1:] if first is None else x
    if op.__name__ == "subtract" and where is True:
        return as_array(total - primitives.sum(rest, axis=0, dtype=x.dtype))
    for i in range(len(rest)):
        op(total, rest[i, ...], out=total, where=where is True or where[i, ...], casting="unsafe")
    return total  # type: ignore[no-any-return]


def _fold_freely(
    op: ufunc, x: ndarray, axes: tuple[int, ...], dtype: DType, keepdims: bool
) -> ndarray:
    """Fold axes that are not empty, with a ufunc that is reorderable."""
    result: ndarray
    if primitive := _TYPED_REDUCTIONS.get(op.__name__):
        source = _readable_as(x, dtype)
        result = native.adopted(primitive(source, axes, keepdims, None, dtype), None)
    elif primitive := _REDUCTIONS.get(op.__name__):
        source = x if dtype.kind == "b" and "logical" in op.__name__ else as_array(x, dtype)
        result = native.adopted(primitive(source, axes, keepdims, None), None)
    else:
        rows = as_rows(as_array(x, dtype), axes)
        result = as_array(_fold_in_halves(op, rows).reshape(reduced_shape(x, axes, keepdims)))
    return result


def fold(
    op: ufunc,
    x: ndarray,
    axes: tuple[int, ...],
    dtype: DType,
    keepdims: bool,
    *,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> ndarray:
    """Like `reduce`, for arguments that are checked and converted. The result is an array."""
    if x.size and where is True and initial is NO_VALUE and is_reorderable(op):
        return _fold_freely(op, x, axes, dtype, keepdims)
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
    shape = reduced_shape(x, axes, keepdims)
    if any(x.shape[axis] == 0 for axis in axes):
        if neutral is None:
            raise ValueError(
                f"zero-size array to reduction operation {op.__name__} which has no identity"
            )
        return as_array(hnp.full(shape, neutral if first is None else first, dtype))
    if not is_reorderable(op):
        rows, mask = as_rows(as_array(x, dtype), axes), where is True or as_rows(where, axes)
        return as_array(_fold_in_order(op, rows, first, mask).reshape(shape))
    if where is not True:
        x = primitives.where(where, as_array(x, dtype), neutral)
    result = _fold_freely(op, x, axes, dtype, keepdims)
    return result if first is None else as_array(op(first, result))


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
    is_bare = dtype is out is None and initial is NO_VALUE and (where is True or where is NO_VALUE)
    primitive = _BARE_REDUCTIONS.get(op.__name__)
    if primitive and is_bare and type(array) is ndarray and array.ndim and array.size:
        totals = primitive(array, reduced_axes(array, axis), is_set(keepdims), None)
        return native.as_result(totals)
    if owner_of([type(array)], "__array_ufunc__") is Owner.OVERRIDE:
        # `sum` and its kin are the ufunc's method, which a subclass may have taken over.
        options = {"keepdims": keepdims, "initial": initial, "where": where}
        given = {name: value for name, value in options.items() if value is not NO_VALUE}
        return op.reduce(array, axis=axis, dtype=dtype, out=out, **given)
    check_binary(op, "reduce")
    source, target = as_any_array(array), None if out is None else only_out(out)
    x = as_array(source)
    axes = () if x.ndim == 0 and axis in (0, -1) else reduced_axes(x, axis)
    if len(axes) > 1 and not is_reorderable(op):
        raise ValueError(
            f"reduction operation '{op.__name__}' is not reorderable, so at most one axis may be "
            "specified"
        )
    loop_type = fold_type(op, x, dtype, target)
    result = fold(op, x, axes, loop_type, is_set(keepdims), initial=initial, where=mask_of(where))
    return finish(result, source, target, keeps_array=out is ...)


def _scan_in_pairs(op: ufunc, x: ndarray) -> ndarray:
    """Scan the first axis in about two operations for each element."""
    result: ndarray = x.copy()
    if len(x) > 1:
        result[1::2] = odd = _scan_in_pairs(op, op(x[:-1:2], x[1::2]))
        op(odd[: (len(x) - 1) // 2], x[2::2], out=result[2::2])
    return result


def scan(op: ufunc, x: ndarray, axis: int, dtype: DType, include_initial: bool = False) -> ndarray:
    """Like `accumulate`, for checked arguments. Only a primitive can put the identity first."""
    if primitive := _SCANS.get(op.__name__):
        totals = primitive(_readable_as(x, dtype), axis, dtype, include_initial, None)
        return native.adopted(totals, None)  # type: ignore[no-any-return]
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
    return finish(scan(op, x, axes[0], loop_type), source, target)


def outer(op: ufunc, a: ArrayLike, b: ArrayLike, /, **options: Any) -> Result:
    """Answer `op.outer`."""
    if op.signature is not None:
        raise TypeError("method outer is not allowed in ufunc with non-trivial signature")
    if op.nin != 2:
        raise ValueError("outer product only supported for binary functions")
    a, b = as_any_array(a), as_any_array(b)
    return op(a[(..., *(None,) * b.ndim)], b, **options)
