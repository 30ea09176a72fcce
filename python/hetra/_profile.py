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
    """One piece of work. Times are in seconds, from the start of the profile.

    `track` names the thread that did it, or the queue and the thread that put it there. `nbytes`
    were copied or allocated.

    Two attributes are not part of the tuple. `lines` are those of the program that asked for the
    work, as "file:number". If the work was pending, `issued_by` is the line that needed it.
    """

    lines: tuple[str, ...] = ()
    issued_by: str | None = None


class profile:
    """Records the kernels, copies, compilations and allocations of all threads in a `with` block.

    The end of the block waits for its work. `print` then gives a table of totals.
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
        """Write a JSON trace that Perfetto opens. The file is replaced whole or not at all."""
        trace = self._begun().trace().encode()
        replace_file(os.fspath(path), lambda stream: stream.write(trace))
