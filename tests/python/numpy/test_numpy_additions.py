"""The functions of NumPy's that hetra adds to the standard."""

import warnings

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
from calls import source_of
from support import (
    any_twin,
    assert_matches,
    axes_of,
    axis_of,
    check_property,
    is_close,
    twins,
)

pytestmark = pytest.mark.sampled

MATRIX = np.random.default_rng(0).normal(size=(3, 4)).astype("f4")
WITH_GAPS = np.float32([[8, 3, np.nan, 1], [2, -1, 5, np.nan], [0, np.nan, 4, 4]])
INTEGERS = np.int64([2, 0, 1, 2])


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
    for host in (MATRIX, WITH_GAPS, INTEGERS):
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
        (lambda x: ht.einsum("ij,jk", x), "not for 1 operands"),
        (lambda x: ht.einsum(""), "not for 0 operands"),
        (lambda x: ht.einsum("i", x), "do not suit"),
        (lambda x: ht.einsum("i1", x), "must be letters"),
        (lambda x: ht.einsum("...i...", x), "at most one"),
        (lambda x: ht.einsum("ii", x), "does not match"),
        (lambda x: ht.einsum("ij,ji", x, x), "does not match"),
        (lambda x: ht.einsum("ij->k", x), "must come once"),
        (lambda x: ht.einsum("ij->ii", x), "must come once"),
        (lambda x: ht.einsum("...j->j", x), "needs a '...'"),
        (lambda x: x.T.view("u1"), "contiguous last axis"),
        (lambda x: x[0, 0].view("u1"), "contiguous last axis"),
        (lambda x: x[:, 1:3].view("f8"), "not whole elements"),
        (lambda x: ht.from_dlpack(np.ones(3, "f4")[1:]).view("f8"), "not aligned"),
        (lambda x: ht.pad(x, -1), "cannot be -1 wide"),
        (lambda x: ht.pad(x, 2**50), "too big"),
        (lambda x: ht.pad(x, (1, 2, 3)), "a number, a pair"),
        (lambda x: ht.pad(x, 1, "mean"), "is unknown"),
        (lambda x: ht.pad(x[:0], 1, "edge"), "is empty"),
        (lambda x: ht.quantile(x, 50), "from 0 to 1"),
        (lambda x: ht.quantile(x, ht.nan), "from 0 to 1"),
        (lambda x: ht.nanargmax(x * ht.nan), "All-NaN"),
        (lambda x: ht.gradient(x[:1]), "at least 2"),
        (lambda x: ht.gradient(x, [1, 2], axis=0), "coordinates of shape"),
        (lambda x: ht.lib.stride_tricks.sliding_window_view(x, 5, 0), "does not fit"),
        (lambda x: ht.lib.stride_tricks.sliding_window_view(x, 2), "one length for each"),
    ],
    ids=source_of,
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call(ht.asarray(MATRIX, device="host"))
