"""Functions that call the user's: on pieces of an array on its device, or on each element."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, is_on_device
from hetra.numpy._base.dispatch import implements, passes_through
from hetra.numpy._base.host import from_host, to_host
from hetra.numpy._base.placement import beside
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._manipulation.repeating import extents_of
from hetra.numpy._ufuncs.ufunc import wrapper_among

__all__ = ["apply_along_axis", "apply_over_axes", "frompyfunc", "piecewise", "vectorize"]


@implements(np.apply_along_axis)
def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> Result:
    x = as_any_array(arr)
    axis = normalize_axis_index(axis, x.ndim)
    vectors = hnp.moveaxis(x, axis, -1)
    outer = vectors.shape[:-1]
    if 0 in outer:
        raise ValueError(
            f"Cannot apply_along_axis when any iteration dimensions are 0, as in shape {x.shape}: "
            "the result takes its shape and type from the first call"
        )
    indices = np.ndindex(outer)
    start = next(indices)
    # The function may return what stays in NumPy, such as text. A matrix can have no more axes.
    first = hnp.asanyarray(func1d(vectors[start], *args, **kwargs))
    model = np.asarray(first) if isinstance(first, np.matrix) else first
    results = hnp.zeros_like(model, shape=outer + first.shape, order="C")
    results[(*start, ...)] = first
    for index in indices:
        results[(*index, ...)] = hnp.asanyarray(func1d(vectors[index], *args, **kwargs))
    return hnp.moveaxis(results, range(-first.ndim, 0), range(axis, axis + first.ndim))


@implements(np.apply_over_axes)
def apply_over_axes(func: Callable[..., Any], a: ArrayLike, axes: ArrayLike) -> Result:
    x = as_array(a)
    for given in extents_of(axes):
        axis = normalize_axis_index(given, x.ndim)
        reduced = func(x, axis)
        if reduced.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(
                f"function is not returning an array of the correct shape: it made {reduced.shape} "
                f"of {x.shape}, but may drop only axis {axis}"
            )
        x = reduced if reduced.ndim == x.ndim else hnp.expand_dims(reduced, axis)
    return x


def _conditions(condlist: Any, x: ndarray) -> list[ndarray]:
    """Return the masks of `piecewise`, which also takes one mask that is not in a list."""
    is_one = np.isscalar(condlist) or getattr(condlist, "ndim", None) == 0
    if is_one or (x.ndim and not isinstance(condlist[0], list | ndarray)):
        condlist = [condlist]
    return [as_array(condition, bool) for condition in condlist]


@implements(np.piecewise)
def piecewise(x: ArrayLike, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> Result:
    domain = as_any_array(x)
    conditions = _conditions(condlist, domain)
    count = len(conditions)
    if len(funclist) not in (count, count + 1):
        raise ValueError(
            f"with {count} condition(s), either {count} or {count + 1} functions are expected, "
            f"not {len(funclist)}"
        )
    if len(funclist) > count:
        conditions.append(~functools.reduce(operator.or_, conditions, as_array(False)))
    result = hnp.zeros_like(domain)
    for condition, piece in zip(conditions, funclist, strict=True):
        if not callable(piece):
            result[condition] = piece
        elif (chosen := domain[condition]).size:
            result[condition] = piece(chosen, *args, **kw)
    return result


def _in_class_of(wrapper: ndarray, result: Result) -> Result:
    return wrapper.__array_wrap__(result) if is_on_device(result) else result


class vectorize(np.vectorize):
    """NumPy's `vectorize`. Python's calls on the elements run on the host.

    The arguments are copied there, apart from the `excluded` ones, and the results to their device.
    """

    __module__ = "hetra.numpy"  # type: ignore[assignment]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        def prepared(key: int | str, value: Any) -> Any:
            return value if key in self.excluded else to_host(value)

        result = super().__call__(
            *(prepared(*argument) for argument in enumerate(args)),
            **{name: prepared(name, value) for name, value in kwargs.items()},
        )
        given = [*args, *kwargs.values()]
        # With a signature, results lie where the function made them.
        result = beside(given, from_host, to_host(result))
        if (wrapper := wrapper_among(given)) is None:
            return result
        if isinstance(result, tuple):
            return tuple(_in_class_of(wrapper, part) for part in result)
        return _in_class_of(wrapper, result)


# NumPy's ufunc hands a call on hetra's arrays to their `__array_ufunc__`, which copies them.
frompyfunc = passes_through(np.frompyfunc)
