"""On the host a roll is not stored: the kernels that read it are cut into boxes at its seams."""

import numpy as np
import pytest

import hetra
import hetra.numpy as hnp
from pending import kernels_in


def laplacian(xp, u):
    axes = range(u.ndim)
    return sum(xp.roll(u, shift, axis) for axis in axes for shift in (1, -1)) - 2 * u.ndim * u


def steps(xp, u, v):
    for _ in range(60):
        u = (u + laplacian(xp, u)) % 1000
    return u


def neighbours(xp, u, v):
    return sum(xp.roll(xp.roll(u, i, 0), j, -1) for i in (-1, 0, 1) for j in (-1, 0, 1))


def many_seams(xp, u, v):
    return sum(xp.roll(u, (shift, -shift), (0, -1)) for shift in range(1, 9))


def a_chain(xp, u, v):
    for turn in range(70):
        u = xp.roll(u, turn, turn % u.ndim)
    return u


def in_place(xp, u, v):
    u += laplacian(xp, u)
    u[...] = xp.roll(u, 3, 0)
    v -= v * xp.roll(u, -2, -1)
    v[1:] = v[:-1] + xp.roll(u, 5, 0)[1:]
    return u


def changed_afterwards(xp, u, v):
    rolled = xp.roll(u, 2, -1)
    u[...] = 0
    rolled[0] += 1
    return rolled


def through_views(xp, u, v):
    rolled = xp.roll(u * 3, (7, -4), (0, -1))
    return rolled[::-3] + v[::3], rolled.T - v.T, rolled[2] * v, rolled.ravel()[5:] + 1, rolled[8:]


def reduced(xp, u, v):
    rolled = xp.roll(u, 1, -1)
    return (u * rolled).sum(), rolled - (rolled * v).sum(-1, keepdims=True), (rolled + v).max(0)


def of_other_kinds(xp, u, v):
    return xp.roll(u > v, 9), xp.roll(u.T, -1, 0) * 1j, xp.roll(u, u.shape[0], 0), xp.roll(u, 0)


PROGRAMS = [
    steps,
    neighbours,
    many_seams,
    a_chain,
    in_place,
    changed_afterwards,
    through_views,
    reduced,
    of_other_kinds,
]


@pytest.mark.parametrize("shape", [(20_000,), (130, 131), (20, 30, 31), (6000, 3)], ids=str)
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_that_rolls_matches_numpy(program, shape):
    expected = list(np.random.default_rng(0).integers(-99, 99, (2, *shape)))
    got = [hnp.array(x, device="host") for x in expected]
    for xp, arrays in [(np, expected), (hnp, got)]:
        result = program(xp, *arrays)
        arrays += result if isinstance(result, tuple) else [result]
    for ours, theirs in zip(got, expected, strict=True):
        np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


def test_a_periodic_stencil_stores_only_its_result():
    host = hetra.SyclDevice("host")
    queue = hetra.SyclQueue(hetra.SyclContext([host]), host)
    u = hnp.array(np.ones((256, 256)), device=queue)
    assert len(kernels_in(lambda: laplacian(hnp, u))) == 9
    assert sum(hetra.memory.stats(queue)) == 2 * u.nbytes
