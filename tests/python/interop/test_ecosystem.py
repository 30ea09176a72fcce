"""SciPy, scikit-learn, xarray and Dask's arrays compute with hetra's, and give hetra's."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import calls_in, sample_for

pytestmark = pytest.mark.filterwarnings("ignore")

DATA = np.random.default_rng(0).normal(size=(6, 4))
WITH_GAP = np.where(np.arange(24).reshape(6, 4) == 6, np.nan, DATA)

SCIPY = """
stats.zscore(x); stats.skew(x); stats.rankdata(x, axis=0); stats.iqr(x); stats.quantile(x, 0.3)
stats.false_discovery_control(1 / (1 + x * x)); special.logsumexp(x); special.softmax(x, axis=1)
fft.rfft2(x); signal.fftconvolve(x, x); signal.hilbert(x); cluster.vq.whiten(x)
integrate.trapezoid(x); integrate.tanhsinh(lambda t: t * t, x, x + 1).integral
optimize.elementwise.find_root(lambda t, c: t**3 - c, (x * 0 - 9, x * 0 + 9), args=(x,)).x
spatial.transform.Rotation.from_quat(x).as_matrix()
interpolate.RBFInterpolator(x[:, :2], x)(x[:, 2:])
"""

# SciPy's compiled code reads the memory from the host.
SCIPY_ON_A_CPU = """
stats.ttest_ind(x, x + 1).pvalue; stats.pearsonr(x[0], x[1])[0]; stats.entropy(abs(x))
special.erf(x); fft.dct(x); signal.detrend(x); signal.lfilter(x[0], x[1, :1], x)
ndimage.gaussian_filter(x, 1)
"""

XARRAY = """
np.sin(a) * a.T; a.sum("t"); a.sum("t", min_count=6); a.mean(); a.mean("t", skipna=False)
a.std("t"); a.std("t", skipna=False, ddof=1); a.min("t"); a.median("t"); a.median("t", skipna=False)
a.prod("x"); a.cumsum("t"); a.cumprod("t", skipna=False); a.argmax("t"); a.idxmax("t")
a.quantile([0.2, 0.5], "t"); a.count("t"); a.fillna(0); a.where(a > 0); a.clip(0, 1); a.round(1)
a.astype("f4"); a.isel(t=[0, 2]); a.sel(x="b"); a.shift(t=1); a.roll(t=2); a.diff("t")
a.pad(t=2, mode="edge"); a.rolling(t=3).mean(); a.rolling(t=3, center=True, min_periods=1).max()
a.coarsen(t=2).mean(); a.groupby("g").mean(); a.weighted(abs(a.fillna(1))).mean("t")
xr.dot(a, a, dim="x"); xr.concat([a, a], "n"); a.copy(); a.stack(z=("t", "x")).unstack()
a.differentiate("t"); a.cumulative_integrate("t"); xr.zeros_like(a); a.reindex(t=[0.0, 1, 9])
a.sortby("t", ascending=False); xr.corr(a, a * a, dim="t"); (a > 0).any("t")
xr.cross(a[:3, 0], a[:3, 1], dim="t"); a.to_dataset(name="v").mean("t").v
a.chunk(t=3).std().compute()
"""

DASK = """
np.exp(d) + 1; d.sum(); d.mean(axis=1); d.std(); d.var(axis=0, ddof=1); d.min(axis=0); d.argmin()
d.argmax(axis=0); (d > 0).any(); da.nanmean(d, axis=0); da.nanstd(d); da.nanmax(d, axis=0)
d.cumsum(axis=0); d.T @ d; d.dot(d.T); da.einsum("ij,kj->ik", d, d); d[[0, 5, 2]]; d[d > 0]
d.rechunk((2, 4)); d.reshape(24); da.stack([d, d]); da.where(d > 0, d, 0); d.round(1); da.pad(d, 1)
d.map_overlap(lambda b: b * 2, depth=1, boundary="reflect"); da.roll(d, 1, 0); da.full_like(d, 2)
da.median(d, axis=0); da.linalg.norm(d); da.linalg.svd(d[:, :2])[1]; da.fft.fft(d.rechunk((3, 4)))
d.topk(2); da.unique(d); da.cov(d); da.diag(d[0]); da.trace(d); da.gradient(d, axis=0)
"""


@pytest.fixture
def default(quick_queue):
    """These libraries make their constants on the default device."""
    if not quick_queue.sycl_device.has_aspect_fp64:
        pytest.skip("these libraries count on float64")
    hetra.set_default_device(quick_queue.sycl_device)
    yield quick_queue
    hetra.set_default_device(None)


def check(calls, queue, names_for, host, array_of=lambda result: result):
    ours, theirs = names_for(ht.asarray(host)), names_for(host)
    for call in sample_for(queue, calls_in(calls)):
        actual, expected = (array_of(eval(call, names)) for names in (ours, theirs))
        assert isinstance(actual, ht.usm_ndarray), call
        assert actual.sycl_queue == queue, call
        np.testing.assert_allclose(
            ht.asnumpy(actual), expected, atol=1e-10, err_msg=call, strict=True
        )


def test_scipy(default):
    scipy = pytest.importorskip("scipy")
    pytest.importorskip("scipy.optimize.elementwise")
    calls = SCIPY + (SCIPY_ON_A_CPU if default.sycl_device.is_cpu else "")
    modules = {name: getattr(scipy, name) for name in scipy.submodules if f"{name}." in calls}
    check(calls, default, lambda x: {"x": x, **modules}, DATA)


def test_xarray(default):
    xr = pytest.importorskip("xarray")
    pytest.importorskip("hetra.dask")
    coordinates = {"t": np.arange(6.0), "x": list("abcd"), "g": ("t", [0, 1, 0, 1, 2, 2])}

    def names_for(x):
        return {"a": xr.DataArray(x, coordinates, ("t", "x")), "np": np, "xr": xr}

    check(XARRAY, default, names_for, WITH_GAP, lambda result: result.data)


def test_dask_arrays(default):
    da = pytest.importorskip("dask.array")
    pytest.importorskip("hetra.dask")

    def names_for(x):
        return {"d": da.from_array(x, chunks=(3, 2)), "da": da, "np": np}

    check(DASK, default, names_for, DATA, lambda result: result.compute())


def test_scikit_learns_own_checks(quick_queue):
    utils = pytest.importorskip("sklearn.utils")
    from sklearn import (
        decomposition,
        discriminant_analysis,
        kernel_approximation,
        linear_model,
        mixture,
        model_selection,
        naive_bayes,
        preprocessing,
    )
    from sklearn.utils.estimator_checks import check_array_api_input

    # Values are compared to the last bits, which the data does not determine for these two.
    unsettled = [
        decomposition.PCA(),
        mixture.GaussianMixture(init_params="random_from_data", max_iter=5),
    ]
    estimators = [
        linear_model.Ridge(solver="svd"),
        *unsettled,
        discriminant_analysis.LinearDiscriminantAnalysis(),
        kernel_approximation.Nystroem(n_components=5),
        linear_model.LogisticRegression(max_iter=5),
        linear_model.PoissonRegressor(max_iter=5),
        linear_model.RidgeCV(),
        linear_model.RidgeClassifierCV(),
        model_selection.GridSearchCV(linear_model.Ridge(solver="svd"), {"alpha": [0.1, 1]}, cv=2),
        naive_bayes.GaussianNB(),
        preprocessing.Binarizer(),
        preprocessing.KernelCenterer(),
        preprocessing.MinMaxScaler(),
        preprocessing.Normalizer(),
        preprocessing.PolynomialFeatures(),
        preprocessing.StandardScaler(),
    ]
    for estimator in sample_for(quick_queue, estimators):
        assert utils.get_tags(estimator).array_api_support
        check_array_api_input(
            type(estimator).__name__,
            estimator,
            "hetra.tensor",
            device_name=quick_queue.sycl_device.filter_string,
            check_values=estimator not in unsettled,
        )
