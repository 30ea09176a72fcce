"""Whole programs on the host, with and without generated loops."""

import pytest

from support import importing, run_python

PROGRAM = """
import zlib, hetra.numpy as np
x = np.linspace(-3, 3, 40 * 300 * 300, device="host").reshape(40, 300, 300)
inner = x[1:-1, 1:-1, 1:-1]
stencil = 0.1 * (x[2:, 1:-1, 1:-1] + x[:-2, 1:-1, 1:-1] + x[1:-1, 1:-1, 2:]) - inner
waves = np.where(stencil > 0, np.exp(-stencil * inner), inner / (1 + inner * inner))
pairs = (x[0] + 1j * x[1].T) ** 2 - x[2, ::-1]
results = [stencil, waves, pairs, np.sum(waves * inner, axis=2), np.mean((x - 1) ** 2)]
print([zlib.crc32(result.tobytes()) for result in results])
"""

# Linux 6.3 and later can forbid a process to make memory executable, as hardened services ask.
DENYING = """
import ctypes, hetra.numpy
PR_SET_MDWE = 65
if ctypes.CDLL(None).prctl(PR_SET_MDWE, 1, 0, 0, 0) != 0:
    print("unsupported")
    raise SystemExit
"""


@pytest.fixture(scope="module")
def by_tile_loops():
    return run_python(PROGRAM, HETRA_HOST_JIT="never")


@pytest.mark.parametrize("mode", ["auto", "always"])
def test_generated_loops_change_no_bit(mode, by_tile_loops):
    assert run_python(PROGRAM, HETRA_HOST_JIT=mode) == by_tile_loops


def test_a_program_runs_where_executable_memory_is_denied(by_tile_loops):
    output = run_python(DENYING + PROGRAM, HETRA_HOST_JIT="always", HETRA_DEVICE="host")
    if output == "unsupported":
        pytest.skip("the kernel cannot deny executable memory")
    assert output == by_tile_loops


def test_a_stencil_that_is_taken_in_strips_is_whole():
    code = """
import numpy, hetra.numpy as np
def step(a):
    return a[2:, 1:] - a[:-2, 1:] + 3 * a[1:-1, :-1]
for shape in [(7, 211, 333), (5, 70_001)]:
    a = numpy.random.default_rng(0).random(shape)
    x = np.asarray(a, device="host", copy=True)
    print(numpy.array_equal(step(x), step(a)), numpy.array_equal(step(x) % 2, step(a) % 2))
"""
    assert run_python(code).split() == ["True"] * 4


@pytest.mark.level("standard")
@pytest.mark.parametrize("isa", ["avx2", "avx512"])
def test_random_programs_match_numpy_with_every_loop_generated(isa):
    code = """
import hetra, random_programs
queue = hetra.SyclQueue("host")
for seed in range(1000, 1150):
    random_programs.check(seed, queue)
print("agreed")
"""
    settings = {"HETRA_HOST_JIT": "always", "HETRA_HOST_ISA": isa, **importing("fuse")}
    assert run_python(code, **settings) == "agreed"
