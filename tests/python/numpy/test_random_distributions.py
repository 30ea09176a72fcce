"""Each distribution of hetra.numpy.random fits SciPy's, from small parameters to huge ones."""

import numpy as np
import pytest
from scipy import stats

import hetra.numpy as hnp

pytestmark = pytest.mark.host_and_gpus

SIZE = 20_000
# The seeds are fixed. This is the chance that a right sampler fails one check under a new seed.
SIGNIFICANCE = 1e-5

# For each method: SciPy's distribution for some parameters, and the parameters to try.
CONTINUOUS = {
    "random": (stats.uniform, [()]),
    "standard_normal": (stats.norm, [()]),
    "standard_exponential": (stats.expon, [()]),
    "standard_cauchy": (stats.cauchy, [()]),
    "uniform": (lambda a, b: stats.uniform(a, b - a), [(-3, 5), (1e10, 2e10)]),
    "normal": (stats.norm, [(2, 3), (0, 1e-200)]),
    "lognormal": (lambda m, s: stats.lognorm(s, scale=np.exp(m)), [(1, 0.5), (-2, 20)]),
    "exponential": (lambda scale: stats.expon(0, scale), [(3,), (1e-9,)]),
    "laplace": (stats.laplace, [(1, 2), (-5, 0.1)]),
    "gumbel": (stats.gumbel_r, [(1, 2), (-5, 0.1)]),
    "logistic": (stats.logistic, [(1, 2), (-5, 0.1)]),
    "rayleigh": (lambda scale: stats.rayleigh(0, scale), [(2,), (1e200,)]),
    "pareto": (stats.lomax, [(0.1,), (3,), (1e20,)]),
    "power": (stats.powerlaw, [(0.1,), (1,), (1e6,)]),
    "weibull": (stats.weibull_min, [(0.1,), (2,), (1e6,)]),
    "triangular": (
        lambda a, c, b: stats.triang((c - a) / (b - a), a, b - a),
        [(-1, 0, 3), (0, 0, 1), (0, 1, 1)],
    ),
    "wald": (lambda m, s: stats.invgauss(m / s, scale=s), [(1, 1), (1e9, 2), (3, 1e4)]),
    "vonmises": (lambda mu, k: stats.vonmises(k, mu), [(0, 1e-12), (0, 1), (1, 60), (0, 1e20)]),
    "standard_gamma": (stats.gamma, [(0.02,), (0.9,), (1,), (4.5,), (1e17,)]),
    "gamma": (lambda a, scale: stats.gamma(a, 0, scale), [(0.5, 3), (20, 0.1)]),
    "beta": (stats.beta, [(0.02, 2), (0.5, 0.5), (1, 1), (2, 7), (1e6, 1e9)]),
    "chisquare": (stats.chi2, [(0.3,), (5,)]),
    "f": (stats.f, [(0.5, 0.3), (5, 20), (1e6, 1e6)]),
    "standard_t": (stats.t, [(0.3,), (4,), (1e9,)]),
    "noncentral_chisquare": (stats.ncx2, [(0.5, 3), (1, 200), (3, 0), (3, 20)]),
    "noncentral_f": (stats.ncf, [(0.7, 5, 2), (4, 9, 30)]),
}
DISCRETE = {
    "poisson": (stats.poisson, [(0.01,), (3,), (9.9,), (10,), (70,), (9e3,), (2e4,), (1e9,)]),
    "binomial": (
        stats.binom,
        [(1, 0.3), (19, 0.5), (20, 0.5), (50, 0.97), (900, 0.7), (10**9, 0.4), (10**15, 2e-14)],
    ),
    "hypergeometric": (
        lambda good, bad, n: stats.hypergeom(good + bad, good, n),
        [(1, 1, 1), (3, 8, 4), (30, 9, 33), (2, 900, 50), (400, 500, 300), (10**6, 10**5, 10**6)],
    ),
    "negative_binomial": (stats.nbinom, [(0.3, 0.5), (5, 0.3), (1e4, 1e-3)]),
    "geometric": (stats.geom, [(0.9,), (0.2,), (1e-12,)]),
    "logseries": (stats.logser, [(0.05,), (0.7,), (0.999,)]),
    "zipf": (stats.zipf, [(1.7,), (2.5,), (8,)]),
}


def assert_frequencies(counts, probabilities):
    assert counts.shape == probabilities.shape
    assert stats.chisquare(counts, probabilities * counts.sum()).pvalue > SIGNIFICANCE


