"""NumPy's functions on hetra's arrays, and those of NumPy's that hetra adds to the standard."""

import warnings

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
from hetra.tensor._dispatch import _UFUNCS
from hetra.tensor._numpy_functions import FUNCTIONS
from support import (
    any_twin,
    assert_matches,
    axes_of,
    axis_of,
    calls_in,
    check_property,
    is_close,
    sample_for,
    twins,
)

pytestmark = pytest.mark.sampled

RNG = np.random.default_rng(0)
SQUARE = RNG.normal(size=(4, 4)).astype("f4")
DATA = {
    "x": RNG.normal(size=(3, 4)).astype("f4"),
    "v": np.float32([0.5, 0.25, 2, 0.25]),
    "n": np.float32([[1, np.nan, 3, 8], [np.nan, 5, -1, 2], [4, 4, np.nan, 0]]),
    "i": np.int64([2, 0, 1, 2]),
    "s": SQUARE @ SQUARE.T + np.eye(4, dtype="f4"),
}

# Each runs on NumPy's arrays and on hetra's.
CALLS = """
np.add(x, v); np.float32(2) * x; np.float64(2) < x; np.power(2, i); np.arctan2(x, v); np.rint(x)
np.multiply(i, 2, dtype="f4"); np.fmax(n, v); np.fmin(2, n); np.deg2rad(x); np.matmul(x, v)
np.add.reduce(x); np.maximum.reduce(x, axis=1, keepdims=True); np.multiply.accumulate(x, 1)
np.add(x, x, out=np.empty_like(x)); np.add.reduce(i, dtype="f4"); np.logical_or.reduce(x > 0)
np.sum(x, 1, None, None, True); np.prod(a=x, axis=0); np.mean(i, dtype="f4"); np.std(x, ddof=1)
np.var(x, 0, correction=1); np.max(x, 0); np.min(x); np.amax(x); np.amin(x); np.all(i); np.any(i)
np.argmax(x, 1); np.argmin(x); np.count_nonzero(x, 0); np.median(x, 1); np.quantile(x, 0.25, 0)
np.cumsum(x); np.cumprod(x, 1); np.cumulative_sum(v); np.cumulative_prod(v); np.diff(x, 2, 1)
np.nansum(n, 0); np.nanprod(n); np.nanmin(n, 1); np.nanmax(n); np.nanmean(n, 0); np.nanvar(n, 1)
np.nanstd(n, ddof=1); np.nanargmin(n, 0); np.nanargmax(n); np.nancumsum(n, 1); np.nancumprod(n)
np.nanmedian(n, 1); np.nanquantile(n, 0.5); np.gradient(x, 2.0, axis=1); np.gradient(x)
np.reshape(x, (2, 6)); np.ravel(x); np.transpose(x); np.matrix_transpose(x); np.squeeze(x[:1])
np.expand_dims(x, 1); np.moveaxis(x, 0, 1); np.swapaxes(x, 0, 1); np.flip(x, 0); np.roll(x, 1, 1)
np.broadcast_to(v, (2, 4)); np.broadcast_arrays(x, v); np.meshgrid(v, v); np.tile(v, 2)
np.repeat(x, 2, 0); np.pad(x, 1, "edge"); np.pad(x, (0, 2), constant_values=7); np.unstack(x)
np.concatenate([x, x], 1); np.stack([v, v], 1); np.vstack([x, v]); np.hstack([v, v[0]])
np.tril(x); np.triu(x, 1); np.diagonal(x, 1); np.trace(x); np.astype(x, "i4"); np.copy(x)
np.lib.stride_tricks.sliding_window_view(x, 2, 1); np.take(x, [2, 0], 1); np.take(x, i)
np.take_along_axis(x, i[None], 0); np.where(x > 0, x, 0); np.where(i); np.nonzero(i)
np.extract(x > 0, x); np.clip(x, -0.5, 0.5); np.clip(x, max=0); np.round(x, 1); np.around(i * 7, -1)
np.sort(x, None); np.argsort(x, 0); np.searchsorted(np.sort(v), v); np.isin(i, i[:1]); np.unique(i)
np.unique(i, return_counts=True); np.unique_all(i); np.unique_counts(i); np.unique_inverse(i)
np.unique_values(i[:1]); np.real(x); np.imag(x); np.angle(x + 1j); np.isclose(n, n + 1e-6)
np.allclose(x, x + 1); np.array_equal(n, n, equal_nan=True); np.array_equal(x, v)
np.shape(x); np.ndim(x); np.size(x, 1); np.result_type(x, 1j); np.can_cast(x, "i4")
np.iscomplexobj(x); np.isrealobj(x); np.zeros_like(x, "i4", shape=2); np.ones_like(x)
np.full_like(i, 7); np.asarray([1], "f4", like=x); np.asanyarray(v, like=x); np.arange(3, like=x)
np.array(v, ndmin=2, like=x); np.zeros(2, "i4", like=x); np.ones(2, dtype="f4", like=x)
np.full(2, 7, like=x); np.empty(0, "f4", like=x); np.dot(x, v); np.dot(x, v[0]); np.outer(x, v)
np.tensordot(x, x, (0, 0)); np.einsum("ij,j", x, v, optimize=True); np.cross(v[:3], x[:, 0])
np.linalg.norm(x); np.linalg.norm(x, 1); np.linalg.norm(x, np.inf, 1, True); np.linalg.cholesky(s)
np.linalg.det(s); np.linalg.slogdet(s); np.linalg.inv(s); np.linalg.pinv(s); np.linalg.solve(s, v)
np.linalg.eigh(s)[0]; np.linalg.eigvalsh(s); np.linalg.svd(x)[1]; np.linalg.svdvals(x)
abs(np.linalg.eig(s)[0]).max(); abs(np.linalg.eigvals(s)).max(); abs(np.linalg.qr(s)[1])
np.linalg.matrix_rank(s[None]); np.linalg.matrix_power(s, 2); np.linalg.matrix_norm(x)
np.linalg.vector_norm(x, axis=0); np.linalg.matmul(x, s); np.linalg.outer(v, v); np.linalg.trace(s)
np.linalg.diagonal(s); np.linalg.cross(v[:3], v[1:]); np.fft.ifft(np.fft.fft(x, 3, 0))
np.fft.irfft(np.fft.rfft(x)); np.fft.ifftn(np.fft.fftn(x)); np.fft.irfftn(np.fft.rfftn(x))
np.fft.hfft(np.fft.ihfft(v)); np.fft.fftshift(x); np.fft.ifftshift(x, 0)
x.transpose(1, 0); x.transpose(); x.ravel(); x[None].squeeze(0); x.std(0, ddof=1); x.var(); x.conj()
x.prod(1); x.argmax(); x.argmin(0); i.all(); i.any(); x.clip(0, 1); x.cumsum(0); x.dot(v)
np.atleast_1d(v[0]); np.atleast_2d(v, x); x.swapaxes(0, 1); f"{v[0]:.2f} {i[0]} {i}"
np.convolve(v, x[0, :2]); np.convolve(v[:3] + 1j, v, "same"); np.convolve(i, i[:2], "same")
np.convolve(i, i[1:], "valid"); x.view("c8"); x[::-1, 1:].view("u1"); x.T.view("i4"); x.view()
x.round(1); x.argsort(); np.diag(v, -1); np.diag(x); np.partition(x, 2)[:, 2]
np.may_share_memory(x, x[1]); np.may_share_memory(x[0], x[1]); np.may_share_memory(x, np.ones(2))
np.argpartition(x, 1, 0)[1]; np.unravel_index(i * 5, (3, 4)); np.ravel_multi_index((i, i), (3, 4))
"""


