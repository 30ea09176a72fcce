"""Seeds, saved state, placement, and other libraries' use of hetra.numpy's generators."""

import concurrent.futures
import copy
import pickle

import numpy as np
import pytest
from scipy import stats

import hetra
import hetra.numpy as hnp
from hetra import _pickling
from support import TEST_DATA

pytestmark = pytest.mark.host_and_gpus

ALGORITHMS = ["MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"]


def some_draws(rng):
    """Return numbers from the host and from the device. RandomState keeps a spare normal one."""
    return [rng.normal(), *rng.random(2).tolist(), rng.poisson(30.0, 5000).sum().item()]


@pytest.fixture(autouse=True)
def _restore_the_global_state():
    state = np.random.get_state()
    yield
    hnp.random.seed()
    np.random.set_state(state)


def test_every_kind_of_seed():
    expected = some_draws(hnp.random.default_rng(42))
    sequence = np.random.SeedSequence(42)
    for seed in ([42], hnp.array([42]), sequence, np.random.PCG64(42), np.random.default_rng(42)):
        assert some_draws(hnp.random.default_rng(seed)) == expected
    assert some_draws(rng := hnp.random.Generator(hnp.random.PCG64(42))) == expected
    assert hnp.random.default_rng(rng) is rng
    for seed in (None, 43, 2**200):
        assert some_draws(hnp.random.default_rng(seed)) != expected


def test_a_seed_gives_one_stream_on_every_device(queue):
    def draws(device):
        rng = hnp.random.default_rng(5, device=device)
        mean = hnp.asarray([3.0, 40.0], device=device)
        return [
            rng.gamma(0.7, size=5000),
            rng.poisson(mean, (2500, 2)),
            rng.poisson(mean[1], 5000),
            rng.multivariate_normal(mean, [[2, 1], [1, 2]], 2500),
            rng.choice(10**6, 5000, replace=False),
        ]

    for ours, hosts in zip(draws(queue), draws("host"), strict=True):
        np.testing.assert_allclose(np.asarray(ours), np.asarray(hosts), rtol=1e-9, atol=1e-12)


def test_without_a_device_arrays_follow_the_arguments(device):
    rng, x = hnp.random.default_rng(0), hnp.ones(3, device=hetra.SyclQueue(device))
    for result in (rng.normal(x), rng.gamma(x), rng.choice(x, 2), rng.permutation(x)):
        assert result.sycl_queue == x.sycl_queue
    assert rng.random(3).device == hnp.ones(3).device


def test_the_bit_generator_has_all_the_state(queue):
    rng = hnp.random.default_rng(1, device=queue)
    state = rng.bit_generator.state
    first, second = some_draws(rng), some_draws(rng)
    rng.bit_generator.state = state
    assert some_draws(rng) == first != second


def test_the_functions_share_numpys_global_state():
    hnp.random.seed(9)
    state, first, numpys = hnp.random.get_state(), some_draws(hnp.random), np.random.random()
    hnp.random.set_state(state)
    assert (some_draws(hnp.random), np.random.random()) == (first, numpys)
    assert some_draws(hnp.random.RandomState(9)) == first


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", [hnp.random.Generator, hnp.random.RandomState])
def test_a_copy_goes_on_from_the_same_place(kind, algorithm, queue):
    rng = kind(getattr(hnp.random, algorithm)(3), device=queue)
    some_draws(rng)
    copies = [pickle.loads(pickle.dumps(rng)), copy.deepcopy(rng)]
    expected = some_draws(rng)
    for duplicate in copies:
        assert (type(duplicate), duplicate.device) == (kind, rng.device)
        assert some_draws(duplicate) == expected


def test_children_repeat_and_differ(queue):
    rng = hnp.random.default_rng(3, device=queue)
    (eldest,) = rng.spawn(1)
    twins = copy.deepcopy(rng).spawn(1) + rng.spawn(1)
    assert some_draws(twins[0]) == some_draws(twins[1]) != some_draws(eldest)
    assert eldest.device == rng.device


def test_a_pickle_of_format_1_opens():
    generator, legacy = pickle.loads((TEST_DATA / "generators-format-1.pickle").read_bytes())
    assert some_draws(generator) == some_draws(hnp.random.default_rng(1))
    assert some_draws(legacy) == some_draws(hnp.random.RandomState(2))
    with pytest.raises(ValueError, match="a newer hetra"):
        _pickling.restore_generator(2, *generator.__reduce__()[1][1:])


def test_threads_get_different_numbers(queue):
    rng = hnp.random.default_rng(0, device=queue)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda _: rng.random(50).tolist(), range(200)))
    assert len(np.unique(parts)) == 200 * 50


def test_the_setting_is_read_at_seeding():
    rng = hnp.random.RandomState(4)
    expected = some_draws(np.random.RandomState(4))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HETRA_RANDOM", "numpy")
        assert some_draws(rng) != expected
        rng.seed(4)
        hnp.random.seed(4)
        patch.setenv("HETRA_RANDOM", "fast")
        for start in (hnp.random.default_rng, hnp.random.RandomState, hnp.random.seed):
            with pytest.raises(ValueError, match="HETRA_RANDOM must be device or numpy"):
                start(0)
    assert some_draws(copy.deepcopy(rng)) == some_draws(hnp.random) == expected


def test_each_class_stands_for_numpys():
    for ours, theirs in zip(
        (hnp.random.default_rng(), hnp.random.RandomState()),
        (np.random.default_rng(), np.random.RandomState()),
        strict=True,
    ):
        assert isinstance(ours, type(theirs))
        assert isinstance(theirs, type(ours))
        assert not isinstance(theirs, type("Derived", (type(ours),), {}))
    assert not isinstance(np.random.RandomState(), hnp.random.Generator)


def test_scipy_draws_from_a_generator(queue):
    samples = [
        stats.gamma.rvs(3, size=5000, random_state=hnp.random.default_rng(0, device=queue))
        for _ in range(2)
    ]
    assert np.array_equal(*map(np.asarray, samples))
    assert stats.kstest(np.asarray(samples[0]), stats.gamma(3).cdf).pvalue > 1e-5
