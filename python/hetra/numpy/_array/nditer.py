"""`nditer`: NumPy's iterator, which can also write to arrays that are not on the host."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from hetra.numpy._base.arguments import is_on_device


def _is_off_host(x: Any) -> bool:
    return is_on_device(x) and not x.sycl_device.has_aspect_host


def _positions(x: Any) -> Any:
    """Return the flat index of each element, in an array that is laid out as `x` is."""
    positions = np.empty_like(np.asarray(x), np.intp)
    positions.flat[:] = np.arange(x.size)
    return positions


class _ViewIterator:
    """Gives views of single elements on a device. NumPy's iterator walks over their positions."""

    def __init__(self, operands: Sequence[Any], *args: Any, **kwargs: Any) -> None:
        walked = [_positions(x) if _is_off_host(x) else np.asarray(x) for x in operands]
        vars(self).update(operands=tuple(operands), _walk=np.nditer(walked, *args, **kwargs))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._walk, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._walk, name, value)

    def __getitem__(self, which: int) -> Any:
        x, item = self.operands[which], self._walk[which]
        return x[*map(int, np.unravel_index(item, x.shape)), ...] if _is_off_host(x) else item

    def __setitem__(self, which: int, value: Any) -> None:
        self[which][...] = value

    @property
    def dtypes(self) -> tuple[Any, ...]:
        return tuple(self[which].dtype for which in range(len(self.operands)))

    @property
    def value(self) -> Any:
        views = tuple(self[which] for which in range(len(self.operands)))
        return views if len(views) > 1 else views[0]

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        next(self._walk)
        return self.value

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._walk.close()


def iterate(
    op: Any,
    flags: Any = None,
    op_flags: Any = None,
    op_dtypes: Any = None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """Return an iterator with the arguments of `nditer`.

    One that converts, allocates or gives whole runs sees an array on a GPU as a read-only copy.
    """
    operands = op if isinstance(op, list | tuple) else [op]
    writes = not {"readwrite", "writeonly"}.isdisjoint(
        flag for one in op_flags or () for flag in ([one] if isinstance(one, str) else one)
    )
    is_plain = (
        op_dtypes is None
        and all(x is not None for x in operands)
        and {"buffered", "common_dtype", "external_loop"}.isdisjoint(flags or ())
    )
    if writes and is_plain and any(map(_is_off_host, operands)):
        return _ViewIterator(operands, flags, op_flags, None, *args, **kwargs)
    on_host = [x._on_host() if is_on_device(x) else x for x in operands]
    return np.nditer(on_host, flags, op_flags, op_dtypes, *args, **kwargs)
