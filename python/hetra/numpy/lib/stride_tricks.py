"""Views with strides of one's own choice, whose elements may overlap."""

from typing import Any

import numpy as np
from numpy.lib import stride_tricks as _theirs
from numpy.lib.array_utils import byte_bounds

from hetra._core import usm_ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array, stand_in
from hetra.numpy._base.dispatch import converts, implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Axes, NumPyArray, Result, Shape
from hetra.numpy._manipulation.repeating import extents_of

__all__ = ["as_strided", "sliding_window_view"]


def _check_within_owner(view: NumPyArray) -> None:
    """Raise if a view of NumPy's reaches outside the array that it was first taken from."""
    owner, link = view, view.base
    while link is not None:
        owner = link if isinstance(link, np.ndarray) else owner
        link = getattr(link, "base", None)
    (low, high), (start, end) = byte_bounds(view), byte_bounds(owner)
    if view.size and not start <= low <= high <= end:
        raise ValueError(
            f"shape {view.shape} with strides {view.strides} is out of bounds for a buffer of "
            f"{end - start} bytes"
        )


def _in_elements(strides: Any, shape: tuple[int, ...], size: int) -> list[int]:
    steps = extents_of(strides)
    if len(steps) != len(shape):
        raise ValueError(f"mismatch in length of strides {steps} and shape {shape}")
    if any(step % size for step, extent in zip(steps, shape, strict=True) if extent > 1):
        raise ValueError(f"strides {steps} must be whole elements of {size} bytes")
    return [step // size for step in steps]


@converts(_theirs.as_strided)
def as_strided(
    x: ArrayLike,
    shape: Shape | None = None,
    strides: Shape | None = None,
    subok: bool = False,
    writeable: bool = True,
    *,
    check_bounds: bool | None = None,
) -> Result:
    """Return a view with strides in bytes. Its bounds are checked whatever `check_bounds` says."""
    if issubclass(type(x), np.ndarray):  # Its strides mean nothing for a copy.
        view = _theirs.as_strided(x, to_host(shape), to_host(strides), subok, writeable)
        _check_within_owner(view)
        return view
    source = as_any_array(x) if subok else as_array(x)
    extents = source.shape if shape is None else extents_of(shape)
    if strides is None and not source.flags.c_contiguous:
        strides = source.strides
    steps = None if strides is None else _in_elements(strides, extents, source.itemsize)
    tensor = source._tensor
    try:
        elements = usm_ndarray(extents, source.dtype, steps, tensor, tensor._element_offset)
    except ValueError as error:
        raise ValueError(f"the view is out of bounds: counted in elements, {error}") from None
    elements._writable = bool(writeable) and tensor._writable
    return native.adopted(elements, source)


@implements(_theirs.sliding_window_view)
def sliding_window_view(
    x: ArrayLike,
    window_shape: Shape,
    axis: Axes = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> Result:
    """Return a view of each window along these axes, or all. The windows' axes come last."""
    source, lengths = as_any_array(x) if subok else as_array(x), extents_of(window_shape)
    _theirs.sliding_window_view(stand_in(source), lengths, to_host(axis))  # For its errors.
    view = primitives.lib.stride_tricks.sliding_window_view(source, lengths, axis)
    if writeable and source.flags.writeable:
        view.flags.writeable = True
    return view
