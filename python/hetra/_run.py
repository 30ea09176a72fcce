"""`python -m hetra run`: a script, with `hetra.numpy` as the `numpy` of its own modules."""

import argparse
import builtins
import contextlib
import functools
import importlib
import importlib.util
import os
import runpy
import site
import sys
import sysconfig
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy

import hetra


@functools.cache
def _library_folders() -> list[Path]:
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    ours = [*hetra.__path__, *numpy.__path__]
    return [Path(folder).resolve() for folder in (*standard, *packages, *ours)]


@functools.cache
def _is_installed(file: str) -> bool:
    path = Path(file).resolve()
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_packages or any(map(path.is_relative_to, _library_folders()))


def _is_the_programs(namespace: Mapping[str, Any]) -> bool:
    """Return whether these are the globals of the script, or of a module that is not installed."""
    file = namespace.get("__file__")
    return namespace.get("__name__") == "__main__" or (
        isinstance(file, str) and not _is_installed(file)
    )


def _redirect_imports() -> None:
    """Change what `import` gives the program. `sys.modules` keeps the real NumPy for libraries."""
    ours = importlib.import_module("hetra.numpy")
    usual = builtins.__import__

    def redirecting(
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        theirs = usual(name, globals, locals, fromlist, level)
        if level or name.partition(".")[0] != "numpy" or not _is_the_programs(globals or {}):
            return theirs
        if not fromlist:
            return ours
        # What hetra has no module for, such as numpy.ma, is NumPy's there too.
        found = ours
        for part in name.split(".")[1:]:
            if not found.__name__.startswith("hetra") or not hasattr(found, part):
                return theirs
            found = getattr(found, part)
        return found if found.__name__.startswith("hetra") else theirs

    builtins.__import__ = redirecting


def _fallback_table() -> str:
    from hetra.numpy._base.host import fallbacks

    rows = sorted(fallbacks.items(), key=lambda row: -row[1].seconds)
    lines = [f"  {name}: {one.calls:,} calls, {one.seconds * 1e3:,.1f} ms" for name, one in rows]
    return "\n".join(["Fell back to NumPy:", *lines]) if lines else "Nothing fell back to NumPy."


@contextlib.contextmanager
def _reporting() -> Iterator[None]:
    profile, start = hetra.profile(), time.perf_counter()
    try:
        with profile:
            yield
    finally:
        seconds = time.perf_counter() - start
        total = f"The run took {seconds:,.3f} s on {hetra.SyclDevice().filter_string}."
        sys.stdout.flush()
        print("", total, profile, _fallback_table(), sep="\n", file=sys.stderr)


def _print_traceback(error: BaseException) -> None:
    """Print it as Python would have, without the frames that started the program."""
    own = error.__traceback__
    while own and own.tb_frame.f_globals["__name__"] in (__name__, "runpy", "pkgutil"):
        own = own.tb_next
    traceback.print_exception(error.with_traceback(own))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hetra run",
        description="Run a script with hetra.numpy as its numpy. Installed libraries keep NumPy.",
    )
    parser.add_argument(
        "--device", metavar="FILTER", help="the default device, such as gpu or host"
    )
    parser.add_argument(
        "--profile", action="store_true", help="report where the time went, and what fell back"
    )
    parser.add_argument("-m", dest="is_module", action="store_true", help="SCRIPT names a module")
    parser.add_argument("command", metavar="SCRIPT [ARGUMENTS]", nargs=argparse.REMAINDER)
    return parser


def main(argv: Sequence[str]) -> int:
    """Run the script, and return its exit status."""
    parser = _parser()
    options = parser.parse_args(argv)
    if not options.command:
        parser.error("name a script")
    script = options.command[0]
    if not options.is_module and not os.path.exists(script):
        parser.error(f"there is no file {script}; for a module, pass -m")
    try:
        hetra.set_default_device(hetra.SyclDevice(options.device))
    except (ValueError, hetra.SyclDeviceCreationError) as error:
        parser.error(str(error))

    sys.argv = options.command
    if not sys.flags.safe_path:
        sys.path[0] = os.getcwd() if options.is_module else str(Path(script).resolve().parent)
    _redirect_imports()
    with _reporting() if options.profile else contextlib.nullcontext():
        try:
            if options.is_module:
                runpy.run_module(script, run_name="__main__", alter_sys=True)
            else:
                runpy.run_path(script, run_name="__main__")
        except Exception as error:
            _print_traceback(error)
            return 1
    return 0
