"""Small operations, which the host does without a plan, follow NumPy's rules in every layout."""

import gc
import operator
import weakref

import numpy
import pytest
from agreement import check_call, check_refusal

import hetra
import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "m": numpy.arange(1.0, 82).reshape(9, 9),
    "v": numpy.arange(1.0, 38, dtype="f4"),
    "t": numpy.arange(24, dtype="i2").reshape(2, 3, 4),
    "z": numpy.arange(6) * (1 + 2j),
    "b": numpy.arange(5) % 2 == 0,
}


def with_strides(x):
    return x, [stride for stride, extent in zip(x.strides, x.shape, strict=True) if extent > 1]


CALLS = [
    lambda np, m: [m[:, 2] * m[3], m[::-1, 0] - m[0, ::-1], 8 / m[0, [0, 1, 3]], m[1, 1:2] + m[2]],
    lambda np, m: [with_strides(y) for y in (m[:, :1] - m[:1], m.T * 2, m + m.T, m[::2, 1:] + 1)],
    lambda np, m: [m[:, :1] * m[:, 3:4], m[:1] + m[0], m[:1, :1] + m[2], m[0, 0, ...] * m],
    lambda np, v: [v * 0.1, v * numpy.float64(0.1), numpy.float32(3) - v, v**2, -v[::3], v > 9.5],
    lambda np, t: [t * t, t + t[0], t.T + 1, t[..., ::2] - 1, t < 2**40, t / 2, t**2, t >> 1],
    lambda np, z: [z * z[::-1], z * 2j, z**2, abs(z.imag), z == z[2]],
    lambda np, m: [operator.iadd(m[1:], m[:-1]), operator.imul(m[:, 0], m[0])],
    lambda np, m: [operator.isub(m, m.T), operator.iadd(m[0], m[0, 3:4])],
    lambda np, v: [operator.isub(v[:-1], v[1:]), operator.iadd(v[1:], v[:-1])],
    lambda np, v: [operator.isub(v, v[::-1]), np.add(v[:9], 1, out=v[4:22:2])],
    lambda np, z: [np.negative(z.real, out=z.imag), np.square(z[:3], out=z[1:4])],
    lambda np, m: operator.setitem(m, (slice(None), 0), m[0]),
    lambda np, m: operator.setitem(m, ..., m.T),
    lambda np, m: operator.setitem(m, slice(2, 5), m[3, ::-1]),
    lambda np, v: operator.setitem(v, slice(1, None), v[:-1]),
    lambda np, t: [operator.setitem(t, 0, 7), operator.setitem(t, (..., 1), t[..., 2])],
    lambda np, b: [operator.setitem(b, slice(2), 5), operator.setitem(b, -1, numpy.False_)],
    lambda np, m, v, t, z, b: (m[-1, 2], m.T[1, -9], v[::-1][3], t[1, 2, 3], z[5], b[1], b[2]),
    lambda np, m, v: [operator.setitem(m.T, (-1, 2), 0.1), operator.setitem(v, -2, 0.1)],
    lambda np, t, z: [operator.setitem(t, (1, 0, -1), t[0, 1, 1]), operator.setitem(z, 0, z[4])],
]

REFUSALS = [
    lambda np, m: m[0] + m[0, 1:],
    lambda np, m: m[:2] + m[:3],
    lambda np, m: operator.iadd(m[0], m[:1]),
    lambda np, m: operator.iadd(m[:1], m),
    lambda np, m: operator.iadd(np.broadcast_to(m, m.shape), 1),
    lambda np, m: operator.setitem(np.broadcast_to(m, m.shape), (0, 0), 1.0),
    lambda np, m: operator.setitem(m, 0, m[:2]),
    lambda np, m: operator.setitem(m, (0, 9), 1.0),
    lambda np, m: m[-10, 0],
    lambda np, m: m[0, 2**70],
    lambda np, t: t + 2**20,
    lambda np, t: operator.itruediv(t, 2),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)


def test_a_small_operation_enters_a_profile(queue):
    x = hnp.zeros(2, device=queue)
    with hetra.profile() as profile:
        x += 1
    assert [record.activity for record in profile.records].count("kernel") == 1


def test_a_weak_reference_ends_with_its_array(queue):
    class Derived(hnp.ndarray):
        pass

    x = hnp.zeros(4, device=queue)
    views = [x[1:], x.view(Derived)]
    views[1].cycle = views[1]
    references = [weakref.ref(view) for view in views]
    del views
    gc.collect()
    others = [x[2:] for _ in range(100)]
    assert [reference() for reference in references] == [None, None]
    assert not any(weakref.getweakrefcount(view) for view in others)
