"""The class of the ufuncs. NumPy's own ufunc resolves the types, and a kernel computes."""

import functools
import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._array.operators import COMPARISONS, operate, operate_in_place
from hetra.numpy._base import native
from hetra.numpy._base.arguments import (
    as_array,
    convert,
    is_host_number,
    is_on_device,
    order_letter,
)
from hetra.numpy._base.delegation import delegate_method
from hetra.numpy._base.dispatch import Counterpart, Method, Route, answer, following
from hetra.numpy._base.types import StaysInNumPy, element_type
from hetra.numpy._base.typing import DType, DTypeLike, Result

# The name of a row of ops.def, or a function. That gets ndarrays of the loop's types, with one
# shape and at least one axis, and gives one array for each output.
Kernel: TypeAlias = str | Callable[..., Any]

_KINDS = "buifc"  # In the order of C++'s `Kind`.
_WEAK = (int, float, complex)

# What stands for each of NumPy's ufuncs.
UFUNCS: dict[Any, "ufunc"] = {}


def counterpart_of(theirs: Any) -> "ufunc | None":
    """Return the ufunc that stands for one of another library, if there is one."""
    if theirs not in UFUNCS and "scipy.special" in sys.modules:
        return importlib.import_module("hetra.special._ufunc").adopt(theirs)  # type: ignore[no-any-return]
    return UFUNCS.get(theirs)


def wrapper_among(inputs: Sequence[Any]) -> Any:
    """Return the input of the subclass that gets the results, if there is one."""
    subclassed = [x for x in inputs if type(x) is not ndarray and isinstance(x, ndarray)]
    return max(filter(is_on_device, subclassed), key=lambda x: x.__array_priority__, default=None)


def _store(result: ndarray, out: Any, where: Any) -> Any:
    if not isinstance(out, ndarray | _core.usm_ndarray):
        raise TypeError(f"return arrays must be of ArrayType, not {type(out).__name__}")
    shape = np.broadcast_shapes(result.shape, out.shape, np.shape(where))
    if shape != out.shape:
        raise ValueError(
            f"non-broadcastable output operand with shape {out.shape} doesn't match the broadcast "
            f"shape {shape}"
        )
    if where is not True:
        chosen = _core.where(where, as_array(result, out.dtype), as_array(out), None, "K")
        result = native.adopted(chosen, None)
    out[...] = result
    return out


def as_mask(where: Any) -> Any:
    """Return a `where` argument as an array of bools, or as True."""
    if where is True:
        return where
    if hasattr(where, "dtype") and where.dtype != bool:
        raise TypeError(
            f"Cannot cast array data from {where.dtype!r} to dtype('bool') according to the rule "
            "'safe'; `where` takes a mask"
        )
    return as_array(where, bool)


class _AnyUfunc(type):
    def __instancecheck__(cls, obj: object) -> bool:
        return super().__instancecheck__(obj) or isinstance(obj, np.ufunc)


