"""Brings the repository's Markdown into the site, with the files and folders that it links to."""

import os
import re
import shutil
from pathlib import Path

from pygments.lexers import find_lexer_class_for_filename
from sphinx.application import Sphinx

from pages import DOCS, ROOT, toctree, write

_LINK = re.compile(r"(?<=\]\()(?P<path>[\w./+-]*)(?P<anchor>#[\w-]+)?(?=\))")


def _page_for(path: Path, site: Path) -> Path:
    """Return what stands for a path of the repository. Code and folders get a page on first use."""
    if path.parent in (DOCS, DOCS / "reference") and path.is_file():
        return site / path.relative_to(DOCS)
    if path.parent == ROOT and path.suffix == ".md":
        return site / path.name
    name = path.relative_to(ROOT)
    page = site / "files" / f"{name}.md"
    if not page.exists():
        write(page, "---\norphan: true\nnosearch: true\n---", f"# `{name}`")
        if path.is_dir():
            files = sorted(file.name for file in path.glob("[!.]*") if file.is_file())
            listing = "\n".join(f"- [`{file}`]({path.name}/{file})" for file in files)
            write(page, relink(listing, path, page, site))
        else:
            lexer = find_lexer_class_for_filename(path.name)
            options = f":language: {lexer.aliases[0] if lexer else 'text'}\n:force:"
            write(page, f"```{{literalinclude}} /{os.path.relpath(path, site)}\n{options}\n```")
    return page


def relink(text: str, origin: Path, page: Path, site: Path) -> str:
    """Make the links of Markdown from `origin` work in `page`. Sphinx reports the dead ones."""

    def moved(link: re.Match[str]) -> str:
        path = (origin.parent / link["path"]).resolve() if link["path"] else origin
        if not link[0] or not path.exists():
            return link[0]
        return os.path.relpath(_page_for(path, site), page.parent) + (link["anchor"] or "")

    return _LINK.sub(moved, text)


def _copy_guides(app: Sphinx) -> None:
    site = Path(app.srcdir)
    for picture in DOCS.glob("*.svg"):
        shutil.copy(picture, site)
    for origin in [*ROOT.glob("*.md"), *DOCS.glob("*.md"), *DOCS.glob("reference/*.md")]:
        page = _page_for(origin, site)
        write(page, relink(origin.read_text("utf-8"), origin, page, site))
    # The sidebar follows the front page: a part for each heading, an entry for each table row.
    index = site / "index.md"
    for part in index.read_text("utf-8").split("\n## ")[1:]:
        rows = re.findall(r"^\| \[(.+?)\]\((.+?)\.md\)", part, re.MULTILINE)
        entries = [f"{title} <{name}>" for title, name in rows]
        write(index, toctree(entries, caption=part.partition("\n")[0]))


def setup(app: Sphinx) -> dict[str, bool]:
    """Copy the pages before the references add to them."""
    app.connect("builder-inited", _copy_guides, priority=100)
    return {"parallel_read_safe": True}
