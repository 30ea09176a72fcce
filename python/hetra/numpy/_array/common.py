"""What an ndarray and an element on a device have in common: all that changes no element."""

import contextlib
import operator
from typing import Any

import numpy as np

import hetra.numpy as hnp
import hetra.tensor as ht
from hetra import _core
from hetra._core import Device, SyclDevice, SyclQueue
from hetra.numpy._array.flags import flagsobj
from hetra.numpy._base import native
from hetra.numpy._base.placement import beside
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type, is_held
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, NumPyArray, Result

_BAD_INDEX = (
    "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean "
    "arrays are valid indices"
)


def _one_or_all(items: tuple[Any, ...]) -> Any:
    """Return the sequence in `f(sequence)` or `f(*sequence)`."""
    return items[0] if len(items) == 1 else items


class ArrayLikeMethods(native.ArrayBase):
    """`methods.py` adds those that are a function of the namespace."""

    __slots__ = ()

    __array_priority__ = 0.0

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each axis, in bytes."""
        return tuple(stride * self.dtype.itemsize for stride in self._tensor.strides)

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes in all elements."""
        return self.size * self.dtype.itemsize

    @property
    def flags(self) -> flagsobj:
        """Whether the array is contiguous, writable and the owner of its memory."""
        return flagsobj(self)

    @property
    def device(self) -> Device:
        """Where the array is, as `device=` takes it."""
        return self._tensor.device

    @property
    def sycl_queue(self) -> SyclQueue:
        """The queue on which work on the array runs."""
        return self._tensor.sycl_queue

    @property
    def sycl_device(self) -> SyclDevice:
        """The device that the array is on, whose properties say what it can do."""
        return self._tensor.sycl_device

    @property
    def usm_type(self) -> str:
        """The kind of memory, which is "device", "shared" or "host"."""
        return self._tensor.usm_type

    def _like(self, x: Any) -> Result:
        """Return the new array `x` as this class has it: a DeviceScalar gives an element."""
        return x

    def _here(self, function: Any, *args: Any, **kwargs: Any) -> Any:
        """Call a function while new arrays go where this one is."""
        return beside(self, function, *args, **kwargs)

    def _run(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Call a function for a method. A subclass's own version of it may be what called that."""
        return (function if type(self) is hnp.ndarray else function._undispatched)(*args, **kwargs)

    def _plain_index(self, index: Any) -> Any:
        if index is None or index is ... or isinstance(index, slice | native.ArrayBase):
            return index
        if isinstance(index, hnp.flatiter):
            return index.copy()
        # Any array picks a copy, even one with no axes, where an integer gives a view.
        is_array = hasattr(index, "dtype") and not isinstance(index, np.generic)
        if hasattr(index, "__index__") and not (is_array or isinstance(index, bool | np.bool)):
            return operator.index(index)
        if hasattr(index, "__array__") and not hasattr(index, "dtype"):
            index = self._here(hnp.asarray, index)
        if not native.holds_arrays(index):
            index = np.asarray(index)
            if index.size == 0 and not is_array:
                index = index.astype(np.intp)
            if index.dtype.kind not in "biu":
                raise IndexError(
                    "arrays used as indices must be of integer (or boolean) type"
                    if is_array
                    else _BAD_INDEX
                )
            index = index.astype(index.dtype.newbyteorder("="), copy=False)
        return self._here(hnp.asarray, index)

    def _plain_key(self, key: Any) -> tuple[Any, ...]:
        """Return a key with lists and NumPy's arrays on the device, as the C++ class takes it."""
        return tuple(map(self._plain_index, key if isinstance(key, tuple) else (key,)))

    # To Python and NumPy

    def item(self, *index: Any) -> Any:
        """Return the only element, or the one at a flat index or at indices, as a Python number."""
        if not index:
            if self.size != 1:
                raise ValueError("can only convert an array of size 1 to a Python scalar")
            return native.item(self)
        where = _one_or_all(index)
        if isinstance(where, tuple) and len(where) != 1:
            if len(where) != self.ndim:
                raise ValueError("incorrect number of indices for array")
            return hnp.asarray(self)[tuple(map(operator.index, where))].item()
        return hnp.asarray(self).reshape(-1)[where].item()

    def _number(self) -> Any:
        if self.ndim:
            raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
        return native.item(self)

    def __bool__(self) -> bool:
        if self.size == 0:
            raise ValueError("The truth value of an empty array is ambiguous. Use `array.size > 0`")
        if self.size > 1:
            raise ValueError(
                "The truth value of an array with more than one element is ambiguous. "
                "Use a.any() or a.all()"
            )
        return bool(native.item(self))

    def __int__(self) -> int:
        return int(self._number())

    def __float__(self) -> float:
        return float(self._number())

    def __complex__(self) -> complex:
        return complex(self._number())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return int(native.item(self))

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NumPyArray:
        """Return a view for NumPy if the host can read the memory, and otherwise a copy."""
        tensor = self._tensor
        if tensor._host_can_read:
            return tensor.__array__(dtype, copy)
        if copy is False:
            raise ValueError(f"Unable to avoid copy: the host cannot read memory of {self.device}")
        return np.asarray(ht.asnumpy(tensor), dtype)

    def _on_host(self) -> NumPyArray:
        """Return a view for NumPy, or else a copy that is read-only, so that no write is lost."""
        data = self.__array__()
        if not self._tensor._host_can_read:
            data.flags.writeable = False
        return data

    def __array_namespace__(self, *, api_version: str | None = None) -> Any:
        """Return the module `hetra.numpy`."""
        np.empty(0).__array_namespace__(api_version=api_version)  # type: ignore[arg-type]
        return hnp

    def tolist(self) -> Any:
        """Return the elements as nested lists of Python numbers."""
        return _core.with_room(self.__array__().tolist)

    def tobytes(self, order: Any = "C") -> bytes:
        """Return the elements' bytes."""
        return self.__array__().tobytes(order)

    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        """Write the elements to a file, as bytes or as text."""
        self.__array__().tofile(fid, sep, format)

    # Copies and views

    def to_device(self, device: DeviceLike, /, *, stream: SyclQueue | None = None) -> Result:
        """Return the array on another queue: a view within one context, otherwise a copy.

        Parameters
        ----------
        device
            A filter string such as "gpu", a `SyclDevice`, a `SyclQueue`, or an array's `device`.
        stream
            A queue whose later work is to wait until the result is ready.

        Raises
        ------
        SyclDeviceCreationError
            If no device matches the filter.

        Examples
        --------
        >>> import hetra.numpy as np
        >>> x = np.arange(3, device="gpu,cpu")
        >>> x.to_device("host").device
        Device(host:cpu:0)
        """
        moved = self._tensor.to_device(device, stream=stream)
        return self._like(native.adopted(moved, self))

    def astype(
        self,
        dtype: DTypeLike,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Result:
        """Return the elements converted to another type."""
        dtype = np.dtype(dtype)
        if casting == "same_value" or not is_held(dtype):
            converted = self.__array__().astype(dtype, order, casting)  # type: ignore[call-overload]
            return self._like(self._here(hnp.asarray, converted))
        if casting != "unsafe" and not np.can_cast(self.dtype, dtype, casting):
            raise TypeError(
                f"Cannot cast array data from {self.dtype!r} to {dtype!r} according to the rule "
                f"{casting!r}"
            )
        return self._like(hnp.array(self, dtype, order=order, subok=subok, copy=bool(copy) or None))

    def _copy(self, order: str | None = "C") -> Result:
        """Return a copy on the same device."""
        return self._like(hnp.array(self, order=order or "C", subok=True))

    def _reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Result:
        """Return the elements in another shape, whose extents may be separate arguments."""
        if not shape:
            raise TypeError("reshape() takes exactly 1 argument (0 given)")
        return self._run(hnp.reshape, self, _one_or_all(shape), order=order, copy=copy)

    def transpose(self, *axes: Any) -> Result:
        """Return a view with the axes in this order, or reversed."""
        return self._run(hnp.transpose, self, _one_or_all(axes) if axes else None)

    def flatten(self, order: str = "C") -> "hnp.ndarray":
        """Return a copy of the elements as a vector."""
        flat: hnp.ndarray = self._run(hnp.ravel, self, order)
        return flat if flat.base is None else flat.copy()

    def conjugate(self, out: Any = None, /) -> Result:
        """Return the complex conjugates, which for real numbers are the array itself."""
        return self if self.dtype.kind != "c" and out is None else hnp.conjugate(self, out=out)

    conj = conjugate

    def clip(
        self, min: ArrayLike = None, max: ArrayLike = None, out: Any = None, **options: Any
    ) -> Result:
        """Return the elements held between two bounds."""
        return self._run(hnp.clip, self, min, max, out, **options)

    def compress(self, condition: ArrayLike, axis: int | None = None, out: Any = None) -> Result:
        """Return the slices along an axis for which `condition` holds."""
        return self._run(hnp.compress, condition, self, axis, out)

    def choose(self, *choices: ArrayLike, out: Any = None, mode: str = "raise") -> Result:
        """Take each element from the choice that this array names."""
        return self._run(hnp.choose, self, _one_or_all(choices), out, mode)

    def _part(self, name: str) -> Result:
        if name == "real" and self.dtype.kind != "c":
            return self
        return self._like(native.adopted(getattr(self._tensor, name), self))

    def _viewed_as(self, dtype: DTypeLike) -> Result:
        """Return a view of the same bytes as another type."""
        dtype = np.dtype(dtype)
        if is_held(dtype):
            if self.dtype.kind in "fc":  # With no float64, `complex` is a pair of float32 too.
                dtype = element_type(dtype, self.sycl_device)
            # Only NumPy has elements that are not aligned, such as the fields of a file's header.
            with contextlib.suppress(ValueError):
                return self._like(native.adopted(self._tensor.view(dtype), self))
        return self._on_host().view(dtype)

    def _swapped(self) -> Result:
        size = self.dtype.itemsize // (2 if self.dtype.kind == "c" else 1)
        octets = self.flatten().view(np.uint8).reshape(-1, size)
        swapped = primitives.flip(octets, axis=1).copy()
        return self._like(swapped.reshape(-1).view(self.dtype).reshape(self.shape))
