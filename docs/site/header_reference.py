"""Writes the C++ and C references, a page for each header, through Doxygen and Breathe.

Breathe lays a namespace out by kind of member. To follow each header's own order instead, this
regroups the declarations in Doxygen's XML.
"""

import itertools
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from sphinx.application import Sphinx

from pages import ROOT, directive, title, toctree, write

INCLUDE = ROOT / "include"
_HEADERS = {
    "cpp": ["hetra/*.hpp", "syclinterface/*.hpp"],
    "c": ["syclinterface/*.h", "syclinterface/Support/MemOwnershipAttrs.h"],
}
_TABLE = re.compile(r'^#include "(.+\.def)"$', re.MULTILINE)
_ROW = re.compile(r'^(?P<start>HETRA_\w+\([^"]*)(?P<text>(?:".*"\s*)+)\)$', re.MULTILINE)
_FILE_COMMENT = re.compile(r"\A#pragma once\n\n((?://(?!/).*\n)+)\n")


@dataclass(frozen=True)
class _Declaration:
    """Something that a header declares outside any class."""

    line: int
    namespace: str
    name: str
    element: Element

    @property
    def is_compound(self) -> bool:
        """Whether this is a class or a concept, which Doxygen describes in a file of its own."""
        return self.element.tag == "compounddef"


def _for_doxygen(header: str) -> str:
    """Document the header by its opening comment, and each row of a table by its description."""

    def row(match: re.Match[str]) -> str:
        description = "".join(re.findall(r'"(.*)"', match["text"]))
        return f"/// {description}\n{match['start']}0)"

    def table(match: re.Match[str]) -> str:
        return _ROW.sub(row, (INCLUDE / match[1]).read_text("utf-8"))

    def file_comment(match: re.Match[str]) -> str:
        return "/// \\file\n" + re.sub(r"(?m)^//", "///", match[1]) + "\n"

    return _FILE_COMMENT.sub(file_comment, _TABLE.sub(table, header))


def _is_internal(member: Element) -> bool:
    """Return whether a member is only for the library's own use."""
    types = ["".join(one.itertext()) for one in member.iterfind(".//type")]
    # A macro that only adapts the calls of a function has that function's name.
    is_adapter = member.get("kind") == "define" and "..." in member.findtext("param/defname", "")
    return is_adapter or any(re.search(r"\b(driver|runtime)::", text) for text in types)


def _read_compound(path: Path) -> Element:
    """Read one of Doxygen's files, and rewrite it without what a reader does not need."""
    # The Doxyfile explains the placeholder.
    root = ElementTree.fromstring(path.read_text("utf-8").replace("local_placeholder", "local"))
    for section in root.findall("*/sectiondef"):
        section[:] = itertools.filterfalse(_is_internal, section)
        for member in section:
            member.attrib.pop("inline", None)
        if len(section) == 0:
            root[0].remove(section)
    ElementTree.ElementTree(root).write(path, "utf-8")
    return root[0]


def _declarations(xml: Path) -> dict[str, list[_Declaration]]:
    """Return what each header declares, in its order."""
    found = defaultdict(list)

    def add(element: Element, namespace: str, name: str) -> None:
        [place] = element.findall("location")
        line = int(place.attrib["line"])
        found[place.attrib["file"]].append(_Declaration(line, namespace, name, element))

    index = ElementTree.parse(xml / "index.xml").getroot()
    compounds = [_read_compound(xml / f"{entry.get('refid')}.xml") for entry in index]
    namespaces = {
        one.findtext("compoundname") for one in compounds if one.get("kind") == "namespace"
    }
    for compound in compounds:
        kind, name = compound.get("kind"), compound.findtext("compoundname", "")
        outer, _, own = name.rpartition("::")
        if kind in ("namespace", "file"):
            for member in compound.iterfind("sectiondef/memberdef"):
                add(member, name if kind == "namespace" else "", member.findtext("name", ""))
        elif kind in ("class", "struct", "concept") and outer in {"", *namespaces}:
            add(compound, outer, own)
    return {header: sorted(them, key=lambda one: one.line) for header, them in found.items()}


