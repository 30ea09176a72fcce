"""Data that leads sorting, selecting and searching down each of their routes."""

import numpy as np
import pytest

import hetra.tensor as ht
from hetra import _core
from support import assert_matches, run_python

pytestmark = pytest.mark.host_and_gpus

KINDS = {
    "floats": lambda rng, shape: rng.normal(size=shape),
    "singles": lambda rng, shape: rng.normal(size=shape).astype("f4"),
    "specials": lambda rng, shape: rng.choice([0, -0.0, np.nan, -np.inf, 0.1, 1e300], shape),
    "equal": lambda rng, shape: np.full(shape, 2**64 - 1, "u8"),
    "rising": lambda rng, shape: np.arange(np.prod(shape)).reshape(shape) / 3,
    "counted": lambda rng, shape: rng.integers(-9, 300, shape) * 8,
    "bytes": lambda rng, shape: rng.integers(0, 256, shape, "u1"),
    "narrow": lambda rng, shape: rng.integers(-(2**30), 2**30, shape),
    "all bits": lambda rng, shape: rng.integers(0, 2**64, shape, "u8"),
    # These differ at both ends of their bits, so most tie until the lowest are looked at.
    "clusters": lambda rng, shape: rng.integers(-3, 3, shape) * 2**61 + rng.integers(0, 99, shape),
}
SHAPES = [(150_001,), (3, 20_000), (40, 700), (333, 33), (1, 2)]


def make(kind, shape):
    return KINDS[kind](np.random.default_rng(len(shape)), shape)


@pytest.mark.parametrize("kind", KINDS)
def test_sorting_is_stable(kind, on):
    for shape in SHAPES:
        host = make(kind, shape)
        order = np.argsort(host, stable=True)
        assert_matches(ht.argsort(on(host)), order)
        assert (
            ht.asnumpy(ht.sort(on(host))).tobytes() == np.take_along_axis(host, order, -1).tobytes()
        )
        assert_matches(ht.sort(on(host), descending=True), np.sort(host)[..., ::-1])
        assert_matches(ht.top_k(on(host), 2, axis=-1, mode="smallest").indices, order[..., :2])


@pytest.mark.parametrize("kind", KINDS)
def test_a_partition_is_sorted_at_its_places(kind, on):
    for shape in SHAPES:
        host, length = make(kind, shape), shape[-1]
        stable = np.argsort(host, stable=True)
        expected = np.take_along_axis(host, stable, -1)
        for places in ([0], [length - 1], [length // 2 - 1, length // 2], range(0, length, 97)):
            values = ht.asnumpy(_core.partition(on(host), list(places), -1))
            order = ht.asnumpy(_core.argpartition(on(host), list(places), -1))
            assert np.signbit(values).sum() == np.signbit(host).sum()
            for found, wanted in ((values, expected), (order, stable)):
                np.testing.assert_array_equal(found[..., places], wanted[..., places])
                parts = (np.split(one, places, -1) for one in (found, wanted))
                assert all(
                    np.array_equal(np.sort(ours), np.sort(theirs), equal_nan=True)
                    for ours, theirs in zip(*parts, strict=True)
                )


def test_a_partition_does_not_depend_on_the_number_of_threads():
    code = """if True:
        import zlib, numpy, hetra.numpy as np
        x = np.asarray(numpy.random.default_rng(0).random((3, 200_000)), device="host")
        print([zlib.crc32(f(x, 70_000).tobytes()) for f in (np.partition, np.argpartition)])
    """
    assert run_python(code, HETRA_NUM_THREADS="1") == run_python(code, HETRA_NUM_THREADS="3")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("side", ["left", "right"])
def test_searching_for_values_in_order_or_not(kind, side, on):
    values = make(kind, (5001,))
    for length in (1, 2, 1000):
        table = np.sort(values[:length])
        for wanted in (values, np.sort(values)):
            found = ht.searchsorted(on(table), on(wanted), side=side)
            assert_matches(found, np.searchsorted(table, wanted, side))


@pytest.mark.parametrize("dtype", ["i1", "u2", "i8"])
def test_unique_integers_by_a_table(dtype, on):
    host = (np.random.default_rng(0).integers(-60, 60, (90, 100)) * 2).astype("i1").astype(dtype)
    host = host % 999 if dtype == "u2" else host
    for ours, theirs in zip(ht.unique_all(on(host)), np.unique_all(host), strict=True):
        assert_matches(ours, theirs)
