"""Writes the pages that Sphinx then reads, in Markdown or reStructuredText."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"


def write(page: Path, *blocks: str) -> None:
    """Add blocks of text to a page, which need not exist yet."""
    page.parent.mkdir(parents=True, exist_ok=True)
    with page.open("a", encoding="utf-8") as file:
        file.writelines(f"{block}\n\n" for block in blocks)


def toctree(entries: list[str], caption: str = "") -> str:
    """Return the Markdown that puts these pages in the sidebar."""
    options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
    return "\n".join(["```{toctree}", *options, "", *entries, "```"])


def title(text: str, mark: str = "=") -> str:
    """Return a heading in reStructuredText."""
    return f"{text}\n{mark * len(text)}"


def directive(name: str, argument: str, *options: str) -> str:
    """Return a directive without content, in reStructuredText."""
    return "\n   ".join([f".. {name}:: {argument}", *options])
