"""Recording where the time goes."""

import os
from typing import Literal, NamedTuple, Self

from hetra import _core
from hetra._core import SyclDevice
from hetra._files import replace_file


class _Fields(NamedTuple):
    activity: Literal["kernel", "copy", "compilation", "allocation"]
    name: str
    device: SyclDevice
    track: str
    start: float
    duration: float
    nbytes: int


class ProfileRecord(_Fields):
    """One piece of work in a `profile`. It is a named tuple, but for the last two attributes.

    Attributes
    ----------
    activity
        "kernel", "copy", "compilation" or "allocation".
    name
        What the work was; for a kernel, its operations and type.
    device
        The device that it was for.
    track
        The thread that did it, or the queue and the thread that put it there.
    start
        When it began, in seconds from the start of the profile.
    duration
        How long it took, in seconds.
    nbytes
        The bytes that were copied or allocated.
    lines
        The lines of the program that asked for the work, each as "file:number".
    issued_by
        If the work was pending, the line that needed its result. Otherwise None.

    Examples
    --------
    >>> import hetra
    >>> memory = hetra.memory.MemoryUSMDevice(4)
    >>> with hetra.profile() as p:
    ...     memory.copy_from_host(b"data")
    >>> [record.nbytes for record in p.records if record.activity == "copy"]
    [4]
    """

    lines: tuple[str, ...] = ()
    issued_by: str | None = None


class profile:
    """Records the kernels, copies, compilations and allocations of all threads in a `with` block.

    The end of the block waits for its work. `print` then gives a table of totals, the longest
    first, and `records` each piece of work.

    Raises
    ------
    ValueError
        If another profile is running, or this one is read before its block has ended.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> x = ht.ones(100_000, dtype="f4")
    >>> with hetra.profile() as p:
    ...     y = ht.sin(x) + 1
    >>> sum(record.activity == "kernel" for record in p.records)  # the two were fused
    1
    """

    def __init__(self) -> None:
        self._profile: _core.Profile | None = None

    def __enter__(self) -> Self:
        self._profile = _core.Profile()
        return self

    def __exit__(self, *exception: object) -> None:
        self._begun().stop()

    def _begun(self) -> _core.Profile:
        if self._profile is None:
            raise ValueError("the profile has not run; write `with hetra.profile() as p:`")
        return self._profile

    @property
    def records(self) -> list[ProfileRecord]:
        """Each piece of work, in the order in which they started."""
        records = []
        for fields, lines, issued_by in self._begun().records():
            record = ProfileRecord._make(fields)
            record.lines, record.issued_by = tuple(lines), issued_by or None
            records.append(record)
        return records

    def __str__(self) -> str:
        return self._begun().table()

    def save(self, path: str | os.PathLike[str], /) -> None:
        """Write a JSON trace that Perfetto opens. The file is replaced whole or not at all.

        Parameters
        ----------
        path
            The file to write.

        Examples
        --------
        >>> import hetra
        >>> import hetra.tensor as ht
        >>> with hetra.profile() as p:
        ...     total = ht.sum(ht.arange(100_000))
        >>> p.save("trace.json")
        """
        trace = self._begun().trace().encode()
        replace_file(os.fspath(path), lambda stream: stream.write(trace))
