"""Functions that sort, and that find the positions of elements."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array, convert, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Result
from hetra.numpy._selection.taking import index_outside

__all__ = [
    "argpartition",
    "argsort",
    "argwhere",
    "flatnonzero",
    "lexsort",
    "nonzero",
    "partition",
    "searchsorted",
    "sort",
    "sort_complex",
]

# NumPy checks the options on this. None of them changes the result, as every sort is stable.
_NOTHING = np.empty(0)


def _along(x: ndarray, axis: int | None) -> tuple[ndarray, int]:
    if axis is None:
        return x.reshape(-1), 0
    return x, normalize_axis_index(axis, x.ndim)


def _with_an_axis(x: ndarray) -> ndarray:
    return x if x.ndim else x[None]


def _given(**options: Any) -> dict[str, Any]:
    """Return the options that have a value. An older NumPy does not know them all."""
    return {name: value for name, value in options.items() if value is not NO_VALUE}


def _is_descending(kind: Any, order: Any, stable: Any, descending: Any) -> bool:
    newer = _given(descending=descending)
    _NOTHING.sort(kind=kind, order=order, stable=stable, **newer)
    return bool(newer and descending)


def _laid_out_like(x: ndarray, result: ndarray) -> ndarray:
    return result if x.ndim == 1 else convert(result, order="F" if x.flags.fnc else "C", subok=True)


@implements(np.sort)
def sort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
    descending: bool | None = NO_VALUE,
) -> ndarray:
    x, axis = _along(as_any_array(a), axis)
    descending = _is_descending(kind, order, stable, descending)
    if descending and x.dtype.kind in "fc":  # NaN goes last in either direction.
        result = -primitives.sort(-x, axis=axis)
    else:
        result = primitives.sort(x, axis=axis, descending=descending)
    return _laid_out_like(x, result)


@implements(np.argsort)
def argsort(
    a: ArrayLike,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
    descending: bool | None = NO_VALUE,
) -> ndarray:
    x, axis = _along(_with_an_axis(as_any_array(a)), axis)
    descending = _is_descending(kind, order, stable, descending)
    if descending and x.dtype.kind in "fc":
        x, descending = -x, False
    result = primitives.argsort(x, axis, descending)
    return result if x.ndim == 1 else convert(result, order="C", subok=True)


@implements(np.lexsort)
def lexsort(keys: Any, axis: int = -1) -> Result:
    parts = [as_array(keys[i]) for i in range(len(keys))]
    if not parts:
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    if len(shapes := {part.shape for part in parts}) > 1:
        raise ValueError(f"all keys need to be the same shape, but they have {sorted(shapes)}")
    axis = normalize_axis_index(axis, max(parts[0].ndim, 1))
    order = primitives.argsort(parts[0], axis)
    if order.ndim == 0:
        return deliver(order)
    # Each stable sort keeps the order of the less significant keys among its ties.
    for key in parts[1:]:
        refined = primitives.argsort(primitives.take_along_axis(key, order, axis=axis), axis)
        order = primitives.take_along_axis(order, refined, axis=axis)
    return convert(order, order="C")


@implements(np.sort_complex)
def sort_complex(a: ArrayLike) -> ndarray:
    x = as_array(a)
    return as_array(sort(x), np.sort_complex(np.empty(0, x.dtype)).dtype)


def _places(kth: ArrayLike, kind: Any, order: Any, descending: Any) -> list[int]:
    places = np.asarray(to_host(kth))
    _NOTHING.partition(places, **_given(kind=kind, order=order, descending=descending))
    listed: list[int] = places.astype(np.intp).ravel().tolist()
    return listed


def _mirrored_if(descending: Any, x: ndarray) -> ndarray:
    """Return keys in the opposite order, but with NaN still last. Mirroring them gives `x` back."""
    if descending is NO_VALUE or not descending:
        return x
    mirrored: ndarray = -x if x.dtype.kind in "fc" else ~x
    return mirrored


@implements(np.partition)
def partition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: int | None = -1,
    kind: str | None = NO_VALUE,
    order: Any = None,
    descending: bool | None = NO_VALUE,
) -> ndarray:
    x, axis = _along(as_any_array(a), axis)
    places = _places(kth, kind, order, descending)
    keys = native.adopted(_core.partition(_mirrored_if(descending, x), places, axis), x)
    return _laid_out_like(x, _mirrored_if(descending, keys))


@implements(np.argpartition)
def argpartition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: int | None = -1,
    kind: str | None = NO_VALUE,
    order: Any = None,
    descending: bool | None = NO_VALUE,
) -> ndarray:
    x, axis = _along(_with_an_axis(as_any_array(a)), axis)
    places = _places(kth, kind, order, descending)
    result: ndarray = native.adopted(
        _core.argpartition(_mirrored_if(descending, x), places, axis), x
    )
    return result if x.ndim == 1 else convert(result, order="C", subok=True)


if hasattr(np, "top_k"):  # Since NumPy 2.6.
    __all__ += ["top_k"]

    @implements(vars(np)["top_k"])
    def top_k(
        a: ArrayLike,
        k: int,
        /,
        *,
        axis: int | None = -1,
        mode: str = "largest",
        sorted: bool = True,
    ) -> tuple[ndarray, ndarray]:
        x, axis = _along(as_any_array(a), axis)
        mirrors = mode == "largest" and x.dtype.kind in "fc"
        keys, indices = primitives.top_k(
            _mirrored_if(mirrors, x), k, axis=axis, mode="smallest" if mirrors else mode
        )
        return _mirrored_if(mirrors, keys), indices


def _as_sorter(sorter: ArrayLike, size: int) -> ndarray:
    order = as_array(sorter)
    if order.ndim != 1:
        raise TypeError(f"could not parse sorter argument: shape {order.shape} is not a vector's")
    if order.dtype.kind not in "iu":
        raise TypeError(f"sorter must only contain integers, not {order.dtype}; use argsort(a)")
    if order.size != size:
        raise ValueError(f"sorter.size must equal a.size, but they are {order.size} and {size}")
    if (outside := index_outside(order, 0, size)) is not None:
        raise ValueError(f"Sorter index out of range: {outside} is not from 0 to {size - 1}")
    return order


@implements(np.searchsorted)
def searchsorted(
    a: ArrayLike, v: ArrayLike, side: str = "left", sorter: ArrayLike = None
) -> Result:
    x, values = as_array(a), as_any_array(v)
    if side not in ("left", "right"):
        error = ValueError if isinstance(side, str) else TypeError
        raise error(f"search side must be one of 'left' or 'right', not {side!r}")
    order = None if sorter is None else _as_sorter(sorter, x.size)
    return deliver(primitives.searchsorted(x, values, side=side, sorter=order))


@implements(np.nonzero)
def nonzero(a: ArrayLike) -> tuple[ndarray, ...]:
    x = as_array(a)
    if x.ndim == 0:
        raise ValueError("Calling nonzero on 0d arrays is not allowed; pass atleast_1d(a)")
    indices: tuple[ndarray, ...] = primitives.nonzero(x)
    return indices


@implements(np.flatnonzero)
def flatnonzero(a: ArrayLike) -> ndarray:
    indices: ndarray = primitives.nonzero(as_array(as_array(a), bool).reshape(-1))[0]
    return indices


@implements(np.argwhere)
def argwhere(a: ArrayLike) -> ndarray:
    x = as_array(a)
    rows: ndarray = primitives.stack(primitives.nonzero(_with_an_axis(x)), axis=1)
    return rows if x.ndim else rows[:, :0]
