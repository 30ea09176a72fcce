"""Writes docs/numpy-names.md, which says where hetra.numpy does the work of each NumPy name."""

import textwrap
from collections import defaultdict
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType

import numpy

from hetra.numpy._base.dispatch import Route

PAGE = Path(__file__).resolve().parents[1] / "docs/numpy-names.md"
MODULES = [
    "numpy",
    "numpy.linalg",
    "numpy.fft",
    "numpy.random",
    "numpy.lib.stride_tricks",
    "numpy.emath",
]
OWN = "NumPy's own"

INTRODUCTION = f"""# NumPy's names in hetra.numpy

`python tools/list_numpy_names.py` writes this page from the code, for NumPy {numpy.__version__}.
It shows where each function of [`hetra.numpy`](numpy.md) does its work.

| Heading | Means |
|---|---|
| On the device | The work runs where the data is. Strings, objects and dates go to NumPy. |
| Passed through | The work belongs on the host. NumPy does it, and arrays are copied both ways. |
| Falls back | Numeric work that NumPy does, as [`HETRA_FALLBACK`](settings.md) allows. |
| {OWN} | The very object that NumPy has: a type, a constant, a helper or a module. |
"""


def names_by_heading(theirs: ModuleType, ours: ModuleType) -> dict[str, list[str]]:
    """Sort the public names of one of NumPy's modules."""
    found = defaultdict(list)
    for name in sorted(getattr(theirs, "__all__", ours.__all__), key=str.lower):
        member = getattr(ours, name)
        route = getattr(member, "_route", Route.DEVICE)
        found[OWN if member is getattr(theirs, name) else route.value.capitalize()].append(name)
    return found


def page() -> str:
    """Return the page's text."""
    headings = [*(route.value.capitalize() for route in Route), OWN]
    counts, sections = [], []
    for module in MODULES:
        found = names_by_heading(resolve_name(module), resolve_name(f"hetra.{module}"))
        counts.append(f"| `{module}` | {' | '.join(str(len(found[one])) for one in headings)} |")
        sections.append(f"## {module}")
        for heading in filter(found.get, headings):
            names = " ".join(f"`{name}`" for name in found[heading])
            sections.append(textwrap.fill(f"**{heading}:** {names}", 110))
    table = [f"| Module | {' | '.join(headings)} |", "|---" + "|--:" * len(headings) + "|", *counts]
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(table), *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
