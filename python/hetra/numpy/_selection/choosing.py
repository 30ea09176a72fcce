"""Functions that take each element of their result from one of several arrays."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array, deliver, is_host_number, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Result
from hetra.numpy._creation.filled import new_array
from hetra.numpy._selection.taking import index_outside, mode_name

__all__ = ["choose", "select", "where"]

# Reading so many choices in one pass costs less than stacking them first.
_FEW_CHOICES = 8


def as_operand(obj: ArrayLike) -> Any:
    """Return an array, unless `obj` is a Python number, which adapts to the others' type."""
    return obj if type(obj) in (int, float, complex) else as_array(obj)


def _promoted(choices: Iterable[ArrayLike], *, wraps: bool) -> list[ndarray]:
    """Convert to a common type. A Python integer that it cannot hold wraps around, or raises."""
    operands = [as_operand(choice) for choice in choices]
    dtype = np.result_type(*(getattr(operand, "dtype", operand) for operand in operands))
    if wraps and dtype.kind in "iu":
        operands = [as_array(operand) for operand in operands]
    return [as_array(operand, dtype) for operand in operands]


@implements(np.where)
def where(condition: ArrayLike, x: ArrayLike = NO_VALUE, y: ArrayLike = NO_VALUE, /) -> Result:
    if x is NO_VALUE:
        return hnp.nonzero(condition)
    if y is NO_VALUE:
        raise ValueError("either both or neither of x and y should be given")
    if all(map(is_host_number, (condition, x, y))):  # One small copy instead of three and a pass.
        return as_array(np.where(condition, x, y))
    return primitives.where(as_array(condition), *_promoted((x, y), wraps=False))


@implements(np.select)
def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> Result:
    if len(condlist) != len(choicelist):
        raise ValueError(
            "list of cases must be same length as list of conditions, "
            f"but they have {len(choicelist)} and {len(condlist)} items"
        )
    if len(condlist) == 0:
        raise ValueError("select with an empty condition list is not possible")
    conditions = [as_array(condition) for condition in condlist]
    for i, condition in enumerate(conditions):
        if condition.dtype.kind != "b":
            raise TypeError(
                f"invalid entry {i} in condlist: should be boolean ndarray, not {condition.dtype}"
            )
    *choices, result = _promoted([*choicelist, default], wraps=True)
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = primitives.where(condition, choice, result)
    return result


def _as_choices(choices: Any) -> ndarray | Sequence[ndarray]:
    """Return arrays of one shape and type, or one array with those along its first axis."""
    if len(choices) == 0:
        raise ValueError("0-length sequence: there is nothing to choose from")
    if is_on_device(choices) or isinstance(choices, np.ndarray):
        return as_array(choices)
    arrays = primitives.broadcast_arrays(*_promoted(choices, wraps=True))
    return arrays if 1 < len(arrays) <= _FEW_CHOICES else as_array(primitives.stack(arrays))


def _chosen(picks: ndarray, table: ndarray | Sequence[ndarray]) -> Result:
    """Return the choice that each index names, once it is clipped."""
    if not isinstance(table, ndarray):
        chosen = table[0]
        for i in range(1, len(table)):
            chosen = primitives.where(as_array(picks >= i), table[i], chosen)
        return hnp.asarray(chosen, order="C")
    rank = len(np.broadcast_shapes(picks.shape, table.shape[1:]))
    picks = picks[(None,) * (1 + rank - picks.ndim)]
    table = table[(slice(None), *(None,) * (1 + rank - table.ndim))]
    return new_array(primitives.take_along_axis(table, picks, axis=0, mode="clip")[0, ...])


@implements(np.choose)
def choose(a: ArrayLike, choices: Any, out: Any = None, mode: str = "raise") -> Result:
    picks, table, mode = as_array(a), _as_choices(choices), mode_name(mode)
    if not np.can_cast(picks.dtype, np.intp):
        raise TypeError(
            f"Cannot cast array data from {picks.dtype!r} to {np.dtype(np.intp)!r} according to "
            "the rule 'safe'; convert the indices with astype"
        )
    picks = as_array(picks, np.intp)
    if mode == "wrap":
        picks = as_array(picks % len(table))
    elif mode == "raise" and (outside := index_outside(picks, 0, len(table))) is not None:
        raise ValueError(
            f"invalid entry in choice array: {outside} is not from 0 to {len(table) - 1}; "
            "pass mode='clip' or mode='wrap' to allow it"
        )
    return deliver(_chosen(picks, table), out, "unsafe")
