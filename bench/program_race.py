"""Race a whole NumPy program, with its `np` standing for each library in turn.

A program is a file that has `import numpy as np` and two functions. `inputs(n)` runs once, in
NumPy, and returns a tuple of arguments whose arrays have about `n` elements. `run(*arguments)` is
timed. Its answer is what it returns, and what it leaves in those arrays.
"""

import functools
import importlib.machinery
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from libraries import Library
from timing import Times, take_turns, timed

SHIPPED = Path(__file__).parent / "programs"


@dataclass(frozen=True)
class Program:
    """A program's file, and the size to ask it for."""

    path: Path
    n: int
    group = "program"

    @property
    def name(self) -> str:
        """The name of its row."""
        return self.path.stem

    def load(self, namespace: ModuleType) -> ModuleType:
        """Return a new module of the program, in which `np` is `namespace`."""
        module = ModuleType(self.name)
        module.__file__ = str(self.path)
        importlib.machinery.SourceFileLoader(self.name, str(self.path)).exec_module(module)
        if missing := [name for name in ("np", "inputs", "run") if name not in vars(module)]:
            raise SystemExit(
                f"{self.path} has no `{missing[0]}`; a program needs `import numpy as np`, "
                "`def inputs(n)` and `def run(*arguments)`"
            )
        module.np = namespace
        return module


def prepare(library: Library, run: Any, arguments: tuple[Any, ...]) -> functools.partial[Any]:
    """Return a call of `run` on new copies of the arrays, since it may write to them."""
    copies = [library.upload(x) if isinstance(x, np.ndarray) else x for x in arguments]
    library.wait(copies)
    return functools.partial(run, *copies)


def arrays_in(library: Library, value: Any) -> list[np.ndarray]:
    """Return the arrays and numbers within tuples, lists and dicts, as NumPy's arrays."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return [array for part in value for array in arrays_in(library, part)]
    is_numeric = hasattr(value, "dtype") or isinstance(value, int | float | complex)
    return [library.download(value)] if is_numeric else []


def agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Return whether they are equal: floats to half the digits of the largest finite element."""
    if ours.shape != theirs.shape or theirs.dtype.kind not in "fc":
        return np.array_equal(ours, theirs)
    largest = np.abs(theirs).max(initial=0, where=np.isfinite(theirs))
    tolerance = np.sqrt(np.finfo(theirs.dtype).eps) * largest
    return np.allclose(ours, theirs, rtol=0, atol=tolerance, equal_nan=True)


def race_program(program: Program, libraries: list[Library]) -> tuple[Times, float]:
    """Return each library's median time, and hetra's first, having compared their answers."""
    arguments = program.load(np).inputs(program.n)
    if not isinstance(arguments, tuple):
        raise SystemExit(f"{program.path}: inputs(n) must return a tuple of arguments for run")
    first, ours, entrants = 0.0, [], {}
    for library in libraries:
        run = library.adapt(program, program.load(library.module).run)
        fresh = functools.partial(prepare, library, run, arguments)
        result, microseconds = timed(call := fresh(), library.wait)
        answer = arrays_in(library, (result, call.args))
        if not entrants:
            first, ours = microseconds, answer
        elif len(ours) != len(answer) or not all(map(agree, ours, answer)):
            raise SystemExit(f"{program.name}: hetra and {library.name} disagree")
        entrants[library.name] = fresh, library.wait
    return take_turns(entrants), first
