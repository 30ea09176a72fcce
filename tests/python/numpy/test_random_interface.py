"""The calls of hetra.numpy.random have NumPy's signatures, shapes, types and errors."""

import inspect

import numpy as np
import pytest
from agreement import assert_agrees

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

# More than NumPy is left to draw.
N = 5000
DATA = {
    "v": np.array([0.2, 0.3, 0.5]),
    "m": np.arange(1.0, 13).reshape(3, 4),
    "i": np.array([[3], [9]], np.int8),
    "p": np.full(N, 1 / N, np.float32),
}

# `r` is a Generator or a RandomState.
SHARED = [
    lambda r: (r.random(), r.normal(1, 2), r.poisson(3.0), r.binomial(4, 0.5), r.bytes(3)),
    lambda r: (r.random(()), r.random(0), r.random([2, 3]), r.normal(size=np.array([2, 1]))),
    lambda r: (r.standard_normal(), r.standard_exponential(), r.standard_gamma(2)),
    lambda r: (r.standard_normal(3), r.standard_exponential(3), r.standard_cauchy((2, 0))),
    lambda r, v: (r.normal(v[0], v[1]), r.normal(v[0], v[1], 4), r.gamma(v[0], v[1], N)),
    lambda r, v, i: (r.normal(v, i), r.uniform(v, i, (4, 2, 3)), r.laplace([1, 2], True)),
    lambda r, m: (r.exponential(m.T), r.lognormal(m[::2]), r.gamma(m.T, size=(N, 4, 3))),
    lambda r, v, i: (r.binomial(i, v), r.binomial(i, v, (N, 2, 3)), r.binomial(1e3, 0.5, N)),
    lambda r, v: (r.poisson(v), r.geometric(v), r.logseries(v), r.zipf(1 + v, (N, 3))),
    lambda r, i: (r.hypergeometric(i, 5, [1, 2]), r.hypergeometric(i, 5, 3, (2, N))),
    lambda r, p: (r.beta(p, 1), r.vonmises(p, 1), r.wald(p, 2), r.triangular(0, p, 1)),
    lambda r: (r.normal(np.nan, np.inf, 2), r.gamma([1, np.nan], 1, (N, 2)), r.chisquare(2, 5)),
    lambda r, v: (r.dirichlet(v), r.dirichlet(v, (N, 2)), r.dirichlet([2], N)),
    lambda r, v: (r.multinomial(5, v), r.multinomial(5, v, N), r.multinomial(5, [1], N)),
    lambda r, v: (r.multivariate_normal(v, np.eye(3)), r.multivariate_normal([0], [[2]], (N, 2))),
    lambda r: r.multivariate_normal(np.zeros(70), np.eye(70)),
    lambda r: (r.choice(5), r.choice(5, ()), r.choice(5, (2, 3)), r.choice(0, 0), r.choice([], 0)),
    lambda r: (r.choice([1.5, 2]), r.choice(range(9), 3, False), r.choice(9 * N, N, False)),
    lambda r: (r.choice(["a", "b"]), r.choice(["a", "b"], N), r.permutation(["a", "b"])),
    lambda r: (r.choice([None], ()), r.choice([None, 1])),
    lambda r, v: (r.choice(v), r.choice(v, ()), r.choice(v, 2, p=v), r.choice(v, (N, 2), p=v)),
    lambda r, p: (r.choice(N, p=p), r.choice(p, p=p), r.choice(N, (2, 3), False, p)),
    lambda r, m: (r.permutation(5), r.permutation(0), r.permutation(m), r.permutation([3, 4])),
    lambda r, m: (r.shuffle(m), r.shuffle(m[0, ::2]), r.shuffle(m[:0]), m),
]
GENERATOR = [
    lambda r: (r.random(dtype="f4"), r.random(3, "f4"), r.standard_exponential(3, method="inv")),
    lambda r, m: (r.random(out=m) is m, r.standard_normal((4, 3), out=m.T), m),
    lambda r, p: (r.standard_gamma(p, dtype="f4", out=p) is p, p),
    lambda r: (r.integers(5), r.integers(5, dtype=int), r.integers(2, 5, (), "u1")),
    lambda r: (r.integers(1e3, size=2), r.integers(1, size=4, dtype=bool, endpoint=True)),
    lambda r, i, m: (r.integers(i), r.integers(-i, [1, 2], dtype="i2"), r.integers(m.T, 20)),
    lambda r, i: (r.integers(i, 2**64 - 1, (2, 2), "u8", True), r.integers(0, 0, 0)),
    lambda r, i, v: (r.multinomial(i, v), r.multinomial(i, [v, v], (N, 2, 2))),
    lambda r: (r.multivariate_hypergeometric([3, 4], 2), r.hypergeometric(3, 4, 0, N)),
    lambda r, i: r.multivariate_hypergeometric(i[:, 0], 2, N, "count"),
    lambda r, m: (r.choice(m), r.choice(m, axis=-1), r.choice(m, (2, 1), False, None, 1, False)),
    lambda r, m: (r.permutation(m, 1), r.permuted(m), r.permuted(m.T), r.permuted(m, axis=0)),
    lambda r, m: (r.shuffle(m, axis=1), r.permuted(m, axis=1, out=m) is m, m),
]
LEGACY = [
    lambda r: (r.rand(), r.rand(2, 3), r.randn(), r.randn(2, 3), r.random_sample(2)),
    lambda r, i: (r.randint(5), r.randint(5, size=3), r.randint(i, 20, dtype="u1")),
    lambda r: (r.tomaxint(), r.tomaxint(3), r.uniform(2, 1, 3)),
    lambda r: r.hypergeometric(10**12, 10**12, 10**6, N),
]
SHARED_REFUSALS = [
    lambda r: r.random(-1),
    lambda r: r.random(2.0),
    lambda r: r.normal(0, -0.0, 3),
    lambda r: r.normal(1j, 1, 3),
    lambda r: r.normal("mean", 1, 3),
    lambda r: r.uniform(0, np.inf, 3),
    lambda r, v: r.normal(v + 0j),
    lambda r, v: r.normal(0, v - 0.25),
    lambda r, v: r.normal(v, size=4),
    lambda r, m: r.normal(m, size=4),
    lambda r, v, m: r.normal(v, m),
    lambda r, v: r.triangular(0, v, 0.4),
    lambda r, p: r.gamma(-p),
    lambda r, p: r.beta(0, p),
    lambda r, p: r.binomial(p, 0.5),
    lambda r, p: r.binomial(3, 1 + p),
    lambda r, p: r.poisson(p * np.nan),
    lambda r: r.poisson(1e19, N),
    lambda r: r.hypergeometric(3, 4, 8, N),
    lambda r: r.zipf(1, N),
    lambda r: r.geometric(0, N),
    lambda r: r.logseries(1, N),
    lambda r, v: r.dirichlet(-v, N),
    lambda r, v: r.multinomial(-1, v, N),
    lambda r: r.multinomial(3, [0.7, 0.7, 0], N),
    lambda r, v: r.multivariate_normal(v, np.eye(2), N),
    lambda r: r.multivariate_normal([0, 0], [[1, 2], [2, 1]], N, "raise"),
    lambda r: r.choice(0, 3),
    lambda r: r.choice(2.5, 3),
    lambda r, v: r.choice(v[:0], 3),
    lambda r: r.choice(N, N + 1, False),
    lambda r, v: r.choice(4, N, p=v),
    lambda r, p: r.choice(N, p=2 * p),
    lambda r: r.choice(N + 1, N + 1, False, [0, *[1 / N] * N]),
    lambda r, v: r.permutation(v[0, ...]),
    lambda r, v: r.shuffle(v[0, ...]),
    lambda r, v: (v.setflags(write=False), r.shuffle(v)),
]
GENERATOR_REFUSALS = [
    lambda r: r.random(3, "f2"),
    lambda r: r.uniform(2, 1, 3),
    lambda r: r.hypergeometric(10**9, 4, 8, N),
    lambda r: r.negative_binomial(1e18, 0.01, N),
    lambda r, m: r.random(out=m[:, ::2]),
    lambda r, m: r.random(3, out=m),
    lambda r, p: r.random(out=p),
    lambda r: r.integers(3, 3, 2),
    lambda r: r.integers(257, size=2, dtype="u1"),
    lambda r: r.integers(5, size=2, dtype=float),
    lambda r, i: r.integers(i, 9),
    lambda r, i: r.integers(-i, 9, dtype="u8"),
    lambda r: r.multivariate_hypergeometric([3, 4], 8, N),
    lambda r: r.multivariate_hypergeometric([3.5, 4], 2, N),
    lambda r: r.multivariate_normal([0, 0], np.ones((2, 2)), N, method="cholesky"),
    lambda r, m: r.choice(m, axis=2),
    lambda r, m: r.shuffle(m, axis=2),
    lambda r, m: r.permuted(m, out=m.T),
    lambda r, m, i: r.permuted(m[:2, :1], out=i),
]
LEGACY_REFUSALS = [
    lambda r: r.hypergeometric(3, 4, 0, N),
    lambda r, m: r.choice(m),
    lambda r, v: r.multinomial(3, [v, v], (N, 2)),
    lambda r: r.seed(-1),
]


