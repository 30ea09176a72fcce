"""The quantiles of a long vector, which a device finds from a sample."""

import numpy
import pytest
from agreement import check_call

import hetra.numpy as hnp
import hetra.tensor as ht
from hetra.numpy._statistics import bracketing

LENGTH = 73_001
NORMAL = numpy.random.default_rng(0).normal(size=LENGTH).astype("f4")
VECTORS = {
    "normal": NORMAL,
    "ties": NORMAL.round(),
    "gaps": numpy.where(NORMAL > 1, numpy.nan, NORMAL),
    # The sample meets only the large elements.
    "periodic": numpy.where(numpy.arange(LENGTH) % 9 == 0, NORMAL + 100, NORMAL),
}


@pytest.fixture(autouse=True)
def _short_vectors_count_as_long(monkeypatch):
    monkeypatch.setattr(bracketing, "_LEAST_LENGTH", LENGTH)


@pytest.mark.parametrize("name", VECTORS)
def test_quantiles_agree_with_numpy(name, quick_queue):
    def call(np, x):
        lower = np.nanquantile(x, [0.1, 0.5, 0.51], method="lower")
        return np.median(x), np.nanmedian(x), np.percentile(x, 90), np.quantile(x, 1), lower

    check_call(call, {"x": VECTORS[name]}, quick_queue, atol=1e-4)


def test_few_elements_are_sorted_unless_the_sample_misleads(quick_queue):
    def found(name):
        return bracketing.bracket(hnp.asarray(VECTORS[name], device=quick_queue), middle)

    middle = numpy.array([[LENGTH // 2]])
    assert found("periodic") is None
    if quick_queue.sycl_device.has_aspect_host:
        assert found("normal") is None
    else:
        assert len(found("normal").elements) < LENGTH // 10


def test_a_fused_function_may_take_a_median(quick_queue):
    median = ht.fuse(lambda x: hnp.median(x * 2, keepdims=True))
    assert median(hnp.asarray(NORMAL, device=quick_queue)).item() == numpy.median(NORMAL * 2)
