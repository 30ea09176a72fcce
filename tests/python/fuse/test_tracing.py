"""What a traced function may capture, return and do, and the errors that name its lines."""

import dataclasses
import threading

import numpy as np
import pytest

import hetra
import hetra.tensor as ht

pytestmark = pytest.mark.sampled


def test_captured_arrays_and_scalars_are_read_afresh(queue):
    weights, offset = ht.ones(3, dtype="i4", sycl_queue=queue), 0
    program = ht.fuse(lambda x, *, flip: (x[::-1] if flip else x) * weights + offset)
    x = ht.arange(3, dtype="i4", sycl_queue=queue)
    assert program(x, flip=False).tolist() == [0, 1, 2]
    weights[0], offset = 5, 1
    assert program(x, flip=True).tolist() == [11, 2, 1]
    weights = -x
    assert program(x, flip=False).tolist() == [1, 0, -3]


def test_results_may_be_in_containers_and_calls_may_nest(queue, usm_types):
    @dataclasses.dataclass
    class Box:
        array: ht.usm_ndarray

    double = ht.fuse(lambda x: x * 2)
    x = ht.arange(3, usm_type=usm_types[-1], sycl_queue=queue)
    result = ht.fuse(lambda x: {"a": [double(x) + 1, Box(double(x)[1:])], "b": (x, 7)})(x)
    assert (result["a"][0].tolist(), result["a"][1].array.tolist()) == ([1, 3, 5], [2, 4])
    assert (result["b"][0]._pointer, result["b"][1]) == (x._pointer, 7)
    assert (result["a"][0].usm_type, result["a"][0].sycl_queue) == (usm_types[-1], queue)
    with pytest.raises(hetra.utils.ExecutionPlacementError):
        ht.fuse(ht.add)(x, x.to_device(hetra.SyclQueue(queue.sycl_device)))


def test_host_data_is_read_while_it_lives(queue):
    def program(x):
        data = np.arange(3)
        y = ht.asarray(data, sycl_queue=queue) + x
        data[:] = 9
        return y[ht.argmax(y)], y

    peak, y = ht.fuse(program)(ht.arange(3, sycl_queue=queue))
    assert (int(peak), y.tolist()) == (4, [0, 2, 4])


def line_of(function, offset):
    return f"test_tracing.py:{function.__code__.co_firstlineno + offset}\\b"


@pytest.mark.parametrize("decide", [bool, float, int, lambda x: x.item()])
def test_branching_names_its_line(decide):
    def program(x):
        return x if ht.sum(x) > 0 else -x

    x = ht.ones(3, device="host")
    with pytest.raises(ht.TracingError, match=line_of(program, 1) + ".*where"):
        ht.fuse(program)(x)
    with pytest.raises(ht.TracingError):
        ht.fuse(lambda x: decide(x[0]))(x)
    assert float(ht.sum(x)) == 3


def test_an_array_kept_past_the_call_names_its_line():
    kept = []

    def program(x):
        kept.extend([ht.sum(x), x])
        return x + 1

    x = ht.ones(3, device="host")
    ht.fuse(program)(x)
    for use in (float, ht.asnumpy, ht.sort, lambda y: y + x, ht.fuse(ht.sqrt), np.from_dlpack):
        with pytest.raises(ht.TracingError, match=line_of(program, 1) + ".*kept past"):
            use(kept[0])
    with pytest.raises(ht.TracingError, match="kept past"):
        kept[1] + 1


def test_other_threads_are_not_traced():
    x, seen = ht.ones(3, device="host"), []

    def beside(traced):
        seen.append(float(ht.sum(x)))
        with pytest.raises(ht.TracingError, match="another thread"):
            traced + 1
        seen.append("refused")

    def program(x):
        thread = threading.Thread(target=beside, args=(x * 2,))
        thread.start()
        thread.join()
        return x

    ht.fuse(program)(x)
    assert seen == [3, "refused"]
