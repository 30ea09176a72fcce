"""Compute follows data, for the calls that are not functions of the namespace."""

import contextvars
from collections.abc import Callable
from typing import Any, TypeVar

from hetra.numpy._base import native
from hetra.numpy._base.typing import DeviceLike

Returned = TypeVar("Returned")

# True while a call on usm_ndarrays is served. They are never copied to the host unasked, and their
# functions give none of NumPy's warnings.
is_strict = contextvars.ContextVar("is_strict", default=False)


def beside(
    arrays: Any, function: Callable[..., Returned], /, *args: Any, **kwargs: Any
) -> Returned:
    """Call a function while new arrays go where the first of `arrays`, an array or a list, is."""
    result: Returned = native.call_following(lambda *_: function(*args, **kwargs), (arrays,), {})
    return result


def on_device(device: DeviceLike, function: Callable[..., Returned], /, *args: Any) -> Returned:
    """Call a function while new arrays go to a device, if one is given."""
    result: Returned = native.call_following(lambda *_: function(*args), (), {"device": device})
    return result
