"""The array class of hetra.numpy: attributes, methods, operators, printing and subclasses."""

import copy
import operator
import pickle
import sys

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from calls import cases_of
from support import TEST_DATA

DATA = {
    "x": numpy.arange(12, dtype="f4").reshape(3, 4) - 3,
    "i": numpy.array([3, -1, 2, 0], "i4"),
    "u": numpy.array([0, 200, 7], "u1"),
    "z": numpy.array([1 + 2j, -3j], "c8"),
}


def assigned(x, name, value):
    setattr(x, name, value)
    return x


def subclassed(np, x, **methods):
    return x.view(type("Subclass", (np.ndarray,), methods))


def through_methods(np, x):
    def array_function(self, function, types, args, kwargs):
        return getattr(self, function.__name__)(*args[1:], **kwargs)

    return subclassed(np, x, __array_function__=array_function)


CALLS = [
    lambda np, x: (x.shape, x.ndim, x.size, x.itemsize, x.nbytes, x.dtype, len(x)),
    lambda np, x: (x.strides, x.T.strides, x[::-1, ::2].strides, x.copy("F").strides),
    lambda np, x: (x.base is None, x[1:][1:].base is x, x.T.base is x, (x + 1).base is None),
    lambda np, x: (repr(x.flags), repr(x.T.flags), repr(x[:, 1].flags), x.flags["C"]),
    lambda np, x: (x.T, x.mT, x[None].T, x.transpose(1, 0), x.transpose((1, 0)), x.swapaxes(0, 1)),
    lambda np, x: (x.reshape(2, 6), x.reshape((-1,)), x.reshape(4, 3, order="F")),
    lambda np, x: (x.flatten(), x.flatten("F"), x.flatten().base is None, x.ravel().base is x),
    lambda np, x: (x.astype(int), x.astype("f4", copy=False) is x, x.astype(str), x.astype(bool)),
    lambda np, x: (x.item(5), x.item(1, 2), x.item((2, 0)), x[:1, :1].item(), x.tolist()),
    lambda np, x: (x.tobytes(), x.tobytes("F"), x.view("i4"), x.view("u1"), x.view()),
    lambda np, x: (x.sum(), x.sum(1, keepdims=True), x.max(0), x.argmin(), x.cumsum(), x.any()),
    lambda np, x: (x.clip(0, 3), x.clip(max=1), x.diagonal(), x.trace(), x.nonzero(), x.dot(x.T)),
    lambda np, x, i: (x.take(i, 1), x.repeat(2), x.compress([0, 1], 1), (i % 2).choose(5, 6)),
    lambda np, x: (3 in x, 99 in x, list(x), list(reversed(x[0]))),
    lambda np, z: (z.real, z.imag, z.conj(), z.byteswap().view("u1"), z.getfield("f4", 4)),
    lambda np, x: (x.real is x, x.imag, x.conj() is x),
    lambda np, z: assigned(assigned(z, "real", [7, 8]), "imag", 1),
    lambda np, x: assigned(x, "flat", [1, 2, 3, 4, 5]),
    lambda np, x: x.fill(2),
    lambda np, z: z.conj(z) is z,
    lambda np, i: i.view("u1")[1:9].view("i4").tolist(),
    lambda np, i: np.power(i, i, out=np.zeros_like(i), where=i >= 0),
    lambda np, x: operator.iadd(np.lib.stride_tricks.as_strided(x, (4000, 4), (0, 4)), 1),
    lambda np, x: operator.imul(np.lib.stride_tricks.as_strided(x, (9, 4), (4, 4)), 2),
    lambda np, i: i.sort(),
    lambda np, i: i.put([0, 1], 9),
    lambda np, i: i.resize(2, 3, refcheck=False),
    lambda np, i: i.byteswap(inplace=True) is i,
    lambda np, x, i: (x + i, x - [1, 2, 3, 4], (1, 2, 3, 4) * i, 2 / (i + 5), i // 2, i % 3),
    lambda np, x: (numpy.ones(4, "f4") - x, numpy.float32(2) * x, x * numpy.int8(3), x + range(4)),
    lambda np, x, i: (x**2, abs(x) ** 0.5, i**3, 2 ** abs(i), divmod(i, 2), -i, +x, ~i),
    lambda np, i, u: (i & 1, 1 | i, i ^ i, i << 2, u >> 1, u + 100, u < -1, u == 456, i < 2**70),
    lambda np, x: (x == None, x != "text", x > 0),  # noqa: E711
    lambda np, x, i: (operator.iadd(x, i) is x, operator.imul(i, [1, 2, 3, 4]) is i),
    lambda np, x: (operator.ipow(x[1:], 0.5), operator.isub(x[1:], x[:-1])),
    lambda np, x: operator.iadd(numpy.ones(4, "f4"), x[0]).tolist(),
    lambda np, x, z: (repr(x), str(x), repr(z), f"{x}", f"{x[0, 0, ...]:.1f}", repr(x[:0])),
    lambda np, x: repr(np.arange(3000, dtype="i4", like=x).reshape(30, 100)),
    lambda np, x, i: (copy.copy(x.T).strides, copy.deepcopy(i), [5, 6, 7][i[2, ...]]),
    lambda np, x: np.ndarray((2, 2), "f4", x, 8, (16, 4)),
    lambda np, x, i: np.array([x[0], i, [x[0, 0], i[1], 5, 6]], "f4"),
    lambda np, x: np.array(x.T, ndmin=3, order="C").strides[1:],
    lambda np, x: (np.asarray(x) is x, np.asarray(x, "f4") is x, np.array(x) is x),
    lambda np, x: (np.shares_memory(x[::2], x[1::2]), np.may_share_memory(x[::2], x[1::2])),
    lambda np, x: (np.shape([x, x]), np.size(x, 1), np.result_type(x, 1.0), np.isfortran(x.T)),
]

REFUSED = [
    lambda np, x: bool(x),
    lambda np, x: x[3],
    lambda np, x: x[0, 0, 0],
    lambda np, x: x[1.0],
    lambda np, x: x + x.T,
    lambda np, x: x.item(),
    lambda np, x: x.astype(int, casting="safe"),
    lambda np, x: len(x[0, 0, ...]),
    lambda np, x: operator.delitem(x, 0),
    lambda np, x: hash(x),
    lambda np, x: x < None,
    lambda np, x: -(x > 0),
    lambda np, x: x << 1,
    lambda np, x: np.array([x[0], x[0, 1:]]),
    lambda np, x: np.asarray(x, "i4", copy=False),
    lambda np, i: operator.iadd(i, 0.5),
    lambda np, i: operator.iadd(i, i.astype("u8")),
    lambda np, i: i**i,
    lambda np, i: i**-1,
    lambda np, i: operator.setitem(i, 0, np.nan),
    lambda np, i: operator.setitem(i, 0, 1j),
    lambda np, i: operator.setitem(i, 0, i),
    lambda np, u: u + 300,
    lambda np, u: u.view("i2"),
    lambda np, u: operator.setitem(u, 0, 300),
    lambda np, i: (i.setflags(write=False), operator.iadd(i, 1)),
    lambda np, i: (i.setflags(write=False), i[1:].setflags(write=True)),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_an_array_acts_as_numpys(call, quick_queue):
    check_call(call, DATA, quick_queue, rtol=1e-6)


@pytest.mark.parametrize("call", cases_of(REFUSED))
def test_it_refuses_what_numpys_does(call, quick_queue):
    check_refusal(call, DATA, quick_queue)


def test_complex_numbers_warn_before_they_lose_a_part(queue):
    z = hnp.array(DATA["z"], device=queue)
    with pytest.warns(numpy.exceptions.ComplexWarning):
        x = z.astype("f4")
    with pytest.warns(numpy.exceptions.ComplexWarning):
        x[::-1] = z
    assert x.tolist() == [0, 1]


def test_numpys_arrays_count_as_ndarrays():
    assert isinstance(numpy.ones(1), hnp.ndarray)
    assert not isinstance(numpy.ones(1), Measured)
    assert not isinstance(hnp.float32(1), hnp.ndarray)


def test_it_shares_its_memory_with_a_usm_ndarray(queue):
    x = hnp.zeros(3, "f4", device=queue)
    tensor = ht.asarray(x)
    tensor[0] = 1
    hnp.asarray(tensor)[1] = 2
    assert (type(tensor), x.tolist()) == (ht.usm_ndarray, [1, 2, 0])
    assert (x.device, x.sycl_queue) == (tensor.device, queue)


def test_arrays_of_two_queues_do_not_mix(device, queue):
    x, y = (hnp.ones(2, "f4", device=where) for where in (queue, hetra.SyclQueue(device)))
    for mix in (operator.add, hnp.dot, lambda *both: hnp.stack(both)):
        with pytest.raises(hetra.utils.ExecutionPlacementError, match="to_device"):
            mix(x, y)
    assert (x + y.to_device(x.device)).tolist() == [2, 2]


class Measured(hnp.ndarray):
    def __new__(cls, data, unit, device=None):
        self = hnp.asarray(data, "f4", device=device).view(cls)
        self.unit = unit
        return self

    def __array_finalize__(self, source):
        self.unit = getattr(source, "unit", None)


def test_a_subclass_is_kept_where_numpy_keeps_it(quick_queue):
    x = Measured([[1, 2], [3, 4]], "m", quick_queue)
    for kept in (x[0], x.T, x + 1, 2 * x, hnp.sqrt(x), x.sum(0), x.reshape(4), x.copy(), x[x > 1]):
        assert (type(kept), kept.unit) == (Measured, "m")
    assert type(hnp.asarray(x)) is type(hnp.add(x, 1, subok=False)) is hnp.ndarray
    assert hnp.asanyarray(x) is x
    assert repr(x[0]) == "Measured([1., 2.], dtype=float32)"
    assert type(pickle.loads(pickle.dumps(x))) is Measured


def test_a_subclass_can_override_ufuncs():
    class Doubled(hnp.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            assert ufunc == hnp.add
            return 2 * super().__array_ufunc__(ufunc, method, *map(hnp.asarray, inputs), **options)

    assert (hnp.array([1, 2], device="host").view(Doubled) + 1).tolist() == [4, 6]


@pytest.mark.parametrize(
    "call",
    cases_of(
        [
            lambda np, x: np.sum(subclassed(np, x, sum=lambda self, **_: "its own")),
            lambda np, x: float(np.var(subclassed(np, x, sum=None, mean=None))),
            lambda np, x: subclassed(np, x, __array_ufunc__=lambda _, f, how, *a, **k: how).max(),
            lambda np, x: float(np.sum(through_methods(np, x))),
            lambda np, x: np.reshape(through_methods(np, x), 12).tolist(),
            lambda np, x: np.clip(through_methods(np, x), 0, 1).tolist(),
            lambda np, x: subclassed(np, x, __getitem__=None).view(np.ndarray),
            lambda np, x: subclassed(np, x, __getitem__=None).item(1),
            lambda np, x: subclassed(np, x, __setitem__=None).fill(1),
            lambda np, x: subclassed(np, -x, __setitem__=None).sort(),
        ]
    ),
)
def test_what_a_subclass_overrides_is_called_where_numpy_calls_it(call, quick_queue):
    check_call(call, DATA, quick_queue, rtol=1e-6)


def test_bytes_cannot_be_made_writable():
    x = hnp.frombuffer(b"abcd", "u1", device="host")
    for array in (x, x[1:], hnp.asarray(memoryview(b"abcd"), copy=False, device="host")):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)


def test_an_operand_can_opt_out_of_the_operators():
    class Operator:
        __array_ufunc__ = None

        def __rmatmul__(self, other):
            return "its own"

    assert hnp.ones(2, device="host") @ Operator() == "its own"


def test_an_operand_with_a_priority_gets_the_array_and_else_numpys(queue):
    class Sparse:
        __array_priority__ = 10

        def __add__(self, other):
            return other.tolist() if type(other) is numpy.ndarray else NotImplemented

        __radd__ = __add__

        def __gt__(self, other):
            return type(other)

    x = hnp.array([1, 2], device=queue)
    assert (x + Sparse(), Sparse() + x, x < Sparse()) == ([1, 2], [1, 2], hnp.ndarray)


def test_a_pickle_keeps_the_elements_and_their_order(queue):
    x = hnp.array(DATA["x"], device=queue).T
    for protocol in (2, 5):
        back = pickle.loads(pickle.dumps(x, protocol))
        assert_agrees(back, DATA["x"].T, queue)
        assert back.strides == x.strides


def test_a_pickle_of_format_1_opens():
    x, function, ufunc = pickle.loads((TEST_DATA / "ndarray-format-1.pickle").read_bytes())
    assert_agrees(x, DATA["x"].T, hetra.get_device_cached_queue("host"))
    assert (function, ufunc) == (hnp.linalg.norm, hnp.add)


def test_dlpack_lends_it_both_ways(queue):
    x = hnp.zeros(2, "f4", device=queue)
    assert hnp.from_dlpack(numpy.float32([1, 2]), device=queue).tolist() == [1, 2]
    if queue.sycl_device.is_cpu:
        numpy.from_dlpack(x)[0] = 5
    else:
        x[0] = 5
    assert numpy.from_dlpack(x, device="cpu").tolist() == [5, 0]


@pytest.mark.parametrize(
    "call",
    cases_of(
        [
            lambda x, v: (x[0], x[0, 1], x[1:, ::2], x[x > 0], x.T, x.shape, x.reshape(-1)),
            lambda x, v: (operator.setitem(x, (0, 1), 2.5), operator.setitem(x, 0, v)),
            lambda x, v: (x + v, 2 * x, x**2, -x, x @ v, numpy.float32(2) * x, v[0] * v[1]),
            lambda x, v: (operator.iadd(x, v), hnp.sqrt(v), hnp.add(x, 1, out=x), hnp.exp(1.0)),
            lambda x, v: (hnp.dot(v, v), x.dot(v), hnp.sum(x), x.sum(axis=1), x.max(), x.copy()),
            lambda x, v: (hnp.where(x > 0, x, 0), hnp.zeros_like(x), hnp.concatenate([v, v])),
        ]
    ),
)
def test_the_calls_of_inner_loops_need_no_python_frame(call, quick_queue):
    x, v = hnp.array(DATA["x"], device=quick_queue), hnp.ones(4, "f4", device=quick_queue)
    entered = []
    sys.setprofile(lambda frame, event, _: event == "call" and entered.append(frame.f_code))
    try:
        call(x, v)
    finally:
        sys.setprofile(None)
    assert entered == [call.__code__]


def test_a_fused_function_takes_and_gives_ndarrays(quick_queue):
    def centred(np, x):
        return (x - x.mean()) * x[0, 1], x.max(), x if x.sum() > 0 else -x

    x = hnp.array(DATA["x"], device=quick_queue)
    assert_agrees(ht.fuse(centred)(hnp, x), centred(numpy, DATA["x"]), quick_queue)


def test_a_class_can_give_an_ndarray_as_its_array(queue):
    class Field:
        values = hnp.array(DATA["i"], device=queue)

        def __array__(self, dtype=None, copy=None):
            return self.values

    assert_agrees(hnp.array(Field(), "f4"), DATA["i"].astype("f4"), queue)
    assert_agrees(hnp.array([Field(), Field()]), numpy.array([DATA["i"]] * 2), queue)
    assert hnp.shape([Field()]) == (1, 4)


def test_an_array_matches_a_sequence_pattern():
    match hnp.array([[1, 2]], device="host"):
        case [[first, second]]:
            assert (first, second) == (1, 2)
        case _:
            pytest.fail("no pattern matched")
