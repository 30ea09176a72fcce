"""Describes Python objects to Sphinx.

autodoc would take nanobind's functions, static methods and the ufuncs for plain attributes.
"""

import builtins
import enum
import inspect
import re
import textwrap
from pkgutil import resolve_name
from types import WrapperDescriptorType
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.ext.napoleon.docstring import NumpyDocstring
from sphinx.util.docutils import SphinxRole
from sphinx.util.inspect import object_description, stringify_signature

_MEMORIES = " | ".join(f"hetra.memory.MemoryUSM{kind}" for kind in ("Device", "Shared", "Host"))
# The public name of each class, by its own.
CLASSES = {"_Memory": _MEMORIES, "ndarray": "hetra.numpy.ndarray"}


def is_ours(thing: Any) -> bool:
    """Return False for a constant, and for what another library defines and documents."""
    thing = getattr(thing, "__objclass__", thing)
    return isinstance(thing, property) or str(getattr(thing, "__module__", "")).startswith("hetra")


def docstring(thing: Any) -> str:
    """Return the text of all overloads, without the signatures that nanobind puts first."""
    if hasattr(thing, "__nb_signature__"):
        texts = dict.fromkeys(text for _, text, _ in thing.__nb_signature__ if text)
        return "\n\n".join(map(inspect.cleandoc, texts))
    if is_ours(thing) or inspect.ismodule(thing):
        # A wrapper in Python may have taken nanobind's text whole.
        return inspect.cleandoc(re.sub(r"\A\w+\(self.*\n\n", "", thing.__doc__ or ""))
    if isinstance(thing, type):
        return f"NumPy's `{thing.__module__}.{thing.__name__}`."
    return f"``{thing!r}``"


def _with_defaults(signature: str, defaults: tuple[Any, ...]) -> str:
    """Fill in the default values, which nanobind's signature gives by number."""
    return re.sub(r"\\=?(\d+)", lambda n: object_description(defaults[int(n[1])]), signature)


def _raw_signatures(function: Any) -> list[str]:
    if hasattr(function, "__nb_signature__"):
        return [_with_defaults(text, defaults) for text, _, defaults in function.__nb_signature__]
    if hasattr(function, "nin"):  # A ufunc's docstring names its inputs.
        inputs = re.findall(r"(?m)^([\w, ]+)\n {4}", docstring(function).partition("---\n")[2])
        names = ", ".join(inputs).split(", ")[: function.nin]
        return [f"({', '.join(filter(None, [*names, '/', 'out=None', '**kwargs']))})"]
    return [stringify_signature(inspect.signature(function))]


def _signatures(function: Any) -> list[str]:
    """Return each overload from its bracket on, with public names for the types."""
    found = []
    for text in _raw_signatures(function):
        text = re.sub(r"^[^(]*\((?:(?:self|_?cls)(?:: [\w.]+)?(?:, /)?(?:, )?)?", "(", text)
        text = re.sub(r"<built-in function (\w+)>", r"\1", text)
        text = re.sub(r"\b(typing|collections\.abc)\.", "", text)
        text = re.sub(r": object( \| None)?(?=[,)]| =)", "", text)
        types = r"\bhetra\.[\w.]*\b(\w+)|(?<![\w.'])(_?[A-Z]\w+|usm_ndarray)\b"
        found.append(re.sub(types, lambda m: CLASSES.get(m[1] or m[2], m[1] or m[2]), text))
    return found


def _members(cls: type) -> dict[str, Any]:
    """Return the public attributes and methods, and the special ones that have an example."""
    found = {}
    for owner in filter(is_ours, reversed(cls.__mro__)):
        for name, member in vars(owner).items():
            inner = getattr(member, "__func__", member)
            is_special = name.endswith("__") and name != "__init__" and ">>>" in docstring(inner)
            is_described = isinstance(inner, property) or (callable(inner) and is_ours(inner))
            if is_described and (name[0] != "_" or is_special):
                found[name] = member
    return dict(sorted(found.items(), key=lambda item: (callable(item[1]), item[0].lower())))


