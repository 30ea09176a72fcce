"""Reading and writing through an index, or through `flat`, follows NumPy's rules."""

import ctypes
import enum

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of

pytestmark = pytest.mark.host_and_gpus

DATA = {
    "x": numpy.arange(24.0).reshape(2, 3, 4),
    "b": numpy.int8([5, -128, 127, 0]),
    "i": numpy.array([[2, 0], [-1, 2]]),
    "one": numpy.array(1),
}
Colour = enum.IntEnum("Colour", ["RED"])


def put(target, key, value):
    target[key] = value


CALLS = [
    lambda np, x: (x[Colour.RED], x[numpy.uint8(1), -1, 0], x[range(2)], x[:, (0, 2)], x[[]]),
    lambda np, x, i: (x[:, i[0, 0]], x[: i[0, 0], [i[0, 0], 1]], x[1, i.flat]),
    lambda np, x, one: (x[True], x[numpy.False_], x[one > 0, 1], one[()], one[...], one[None]),
    lambda np, x, one: (x[one].fill(0), x[numpy.array(0)].fill(0)),
    lambda np, x, i: x[i[0, 1]].fill(0),
    lambda np, x: x[0, numpy.array([2, 1], ">i2")],
    lambda np, x: (x[[1, -2]], x[:, numpy.uint8([2, 9, 0])[::-2]], x[numpy.array([True, False])]),
    lambda np, x: (x[[True, False]], x[[1, True]], x[numpy.frombuffer(bytes(17), int, offset=1)]),
    lambda np, x: (x[[], [7]], x[False, [7]], x[:, :0][[], [7]], put(x, ([], [7]), 1)),
    lambda np, b: (put(b, 0, -1.9), put(b, 1, "7"), put(b, [2, 3], [True, 2.5])),
    lambda np, x, b: (put(x, (0, 0), b.flat), put(x, (1, 1, 1), None), put(x, 1 > 2, 0)),
    lambda np, x: put(x, (0, 0), [x[1, 1, 1], 1, 2, x[0, 0, 0]]),
    lambda np, b: put(b, [3, 2, 1, 0], b),
    lambda np, i: put(i[0], i[0] // 2, [7, 8]),
    lambda np, x: (list(x.T.flat), len(x.flat), x.T.flat.copy(), x.flat == 3, x.flat[()]),
    lambda np, x, b, one: (x.T.flat[one], x.T.flat[b % 7], one.flat[0], one.flat[:], x.flat[1,]),
    lambda np, x: (x.flat[2:5].fill(0), x.flat[:].fill(0)),
    lambda np, x, b: (setattr(x.T, "flat", b.flat), put(b.flat, ..., [])),
]

REFUSALS = [
    lambda np, x: x[1.0],
    lambda np, x: x["name"],
    lambda np, x: x[[0.0]],
    lambda np, x: x[x],
    lambda np, x: x[2**70],
    lambda np, x: x[[2**70]],
    lambda np, x: x[[0, -3]],
    lambda np, x: x[numpy.zeros(1)],
    lambda np, x: x[[], 7],
    lambda np, x: x[[], np.array(7, like=x)],
    lambda np, x: x[[7], :0],
    lambda np, x: x[[[0], [0, 1]]],
    lambda np, x: x[[0, 1], [0, 1, 2]],
    lambda np, x: x[..., 0, ...],
    lambda np, x: x[[True] * 3],
    lambda np, x: x[0.5:],
    lambda np, b: put(b, 0, 300),
    lambda np, b: put(b, [0], [300]),
    lambda np, b: put(b, 0, numpy.nan),
    lambda np, x: put(x, 0, 1j),
    lambda np, x: put(x, (0, 0, 0), [1, 2]),
    lambda np, x: put(x, x > 20, [1, 2]),
    lambda np, x: x.flat[24],
    lambda np, x: x.T.flat[[-25]],
    lambda np, x: x.flat[0, 0],
    lambda np, x: x.flat[x > 0],
    lambda np, x: x.flat[x[0, 0]],
    lambda np, x: put(x.flat, 0, [1, 2]),
    lambda np, b: put(np.broadcast_to(b, (2, 4)).flat, 0, 1),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_calls_agree_with_numpy(call, queue):
    check_call(call, DATA, queue)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_refusals_agree_with_numpy(call, queue):
    check_refusal(call, DATA, queue)


def test_a_mask_of_the_wrong_shape_is_refused_with_numpys_phrase(queue):
    mask = numpy.ones((3, 5), bool)
    with pytest.raises(IndexError) as theirs:
        DATA["x"][:, mask]
    with pytest.raises(IndexError, match=str(theirs.value)):
        hnp.array(DATA["x"], device=queue)[:, mask]


def test_the_sequence_protocol_counts_from_the_end_once(queue):
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_ssize_t)
    item_at = signature(("PySequence_GetItem", ctypes.pythonapi))
    b = hnp.array(DATA["b"], device=queue)
    assert item_at(b, -4) == 5
    with pytest.raises(IndexError, match="index -5 is out of bounds"):
        item_at(b, -5)


def draw_shape(random, most_axes, longest):
    return tuple(random.integers(1, longest + 1, random.integers(most_axes + 1)).tolist())


def draw_slice(random, extent):
    start, stop = (random.choice([None, *range(-extent - 1, extent + 2)]) for _ in range(2))
    return slice(start, stop, random.choice([None, None, 2, -1, -3]))


def draw_positions(random, extent, shape):
    """One time in thirty, they may be out of range."""
    reach = extent + (random.integers(30) == 0)
    return numpy.asarray(random.integers(-reach, reach, shape))


def draw_key(random, shape):
    key, axis = [], 0
    picked = draw_shape(random, 2, 3)
    while axis < len(shape) and random.integers(6):
        kind, taken = random.choice(["int", "slice", "array", "mask", "new", "bool", "rest"]), 1
        if kind == "int":
            index = int(draw_positions(random, shape[axis], ()))
        elif kind == "slice":
            index = draw_slice(random, shape[axis])
        elif kind == "array":
            index = draw_positions(random, shape[axis], picked[random.integers(2) :])
        elif kind == "mask":
            taken = random.integers(1, len(shape) - axis + 1)
            index = random.random(shape[axis : axis + taken]) < 0.6
        elif kind == "rest":
            index, taken = ..., random.integers(len(shape) - axis + 1)
        else:
            index, taken = None if kind == "new" else True, 0
        key.append(index)
        axis += taken
    return tuple(key)


def draw_flat_key(random, size):
    choices = [
        int(draw_positions(random, size, ())),
        draw_slice(random, size),
        draw_positions(random, size, draw_shape(random, 2, 3)),
        random.random(size) < 0.5,
    ]
    return choices[random.integers(len(choices))]


def disguised(random, obj, queue):
    """Return `obj` with each of its arrays as NumPy's, as a list, or on the device."""
    if isinstance(obj, tuple):
        return tuple(disguised(random, item, queue) for item in obj)
    form = random.integers(3)
    if not isinstance(obj, numpy.ndarray) or form == 0:
        return obj
    can_be_list = obj.ndim and obj.size and obj.dtype != bool
    return obj.tolist() if form == 1 and can_be_list else hnp.array(obj, device=queue)


def draw_arrays(random, queue):
    """Return equal views in both libraries, reversed and transposed at random."""
    shape = draw_shape(random, 4, 4)
    data = random.normal(size=shape)
    flips = (*(slice(None, None, random.choice([1, -1])) for _ in shape), ...)
    axes = random.permutation(len(shape)).tolist()
    return [x[flips].transpose(axes) for x in (hnp.array(data, device=queue), numpy.array(data))]


def examples_for(queue):
    """Each new kind of key compiles a kernel, except on the host."""
    return range(400 if queue.sycl_device.has_aspect_host else 25)


def test_random_keys_read_and_write_as_in_numpy(queue):
    for seed in examples_for(queue):
        random = numpy.random.default_rng(seed)
        ours, theirs = draw_arrays(random, queue)
        key = draw_key(random, theirs.shape)
        our_key = disguised(random, key, queue)
        try:
            picked = theirs[key]
        except IndexError:
            with pytest.raises(IndexError):
                ours[our_key]
            with pytest.raises(IndexError):
                ours[our_key] = 0
        else:
            assert_agrees(ours[our_key], picked, queue)
            if isinstance(picked, numpy.ndarray) and picked.size:
                is_view = numpy.may_share_memory(picked, theirs)
                assert hnp.may_share_memory(ours[our_key], ours) == is_view, seed
            values = numpy.asarray(random.normal(size=picked.shape[random.integers(3) :]))
            ours[our_key], theirs[key] = disguised(random, values, queue), values
        assert_agrees(ours, theirs, queue)


def test_random_flat_keys_read_and_write_as_in_numpy(queue):
    for seed in examples_for(queue):
        random = numpy.random.default_rng(seed)
        ours, theirs = draw_arrays(random, queue)
        key = draw_flat_key(random, theirs.size)
        our_key = disguised(random, key, queue)
        try:
            picked = theirs.flat[key]
        except IndexError:
            with pytest.raises(IndexError):
                ours.flat[our_key] = 0
        else:
            assert_agrees(ours.flat[our_key], picked, queue)
            values = numpy.asarray(random.normal(size=draw_shape(random, 2 * picked.ndim, 3)))
            ours.flat[our_key], theirs.flat[key] = disguised(random, values, queue), values
        assert_agrees(ours, theirs, queue)
