"""The switch for pending work."""

import contextlib
from collections.abc import Iterator

from hetra import _core


@contextlib.contextmanager
def deferring(enabled: bool, /) -> Iterator[None]:
    """Say whether this thread's array operations may be held back and fused, within a `with`.

    They may by default, unless HETRA_DEFER is 0.

    Parameters
    ----------
    enabled
        If False, each operation goes to its device as it is called, so that its time and its
        errors are those of its own line.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> x = ht.ones(100_000, dtype="f4")
    >>> with hetra.profile() as p, hetra.deferring(False):
    ...     y = ht.sin(x) + 1
    >>> sum(record.activity == "kernel" for record in p.records)  # fused, it would be 1
    2
    """
    outer = _core.set_deferring(bool(enabled))
    try:
        yield
    finally:
        _core.set_deferring(outer)
