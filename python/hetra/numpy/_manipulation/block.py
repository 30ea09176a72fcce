"""`block`: an array from nested lists of blocks, each of which is copied once."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import Result
from hetra.numpy._manipulation.joining import check_joinable, in_leading_class
from hetra.numpy._manipulation.reshaping import with_rank

__all__ = ["block"]

# The indices that lead through the lists to a block.
Path = tuple[int, ...]


def _name(path: Path) -> str:
    return "arrays" + "".join(f"[{index}]" for index in path)


def _leaves(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each block, and each empty list, with its path."""
    if isinstance(node, tuple):
        raise TypeError(f"{_name(path)} is a tuple. Arrange blocks in lists, or make it an array")
    if isinstance(node, list) and node:
        for index, item in enumerate(node):
            yield from _leaves(item, (*path, index))
    else:
        yield path, node


def _blocks_of(arrays: Any) -> dict[Path, ndarray]:
    leaves = dict(_leaves(arrays))
    depths = {path: len(path) + isinstance(leaf, list) for path, leaf in leaves.items()}
    first = next(iter(depths.values()))
    for path, depth in depths.items():
        if depth != first:
            raise ValueError(
                f"List depths are mismatched. First element was at depth {first}, but "
                f"{_name(path)} is at depth {depth}"
            )
    for path, leaf in leaves.items():
        if isinstance(leaf, list):
            raise ValueError(f"List at {_name(path)} cannot be empty")
    return {path: as_any_array(leaf) for path, leaf in leaves.items()}


def _lay_out(
    node: Any, path: Path, axis: int, blocks: dict[Path, ndarray]
) -> tuple[tuple[int, ...], dict[Path, tuple[slice, ...]]]:
    """Return the shape of `node` joined along `axis`, and each block's slices from there on."""
    if path in blocks:
        return blocks[path].shape, {path: ()}
    items = [_lay_out(item, (*path, index), axis + 1, blocks) for index, item in enumerate(node)]
    check_joinable([shape for shape, _ in items], axis)
    places, length = {}, 0
    for shape, inner in items:
        span = slice(length, length + shape[axis])
        places.update({leaf: (span, *slices) for leaf, slices in inner.items()})
        length = span.stop
    return (*shape[:axis], length, *shape[axis + 1 :]), places


@implements(np.block)
def block(arrays: Any) -> Result:
    given = _blocks_of(arrays)
    depth = len(next(iter(given)))
    rank = max(depth, *(x.ndim for x in given.values()))
    blocks = {path: with_rank(x, rank) for path, x in given.items()}
    shape, places = _lay_out(arrays, (), rank - depth, blocks)

    parts = list(blocks.values())
    is_fortran = all(x.flags.f_contiguous for x in parts) and any(x.flags.fnc for x in parts)
    result = hnp.empty(shape, np.result_type(*{x.dtype for x in parts}), "F" if is_fortran else "C")
    for path, x in blocks.items():
        result[(..., *places[path])] = x
    return in_leading_class(result, parts)
