"""A pytest plugin that points the tests in NumPy's wheel at hetra.numpy.

Once a test module has been imported, NumPy's modules and functions among its globals are replaced.
`numpy.testing` stays, and reads hetra's arrays as any library would.
"""

from typing import Any

import numpy
import pytest

import hetra.numpy

INDEX_TRICKS = ("c_", "mgrid", "ogrid", "r_")


def replacements() -> dict[int, Any]:
    """What takes the place of each of NumPy's objects, by its identity."""
    pairs = [(numpy, hetra.numpy), (numpy.linalg, hetra.numpy.linalg), (numpy.fft, hetra.numpy.fft)]
    found = {id(theirs): ours for theirs, ours in pairs}
    for theirs, ours in pairs:
        for name, member in vars(theirs).items():
            if name in theirs.__all__ and (callable(member) or name in INDEX_TRICKS):
                found.setdefault(id(member), getattr(ours, name))
    return found


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    found = replacements()
    for module in {item.module for item in items}:
        for name, value in list(vars(module).items()):
            setattr(module, name, found.get(id(value), value))
