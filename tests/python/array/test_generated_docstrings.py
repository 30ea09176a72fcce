"""Docstrings that are put together from shared entries and from tables."""

import inspect
import re

import numpy as np
import pytest

import hetra.numpy as hnp
import hetra.tensor as ht
from hetra._core import elementwise
from hetra.tensor._docs import _ENTRIES, fill_doc
from support import run_python

KINDS = {"bool": "bool", "floating-point": "float32", "complex": "complex64"}

# For a shared entry under `Raises`: its error, and an input and keywords that deserve it.
BAD_CALLS = {
    "bad_axis": (np.exceptions.AxisError, np.eye(2), {"axis": 9}),
    "complex": (TypeError, np.eye(2, dtype=complex), {}),
    "integers": (TypeError, np.eye(2, dtype=int), {}),
    "no_elements": (ValueError, np.ones(0), {}),
    "no_points": (ValueError, np.ones(2), {"n": 0}),
    "not_finite": (np.linalg.LinAlgError, np.full((2, 2), np.nan), {}),
    "not_square": (np.linalg.LinAlgError, np.ones((2, 3)), {}),
    "not_square_or_finite": (np.linalg.LinAlgError, np.full((2, 2), np.nan), {}),
}


def accepts(function, *args, **kwargs):
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True


def test_an_entry_takes_the_place_and_the_indent_of_its_line():
    def function():
        pass

    function.__doc__ = "Make it.\n\n  {shape}\n  >>> print(f'{shape}')"
    assert fill_doc(function) is function
    assert function.__doc__.splitlines()[2:] == [
        "  shape",
        "      The length of each axis, or of the only one.",
        "  >>> print(f'{shape}')",
    ]


@pytest.mark.parametrize(
    "holder", [ht, ht.linalg, ht.fft, ht.random, ht.random.Generator, ht.lib.stride_tricks]
)
def test_no_placeholder_is_left(holder):
    functions = inspect.getmembers(holder, callable)
    assert [
        name for name, member in functions if re.search(r"^ *\{\w+\}$", member.__doc__ or "", re.M)
    ] == []


@pytest.mark.parametrize("entry", BAD_CALLS)
def test_functions_of_one_array_raise_the_shared_errors_that_they_list(entry):
    error, data, keywords = BAD_CALLS[entry]
    x = ht.asarray(data, device="host")
    functions = [
        function
        for module in (ht, ht.linalg, ht.fft)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if not name.startswith("_")
        and _ENTRIES[entry] in inspect.getdoc(function)
        and accepts(function, x, **keywords)
        and function not in (ht.concat, ht.stack)  # These take a list.
    ]
    assert functions
    for function in functions:
        with pytest.raises(error):
            function(x, **keywords)


def test_the_package_works_without_docstrings():
    code = "import hetra.special, hetra.tensor as ht; print(ht.sum.__doc__, ht.sum(ht.arange(4)))"
    assert run_python(code, PYTHONOPTIMIZE="2") == "None 6"


@pytest.mark.parametrize("name", [name for name in dir(elementwise) if not name.startswith("_")])
def test_an_elementwise_function_refuses_the_types_that_it_says(name):
    function = getattr(ht, name)
    arity = 2 if "\nx1, x2\n" in function.__doc__ else 1
    said = function.__doc__.partition("\nTypeError\n")[2].partition(".")[0]
    for words, dtype in KINDS.items():
        inputs = [ht.ones(1, dtype=dtype, device="host")] * arity
        if words in said or (words == "complex" and "floating-point" in said):
            with pytest.raises(TypeError):
                function(*inputs)
        else:
            is_bool = function(*inputs).dtype == ht.bool
            assert is_bool or "A bool array" not in function.__doc__


def test_numpys_functions_keep_numpys_docstrings():
    for function in (hnp.add, hnp.take, hnp.linalg.solve, hnp.fft.fft, hnp.i0, hnp.ndarray.sum):
        assert "hetra" not in function.__doc__
