"""SciPy, scikit-learn, xarray and Dask's arrays compute with hetra's, and give hetra's."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from calls import call_with, cases_of

pytestmark = pytest.mark.filterwarnings("ignore")

DATA = np.random.default_rng(0).normal(size=(6, 4))
WITH_GAP = np.where(np.arange(24).reshape(6, 4) == 6, np.nan, DATA)

SCIPY = [
    lambda stats, x: stats.zscore(x),
    lambda stats, x: stats.skew(x),
    lambda stats, x: stats.rankdata(x, axis=0),
    lambda stats, x: stats.iqr(x),
    lambda stats, x: stats.quantile(x, 0.3),
    lambda stats, x: stats.false_discovery_control(1 / (1 + x * x)),
    lambda special, x: special.logsumexp(x),
    lambda special, x: special.softmax(x, axis=1),
    lambda fft, x: fft.rfft2(x),
    lambda signal, x: signal.fftconvolve(x, x),
    lambda signal, x: signal.hilbert(x),
    lambda cluster, x: cluster.vq.whiten(x),
    lambda integrate, x: integrate.trapezoid(x),
    lambda integrate, x: integrate.tanhsinh(lambda t: t * t, x, x + 1).integral,
    lambda optimize, x: (
        optimize.elementwise.find_root(lambda t, c: t**3 - c, (x * 0 - 9, x * 0 + 9), args=(x,)).x
    ),
    lambda spatial, x: spatial.transform.Rotation.from_quat(x).as_matrix(),
    lambda interpolate, x: interpolate.RBFInterpolator(x[:, :2], x)(x[:, 2:]),
]

# SciPy's compiled code reads the memory from the host.
SCIPY_ON_A_CPU = [
    lambda stats, x: stats.ttest_ind(x, x + 1).pvalue,
    lambda stats, x: stats.pearsonr(x[0], x[1])[0],
    lambda stats, x: stats.entropy(abs(x)),
    lambda special, x: special.erf(x),
    lambda fft, x: fft.dct(x),
    lambda signal, x: signal.detrend(x),
    lambda signal, x: signal.lfilter(x[0], x[1, :1], x),
    lambda ndimage, x: ndimage.gaussian_filter(x, 1),
]

XARRAY = [
    lambda a: np.sin(a) * a.T,
    lambda a: a.sum("t"),
    lambda a: a.sum("t", min_count=6),
    lambda a: a.mean(),
    lambda a: a.mean("t", skipna=False),
    lambda a: a.std("t"),
    lambda a: a.std("t", skipna=False, ddof=1),
    lambda a: a.min("t"),
    lambda a: a.median("t"),
    lambda a: a.median("t", skipna=False),
    lambda a: a.prod("x"),
    lambda a: a.cumsum("t"),
    lambda a: a.cumprod("t", skipna=False),
    lambda a: a.argmax("t"),
    lambda a: a.idxmax("t"),
    lambda a: a.quantile([0.2, 0.5], "t"),
    lambda a: a.count("t"),
    lambda a: a.fillna(0),
    lambda a: a.where(a > 0),
    lambda a: a.clip(0, 1),
    lambda a: a.round(1),
    lambda a: a.astype("f4"),
    lambda a: a.isel(t=[0, 2]),
    lambda a: a.sel(x="b"),
    lambda a: a.shift(t=1),
    lambda a: a.roll(t=2),
    lambda a: a.diff("t"),
    lambda a: a.pad(t=2, mode="edge"),
    lambda a: a.rolling(t=3).mean(),
    lambda a: a.rolling(t=3, center=True, min_periods=1).max(),
    lambda a: a.coarsen(t=2).mean(),
    lambda a: a.groupby("g").mean(),
    lambda a: a.weighted(abs(a.fillna(1))).mean("t"),
    lambda xr, a: xr.dot(a, a, dim="x"),
    lambda xr, a: xr.concat([a, a], "n"),
    lambda a: a.copy(),
    lambda a: a.stack(z=("t", "x")).unstack(),
    lambda a: a.differentiate("t"),
    lambda a: a.cumulative_integrate("t"),
    lambda xr, a: xr.zeros_like(a),
    lambda a: a.reindex(t=[0.0, 1, 9]),
    lambda a: a.sortby("t", ascending=False),
    lambda xr, a: xr.corr(a, a * a, dim="t"),
    lambda a: (a > 0).any("t"),
    lambda xr, a: xr.cross(a[:3, 0], a[:3, 1], dim="t"),
    lambda a: a.to_dataset(name="v").mean("t").v,
    lambda a: a.chunk(t=3).std().compute(),
]

DASK = [
    lambda d: np.exp(d) + 1,
    lambda d: d.sum(),
    lambda d: d.mean(axis=1),
    lambda d: d.std(),
    lambda d: d.var(axis=0, ddof=1),
    lambda d: d.min(axis=0),
    lambda d: d.argmin(),
    lambda d: d.argmax(axis=0),
    lambda d: (d > 0).any(),
    lambda da, d: da.nanmean(d, axis=0),
    lambda da, d: da.nanstd(d),
    lambda da, d: da.nanmax(d, axis=0),
    lambda d: d.cumsum(axis=0),
    lambda d: d.T @ d,
    lambda d: d.dot(d.T),
    lambda da, d: da.einsum("ij,kj->ik", d, d),
    lambda d: d[[0, 5, 2]],
    lambda d: d[d > 0],
    lambda d: d.rechunk((2, 4)),
    lambda d: d.reshape(24),
    lambda da, d: da.stack([d, d]),
    lambda da, d: da.where(d > 0, d, 0),
    lambda d: d.round(1),
    lambda da, d: da.pad(d, 1),
    lambda d: d.map_overlap(lambda b: b * 2, depth=1, boundary="reflect"),
    lambda da, d: da.roll(d, 1, 0),
    lambda da, d: da.full_like(d, 2),
    lambda da, d: da.median(d, axis=0),
    lambda da, d: da.linalg.norm(d),
    lambda da, d: da.linalg.svd(d[:, :2])[1],
    lambda da, d: da.fft.fft(d.rechunk((3, 4))),
    lambda d: d.topk(2),
    lambda da, d: da.unique(d),
    lambda da, d: da.cov(d),
    lambda da, d: da.diag(d[0]),
    lambda da, d: da.trace(d),
    lambda da, d: da.gradient(d, axis=0),
]


SCIKIT_LEARN = [
    lambda linear_model: linear_model.Ridge(solver="svd"),
    lambda decomposition: decomposition.PCA(),
    lambda mixture: mixture.GaussianMixture(init_params="random_from_data", max_iter=5),
    lambda discriminant_analysis: discriminant_analysis.LinearDiscriminantAnalysis(),
    lambda kernel_approximation: kernel_approximation.Nystroem(n_components=5),
    lambda linear_model: linear_model.LogisticRegression(max_iter=5),
    lambda linear_model: linear_model.PoissonRegressor(max_iter=5),
    lambda linear_model: linear_model.RidgeCV(),
    lambda linear_model: linear_model.RidgeClassifierCV(),
    lambda model_selection, linear_model: model_selection.GridSearchCV(
        linear_model.Ridge(solver="svd"), {"alpha": [0.1, 1]}, cv=2
    ),
    lambda naive_bayes: naive_bayes.GaussianNB(),
    lambda preprocessing: preprocessing.Binarizer(),
    lambda preprocessing: preprocessing.KernelCenterer(),
    lambda preprocessing: preprocessing.MinMaxScaler(),
    lambda preprocessing: preprocessing.Normalizer(),
    lambda preprocessing: preprocessing.PolynomialFeatures(),
    lambda preprocessing: preprocessing.StandardScaler(),
]
# Values are compared to the last bits, which the data does not determine for these two.
UNSETTLED = ("PCA", "GaussianMixture")


@pytest.fixture
def default(quick_queue):
    """These libraries make their constants on the default device."""
    if not quick_queue.sycl_device.has_aspect_fp64:
        pytest.skip("these libraries count on float64")
    hetra.set_default_device(quick_queue.sycl_device)
    yield quick_queue
    hetra.set_default_device(None)


def check(run, host, queue):
    """`run` must give the same for hetra's copy of `host`, and give it as an array on `queue`."""
    actual, expected = run(ht.asarray(host)), run(host)
    assert isinstance(actual, ht.usm_ndarray)
    assert actual.sycl_queue == queue
    np.testing.assert_allclose(ht.asnumpy(actual), expected, atol=1e-10, strict=True)


