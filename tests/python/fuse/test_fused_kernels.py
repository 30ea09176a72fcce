"""Fused programs run in few kernels and little memory."""

import re

import pytest

import hetra.tensor as ht
from support import (
    importing,
    is_close,
    run_python,
)

pytestmark = pytest.mark.sampled


def softmax(x):
    powers = ht.exp(x - ht.max(x, axis=-1, keepdims=True))
    return powers / ht.sum(powers, axis=-1, keepdims=True)


def jacobi(u):
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def nearest(points, centres):
    return ht.argmin(ht.sum((points[:, None] - centres) ** 2, axis=-1), axis=1)


def gravity(places, masses):
    gaps = places - places[:, None]
    pull = masses * (ht.sum(gaps * gaps, axis=-1) + 0.01) ** -1.5
    return ht.sum(gaps * pull[..., None], axis=1)


def tally(points, centres):
    members = nearest(points, centres) == ht.arange(len(centres), device=points.device)[:, None]
    return ht.sum(members * points.T[:, None, :], axis=2), ht.sum(members, axis=1)


def chain(x, y):
    total = x * y
    for factor in range(9):
        total += factor
        total *= x
    return total, ht.sin(total) - y


def relax(u):
    for _ in range(12):
        u = jacobi(u)
    return u


def long_chain(x):
    for step in range(3000):
        x = x * 0.5 + step
    return x


def many_arrays(x):
    return sum(row * row for row in x)


def statistics(x):
    return ht.mean(x) + ht.std(x) * ht.max(x)


def around_a_product(x):
    return ht.exp(x @ (x.T + 1) / 99) + 1


def count_kernels(program, shapes, queue, capsys):
    """Check that fusing keeps the results, and return the number of kernels that it takes."""
    rng = ht.random.default_rng(0, device=queue)
    inputs = [rng.random(shape, "f4") for shape in shapes]
    fused = ht.fuse(program)
    actual, expected = fused(*inputs), program(*inputs)
    for pair in zip(
        *(x if isinstance(x, tuple) else (x,) for x in (actual, expected)), strict=True
    ):
        assert is_close(pair[0], ht.asnumpy(pair[1]))
    fused.explain_source(*inputs)
    text = capsys.readouterr().out
    assert ("load[" if queue.backend.name == "host" else "hetra_kernel") in text
    return len(re.findall(r"^Kernel \d+:", text, re.MULTILINE))


def name_or_text(value):
    return getattr(value, "__name__", str(value))


@pytest.mark.parametrize(
    ("program", "shapes", "kernels"),
    [
        (chain, [(5001,), (5001,)], 1),
        (softmax, [(70, 1000)], 1),
        (softmax, [(7000, 10)], 1),
        (softmax, [(2, 70_000)], 3),
        (jacobi, [(300, 301)], 1),
        (nearest, [(5000, 8), (16, 8)], 1),
        (nearest, [(500, 3), (100, 3)], 1),
        (nearest, [(500, 32), (32, 32)], 1),
        (nearest, [(200, 70), (50, 70)], 2),
        (tally, [(5000, 3), (16, 3)], 2),
        (gravity, [(700, 3), (700,)], 2),
        (statistics, [(100_000,)], 2),
        (around_a_product, [(40, 50)], 3),
        (relax, [(90, 100)], 11),
    ],
    ids=name_or_text,
)
@pytest.mark.never_sampled
def test_program_runs_in_few_kernels(program, shapes, kernels, queue, capsys):
    assert count_kernels(program, shapes, queue, capsys) == kernels


@pytest.mark.parametrize(
    ("program", "shape", "kernels_by_bytes"),
    [
        (long_chain, (100,), {1024: 140, 2048: 93, 3072: 47}),
        (many_arrays, (600, 50), {1024: 14, 2048: 9, 3072: 5}),
    ],
    ids=["long_chain", "many_arrays"],
)
@pytest.mark.never_sampled
def test_a_long_program_is_cut_to_fit_the_parameters(
    program, shape, kernels_by_bytes, queue, capsys
):
    """A chain is cut every 128 steps, and again if a piece has more numbers than a kernel takes."""
    device = queue.sycl_device
    room = 3072 if device.has_aspect_host else min(device.max_parameter_size, 3072)
    assert count_kernels(program, [shape], queue, capsys) == kernels_by_bytes[room]


def test_new_sizes_and_scalars_give_the_same_source(queue, capsys):
    program = ht.fuse(lambda p, c, w: (nearest(p * w, c), softmax(p[:, 0] + p[:40, :1] * w)))
    sources = set()
    for size, weight in ((100, 0.5), (404, 2.0), (3000, -7.0)):
        points = ht.ones((size, 3), dtype="f4", sycl_queue=queue)
        program.explain_source(points, points[:5], weight)
        sources.add(re.sub(r"Kernel \d+:.*", "", capsys.readouterr().out))
    assert len(sources) == 1


@pytest.mark.unsanitized
@pytest.mark.parametrize("scale", [1, 10])
@pytest.mark.level("standard")
def test_the_large_intermediates_are_never_stored(scale):
    code = """
import sys
import hetra.tensor as ht
from test_fused_kernels import gravity, nearest
def peak():  # ru_maxrss would start at the parent's peak.
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
rng, scale = ht.random.default_rng(0, device="host"), int(sys.argv[1])
points, bodies = 65536 * scale, 1024 * scale
for program, shapes in (nearest, [(points, 8), (16, 8)]), (gravity, [(bodies, 3), bodies]):
    inputs = [rng.random(shape) for shape in shapes]
    ht.fuse(program)(inputs[0][:500], inputs[1][:500])
    before = peak()
    result = ht.fuse(program)(*inputs)
    growth = peak() - before
    print(growth, sum(x.nbytes for x in (*inputs, result)))
"""
    for line in run_python(
        code, str(scale), HETRA_NUM_THREADS="2", **importing("fuse")
    ).splitlines():
        growth, data = map(int, line.split())
        assert growth <= data + 2**20  # Each thread has buffers of a fixed size.
