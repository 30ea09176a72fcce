"""OpenCL C means the same on every back end: its built-in functions, atomics and barriers."""

import numpy as np
import pytest

import hetra

pytestmark = pytest.mark.every_device


def test_ranges_are_in_sycl_order(run):
    shape, group = (2, 6, 10), (1, 3, 5)
    (out,) = run("where_am_i", [np.zeros((*shape, 3, 4), "i8")], shape, group)
    for axis, index in enumerate(np.indices(shape)[::-1]):
        size, extent = group[2 - axis], shape[2 - axis]
        expected = np.stack([index, index % size, index // size, 0 * index + extent // size], -1)
        np.testing.assert_array_equal(out[..., axis, :], expected)


def test_local_memory_and_barriers(run, queue):
    x = np.arange(64, dtype="f4").reshape(4, 16)
    expected = 0.25 * x + 0.5 * np.roll(x, -1, 1) + 0.25 * np.roll(x, -2, 1)
    np.testing.assert_array_equal(run("smooth", [x], [64])[0], expected)
    with pytest.raises(hetra.SyclKernelSubmitError, match="requires work-groups"):
        run("smooth", [x], [64], [8])

    x = np.arange(30, dtype="i4").reshape(6, 5)
    local = [hetra.WorkGroupMemory("i1", 5), hetra.LocalAccessor("i4", (5,))]
    np.testing.assert_array_equal(
        run("mirror", [x, *local], [30], [5])[0], 100 * x[:, ::-1] + np.roll(x, -1, 1)
    )
    too_much = hetra.WorkGroupMemory(queue.sycl_device.local_mem_size)
    with pytest.raises(hetra.SyclKernelSubmitError, match="local memory beyond"):
        run("mirror", [x, too_much, too_much], [30], [5])


def test_atomics(run):
    x = np.random.default_rng(0).integers(-1000, 1000, 512, dtype="i4")
    _, out, wide = run("tally", [x, np.zeros(7, "i4"), np.zeros(1, "i8")], [512], [32])
    assert out.tolist() == [
        x.sum(),
        x.min(),
        x.max(),
        np.bitwise_xor.reduce(x),
        -x.sum(),
        1024,
        512,
    ]
    assert wide == int(x.sum()) << 32


def test_scalar_math(run):
    x = np.float32([-2.75, -0.3, 0.6, 3.5])
    expected = [
        *(np.sin(x), np.exp(x), abs(x) ** -0.5, x**3, x * x + 1, x.clip(-1, 1), 0.75 * x + 0.5),
        *(np.sign(x), np.maximum(x, 0), np.floor(x), np.arctan2(x, np.pi), np.degrees(x), x > 0),
        *(0 * x, np.exp(x), 2 * np.sign(x)),
    ]
    actual = run("reals", [x, np.zeros((4, 16), "f4")], [4])[1].T
    for row, values in enumerate(expected):
        # OpenCL promises no accuracy for native_exp. This is what it asks of half_exp.
        np.testing.assert_allclose(actual[row], values, rtol=2**-10 if row == 14 else 1e-4)

    def functions_of(x):
        bits = x % 2**32
        return [
            *(abs(x), bits.bit_count(), 32 - bits.bit_length(), (bits << 8 | bits >> 24) % 2**32),
            *(
                x * x >> 32,
                np.clip(2 * x, -(2**31), 2**31 - 1),
                max(x % 256 - 100, 0),
                (x + 7) >> 1,
            ),
            *(min(x, 3), np.clip(x, 0, 255), np.clip(round(x / 2), -32768, 32767), bits),
        ]

    numbers = [0, 5, -7, 200, 70_001, 2**31 - 1, -(2**31) + 1]
    _, out = run("integers", [np.int32(numbers), np.zeros((7, 12), "i8")], [7])
    assert out.tolist() == [functions_of(x) for x in numbers]