@pytest.mark.parametrize("call", cases_of(SCIPY + SCIPY_ON_A_CPU))
def test_scipy(call, default):
    scipy = pytest.importorskip("scipy")
    pytest.importorskip("scipy.optimize.elementwise")
    if call in SCIPY_ON_A_CPU and not default.sycl_device.is_cpu:
        pytest.skip("the host cannot read this device's memory")

    def run(x):
        return call_with(call, lambda name: x if name == "x" else getattr(scipy, name))

    check(run, DATA, default)


@pytest.mark.parametrize("call", cases_of(XARRAY))
def test_xarray(call, default):
    xr = pytest.importorskip("xarray")
    pytest.importorskip("hetra.dask")
    coordinates = {"t": np.arange(6.0), "x": list("abcd"), "g": ("t", [0, 1, 0, 1, 2, 2])}

    def run(x):
        return call_with(call, {"a": xr.DataArray(x, coordinates, ("t", "x")), "xr": xr}.get).data

    check(run, WITH_GAP, default)


@pytest.mark.parametrize("call", cases_of(DASK))
def test_dask_arrays(call, default):
    da = pytest.importorskip("dask.array")
    pytest.importorskip("hetra.dask")

    def run(x):
        return call_with(call, {"d": da.from_array(x, chunks=(3, 2)), "da": da}.get).compute()

    check(run, DATA, default)


@pytest.mark.parametrize("make", cases_of(SCIKIT_LEARN))
def test_scikit_learns_own_checks(make, quick_queue):
    sklearn = pytest.importorskip("sklearn")
    from sklearn.utils.estimator_checks import check_array_api_input

    estimator = call_with(make, lambda module: getattr(sklearn, module))
    name = type(estimator).__name__
    assert sklearn.utils.get_tags(estimator).array_api_support
    check_array_api_input(
        name,
        estimator,
        "hetra.tensor",
        device_name=quick_queue.sycl_device.filter_string,
        check_values=name not in UNSETTLED,
    )
