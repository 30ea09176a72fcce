"""The operators, for the operands that their shortcut in C++ does not take."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.dispatch import Owner, owner_of
from hetra.numpy._base.host import call_numpy
from hetra.numpy._base.native import ArrayBase
from hetra.numpy._base.placement import beside
from hetra.numpy._base.typing import Result

COMPARISONS: dict[Any, Callable[[Any, Any], Any]] = {
    np.equal: operator.eq,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.not_equal: operator.ne,
}
_OPERATORS: dict[Any, Callable[[Any, Any], Any]] = COMPARISONS | {
    np.add: operator.add,
    np.bitwise_and: operator.and_,
    np.bitwise_or: operator.or_,
    np.bitwise_xor: operator.xor,
    np.divide: operator.truediv,
    np.divmod: divmod,
    np.floor_divide: operator.floordiv,
    np.left_shift: operator.lshift,
    np.matmul: operator.matmul,
    np.multiply: operator.mul,
    np.power: operator.pow,
    np.remainder: operator.mod,
    np.right_shift: operator.rshift,
    np.subtract: operator.sub,
}
# Once one of these is on the device, the shortcut takes the call.
_HOST_SEQUENCES = (list, tuple, np.ndarray)
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


def takes_precedence(other: Any) -> bool:
    """Return whether an operand asks for its own reflected operator, by NumPy's conventions."""
    if hasattr(type(other), "__array_ufunc__"):
        return type(other).__array_ufunc__ is None
    priority = getattr(other, "__array_priority__", None)
    return isinstance(priority, int | float) and priority > 0


def _reflected(ufunc: Callable[..., Any], x1: Any, x2: Any) -> Any:
    """Return what the class of `x2` makes of `x1 op x2`."""
    name = _OPERATORS[ufunc].__name__.rstrip("_")
    method = getattr(type(x2), f"__{_MIRRORED.get(name, 'r' + name)}__", None)
    return NotImplemented if method is None else method(x2, x1)


def operate(ufunc: Callable[..., Any], x1: Any, x2: Any) -> Result:
    """Run `x1 op x2`, of which at least one is hetra's."""
    ours, other = (x1, x2) if isinstance(x1, ArrayBase) else (x2, x1)
    if takes_precedence(other) and not hasattr(type(other), "__array_ufunc__"):
        # Its own operator comes first. That of a sparse matrix knows only NumPy's arrays.
        result = _reflected(ufunc, x1, x2) if ours is x1 else NotImplemented
        if result is NotImplemented:
            result = beside(ours, call_numpy, _OPERATORS[ufunc], (x1, x2), {})
        return result
    if ours is x1 and takes_precedence(other):
        return NotImplemented
    is_count = isinstance(ours, np.integer) and ufunc == np.multiply
    if is_count and isinstance(other, list | tuple | str | bytes):
        return NotImplemented  # The sequence repeats itself.
    if type(other) in _HOST_SEQUENCES:
        other = beside(ours, hnp.asarray, other)
        x1, x2 = (ours, other) if ours is x1 else (other, ours)
    # A matrix or a masked array has operators that are not just ufuncs.
    if owner_of([type(other)], "__array_ufunc__") is not Owner.NUMPY:
        try:
            return ufunc(x1, x2)
        except TypeError:
            # `==` has an answer even for things that cannot be compared.
            if ufunc not in (np.equal, np.not_equal):
                raise
    return beside(ours, call_numpy, _OPERATORS[ufunc], (x1, x2), {})


def operate_in_place(ufunc: Callable[..., Any], target: ArrayBase, other: Any) -> Result:
    """Run `target op= other`."""
    if type(other) in _HOST_SEQUENCES:
        other = beside(target, hnp.asarray, other)
    elif not hasattr(type(other), "__array_ufunc__") and takes_precedence(other):
        # Not NotImplemented, which `+=` would assign if the other operand declines too.
        return _OPERATORS[ufunc](target, other)
    return ufunc(target, other, out=target)
