"""The entries that many docstrings share, each written once."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_DEVICE = """device
    Where the array is made: a filter string such as "gpu", a `SyclDevice`, a `SyclQueue`, or
    another array's `device`."""
_USM_TYPE = """usm_type
    The kind of memory: "device", "shared" or "host"."""
_QUEUE = """sycl_queue
    Another way to give a queue. If `device` is given too, the two must agree."""

_ENTRIES = {
    # Making arrays
    "shape": """shape
    The length of each axis, or of the only one.""",
    "device": f"{_DEVICE} None is the default device.",
    "placement": f"{_DEVICE} None is the default device.\n{_USM_TYPE}\n{_QUEUE}",
    "placement_like": f"""{_DEVICE} None is the input array's queue, or else the default device.
{_USM_TYPE} None is the input array's, or else "device".
{_QUEUE}""",
    "dtype": """dtype
    The type of the elements. By default it is the device's widest real type.""",
    "dtype_like": """dtype
    The type of the elements. By default it is that of `x`.""",
    "order": """order
    The layout in memory: "C" by rows, or "F" by columns.""",
    "order_like": """order
    The layout in memory: "C" by rows, "F" by columns, "A" by columns only if the input is, or
    "K" as near to the input's as it can be.""",
    "out": """out
    An array to write the result to, and to return. It must have exactly the result's shape, type
    and queue, and may overlap an input.""",
    # Reductions and scans
    "axis": """axis
    The axis or axes to reduce, or None for all.""",
    "keepdims": """keepdims
    Whether each reduced axis stays, with length one, so that the result broadcasts with `x`.""",
    "sum_dtype": """dtype
    The type of the result, to which the elements are converted first. By default bool and signed
    integers give int64, unsigned ones uint64, and the others keep their type.""",
    "real_dtype": """dtype
    The type of the result. By default integers give floating point, and the others keep their
    type.""",
    "nan_dtype": """dtype
    A type to which the elements are converted first.""",
    "correction": """correction
    What is taken from the count `n` before dividing: 0 for a population, 1 for a sample. Unless
    `n - correction` is positive, the result is NaN.""",
    "ddof": """ddof
    What is taken from the count `n` before dividing: 0 for a population, 1 for a sample.""",
    "one_axis": """axis
    The axis to work along. It may be left out only for a vector.""",
    "flat_axis": """axis
    The axis to work along. With None, the array is flattened first.""",
    "q": """q
    A fraction from 0 to 1, or a list or array of them.""",
    "method": """method
    What a quantile between two elements is: their "linear" interpolation, the "lower", the
    "higher" or the "nearest" one, or their "midpoint".""",
    # Indexing and sorting
    "mode": """mode
    What becomes of an index outside an axis of length `n`. With "wrap" it is clamped to
    `-n` ... `n - 1`, and counts from the end if negative; unlike in NumPy, it is not taken modulo
    `n`. With "clip" it is clamped to `0` ... `n - 1`.""",
    "sorting": """axis
    The axis to sort along.
descending
    Whether the greatest comes first. Equal elements keep their order either way.
stable, kind
    These change nothing, since every sort is stable. `kind` may be None, "stable", "mergesort" or
    "radixsort".""",
    # Linear algebra
    "matrices": """x
    A floating-point matrix, or a stack of them in the last two axes.""",
    "square_matrices": """x
    A square floating-point matrix, or a stack of them in the last two axes.""",
    "rtol": """rtol
    Singular values up to `rtol` times the largest count as zero. An array gives one for each
    matrix. By default it is the type's epsilon times the longer side.""",
    # Fourier transforms
    "fft_n": """n
    The number of points, to which the input is cut or padded with zeros.""",
    "fft_axis": """axis
    The axis to transform.""",
    "fft_s": """s
    The number of points along each of `axes`, to which the input is cut or padded with zeros.""",
    "fft_axes": """axes
    The axes to transform: by default the last `len(s)`, or all.""",
    "norm": """norm
    The direction that divides by the number of points: "backward" or "forward". With "ortho" both
    divide by its square root.""",
    # Errors
    "bad_axis": """numpy.exceptions.AxisError
    If an axis is out of range.""",
    "bad_device": """hetra.SyclDeviceCreationError
    If no device matches `device`.""",
    "bad_out": """ValueError
    If `out` has another shape or type than the result, or is read-only.""",
    "complex": """TypeError
    If the elements are complex.""",
    "integers": """TypeError
    If the elements are integers or bool. Convert them with `astype`.""",
    "no_elements": """ValueError
    If a reduced axis is empty.""",
    "no_points": """ValueError
    If there would be no points to transform.""",
    "not_array": """TypeError
    If the input is not a usm_ndarray. Make one with `asarray`.""",
    "not_finite": """LinAlgError
    If an element is infinite or NaN.""",
    "not_square": """LinAlgError
    If the matrices are not square.""",
    "not_square_or_finite": """LinAlgError
    If the matrices are not square, or an element is infinite or NaN.""",
    "two_queues": """hetra.utils.ExecutionPlacementError
    If the arrays are on different queues. Move one with `to_device`.""",
}

_PLACEHOLDER = re.compile(r"\n( *)\{(\w+)\}$", re.MULTILINE)


def _entry(placeholder: re.Match[str]) -> str:
    indent, name = placeholder.groups()
    return f"\n{_ENTRIES[name]}".replace("\n", "\n" + indent)


def fill_doc(function: Function) -> Function:
    """Replace each line of the docstring that is just `{name}` with the entry of that name."""
    if function.__doc__:  # There is none under `python -OO`.
        function.__doc__ = _PLACEHOLDER.sub(_entry, function.__doc__)
    return function
