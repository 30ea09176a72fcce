"""Each tile and layout of the generated kernel for matrix products."""

import numpy as np
import pytest

import hetra.tensor as ht
from support import assert_matches, supported

pytestmark = [pytest.mark.sampled, pytest.mark.level("standard")]


def whole_numbers(shape, dtype, seed):
    """Their products are exact in every type."""
    real, imaginary = np.random.default_rng(seed).integers(-9, 10, (2, *shape))
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


@pytest.mark.parametrize("dtype", ["f4", "i4", "f8", "c8", "c16"])
@pytest.mark.parametrize(
    ("batch", "m", "k", "n", "transposed"),
    [
        (300, 15, 70, 16, ""),
        (300, 31, 49, 30, "a"),
        (300, 60, 41, 63, "b"),
        (70, 250, 17, 255, "ab"),
        (1, 1530, 35, 1400, ""),
    ],
)
def test_products_are_exact(batch, m, k, n, transposed, dtype, queue, on):
    dtype = supported(dtype, queue)

    def factor(name, rows, columns):
        """A view with gaps after each row or column, and before the first."""
        is_transposed = name in transposed
        sides = (columns, rows + 1) if is_transposed else (rows, columns + 1)
        host = whole_numbers((batch, *sides), dtype, ord(name))
        return [x[..., 1:].mT if is_transposed else x[..., 1:] for x in (host, on(host))]

    (a, x), (b, y) = factor("a", m, k), factor("b", k, n)
    assert np.array_equal(ht.asnumpy(x @ y), a @ b)


def test_an_infinity_at_the_edge_of_a_tile_stays_in_its_row_and_column(on):
    a, b = np.ones((70, 45), "f4"), np.ones((45, 70), "f4")
    a[-1, -1] = b[-1, -1] = np.inf
    expected = np.full((70, 70), 45, "f4")
    expected[-1] = expected[:, -1] = np.inf
    assert_matches(on(a) @ on(b), expected)
