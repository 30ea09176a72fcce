"""hetra.special against SciPy, and SciPy's own ufuncs on hetra's arrays."""

import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
import scipy.special
from agreement import assert_agrees

import hetra.numpy as hnp
from hetra import special

UFUNCS = [name for name in special.__all__ if isinstance(getattr(special, name), hnp.ufunc)]
RANDOM = np.random.default_rng(0)


def between(*edges):
    return np.concatenate([RANDOM.uniform(*pair, 100) for pair in itertools.pairwise(edges)])


LINE = between(-30, -8, -4, -1, 0, 1, 2, 4, 8, 30)
UNIT = np.concatenate([between(0, 1), 10 ** between(-35, -1), 1 - 10 ** between(-6, -1)])
SHAPES = 10 ** between(-3, -1, 0, 1, 1.5, 2.3)
NEAR_SHAPES = SHAPES * 2 ** RANDOM.uniform(-2, 2, SHAPES.size)
PAIRS = (np.tile(SHAPES, 2), np.concatenate([NEAR_SHAPES, RANDOM.permutation(SHAPES)]))
ARGUMENTS = {"erfinv": (2 * UNIT - 1,), "erfcinv": (2 * UNIT,), "ndtri": (UNIT,), "logit": (UNIT,)}

# In epsilons. The wider ones are SciPy's own error, or the function's condition number.
TOLERANCES = {"erfc": 400, "erfcx": 400, "ndtr": 800, "log_ndtr": 800, "psi": 2000, "digamma": 2000}
TOLERANCES |= dict.fromkeys(["beta", "betaln", "gammainc", "gammaincc"], 8000)
# Beside their zeros, these are accurate only absolutely.
CROSSING = {"j0", "j1", "y0", "y1", "gammaln", "psi", "digamma", "betaln"}

EDGES = [-np.inf, -200.5, -3, -2.5, -1, -0.5, -0.0, 0, 1e-30, 0.5, 1, 2, 3, 800, np.inf, np.nan]


def run(name, arguments, queue):
    return np.asarray(getattr(special, name)(*(hnp.asarray(x, device=queue) for x in arguments)))


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request, quick_queue):
    if request.param is np.float64 and not quick_queue.sycl_device.has_aspect_fp64:
        pytest.skip("the device has no float64")
    return request.param


@pytest.mark.parametrize("name", UFUNCS)
def test_values_and_edges_are_scipys(name, dtype, quick_queue):
    theirs, nin = getattr(scipy.special, name), getattr(special, name).nin
    inside = ARGUMENTS.get(name, (LINE,) if nin == 1 else PAIRS)
    edges = np.meshgrid(*[EDGES] * nin)
    arguments = [np.append(*pair).astype(dtype) for pair in zip(inside, edges, strict=True)]
    limits = np.finfo(dtype)
    rtol = TOLERANCES.get(name, 32) * float(limits.eps)
    atol = rtol if name in CROSSING else float(limits.tiny)
    ours = run(name, arguments, quick_queue)
    assert ours.dtype == dtype
    np.testing.assert_allclose(ours, theirs(*arguments), rtol, atol)


@pytest.mark.parametrize("name", ["erfc", "erfcx", "ndtr", "log_ndtr"])
def test_tails_in_float32_keep_their_digits(name, quick_queue):
    x = LINE.astype(np.float32)
    expected, limits = getattr(scipy.special, name)(x), np.finfo(np.float32)
    np.testing.assert_allclose(run(name, [x], quick_queue), expected, 16 * limits.eps, limits.tiny)


def test_incomplete_gamma_of_huge_arguments_is_quick_and_right(dtype, quick_queue):
    a = np.array([1e4, 1e4, 1e6, 1e12, 1e30, 1e30, 1, 1e30], dtype)
    x = np.array([9900, 10200, 1e6, 1e12, 1e30, 3e30, 1e30, 1], dtype)
    for name in ("gammainc", "gammaincc"):
        expected = getattr(scipy.special, name)(a, x)
        np.testing.assert_allclose(
            run(name, [a, x], quick_queue), expected, 64 * np.finfo(dtype).eps
        )


@pytest.mark.parametrize("name", UFUNCS)
def test_a_result_does_not_depend_on_its_neighbours(name):
    arguments = ARGUMENTS.get(name, (LINE,) if getattr(special, name).nin == 1 else PAIRS)
    order = np.random.default_rng(1).permutation(arguments[0].size)
    shuffled = run(name, [x[order] for x in arguments], "host")
    np.testing.assert_array_equal(shuffled, run(name, arguments, "host")[order])


@pytest.mark.parametrize("name", ["erf", "expit", "beta", "xlogy"])
def test_result_types_are_scipys(name):
    pytest.importorskip("scipy", "1.18")  # Earlier ones give float64 for narrow integers.
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    for code, other in itertools.product("?bHilefd", [2, 2.0, np.int8(2), np.float64(2)]):
        x, rest = np.ones(2, code), [other] * (ours.nin - 1)
        expected = theirs(x, *rest).dtype
        assert ours(hnp.asarray(x, device="host"), *rest).dtype == expected, (code, other)
        assert ours(hnp.asarray(x, device="host"), *rest, order="C").dtype == expected


