"""The functions of the namespace, and who answers a call: a device, NumPy or another library."""

import enum
import functools
import pkgutil
from collections.abc import Callable, Collection
from typing import Any, Literal, NoReturn, TypeVar, cast

import numpy as np

from hetra._core import usm_ndarray
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.host import call_numpy, fall_back
from hetra.numpy._base.types import StaysInNumPy

Body = TypeVar("Body", bound=Callable[..., Any])
Protocol = Literal["__array_function__", "__array_ufunc__"]

# The array's methods that take just the arguments of the function of their name.
METHODS = frozenset(
    """all any argmax argmin argpartition argsort cumprod cumsum diagonal dot max mean min nonzero
    prod put ravel repeat round searchsorted squeeze std sum swapaxes take trace var""".split()  # noqa: SIM905
)


class Route(enum.Enum):
    """Where a function's numeric work is done."""

    DEVICE = "on the device"
    PASSED_THROUGH = "passed through"
    FALLBACK = "falls back"


class Owner(enum.IntEnum):
    """Who answers a call. Of those that its arguments ask for, the last here wins."""

    HETRA = enum.auto()
    # Gets copies on the host: masked arrays, matrices and pandas's objects know no others.
    NUMPY = enum.auto()
    # Gets the arrays as they are, through NumPy's protocol: Dask, or a subclass that overrides it.
    OVERRIDE = enum.auto()


def _overrides(kind: type, protocol: Protocol) -> bool:
    usual = (getattr(known, protocol) for known in (np.ndarray, ndarray, usm_ndarray))
    return hasattr(kind, protocol) and getattr(kind, protocol) not in usual


@functools.lru_cache(256)
def _owner_for(kind: type, protocol: Protocol) -> Owner:
    if issubclass(kind, native.ArrayBase):
        return Owner.OVERRIDE if _overrides(kind, protocol) else Owner.HETRA
    if issubclass(kind, np.ndarray):
        return Owner.HETRA if kind in (np.ndarray, np.memmap) else Owner.NUMPY
    if _overrides(kind, "__array_function__"):
        return Owner.OVERRIDE
    return Owner.NUMPY if _overrides(kind, "__array_ufunc__") else Owner.HETRA


def owner_of(types: Collection[type], protocol: Protocol) -> Owner:
    """Return who answers a call with arguments of these types."""
    return max((_owner_for(kind, protocol) for kind in types), default=Owner.HETRA)


def _own_method(obj: object, function: Callable[..., Any]) -> Any:
    """Return the method with which a subclass answers NumPy's function, if it has one."""
    kind, name = type(obj), function.__name__
    is_asked = name in METHODS and name != "dot" and function is getattr(np, name)
    if is_asked and issubclass(kind, ndarray) and getattr(kind, name) is not getattr(ndarray, name):
        return getattr(kind, name)
    return None


def answer(
    body: Callable[..., Any],
    theirs: Callable[..., Any],
    protocol: Protocol | None,
    writes: bool,
    types: set[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """Run `body`, unless an argument needs NumPy's function. With no protocol, none is asked."""
    owner = owner_of(types, protocol) if types and protocol else Owner.HETRA
    if owner is Owner.OVERRIDE:
        return theirs(*args, **kwargs)
    if types and protocol and args and (method := _own_method(args[0], theirs)):
        return method(*args, **kwargs)
    changes_host_data = writes and args and issubclass(type(args[0]), np.ndarray)
    if owner is Owner.HETRA and not changes_host_data:
        try:
            return body(*args, **kwargs)
        except StaysInNumPy:
            pass
    return call_numpy(theirs, args, kwargs, writes=writes)


def following(run: Callable[..., Any], *given: Any) -> Callable[..., Any]:
    """Return a function that calls `run(*given, types, args, kwargs)` where its arguments are."""
    bound = functools.partial(run, *given)
    return lambda *args, **kwargs: native.call_following(bound, args, kwargs)


class Method(native.Dispatcher):
    """A method of the arrays or of a ufunc, which tries the shortcut of this name first."""

    def __init__(self, name: str, general: Callable[..., Any], shortcut: str) -> None:
        native.route(self, general, shortcut)
        functools.update_wrapper(self, general).__name__ = name


class Counterpart(native.Dispatcher):
    """What stands for a function of NumPy's. The two are equal, so either finds a table's entry."""

    __name__: str

    def __init__(self, theirs: Callable[..., Any], route: Route) -> None:
        self._theirs = theirs
        self._route = route

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._theirs

    def __hash__(self) -> int:
        return hash(self._theirs)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (f"{self.__module__}.{self.__name__}",)


class function(Counterpart):
    """A function of `hetra.numpy`."""

    def __init__(
        self,
        theirs: Callable[..., Any],
        body: Callable[..., Any],
        route: Route = Route.DEVICE,
        *,
        protocol: Protocol | None = "__array_function__",
        writes: bool = False,
    ) -> None:
        super().__init__(theirs, route)
        functools.update_wrapper(self, theirs, updated=())
        module = getattr(theirs, "__module__", "numpy")
        # Older releases name the private module behind `emath`.
        self.__module__ = "hetra." + module.replace("_scimath_impl", "scimath")
        self.__wrapped__ = body if route is Route.DEVICE else theirs
        # A call that NumPy has handed over must not come here again when it is handed back.
        direct = getattr(theirs, "__wrapped__", theirs)
        self._undispatched = following(answer, body, direct, None, writes)
        name = self.__module__.removeprefix("hetra.numpy") + "." + self.__name__
        native.route(self, following(answer, body, theirs, protocol, writes), name[1:])
        FUNCTIONS[theirs] = self

    def __repr__(self) -> str:
        return f"<function {self.__module__}.{self.__name__}>"


# What stands for each of NumPy's functions.
FUNCTIONS: dict[Callable[..., Any], function] = {}


def implements(
    theirs: Callable[..., Any], *aliases: Callable[..., Any], writes: bool = False
) -> Callable[[Body], Body]:
    """Make a function the device's version of NumPy's, whose parameters and docstring it has.

    While it runs, new arrays go where its arguments are, or to its `device`. NumPy gets the call if
    an argument is another library's array, or turns out not to be numeric. `writes` says that it
    changes its first argument, which NumPy does if that is its own array.
    """

    def decorate(body: Body) -> Body:
        ours = function(theirs, body, writes=writes)
        FUNCTIONS.update(dict.fromkeys(aliases, ours))
        return cast(Body, ours)

    return decorate


def converts(theirs: Callable[..., Any]) -> Callable[[Body], Body]:
    """Like `implements`, for a function that makes an array of any library's data."""

    def decorate(body: Body) -> Body:
        return cast(Body, function(theirs, body, protocol=None))

    return decorate


def _leave_to_numpy(*args: Any, **kwargs: Any) -> NoReturn:
    raise StaysInNumPy


def passes_through(
    theirs: Callable[..., Any], body: Callable[..., Any] = _leave_to_numpy
) -> Callable[..., Any]:
    """Return NumPy's function for work that belongs on the host, with arrays copied both ways."""
    return function(theirs, body, Route.PASSED_THROUGH)


def falls_back(theirs: Callable[..., Any]) -> Callable[..., Any]:
    """Return NumPy's function for numeric work that has no device version."""
    name = f"{getattr(theirs, '__module__', 'numpy')}.{theirs.__name__}"
    return function(theirs, functools.partial(fall_back, name, theirs), Route.FALLBACK)
