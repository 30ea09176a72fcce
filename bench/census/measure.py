"""Check and time the cells of the census."""

import functools
import itertools
import operator
import statistics
import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from census.answers import Answer, agree, in_numpy, sample
from census.arguments import LAYOUTS, Shape, make_array
from census.cells import TORCH_SPELLINGS, Cell, arrays_in, bind, numbers_for
from libraries import NUMPY, Library
from timing import PAUSE, Call, Times, Wait

TURNS = 2
SECONDS_PER_SAMPLE = 2e-4
SECONDS_PER_TURN = 4e-3


@dataclass
class Outcome:
    """What was found for one cell."""

    cell: Cell
    # In microseconds, for hetra and each peer that has the function and gives the same answer.
    times: Times = field(default_factory=dict)
    # Why hetra's answer is not NumPy's.
    fault: str | None = None

    @property
    def best_peer(self) -> str | None:
        """The name of the fastest peer."""
        peers = [name for name in self.times if name != "hetra"]
        return min(peers, key=self.times.__getitem__, default=None)

    @property
    def ratio(self) -> float | None:
        """How many times as fast as the best peer hetra is."""
        return self.times[self.best_peer] / self.times["hetra"] if self.best_peer else None


class Inputs:
    """The arrays of one shape and type, which are made and uploaded once."""

    def __init__(self, shape: Shape, dtype: str) -> None:
        self.shape = shape
        self.on_host = functools.cache(lambda name: make_array(name, shape, dtype))
        self._uploaded: dict[tuple[str, str, str], Any] = {}

    def arguments(self, cell: Cell, library: Library) -> dict[str, Any]:
        """Return what the names in a cell's call stand for."""
        arguments = numbers_for(self.shape)
        names = arrays_in(cell.call)
        whole = [name for name in names if self.on_host(name).shape == self.shape]
        for name in names:
            layout = cell.layout if name in whole[:1] else "contiguous"
            key = library.name, name, layout
            if key not in self._uploaded or name == "out":
                stored = library.upload(LAYOUTS[layout].store(self.on_host(name)))
                self._uploaded[key] = LAYOUTS[layout].view(stored)
            arguments[name] = self._uploaded[key]
        return arguments

    def run(self, cell: Cell, library: Library) -> tuple[Call, Answer]:
        """Return a cell's call in a library, and the answer that it gave."""
        text = TORCH_SPELLINGS.get(cell.call, cell.call) if library.name == "PyTorch" else cell.call
        call = bind(text, library.module, self.arguments(cell, library))
        if cell.check is None:
            return call, sample(library, call())
        arguments = {name: self.on_host(name) for name in arrays_in(cell.check)}
        check = bind(cell.check, np, arguments | {"r": in_numpy(library, call())})
        return call, sample(NUMPY, check())


def check(outcome: Outcome, inputs: Inputs, libraries: list[Library]) -> dict[str, Call]:
    """Return the calls to time. NumPy is the judge, unless CuPy agrees with hetra."""
    cell, (hetra, *peers) = outcome.cell, libraries
    try:
        call, ours = inputs.run(cell, hetra)
    except Exception as error:
        outcome.fault = f"{type(error).__name__}: {error}"
        return {}
    calls = {hetra.name: call}
    for peer in peers:
        try:
            call, theirs = inputs.run(cell, peer)
        except Exception:  # It lacks the function, or takes other arguments.
            continue
        if agree(ours, theirs):
            calls[peer.name] = call
    if peers and peers[0].name not in calls:
        outcome.fault = None if agree(ours, inputs.run(cell, NUMPY)[1]) else "differs from NumPy's"
    return calls


def _time(call: Call, wait: Wait) -> float:
    """Return the median microseconds of a call and the wait for its result."""

    def seconds_each(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            wait(call())
        return (time.perf_counter() - start) / repeats

    end = time.perf_counter() + SECONDS_PER_TURN
    times = [seconds_each(1)]
    while time.perf_counter() < end:
        times.append(seconds_each(max(int(SECONDS_PER_SAMPLE / min(times)), 1)))
    return statistics.median(times[1:] or times) * 1e6


def time_together(
    outcomes: list[Outcome], entrants: list[dict[str, Call]], libraries: list[Library]
) -> None:
    """Time the cells' calls. The libraries take turns over all of them, to share any drift."""
    for _, library in itertools.product(range(TURNS), libraries):
        time.sleep(PAUSE)
        for outcome, calls in zip(outcomes, entrants, strict=True):
            before = outcome.times.get(library.name)
            # One turn is enough for a peer that is far behind.
            is_settled = before and before > 3 * outcome.times["hetra"] + 1e4
            if library.name in calls and not is_settled:
                now = _time(calls[library.name], library.wait)
                outcome.times[library.name] = min(before or now, now)


def measure(cells: Iterable[Cell], libraries: list[Library]) -> Iterator[Outcome]:
    """Yield each cell's outcome. The first library is hetra."""
    data_of = operator.attrgetter("shape", "dtype")
    with warnings.catch_warnings(action="ignore"):
        for data, group in itertools.groupby(sorted(cells, key=data_of), data_of):
            inputs, outcomes = Inputs(*data), [Outcome(cell) for cell in group]
            time_together(outcomes, [check(one, inputs, libraries) for one in outcomes], libraries)
            yield from outcomes