def test_they_are_ufuncs(quick_queue):
    x = hnp.asarray([1, 2, 3, 4], np.float32, device=quick_queue)
    out = hnp.zeros_like(x)
    assert special.gamma(x, out=out, where=x > 2) is out
    np.testing.assert_allclose(out, [0, 0, 2, 6], 1e-6)
    np.testing.assert_allclose(special.beta.outer(x, x)[1], [1 / 2, 1 / 6, 1 / 12, 1 / 20], 1e-6)
    assert pickle.loads(pickle.dumps(special.digamma)) is special.psi


def test_numbers_give_numpys_scalars():
    results = [special.gamma(5), special.expit(np.float32(0)), special.betaln(1, 1.0)]
    assert results == [24, 0.5, 0]
    assert list(map(type, results)) == [np.float64, np.float32, np.float64]


def test_complex_numbers_and_integer_results_are_refused():
    for z in (1j, hnp.asarray([1j])):
        with pytest.raises(TypeError, match="takes real numbers"):
            special.erf(z)
    with pytest.raises(TypeError, match="float32 or float64"):
        special.erf(hnp.ones(2), out=hnp.ones(2, int))
    with pytest.raises(TypeError, match="softmax takes numbers"):
        special.softmax(["a"])


@pytest.fixture
def plain_scipy(monkeypatch):
    """These tests set SCIPY_ARRAY_API, under which SciPy wraps its ufuncs in functions."""
    for name in ("erf", "psi", "expit", "gammainc", "dawsn"):
        monkeypatch.setattr(scipy.special, name, getattr(scipy.special._ufuncs, name))


@pytest.mark.usefixtures("plain_scipy")
def test_scipys_ufuncs_stay_on_the_device(quick_queue, monkeypatch):
    monkeypatch.setattr(hnp.ndarray, "__array__", None)
    x = hnp.asarray([0.25, 0.5], np.float32, device=quick_queue)
    for name in ("erf", "psi", "expit", "gammainc"):
        theirs = getattr(scipy.special, name)
        result = theirs(*[x] * theirs.nin)
        assert result.sycl_queue == quick_queue
        assert (result == getattr(special, name)(*[x] * theirs.nin)).all()


@pytest.mark.usefixtures("plain_scipy")
def test_scipy_computes_what_has_no_kernel(monkeypatch):
    z = np.array([1 + 1j])
    x = hnp.asarray(z, device="host")
    monkeypatch.setenv("HETRA_FALLBACK", "ignore")
    assert_agrees(scipy.special.erf(x), scipy.special.erf(z), x.sycl_queue)
    assert_agrees(scipy.special.dawsn(x), scipy.special.dawsn(z), x.sycl_queue)
    masked = special.erf(np.ma.array([0.0, 1], mask=[False, True]))
    assert masked.tolist() == [0, None]
    monkeypatch.setenv("HETRA_FALLBACK", "error")
    with pytest.raises(hnp.FallbackError, match="erf of complex numbers"):
        scipy.special.erf(x)


def test_scipy_is_not_needed():
    script = """
import sys
sys.modules["scipy"] = None
import numpy, pytest
from hetra import special
assert special.ndtr(0) == special.expit([0.0])[0] == special.softmax([1, 1])[0] == 0.5
with pytest.raises(TypeError, match="SciPy, which is not installed"):
    special.erf(numpy.ma.ones(2))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


TABLE = RANDOM.normal(0, 30, (4, 5)).astype(np.float32)
WEIGHTS = np.array([2, 0, -1, 0.5, 1], np.float32)
SUMS = [
    *itertools.product(
        ["softmax", "log_softmax", "logsumexp"],
        [TABLE, TABLE * 100],
        [{}, {"axis": 0}, {"axis": (0, -1)}],
    ),
    *itertools.product(
        ["softmax", "log_softmax", "logsumexp"],
        [3.0, [1, 2], [1j, 2], [np.inf, 1], [-np.inf, 1], [-np.inf, -np.inf], [np.nan, 1]],
        [{}],
    ),
    ("softmax", np.int8([1, 2]), {}),
    ("logsumexp", np.float16([1, 2]), {}),
    ("logsumexp", [0.0, -50], {}),
    ("logsumexp", np.zeros((2, 0)), {"axis": 1}),
    ("logsumexp", TABLE, {"axis": 1, "keepdims": True}),
    ("logsumexp", TABLE, {"b": 2.0}),
    ("logsumexp", TABLE, {"axis": 1, "b": WEIGHTS}),
    ("logsumexp", TABLE, {"axis": 1, "b": WEIGHTS, "return_sign": True}),
    ("logsumexp", [np.inf, np.nan, 1], {"b": [0, 0, 1]}),
    ("logsumexp", [1, 1], {"b": [1, -1], "return_sign": True}),
    ("logsumexp", [1j, 2], {"return_sign": True}),
]


@pytest.mark.host_and_gpus
@pytest.mark.parametrize(("name", "x", "options"), SUMS)
def test_sums_of_exponentials_are_scipys(name, x, options, queue):
    with np.errstate(all="ignore"):
        expected = getattr(scipy.special, name)(x, **options)
    ours = getattr(special, name)(hnp.asarray(x, device=queue), **options)
    limits = np.finfo(np.asarray(expected).dtype)
    atol = limits.eps if name == "log_softmax" else limits.tiny
    assert_agrees(ours, expected, queue, rtol=8 * limits.eps, atol=atol)
