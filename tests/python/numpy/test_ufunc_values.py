"""Every ufunc against NumPy's, in each of its types, at ordinary and special values."""

import itertools

import numpy as np
import pytest

import hetra.numpy as hnp

pytestmark = pytest.mark.host_and_gpus

UFUNCS = sorted(
    {f.__name__ for f in vars(np).values() if isinstance(f, np.ufunc) and f.signature is None}
    - {"isnat"}
)
TYPES = "?bBhHiIlLefdFD"
# The others must be exact for real numbers.
ROUNDED = [
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "cbrt",
    "cos",
    "cosh",
    "exp",
    "exp2",
    "expm1",
    "float_power",
    "hypot",
    "log",
    "log10",
    "log1p",
    "log2",
    "logaddexp",
    "logaddexp2",
    "power",
    "sin",
    "sinh",
    "tan",
    "tanh",
]
# NumPy's choice between two zeros depends on the processor.
EITHER_ZERO = {"fmax", "fmin", "maximum", "minimum"}


def values_of(code, count):
    dtype = np.dtype(code)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        small = [x for x in (0, 1, 2, 3, 6, 7, 12, 64, 100, -1, -2, -9) if x >= limits.min]
        return np.array([*small, limits.min, limits.min + 1, limits.max], dtype)
    if dtype.kind == "c":
        parts = [0.0, 0.5, -1.25, 3, np.inf, -np.inf, np.nan][:count]
        return np.array([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, limits.tiny, 0.1, 0.5, 1, 2, 2.5, 7, 180, limits.max]
    return np.array([*sizes, np.inf, *np.negative(sizes), -np.inf, np.nan], dtype)


def operands_for(name, codes):
    # Beyond the standard's special cases, C libraries differ for complex infinities and NaN.
    is_transcendental = name in ROUNDED or name in ("divide", "reciprocal", "square", "multiply")
    columns = [values_of(code, 4 if is_transcendental else None) for code in codes]
    if name == "power" and np.result_type(*codes).kind == "i":
        columns[1] = columns[1][columns[1] >= 0]
    if name == "reciprocal" and codes[0] not in "efd":
        columns[0] = columns[0][columns[0] != 0]  # NumPy converts infinity to an integer.
    return [grid.ravel() for grid in np.meshgrid(*columns)]


def check(name, operands, queue):
    placed = [hnp.asarray(x, device=queue) if isinstance(x, np.ndarray) else x for x in operands]
    try:
        with np.errstate(all="ignore"):
            expected = getattr(np, name)(*operands)
    except TypeError:
        with pytest.raises(TypeError):
            getattr(hnp, name)(*placed)
        return
    if name == "nextafter":  # Of two float16 zeros, NumPy before 2.5 gives the first, unlike C.
        expected = np.where(operands[0] == operands[1], operands[1], expected).astype(
            expected.dtype
        )
    results = getattr(hnp, name)(*placed)
    if not isinstance(expected, tuple):
        results, expected = [results], [expected]
    for result, wanted in zip(results, expected, strict=True):
        assert type(result) is hnp.ndarray
        ours, note = np.asarray(result), f"{name} of {[np.result_type(x) for x in operands]}"
        assert ours.dtype == wanted.dtype, note
        has_complex = any(np.iscomplexobj(x) for x in operands)
        if wanted.dtype.kind in "fc" and (name in ROUNDED or has_complex):
            limits = np.finfo(wanted.dtype)
            rtol = float(limits.eps) * (32 if has_complex else 4)
            # These cancel where the sum of the powers is near 1.
            atol = float(limits.eps if "logaddexp" in name else 2 * limits.smallest_subnormal)
            with np.errstate(all="ignore"):
                np.testing.assert_allclose(ours, wanted, rtol, atol, err_msg=note)
            continue
        np.testing.assert_array_equal(ours, wanted, note)
        if wanted.dtype.kind == "f" and name not in EITHER_ZERO:
            zeros = wanted == 0
            np.testing.assert_array_equal(np.signbit(ours[zeros]), np.signbit(wanted[zeros]), note)


@pytest.fixture
def types(queue, monkeypatch):
    """Each type costs a device a compilation, so it gets one of each kind."""
    monkeypatch.setenv("HETRA_FALLBACK", "error")
    return TYPES if queue.sycl_device.has_aspect_host else "bf"


@pytest.mark.parametrize("name", UFUNCS)
def test_each_type_has_numpys_values(name, types, queue):
    for code in types:
        check(name, operands_for(name, code * getattr(np, name).nin), queue)


@pytest.mark.parametrize("name", [name for name in UFUNCS if getattr(np, name).nin == 2])
def test_mixed_types_and_python_numbers_have_numpys_values(name, types, queue):
    pairs = ["bB", "lL", "?e", "eb", "el", "fi", "dl", "fh", "FD"] if types == TYPES else ["fi"]
    for codes in pairs:
        check(name, operands_for(name, codes), queue)
    for code, number in itertools.product("?Bief" if types == TYPES else "", (True, 3, 1.5)):
        x = np.array([0, 1, 2, 5], code)
        check(name, [x, number], queue)
        check(name, [number, x], queue)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_ldexp_undoes_frexp_at_every_exponent(dtype, queue):
    limits = np.finfo(dtype)
    x = np.ldexp(dtype(-0.8), np.arange(limits.minexp - limits.nmant, limits.maxexp + 1))
    check("frexp", [x], queue)
    np.testing.assert_array_equal(hnp.ldexp(*hnp.frexp(hnp.asarray(x, device=queue))), x)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32, np.float64])
def test_i0_has_numpys_type_and_values(dtype, queue):
    x = np.linspace(-10, 10, 41).astype(dtype)
    ours, theirs = np.asarray(hnp.i0(hnp.asarray(x, device=queue))), np.i0(x)
    assert ours.dtype == theirs.dtype
    np.testing.assert_allclose(ours, np.i0(x.astype(float)), rtol=8 * np.finfo(ours.dtype).eps)
    with pytest.raises(TypeError, match="complex"):
        hnp.i0(hnp.asarray([1j], device=queue))
