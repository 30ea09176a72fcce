"""Writes the reference of hetra.numpy: each name, NumPy's page for it, and what differs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pkgutil import resolve_name
from types import ModuleType

import numpy as np
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxRole

import hetra.numpy as hnp
from guides import relink
from list_numpy_names import MODULES, OWN, names_by_heading
from pages import DOCS, toctree, write
from python_entries import docstring, entry

_MANUAL = "https://numpy.org/doc/{}.{}/reference/".format(*np.__version__.split("."))
_DIFFERENCES = DOCS / "numpy-differences.md"

# Where NumPy's manual has the names that match, or None if nowhere. The first match counts.
_PAGES = {
    r"(False_|True_|ScalarType|__version__|core|little_endian|sctypeDict|test|typecodes)": None,
    r"abs": "generated/numpy.absolute.html",
    r"bitwise_not": "generated/numpy.invert.html",
    r"index_exp": "generated/numpy.s_.html",
    r"(e|euler_gamma|inf|nan|newaxis|pi)": "constants.html#numpy.{name}",
    r"(char|ctypeslib|dtypes|emath|exceptions|fft|lib|linalg|rec|strings|testing)": (
        "routines.{name}.html"
    ),
    r"f2py": "../f2py/index.html",
    r"ma": "maskedarray.html",
    r"polynomial": "routines.polynomials-package.html",
    r"random": "random/index.html",
    r"typing": "typing.html",
    r"(u?int|float|complex)\d+": "arrays.scalars.html#sized-aliases",
    r"random\.(Generator|default_rng)": "random/generator.html#numpy.{name}",
    r"random\.RandomState": "random/legacy.html#numpy.{name}",
    r"random\.(BitGenerator|SeedSequence)": "random/bit_generators/generated/numpy.{name}.html",
    r"random\.[A-Z]\w+": "random/bit_generators/{last}.html",
    r"random\.\w+": "random/generated/numpy.{name}.html",
}


def url_of(name: str) -> str | None:
    """Return the address of NumPy's page for a name such as "linalg.svd"."""
    theirs = resolve_name(f"numpy.{name}")
    is_scalar = isinstance(theirs, type) and issubclass(theirs, np.generic) and name != "record"
    usual = "arrays.scalars.html#numpy.{name}" if is_scalar else "generated/numpy.{name}.html"
    page = next((page for names, page in _PAGES.items() if re.fullmatch(names, name)), usual)
    return page and _MANUAL + page.format(name=name, last=name.rpartition(".")[2].lower())


class NumPyName(SphinxRole):
    """A name of hetra.numpy, which the search finds and which links to NumPy's page."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        """Return the name's anchor, around its link."""
        name = f"hetra.numpy.{self.text}"
        ours = resolve_name(name)
        if not isinstance(ours, ModuleType):
            kind = "class" if isinstance(ours, type) else "function" if callable(ours) else "data"
            self.env.domains.python_domain.note_object(name, kind, name)
        label: nodes.Node = nodes.literal(text=self.text.rpartition(".")[2])
        if url := url_of(self.text):
            label = nodes.reference("", "", label, refuri=url)
        return [nodes.inline("", "", label, ids=[name])], []


def _differences() -> dict[str, list[str]]:
    """Return the rows of the page of differences that name each function, other than as advice."""
    found = defaultdict(list)
    for what, text in re.findall(r"(?m)^\| (.+?) \| ([^|]+) \|$", _DIFFERENCES.read_text("utf-8")):
        facts = re.sub(r"\b(Use|Pass) .*?\.( |$)", "", f"{what} {text}")
        for name in set(re.findall(r"`(\w+)(?:\(.*?\))?`", facts)):
            module = next((one for one in MODULES if hasattr(resolve_name(one), name)), None)
            found[f"{module}.{name}"].append(f"**{what}.** {text}")
    return found


def _additions(app: Sphinx) -> Iterator[str]:
    """Yield an entry for each name that NumPy lacks, and for what says where an array is."""
    for name in sorted(set(dir(hnp)) - set(np.__all__)):
        thing = getattr(hnp, name)
        yield entry(app.config, name, thing, text=docstring(thing))
    for cls in ("ndarray", "random.Generator"):
        ours, theirs = resolve_name(f"hetra.numpy.{cls}"), resolve_name(f"numpy.{cls}")
        for name in dir(ours):
            if name[0] != "_" and (name in ("device", "to_device") or not hasattr(theirs, name)):
                yield entry(app.config, f"{cls}.{name}", getattr(ours, name), in_class=True)


def _write_reference(app: Sphinx) -> None:
    folder, differences = app.srcdir / "reference", _differences()
    for module in MODULES:
        page = folder / f"numpy/{module}.md"
        write(page, f"# hetra.{module}", f"```{{py:module}} hetra.{module}\n```")
        write(page, "Each name links to NumPy's page. See [how to read this one](../numpy.md).")
        headings = names_by_heading(resolve_name(module), resolve_name(f"hetra.{module}"))
        for heading, names in sorted(headings.items(), key=lambda item: -len(item[1])):
            full_names = {name: f"{module}.{name}" for name in names}
            roles = (f"{{numpy}}`{name.removeprefix('numpy.')}`" for name in full_names.values())
            write(page, f"## {heading}", "{.names}\n" + " ".join(roles))
            noted = defaultdict(list)
            for name, full_name in full_names.items():
                for note in differences[full_name]:
                    noted[note].append(f"`{name}`")
            rows = [f"| {', '.join(names)} | {note} |" for note, names in noted.items()]
            if rows and heading != OWN:
                table = "\n".join(["| Names | What differs |", "|---|---|", *rows])
                write(page, relink(table, _DIFFERENCES, page, app.srcdir))

    links = "\n".join(f"- [`hetra.{module}`](numpy/{module}.md)" for module in MODULES)
    write(folder / "numpy.md", "## Modules", links, toctree([f"numpy/{one}" for one in MODULES]))
    entries = "\n".join([".. py:currentmodule:: hetra.numpy\n", *_additions(app)])
    write(folder / "numpy.md", "## Names that NumPy lacks", f"```{{eval-rst}}\n{entries}\n```")


def setup(app: Sphinx) -> dict[str, bool]:
    """Write the reference before Sphinx reads."""
    app.add_role("numpy", NumPyName())
    app.connect("builder-inited", _write_reference)
    return {"parallel_read_safe": True}
