"""The functions whose small calls on the host NumPy answers sooner than a composition can start.

None of them keeps an argument, and few of their calls give a view. None is an element-wise function
whose rounding could differ from hetra's: an element's result must not depend on its array's size.
"""

import functools
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from hetra.numpy._base import native

# How large a call may be: the sum of its arrays' sizes and its integers.
_LINEAR = 4096
_CUBIC = 1024
_GROWING = 256

_LIMITS = {
    _LINEAR: """all allclose any append argmax argmin argpartition argwhere around
        array_equal array_equiv average bartlett bincount bitwise_count blackman block choose clip
        column_stack compress concatenate count_nonzero cross cumprod cumsum cumulative_prod
        cumulative_sum deg2rad degrees delete diff digitize divmod dstack ediff1d extract fix
        flatnonzero frexp full_like geomspace gradient hamming hanning heaviside histogram
        histogram_bin_edges hstack insert interp intersect1d isclose iscomplex isin isneginf
        isposinf isreal lcm ldexp lexsort linspace logspace max mean median min modf nan_to_num
        nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian nanmin nanpercentile
        nanprod nanquantile nanstd nansum nanvar nonzero packbits partition percentile polyadd
        polyder polyfit polyint polysub prod ptp quantile rad2deg radians ravel_multi_index round
        searchsorted select setdiff1d setxor1d sort_complex spacing stack std sum take
        take_along_axis trace trapezoid union1d unique unique_all unique_counts unique_inverse
        unpackbits unravel_index unwrap var vdot vecdot vstack where fft.fftfreq fft.rfftfreq
        linalg.cross linalg.matrix_norm linalg.norm linalg.trace linalg.vecdot linalg.vector_norm
        copyto fill_diagonal place put_along_axis putmask""",
    _CUBIC: """convolve correlate matvec polymul vecmat linalg.cholesky linalg.cond linalg.det
        linalg.eig linalg.eigh linalg.eigvals linalg.eigvalsh linalg.inv linalg.lstsq
        linalg.matrix_rank linalg.pinv linalg.qr linalg.slogdet linalg.solve linalg.svd
        linalg.svdvals linalg.tensorinv linalg.tensorsolve""",
    _GROWING: """corrcoef cov diagflat dot einsum eye full histogram2d histogramdd identity indices
        inner kron meshgrid outer pad repeat resize roots tensordot tile tri tril_indices
        triu_indices vander linalg.matrix_power linalg.multi_dot linalg.outer linalg.tensordot
        argsort sort""",
}
_WRITERS = ("at", "copyto", "fill_diagonal", "place", "put_along_axis", "putmask")
# The ufuncs whose methods are delegated.
_FOLDING = ("add", "multiply", "maximum", "minimum", "fmax", "fmin", "logical_and", "logical_or")
# NumPy is lent read-only views, so that it refuses an `out`. In older releases these write to one.
_IGNORE_READ_ONLY = re.compile("accumulate|(nan)?cum.*")
_IS_OLDER = np.lib.NumpyVersion(np.__version__) < "2.4.0"


def _delegate(ours: native.Dispatcher, theirs: Callable[..., Any], name: str, most: int) -> None:
    if _IS_OLDER and _IGNORE_READ_ONLY.fullmatch(name):
        return
    # It has been seen that no argument overrides the function.
    theirs = getattr(theirs, "__wrapped__", theirs)
    if name in ("argsort", "sort"):  # Every sort of hetra's is stable.
        theirs = functools.partial(theirs, stable=True)
    native.delegate(ours, theirs, most, name in _WRITERS)


def delegate_method(ours: native.Dispatcher, theirs: Callable[..., Any], name: str) -> None:
    """Let NumPy answer the small calls of a ufunc's method, if it is one of those."""
    if name != "outer" and theirs.__name__ in _FOLDING:
        _delegate(ours, getattr(theirs, name), name, _LINEAR)


def delegate_functions(namespace: object) -> None:
    """Let NumPy answer the small calls of the functions above, if this release of it has them."""
    for most, names in _LIMITS.items():
        for name in names.split():
            find = operator.attrgetter(name)
            if "." in name or hasattr(np, name):
                _delegate(find(namespace), find(np), name, most)
