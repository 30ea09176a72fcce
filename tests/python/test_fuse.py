"""Fused programs: they give what eager ones do, in few kernels and little memory."""

import dataclasses
import re
import threading

import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht
import random_programs
from support import (
    EFFORT,
    any_twin,
    assert_matches,
    axes_of,
    check_property,
    is_close,
    is_pocl,
    run_python,
    shapes,
    twins,
)


@pytest.mark.parametrize("batch", range(4))
def test_random_programs_match_numpy(batch, queue):
    """Off the host, each program compiles about ten kernels."""
    device = queue.sycl_device
    count = 150 if device.has_aspect_host else 8 if device.is_gpu else 1 + 3 * (not is_pocl(device))
    for seed in range(max(int(count * EFFORT), 1)):
        random_programs.check(4 * seed + batch, queue)


WRAPPING_STEPS = {
    "sum": lambda a, b: (a + b) < a,
    "difference": lambda a, b: (a - 127) // 3,
    "product": lambda a, b: (a * b) > b,
    "negation": lambda a, b: -a > b,
    "magnitude": lambda a, b: abs(a) <= b,
    "casts": lambda a, b: a.astype("i1") + b.astype("i1") > 0,
}


@pytest.mark.parametrize("step", WRAPPING_STEPS)
@pytest.mark.parametrize("dtype", ["i1", "i2"])
def test_a_narrow_integer_wraps_before_the_next_step(dtype, step, quick_queue):
    limits = np.iinfo(dtype)
    data = np.random.default_rng(0).integers(limits.min, limits.max, (2, 1024), dtype)
    data[0, :16] = limits.min
    inputs = [ht.asarray(row, sycl_queue=quick_queue) for row in data]
    assert_matches(ht.fuse(WRAPPING_STEPS[step])(*inputs), WRAPPING_STEPS[step](*data))


SINGLE_STEPS = {
    "copy": lambda x, y: x.copy(),
    "square": lambda x, y: x * x,
    "sum": lambda x, y: x + y,
    "negation": lambda x, y: -y,
    "cast": lambda x, y: x.astype("f4"),
    "comparison": lambda x, y: x < x,
    "choice": lambda x, y: np.where(x, x, x),
    "constant": lambda x, y: np.full_like(x, 7),
}


@pytest.mark.parametrize("second", SINGLE_STEPS)
@pytest.mark.parametrize("first", SINGLE_STEPS)
def test_each_of_two_tiny_outputs_is_stored(first, second):
    def program(x, y):
        return SINGLE_STEPS[first](x, y), SINGLE_STEPS[second](x, y)

    inputs = np.array([[1, 2, 3], [40, 50, 60]])
    results = ht.fuse(program)(*(ht.asarray(row, device="host") for row in inputs))
    for ours, theirs in zip(results, program(*inputs), strict=True):
        assert_matches(ours, theirs)


@pytest.mark.parametrize(
    "name", ["sum", "mean", "var", "std", "logsumexp", "reduce_hypot", "max", "argmin", "any"]
)
def test_reduction_between_its_producer_and_consumer(name, queue):
    def body(draw):
        shape = (
            *draw(shapes(max_rank=2, max_size=40)),
            draw(st.sampled_from([33, 3, 100, 1024, 4099])),
        )
        x = draw(any_twin(queue, "fc" if name in ("sum", "mean") else "f", shape, special=False))
        axis = draw(st.just(-1) | axes_of(len(shape)))

        def program(x):
            scaled = x / 64
            reduced = getattr(ht, name)(scaled, axis=axis, keepdims=True)
            return scaled + reduced, reduced, ht.max(ht.abs(scaled - reduced), axis=axis)

        if x.host.size:
            for ours, theirs in zip(ht.fuse(program)(x.array), program(x.array), strict=True):
                assert ours.dtype == theirs.dtype
                assert is_close(ours, ht.asnumpy(theirs))

    check_property(queue.sycl_device, body, weight=0.5)


