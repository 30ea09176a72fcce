"""Race hetra's runtime calls against dpctl's, on the same OpenCL device.

Each library runs in a process of its own, and they take turns.
"""

import argparse
import ctypes
import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

TURNS = 5
BATCH = 100
SECONDS_PER_TURN = 0.2

KERNEL = "kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; }"


def calls_of(name: str, device: str) -> dict[str, Callable[[], Any]]:
    """Return the calls to time, having checked that the kernel and the copies work."""
    library = importlib.import_module(name)
    memory = importlib.import_module(f"{name}.memory").MemoryUSMDevice
    program = importlib.import_module(f"{name}.program")
    queue = library.SyclQueue(device)
    if library.SyclDevice() != queue.sycl_device:
        raise SystemExit(f"{name} has another default device; set ONEAPI_DEVICE_SELECTOR")
    kernel = program.create_program_from_source(queue, KERNEL).get_sycl_kernel("add")
    first, second, on_host = memory(4096, queue=queue), memory(4096, queue=queue), bytearray(4096)
    arguments = [first, ctypes.c_int(7)]

    queue.memcpy(first, on_host, 4096)
    queue.submit(kernel, arguments, [1])
    queue.memcpy(second, first, 4096)
    if second.copy_to_host().view("i4")[:2].tolist() != [7, 0]:
        raise SystemExit(f"{name} gives a wrong answer")
    return {
        "SyclQueue()": library.SyclQueue,
        "SyclQueue(filter)": lambda: library.SyclQueue(device),
        "1 MiB allocated and freed": lambda: memory(2**20, queue=queue),
        "submit and wait": lambda: queue.submit(kernel, arguments, [1]),
        "4 KiB copy on the device": lambda: queue.memcpy(second, first, 4096),
        "4 KiB copy from the host": lambda: queue.memcpy(second, on_host, 4096),
    }


def samples(call: Callable[[], Any]) -> list[float]:
    """Return times per call in microseconds."""
    times: list[float] = []
    end = time.perf_counter() + SECONDS_PER_TURN
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(BATCH):
            call()
        times.append((time.perf_counter() - start) / BATCH * 1e6)
    return times[1:]


def main() -> None:
    """Print the table, or with --turn take one library's turn."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="opencl:cpu")
    parser.add_argument("--dpctl", default=sys.executable, help="a Python that has dpctl")
    parser.add_argument("--turn", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.turn:
        calls = calls_of(arguments.turn, arguments.device)
        print(json.dumps({row: samples(call) for row, call in calls.items()}))
        return

    environment = {**os.environ, "HETRA_DEVICE": arguments.device}
    times: dict[str, dict[str, list[float]]] = {}
    for _ in range(TURNS):
        for name, python in (("hetra", sys.executable), ("dpctl", arguments.dpctl)):
            command = [python, __file__, "--device", arguments.device, "--turn", name]
            for row, values in json.loads(
                subprocess.check_output(command, env=environment)
            ).items():
                times.setdefault(row, {}).setdefault(name, []).extend(values)
    print(f"{'median microseconds':<28}{'hetra':>10}{'dpctl':>10}{'ratio':>8}")
    for row, by_name in times.items():
        ours, theirs = map(statistics.median, by_name.values())
        print(f"{row:<28}{ours:>10.2f}{theirs:>10.2f}{theirs / ours:>8.1f}")


if __name__ == "__main__":
    main()
