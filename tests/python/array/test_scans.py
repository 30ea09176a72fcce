"""Scans, differences, and the reductions that NumPy spells otherwise."""

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra.tensor as ht
from support import any_twin, assert_matches, axes_of, axis_of, check_property, is_close

pytestmark = pytest.mark.sampled


@pytest.mark.parametrize("name", ["cumulative_sum", "cumulative_prod"])
def test_integer_scan_matches_numpy(name, queue):
    def body(draw):
        x = draw(any_twin(queue, "biu", min_rank=1, max_size=400_000))
        keywords = {
            "axis": draw(axis_of(x.host.ndim)),
            "include_initial": draw(st.booleans()),
            "dtype": draw(st.sampled_from([None, "i4", "u1"])),
        }
        assert_matches(
            getattr(ht, name)(x.array, **keywords), getattr(np, name)(x.host, **keywords)
        )

    check_property(queue.sycl_device, body)


def test_floating_scan_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, "fc", min_rank=1, special=False))
        axis, wide = draw(axis_of(x.host.ndim)), x.host.astype(np.result_type(x.host, "g"))
        error = 16 * np.finfo(x.host.dtype).eps * np.cumsum(np.abs(wide), axis)
        expected = np.cumsum(wide, axis).astype(x.host.dtype)
        assert_matches(ht.cumulative_sum(x.array, axis=axis), expected, atol=error)

    check_property(queue.sycl_device, body)


@pytest.mark.parametrize(("shape", "axis"), [((10**6,), 0), ((10**6, 3), 0), ((3, 10**6), 1)])
def test_float32_running_sums_stay_accurate(shape, axis, queue):
    sums = ht.cumulative_sum(ht.full(shape, 0.1, dtype="f4", sycl_queue=queue), axis=axis)
    np.testing.assert_allclose(np.take(ht.asnumpy(sums), -1, axis), 100_000, rtol=2e-6)


def test_real_reduction_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, "f", min_rank=1, max_size=20_000, special=False))
        axes, axis, wide = (
            draw(axes_of(x.host.ndim)),
            draw(axis_of(x.host.ndim)),
            x.host.astype("g"),
        )
        for actual, expected in (
            (ht.logsumexp(x.array, axis=axes), np.logaddexp.reduce(wide, axes)),
            (ht.reduce_hypot(x.array, axis=axes), np.sqrt(np.sum(wide**2, axes))),
            (ht.cumulative_logsumexp(x.array, axis=axis), np.logaddexp.accumulate(wide, axis)),
        ):
            assert actual.dtype == x.host.dtype
            assert is_close(actual, expected)

    check_property(queue.sycl_device, body)


def test_count_nonzero_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue))
        axis = draw(axes_of(x.host.ndim))
        assert_matches(ht.count_nonzero(x.array, axis=axis), np.count_nonzero(x.host, axis))

    check_property(queue.sycl_device, body)


def test_diff_matches_numpy(queue):
    def body(draw):
        x = draw(any_twin(queue, min_rank=1, max_size=20_000))
        keywords = {"axis": draw(axis_of(x.host.ndim)), "n": draw(st.integers(1, 3))}
        ends = draw(st.sets(st.sampled_from(["prepend", "append"])))
        assert_matches(
            ht.diff(x.array, **keywords, **dict.fromkeys(ends, x.array)),
            np.diff(x.host, **keywords, **dict.fromkeys(ends, x.host)),
        )

    check_property(queue.sycl_device, body, weight=0.5)


def test_scan_into_its_own_input(queue):
    x = ht.arange(5000, sycl_queue=queue)
    assert ht.cumulative_sum(x[::-1], out=x) is x
    assert_matches(x, np.cumsum(np.arange(5000)[::-1]))
    with pytest.raises(ValueError, match="say which with axis"):
        ht.cumulative_sum(ht.reshape(x, (2, -1)))