@pytest.mark.parametrize(
    "beside",
    [
        lambda w, axis: ht.sum(w, axis=axis),
        lambda w, axis: ht.argmax(w, axis=axis, keepdims=True),
        lambda w, axis: ht.min(w[None, :, None], axis=3 if axis else 1),
        # These have the same extents, but cannot join the kernel.
        lambda w, axis: ht.sum(w, axis=1 - axis),
        lambda w, axis: ht.sum(w * ht.max(w, axis=1 - axis, keepdims=True), axis=axis),
        lambda w, axis: ht.sum((w % 7)[:1] ** 3 // 5 % 11 + ht.flip(w), axis=axis),
    ],
)
def test_reduction_beside_those_of_a_few_channels(beside, queue):
    def body(draw):
        shape = draw(st.tuples(*[st.sampled_from([40, 7, 1100])] * 2))
        axis, channels = draw(st.integers(0, 1)), draw(st.sampled_from([3, 2, 5]))
        x = draw(twins(queue, np.dtype("i4"), shape))
        values = draw(twins(queue, np.dtype("i4"), (channels, *shape)))

        def program(x, values):
            weights = x * x % 101 // 3
            return ht.sum(weights * values, axis=axis + 1), beside(weights, axis)

        inputs = x.array, values.array
        for ours, theirs in zip(ht.fuse(program)(*inputs), program(*inputs), strict=True):
            assert_matches(ours, ht.asnumpy(theirs))

    check_property(queue.sycl_device, body, weight=0.5)


def softmax(x):
    powers = ht.exp(x - ht.max(x, axis=-1, keepdims=True))
    return powers / ht.sum(powers, axis=-1, keepdims=True)


def jacobi(u):
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def nearest(points, centres):
    return ht.argmin(ht.sum((points[:, None] - centres) ** 2, axis=-1), axis=1)


def gravity(places, masses):
    gaps = places - places[:, None]
    pull = masses * (ht.sum(gaps * gaps, axis=-1) + 0.01) ** -1.5
    return ht.sum(gaps * pull[..., None], axis=1)


def tally(points, centres):
    members = nearest(points, centres) == ht.arange(len(centres), device=points.device)[:, None]
    return ht.sum(members * points.T[:, None, :], axis=2), ht.sum(members, axis=1)


def chain(x, y):
    total = x * y
    for factor in range(9):
        total += factor
        total *= x
    return total, ht.sin(total) - y


def relax(u):
    for _ in range(12):
        u = jacobi(u)
    return u


def long_chain(x):
    for step in range(3000):
        x = x * 0.5 + step
    return x


def many_arrays(x):
    return sum(row * row for row in x)


@pytest.mark.parametrize(
    ("program", "shapes_in", "kernels"),
    [
        (chain, [(5001,), (5001,)], [1]),
        (softmax, [(70, 1000)], [1]),
        (softmax, [(7000, 10)], [1]),
        (softmax, [(2, 70_000)], [3]),
        (jacobi, [(300, 301)], [1]),
        (nearest, [(5000, 8), (16, 8)], [1]),
        (nearest, [(500, 3), (100, 3)], [1]),
        (nearest, [(500, 32), (32, 32)], [1]),
        (nearest, [(200, 70), (50, 70)], [2]),
        (tally, [(5000, 3), (16, 3)], [2]),
        (gravity, [(700, 3), (700,)], [1, 2]),
        (lambda x: ht.mean(x) + ht.std(x) * ht.max(x), [(100_000,)], [2]),
        (lambda x: ht.exp(x @ (x.T + 1) / 99) + 1, [(40, 50)], [3]),
        (relax, [(90, 100)], range(1, 13)),
        (long_chain, [(100,)], range(1, 100)),
        (many_arrays, [(600, 50)], range(1, 50)),
    ],
)
def test_program_runs_in_few_kernels(program, shapes_in, kernels, queue, capsys):
    rng = ht.random.default_rng(0, device=queue)
    inputs = [rng.random(shape, "f4") for shape in shapes_in]
    fused = ht.fuse(program)
    actual, expected = fused(*inputs), program(*inputs)
    for pair in zip(
        *(x if isinstance(x, tuple) else (x,) for x in (actual, expected)), strict=True
    ):
        assert is_close(pair[0], ht.asnumpy(pair[1]))
    fused.explain(*inputs)
    text = capsys.readouterr().out
    if program is long_chain and queue.sycl_device.max_parameter_size < 2048:
        kernels = range(1, 150)  # Each piece of the chain has more numbers than a kernel takes.
    assert len(re.findall(r"^Kernel \d+:", text, re.MULTILINE)) in kernels
    assert ("load[" if queue.backend.name == "host" else "hetra_kernel") in text


def test_new_sizes_and_scalars_give_the_same_source(queue, capsys):
    program = ht.fuse(lambda p, c, w: (nearest(p * w, c), softmax(p[:, 0] + p[:40, :1] * w)))
    sources = set()
    for size, weight in ((100, 0.5), (404, 2.0), (3000, -7.0)):
        points = ht.ones((size, 3), dtype="f4", sycl_queue=queue)
        program.explain(points, points[:5], weight)
        sources.add(re.sub(r"Kernel \d+:.*", "", capsys.readouterr().out))
    assert len(sources) == 1


@pytest.mark.unsanitized
@pytest.mark.parametrize("scale", [1, 10])
def test_the_large_intermediates_are_never_stored(scale):
    code = """
import sys
sys.path.insert(0, sys.argv[1])
import hetra.tensor as ht
from test_fuse import gravity, nearest
def peak():  # ru_maxrss would start at the parent's peak.
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
rng, scale = ht.random.default_rng(0, device="host"), int(sys.argv[2])
points, bodies = 65536 * scale, 1024 * scale
for program, shapes in (nearest, [(points, 8), (16, 8)]), (gravity, [(bodies, 3), bodies]):
    inputs = [rng.random(shape) for shape in shapes]
    ht.fuse(program)(inputs[0][:500], inputs[1][:500])
    before = peak()
    result = ht.fuse(program)(*inputs)
    growth = peak() - before
    print(growth, sum(x.nbytes for x in (*inputs, result)))
"""
    for line in run_python(code, __file__.rpartition("/")[0], str(scale)).splitlines():
        growth, data = map(int, line.split())
        assert growth <= data + 2**20  # The threads' buffers are of a fixed size.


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


def test_a_write_waits_for_the_readers_of_a_reduction(queue):
    def program(x):
        least = ht.argmin(
            ht.moveaxis(ht.take(x, ht.arange(3, device=x.device), axis=0), 0, -1), axis=1
        )
        earlier = least * 4
        least[0] = earlier[-1] + 1
        return earlier, least

    x = ht.random.default_rng(0, device=queue).random((9, 2, 5), "f4")
    for ours, theirs in zip(ht.fuse(program)(x), program(x), strict=True):
        assert_matches(ours, ht.asnumpy(theirs))


def test_host_data_is_read_while_it_lives(queue):
    def program(x):
        data = np.arange(3)
        y = ht.asarray(data, sycl_queue=queue) + x
        data[:] = 9
        return y[ht.argmax(y)], y

    peak, y = ht.fuse(program)(ht.arange(3, sycl_queue=queue))
    assert (int(peak), y.tolist()) == (4, [0, 2, 4])


def line_of(function, offset):
    return f"test_fuse.py:{function.__code__.co_firstlineno + offset}\\b"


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
