"""Fusion of whole array programs."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from hetra import _core
from hetra._errors import TracingError

__all__ = ["TracingError", "fuse"]

Parameters = ParamSpec("Parameters")
Result_co = TypeVar("Result_co", covariant=True)


class Fused(Protocol[Parameters, Result_co]):
    """What `fuse` gives."""

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result_co:
        """Run the function, fused."""

    def explain(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> None:
        """Run the function, and print a line for each kernel."""

    def explain_source(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> None:
        """Run the function, and print its kernels with their source."""


def fuse(function: Callable[Parameters, Result_co], /) -> Fused[Parameters, Result_co]:
    """Make a function of arrays run in as few passes over memory as it can.

    hetra fuses operations by itself. In a fused call it also defers them on small arrays and on
    memory that other libraries view, and computes a large intermediate again rather than store it.

    Parameters
    ----------
    function
        Returns an array, or arrays in tuples, lists, dicts and data classes.

    Returns
    -------
    callable
        The fused function. Its method `explain(*args)` makes a call, and prints a line for each
        kernel. `explain_source(*args)` prints the kernels' source.

    Raises
    ------
    TypeError
        If `function` cannot be called.
    TracingError
        In a call, if the function branches on an array's value or keeps an array past its end.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> @ht.fuse
    ... def distance(x, y):
    ...     return ht.sqrt(ht.sum((x - y) ** 2))
    >>> x = ht.ones(100, dtype="f4")
    >>> float(distance(x, 3 * x))
    20.0
    """
    if not callable(function):
        raise TypeError(f"fuse takes a function, not {type(function).__name__}")

    @functools.wraps(function)
    def fused(*args: Any, **kwargs: Any) -> Any:
        return _core.call_fused(function, args, kwargs)

    def explain(with_source: bool, /, *args: Any, **kwargs: Any) -> None:
        print(_core.transcript_of(lambda: fused(*args, **kwargs), with_source), end="")

    vars(fused)["explain"] = functools.partial(explain, False)
    vars(fused)["explain_source"] = functools.partial(explain, True)
    return cast(Fused[Parameters, Result_co], fused)
