"""The rules by which compute follows data."""

from collections.abc import Sequence

from hetra import _core
from hetra._core import SyclQueue
from hetra._errors import ExecutionPlacementError

__all__ = [
    "ExecutionPlacementError",
    "get_coerced_usm_type",
    "get_execution_queue",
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