class ufunc(Counterpart, metaclass=_AnyUfunc):
    """A function that works on each element, with the arguments and methods of NumPy's ufuncs."""

    def __init__(
        self,
        theirs: Any,
        kernels: Kernel | Mapping[str, Kernel],
        *,
        checked: Mapping[str, Kernel] | None = None,
    ) -> None:
        """`kernels` may differ by the kind of the loop's first input: `{"fc": ..., "iu": ...}`.

        Naming a row of ops.def promises that it has NumPy's types and values for those kinds.
        `checked` replaces some for the calls that the shortcut in C++ declines.
        """
        super().__init__(theirs, Route.DEVICE)
        by_kinds = kernels if isinstance(kernels, Mapping) else {_KINDS: kernels}
        self._kernels = {kind: kernel for kinds, kernel in by_kinds.items() for kind in kinds}
        self.__name__, self.__doc__ = theirs.__name__, theirs.__doc__
        self.__module__ = "hetra.numpy"
        for fact in ("nin", "nout", "nargs", "ntypes", "types", "identity", "signature"):
            setattr(self, fact, getattr(theirs, fact))
        native.route(self, self._method("__call__", type(self)._call_quickly), self.__name__)
        if self.signature is None:
            ops = [op if isinstance(op := self._kernels.get(k), str) else None for k in _KINDS]
            native.route_ufunc(self, theirs, self.nin, ops)
        self._kernels.update(checked or {})
        UFUNCS[theirs] = self

    nin: int
    nout: int
    identity: Any
    signature: str | None

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def resolve_dtypes(self, dtypes: tuple[Any, ...], /, **options: Any) -> tuple[DType, ...]:
        """Return the types in which the ufunc would compute."""
        return self._theirs.resolve_dtypes(dtypes, **options)  # type: ignore[attr-defined, no-any-return]

    def _method(self, name: str, body: Callable[..., Any]) -> Callable[..., Any]:
        theirs = self._theirs if name == "__call__" else getattr(self._theirs, name)
        bound = functools.partial(body, self)
        method = following(answer, bound, theirs, "__array_ufunc__", name == "at")
        method.__name__, method.__doc__ = name, theirs.__doc__
        if name == "__call__":
            return method
        dispatcher = Method(name, method, f"{self.__name__}.{name}")
        delegate_method(dispatcher, self._theirs, name)
        return dispatcher

    @functools.cached_property
    def reduce(self) -> Callable[..., Any]:
        """Fold an array along axes."""
        from hetra.numpy._ufuncs import folds

        return self._method("reduce", folds.reduce)

    @functools.cached_property
    def accumulate(self) -> Callable[..., Any]:
        """Fold an array along an axis, and keep each step."""
        from hetra.numpy._ufuncs import folds

        return self._method("accumulate", folds.accumulate)

    @functools.cached_property
    def outer(self) -> Callable[..., Any]:
        """Apply the ufunc to each pair of elements of two arrays."""
        from hetra.numpy._ufuncs import folds

        return self._method("outer", folds.outer)

    @functools.cached_property
    def at(self) -> Callable[..., Any]:
        """Apply the ufunc in place at some indices, once for each time that one is named."""
        from hetra.numpy._ufuncs import scatter

        return self._method("at", scatter.at)

    @functools.cached_property
    def reduceat(self) -> Callable[..., Any]:
        """Fold slices of an array."""
        from hetra.numpy._ufuncs import scatter

        return self._method("reduceat", scatter.reduceat)

    def _split(self, args: tuple[Any, ...], out: Any) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """Return the inputs, and an array or None for each output."""
        inputs, outs = args[: self.nin], args[self.nin :]
        if len(inputs) < self.nin or len(outs) > self.nout:
            raise TypeError(
                f"{self.__name__}() takes from {self.nin} to {self.nin + self.nout} positional "
                f"arguments but {len(args)} {'was' if len(args) == 1 else 'were'} given"
            )
        if out is None or out is ...:
            return inputs, outs + (None,) * (self.nout - len(outs))
        if outs:
            raise TypeError("cannot specify 'out' as both a positional and keyword argument")
        if not isinstance(out, tuple) and self.nout > 1:
            raise TypeError("'out' must be a tuple of arrays")
        outs = out if isinstance(out, tuple) else (out,)
        if len(outs) != self.nout:
            raise ValueError("The 'out' tuple must have exactly one entry per ufunc output")
        return inputs, outs

    def _compute(
        self, operands: Sequence[Any], types: Sequence[DType], **core: Any
    ) -> list[ndarray]:
        """Return the results for arrays and numbers, in the types of the loop."""
        kernel = self._kernels[types[0].kind]
        # An integer may be compared with one that its type cannot hold.
        is_exact = self._theirs in COMPARISONS and types[0].kind in "iu"
        inputs: list[Any] = [
            x if is_exact and type(x) is int else as_array(x, dtype)
            for x, dtype in zip(operands, types, strict=False)
        ]
        if self.signature is not None:
            results = kernel(*inputs, **core)  # type: ignore[operator]
        elif core:
            raise TypeError(f"{self.__name__}() got an unexpected keyword argument {min(core)!r}")
        else:
            shape = _common_shape(inputs)
            if isinstance(kernel, str):
                results = native.apply(kernel, *inputs)
            else:
                results = kernel(*(_broadcast(x, shape or (1,)) for x in inputs))
                if not shape:
                    results = [x.reshape(()) for x in (results if self.nout > 1 else [results])]
        results = results if isinstance(results, list | tuple) else [results]
        return [as_array(x, dtype) for x, dtype in zip(results, types[self.nin :], strict=True)]

    def _call_quickly(self, /, *args: Any, **options: Any) -> Result:
        """Arrays of one shape, with no options, need few of the steps of `_call`."""
        if options or len(args) != self.nin or self.signature is not None:
            return self._call(*args, **options)
        for x in args:
            if type(x) is not ndarray or x.ndim == 0 or x.shape != args[0].shape:
                return self._call(*args)
        types = _plain_loop(self, *[x.dtype for x in args])
        if types is None:
            return self._call(*args)
        kernel, inputs = self._kernels[types[0].kind], map(as_array, args, types)
        results = native.apply(kernel, *inputs) if isinstance(kernel, str) else kernel(*inputs)
        if self.nout == 1:
            return as_array(results, types[-1])
        return tuple(map(as_array, results, types[self.nin :]))

    def _call(
        self,
        /,
        *args: Any,
        out: Any = None,
        where: Any = True,
        casting: str = "same_kind",
        order: str | None = "K",
        dtype: DTypeLike = None,
        subok: bool = True,
        signature: Any = None,
        **core: Any,
    ) -> Result:
        inputs, outs = self._split(args, out)
        if all(map(is_host_number, inputs)) and all(x is None for x in outs):
            raise StaysInNumPy
        operands = [x if type(x) in _WEAK else as_array(x) for x in inputs]
        if dtype is not None:
            if signature is not None:
                raise TypeError("cannot specify both 'signature' and 'dtype'")
            signature = (None,) * self.nin + (dtype,) * self.nout
        given = [type(x) if type(x) in _WEAK else x.dtype for x in operands]
        given += [getattr(x, "dtype", None) for x in outs]
        chosen = {} if signature is None else {"signature": signature}
        types = self.resolve_dtypes(tuple(given), casting=casting, **chosen)
        where = as_mask(where)
        if where is not True and self._theirs is np.power and types[1].kind == "i":
            # A negative exponent is an error only where it is used.
            operands[1] = hnp.where(where, operands[1], 0)
        results = self._compute(operands, [element_type(one) for one in types], **core)

        wrapper = wrapper_among(inputs) if subok else None
        delivered = []
        for position, (result, target) in enumerate(zip(results, outs, strict=True)):
            if target is not None:
                delivered.append(_store(result, target, where))
                continue
            if where is not True and where.shape != result.shape:
                result = _broadcast(result, _common_shape([result, where])).copy()
            result = convert(result, order=order_letter(order))
            is_element = result.ndim == 0 and out is not ...
            if wrapper is not None:
                result = wrapper.__array_wrap__(result, (self, args, position), is_element)
            elif is_element:
                result = native.as_result(result)
            delivered.append(result)
        return delivered[0] if self.nout == 1 else tuple(delivered)

    _as_operator = operate
    _in_place = operate_in_place


@functools.cache
def _plain_loop(function: ufunc, *given: DType) -> tuple[DType, ...] | None:
    """Return the types of the loop for these inputs, unless a device might lack one of them."""
    types = function.resolve_dtypes(given + (None,) * function.nout)
    return types if all(one in given or one.char in "?bBhHiIlLqQefF" for one in types) else None


def _common_shape(inputs: Sequence[Any]) -> tuple[int, ...]:
    shapes = [getattr(x, "shape", ()) for x in inputs]
    try:
        return _core.broadcast_shapes(shapes)
    except ValueError:
        listed = " ".join(str(shape).replace(" ", "") for shape in shapes)
        raise ValueError(f"operands could not be broadcast together with shapes {listed}") from None


def _broadcast(x: ndarray, shape: tuple[int, ...]) -> ndarray:
    return x if x.shape == shape else native.adopted(_core.broadcast_to(x, shape), x)
