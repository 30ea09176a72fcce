"""The array class."""

import inspect
import operator
import os
import pickle
import types
from typing import Any, Self, cast

import numpy as np

import hetra.numpy as hnp
from hetra import _core, _pickling
from hetra._core import usm_ndarray
from hetra._files import replace_file
from hetra.numpy._array.common import ArrayLikeMethods
from hetra.numpy._array.flatiter import flatiter
from hetra.numpy._array.printing import shown_part
from hetra.numpy._base import native
from hetra.numpy._base.callers import apparent_class
from hetra.numpy._base.placement import on_device
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import is_numeric
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Result, Shape


class _AnyArray(type):
    """NumPy's own arrays count as ndarrays too, since a program gets them from other libraries."""

    def __instancecheck__(cls, obj: object) -> bool:
        return super().__instancecheck__(obj) or (cls is ndarray and isinstance(obj, np.ndarray))


def _forwarded(name: str) -> Any:
    """Return a property that is the usm_ndarray's attribute."""
    return property(
        lambda self: getattr(self._tensor, name), doc=getattr(usm_ndarray, name).__doc__
    )


def _on_buffer(buffer: Any, shape: Any, dtype: Any, offset: int, strides: Any, order: Any) -> Any:
    if not isinstance(buffer, native.ArrayBase):
        from hetra.numpy._base.host import share_or_copy  # It needs this class.

        return share_or_copy(np.ndarray(shape, dtype, buffer, offset, strides, order))
    if not buffer.flags.forc:
        raise ValueError("the buffer is not contiguous; pass a copy")
    size, tensor = np.dtype(dtype).itemsize, buffer._tensor
    start = tensor._element_offset * buffer.itemsize + offset
    if any(count % size for count in (start, *(strides or ()))):
        raise ValueError(f"the offset and the strides must be whole elements of {size} bytes")
    steps = strides and [stride // size for stride in strides]
    return usm_ndarray(shape, np.dtype(dtype), steps, tensor, start // size, order or "C")


class ndarray(ArrayLikeMethods, metaclass=_AnyArray):
    """An array on a device, with the attributes, methods and rules of NumPy's.

    Most come from `array`, `zeros` and the other creation functions.
    """

    __slots__ = ("__weakref__",)
    __module__ = "hetra.numpy"
    __class_getitem__ = classmethod(types.GenericAlias)  # type: ignore[var-annotated]

    __class__ = property(apparent_class)

    def __new__(
        cls,
        shape: Shape,
        dtype: DTypeLike = None,
        buffer: Any = None,
        offset: int = 0,
        strides: tuple[int, ...] | None = None,
        order: str | None = None,
        *,
        device: DeviceLike = None,
    ) -> Self:
        if not is_numeric(np.dtype(dtype)):
            return np.ndarray(shape, dtype, buffer, offset, strides, order)  # type: ignore[arg-type, return-value]
        if buffer is None:
            elements = hnp.empty(shape, dtype, order or "C", device=device)
            if strides is not None:
                elements = _on_buffer(elements, shape, dtype, 0, strides, order)
        else:
            elements = on_device(device, _on_buffer, buffer, shape, dtype, offset, strides, order)
            if not native.holds_arrays(elements):  # It stays NumPy's, so that no write is lost.
                return cast(Self, elements)
        self = native.make_object(cls, elements, buffer)
        self.__array_finalize__(None)
        return self

    # Subclasses

    def __array_finalize__(self, source: Any, /) -> None:
        """Lets a subclass set up an array that was made from `source`."""

    def __array_wrap__(
        self, result: Any, context: Any = None, return_scalar: bool = False, /
    ) -> Any:
        """Return the result of a ufunc in this array's class."""
        if type(self) is ndarray:
            result = self._here(hnp.asarray, result)
            return result[()] if return_scalar and result.ndim == 0 else result
        wrapped = native.make_object(type(self), self._here(hnp.asarray, result), None)
        wrapped.__array_finalize__(self)
        return wrapped

    def view(self, dtype: Any = None, type: Any = None) -> Result:
        """Return a view of the same bytes as another type, or in another class."""
        if inspect.isclass(dtype) and issubclass(dtype, ndarray | np.ndarray):
            dtype, type = None, dtype
        viewed = native.adopted(self._tensor, self) if dtype is None else self._viewed_as(dtype)
        if type is None:
            return viewed
        if not isinstance(viewed, native.ArrayBase):
            return viewed if issubclass(type, ndarray) else viewed.view(type)
        if not issubclass(type, ndarray):
            return viewed._on_host().view(type)
        result = native.make_object(type, viewed, self)
        result.__array_finalize__(self)
        return result

    # Attributes that can be set

    def _set_shape(self, shape: Shape) -> None:
        reshaped = self.reshape(shape)
        if reshaped.base is None:
            raise AttributeError("Incompatible shape for in-place modification. Use `.reshape()`")
        native.replace_array(self, reshaped)

    def _set_dtype(self, dtype: DTypeLike) -> None:
        native.replace_array(self, self._tensor.view(dtype))

    shape = property(vars(native.ArrayBase)["shape"].__get__, _set_shape)
    dtype = property(vars(native.ArrayBase)["dtype"].__get__, _set_dtype)

    @property
    def real(self) -> "ndarray":
        """A view of the real parts."""
        return self._part("real")  # type: ignore[no-any-return]

    @real.setter
    def real(self, value: ArrayLike) -> None:
        self.real[...] = value

    @property
    def imag(self) -> "ndarray":
        """A view of the imaginary parts; read-only zeros if the array is not complex."""
        return self._part("imag")  # type: ignore[no-any-return]

    @imag.setter
    def imag(self, value: ArrayLike) -> None:
        if self.dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set; convert it with astype")
        self.imag[...] = value

    @property
    def flat(self) -> flatiter:
        """The elements in C order."""
        return flatiter(self)

    @flat.setter
    def flat(self, value: ArrayLike) -> None:
        flatiter(self)[...] = value

    @property
    def mT(self) -> "ndarray":
        """A view with the last two axes swapped."""
        return primitives.matrix_transpose(self)  # type: ignore[no-any-return]

    # Changes in place

    def _plain_value(self, value: ArrayLike) -> "ndarray":
        """Return a value to be assigned as an array of this type, by NumPy's rules."""
        if isinstance(value, flatiter):
            value = value.copy()
        elif not native.holds_arrays(value) and isinstance(
            value, np.generic | int | float | complex
        ):
            cell = np.empty((), self.dtype)
            cell[()] = value
            value = cell
        return self._here(hnp.asarray, value, self.dtype)  # type: ignore[no-any-return]

    def fill(self, value: ArrayLike) -> None:
        """Set every element to one number."""
        if np.ndim(value):
            raise ValueError("setting an array element with a sequence; write x[...] = values")
        hnp.asarray(self)[...] = value

    def sort(self, axis: int = -1, *args: Any, **options: Any) -> None:
        """Sort the elements in place."""
        x = hnp.asarray(self)
        x[...] = hnp.sort(x, operator.index(axis), *args, **options)

    def partition(self, kth: Any, axis: int = -1, *args: Any, **options: Any) -> None:
        """Partition the elements in place."""
        x = hnp.asarray(self)
        x[...] = hnp.partition(x, kth, operator.index(axis), *args, **options)

    def resize(self, *shape: Any, refcheck: bool = True) -> None:
        """Change the shape and the size in place, and fill any new elements with zeros.

        Views that were taken before keep the old elements.
        """
        if not shape or shape[0] is None:
            return
        if not self.flags.forc:
            raise ValueError("resize only works on single-segment arrays; use the function resize")
        order = "F" if self.flags.fnc else "C"
        resized = hnp.zeros_like(self, order=order, shape=shape[0] if len(shape) == 1 else shape)
        if resized.size == self.size:
            resized = self.reshape(resized.shape, order=order)
        elif self.base is not None:
            raise ValueError("cannot resize this array: it does not own its data")
        else:
            kept = min(self.size, resized.size)
            resized.ravel(order)[:kept] = self.ravel(order)[:kept]
        native.replace_array(self, resized)

    def byteswap(self, inplace: bool = False) -> Result:
        """Reverse the bytes of each number."""
        if not inplace:
            return self._swapped()
        hnp.asarray(self)[...] = self._swapped()
        return self

    def setflags(self, write: Any = None, align: Any = None, uic: Any = None) -> None:
        """Make the array writable or read-only. It is always aligned."""
        if uic:
            raise ValueError("cannot set WRITEBACKIFCOPY flag to True")
        if write is not None:
            self.flags.writeable = write

    def getfield(self, dtype: DTypeLike, offset: int = 0) -> Result:
        """Return a view of some bytes of each element as another type."""
        size = np.dtype(dtype).itemsize
        if offset % size or not 0 <= offset <= self.itemsize - size:
            raise ValueError(
                f"no aligned field of {size} bytes is at offset {offset} of {self.dtype}"
            )
        return self[..., None].view(dtype)[..., offset // size]

    def setfield(self, val: ArrayLike, /, dtype: DTypeLike, offset: int = 0) -> None:
        """Set some bytes of each element."""
        self.getfield(dtype, offset)[...] = val

    # Python's protocols

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __repr__(self) -> str:
        return repr(shown_part(self))

    def __str__(self) -> str:
        return str(shown_part(self))

    def __format__(self, specification: str) -> str:
        return format(self.__array__(), specification) if specification else str(self)

    def __copy__(self) -> Result:
        return self.copy("K")

    def __deepcopy__(self, memo: dict[int, Any]) -> Result:
        return self.copy("K")

    @classmethod
    def _unfilled(cls) -> Self:
        nothing = _core.empty(0, _core.options("?", "host", None, None, "C", "C"))
        self = native.make_object(cls, nothing, None)
        self.__array_finalize__(None)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickling.restore_ndarray, (_pickling.FORMAT, type(self)), (self._tensor,)

    def __setstate__(self, state: tuple[usm_ndarray]) -> None:
        native.replace_array(self, state[0])

    def dumps(self) -> bytes:
        """Return the array's pickle."""
        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Write the array's pickle to a stream, or replace a file with it whole."""
        if hasattr(file, "write"):
            pickle.dump(self, file)
        else:
            replace_file(os.fspath(file), lambda stream: pickle.dump(self, stream))

    # Other libraries' protocols

    def _shared_view(self, attribute: str) -> Any:
        if not self._tensor._host_can_read:
            raise AttributeError(
                f"an array on {self.device} has no {attribute}; copy it with numpy.asarray"
            )
        return getattr(self.__array__(), attribute)

    data = property(lambda self: self._on_host().data)
    ctypes = property(lambda self: self._shared_view("ctypes"))
    __array_interface__ = property(lambda self: self._shared_view("__array_interface__"))
    __cuda_array_interface__ = _forwarded("__cuda_array_interface__")
    __sycl_usm_array_interface__ = _forwarded("__sycl_usm_array_interface__")

    def __dlpack__(self, **options: Any) -> Any:
        return self._tensor.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._tensor.__dlpack_device__()
