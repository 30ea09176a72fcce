"""NumPy's own functions and ufuncs, called on hetra's arrays."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from calls import call_with, cases_of, source_of
from hetra.numpy._ufuncs.ufunc import UFUNCS
from support import (
    assert_matches,
)

RNG = np.random.default_rng(0)
SQUARE = RNG.normal(size=(4, 4)).astype("f4")
DATA = {
    "x": RNG.normal(size=(3, 4)).astype("f4"),
    "v": np.float32([0.5, 0.25, 2, 0.25]),
    "n": np.float32([[1, np.nan, 3, 8], [np.nan, 5, -1, 2], [4, 4, np.nan, 0]]),
    "i": np.int64([2, 0, 1, 2]),
    "s": SQUARE @ SQUARE.T + np.eye(4, dtype="f4"),
}

# Each runs on the arrays of DATA that it names, as NumPy's and as hetra's.
CALLS = [
    lambda x, v: np.add(x, v),
    lambda x: np.float32(2) * x,
    lambda x: np.float64(2) < x,
    lambda i: np.power(2, i),
    lambda x, v: np.arctan2(x, v),
    lambda x: np.rint(x),
    lambda i: np.multiply(i, 2, dtype="f4"),
    lambda n, v: np.fmax(n, v),
    lambda n: np.fmin(2, n),
    lambda x: np.deg2rad(x),
    lambda x, v: np.matmul(x, v),
    lambda x: np.add.reduce(x),
    lambda x: np.maximum.reduce(x, axis=1, keepdims=True),
    lambda x: np.multiply.accumulate(x, 1),
    lambda x: np.add(x, x, out=np.empty_like(x)),
    lambda i: np.add.reduce(i, dtype="f4"),
    lambda x: np.logical_or.reduce(x > 0),
    lambda x: np.sum(x, 1, None, None, True),
    lambda x: np.prod(a=x, axis=0),
    lambda i: np.mean(i, dtype="f4"),
    lambda x: np.std(x, ddof=1),
    lambda x: np.var(x, 0, correction=1),
    lambda x: np.max(x, 0),
    lambda x: np.min(x),
    lambda x: np.amax(x),
    lambda x: np.amin(x),
    lambda i: np.all(i),
    lambda i: np.any(i),
    lambda x: np.argmax(x, 1),
    lambda x: np.argmin(x),
    lambda x: np.count_nonzero(x, 0),
    lambda x: np.median(x, 1),
    lambda x: np.quantile(x, 0.25, 0),
    lambda x: np.cumsum(x),
    lambda x: np.cumprod(x, 1),
    lambda v: np.cumulative_sum(v),
    lambda v: np.cumulative_prod(v),
    lambda x: np.diff(x, 2, 1),
    lambda n: np.nansum(n, 0),
    lambda n: np.nanprod(n),
    lambda n: np.nanmin(n, 1),
    lambda n: np.nanmax(n),
    lambda n: np.nanmean(n, 0),
    lambda n: np.nanvar(n, 1),
    lambda n: np.nanstd(n, ddof=1),
    lambda n: np.nanargmin(n, 0),
    lambda n: np.nanargmax(n),
    lambda n: np.nancumsum(n, 1),
    lambda n: np.nancumprod(n),
    lambda n: np.nanmedian(n, 1),
    lambda n: np.nanquantile(n, 0.5),
    lambda x: np.gradient(x, 2.0, axis=1),
    lambda x: np.gradient(x),
    lambda x: np.reshape(x, (2, 6)),
    lambda x: np.ravel(x),
    lambda x: np.transpose(x),
    lambda x: np.matrix_transpose(x),
    lambda x: np.squeeze(x[:1]),
    lambda x: np.expand_dims(x, 1),
    lambda x: np.moveaxis(x, 0, 1),
    lambda x: np.swapaxes(x, 0, 1),
    lambda x: np.flip(x, 0),
    lambda x: np.roll(x, 1, 1),
    lambda v: np.broadcast_to(v, (2, 4)),
    lambda x, v: np.broadcast_arrays(x, v),
    lambda v: np.meshgrid(v, v),
    lambda v: np.tile(v, 2),
    lambda x: np.repeat(x, 2, 0),
    lambda x: np.pad(x, 1, "edge"),
    lambda x: np.pad(x, (0, 2), constant_values=7),
    lambda x: np.unstack(x),
    lambda x: np.concatenate([x, x], 1),
    lambda v: np.stack([v, v], 1),
    lambda x, v: np.vstack([x, v]),
    lambda v: np.hstack([v, v[0]]),
    lambda x: np.tril(x),
    lambda x: np.triu(x, 1),
    lambda x: np.diagonal(x, 1),
    lambda x: np.trace(x),
    lambda x: np.astype(x, "i4"),
    lambda x: np.copy(x),
    lambda x: np.lib.stride_tricks.sliding_window_view(x, 2, 1),
    lambda x: np.take(x, [2, 0], 1),
    lambda x, i: np.take(x, i),
    lambda x, i: np.take_along_axis(x, i[None], 0),
    lambda x: np.where(x > 0, x, 0),
    lambda i: np.where(i),
    lambda i: np.nonzero(i),
    lambda x: np.extract(x > 0, x),
    lambda x: np.clip(x, -0.5, 0.5),
    lambda x: np.clip(x, max=0),
    lambda x: np.round(x, 1),
    lambda i: np.around(i * 7, -1),
    lambda x: np.sort(x, None),
    lambda x: np.argsort(x, 0),
    lambda v: np.searchsorted(np.sort(v), v),
    lambda i: np.isin(i, i[:1]),
    lambda i: np.unique(i),
    lambda i: np.unique(i, return_counts=True),
    lambda i: np.unique_all(i),
    lambda i: np.unique_counts(i),
    lambda i: np.unique_inverse(i),
    lambda i: np.unique_values(i[:1]),
    lambda x: np.real(x),
    lambda x: np.imag(x),
    lambda x: np.angle(x + 1j),
    lambda n: np.isclose(n, n + 1e-6),
    lambda x: np.allclose(x, x + 1),
    lambda n: np.array_equal(n, n, equal_nan=True),
    lambda x, v: np.array_equal(x, v),
    lambda x: np.shape(x),
    lambda x: np.ndim(x),
    lambda x: np.size(x, 1),
    lambda x: np.result_type(x, 1j),
    lambda x: np.can_cast(x, "i4"),
    lambda x: np.iscomplexobj(x),
    lambda x: np.isrealobj(x),
    lambda x: np.zeros_like(x, "i4", shape=2),
    lambda x: np.ones_like(x),
    lambda i: np.full_like(i, 7),
    lambda x: np.asarray([1], "f4", like=x),
    lambda v, x: np.asanyarray(v, like=x),
    lambda x: np.arange(3, like=x),
    lambda v, x: np.array(v, ndmin=2, like=x),
    lambda x: np.zeros(2, "i4", like=x),
    lambda x: np.ones(2, dtype="f4", like=x),
    lambda x: np.full(2, 7, like=x),
    lambda x: np.empty(0, "f4", like=x),
    lambda x, v: np.dot(x, v),
    lambda x, v: np.dot(x, v[0]),
    lambda x, v: np.outer(x, v),
    lambda x: np.tensordot(x, x, (0, 0)),
    lambda x, v: np.einsum("ij,j", x, v, optimize=True),
    lambda v, x: np.cross(v[:3], x[:, 0]),
    lambda x: np.linalg.norm(x),
    lambda x: np.linalg.norm(x, 1),
    lambda x: np.linalg.norm(x, np.inf, 1, True),
    lambda s: np.linalg.cholesky(s),
    lambda s: np.linalg.det(s),
    lambda s: np.linalg.slogdet(s),
    lambda s: np.linalg.inv(s),
    lambda s: np.linalg.pinv(s),
    lambda s, v: np.linalg.solve(s, v),
    lambda s: np.linalg.eigh(s)[0],
    lambda s: np.linalg.eigvalsh(s),
    lambda x: np.linalg.svd(x)[1],
    lambda x: np.linalg.svdvals(x),
    lambda s: abs(np.linalg.eig(s)[0]).max(),
    lambda s: abs(np.linalg.eigvals(s)).max(),
    lambda s: abs(np.linalg.qr(s)[1]),
    lambda s: np.linalg.matrix_rank(s[None]),
    lambda s: np.linalg.matrix_power(s, 2),
    lambda x: np.linalg.matrix_norm(x),
    lambda x: np.linalg.vector_norm(x, axis=0),
    lambda x, s: np.linalg.matmul(x, s),
    lambda v: np.linalg.outer(v, v),
    lambda s: np.linalg.trace(s),
    lambda s: np.linalg.diagonal(s),
    lambda v: np.linalg.cross(v[:3], v[1:]),
    lambda x: np.fft.ifft(np.fft.fft(x, 3, 0)),
    lambda x: np.fft.irfft(np.fft.rfft(x)),
    lambda x: np.fft.ifftn(np.fft.fftn(x)),
    lambda x: np.fft.irfftn(np.fft.rfftn(x)),
    lambda v: np.fft.hfft(np.fft.ihfft(v)),
    lambda x: np.fft.fftshift(x),
    lambda x: np.fft.ifftshift(x, 0),
    lambda x: x.transpose(1, 0),
    lambda x: x.transpose(),
    lambda x: x.ravel(),
    lambda x: x[None].squeeze(0),
    lambda x: x.std(0, ddof=1),
    lambda x: x.var(),
    lambda x: x.conj(),
    lambda x: x.prod(1),
    lambda x: x.argmax(),
    lambda x: x.argmin(0),
    lambda i: i.all(),
    lambda i: i.any(),
    lambda x: x.clip(0, 1),
    lambda x: x.cumsum(0),
    lambda x, v: x.dot(v),
    lambda v: np.atleast_1d(v[0]),
    lambda v, x: np.atleast_2d(v, x),
    lambda x: x.swapaxes(0, 1),
    lambda v, i: f"{v[0]:.2f} {i[0]} {i}",
    lambda v, x: np.convolve(v, x[0, :2]),
    lambda v: np.convolve(v[:3] + 1j, v, "same"),
    lambda i: np.convolve(i, i[:2], "same"),
    lambda i: np.convolve(i, i[1:], "valid"),
    lambda x: x.view("c8"),
    lambda x: x[::-1, 1:].view("u1"),
    lambda x: x.T.view("i4"),
    lambda x: x.view(),
    lambda x: x.round(1),
    lambda x: x.argsort(),
    lambda v: np.diag(v, -1),
    lambda x: np.diag(x),
    lambda x: np.partition(x, 2)[:, 2],
    lambda x: np.may_share_memory(x, x[1]),
    lambda x: np.may_share_memory(x[0], x[1]),
    lambda x: np.may_share_memory(x, np.ones(2)),
    lambda x: np.argpartition(x, 1, 0)[1],
    lambda i: np.unravel_index(i * 5, (3, 4)),
    lambda i: np.ravel_multi_index((i, i), (3, 4)),
    lambda x: np.histogram(x, np.float32([-9, 0, 9])),
    lambda s, v: np.linalg.lstsq(s, v)[0],
    lambda i: np.gcd(i, 4),
    lambda x: np.subtract.reduce(x),
    lambda x: np.add(x, x, where=x > 0, out=np.zeros_like(x)),
    lambda x: np.sum(x, initial=1),
    lambda n: np.unique(n),
]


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


def on_device(queue):
    return lambda name: ht.asarray(DATA[name], device=queue)


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_numpys_functions_run_on_the_device(call, quick_queue):
    assert_agrees(call_with(call, on_device(quick_queue)), call_with(call, DATA.get), quick_queue)


@pytest.mark.parametrize(
    "ufunc",
    sorted((one for one in UFUNCS if isinstance(one, np.ufunc) and one.signature is None), key=str),
    ids=lambda ufunc: ufunc.__name__,
)
def test_each_ufunc_is_the_function_of_its_meaning(ufunc):
    host = DATA["v"] if "f" * ufunc.nin in (t[: ufunc.nin] for t in ufunc.types) else DATA["i"]
    result = ufunc(*[ht.asarray(host, device="host")] * ufunc.nin)
    expected = ufunc(*[host] * ufunc.nin)
    for pair in zip(result, expected, strict=True) if ufunc.nout > 1 else [(result, expected)]:
        assert_matches(*pair, ulps=4)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: np.array2string(x),
        lambda x: np.sum(x, dtype=np.longdouble),
        lambda x: np.savetxt("never.txt", x),
        lambda x: np.frompyfunc(abs, 1, 1)(x),
    ],
    ids=source_of,
)
def test_what_needs_a_copy_on_the_host_is_refused(call):
    with pytest.raises(TypeError, match=r"hetra has no .*asnumpy"):
        call_with(call, on_device("host"))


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
