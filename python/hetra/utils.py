"""The rules by which compute follows data, and helpers for extensions."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from hetra import _core
from hetra._core import SyclDevice, SyclQueue
from hetra._errors import ExecutionPlacementError
from hetra._order import SequentialOrderManager

__all__ = [
    "ExecutionPlacementError",
    "SequentialOrderManager",
    "get_coerced_usm_type",
    "get_execution_queue",
    "intel_device_info",
    "onetrace_enabled",
    "validate_usm_type",
]


def get_execution_queue(qs: Sequence[SyclQueue | None], /) -> SyclQueue | None:
    """Return the queue on which work on several arrays would run, or None if they do not agree.

    Parameters
    ----------
    qs
        A list or tuple of queues. The result is the first if all are equal. It is None if they
        differ, if one is not a queue, or if there are none.

    Examples
    --------
    >>> import hetra
    >>> from hetra.utils import get_execution_queue
    >>> queue = hetra.SyclQueue()
    >>> get_execution_queue([queue, queue]) is queue
    True
    >>> get_execution_queue([queue, hetra.SyclQueue()]) is None
    True
    """
    return _core.get_execution_queue(qs)


def get_coerced_usm_type(usm_types: Sequence[str], /) -> str | None:
    """Return the kind of memory for a result: "device" beats "shared", which beats "host".

    Parameters
    ----------
    usm_types
        A list or tuple of the inputs' kinds. If it is empty or one is unknown, the result is None.

    Examples
    --------
    >>> from hetra.utils import get_coerced_usm_type
    >>> get_coerced_usm_type(["host", "shared"])
    'shared'
    """
    return _core.get_coerced_usm_type(usm_types)


def validate_usm_type(usm_type: str | None, /, *, allow_none: bool = True) -> None:
    """Check that an argument names a kind of memory.

    Parameters
    ----------
    usm_type
        What should be "device", "shared" or "host".
    allow_none
        Whether None passes too.

    Raises
    ------
    TypeError
        If it is not a string.
    ValueError
        If it is another string.

    Examples
    --------
    >>> from hetra.utils import validate_usm_type
    >>> validate_usm_type("shared")
    >>> validate_usm_type("pinned")
    Traceback (most recent call last):
    ValueError: ...
    """
    if usm_type is not None or not allow_none:
        _core.validate_usm_type(usm_type)


def intel_device_info(dev: SyclDevice, /) -> dict[str, int]:
    """Return what Intel's driver tells of a device's architecture; for another driver, nothing.

    Parameters
    ----------
    dev
        The device.

    Examples
    --------
    >>> import hetra
    >>> hetra.utils.intel_device_info(hetra.SyclDevice("host"))
    {}
    """
    if not isinstance(dev, SyclDevice):
        raise TypeError(f"dev must be a SyclDevice, not {type(dev).__name__}")
    return dev._intel_details


@contextlib.contextmanager
def onetrace_enabled() -> Iterator[None]:
    """Have Intel's onetrace or unitrace collect data, within a `with`.

    The program must run under that tool, with `--conditional-collection`. Otherwise this only sets
    an environment variable.

    Examples
    --------
    >>> import os
    >>> import hetra
    >>> with hetra.utils.onetrace_enabled():
    ...     os.environ["PTI_ENABLE_COLLECTION"]
    '1'
    """
    before = os.environ.get("PTI_ENABLE_COLLECTION")
    os.environ["PTI_ENABLE_COLLECTION"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PTI_ENABLE_COLLECTION"]
        else:
            os.environ["PTI_ENABLE_COLLECTION"] = before
