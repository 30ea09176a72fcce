"""The switch for pending work."""

import contextlib
from collections.abc import Iterator

from hetra import _core


@contextlib.contextmanager
def deferring(enabled: bool, /) -> Iterator[None]:
    """Say whether this thread's array operations may be held back and fused, within a `with`.

    They may by default, unless HETRA_DEFER is 0. Under `deferring(False)` each operation goes to
    its device as it is called, so that its time and its errors are those of its own line.
    """
    outer = _core.set_deferring(bool(enabled))
    try:
        yield
    finally:
        _core.set_deferring(outer)
