"""An element is a value, which acts as NumPy's scalar on every device."""

import copy
import math
import numbers
import operator
import pickle

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra
import hetra.numpy as hnp
from calls import source_of

DATA = {
    "v": numpy.float32([1.25, -2.5, 3]),
    "i": numpy.int32([2, 0, 1]),
    "z": numpy.complex64([1 + 2j]),
}


def swapped(v):
    v[0], v[1] = v[1], v[0]
    return v


def kept_through_changes(np, v):
    first = same = v[0]
    v[0] = 9
    same += 1
    np.asarray(first)[...] = 7
    first.reshape(1)[0] = 8
    return first, same


CALLS = [
    lambda np, v: swapped(v),
    lambda np, v: kept_through_changes(np, v),
    lambda np, v: (repr(v[0]), str(v.sum()), f"{v[1]:8.2f}", f"{v[0]}", str([v[0]])),
    lambda np, v, i: (hash(v[2]), {3: "found"}[v[2]], len({i[0], i[0], i[1]})),
    lambda np, v, i: (round(v[1]), round(v[0], 1), int(v[1]), float(i[0]), math.floor(v[1])),
    lambda np, v, i: ("abc"[i[0]], list(range(i.max())), [0] * i[0], v[i[0]], v[: i[0]], hex(i[0])),
    lambda np, v, i: (isinstance(v[0], np.float32), isinstance(i[0], numbers.Integral)),
    lambda np, v: (np.isscalar(v[0]), np.iterable(v[0]), isinstance(v[0], np.ndarray)),
    lambda np, v: [hasattr(v[0], name) for name in ("__len__", "__iter__", "__index__", "shape")],
    lambda np, v: (v[0].shape, v[0].ndim, v[0].dtype, v[0].item(), v[0].astype(int), v[0].T),
    lambda np, v, i: (v[2].is_integer(), i[0].bit_count(), v[0].view("i4"), v[0].copy()),
    lambda np, z: (z[0].real, z[0].imag, z[0].conjugate(), abs(z[0]), complex(z[0])),
    lambda np, v, i: (v[0] * 2, v[0] + v, 1 - i[0], v[0] < v[1], np.sqrt(v[2]), -v[0]),
    lambda np, v: (max(v), sorted(v), sum(v), bool(v[0] > 0), v[0][()]),
    lambda np, v, i: (np.zeros_like(v, shape=(i[0], 1)), np.array([v[0], v[2]]), np.float32(v[0])),
    lambda np, v: (copy.deepcopy(v[0]), pickle.loads(pickle.dumps(v[0]))),
]


@pytest.mark.parametrize("call", CALLS, ids=source_of)
def test_an_element_acts_as_numpys_scalar(call, quick_queue):
    check_call(call, DATA, quick_queue, rtol=1e-6)


@pytest.mark.parametrize(
    "call",
    (
        [
            lambda np, v: operator.setitem(v[0], ..., 1),
            lambda np, v: len(v[0]),
            lambda np, v: iter(v[0]),
            lambda np, v: [1, 2][v[0]],
            lambda np, v, i: v[i[0] + 1],
        ]
    ),
    ids=source_of,
)
def test_it_refuses_what_numpys_does(call, quick_queue):
    check_refusal(call, DATA, quick_queue)


def test_off_the_host_it_stays_on_the_device_until_its_value_is_needed(quick_queue):
    v = hnp.array(DATA["v"], device=quick_queue)
    with hetra.profile() as profile:
        v[2] = v[0] * v.sum()
    if quick_queue.sycl_device.has_aspect_host:
        assert type(v[0]) is numpy.float32
    else:
        assert type(v[0]) is hnp.DeviceScalar
        assert "copy" not in {record.activity for record in profile.records}
    assert v[2] == 1.25 * 1.75
