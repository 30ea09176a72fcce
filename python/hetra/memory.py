"""Unified shared memory."""

from hetra._errors import USMAllocationError

__all__ = ["USMAllocationError"]
