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
    """Return the first of a list of queues if all are equal, and otherwise None."""
    return _core.get_execution_queue(qs)


def get_coerced_usm_type(usm_types: Sequence[str], /) -> str | None:
    """Return the kind of memory for a result: "device" beats "shared", which beats "host".

    Gives None for an empty list, or one with an unknown entry.
    """
    return _core.get_coerced_usm_type(usm_types)


def validate_usm_type(usm_type: str | None, /, *, allow_none: bool = True) -> None:
    """Raise TypeError or ValueError unless `usm_type` names a kind of memory."""
    if usm_type is not None or not allow_none:
        _core.validate_usm_type(usm_type)


def intel_device_info(dev: SyclDevice, /) -> dict[str, int]:
    """Return what Intel's driver tells of a device's architecture; for another driver, nothing."""
    if not isinstance(dev, SyclDevice):
        raise TypeError(f"dev must be a SyclDevice, not {type(dev).__name__}")
    return dev._intel_details


@contextlib.contextmanager
def onetrace_enabled() -> Iterator[None]:
    """Have Intel's onetrace or unitrace collect data, if it runs with --conditional-collection."""
    before = os.environ.get("PTI_ENABLE_COLLECTION")
    os.environ["PTI_ENABLE_COLLECTION"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PTI_ENABLE_COLLECTION"]
        else:
            os.environ["PTI_ENABLE_COLLECTION"] = before