def assert_fits(sample, reference):
    """Compare the counts between quantiles of another part of the sample, tails included."""
    sample = np.asarray(sample)
    levels = [0.005, *np.linspace(0.02, 0.98, 25), 0.995]
    edges = np.unique(np.quantile(sample[:2000], levels, method="nearest"))
    edges = edges[reference.cdf(edges) < 1 - 1e-4]
    counts = np.bincount(np.searchsorted(edges, sample[2000:]), minlength=len(edges) + 1)
    assert_frequencies(counts, np.diff([0, *reference.cdf(edges), 1]))


@pytest.fixture
def rng(queue):
    if not queue.sycl_device.has_aspect_fp64:
        pytest.skip("the parameters need float64")
    return hnp.random.default_rng(7, device=queue)


@pytest.mark.parametrize("name", CONTINUOUS | DISCRETE)
def test_a_distribution_fits_with_numbers_and_with_arrays_as_parameters(name, rng):
    reference, cases = (CONTINUOUS | DISCRETE)[name]
    together = getattr(rng, name)(*zip(*cases, strict=True), size=(SIZE, len(cases)))
    assert together.dtype == (np.int64 if name in DISCRETE else np.float64)
    for case, column in zip(cases, np.asarray(together).T, strict=True):
        frozen = reference(*case)
        assert_fits(column, frozen)
        assert_fits(getattr(rng, name)(*case, size=SIZE), frozen)


@pytest.mark.parametrize(
    ("name", "case", "mean", "variance"),
    [
        ("poisson", (9e18,), 9e18, 9e18),
        ("binomial", (2**62, 0.75), 3 * 2.0**60, 3 * 2.0**58),
        ("hypergeometric", (9 * 10**8, 9 * 10**8, 6 * 10**8), 3e8, 1e8),
    ],
)
def test_the_largest_counts_fit_their_normal_limit(name, case, mean, variance, rng):
    assert_fits(getattr(rng, name)(*case, size=SIZE), stats.norm(mean, variance**0.5))


@pytest.mark.parametrize(
    ("name", "case", "value"),
    [
        ("normal", (3, 0), 3),
        ("uniform", (2, 2), 2),
        ("exponential", (0,), 0),
        ("weibull", (0,), 0),
        ("standard_gamma", (0,), 0),
        ("poisson", (0,), 0),
        ("binomial", (0, 0.5), 0),
        ("binomial", (7, 0), 0),
        ("binomial", (2**62 + 1, 1), 2**62 + 1),
        ("negative_binomial", (3, 1), 0),
        ("hypergeometric", (0, 0, 0), 0),
        ("hypergeometric", (5, 0, 3), 3),
        ("hypergeometric", (5, 9, 14), 5),
        ("geometric", (1,), 1),
        ("geometric", (1e-40,), 2**63 - 1),
        ("logseries", (0,), 1),
        ("zipf", (5000,), 1),
    ],
)
def test_a_degenerate_distribution_gives_its_one_value(name, case, value, rng):
    for parameters in (case, [[number] for number in case]):
        assert set(getattr(rng, name)(*parameters, size=5000).tolist()) == {value}


def test_shapes_so_small_that_gamma_numbers_underflow(rng):
    for x in (rng.beta(1e-8, 3e-8, SIZE), rng.dirichlet([1e-8, 3e-8, 0], SIZE)[:, 0]):
        assert_frequencies(np.histogram(np.asarray(x), 2, (0, 1))[0], np.array([0.75, 0.25]))


def test_beta_reaches_the_subnormal_numbers(rng):
    x = np.asarray(rng.beta(0.0025, 0.0025, SIZE))
    assert ((x > 0) & (x < 1e-315)).any()


def test_zipf_near_one_is_cut_off_where_int64_ends(rng):
    logs = np.log(np.asarray(rng.zipf(1 + 1e-12, SIZE)))
    edges = np.array([10, 20, 30, np.log(2.0**63)])
    harmonic = np.diff([0, *(edges + np.euler_gamma)])
    assert_frequencies(np.histogram(logs, [0, *edges])[0], harmonic / harmonic.sum())


