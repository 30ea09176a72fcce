"""Functions that cut an array into views."""

import itertools

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result

__all__ = ["array_split", "dsplit", "hsplit", "split", "unstack", "vsplit"]


def _split(x: ndarray, indices_or_sections: ArrayLike, axis: int, *, equal: bool) -> list[ndarray]:
    axis = normalize_axis_index(axis, x.ndim)
    length, cuts = x.shape[axis], to_host(indices_or_sections)
    if np.iterable(cuts):
        bounds = [0, *cuts, length]
    else:
        if equal and length % cuts:
            raise ValueError(
                f"array split does not result in an equal division: {length} elements into {cuts} "
                "sections; use array_split"
            )
        if (sections := int(cuts)) <= 0:
            raise ValueError(f"number sections must be larger than 0, not {sections}")
        least, longer = divmod(length, sections)
        bounds = [i * least + min(i, longer) for i in range(sections + 1)]
    before = (slice(None),) * axis
    return [x[(*before, slice(*ends))] for ends in itertools.pairwise(bounds)]


def _needing(rank: int, ary: ArrayLike, name: str) -> ndarray:
    x = as_any_array(ary)
    if x.ndim < rank:
        raise ValueError(f"{name} only works on arrays of {rank} or more dimensions, not {x.ndim}")
    return x


@implements(np.array_split)
def array_split(ary: ArrayLike, indices_or_sections: ArrayLike, axis: int = 0) -> list[ndarray]:
    return _split(as_any_array(ary), indices_or_sections, axis, equal=False)


@implements(np.split)
def split(ary: ArrayLike, indices_or_sections: ArrayLike, axis: int = 0) -> list[ndarray]:
    return _split(as_any_array(ary), indices_or_sections, axis, equal=True)


@implements(np.hsplit)
def hsplit(ary: ArrayLike, indices_or_sections: ArrayLike) -> list[ndarray]:
    x = _needing(1, ary, "hsplit")
    return _split(x, indices_or_sections, 1 if x.ndim > 1 else 0, equal=True)


@implements(np.vsplit)
def vsplit(ary: ArrayLike, indices_or_sections: ArrayLike) -> list[ndarray]:
    return _split(_needing(2, ary, "vsplit"), indices_or_sections, 0, equal=True)


@implements(np.dsplit)
def dsplit(ary: ArrayLike, indices_or_sections: ArrayLike) -> list[ndarray]:
    return _split(_needing(3, ary, "dsplit"), indices_or_sections, 2, equal=True)


@implements(np.unstack)
def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Result, ...]:
    return tuple(primitives.moveaxis(_needing(1, x, "unstack"), axis, 0))
