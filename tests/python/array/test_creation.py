"""The creation functions, and the array object."""

import array
import operator

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
from support import DTYPES, assert_matches, check_property, dtypes_on, shapes, twins

pytestmark = pytest.mark.sampled


def test_numpy_data_makes_the_round_trip(queue, usm_types):
    def body(draw):
        dtype = draw(st.sampled_from(dtypes_on(queue.sycl_device)))
        host = draw(twins(queue, dtype, draw(shapes()))).host
        usm_type, order = draw(st.sampled_from(usm_types)), draw(st.sampled_from("KCFA"))
        x = ht.asarray(host, sycl_queue=queue, usm_type=usm_type, order=order)
        assert (x.usm_type, x.sycl_queue) == (usm_type, queue)
        assert order not in "CF" or x.flags[order]
        assert_matches(x, host)

    check_property(queue.sycl_device, body, weight=2)


@pytest.mark.parametrize(
    "data",
    [
        True, 7, 2**63, 1.5, 1j, np.float16(2), [], [[], []], [1, 2.5], ((1, 2), range(2)),
        array.array("h", [1, -2]), bytearray(b"ab"), np.arange(3, dtype=">i4"),
        np.zeros(3, "u1,f8")["f1"], np.zeros(3, "f4,c8")["f1"], np.broadcast_to(1.0, (2, 3)),
    ],
    ids=repr,
)  # fmt: skip
def test_asarray_takes_host_data(data):
    expected = np.asarray(data)
    assert_matches(
        ht.asarray(data, device="host"), expected.astype(expected.dtype.newbyteorder("="))
    )


def test_python_numbers_are_read_as_the_type_asked_for():
    assert_matches(ht.asarray([2**64 - 1, 1], dtype="u8", device="host"), np.uint64([2**64 - 1, 1]))
    assert_matches(ht.asarray([2**70], dtype="f4", device="host"), np.float32([2**70]))


@pytest.mark.never_sampled
def test_foreign_byte_order(on):
    assert float(ht.max(on(np.array([0, 1], ">f8")))) == 1.0


def test_asarray_copies_only_when_it_must(queue):
    x = ht.ones((2, 3), dtype="f4", sycl_queue=queue)
    assert ht.asarray(x) is x
    assert ht.astype(x, "f4", copy=False) is x
    for copy in (
        ht.asarray(x, copy=True),
        ht.asarray(x, order="F"),
        ht.astype(x, "f4"),
        ht.copy(x),
    ):
        assert_matches(copy, np.ones((2, 3), "f4"))
        assert copy._pointer != x._pointer


def test_filled_arrays(queue):
    def body(draw):
        dtype, shape = draw(st.sampled_from(dtypes_on(queue.sycl_device))), draw(shapes())
        name, *value = draw(st.sampled_from([("zeros",), ("ones",), ("full", 3)]))
        order = draw(st.sampled_from("CF"))
        x = getattr(ht, name)(shape, *value, dtype=dtype, order=order, sycl_queue=queue)
        like = getattr(ht, f"{name}_like")(ht.empty_like(x), *value)
        for made in (x, like):
            assert_matches(made, getattr(np, name)(shape, *value, dtype=dtype))
            assert made.flags[order]
            assert made.sycl_queue is queue

    check_property(queue.sycl_device, body)


@pytest.mark.parametrize(
    "value", [True, 2, 2.5, 1j, np.int8(3), [1, 2, 3], np.float32([1, 2, 3])], ids=repr
)
def test_full_takes_its_type_from_the_value(value):
    assert_matches(ht.full((2, 3), value, device="host"), np.full((2, 3), value))


@pytest.mark.parametrize(
    ("arguments", "dtype"),
    [
        ((70_001,), None), ((5, -5, -3), None), ((3, 1), None), ((2**62, 2**62 + 3), None),
        ((255, 0, -5), "u1"), ((2**64 - 3, 2**64), "u8"), ((-2.5, 200, 100), "i4"),
        ((0, 1, 0.1), "f4"), ((1, 1.3, 0.1), "f4"), ((4,), "c8"), ((2,), "?"),
    ],
)  # fmt: skip
def test_arange(arguments, dtype, queue):
    expected = (
        np.array(range(*arguments), dtype) if dtype == "u8" else np.arange(*arguments, dtype=dtype)
    )
    assert_matches(ht.arange(*arguments, dtype=dtype, sycl_queue=queue), expected, ulps=2)


