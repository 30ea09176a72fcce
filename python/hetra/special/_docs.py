"""The docstrings of the ufuncs: one template, and a row for each."""

# The names of the inputs, the arguments of an example, and what that prints.
_ROWS = {
    "erf": ("x", "[0, 1, -1]", "[ 0.      0.8427 -0.8427]"),
    "erfc": ("x", "[0, 1, -1]", "[1.     0.1573 1.8427]"),
    "erfcx": ("x", "[0, 100]", "[1.     0.0056]"),
    "erfinv": ("x", "[0.5, 1, 2]", "[0.4769    inf    nan]"),
    "erfcinv": ("x", "[0.5, 0, 3]", "[0.4769    inf    nan]"),
    "ndtr": ("x", "[0, 1.96]", "[0.5   0.975]"),
    "log_ndtr": ("x", "[-40, -10]", "[-804.6084  -53.2313]"),
    "ndtri": ("p", "[0.975, 1, 2]", "[1.96  inf  nan]"),
    "gamma": ("x", "[5, 0.5, 0, -1]", "[24.      1.7725     inf     nan]"),
    "gammaln": ("x", "[1, 10, 0]", "[ 0.     12.8018     inf]"),
    "psi": ("x", "[1, 2]", "[-0.5772  0.4228]"),
    "beta": ("a, b", "[1, 2], 3", "[0.3333 0.0833]"),
    "betaln": ("a, b", "[1, 2], 3", "[-1.0986 -2.4849]"),
    "gammainc": ("a, x", "1, [0, 1, -1]", "[0.     0.6321    nan]"),
    "gammaincc": ("a, x", "1, [0, 1, -1]", "[1.     0.3679    nan]"),
    "rgamma": ("x", "[3, 0, -1]", "[0.5 0.  0. ]"),
    "gammasgn": ("x", "[2, -0.5, -1]", "[ 1. -1. nan]"),
    "expit": ("x", "[-1000, 0, 1]", "[0.     0.5    0.7311]"),
    "logit": ("p", "[0.5, 0.75, 1, 2]", "[0.     1.0986    inf    nan]"),
    "log_expit": ("x", "[-1000, -2]", "[-1000.        -2.1269]"),
    "xlogy": ("x, y", "[0, 2], [0, 10]", "[0.     4.6052]"),
    "xlog1py": ("x, y", "[0, 2], [-1, 9]", "[0.     4.6052]"),
    "entr": ("x", "[0, 0.5, -1]", "[0.     0.3466   -inf]"),
    "rel_entr": ("x, y", "[0, 1, -1], 0.5", "[0.     0.6931    inf]"),
    "j0": ("x", "[0, 1]", "[1.     0.7652]"),
    "j1": ("x", "[0, 1]", "[0.     0.4401]"),
    "y0": ("x", "[1, 0, -1]", "[0.0883   -inf    nan]"),
    "y1": ("x", "[1, 0, -1]", "[-0.7812    -inf     nan]"),
    "i0e": ("x", "[0, 1000]", "[1.     0.0126]"),
    "i1e": ("x", "[0, 1000]", "[0.     0.0126]"),
    "k0e": ("x", "[1000, 0]", "[0.0396    inf]"),
    "k1e": ("x", "[1000, 0]", "[0.0396    inf]"),
    "i0": ("x", "[0, 1]", "[1.     1.2661]"),
    "i1": ("x", "[0, 1]", "[0.     0.5652]"),
    "k0": ("x", "[1, 0, -1]", "[0.421   inf   nan]"),
    "k1": ("x", "[1, 0, -1]", "[0.6019    inf    nan]"),
}

_TEMPLATE = """{summary}

Parameters
----------
{inputs}
    Real numbers, as anything that `hetra.numpy.asarray` takes.{broadcasting}
out, where, dtype
    As for NumPy's ufuncs, whose other keywords it takes too.

Returns
-------
ndarray
    An array of `hetra.numpy`, on the input's device. It is float32 for float32, float16 and
    integers of up to 16 bits, and otherwise the device's widest real type. A pole or an argument
    outside the domain gives SciPy's infinity or NaN, and no warning.

Raises
------
TypeError
    If an input is complex.

Examples
--------
>>> from hetra import special
>>> print(special.{name}({arguments}).round(4))
{output}
"""


def docstring_of(name: str, summary: str) -> str:
    """Return the whole docstring of a ufunc."""
    inputs, arguments, output = _ROWS[name]
    return _TEMPLATE.format(
        name=name,
        summary=summary,
        inputs=inputs,
        broadcasting=" The two broadcast together." if "," in inputs else "",
        arguments=arguments,
        output=output,
    )
