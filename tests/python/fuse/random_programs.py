"""Random array programs, run in NumPy and in hetra, eager and fused.

    python tests/python/fuse/random_programs.py --device cuda --count 300

All results must be equal. So must the inputs' whole buffers afterwards.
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

from program_state import hetra_on
from program_steps import draw_program


def check(seed, queue):
    """Raise AssertionError, with the program's text, unless both ways give what NumPy does."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        program = draw_program(seed, queue.sycl_device)
    expected = [program.values[name] for name in program.outputs] + program.buffers
    library = hetra_on(queue)
    for way, run in [("eager", program.run), ("fused", ht.fuse(program.run))]:
        try:
            buffers = [library.upload(one.buffer) for one in program.inputs]
            inputs = [one.view(ht, x) for one, x in zip(program.inputs, buffers, strict=True)]
            for ours, theirs in zip(run(library, *inputs) + buffers, expected, strict=True):
                np.testing.assert_array_equal(ht.asnumpy(ours), theirs, strict=True)
        except Exception as error:
            raise AssertionError(f"seed {seed}, {way}:\n{program}\n{error}") from error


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
    options = parser.parse_args()
    os.environ.setdefault("HETRA_POISON_MEMORY", "1")
    seeds = range(options.first, options.first + options.count)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        outcomes = pool.map(failure_of, seeds, [options.device] * len(seeds), chunksize=4)
        failures = [text for text in outcomes if text]
    print(*sorted(failures, key=len)[:10], sep="\n\n")
    print(f"{len(seeds) - len(failures)} passed, {len(failures)} failed")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
