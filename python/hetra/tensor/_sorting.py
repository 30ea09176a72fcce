"""Sorting. It is always stable; NaN is greatest, and complex numbers go by real part first."""

from typing import Literal, NamedTuple, TypeAlias

from hetra import _core
from hetra._core import usm_ndarray

__all__ = ["argsort", "sort", "top_k"]

Kind: TypeAlias = Literal["stable", "mergesort", "radixsort"] | None


class TopKResult(NamedTuple):
    """What `top_k` gives."""

    values: usm_ndarray
    indices: usm_ndarray


def _check_kind(kind: Kind) -> None:
    if kind not in (None, "stable", "mergesort", "radixsort"):
        raise ValueError(f"kind must be None, 'stable', 'mergesort' or 'radixsort', not {kind!r}")


def sort(
    x: usm_ndarray,
    /,
    *,
    axis: int = -1,
    descending: bool = False,
    stable: bool = True,
    kind: Kind = None,
) -> usm_ndarray:
    """Return a copy sorted along an axis. `stable` and `kind` change nothing."""
    _check_kind(kind)
    return _core.sort(x, axis, descending)


def argsort(
    x: usm_ndarray,
    /,
    axis: int = -1,
    descending: bool = False,
    stable: bool = True,
    kind: Kind = None,
) -> usm_ndarray:
    """Return the indices that sort along an axis. `stable` and `kind` change nothing."""
    _check_kind(kind)
    return _core.argsort(x, axis, descending)


def top_k(
    x: usm_ndarray,
    k: int,
    /,
    *,
    axis: int | None = None,
    mode: Literal["largest", "smallest"] = "largest",
) -> TopKResult:
    """Return the `k` most extreme elements along an axis, or of the flattened array, in order."""
    if mode not in ("largest", "smallest"):
        raise ValueError(f"mode must be 'largest' or 'smallest', not {mode!r}")
    return TopKResult(*_core.top_k(x, k, axis, mode == "largest"))
