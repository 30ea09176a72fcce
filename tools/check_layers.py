"""Check that each folder of src includes, and links to, only itself and the layers before it.

Usage: check_layers.py BUILD, where BUILD is a built CMake folder with compile_commands.json.
"""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "src"
PUBLIC = ROOT / "include/hetra"

# The layers in order, each with its public headers. Any other public header belongs to "ops".
LAYERS = {
    "base": """aspects.def device_info.def device_info.hpp dims.hpp dtype.hpp enums.hpp error.hpp
        export.hpp hooks.hpp native.hpp scalar.hpp small_vector.hpp""",
    "driver": "detail/driver_values.hpp kernel_info.def spirv.hpp",
    "runtime": """context.hpp device.hpp embedding.hpp event.hpp ipc.hpp kernel.hpp
        kernel_bundle.hpp memory.hpp placement.hpp platform.hpp profile.hpp queue.hpp region.hpp
        report.hpp selection.hpp sycl.hpp""",
    "expr": "detail/op.hpp ops.def",
    "plan": "",
    "engine": "detail/fft_kind.hpp transcript.hpp",
    "fuse": "deferral.hpp",
    "array": "array.hpp fuse.hpp host_data.hpp optional_dims.hpp",
    "ops": "",
    "capi": "hetra.hpp",
}
RANKS = {layer: rank for rank, layer in enumerate(LAYERS)}
HEADER_LAYERS = {PUBLIC / name: layer for layer, names in LAYERS.items() for name in names.split()}


def layer_of(path: Path) -> str:
    """Return the layer of a file of src or of include/hetra."""
    if path.is_relative_to(PUBLIC):
        return HEADER_LAYERS.get(path, "ops")
    folder = path.relative_to(SOURCES).parts[0]
    if folder not in LAYERS:
        sys.exit(f"src/{folder} is no layer; add it to LAYERS in {Path(__file__).name}")
    return folder


def includes() -> Iterator[tuple[Path, Path, str]]:
    """Yield each file with each of the project's own files that it includes."""
    for path in [*SOURCES.glob("*/**/*.*"), *PUBLIC.rglob("*.*")]:
        for name in re.findall(r'^#include ["<](.+?)[">]', path.read_text(), re.MULTILINE):
            for found in (path.parent / name, SOURCES / name, PUBLIC / name.removeprefix("hetra/")):
                if found.is_file():
                    yield path, found.resolve(), "includes"


def links(build: Path) -> Iterator[tuple[Path, Path, str]]:
    """Yield each source with the source that defines each symbol it uses."""
    definitions: dict[str, Path] = {}
    uses: list[tuple[Path, str]] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if not source.is_relative_to(SOURCES):
            continue
        words = shlex.split(entry["command"])
        listing = subprocess.check_output(
            ["gcc-nm", "--demangle", words[words.index("-o") + 1]],
            cwd=entry["directory"],
            text=True,
        )
        for kind, symbol in re.findall(r"^[\da-f ]+ ([BDRTU]) (.+)$", listing, re.MULTILINE):
            if kind == "U":
                uses.append((source, symbol))
            else:
                definitions[symbol] = source
    for source, symbol in uses:
        if symbol in definitions:
            yield source, definitions[symbol], f"uses {symbol} of"


def main(build: Path) -> int:
    """Print each dependency that goes the wrong way, and return the exit status."""
    faults = {
        f"{user.relative_to(ROOT)} ({layer_of(user)}) {verb} "
        f"{used.relative_to(ROOT)} ({layer_of(used)})"
        for user, used, verb in [*includes(), *links(build)]
        if RANKS[layer_of(used)] > RANKS[layer_of(user)]
    }
    if faults:
        print(*sorted(faults), sep="\n")
        print(f"A layer may use only those before it: {', '.join(LAYERS)}.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
