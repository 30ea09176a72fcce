"""Index arrays that name whole runs of elements, and those that are used more than once."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra import _core
from support import assert_matches

RNG = np.random.default_rng(0)
ROWS = RNG.integers(-50, 50, 700)
KEYS = [
    (ROWS,),
    (ROWS.reshape(7, 100),),
    (slice(None), ROWS),
    (slice(None, None, -3), ROWS),
    (ROWS, ROWS[::-1]),
    (ROWS, slice(1, 4)),
    (ROWS, 3),
]


@pytest.mark.host_and_gpus
@pytest.mark.parametrize("run", [1, 2, 3, 7, 16, 40, 70])
@pytest.mark.parametrize("dtype", ["u1", "f8"])
def test_runs_are_read_written_and_merged(run, dtype, on):
    host = RNG.integers(0, 99, (50, 50, run)).astype(dtype)
    x = on(host.copy())
    for key in KEYS:
        ours = tuple(on(part) if isinstance(part, np.ndarray) else part for part in key)
        assert_matches(x[ours], host[key])
        values = RNG.integers(0, 99, host[key].shape).astype(dtype)
        x[ours], host[key] = on(values), values
        _core.reduce_at("add", x, ours, on(values))
        np.add.at(host, key, values)
        assert_matches(x, host)


@pytest.mark.parametrize("shape", [(4000, 700), (300_000, 8)])
def test_many_rows_are_merged(shape, quick_queue, on):
    rows = RNG.integers(0, shape[0], shape[0])
    rows[::3] = 5
    host, values = np.ones(shape, "f4"), RNG.integers(-3, 4, shape).astype("f4")
    x = on(host.copy())
    _core.reduce_at("add", x[::-1], on(rows), on(values))
    np.add.at(host[::-1], rows, values)
    assert_matches(x, host)


def through_a_view(indices):
    indices[::-1][0] = 9000


def by_an_operator(indices):
    indices += 9000


def through_indices(indices):
    indices[indices[:5000]] = 9000


def by_merging(indices):
    _core.put_reduce("add", indices, indices[:2] * 0, 9000, 0, "clip")


def by_a_scan(indices):
    ht.cumulative_sum(indices + 1, out=indices)


def from_the_host(indices):
    indices[...] = np.full(indices.shape, 9000)


@ht.fuse
def in_a_fused_call(indices):
    indices[...] = indices + 9000


@pytest.mark.parametrize(
    "write",
    [
        through_a_view,
        by_an_operator,
        through_indices,
        by_merging,
        by_a_scan,
        from_the_host,
        in_a_fused_call,
    ],
)
def test_indices_are_checked_again_after_a_write(write, quick_queue, on):
    x, indices = on(np.arange(6000)), on(np.arange(6000))
    for _ in range(2):
        assert_matches(x[indices], np.arange(6000))
    write(indices)
    with pytest.raises(IndexError, match="out of bounds"):
        x[indices]


def test_indices_that_others_can_write_are_checked_each_time():
    x, indices = (ht.arange(6000, device="host") for _ in range(2))
    x[indices]
    shared = np.asarray(indices)
    x[indices]
    shared[0] = 6000
    with pytest.raises(IndexError, match="out of bounds"):
        x[indices]


def test_unchanged_indices_are_checked_once(quick_queue, on):
    x, indices = on(np.arange(6000)), on(np.arange(6000))
    x[indices]
    with hetra.profile() as profile:
        assert_matches(x[indices], np.arange(6000))
    assert "gather" in str(profile)
    assert "max (" not in str(profile)


def test_the_last_wins_once_distinct_indices_repeat(quick_queue, on):
    order = RNG.permutation(70_000)
    host, values = np.zeros(70_000, "f4"), np.arange(70_000, dtype="f4")
    x, indices = on(host.copy()), on(order.copy())
    for turn in range(6):
        if turn == 3:
            indices[:500] = order[:500] = int(order[-1]) - 70_000
        x[indices], host[order] = on(values + turn), values + turn
        assert_matches(x, host)


def test_the_last_of_few_indices_wins_in_a_large_array(quick_queue, on):
    x = ht.zeros(5_000_000, dtype="u1", sycl_queue=quick_queue)
    x[on([7, 4_999_999, 7, -1])] = on([1, 2, 3, 4], "u1")
    assert x[on([7, -1])].tolist() == [3, 4]
