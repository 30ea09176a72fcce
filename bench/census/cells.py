"""The cells of the census: each call of `calls.toml` at each size, type, shape and layout."""

import ast
import functools
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from census.arguments import ARRAYS, NUMBERS, SHAPES, Shape
from hetra.numpy._base.dispatch import Route

SMALL = 100

_CHAPTERS = tomllib.loads(Path(__file__).with_name("calls.toml").read_text())
TORCH_SPELLINGS: dict[str, str] = _CHAPTERS.pop("torch")
_NOT_TIMED: dict[str, str] = _CHAPTERS.pop("not_timed")


@dataclass(frozen=True)
class Cell:
    """One call on one kind of data."""

    chapter: str
    call: str
    size: str
    dtype: str
    form: str
    layout: str
    shape: Shape
    check: str | None

    @property
    def name(self) -> str:
        """What `--only` is matched against."""
        layout = "" if self.layout == "contiguous" else f" {self.layout}"
        return f"{self.chapter}: {self.call} {self.dtype} {self.form}{layout} {self.size}"


@functools.cache
def names_in(call: str) -> tuple[str, ...]:
    """Return the variables of a call, from left to right."""
    found = [node for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name)]
    return tuple(dict.fromkeys(node.id for node in sorted(found, key=lambda x: x.col_offset)))


def bind(call: str, module: ModuleType, arguments: dict[str, Any]) -> Callable[[], Any]:
    """Return a function that makes the call. Raises AttributeError if `module` lacks a name."""
    scope = dict(arguments)
    for name in names_in(call):
        if name not in scope and name not in ("tuple", "range"):
            scope[name] = getattr(module, name)
    body = f"{call}; return out" if "out" in names_in(call) else f"return {call}"
    exec(f"def run(): {body}", scope)
    return scope["run"]


def arrays_in(call: str) -> list[str]:
    """Return the names of a call's arrays."""
    return [name for name in names_in(call) if name in ARRAYS]


def numbers_for(shape: Shape) -> dict[str, Any]:
    """Return the arguments that are not arrays."""
    return {name: make(shape) for name, make in NUMBERS.items()}


def _variants(entry: dict[str, Any]) -> Iterator[tuple[str, str, str, str]]:
    dtype, *other_types = entry.get("types", ["f8"])
    form, *other_forms = entry.get("shapes", ["long"])
    for size in entry.get("sizes", ["small", "cached", "large"]):
        yield size, dtype, form, "contiguous"
        if size != "small":
            yield from ((size, other, form, "contiguous") for other in other_types)
            yield from ((size, dtype, other, "contiguous") for other in other_forms)
            yield from ((size, dtype, form, other) for other in entry.get("layouts", []))


def all_cells(cached: int, large: int) -> Iterator[Cell]:
    """Yield every cell, for these numbers of elements."""
    for chapter, entries in _CHAPTERS.items():
        for entry in entries:
            shrink = entry.get("shrink", 1)
            sizes = {"cached": cached // shrink, "large": large // shrink}
            for size, dtype, form, layout in _variants(entry):
                shape = SHAPES[form](max(sizes.get(size, 0), SMALL))
                for call in entry["calls"]:
                    yield Cell(chapter, call, size, dtype, form, layout, shape, entry.get("check"))


def left_out(namespace: ModuleType) -> list[str]:
    """Return the functions of `hetra.numpy` that have no cell, and no reason in the table."""
    calls = " ".join({cell.call for cell in all_cells(SMALL, SMALL)})
    named = {*re.findall(r"[\w.]+(?=\()", calls), *" ".join(_NOT_TIMED.values()).split()}
    modules = {"": namespace, "linalg.": namespace.linalg, "fft.": namespace.fft}
    functions = {
        prefix + name: function
        for prefix, module in modules.items()
        for name in module.__all__
        if getattr(function := getattr(module, name), "_route", None) is Route.DEVICE
    }
    counted = {id(function) for name, function in functions.items() if name in named}
    return sorted(name for name, function in functions.items() if id(function) not in counted)
