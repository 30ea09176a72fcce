"""Views and assignment."""

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices

import hetra
import hetra.tensor as ht
from support import assert_matches, broadcastable, check_property, dtypes_on, shapes, twins

pytestmark = pytest.mark.sampled


def draw_twin(draw, queue, shape=None):
    dtype = draw(st.sampled_from(dtypes_on(queue.sycl_device)))
    return draw(twins(queue, dtype, draw(shapes()) if shape is None else shape))


def test_basic_index_gives_numpys_view(queue):
    def body(draw):
        x = draw_twin(draw, queue)
        key = draw(basic_indices(x.host.shape, allow_newaxis=True))
        assert_matches(x.array[key], x.host[key])

    check_property(queue.sycl_device, body, weight=2)


def test_assignment_matches_numpy(queue):
    def body(draw):
        x = draw_twin(draw, queue)
        key = draw(basic_indices(x.host.shape, allow_newaxis=True))
        y = draw(twins(queue, x.host.dtype, draw(broadcastable(np.shape(x.host[key])))))
        value, host_value = draw(st.sampled_from([(y.array, y.host), (y.host, y.host), (1, 1)]))
        x.array[key] = value
        x.host[key] = host_value
        x.assert_buffers_match()

    check_property(queue.sycl_device, body, weight=2)


@pytest.mark.parametrize(
    ("target", "source"),
    [
        (np.s_[1:], np.s_[:-1]),
        (np.s_[:-1], np.s_[1:]),
        (np.s_[:], np.s_[::-1]),
        (np.s_[::2], np.s_[:50_000]),
    ],
)
def test_assignment_from_an_overlapping_view(target, source, queue):
    host = np.arange(100_000, dtype=np.int32)
    x = ht.asarray(host, sycl_queue=queue)
    x[target] = x[source]
    host[target] = host[source].copy()
    assert_matches(x, host)


def test_reshape_is_a_view_exactly_when_numpys_is():
    queue = hetra.get_device_cached_queue("host")

    def body(draw):
        factors = draw(st.lists(st.sampled_from([1, 2, 3, 4]), min_size=1, max_size=6))

        def regroup():
            cuts = sorted(draw(st.lists(st.integers(0, len(factors)), max_size=3)))
            return tuple(int(np.prod(group)) for group in np.split(factors, cuts))

        x, shape, order = draw_twin(draw, queue, regroup()), regroup(), draw(st.sampled_from("CF"))
        actual, expected = (
            ht.reshape(x.array, shape, order=order),
            x.host.reshape(shape, order=order),
        )
        assert_matches(actual, expected)
        assert (actual._pointer == x.array._pointer) == np.may_share_memory(expected, x.host)

    check_property(queue.sycl_device, body, weight=3)


def test_parts_and_transposes_are_views(queue):
    host = np.arange(6, dtype=np.complex64).reshape(2, 3)
    x = ht.asarray(host, sycl_queue=queue)
    x.T.imag[1:] = 7
    host.T.imag[1:] = 7
    assert_matches(x, host)
    assert_matches(x.mT.real, host.T.real)
    assert_matches(x.real.imag, np.zeros((2, 3), np.float32))


@pytest.mark.never_sampled
def test_negative_strides(on):
    host = np.arange(120).reshape(10, 12)
    assert list(ht.asnumpy(on(host)[::2, ::-2])[0]) == [11, 9, 7, 5, 3, 1]
    assert_matches(on(host[::2, ::-2]), host[::2, ::-2])


def test_many_axes(queue):
    host = np.arange(2**14, dtype=np.int32).reshape((2,) * 14)
    axes = tuple(int(axis) for axis in np.random.default_rng(0).permutation(14))
    x = ht.asarray(host, sycl_queue=queue)
    assert_matches(x + ht.permute_dims(x, axes), host + host.transpose(axes))
    assert_matches(ht.max(x, axis=axes[:7]), host.max(axis=axes[:7]))


def test_slices_take_any_integers():
    x = ht.arange(5, device="host")
    assert_matches(x[-(2**100) : 2**100 : 2**100], [0])
    assert_matches(x[:: -(2**63)], [4])
    assert_matches(x[np.int8(1) : x[3]], [1, 2])
    assert [int(item) for item in x] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("key", "error", "message"),
    [
        (2, IndexError, "index 2 is out of bounds for axis 0 with size 2"),
        ((0, -4), IndexError, "axis 1"),
        (2**80, IndexError, "out of bounds"),
        ((0, 0, 0), IndexError, "too many"),
        ((..., ...), IndexError, "one ellipsis"),
        (1.0, IndexError, "not float"),
        ("a", IndexError, "not str"),
        ((None,) * 63, IndexError, "the most is 64"),
        (slice(None, None, 0), ValueError, "zero"),
        (slice("a", None), TypeError, "integer"),
    ],
)
def test_bad_index(key, error, message):
    x = ht.zeros((2, 3), device="host")
    with pytest.raises(error, match=message):
        x[key]
    with pytest.raises(error, match=message):
        x[key] = 1
    assert not ht.any(x)


@pytest.mark.parametrize(
    ("value", "error"),
    [
        ([1, 2], ValueError),
        (300, OverflowError),
        ([1, 2, 300], OverflowError),
        (np.nan, OverflowError),
        ("a", TypeError),
    ],
)
def test_bad_value_writes_nothing(value, error, queue):
    x = ht.zeros((2, 3), dtype="u1", sycl_queue=queue)
    with pytest.raises(error):
        x[...] = value
    assert_matches(x, np.zeros((2, 3), "u1"))


def test_read_only_passes_to_views():
    x = ht.zeros(4, device="host")
    x.flags.writable = False
    for view in (x, x[1:], ht.reshape(x, (2, 2)), x.to_device(hetra.SyclQueue("host"))):
        with pytest.raises(ValueError, match="read-only"):
            view[...] = 1
    assert ht.copy(x).flags["W"]
