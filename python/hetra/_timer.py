"""Timing a block of code on the host and on a device at once."""

import time
from collections.abc import Callable
from typing import NamedTuple, Self

from hetra._core import SyclEvent, SyclQueue


class HostDeviceDuration(NamedTuple):
    """Two durations, in seconds times the timer's scale."""

    host_dt: float
    device_dt: float


class SyclTimer:
    """Adds up the time of each `with timer(queue):` block, on the host and on the device.

    The device's time runs from when it has finished the queue's earlier work until it has finished
    the block's. The queue needs the property "enable_profiling".

    Parameters
    ----------
    host_timer
        The host's clock: a function that returns seconds.
    device_timer
        "queue_barrier", "order_manager" or None. All measure the same, as every queue is in order.
    time_scale
        A factor on both times, such as 1000 for milliseconds.

    Raises
    ------
    ValueError
        If `device_timer` is unknown, or the queue lacks "enable_profiling".

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> queue = hetra.SyclQueue(property="enable_profiling")
    >>> timer = hetra.SyclTimer(time_scale=1000)
    >>> with timer(queue):
    ...     y = ht.exp(ht.ones(100_000, dtype="f4", sycl_queue=queue))
    >>> timer.dt
    HostDeviceDuration(host_dt=..., device_dt=...)
    """

    def __init__(
        self,
        host_timer: Callable[[], float] = time.perf_counter,
        device_timer: str | None = None,
        time_scale: float = 1,
    ) -> None:
        if device_timer not in (None, "queue_barrier", "order_manager"):
            raise ValueError(
                f"device_timer must be 'queue_barrier' or 'order_manager', not {device_timer!r}"
            )
        self.timer = host_timer
        self.time_scale = time_scale
        self.queue: SyclQueue | None = None
        self._open: list[tuple[SyclQueue, SyclEvent, float]] = []
        self._brackets: list[tuple[SyclEvent, SyclEvent]] = []
        self._host_seconds = 0.0

    def __call__(self, queue: SyclQueue | None = None) -> Self:
        """Choose the queue for the next block."""
        if not isinstance(queue, SyclQueue):
            raise TypeError(f"a timer takes a SyclQueue, not {type(queue).__name__}")
        if not queue.has_enable_profiling:
            raise ValueError("the queue has no times; make it with property='enable_profiling'")
        self.queue = queue
        return self

    def __enter__(self) -> Self:
        if self.queue is None:
            raise TypeError("a timer needs a queue: write `with timer(queue):`")
        self._open.append((self.queue, self.queue.submit_barrier(), self.timer()))
        return self

    def __exit__(self, *exception: object) -> None:
        queue, first, began = self._open.pop()
        self._host_seconds += self.timer() - began
        self._brackets.append((first, queue.submit_barrier()))

    @property
    def dt(self) -> HostDeviceDuration:
        """The totals so far, as the pair `(host_dt, device_dt)`. It waits for the blocks' work."""
        nanoseconds = sum(
            last.profiling_info_start - first.profiling_info_end for first, last in self._brackets
        )
        return HostDeviceDuration(
            self._host_seconds * self.time_scale, nanoseconds * 1e-9 * self.time_scale
        )