def _heading(name: str, thing: Any, in_class: bool) -> tuple[str, list[str], list[str]]:
    """Return the directive, its lines and its options."""
    if isinstance(thing, type):
        if issubclass(thing, BaseException):
            return "exception", [name], []
        maker = thing.__new__ if issubclass(thing, tuple) else thing.__init__
        # A class that only hetra makes has nanobind's default slot.
        is_made = is_ours(thing) and not isinstance(maker, WrapperDescriptorType)
        texts = _signatures(maker) if is_made else [""]
        return "class", [name + text.removesuffix(" -> None") for text in texts], []
    if isinstance(thing, property):
        result = _signatures(thing.fget)[0].partition(" -> ")[2]
        return "property", [name], [f":type: {result}"] if result else []
    function = getattr(thing, "__func__", thing)
    if not callable(function):
        return "attribute" if in_class else "data", [name], []
    is_static = in_class and (function is not thing or type(thing).__name__ == "nb_func")
    lines = [name + text for text in _signatures(function)]
    return "method" if in_class else "function", lines, [":staticmethod:"] * is_static


def entry(config: Config, name: str, thing: Any, *, in_class: bool = False, text: str = "") -> str:
    """Return an object's entry in reStructuredText. `text` replaces its docstring and members."""
    directive, lines, options = _heading(name, thing, in_class)
    parts = [str(NumpyDocstring(text or docstring(getattr(thing, "__func__", thing)), config))]
    if isinstance(thing, enum.EnumType) and not text:
        parts.append("Values: " + ", ".join(f"``{value}``" for value in thing.__members__))
    elif isinstance(thing, type) and not text:
        if issubclass(thing, BaseException) and is_ours(thing):
            bases = ", ".join(f"`{base.__name__}`" for base in thing.__bases__)
            parts.append(f"It derives from {bases}.")
        parts += [entry(config, *member, in_class=True) for member in _members(thing).items()]
    block = "\n".join([*lines, *options]) + "\n\n" + "\n\n".join(parts)
    return f".. py:{directive}:: {textwrap.indent(block, '   ').lstrip()}\n"


class Name(SphinxRole):
    """Single backticks: code, which is a link if it can only be a name of the reference."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        """Return the code, within a reference if it looks like such a name."""
        code = nodes.literal(self.rawtext, self.text)
        if not re.fullmatch(r"\w[\w.]*", self.text) or re.fullmatch(r"[a-z\d]+", self.text):
            return [code], []
        target = CLASSES.get(self.text, self.text)
        link = addnodes.pending_xref("", code, refdomain="py", reftype="obj", reftarget=target)
        link.attributes.update(self.env.ref_context, may_be_code=True)
        return [link], []


def _leave_as_code(
    app: Sphinx, env: BuildEnvironment, link: addnodes.pending_xref, code: nodes.Element
) -> nodes.Element | None:
    """Let a name stand without a link, unless it is a full name in hetra that does not exist."""
    if not link.get("may_be_code"):
        return None
    try:
        if link["reftarget"].startswith("hetra."):
            resolve_name(link["reftarget"])
    except AttributeError:
        return None
    return code


def _unlink_builtins(app: Sphinx, page: nodes.document) -> None:
    """Keep Sphinx from taking the `bool` of a signature for `hetra.tensor.bool`."""
    for link in list(page.findall(addnodes.pending_xref)):
        if link.get("reftype") == "class" and hasattr(builtins, link["reftarget"]):
            link.replace_self(nodes.Text(link["reftarget"]))


def setup(app: Sphinx) -> dict[str, bool]:
    """Add the role for single backticks, and correct which names are links."""
    app.connect("doctree-read", _unlink_builtins)
    app.add_role("name", Name())
    app.connect("missing-reference", _leave_as_code)
    return {"parallel_read_safe": True}
