"""Writes the Python reference: for each module a table of its names, and their entries by topic."""

import importlib
import inspect
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from sphinx.application import Sphinx
from sphinx.ext.napoleon.docstring import NumpyDocstring

from pages import title, toctree, write
from python_entries import CLASSES, docstring, entry, is_ours

_PACKAGES = ["hetra", "hetra.tensor", "hetra.special", "hetra.dask"]

# The pages of the larger modules. A name goes to the first whose pattern is found in
# "<the module that defines it> <name>", or else to one for the rest.
_TOPICS = {
    "hetra": {
        "Devices and platforms": r"_devices |Sycl(Device|Platform)$|platform",
        "Queues, contexts and events": r"Sycl(Queue|Context|Event)$|deferring",
        "Kernels and their arguments": r"Kernel(Arg)?$|LocalAccessor|WorkGroupMemory",
        "Profiling": r"_profile |_timer ",
        "Errors": r"_errors ",
        "Enumerations": r"_core [a-z_]+$",
    },
    "hetra.tensor": {
        "The array class": r" (usm_ndarray|Device)$",
        "Making arrays": r"_creation ",
        "Element-wise functions": r"elementwise ",
        "Shapes and joining": r"_manipulation ",
        "Indexing": r"_indexing ",
        "Reductions and scans": r"_statistics ",
        "Leaving NaN out": r"_nan ",
        "Searching, sorting and sets": r"_(searching|sorting|sets) ",
        "Products": r"_products |linalg ",
        "NumPy's other functions": r"_extras ",
        "Fusion": r"_fuse |TracingError",
        "Data types and constants": r"_data_types |^(None|numpy) ",
        "Exchange, files and printing": r"_(dlpack|numpy|files|printing) ",
    },
    "hetra.special": {
        "The error function and the normal distribution": r"erf|ndtr",
        "The gamma function and its relatives": r"gamma|beta|psi",
        "Bessel functions": r" [ijky]\de?$",
        "Odds, entropy and softmax": r"it$|entr|xlog|_softmax ",
    },
}


def _public(module: ModuleType) -> dict[str, Any]:
    names = getattr(module, "__all__", [name for name in dir(module) if name[0] != "_"])
    return {name: getattr(module, name) for name in sorted(names, key=str.lower)}


def _walk(module: ModuleType) -> Iterator[ModuleType]:
    yield module
    for inner in filter(inspect.ismodule, _public(module).values()):
        yield from _walk(inner)


def _by_topic(module: ModuleType) -> dict[str, dict[str, Any]]:
    patterns = _TOPICS.get(module.__name__, {}) | {"Other names": ""}
    topics: dict[str, dict[str, Any]] = {topic: {} for topic in patterns}
    for name, thing in _public(module).items():
        if not inspect.ismodule(thing):
            key = f"{getattr(thing, '__module__', None)} {name}"
            topics[next(t for t in patterns if re.search(patterns[t], key))][name] = thing
    return {topic: things for topic, things in topics.items() if things}


def _summary(thing: Any) -> str:
    """Return the first sentence of the docstring."""
    return re.split(r"(?<=\.) (?=[A-Z`])", " ".join(docstring(thing).split("\n\n")[0].split()))[0]


def _table(rows: dict[str, Any]) -> str:
    lines = [f"   * - :py:obj:`~{name}`\n     - {_summary(thing)}" for name, thing in rows.items()]
    return "\n".join([".. list-table::\n   :class: summary\n", *lines])


def _entries(app: Sphinx, module: ModuleType, things: dict[str, Any]) -> Iterator[str]:
    """Yield the entries. One for another name of the same object only points to that."""
    for name, thing in things.items():
        own = getattr(thing, "__name__", name)
        first = CLASSES.get(own) if isinstance(thing, type) else f"{module.__name__}.{own}"
        is_alias = is_ours(thing) and first != f"{module.__name__}.{name}"
        is_alias &= isinstance(thing, type) or getattr(module, own, None) is thing
        yield entry(app.config, name, thing, text=f"The same as `{first}`." if is_alias else "")


def _write_module(app: Sphinx, module: ModuleType) -> None:
    name, topics = module.__name__, _by_topic(module)
    page = app.srcdir / f"reference/python/{name}.rst"
    text = str(NumpyDocstring(docstring(module), app.config))
    write(page, title(name), f".. py:module:: {name}", text)
    for topic, things in topics.items():
        table = _table({f"{name}.{one}": thing for one, thing in things.items()})
        if len(topics) == 1:
            write(page, table, *_entries(app, module, things))
            continue
        part = f"{name}-" + re.sub(r"\W+", "-", topic.lower())
        write(page, title(topic, "-"), table, f".. toctree::\n   :hidden:\n\n   {part}")
        start = [title(topic), f".. py:currentmodule:: {name}", table]
        write(page.with_name(f"{part}.rst"), *start, *_entries(app, module, things))


def _write_reference(app: Sphinx) -> None:
    modules = [one for name in _PACKAGES for one in _walk(importlib.import_module(name))]
    for module in modules:
        for name, thing in _public(module).items():
            if isinstance(thing, type) and is_ours(thing) and name == thing.__name__:
                CLASSES.setdefault(name, f"{module.__name__}.{name}")
    modules = list(filter(_by_topic, modules))
    for module in modules:
        _write_module(app, module)
    table = _table({module.__name__: module for module in modules}).replace("`~", "`")
    pages = toctree([f"python/{module.__name__}" for module in modules])
    write(app.srcdir / "reference/python.md", f"```{{eval-rst}}\n{table}\n```", pages)


def setup(app: Sphinx) -> dict[str, bool]:
    """Write the reference before Sphinx reads, and before that of hetra.numpy needs `CLASSES`."""
    app.connect("builder-inited", _write_reference, priority=400)
    return {"parallel_read_safe": True}
