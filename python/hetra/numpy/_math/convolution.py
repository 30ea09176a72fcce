"""Convolution and correlation of vectors.

Each result is a plain sum of products, as in NumPy. A Fourier transform would be quicker for very
long kernels, but would bury small results under the rounding errors of large ones.
"""

import operator
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike
from hetra.numpy._creation.filled import new_array

__all__ = ["convolve", "correlate"]

# The zeros that are imagined before and after the signal.
Margins = tuple[int, int]

_MODES = ("valid", "same", "full")
_LONGEST_SHORT_KERNEL = 32
# Matrix products pay from so many multiplications, in so many blocks of a size within these limits.
_LEAST_WORK = 2**17
_LEAST_WORK_ELSEWHERE = 2**26
_FEWEST_BLOCKS = 8
_SMALLEST_BLOCK, _LARGEST_BLOCK = 16, 128


def _margins(mode: Any, taps: int) -> Margins:
    if not isinstance(mode, str):
        mode = dict(enumerate(_MODES)).get(operator.index(mode), mode)
    if mode not in _MODES:
        raise ValueError(f"mode must be one of 'valid', 'same', or 'full', not {mode!r}")
    return {"valid": (0, 0), "same": (taps // 2, (taps - 1) // 2), "full": (taps - 1,) * 2}[mode]


def _padded(x: ndarray, margins: Margins) -> ndarray:
    return (
        native.adopted(_core.pad(x, margins, (False, False), "constant"), None)
        if any(margins)
        else x
    )


def _windows(x: ndarray, length: int) -> ndarray:
    return native.adopted(_core.sliding_window_view(x, length, 0), x)  # type: ignore[no-any-return]


def _is_finite(x: ndarray) -> bool:
    return bool(hnp.isfinite(x).all())


def _by_blocks(
    signal: ndarray, kernel: ndarray, margins: Margins, count: int, block: int
) -> ndarray:
    """Multiply the signal, in rows of `block`, by the square pieces of a banded Toeplitz matrix."""
    before, taps = margins[0], len(kernel)
    rows, pieces = -(-count // block), -(-(taps - 1) // block) + 1
    end = before + len(signal)
    blocks = _padded(signal, (before, (rows + pieces - 1) * block - end)).reshape(-1, block)
    band = _windows(_padded(kernel, (block - 1, pieces * block - taps)), block)[:, ::-1]
    result = hnp.zeros((rows, block), signal.dtype)
    for piece in range(pieces):
        # The other rows would meet only the margins.
        first, last = max(before // block - piece, 0), min(-(-end // block) - piece, rows)
        if first < last:
            square = band[piece * block : (piece + 1) * block]
            result[first:last] += blocks[first + piece : last + piece] @ square
    return new_array(result.reshape(-1)[:count])


def _slide(signal: ndarray, kernel: ndarray, margins: Margins) -> ndarray:
    """Return the sum of products with `kernel` of each window of `signal`, which is no shorter."""
    dtype = np.promote_types(signal.dtype, kernel.dtype)
    is_inexact = dtype.kind in "fc"
    working = np.promote_types(dtype, np.float32) if is_inexact else dtype
    signal, kernel = as_array(signal, working), as_array(kernel, working)
    taps = len(kernel)
    count = len(signal) + sum(margins) - taps + 1
    block = min(max(1 << (taps - 2).bit_length(), _SMALLEST_BLOCK), _LARGEST_BLOCK)
    is_large = count * taps >= _LEAST_WORK and count >= _FEWEST_BLOCKS * block
    is_large &= signal.sycl_device.has_aspect_host or count * taps >= _LEAST_WORK_ELSEWHERE
    if is_inexact and is_large and taps > _LONGEST_SHORT_KERNEL:
        result = _by_blocks(signal, kernel, margins, count, block)
        # The zeros around the band would spread an infinity or a NaN to its whole block.
        if _is_finite(result):
            return as_array(result, dtype)
    return as_array(native.adopted(_core.sliding_products(signal, kernel, *margins), None), dtype)


def _as_vector(obj: ArrayLike, name: str) -> ndarray:
    x = as_array(obj)
    if x.ndim != 1:
        fault = "too deep" if x.ndim else "of too small depth"
        raise ValueError(
            f"object {fault} for desired array: {name} has shape {x.shape}, and must be a vector"
        )
    if x.size == 0:
        raise ValueError(f"{name} cannot be empty")
    return x


@implements(np.convolve)
def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> ndarray:
    x, y = (
        _as_vector(hnp.array(obj, copy=None, ndmin=1), name) for obj, name in ((a, "a"), (v, "v"))
    )
    signal, kernel = (x, y) if len(x) >= len(y) else (y, x)
    return _slide(signal, kernel[::-1], _margins(mode, len(kernel)))


@implements(np.correlate)
def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> ndarray:
    x, y = _as_vector(a, "a"), _as_vector(v, "v").conjugate()
    if len(x) >= len(y):
        return _slide(x, y, _margins(mode, len(y)))
    before, after = _margins(mode, len(x))
    return _slide(y[::-1], x[::-1], (after, before))