def test_vonmises_wraps_round_the_circle(rng):
    x = np.asarray(rng.vonmises(3 + 4 * np.pi, 2, SIZE))
    assert abs(x).max() <= np.pi
    assert_fits((x - 3 + np.pi) % (2 * np.pi) - np.pi, stats.vonmises(2))


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("random", ()),
        ("standard_normal", ()),
        ("standard_exponential", ()),
        ("standard_gamma", (0.5,)),
        ("standard_gamma", (1e6,)),
    ],
)
def test_float32(name, case, rng):
    x = getattr(rng, name)(*case, size=SIZE, dtype=np.float32)
    assert x.dtype == np.float32
    assert_fits(x.astype(float), CONTINUOUS[name][0](*case))


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [(0, 2, bool), (-128, 128, "i1"), (-3, 10, "i8"), (0, 3 << 62, "u8"), (0, 1 << 64, "u8")],
)
def test_integers(low, high, dtype, rng):
    for lows in (low, [low]):
        x = np.asarray(rng.integers(lows, high, SIZE, dtype))
        assert x.dtype == dtype
        bins = min(high - low, 16)
        counts = np.histogram(x.astype(float), bins, (float(low), float(high)))[0]
        assert counts.sum() == SIZE
        assert_frequencies(counts, np.full(bins, 1 / bins))


def test_multivariate_normal(rng):
    mean, cov = np.array([1, -2, 0]), np.array([[4, 1, -1], [1, 2, 0.5], [-1, 0.5, 1]])
    for method in ("svd", "cholesky"):
        x = np.asarray(rng.multivariate_normal(mean, cov, SIZE, method=method))
        for axis in (*np.eye(3), *(1 - np.eye(3))):
            assert_fits(x @ axis, stats.norm(mean @ axis, np.sqrt(axis @ cov @ axis)))
    same = np.asarray(rng.multivariate_normal([0, 0], np.ones((2, 2)), SIZE))
    np.testing.assert_allclose(same[:, 0], same[:, 1], atol=1e-6)


# Each outcome alone, and sums whose distribution depends on the correlations.
GROUPS = [[0], [1], [3], [4], [0, 1], [0, 3], [1, 4]]


def test_dirichlet(rng):
    alpha = np.array([0.4, 1, 0, 6, 2])
    x = np.asarray(rng.dirichlet(alpha, SIZE))
    for group in GROUPS:
        part = alpha[group].sum()
        assert_fits(x[:, group].sum(1), stats.beta(part, alpha.sum() - part))


def test_multinomial(rng):
    p, trials = np.array([0.1, 0.25, 0, 0.6, 0.05]), [8, 5000]
    x = np.asarray(rng.multinomial(trials, [*p[:-1], 0], (SIZE, 2)))
    assert (x.sum(-1) == trials).all()
    assert not x[..., 2].any()
    for group in GROUPS:
        for i, n in enumerate(trials):
            assert_fits(x[:, i, group].sum(1), stats.binom(n, p[group].sum()))


def test_multivariate_hypergeometric(rng):
    colors = np.array([4, 30, 0, 100, 11])
    x = np.asarray(rng.multivariate_hypergeometric(colors, 60, SIZE))
    assert (x.sum(-1) == 60).all()
    for group in GROUPS:
        assert_fits(x[:, group].sum(1), stats.hypergeom(colors.sum(), colors[group].sum(), 60))


def test_choice_with_probabilities(rng):
    p = np.array([0, 0.1, 0, 0.6, 0.3, 0])
    counts = np.bincount(np.asarray(rng.choice(6, SIZE, p=p)), minlength=6)
    assert not counts[p == 0].any()
    assert_frequencies(counts[p > 0], p[p > 0])


@pytest.mark.parametrize("population", [SIZE, 4 * SIZE, 10**15])
def test_choice_without_replacement(population, rng):
    x = np.asarray(rng.choice(population, SIZE, replace=False))
    assert len(np.unique(x)) == SIZE
    assert_fits(x[: SIZE // 4], stats.randint(0, population))


def test_choice_without_replacement_takes_the_likelier_first(rng):
    weights = np.tile([0, 1, 3], SIZE)
    x = np.asarray(rng.choice(len(weights), 2 * SIZE, False, weights / weights.sum()))
    assert np.array_equal(np.sort(x), np.flatnonzero(weights))
    assert_frequencies(np.bincount(x[:1000] % 3)[1:], np.array([0.25, 0.75]))


def test_each_order_is_as_likely(rng):
    rows = np.asarray(rng.permuted(np.tile([0, 1, 2], (SIZE, 1)), axis=1))
    assert_frequencies(np.unique(rows @ [9, 3, 1], return_counts=True)[1], np.full(6, 1 / 6))
