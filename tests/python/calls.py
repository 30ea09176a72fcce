"""Tables of calls, each a lambda whose parameters name what it needs: `lambda x, v: x @ v`."""

import ast
import functools
import inspect
from pathlib import Path

import pytest


def call_with(call, value_of):
    """Run `call`, giving each parameter `value_of(its name)`."""
    return call(*map(value_of, inspect.signature(call).parameters))


@functools.cache
def _lambdas_by_line(file):
    bodies = {}
    for node in ast.walk(ast.parse(Path(file).read_text())):
        if isinstance(node, ast.Lambda):
            bodies.setdefault(node.lineno, ast.unparse(node.body))
    return bodies


def source_of(value):
    """For `ids`: the body of a lambda, which must be the first on its line."""
    if getattr(value, "__name__", None) != "<lambda>":
        return None
    return _lambdas_by_line(value.__code__.co_filename)[value.__code__.co_firstlineno]


def cases_of(calls):
    """For `parametrize`. The glue is the same everywhere, so a CPU that compiles gets one in 20."""
    return [
        pytest.param(call, id=source_of(call), marks=pytest.mark.host_and_gpus if i % 20 else ())
        for i, call in enumerate(calls)
    ]
