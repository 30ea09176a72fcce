"""Arrays from nested lists that hold arrays of a device."""

from typing import Any

from hetra import _core
from hetra._core import usm_ndarray
from hetra._errors import ExecutionPlacementError
from hetra.tensor._foreign import view_of
from hetra.tensor._numpy import host_data


def _gather(obj: Any, depth: int, leaves: list[Any], dtype: Any) -> tuple[int, ...]:
    """Append the arrays in `obj` to `leaves`, in order, and return the shape that they make."""
    if not isinstance(obj, list | tuple) or _core.is_plain_data(obj):
        view = view_of(obj)
        leaves.append(host_data(obj, dtype) if view is None else view)
        return tuple(leaves[-1].shape)
    if depth == _core.MAX_RANK:
        raise ValueError(f"these lists are nested too deeply: an array has at most {depth} axes")
    shapes = {_gather(item, depth + 1, leaves, dtype) for item in obj}
    if len(shapes) != 1:
        raise ValueError(f"the list is ragged: its items have the shapes {sorted(shapes)}")
    return (len(obj), *shapes.pop())


def assemble(obj: Any, options: _core.ArrayOptions) -> usm_ndarray:
    """Return one array of all the elements, by default where the arrays among them are."""
    leaves: list[Any] = []
    shape = _gather(obj, 0, leaves, options.dtype)
    arrays = [leaf for leaf in leaves if isinstance(leaf, usm_ndarray)]
    device = options.device or _core.get_execution_queue([array.sycl_queue for array in arrays])
    if device is None and arrays:
        raise ExecutionPlacementError("the list's arrays are on several queues; pass device=")
    usm_type = _core.get_coerced_usm_type([array.usm_type for array in arrays])
    there = _core.options(options.dtype, device, usm_type, None, "K", "K")
    parts = [
        _core.asarray(leaf, there, None)
        if isinstance(leaf, usm_ndarray)
        else _core.upload(leaf, there, None)
        for leaf in leaves
    ]
    return _core.asarray(_core.concat(parts, None).reshape(shape), options, None)
