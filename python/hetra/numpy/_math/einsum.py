"""Einstein summation, as a chain of contractions in an order that keeps the work small."""

import functools
import operator
import string
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, convert, deliver, order_letter, stand_in
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import DType, DTypeLike, Result

__all__ = ["einsum", "einsum_path"]

# What the numbers of a sublist stand for. Both sort alike, which an implicit output relies on.
_LETTERS = string.ascii_uppercase + string.ascii_lowercase
# Searching every order takes a time that grows with the factorial of the number of operands.
_MOST_FOR_FULL_SEARCH = 4


class _Step(NamedTuple):
    """Replaces the operands at some positions with their contraction, which goes last."""

    positions: Sequence[int]
    subscripts: str


def _letter(label: Any) -> str:
    if label is ...:
        return "..."
    if not hasattr(label, "__index__"):
        raise TypeError(f"each subscript must be either an integer or an ellipsis, not {label!r}")
    if not 0 <= operator.index(label) < len(_LETTERS):
        raise ValueError(f"subscript is not within the valid range [0, {len(_LETTERS)}): {label}")
    return _LETTERS[label]


def _split(arguments: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """Return the subscripts as text, and the operands, from either form of the arguments."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    first = arguments[0]
    if isinstance(first, str | bytes):
        return (first if isinstance(first, str) else first.decode()).replace(" ", ""), arguments[1:]
    paired = len(arguments) // 2 * 2
    inputs = ",".join("".join(map(_letter, labels)) for labels in arguments[1:paired:2])
    outputs = ["".join(map(_letter, labels)) for labels in arguments[paired:]]
    return "->".join([inputs, *outputs]), arguments[:paired:2]


def _terms(subscripts: str) -> tuple[list[str], str]:
    """Return the subscripts of each input, and those of the output even if they are implicit."""
    inputs, arrow, output = subscripts.partition("->")
    if not arrow:
        output = "..." + "".join(letter for letter in _LETTERS if inputs.count(letter) == 1)
    return inputs.split(","), output


@functools.lru_cache(256)
def _best_path(subscripts: str, shapes: tuple[tuple[int, ...], ...], strategy: Any) -> Any:
    operands = [np.broadcast_to(0, shape) for shape in shapes]
    return np.einsum_path(subscripts, *operands, optimize=strategy)[0]


def _plan(subscripts: str, operands: Sequence[ndarray], optimize: Any) -> list[_Step]:
    """Return the contractions that lead to the result. Unless told how, this finds an order."""
    if isinstance(optimize, list | tuple):
        path = np.einsum_path(subscripts, *map(stand_in, operands), optimize=optimize)[0]
    else:
        is_thorough = optimize == "optimal" or len(operands) <= _MOST_FOR_FULL_SEARCH
        # Without a limit on memory, the path is made of pairs.
        strategy = ("optimal" if is_thorough else "greedy", sys.maxsize)
        path = _best_path(subscripts, tuple(x.shape for x in operands), strategy)
    terms, output = _terms(subscripts)
    steps = []
    for positions in path[1:]:
        taken = ",".join(terms[i] for i in positions)
        terms = [term for i, term in enumerate(terms) if i not in positions]
        needed = "".join([*terms, output])
        kept = "".join(c for c in dict.fromkeys(taken) if c.isalpha() and c in needed)
        terms.append(f"...{kept}" if terms else output)
        steps.append(_Step(positions, f"{taken}->{terms[-1]}"))
    return steps


def _contract(subscripts: str, operands: list[Any], dtype: DType, optimize: Any) -> ndarray:
    if len(operands) <= 2:
        return native.adopted(_core.einsum(subscripts, operands, dtype), None)  # type: ignore[no-any-return]
    working = np.dtype(np.float32) if dtype == np.float16 else dtype
    for step in _plan(subscripts, operands, optimize):
        product = _core.einsum(step.subscripts, [operands[i] for i in step.positions], working)
        operands = [x for i, x in enumerate(operands) if i not in step.positions] + [product]
    return as_array(operands[0], dtype)


def _only_rearranges(subscripts: str) -> bool:
    """Return whether there is one operand and nothing to sum."""
    (first, *others), output = _terms(subscripts)
    return not others and set(first) <= set(output)


def _working_type(operands: list[ndarray], out: Any, dtype: DTypeLike, casting: Any) -> DType:
    types = [x.dtype for x in operands]
    if dtype is None:
        dtype = np.result_type(*types, getattr(out, "dtype", bool))
    chosen = element_type(dtype)
    # A device with no float64 narrows the type, but the rule is about the one that was asked for.
    for position, given in enumerate(types):
        if not np.can_cast(given, dtype, casting):
            raise TypeError(
                f"operand {position} could not be cast from {given!r} to {np.dtype(dtype)!r} "
                f"according to the rule {casting!r}; convert it, or pass another casting"
            )
    return chosen


def _is_plain_pair(subscripts: Any = None, a: Any = None, b: Any = None, *others: Any) -> bool:
    """Return whether the arguments need no conversion, and no order of contraction."""
    are_arrays = type(subscripts) is str and type(a) is type(b) is ndarray
    return are_arrays and not others and a.dtype == b.dtype


@implements(np.einsum)
def einsum(*operands: Any, out: Any = None, optimize: Any = False, **kwargs: Any) -> Result:
    if out is None and not kwargs and _is_plain_pair(*operands):
        return deliver(native.adopted(_core.einsum(operands[0], operands[1:], None), None))
    dtype, casting = kwargs.pop("dtype", None), kwargs.pop("casting", "safe")
    order = order_letter(kwargs.pop("order", None))
    if kwargs:
        raise TypeError(f"einsum() got an unexpected keyword argument {min(kwargs)!r}")
    subscripts, given = _split(operands)
    arrays = [as_array(x) for x in given]
    dtype = _working_type(arrays, out, dtype, casting)
    if out is None and len(arrays) == 1 and _only_rearranges(subscripts):
        return deliver(native.adopted(_core.einsum(subscripts, arrays, None), arrays[0]))

    result = _contract(subscripts, [as_array(x, dtype) for x in arrays], dtype, optimize)
    if out is not None:
        if getattr(out, "ndim", None) == result.ndim:
            result = native.adopted(_core.broadcast_to(result, out.shape), None)
        return deliver(result, out, casting)
    if order == "A":
        order = "F" if all(x.flags.f_contiguous for x in arrays) else "C"
    return deliver(result if order == "K" else convert(result, order=order))


@implements(np.einsum_path)
def einsum_path(*operands: Any, optimize: Any = "greedy", einsum_call: bool = False) -> Result:
    plan: Any = np.einsum_path(*map(stand_in, operands), optimize=optimize, einsum_call=einsum_call)  # type: ignore[arg-type]
    # For a call of its own, NumPy hands the operands back in place of the path.
    return ([as_array(x) for x in _split(operands)[1]], plan[1]) if einsum_call else plan
