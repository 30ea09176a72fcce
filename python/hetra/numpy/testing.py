"""`numpy.testing`, whose assertions get NumPy's arrays for hetra's."""

import functools
from typing import Any

import numpy.testing as _theirs

from hetra.numpy._host import to_host

__all__ = list(_theirs.__all__)


def _on_host(obj: Any) -> Any:
    return {key: _on_host(obj[key]) for key in obj} if type(obj) is dict else to_host(obj)


def __getattr__(name: str) -> Any:
    theirs = getattr(_theirs, name)
    if not name.startswith(("assert_a", "assert_equal")):
        return theirs

    @functools.wraps(theirs)
    def assertion(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return theirs(*map(_on_host, args), **_on_host(kwargs))

    return globals().setdefault(name, assertion)
