"""hetra's own times on the host, with several numbers of threads."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

RACE = Path(__file__).with_name("race.py")

# For each row or cell, the microseconds by the number of threads.
Table = dict[str, dict[int, float]]


def times_by_threads(options: list[str], counts: list[int]) -> Table:
    """Run the race with these options in a process for each number of threads."""
    table: Table = {}
    for threads in counts:
        limits = dict.fromkeys(("HETRA_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads))
        with tempfile.NamedTemporaryFile() as figures:
            subprocess.run(
                [
                    sys.executable,
                    RACE,
                    "--device=host",
                    "--alone",
                    f"--json={figures.name}",
                    *options,
                ],
                env=os.environ | limits,
                check=True,
                stdout=subprocess.DEVNULL,
            )
            for name, result in json.load(figures)["host:cpu:0"]["rows"].items():
                table.setdefault(name, {})[threads] = result["times"]["hetra"]
    return table


def print_times(table: Table, counts: list[int]) -> None:
    """Print a line for each row or cell."""
    print(*(f"{threads:>10}" for threads in counts), " threads")
    for name, times in table.items():
        print(*(f"{time:>10,.0f}" for time in times.values()), "", name)
