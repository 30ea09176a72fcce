"""The names that have no version here."""

from typing import Any

import numpy as np

from hetra.numpy._base.dispatch import falls_back

# The functions that take no array, or that take any by its attributes.
_HELPERS = """base_repr binary_repr broadcast_shapes datetime_data format_float_positional
    format_float_scientific get_include get_printoptions getbufsize geterr geterrcall info isdtype
    isfortran isnat isscalar issubdtype iterable mintypecode nested_iters printoptions promote_types
    set_printoptions setbufsize seterr seterrcall show_config show_runtime test typename"""
# What other libraries look for, although it is not in `__all__`.
_PRIVATE = ("__array_api_version__", "_core", "_NoValue")


def look_up(name: str) -> Any:
    """Return NumPy's own type, constant, helper or module. A newer NumPy's function falls back."""
    if name.startswith("_") and name not in (*np.__all__, *_PRIVATE):
        raise AttributeError(f"module 'hetra.numpy' has no attribute {name!r}")
    theirs = getattr(np, name)
    is_function = callable(theirs) and not isinstance(theirs, type)
    is_helper = name.startswith("_") or name in _HELPERS.split()
    return falls_back(theirs) if is_function and not is_helper else theirs