def assert_agrees(ours, theirs, queue):
    if (
        isinstance(theirs, tuple | list)
        and theirs
        and isinstance(theirs[0], np.ndarray | np.generic)
    ):
        for pair in zip(ours, theirs, strict=True):
            assert_agrees(*pair, queue)
    elif isinstance(theirs, np.ndarray | np.generic):
        assert ours.sycl_queue == queue
        assert_matches(ours, theirs, ulps=64, atol=1e-5)
    else:
        assert ours == theirs


def test_numpys_functions_run_on_the_device(quick_queue, monkeypatch):
    is_host = quick_queue.backend == hetra.backend_type.host
    called = set()
    for function, ours in FUNCTIONS.items():
        spy = lambda *a, _f=function, _o=ours, **k: called.add(_f) or _o(*a, **k)  # noqa: E731
        monkeypatch.setitem(FUNCTIONS, function, spy)
    arrays = {name: ht.asarray(value, sycl_queue=quick_queue) for name, value in DATA.items()}
    for call in sample_for(quick_queue, calls_in(CALLS)):
        try:
            assert_agrees(
                eval(call, {"np": np, **arrays}), eval(call, {"np": np, **DATA}), quick_queue
            )
        except Exception as error:
            error.add_note(call)
            raise
    assert not is_host or called == FUNCTIONS.keys()


