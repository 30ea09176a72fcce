"""Each route of a matrix product, at the shapes that choose it and at its edges."""

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches, dtypes_on, run_python

pytestmark = pytest.mark.sampled

# The stack, then m, k and n.
SHAPES = {
    "tiny stack": (3001, 3, 3, 3),
    "tiny stack of vectors": (3001, 4, 2, 1),
    "tiles and edges": (5, 6, 4, 7),
    "tall": (1, 20_003, 3, 3),
    "tall by a vector": (1, 20_003, 5, 1),
    "long sums": (1, 3, 5003, 4),
    "stack of long sums": (7, 2, 2050, 2),
    "long sums of panels": (2, 33, 2600, 21),
    "panels": (9, 37, 29, 35),
    "bands of panels": (1, 333, 40, 64),
    "deep panels": (1, 70, 300, 130),
    "blocks of a library's product": (2, 301, 130, 263),
    "shared library calls": (17, 66, 65, 67),
    "dots": (901, 1, 37, 1),
    "long dots": (3, 1, 150_001, 1),
    "rows by a vector": (2, 1003, 33, 1),
    "a vector by rows": (2, 1, 1003, 33),
}


@pytest.fixture(params=["i4", "i8", "f2", "f4", "f8", "c8"])
def dtype(request, quick_queue):
    if np.dtype(request.param) not in dtypes_on(quick_queue.sycl_device):
        pytest.skip("the device lacks the type")
    device = quick_queue.sycl_device
    if device.is_cpu and not device.has_aspect_host and request.param != "f4":
        pytest.skip("a generated kernel's route does not depend on its type")
    return np.dtype(request.param)


def whole_numbers(dtype, *shape):
    """Their sums of products are exact in any order. Those of integers wrap."""
    bound = np.iinfo(dtype).max if dtype.kind == "i" else 3
    parts = np.random.default_rng(shape).integers(-bound, bound, (2, *shape), endpoint=True)
    return (parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]).astype(dtype)


def layouts(host, queue):
    """By rows, by columns, and by rows with gaps between them."""
    yield ht.asarray(host, sycl_queue=queue)
    yield ht.asarray(host.mT.copy(), sycl_queue=queue).mT
    yield ht.asarray(np.pad(host, [(0, 0), (0, 0), (1, 200)]), sycl_queue=queue)[..., 1:-200]


def exactly(multiply, a, b):
    wide = a.dtype if a.dtype.kind == "i" else np.result_type(a.dtype, "d")
    return multiply(a.astype(wide), b.astype(wide)).astype(a.dtype)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_product(shape, dtype, quick_queue):
    count, m, k, n = shape
    a, b = whole_numbers(dtype, count, m, k), whole_numbers(dtype, count, k, n)[::-1]
    expected = exactly(np.matmul, a, b)
    xs, ys = list(layouts(a, quick_queue)), list(layouts(b, quick_queue))
    for x, y in [(xs[0], ys[0]), (xs[0], ys[1]), (xs[1], ys[0]), (xs[2], ys[2])]:
        assert_matches((x @ y) + 0, expected + 0)
    assert_matches((xs[1][0] @ ys[1][0]) + 0, expected[0] + 0)
    assert_matches((xs[0][0] @ ys[0]) + 0, exactly(np.matmul, a[0], b) + 0)


@pytest.mark.parametrize("shape", [(1, 5003, 3), (1, 2600, 37), (3, 70, 45), (17, 66, 67)])
def test_a_matrix_by_its_transpose(shape, dtype, quick_queue):
    a = whole_numbers(dtype, *shape)
    for x in layouts(a, quick_queue):
        assert_matches((x.mT @ x) + 0, exactly(np.matmul, a.mT, a) + 0)


@pytest.mark.parametrize("shape", [(2, 3, 17), (1, 901, 300), (1, 1, 150_001)])
def test_dot_products(shape, dtype, quick_queue):
    a = whole_numbers(dtype, *shape)
    b = a[::-1, ::-1, ::-1]
    y = ht.asarray(b.copy(), sycl_queue=quick_queue)
    for x in layouts(a, quick_queue):
        for pick in [np.s_[...], np.s_[0], np.s_[0, 0], np.s_[0, 0, ::-1]]:
            assert_matches(
                ht.vecdot(x[pick], y[pick]) + 0, exactly(np.vecdot, a[pick], b[pick]) + 0
            )
        assert_matches(ht.vecdot(y[0, 0], x) + 0, exactly(np.vecdot, b[0, 0], a) + 0)
        expected = exactly(lambda a, b: (a * b).sum((1, 2), a.dtype), a, b)
        assert_matches(ht.einsum("ijk,ijk->i", x, y) + 0, expected + 0)


def test_dot_products_of_every_length(dtype, quick_queue):
    a, b = whole_numbers(dtype, 2, 200)
    x, y = (ht.asarray(one, sycl_queue=quick_queue) for one in (a, b))
    lengths = range(1, 200, 1 if quick_queue.sycl_device.has_aspect_host else 37)
    found = ht.stack([x[:n] @ y[:n] for n in lengths])
    assert_matches(found + 0, np.array([exactly(np.dot, a[:n], b[:n]) for n in lengths]) + 0)


def test_a_long_dot_product_stays_accurate(quick_queue):
    x = ht.asarray(np.full(3_000_000, 0.1, "f4"), sycl_queue=quick_queue)
    assert_matches(ht.vecdot(x, x), np.asarray(3e6 * float(np.float32(0.1)) ** 2, "f4"), ulps=32)


@pytest.mark.level("standard")
@pytest.mark.parametrize("threads", ["4", "7"])
def test_a_product_is_cut_into_blocks_both_ways(threads):
    code = """
import numpy as np, hetra.tensor as ht
a, b = np.random.default_rng(0).integers(-3, 3, (2, 301, 263)).astype("d")
x, y = ht.asarray(a, device="host"), ht.asarray(b, device="host")
print(np.array_equal(ht.asnumpy(x @ y.T), a @ b.T), np.array_equal(ht.asnumpy(x.T @ y), a.T @ b))
"""
    assert run_python(code, HETRA_NUM_THREADS=threads) == "True True"


@pytest.mark.level("standard")
def test_stacks_and_thin_products_do_not_depend_on_the_threads():
    code = """
import zlib, numpy as np, hetra.tensor as ht
x = ht.asarray(np.random.default_rng(0).normal(size=(24, 130, 130)), device="host")
tall, rows = ht.reshape(x, (-1, 3)), ht.reshape(x, (-1, 40))
results = [x @ x, ht.linalg.inv(x), tall.T @ tall, rows.T @ rows, ht.vecdot(x, x[0, 0])]
print([zlib.crc32(ht.asnumpy(result).tobytes()) for result in results])
"""
    assert run_python(code, HETRA_NUM_THREADS="1") == run_python(code, HETRA_NUM_THREADS="3")
