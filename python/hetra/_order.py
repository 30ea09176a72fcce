"""How an extension orders its own work with that of arrays, under dpctl's interface.

Queues run in order, so nothing is tracked: an extension that submits to the queue is ordered
already, and one that works elsewhere has the queue wait for its events.
"""

from collections.abc import Sequence

from hetra import _core
from hetra._core import SyclEvent, SyclQueue

Events = SyclEvent | Sequence[SyclEvent]


class QueueOrder:
    """The order of one queue."""

    num_submitted_events = 1
    num_host_task_events = 0

    def __init__(self, queue: SyclQueue) -> None:
        self._queue = queue

    @property
    def submitted_events(self) -> list[SyclEvent]:
        """One event, which follows all the queue's work so far."""
        return [self._queue.submit_barrier()]

    @property
    def host_task_events(self) -> list[SyclEvent]:
        """An empty list: there are no host tasks."""
        return []

    def add_event_pair(self, host_task_ev: Events, comp_ev: Events) -> None:
        """Make the queue's later work wait for these events."""
        for events in (host_task_ev, comp_ev):
            self._queue.submit_barrier([events] if isinstance(events, SyclEvent) else events)

    def wait(self) -> None:
        """Block until the queue is idle."""
        self._queue.wait()

    def __copy__(self) -> "QueueOrder":
        return QueueOrder(self._queue)


class _Orders:
    """Orders an extension's own work with that of arrays: `SequentialOrderManager[queue]`.

    Work that is submitted to the queue is in order already. Work that runs elsewhere should wait
    for that object's `submitted_events`, and then give its own events to `add_event_pair`, for
    which the queue's later work waits. Its `wait()` blocks until the queue is idle, and
    `SequentialOrderManager.clear()` until every queue is.

    Examples
    --------
    >>> import hetra
    >>> import hetra.tensor as ht
    >>> x = ht.ones(3, dtype="u1")
    >>> order = hetra.utils.SequentialOrderManager[x.sycl_queue]
    >>> other = hetra.SyclQueue(x.sycl_device)
    >>> event = other.memset_async(x, 7, dEvents=order.submitted_events)
    >>> order.add_event_pair([], event)
    >>> x.tolist()
    [7, 7, 7]
    """

    def __getitem__(self, queue: SyclQueue) -> QueueOrder:
        if not isinstance(queue, SyclQueue):
            raise TypeError(f"the key must be a SyclQueue, not {type(queue).__name__}")
        return QueueOrder(queue)

    def clear(self) -> None:
        """Block until every queue is idle."""
        _core.wait_for_all_queues()


SequentialOrderManager = _Orders()