def test_each_ufunc_is_the_function_of_its_meaning():
    for ufunc in _UFUNCS:
        host = DATA["v"] if any(t.startswith("f") for t in ufunc.types) else DATA["i"]
        result = ufunc(*[ht.asarray(host, device="host")] * ufunc.nin)
        assert_matches(result, ufunc(*[host] * ufunc.nin), ulps=4)
    assert len(_UFUNCS) > 70


@pytest.mark.parametrize(
    "call",
    [
        "np.histogram(x)",
        "np.linalg.lstsq(s, v)",
        "np.gcd(i, i)",
        "np.add.at(v, i, 1)",
        "np.subtract.reduce(x)",
        "np.add(x, x, where=x > 0)",
        "np.sum(x, initial=1)",
        "np.unique(n)",
    ],
)
def test_the_rest_is_refused(call):
    arrays = {name: ht.asarray(value, device="host") for name, value in DATA.items()}
    with pytest.raises(TypeError, match=r"hetra has no .*asnumpy"):
        eval(call, {"np": np, **arrays})


def test_numpys_arrays_do_not_mix_in():
    x, host = ht.ones(3, device="host"), np.ones(3)
    with pytest.raises(hetra.utils.ExecutionPlacementError, match="asarray"):
        np.add(host, x)
    with pytest.raises(TypeError, match="asarray"):
        np.concatenate([x, host])
    with pytest.raises(TypeError, match="usm_ndarray"):
        np.add(x, x, out=host)
    assert host.tolist() == [1, 1, 1]


def test_a_wrapper_gets_its_turn():
    class Wrapper:
        __array_ufunc__ = __array_function__ = lambda *_: "wrapped"

    x = ht.ones(3, device="host")
    assert np.add(x, Wrapper()) == np.concatenate([x, Wrapper()]) == "wrapped"


def weight_on(queue):
    """An example here takes many kernels."""
    return 2 if queue.backend == hetra.backend_type.host else 0.2