@pytest.mark.parametrize(
    ("start", "stop", "count", "dtype"),
    [(0, 1, 1001, "f4"), (2, -3, 1, "f4"), (0, 1, 0, "f4"), (1j, 2, 5, "c8"), (-4.5, 9, 10, "i4")],
)
@pytest.mark.parametrize("endpoint", [True, False])
def test_linspace(start, stop, count, dtype, endpoint, queue):
    actual = ht.linspace(start, stop, count, endpoint=endpoint, dtype=dtype, sycl_queue=queue)
    assert_matches(actual, np.linspace(start, stop, count, endpoint, dtype=dtype), ulps=2)


@pytest.mark.parametrize("k", [-2, 0, 1, 2**40])
def test_diagonals(k, queue):
    assert_matches(ht.eye(37, 50, k=k, dtype="f4", sycl_queue=queue), np.eye(37, 50, k, "f4"))
    host = np.arange(2 * 37 * 50, dtype=np.int32).reshape(2, 50, 37).mT
    x = ht.asarray(host, sycl_queue=queue)
    assert_matches(ht.tril(x, k=k), np.tril(host, min(k, 99)))
    assert_matches(ht.triu(x, k=k), np.triu(host, min(k, 99)))


@pytest.mark.parametrize("indexing", ["xy", "ij"])
def test_meshgrid(indexing, queue):
    hosts = [np.arange(count, dtype=np.int32) for count in (2, 3, 4)]
    grids = ht.meshgrid(*(ht.asarray(host, sycl_queue=queue) for host in hosts), indexing=indexing)
    for grid, expected in zip(grids, np.meshgrid(*hosts, indexing=indexing), strict=True):
        assert_matches(grid, expected)


def test_constructor_makes_arrays_and_views(queue):
    x = ht.usm_ndarray((2, 3), "i2", strides=(-4, 1), buffer_ctor_kwargs={"queue": queue})
    x[...] = [[1, 2, 3], [4, 5, 6]]
    assert (x.strides, x._element_offset, x.sycl_queue) == ((-4, 1), 4, queue)
    assert_matches(ht.usm_ndarray(2, buffer=x, offset=1), np.int16([5, 6]))


def test_attributes():
    x = ht.zeros((2, 3, 4), dtype=ht.int16, device="host")[:, 1:]
    assert (x.shape, x.strides, x.ndim, x.size, x.itemsize, x.nbytes) == (
        (2, 2, 4),
        (12, 4, 1),
        3,
        16,
        2,
        32,
    )
    assert (len(x), x.flags.forc, x[0].flags["C"], x[0].T.flags.fnc) == (2, False, True, True)
    assert x.dtype is ht.int16
    assert [getattr(ht, dtype.name) for dtype in DTYPES] == DTYPES


def test_one_element_converts_to_python(queue):
    for dtype in dtypes_on(queue.sycl_device):
        x = ht.asarray([[0], [1]], dtype=dtype, sycl_queue=queue)
        assert (bool(x[0]), complex(x[1])) == (False, 1)
    assert int(ht.asarray(2**64 - 1, sycl_queue=queue)) == 2**64 - 1
    assert float(ht.asarray([-1.5], sycl_queue=queue)) == -1.5


