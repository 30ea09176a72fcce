"""Whether two libraries gave the same answer."""

from typing import Any

import numpy as np

from libraries import Library

# Of a longer result, so many elements are compared.
SAMPLED = 1 << 14

# For each array in a result, its shape and some of its elements.
Answer = list[tuple[tuple[int, ...], np.ndarray]]


def _is_on_host(result: Any) -> bool:
    return type(result) is np.ndarray or np.isscalar(result)


def in_numpy(library: Library, result: Any) -> Any:
    """Return the result with NumPy's arrays for the library's."""
    if isinstance(result, tuple | list):
        return [in_numpy(library, part) for part in result]
    return result if _is_on_host(result) else library.download(result)


def sample(library: Library, result: Any) -> Answer:
    """Return elements from all over a result."""
    if isinstance(result, tuple | list):
        return [one for part in result for one in sample(library, part)]
    array = np.asarray(result) if _is_on_host(result) else result
    flat = array.reshape(-1)
    some = flat[:: flat.shape[0] // SAMPLED | 1]
    return [(tuple(array.shape), np.array(in_numpy(library, some)))]


def _are_close(ours: np.ndarray, theirs: np.ndarray) -> bool:
    if ours.dtype.kind not in "fc" or theirs.dtype.kind not in "fc":
        return np.array_equal(ours, theirs)
    # A peer may sum millions of terms one by one, which loses more than half of the digits.
    largest = np.abs(theirs).max(initial=0, where=np.isfinite(theirs))
    tolerance = np.finfo(ours.dtype).eps ** 0.4 * float(largest)
    return ours.dtype == theirs.dtype and np.allclose(ours, theirs, 0, tolerance, equal_nan=True)


def agree(ours: Answer, theirs: Answer) -> bool:
    """Return whether the shapes are equal, and the elements too but for rounding."""
    return [shape for shape, _ in ours] == [shape for shape, _ in theirs] and all(
        _are_close(x, y) for (_, x), (_, y) in zip(ours, theirs, strict=True)
    )
