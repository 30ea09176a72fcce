"""How the race takes its times."""

import statistics
import time
from collections.abc import Callable
from typing import Any

TURNS = 3
SECONDS_PER_TURN = 0.1
# Long enough for another library's idle threads to stop spinning.
PAUSE = 0.05

Call = Callable[[], Any]
Wait = Callable[[Any], object]
# Gives the call for the next sample, off the clock.
Prepare = Callable[[], Call]
Times = dict[str, float]


def timed(call: Call, wait: Wait) -> tuple[Any, float]:
    """Return the result of one call, and the microseconds until it was ready."""
    start = time.perf_counter()
    wait(result := call())
    return result, (time.perf_counter() - start) * 1e6


def samples(prepare: Prepare, wait: Wait, batch: int) -> list[float]:
    """Return times per call in microseconds, with each result allocated, waited for and freed.

    All of a batch's results live until its wait, since hetra never computes one that is dropped.
    """
    times: list[float] = []
    end = time.perf_counter() + SECONDS_PER_TURN
    while len(times) < 2 or time.perf_counter() < end:
        call = prepare()
        start = time.perf_counter()
        results = [call() for _ in range(batch)]
        wait(results[-1])
        del results
        times.append((time.perf_counter() - start) / batch * 1e6)
    return times[1:]


def take_turns(entrants: dict[str, tuple[Prepare, Wait]], batch: int = 1) -> Times:
    """Return each library's median time. They take turns, hetra first, to share any drift."""
    times: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(TURNS):
        for name, (prepare, wait) in entrants.items():
            if times[name] and min(times[name]) > 10 * min(times["hetra"]) + 1e5:
                continue  # One turn is enough for a straggler.
            time.sleep(PAUSE)
            times[name] += samples(prepare, wait, batch)
    return {name: statistics.median(values) for name, values in times.items()}
