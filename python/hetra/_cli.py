"""The command line: the devices, a diagnosis, and flags for building against hetra."""

import argparse
import enum
import json
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import hetra
from hetra import _core, _paths

_BACKENDS = ("cuda", "opencl", "level_zero")

# dpctl's flags, with what each prints. Of several, the first here wins.
_FLAGS: dict[tuple[str, ...], tuple[str, Callable[[], None]]] = {
    ("-f", "--full-list"): ("the platforms and their devices", lambda: hetra.lsplatform(2)),
    ("-l", "--long-list"): ("the platforms in detail", lambda: hetra.lsplatform(1)),
    ("-s", "--summary"): ("the platforms", lambda: hetra.lsplatform(0)),
    ("--includes",): ("the compiler's flag", lambda: print("-I", hetra.get_include())),
    ("--include-dir",): ("the headers' folder", lambda: print(hetra.get_include())),
    ("--cmakedir",): ("the value for -Dhetra_DIR", lambda: print(_paths.CMAKE_DIR)),
    ("--library",): (
        "the linker's flags, for C and C++",
        lambda: print(f"-L {_paths.LIBRARY_DIR} -lhetra_c -lhetra -Wl,-rpath,{_paths.LIBRARY_DIR}"),
    ),
    ("--library-dir",): ("the libraries' folder", lambda: print(_paths.LIBRARY_DIR)),
}
_LISTINGS = 3


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _list_devices() -> None:
    default = hetra.SyclDevice()
    rows = [["", "Filter", "Name", "Units", "Memory", "float64", "Driver"]]
    rows += [
        [
            "*" if device == default else "",
            device.filter_string,
            device.name,
            str(device.max_compute_units),
            f"{device.global_mem_size / 2**30:.1f} GiB",
            "yes" if device.has_aspect_fp64 else "no",
            device.driver_version,
        ]
        for device in hetra.get_devices()
    ]
    _print_table(rows)
    for backend in _BACKENDS:
        if reason := hetra.why_no_devices(backend):
            print(f"No {backend} device: {reason}")


def _descriptors(device: hetra.SyclDevice) -> dict[str, Any]:
    hidden = ("composite_device", "max_work_item_sizes", "parent_device", "sycl_platform")
    names = [
        name
        for name, member in vars(hetra.SyclDevice).items()
        if isinstance(member, property) and not name.startswith("_") and name not in hidden
    ]
    facts = {name: getattr(device, name) for name in names}
    return {**facts, "platform": device.sycl_platform.name, "default": device == hetra.SyclDevice()}


def _name_of(member: enum.Enum) -> str:
    return member.name


def _try_device(device: hetra.SyclDevice) -> str | None:
    """Return what goes wrong with a tiny computation, if anything does."""
    try:
        import hetra.tensor as ht

        total = int(ht.sum(ht.arange(1, 101, dtype="i4", device=device) * 2))
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None if total == 100 * 101 else f"twice the sum of 1 to 100 came out as {total}"


def _doctor() -> int:
    print(f"hetra {hetra.__version__}, Python {sys.version.split()[0]}\n\nDrivers and libraries")
    for name, works, detail in _core.diagnose():
        print(f"  {'ok' if works else 'missing':<8}{name}: {detail}")
    print("\nA tiny computation on each device")
    failures = 0
    for device in hetra.get_devices():
        fault = _try_device(device)
        failures += fault is not None
        what = f"{device.filter_string}: {fault or device.name}"
        print(f"  {'FAILED' if fault else 'ok':<8}{what}", flush=True)
    print(f"\nThe default device is {hetra.SyclDevice().filter_string}.")
    return 1 if failures else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hetra",
        description=__doc__,
        epilog="`hetra run SCRIPT` runs a NumPy program on a device; try `hetra run --help`.",
    )
    parser.add_argument("--version", action="version", version=hetra.__version__)
    parser.add_argument(
        "command",
        nargs="?",
        choices=["devices", "doctor"],
        help="list the devices (the default), or check each driver and device",
    )
    parser.add_argument("--json", action="store_true", help="list every descriptor, as JSON")
    for names, (meaning, _) in _FLAGS.items():
        parser.add_argument(
            *names, action="append_const", const=names, dest="flags", help=f"print {meaning}"
        )
    return parser


def _run_flags(given: Sequence[tuple[str, ...]]) -> None:
    """A listing stands alone, as in dpctl. The flags for building can be combined."""
    flags = [names for names in _FLAGS if names in given]
    if flags[0] in list(_FLAGS)[:_LISTINGS]:
        flags, ignored = flags[:1], [names[-1] for names in flags[1:]]
        if ignored:
            verb = "is" if len(ignored) == 1 else "are"
            warnings.warn(f"{', '.join(ignored)} {verb} being ignored.", stacklevel=1)
    for names in flags:
        _FLAGS[names][1]()


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] == "run":
        from hetra import _run

        return _run.main(argv[1:])
    parser = _parser()
    arguments = parser.parse_args(argv)
    if arguments.flags and (arguments.command or arguments.json):
        parser.error("give either a command or flags")
    if arguments.json and arguments.command == "doctor":
        parser.error("--json goes with devices")
    try:
        if arguments.flags:
            _run_flags(arguments.flags)
        elif arguments.command == "doctor":
            return _doctor()
        elif arguments.json:
            devices = [_descriptors(device) for device in hetra.get_devices()]
            print(json.dumps(devices, indent=2, default=_name_of))
        else:
            _list_devices()
    except (ValueError, hetra.SyclDeviceCreationError) as error:  # A bad setting.
        print(f"hetra: {error}", file=sys.stderr)
        return 1
    return 0
