"""Random numbers: the same on every device, and rightly distributed."""

import math

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches, dtypes_on

COUNT = 200_001


def test_a_seed_gives_the_same_numbers_on_every_device(queue):
    here, host = (ht.random.default_rng(7, device=device) for device in (queue, "host"))
    draws = [
        lambda rng: rng.integers(-5, 2**62, (3, 1001)),
        lambda rng: rng.integers(0, 256, 5000, "u1"),
        lambda rng: rng.permutation(5000),
    ]
    for dtype in dtypes_on(queue.sycl_device, "f"):
        draws.append(lambda rng, dtype=dtype: rng.random(5001, dtype))
        draws.append(lambda rng, dtype=dtype: rng.uniform(-3, 0.7, 5001, dtype=dtype))
    for draw in draws:
        assert_matches(draw(here), ht.asnumpy(draw(host)))
    expected = ht.asnumpy(host.normal(size=5001, dtype="f4"))
    assert_matches(here.normal(size=5001, dtype="f4"), expected, ulps=16, atol=1e-6)


def test_the_stream_is_fixed():
    """Threefry-2x32-20's published answer for a key and a counter of zero."""
    word = ht.random.default_rng(0, device="host").integers(0, 2**64, dtype="u8")
    assert int(word) == 0x99BA4EFE_6B200159


def distance(sample, cdf):
    """Kolmogorov and Smirnov's statistic, which exceeds 1.95 once in a thousand."""
    ranks = np.arange(sample.size) / sample.size
    return np.abs(cdf(np.sort(ht.asnumpy(sample))) - ranks).max() * math.sqrt(sample.size)


def test_distributions(queue):
    rng = ht.random.default_rng(1, device=queue)
    erf = np.vectorize(math.erf)
    assert distance(rng.random(COUNT), lambda x: x) < 1.95
    assert distance(rng.uniform(2, 6, COUNT), lambda x: (x - 2) / 4) < 1.95
    assert distance(rng.normal(1, 2, COUNT), lambda x: (1 + erf((x - 1) / 8**0.5)) / 2) < 1.95
    assert distance(rng.integers(3 * 2**61, size=COUNT), lambda x: x / (3 * 2**61)) < 1.95
    assert float(ht.max(rng.random(COUNT, "f2"))) < 1
    assert ht.unique_values(rng.integers(-2, 2, 999, endpoint=True)).tolist() == [-2, -1, 0, 1, 2]
    first, second = (ht.asnumpy(rng.random(COUNT)) for _ in range(2))
    assert abs(np.corrcoef([first[1:], second[1:], first[:-1]])[0, 1:]).max() < 0.01


def test_permutation_shuffles_a_copy_along_an_axis(queue):
    rng = ht.random.default_rng(2, device=queue)
    x = ht.reshape(ht.arange(200, sycl_queue=queue), (2, 100))
    shuffled = rng.permutation(x, axis=1)
    assert ht.any(shuffled != x)
    assert ht.all(ht.sort(shuffled) == x)
    assert ht.all(shuffled[1] - shuffled[0] == 100)


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda rng: ht.random.default_rng(-1), ValueError, "seed"),
        (lambda rng: rng.integers(3, 3), ValueError, "no numbers"),
        (lambda rng: rng.integers(300, dtype="u1"), ValueError, "no numbers of uint8"),
        (lambda rng: rng.random(3, "i4"), TypeError, "floating-point"),
        (lambda rng: rng.normal(0, -1), ValueError, "negative"),
        (lambda rng: rng.random(-1), ValueError, "negative"),
    ],
)
def test_bad_arguments(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(ht.random.default_rng(0, device="host"))
