"""What the core needs to know about this Python process."""

import atexit
import os
import sys

from hetra import _core


def prepare() -> None:
    """Set up the libraries that pip installed, and let queued work end before exit."""
    for entry in sys.path:
        _core.add_package_folder(os.fsencode(os.path.abspath(entry)))

    _core.set_own_folder(os.path.dirname(__file__) + os.sep)

    # After a call, OpenBLAS's threads spin for 2 ** 26 cycles by default, on the cores that
    # hetra's own threads need next. This is under half a millisecond.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")

    process = os.getpid()

    @atexit.register
    def finish() -> None:
        # A forked child has the parent's queues, but not the driver's threads that serve them.
        if os.getpid() == process:
            _core.wait_for_all_queues()