def for_both_classes(shared, generator, legacy):
    tables = {"default_rng": shared + generator, "RandomState": shared + legacy}
    return [
        pytest.param(maker, *case.values, id=f"{maker}-{case.id}")
        for maker, calls in tables.items()
        for case in cases_of(calls)
    ]


CALLS = for_both_classes(SHARED, GENERATOR, LEGACY)


def run(library, maker, call, **place):
    names = list(inspect.signature(call).parameters)[1:]
    arrays = [library.array(DATA[name], **place) for name in names]
    return call(getattr(library.random, maker)(3, **place), *arrays)


def assert_alike(ours, theirs, queue):
    """Compare all but the values."""
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_alike(*pair, queue)
    elif isinstance(theirs, np.ndarray) and theirs.dtype.kind not in "UO":
        assert (type(ours), ours.sycl_queue) == (hnp.ndarray, queue)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    else:
        assert ours.__class__ is type(theirs)


@pytest.mark.parametrize(("maker", "call"), CALLS)
def test_results_have_numpys_classes_shapes_and_types(maker, call, queue):
    assert_alike(run(hnp, maker, call, device=queue), run(np, maker, call), queue)


@pytest.mark.parametrize(("maker", "call"), CALLS)
def test_a_setting_gives_numpys_own_numbers(maker, call, queue, monkeypatch):
    monkeypatch.setenv("HETRA_RANDOM", "numpy")
    assert_agrees(run(hnp, maker, call, device=queue), run(np, maker, call), queue)


