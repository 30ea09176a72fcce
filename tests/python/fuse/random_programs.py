"""Random array programs, run in NumPy and in hetra: at once, deferred, fused, and disturbed.

    python tests/python/fuse/random_programs.py --device cuda --count 300

Exact results must equal NumPy's, and so must the inputs' whole buffers afterwards. All results,
the rounded ones too, must have the bits that they have with deferral off.
"""

import argparse
import os
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import hetra
import hetra.tensor as ht

# A script has only its own folder on the path, and support.py is in the one above.
sys.path.append(str(Path(__file__).parents[1]))

from disturbances import Calm, Disturbed, assert_equal, downloaded
from program_state import hetra_on
from program_steps import draw_program

WAYS = ["at once", "deferred", "fused", "disturbed"]


def program_of(seed, device):
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return draw_program(seed, device)


def results_of(program, way, queue):
    """The outputs and then the inputs' buffers, as NumPy's arrays."""
    library = hetra_on(queue, program.xp, program.usm_type)
    do = Disturbed(program, queue) if way == "disturbed" else Calm(queue)
    run = ht.fuse(program.run) if way == "fused" else program.run
    buffers = [library.upload(one.buffer) for one in program.inputs]
    inputs = [one.view(program.xp, x) for one, x in zip(program.inputs, buffers, strict=True)]
    with hetra.deferring(way != "at once"):
        return [downloaded(x) for x in run(library, do, *inputs) + buffers]


def assert_same_zeros(ours, theirs):
    """Equal numbers with equal signs have equal bits. Which NaN comes out is not promised."""
    if ours.dtype.kind in "fc" and ours.tobytes() != theirs.tobytes():
        for a, b in (ours.real, theirs.real), (ours.imag, theirs.imag):
            np.testing.assert_array_equal(np.signbit(a[a == 0]), np.signbit(b[b == 0]))


def check(seed, queue):
    """Raise AssertionError, with the program's text, unless each way gives what NumPy does."""
    program = program_of(seed, queue.sycl_device)
    expected = [program.values.get(name) for name in program.outputs] + program.buffers
    results, keeps_signs = {}, not program.may_regroup()
    for way in WAYS:
        try:
            results[way] = results_of(program, way, queue)
            for ours, at_once, exact in zip(
                results[way], results["at once"], expected, strict=True
            ):
                assert_equal(ours, at_once if exact is None else exact)
                if keeps_signs:
                    assert_same_zeros(ours, at_once)
        except Exception as error:
            raise AssertionError(f"seed {seed}, {way}:\n{program}\n{error!r}") from error


def failure_of(seed, device):
    try:
        check(seed, hetra.get_device_cached_queue(device))
    except AssertionError as error:
        return str(error)
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--device", default="host")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--jobs", type=int, help="the number of processes; one a core by default")
    options = parser.parse_args()
    os.environ.setdefault("HETRA_POISON_MEMORY", "1")
    os.environ.setdefault("HETRA_CPU_KERNELS", "1")
    # Each core has a process already, and OpenBLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    seeds = range(options.first, options.first + options.count)
    with ProcessPoolExecutor(options.jobs, mp_context=get_context("spawn")) as pool:
        outcomes = pool.map(failure_of, seeds, [options.device] * len(seeds), chunksize=16)
        failures = [text for text in outcomes if text]
    print(*sorted(failures, key=len)[:10], sep="\n\n")
    print(f"{len(seeds) - len(failures)} passed, {len(failures)} failed")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
