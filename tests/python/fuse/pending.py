"""Arrays on which every device defers its work, and the kernels that the work becomes."""

import numpy as np

import hetra
import hetra.tensor as ht

# The host runs operations on fewer than 2,048 elements at once.
SIZE = 5000
START = np.arange(SIZE, dtype="i4")


def start_on(queue, **options):
    return ht.asarray(START, sycl_queue=queue, copy=True, **options)


def records_in(program, activity):
    """The program's result is kept until the profile has ended, and so is computed."""
    with hetra.profile() as profile:
        result = program()
    del result
    return [record for record in profile.records if record.activity == activity]


def kernels_in(program):
    return records_in(program, "kernel")
