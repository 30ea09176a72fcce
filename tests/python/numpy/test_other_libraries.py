"""The arrays of hetra.numpy in other libraries."""

import operator

import numpy
import pytest

import hetra.numpy as hnp

pytestmark = [pytest.mark.level("standard"), pytest.mark.host_and_gpus]

DATA = numpy.random.default_rng(0).normal(size=(20, 3))


@pytest.fixture
def x(queue):
    return hnp.array(DATA, device=queue)


def assert_alike(call, x):
    numpy.testing.assert_allclose(numpy.asarray(call(x)), numpy.asarray(call(DATA)), rtol=1e-9)


def test_scipy_takes_them(x):
    scipy = pytest.importorskip("scipy")
    assert_alike(lambda x: scipy.linalg.expm(x[:3]), x)
    assert_alike(lambda x: scipy.ndimage.gaussian_filter(x, 1), x)
    assert_alike(lambda x: scipy.special.struve(1, x), x)
    assert_alike(lambda x: scipy.sparse.eye(20).tocsr() @ x, x)
    assert_alike(lambda x: x.T @ scipy.sparse.eye(20).tocsr(), x)
    assert_alike(lambda x: scipy.stats.norm(x[0, 0]).cdf(x), x)
    assert_alike(lambda x: scipy.spatial.KDTree(x).query(x + 1)[0], x)
    assert_alike(lambda x: scipy.integrate.solve_ivp(lambda t, y: x[:3] @ y, (0, 1), x[3]).y, x)
    assert_alike(lambda x: scipy.optimize.brentq(lambda t: (x**2).sum() - t, 0, 999), x)


@pytest.mark.parametrize("method", ["L-BFGS-B", "SLSQP"])
def test_scipys_compiled_solvers_take_them_from_a_callback(x, method):
    optimize = pytest.importorskip("scipy.optimize")

    def nearest(x):
        distance, slope = lambda v: ((v - x[0]) ** 2).sum(), lambda v: 2 * (v - x[0])
        return optimize.minimize(distance, x[1], jac=slope, method=method).x

    assert_alike(nearest, x)


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_they_mix_with_sparse_matrices(x):
    sparse = pytest.importorskip("scipy.sparse").csr_array(DATA)
    assert_alike(lambda x: (x + sparse, sparse - 2 * x, operator.iadd(x.copy(), sparse)), x)
    assert_alike(lambda x: ((sparse / x).toarray(), sparse == x), x)


def test_scikit_learn_takes_them(x):
    models = pytest.importorskip("sklearn.linear_model")
    assert_alike(lambda x: models.Ridge().fit(x[:, :2], x[:, 2]).predict(x[:, 1:]), x)


@pytest.mark.filterwarnings("ignore:Treating an array-like object")
def test_pandas_takes_them_and_keeps_its_own_rules(x):
    pandas = pytest.importorskip("pandas")
    assert_alike(lambda x: pandas.DataFrame(x).describe(), x)
    assert_alike(
        lambda x: pandas.DataFrame({"a": x[:, 0]}).assign(b=x[:, 1]).iloc[x[:, 2].argsort()], x
    )
    assert_alike(lambda x: pandas.DataFrame(x)[x[:, 2] > 0].iloc[:, x[0] > 0], x)
    series = pandas.Series([1, numpy.nan, 3], index=list("abc"))
    for result in (x[0] + series, series + x[0], hnp.add(x[0], series), hnp.sqrt(series)):
        assert list(result.index) == list("abc")
    assert hnp.mean(series) == 2
    assert type(hnp.asarray(series)) is hnp.ndarray


def test_xarray_keeps_them_on_their_device(x):
    xarray = pytest.importorskip("xarray")

    def smoothed(x):
        table = xarray.DataArray(x, dims=("time", "site"))
        means = table.where(table > -1).rolling(time=3, min_periods=1).mean()
        return (hnp.exp(means) - table.mean("time")).isel(time=[3, 1, 9]).std("time").data

    assert smoothed(x).device == x.device
    assert_alike(smoothed, x)


def test_dask_keeps_them_on_their_device(x):
    array = pytest.importorskip("dask.array")
    pytest.importorskip("hetra.dask")

    def spread(x):
        chunked = array.from_array(x, chunks=(7, 2), asarray=False)
        centred = hnp.sin(chunked) - x[0] - chunked.mean(axis=0)
        return (centred.T @ centred + centred.std()).compute(scheduler="synchronous")

    assert spread(x).device == x.device
    assert_alike(spread, x)


@pytest.mark.parametrize("check", [numpy.testing.assert_equal, numpy.testing.assert_almost_equal])
def test_numpys_assertions_compare_their_elements(check, x):
    check(x, x.copy())
    with pytest.raises(AssertionError, match="Mismatched elements: 60 / 60"):
        check(x, x + 1)
    assert not isinstance(x, numpy.ndarray)