@pytest.mark.parametrize(
    ("maker", "call"), for_both_classes(SHARED_REFUSALS, GENERATOR_REFUSALS, LEGACY_REFUSALS)
)
def test_what_numpy_refuses(maker, call, queue):
    with pytest.raises((ValueError, TypeError, IndexError, OverflowError)) as theirs:
        run(np, maker, call)
    with pytest.raises(theirs.type):
        run(hnp, maker, call, device=queue)


@pytest.mark.parametrize("name", ["Generator", "RandomState"])
def test_every_method_is_there_with_numpys_parameters(name):
    ours, theirs = getattr(hnp.random, name), getattr(np.random, name)

    def parameters(method):
        return [(p.name, p.default) for p in inspect.signature(method).parameters.values()]

    for method in {m for m in vars(theirs) if m[0] != "_"} - {"bit_generator"}:
        assert getattr(ours, method).__module__.startswith("hetra.")
        assert parameters(getattr(ours, method)) == parameters(getattr(theirs, method))


def test_every_name_of_the_module_is_there():
    for name in set(np.random.__all__) - {"Generator", "RandomState"}:
        found = getattr(hnp.random, name)
        assert isinstance(found, type) or found.__module__.startswith("hetra.")


def test_warnings_are_numpys(queue):
    legacy = hnp.random.RandomState(0, device=queue)
    with pytest.warns(DeprecationWarning, match="randint"):
        assert set(legacy.random_integers(3, size=100).tolist()) == {1, 2, 3}
    with pytest.warns(RuntimeWarning, match="positive-semidefinite"):
        legacy.multivariate_normal([0, 0], [[1, 2], [2, 1]], N)


@pytest.mark.parametrize("count", [20, N])
def test_one_seed_shuffles_lists_and_arrays_in_step(count, queue):
    wanted = hnp.random.default_rng(0).permutation(count).tolist()
    for x in (hnp.arange(count, device=queue), np.arange(count), list(range(count))):
        hnp.random.default_rng(0).shuffle(x)
        assert np.asarray(x).tolist() == wanted


def test_shuffling_keeps_rows_whole(queue):
    rng, rows = hnp.random.default_rng(0), np.arange(60).reshape(20, 3)
    for x in (hnp.array(rows, device=queue), rows.copy(), rows.tolist()):
        rng.shuffle(x)
        assert sorted(np.asarray(x).tolist()) == rows.tolist() != np.asarray(x).tolist()
