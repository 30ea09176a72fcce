"""NumPy answers small calls on the host, and a program cannot tell but by the clock."""

import contextlib
import sys

import numpy
import pytest

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from hetra.numpy._base import placement


@pytest.fixture(autouse=True)
def _delegating(monkeypatch):
    monkeypatch.delenv("HETRA_FALLBACK")
    hetra.set_default_device("host")


def is_delegated(function, *args, **kwargs):
    """Whether the call ran none of hetra's Python code."""
    files = set()
    sys.setprofile(lambda frame, event, argument: files.add(frame.f_globals.get("__name__", "")))
    try:
        function(*args, **kwargs)
    finally:
        sys.setprofile(None)
    return not any(name.startswith("hetra") for name in files)


def test_only_small_and_plain_calls_are_delegated():
    x = hnp.arange(9.0)
    assert is_delegated(hnp.median, x)
    assert is_delegated(hnp.interp, [0.5, 2], x, numpy.arange(9.0), left=-1)
    assert is_delegated(hnp.add.reduceat, x, [0, 4])
    assert is_delegated(hnp.linspace, 0, 1, 50)
    assert not is_delegated(hnp.median, hnp.arange(5000.0))
    assert not is_delegated(hnp.median, x.astype("f2"))
    assert not is_delegated(hnp.linspace, 0, 1, 5000)
    assert not is_delegated(hnp.linspace, 0, 1, numpy.int64(5000))
    assert not is_delegated(hnp.tile, x, (200, 200))
    assert not is_delegated(hnp.median, x.view(type("Subclass", (hnp.ndarray,), {})))


@pytest.mark.parametrize("watcher", ["policy", "profile", "fuse"])
def test_what_watches_the_work_sees_it(watcher, monkeypatch):
    def body(x):
        assert not is_delegated(hnp.median, x)
        return x + 1

    if watcher == "policy":
        monkeypatch.setenv("HETRA_FALLBACK", "error")
    with hetra.profile() if watcher == "profile" else contextlib.nullcontext():
        (ht.fuse(body) if watcher == "fuse" else body)(hnp.arange(9.0))


def test_results_go_where_the_data_is(queue):
    other = hetra.SyclQueue(queue.sycl_device)
    x = hnp.asarray(ht.arange(6, dtype="f4", usm_type="host", sycl_queue=other))
    for result in (*hnp.histogram(x), hnp.unique_counts(x).counts, hnp.eye(2, like=x)):
        assert type(result) is hnp.ndarray
        assert (result.sycl_queue, ht.asarray(result).usm_type) == (other, "host")
    assert hnp.linspace(0, 1, 3, device=other).sycl_queue == other
    assert placement.on_device(other, hnp.linspace, 0, 1, 3).sycl_queue == other


def test_arrays_of_two_queues_do_not_mix():
    x, y = hnp.ones(3), hnp.ones(3, device=hetra.SyclQueue("host"))
    with pytest.raises(hetra.utils.ExecutionPlacementError):
        hnp.append(x, y)


def test_pending_work_keeps_its_order():
    large = hnp.zeros(100_000)
    large += 2
    assert hnp.median(large[:9]) == 2
    before = large + 1
    hnp.add.at(large[:9], [0, 0], 5)
    assert (before[0], large[0]) == (3, 12)


@pytest.mark.parametrize("make", [hnp.array, numpy.array])
def test_an_out_that_is_the_input_is_written_once(make):
    x = make([1.0, 2, 3])
    assert hnp.nancumsum(x, None, None, x) is x
    assert hnp.nancumsum(x, out=x) is x
    assert x.tolist() == [1, 4, 10]


def test_a_view_stays_a_view():
    x = hnp.eye(3)
    hnp.einsum("ii->i", x)[...] = 7
    assert all(hnp.diff(given, 0) is given for given in (x, [1, 2]))
    assert x.trace() == 21


def test_a_read_only_array_is_not_written():
    x = hnp.zeros(3)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        hnp.add.at(x, [0], 1)
    assert not x.any()


def test_a_result_owns_its_elements_in_any_layout():
    source = numpy.arange(24.0).reshape(2, 3, 4)
    for call in (
        lambda np, x: np.nan_to_num(x.T),
        lambda np, x: np.nan_to_num(x.transpose(1, 0, 2)),
        lambda np, x: np.cross(x[..., :3], x[::-1, :, 1:], axisc=0),
        lambda np, x: np.extract(x < 0, x),
    ):
        ours = call(hnp, hnp.array(source))
        assert ours.base is None
        assert ours.flags.writeable
        assert ours.size == 0 or ours.strides == call(numpy, source).copy("K").strides
        numpy.testing.assert_array_equal(ours, call(numpy, source), strict=True)


def test_a_sort_is_still_stable():
    keys = numpy.arange(200.0) % 2
    assert hnp.argsort(hnp.array(keys)).tolist() == numpy.argsort(keys, stable=True).tolist()


def test_a_time_is_no_length():
    days = [numpy.timedelta64(n, "D") for n in (2, 1, 2)]
    assert hnp.unique(days).tolist() == numpy.unique(days).tolist()