def _add_group(xml: Path, name: str, members: list[Element]) -> None:
    """Give Breathe a group of these members, as if Doxygen had written it."""
    root = Element("doxygen", version="1", attrib={"xml:lang": "en"})
    group = SubElement(root, "compounddef", id=name, kind="group")
    SubElement(group, "compoundname").text = name
    SubElement(group, "sectiondef", kind="func").extend(members)
    ElementTree.ElementTree(root).write(xml / f"{name}.xml", "utf-8")
    index = ElementTree.parse(xml / "index.xml")
    SubElement(
        SubElement(index.getroot(), "compound", refid=name, kind="group"), "name"
    ).text = name
    index.write(xml / "index.xml", "utf-8")


def _entries(xml: Path, language: str, header: Path, declared: list[_Declaration]) -> Iterator[str]:
    """Yield the directives for a header's declarations."""
    project = f":project: {language}"
    members = [project, ":members:", ":undoc-members:"]
    for namespace, within in itertools.groupby(declared, lambda one: one.namespace):
        if language == "cpp":
            yield directive("cpp:namespace", namespace or "0")
            if namespace != "hetra" or declared[0].namespace != declared[-1].namespace:
                yield title(f"In the namespace ``{namespace}``", "-")
        for is_compound, run in itertools.groupby(within, lambda one: one.is_compound):
            things = list(run)
            if not is_compound:
                group = f"{header.stem}-{things[0].line}"
                _add_group(xml, group, [thing.element for thing in things])
                yield directive("doxygengroup", group, project, ":content-only:", ":undoc-members:")
                continue
            yield directive("cpp:namespace", "0")
            for thing in things:
                kind, name = thing.element.get("kind"), thing.element.findtext("compoundname", "")
                yield directive(
                    f"doxygen{kind}", name, *([project] if kind == "concept" else members)
                )
            yield directive("cpp:namespace", namespace or "0")


def _write_reference(app: Sphinx, language: str) -> None:
    folder, work = app.srcdir / "reference", app.srcdir / "doxygen" / language
    headers = [path for pattern in _HEADERS[language] for path in sorted(INCLUDE.glob(pattern))]
    for header in headers:
        write(work / header.name, _for_doxygen(header.read_text("utf-8")))
    subprocess.run(["doxygen", Path(__file__).with_name("Doxyfile")], cwd=work, check=True)
    xml = app.config.breathe_projects[language] = work / "xml"
    declarations = _declarations(xml)

    pages, rows = [], ["| Header | Declares |", "|---|---|"]
    for header in headers:
        if not (declared := declarations.get(header.name)):
            continue
        page, name = f"{language}/{header.stem}", header.name.removeprefix("dpctl_sycl_")
        write(
            folder / f"{page}.rst",
            # Doxygen links a header's name in a comment to this label.
            f".. _{header.name.replace('_', '__').replace('.', '_8')}:",
            title(name),
            f".. code-block:: {language}\n\n   #include <{header.relative_to(INCLUDE)}>",
            directive(
                "doxygenfile",
                header.name,
                f":project: {language}",
                ":sections: briefdescription detaileddescription",
            ),
            *_entries(xml, language, header, declared),
        )
        names = [
            *dict.fromkeys(one.name for one in declared if not one.name.startswith("operator"))
        ]
        shown = 12 if language == "cpp" else 3
        listed = ", ".join(f"`{one}`" for one in names[:shown]) + (", ..." if names[shown:] else "")
        pages.append(page)
        rows.append(f"| [{name}]({page}.rst) | {listed} |")
    write(folder / f"{language}.md", "## Headers", "\n".join(rows), toctree(pages))


def setup(app: Sphinx) -> dict[str, bool]:
    """Write both references before Sphinx reads."""
    app.connect("builder-inited", lambda app: _write_reference(app, "cpp"))
    app.connect("builder-inited", lambda app: _write_reference(app, "c"))
    return {"parallel_read_safe": True}