def quietly(function, *arguments, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return np.asarray(function(*arguments, **keywords))


def with_gaps(draw, queue, kinds):
    """An array of moderate numbers, a third of them NaN if its type has that."""
    x = draw(any_twin(queue, kinds, special=False, min_rank=1, max_rank=3, max_size=300))
    if x.host.dtype.kind in "fc":
        x.host[np.random.default_rng(0).random(x.host.shape) < 0.3] = np.nan
        x.array[...] = x.host
    return x


def assert_near(actual, expected, dtype):
    assert (actual.dtype, actual.shape) == (dtype, expected.shape)
    gaps = np.isnan(expected)
    np.testing.assert_array_equal(ht.asnumpy(ht.isnan(actual)), gaps)
    assert is_close(ht.where(ht.isnan(actual), False, actual), np.where(gaps, 0, expected))


def widened(host):
    return host.astype(np.result_type(host, "f8")) if host.dtype.kind in "fc" else host


def test_reductions_without_nan(quick_queue):
    def body(draw):
        name = "nan" + draw(st.sampled_from(["sum", "mean", "var", "std", "min", "max"]))
        x = with_gaps(draw, quick_queue, "if" if name in ("nanmin", "nanmax") else "ifc")
        options = {"axis": draw(axes_of(x.host.ndim)), "keepdims": draw(st.booleans())}
        if x.host.size == 0:
            return
        dtype = quietly(getattr(np, name), x.host, **options).dtype
        expected = quietly(getattr(np, name), widened(x.host), **options)
        assert_near(getattr(ht, name)(x.array, **options), expected, dtype)

    check_property(quick_queue.sycl_device, body, weight=weight_on(quick_queue))


def test_quantiles(quick_queue):
    def body(draw):
        x = with_gaps(draw, quick_queue, "if")
        name = draw(st.sampled_from(["quantile", "nanquantile"]))
        method = draw(st.sampled_from(["linear", "lower", "higher", "nearest", "midpoint"]))
        q = draw(st.sampled_from([0.5, 0.0, [1.0, 0.25], [[0.125], [0.75]]]))
        options = {"axis": draw(axis_of(x.host.ndim) | st.none()), "method": method}
        if x.host.size == 0 or (name == "nanquantile" and np.ndim(q) > 1):
            return
        dtype = quietly(getattr(np, name), x.host, 0.3, **options).dtype
        expected = quietly(getattr(np, name), widened(x.host), q, **options)
        assert_near(getattr(ht, name)(x.array, q, **options), expected, dtype)

    check_property(quick_queue.sycl_device, body, weight=weight_on(quick_queue))


def test_statistics_at_the_edges():
    nothing = ht.full((2, 3), ht.nan, device="host")
    assert ht.nansum(nothing, axis=1).tolist() == [0, 0]
    for function in (ht.nanmin, ht.nanmax, ht.nanmean, ht.nanstd, ht.nanmedian, ht.median):
        assert ht.isnan(function(nothing, axis=1)).tolist() == [True, True]
    assert ht.isnan(ht.median(nothing[:, :0], axis=1)).tolist() == [True, True]
    assert ht.median(nothing[:0], axis=1).shape == (0,)
    wide = ht.asarray([[-ht.inf, 1], [ht.inf, ht.inf], [-1e308, 1e308]], device="host")
    assert ht.median(wide, axis=1).tolist() == [-ht.inf, ht.inf, 0]
    assert ht.nanmean(ht.ones(70_000, dtype="f2", device="host")).item() == 1


def test_pad(quick_queue):
    def body(draw):
        x = draw(any_twin(quick_queue, min_rank=1, max_rank=3, max_size=100))
        pairs = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=3, max_size=3)
        widths = draw(pairs)[: x.host.ndim]
        modes = ["constant", "edge", "reflect", "symmetric", "wrap"]
        mode = draw(st.sampled_from(modes if x.host.size else modes[:1]))
        values = {"constant_values": draw(pairs)[: x.host.ndim]} if mode == "constant" else {}
        assert_matches(
            ht.pad(x.array, widths, mode, **values), np.pad(x.host, widths, mode, **values)
        )

    check_property(quick_queue.sycl_device, body, weight=weight_on(quick_queue))


