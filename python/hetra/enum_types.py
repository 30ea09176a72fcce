"""The enumerations."""

from hetra._core import backend_type, device_type, event_status_type

__all__ = ["backend_type", "device_type", "event_status_type"]