def test_text(queue):
    assert (
        repr(ht.asarray([1, 2], dtype="i4", sycl_queue=queue)) == "usm_ndarray([1, 2], dtype=int32)"
    )
    host = np.arange(6000, dtype=np.int32).reshape(2, 30, 100)[:, ::-1]
    assert str(ht.asarray(host, sycl_queue=queue)) == str(host)


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: ht.zeros(-1), ValueError, "negative"),
        (lambda: ht.zeros((1,) * 65), ValueError, "at most 64 axes"),
        (lambda: ht.zeros(2**70), ValueError, "cannot fit"),
        (lambda: ht.zeros(1.5), TypeError, "shape must be an integer"),
        (lambda: ht.zeros(1, dtype=">f4"), TypeError, "native byte order"),
        (lambda: ht.zeros(1, usm_type="managed"), ValueError, "'device', 'shared' or 'host'"),
        (lambda: ht.zeros(1, order="K"), ValueError, "order"),
        (lambda: ht.zeros(1, device=0), TypeError, "filter string"),
        (lambda: ht.zeros(2**50), MemoryError, "max_mem_alloc_size"),
        (lambda: ht.full(1, 256, dtype="u1"), OverflowError, "256 is out of bounds for uint8"),
        (lambda: ht.arange(0, 1, 0), ValueError, "zero"),
        (lambda: ht.arange(np.inf), ValueError, "no usable length"),
        (lambda: ht.arange(300, dtype="u1"), OverflowError, "299"),
        (lambda: ht.asarray([[1], 2]), ValueError, "inhomogeneous"),
        (lambda: ht.asarray(["a"]), TypeError, "holds numbers"),
        (lambda: ht.asarray(None), TypeError, "holds numbers"),
        (lambda: ht.asarray(2**64), OverflowError, "too large"),
        (lambda: ht.asarray(np.ma.array([1], mask=[1])), TypeError, "mask"),
        (lambda: ht.asarray([1], copy=False), ValueError, "copy=False"),
        (lambda: ht.asarray(ht.ones(1), dtype="i4", copy=False), ValueError, "type must change"),
        (lambda: ht.astype(ht.ones(1), "i4", casting="safe"), TypeError, "does not convert"),
        (lambda: ht.reshape(ht.ones(6), (4, -1)), ValueError, "cannot reshape"),
        (lambda: ht.usm_ndarray(4, "i8", buffer=ht.ones(3)), ValueError, "does not fit"),
        (lambda: ht.usm_ndarray(2, strides=(-1,), buffer=ht.ones(3)), ValueError, "does not fit"),
        (lambda: ht.usm_ndarray(3, strides=(2**62,)), ValueError, "too big"),
        (lambda: float(ht.ones(2)), ValueError, "one element"),
        (lambda: operator.index(ht.ones(())), IndexError, "integer"),
        (lambda: list(ht.ones(())), TypeError, "no axes"),
    ],
)
def test_bad_arguments(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


def test_asarray_of_lists_that_hold_arrays(queue):
    row = ht.arange(3, dtype="i2", sycl_queue=queue)
    x = ht.asarray([[row, np.int8([4, 5, 6])], (row[::-1], [row[1], row[0], np.int8(9)])])
    assert x.sycl_queue == queue
    assert_matches(x, np.int16([[[0, 1, 2], [4, 5, 6]], [[2, 1, 0], [1, 0, 9]]]))
    elsewhere = ht.ones(3, dtype="i2", sycl_queue=hetra.SyclQueue("host"))
    assert_matches(
        ht.asarray([row, elsewhere], dtype="f4", device=queue), np.float32([[0, 1, 2], [1, 1, 1]])
    )
    endless = [row]
    endless.append(endless)
    for bad, error, message in (
        ([row, elsewhere], ValueError, "several queues"),
        ([row, [1, 2]], ValueError, "ragged"),
        ([[1, 2], [3]], ValueError, "inhomogeneous"),
        ([row, ["a"] * 3], TypeError, "holds <U1"),
        ([np.ma.masked_less([1, 2], 2)], TypeError, "mask"),
        (endless, ValueError, "nested too deeply"),
    ):
        with pytest.raises(error, match=message):
            ht.asarray(bad)


def test_a_large_array_goes_there_and_back(queue):
    host = np.arange(9_000_001, dtype="i4")
    x = ht.asarray(host, sycl_queue=queue)
    assert ht.all(x == ht.arange(host.size, sycl_queue=queue))
    assert_matches(x, host)