def test_einsum(quick_queue):
    extents = {"i": 2, "j": 3, "k": 4, "L": 1, "m": 5}

    def body(draw):
        terms = draw(st.lists(st.text("ijkLm", max_size=3), min_size=1, max_size=4))
        dtype = np.dtype(draw(st.sampled_from(["f4", "i4", "c8", "?"])))
        batches = [draw(st.sampled_from([None, None, (), (1,), (2, 3)])) for _ in terms]
        operands = [
            draw(
                twins(quick_queue, dtype, (*(batch or ()), *map(extents.get, term)), special=False)
            )
            for term, batch in zip(terms, batches, strict=True)
        ]
        text = ",".join("..." * (b is not None) + t for t, b in zip(terms, batches, strict=True))
        if draw(st.booleans()):
            letters = draw(st.permutations(sorted(set("".join(terms)))))
            text += " -> " + "".join(letters[: draw(st.integers(0, 3))]) + "..."
        result = ht.einsum(text, *(x.array for x in operands))
        assert result.dtype == dtype
        assert is_close(result, np.einsum(text, *(widened(x.host) for x in operands)))

    check_property(quick_queue.sycl_device, body, weight=weight_on(quick_queue))


@pytest.mark.never_sampled
def test_einsum_multiplies_float16_in_float32(quick_queue):
    a, b = (ht.asarray(v, dtype="f2", sycl_queue=quick_queue) for v in ([300, 300], [300, -299]))
    assert_matches(ht.einsum("i,i", a, b), np.float16(300))


@pytest.mark.parametrize("edge_order", [1, 2])
@pytest.mark.parametrize("spacing", [0.5, [0, 1, 3, 3.5]])
def test_gradient(spacing, edge_order):
    for host in (DATA["x"], DATA["n"][:, ::-1] + 0, DATA["i"]):
        if np.isnan(host).any() and edge_order == 2:
            continue
        expected = np.gradient(host, spacing, axis=-1, edge_order=edge_order)
        x = ht.asarray(host, device="host")
        assert_near(
            ht.gradient(x, spacing, axis=-1, edge_order=edge_order), expected, expected.dtype
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("ht.einsum('ij,jk', x)", "not for 1 operands"),
        ("ht.einsum('')", "not for 0 operands"),
        ("ht.einsum('i', x)", "do not suit"),
        ("ht.einsum('i1', x)", "must be letters"),
        ("ht.einsum('...i...', x)", "at most one"),
        ("ht.einsum('ii', x)", "does not match"),
        ("ht.einsum('ij,ji', x, x)", "does not match"),
        ("ht.einsum('ij->k', x)", "must come once"),
        ("ht.einsum('ij->ii', x)", "must come once"),
        ("ht.einsum('...j->j', x)", "needs a '...'"),
        ("x.T.view('u1')", "contiguous last axis"),
        ("x[0, 0].view('u1')", "contiguous last axis"),
        ("x[:, 1:3].view('f8')", "not whole elements"),
        ("ht.from_dlpack(np.ones(3, 'f4')[1:]).view('f8')", "not aligned"),
        ("ht.pad(x, -1)", "cannot be -1 wide"),
        ("ht.pad(x, 2**50)", "too big"),
        ("ht.pad(x, (1, 2, 3))", "a number, a pair"),
        ("ht.pad(x, 1, 'mean')", "is unknown"),
        ("ht.pad(x[:0], 1, 'edge')", "is empty"),
        ("ht.quantile(x, 50)", "from 0 to 1"),
        ("ht.quantile(x, ht.nan)", "from 0 to 1"),
        ("ht.nanargmax(x * ht.nan)", "All-NaN"),
        ("ht.gradient(x[:1])", "at least 2"),
        ("ht.gradient(x, [1, 2], axis=0)", "coordinates of shape"),
        ("ht.lib.stride_tricks.sliding_window_view(x, 5, 0)", "does not fit"),
        ("ht.lib.stride_tricks.sliding_window_view(x, 2)", "one length for each"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        eval(call, {"ht": ht, "np": np, "x": ht.asarray(DATA["x"], device="host")})
