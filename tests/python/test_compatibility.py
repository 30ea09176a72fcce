"""The public names, signatures and C symbols that every later release must keep.

`python tests/python/test_compatibility.py` adds what is new to the lists. Nothing may leave them,
though a function may gain parameters that have defaults.
"""

import ast
import importlib
import inspect
import re
import subprocess
from inspect import Parameter
from pathlib import Path

import pytest

import hetra
from support import TEST_DATA

NAMES = TEST_DATA / "public-names.txt"
SYMBOLS = TEST_DATA / "c-symbols.txt"
MODULES = """dask enum_types memory program program.utils special utils tensor tensor.fft
    tensor.linalg tensor.random tensor.lib.stride_tricks"""
# Newer Pythons give these to classes.
PYTHONS_OWN = {"__annotate_func__", "__replace__"}


def without_annotations(signature):
    definition = ast.parse(f"def f{signature}: ...").body[0]
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"({ast.unparse(definition.args)})"


def parameters_of(member):
    """As source, with `...` for a default that is no literal; empty if there are none to tell."""
    if hasattr(member, "__nb_signature__"):
        text, _, defaults = member.__nb_signature__[0]
        text = re.sub(r"\\=?(\d+)", lambda match: literal(defaults[int(match[1])]), text)
        return without_annotations(text[text.index("(") :].rpartition(" -> ")[0])
    if not inspect.isfunction(member):
        return ""
    signature = inspect.signature(member)
    parameters = [
        p.replace(annotation=p.empty, default=p.default if is_literal(p.default) else ...)
        for p in signature.parameters.values()
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def is_literal(value):
    return value is Parameter.empty or type(value) in (type(None), bool, int, float, str)


def literal(value):
    return repr(value) if is_literal(value) else "..."


def public_names():
    found = {}
    for module_name in ["hetra", *(f"hetra.{name}" for name in MODULES.split())]:
        module = importlib.import_module(module_name)
        visible = [name for name in dir(module) if not name.startswith("_")]
        for name in getattr(module, "__all__", visible):
            member = getattr(module, name)
            found[f"{module_name}.{name}"] = parameters_of(member)
            if not inspect.isclass(member) or not member.__module__.startswith("hetra"):
                continue
            for owner in reversed(member.__mro__):
                for inner, value in vars(owner).items() if "hetra" in owner.__module__ else ():
                    is_method = inner.startswith("__") and parameters_of(value)
                    if inner not in PYTHONS_OWN and (is_method or not inner.startswith("_")):
                        found[f"{module_name}.{name}.{inner}"] = parameters_of(value)
    return found


def c_symbols():
    library = Path(hetra.get_include()).parent / "lib/libhetra_c.so"
    listing = subprocess.run(
        ["nm", "-D", "--defined-only", library], capture_output=True, text=True, check=True
    )
    return set(re.findall(r" T ((?:DPCTL|hetra_)\w+)", listing.stdout))


def pinned_names():
    lines = (line.partition("(") for line in NAMES.read_text().splitlines())
    return {name: bracket + rest for name, bracket, rest in lines}


def parse_parameters(signature):
    """The parameters of a signature such as `(x, /, *, a=1)`, with their defaults as source."""
    args = ast.parse(f"def f{signature}: ...").body[0].args
    positional = [*args.posonlyargs, *args.args]
    defaults = dict(zip(reversed(positional), reversed(args.defaults), strict=False))
    defaults |= zip(args.kwonlyargs, args.kw_defaults, strict=True)
    kinds = {
        Parameter.POSITIONAL_ONLY: args.posonlyargs,
        Parameter.POSITIONAL_OR_KEYWORD: args.args,
        Parameter.VAR_POSITIONAL: [args.vararg],
        Parameter.KEYWORD_ONLY: args.kwonlyargs,
        Parameter.VAR_KEYWORD: [args.kwarg],
    }
    sources = {node: ast.unparse(default) for node, default in defaults.items() if default}
    return [
        Parameter(node.arg, kind, default=sources.get(node, Parameter.empty))
        for kind, nodes in kinds.items()
        for node in filter(None, nodes)
    ]


def keeps_working(old, new):
    """Whether every call that suits the signature `old` means the same under `new`."""
    if old == new or not old:
        return True
    before, after = parse_parameters(old), parse_parameters(new)
    added = [p for p in after if p not in before]
    positional = [p for p in before if p.kind != p.KEYWORD_ONLY]
    return (
        after[: len(positional)] == positional
        and all(p in after for p in before)
        and all(p.default is not p.empty for p in added)
    )


@pytest.mark.parametrize(
    ("new", "is_break"),
    [
        ("(x, /, y=0, *, b=2, a=1)", False),
        ("(x, /, *, a=2)", True),
        ("(x, /, *, b=1)", True),
        ("(x, y, /, *, a=1)", True),
        ("(y=0, x=0, /, *, a=1)", True),
    ],
)
def test_what_counts_as_a_break(new, is_break):
    assert keeps_working("(x, /, *, a=1)", new) != is_break


def test_the_public_names_and_signatures_are_the_pinned_ones():
    now, pinned = public_names(), pinned_names()
    assert [name for name in pinned if name not in now] == []
    assert [name for name, old in pinned.items() if not keeps_working(old, now[name])] == []
    assert now == pinned, "run this file to pin the additions"


def test_the_c_symbols_are_the_pinned_ones():
    assert c_symbols() == set(SYMBOLS.read_text().split())


if __name__ == "__main__":
    names = pinned_names()
    for name, new in public_names().items():
        if keeps_working(names.get(name, ""), new):
            names[name] = new
    NAMES.write_text("".join(f"{name}{names[name]}\n" for name in sorted(names)))
    symbols = c_symbols() | set(SYMBOLS.read_text().split())
    SYMBOLS.write_text("".join(f"{symbol}\n" for symbol in sorted(symbols)))
