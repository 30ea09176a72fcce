"""What the core needs to know about this Python process."""

import atexit
import os
import sys

from hetra import _core

# Where the wheels of OpenBLAS, of CUDA 13 and of CUDA 12 put their libraries.
_WHEEL_FOLDERS = (
    "scipy_openblas32/lib",
    "nvidia/cu13/lib",
    *(f"nvidia/{name}/lib" for name in ("cuda_nvrtc", "cublas", "cusolver", "cufft")),
)
# Intel's driver for CPUs goes to the environment's own lib, or with `pip --target` to the target's.
_OPENCL_DRIVERS = ("../../libintelocl.so", "lib/libintelocl.so")


def prepare() -> None:
    """Point the core at libraries that pip installed, and let queued work end before exit."""
    for entry in sys.path:
        for relative in _WHEEL_FOLDERS:
            folder = os.path.abspath(os.path.join(entry, relative))
            if os.path.isdir(folder):
                _core.add_library_folder(folder)
        for relative in _OPENCL_DRIVERS:
            if os.path.isfile(driver := os.path.abspath(os.path.join(entry, relative))):
                _core.add_opencl_driver(driver)

    process = os.getpid()

    @atexit.register
    def finish() -> None:
        # A forked child has the parent's queues, but not the driver's threads that serve them.
        if os.getpid() == process:
            _core.wait_for_all_queues()
