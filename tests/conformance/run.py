"""Runs the Array API standard's suite, dpctl's tests and NumPy's against hetra.

Each SUITE is the word `numpy`, for the tests in the installed NumPy, or your own checkout: of
data-apis/array-api-tests with its submodule, or of IntelPython/dpctl at 0.21.1, which need not be
built. Arguments after `--` go to pytest, which runs in the suite's folder.
The exit status is 0 if the tests ran and none failed but those in known_failures.toml.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy

import hetra
import hetra.tensor

HERE = Path(__file__).resolve().parent
ARRAY_API, DPCTL, NUMPY = "array-api-tests", "dpctl", "numpy"

# NumPy's tests of its functions, by package. The rest test its C code, files and other types.
NUMPY_TESTS = {
    "_core": "einsum function_base indexing numeric shape_base",
    "fft": "helper pocketfft",
    "lib": """arraypad arraysetops function_base histograms index_tricks nanfunctions shape_base
        twodim_base type_check ufunclike""",
    "linalg": "linalg",
}


@dataclass(frozen=True)
class Suite:
    name: str
    folder: Path


@dataclass(frozen=True)
class Result:
    """What outcomes.py saves. "broken" is a crash, a timeout or a file that did not load."""

    outcomes: dict[str, str] = field(default_factory=dict)
    messages: dict[str, str] = field(default_factory=dict)
    complete: bool = False


def recognise(given: str) -> Suite:
    if given == NUMPY:
        return Suite(NUMPY, Path(numpy.__file__).parent)
    folder = Path(given).resolve()
    if not folder.is_dir():
        raise argparse.ArgumentTypeError(f"{given} is not a folder; name an existing checkout")
    if (folder / "array_api_tests" / "stubs.py").is_file():
        revision = hetra.tensor.__array_api_version__
        if not (folder / "array-api" / "spec").is_dir():
            raise argparse.ArgumentTypeError(
                f"{given} lacks its submodule array-api, which holds the standard; "
                f"run `git -C {given} submodule update --init`"
            )
        if not (folder / "array-api" / "spec" / revision).is_dir():
            raise argparse.ArgumentTypeError(
                f"{given} is older than the standard's revision {revision}, which hetra "
                "implements; check out a later release, and update its submodule"
            )
        return Suite(ARRAY_API, folder)
    if (folder / "dpctl" / "tests").is_dir():
        if not (folder / "dpctl" / "tensor" / "_type_utils.py").is_file():
            raise argparse.ArgumentTypeError(
                f"{given} is a version of dpctl without dpctl.tensor and its tests; "
                f"run `git -C {given} checkout 0.21.1` for the last release that has them"
            )
        return Suite(DPCTL, folder)
    raise argparse.ArgumentTypeError(
        f"{given} holds neither array_api_tests/ nor dpctl/tests/; name the top folder of a "
        "checkout of data-apis/array-api-tests or IntelPython/dpctl"
    )


def positive(given: str) -> int:
    if not given.isdecimal() or int(given) == 0:
        raise argparse.ArgumentTypeError(f"{given} is not a whole number above 0")
    return int(given)


def revision(suite: Suite) -> str:
    if suite.name == NUMPY:
        return numpy.__version__
    folder = suite.folder
    # Otherwise git would describe any repository that the folder happens to lie in.
    if not (folder / ".git").exists():
        return "(revision unknown)"
    command = ["git", "-C", str(folder), "describe", "--tags", "--always"]
    described = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    return described or "(revision unknown)"


def run(suite: Suite, device: str, examples: int, pytest_arguments: list[str]) -> Result:
    if suite.name == ARRAY_API:
        options = ["-o", "testpaths=array_api_tests", f"--max-examples={examples}"]
        options += ["--derandomize", "--disable-deadline"]
    elif suite.name == NUMPY:
        files = [
            f"{package}/tests/test_{name}.py"
            for package, names in NUMPY_TESTS.items()
            for name in names.split()
        ]
        options = ["-o", f"testpaths={' '.join(files)}", "-p", "numpy_alias", "-m", "not slow"]
    else:
        options = ["-o", "testpaths=dpctl/tests", "-p", "dpctl_alias"]
    search_path = [HERE, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    with tempfile.TemporaryDirectory(prefix="hetra-conformance-") as scratch:
        saved = Path(scratch, "outcomes.json")
        environment = os.environ | {
            "ARRAY_API_TESTS_MODULE": "hetra.tensor",
            "HETRA_CPU_KERNELS": os.environ.get("HETRA_CPU_KERNELS", "1"),
            "HETRA_DEVICE": device,
            "HETRA_FALLBACK": "error",
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, search_path)),
            # Keeps dpctl's unbuilt source, in the working directory, off the search path.
            "PYTHONSAFEPATH": "1",
            # These two and no:cacheprovider leave the checkout as it was.
            "HYPOTHESIS_STORAGE_DIRECTORY": scratch,
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
        command += ["-c", os.devnull, f"--rootdir={suite.folder}", f"--confcutdir={suite.folder}"]
        command += ["-p", "outcomes", f"--outcomes={saved}", "-n", "auto", "--timeout=900"]
        command += ["-q", "-rN", "--tb=no", "--disable-warnings", *options, *pytest_arguments]
        subprocess.run(command, cwd=suite.folder, env=environment)
        return Result(**json.loads(saved.read_text())) if saved.exists() else Result()


def known_causes(suite: Suite) -> dict[str, re.Pattern[str]]:
    """For each known cause of failure, a pattern for the IDs of the tests that it explains."""
    causes = tomllib.loads((HERE / "known_failures.toml").read_text())[suite.name]
    patterns = {}
    for cause, tests in causes.items():
        names = re.sub(r"[.\[\]]", r"\\\g<0>", "|".join(tests)).replace("*", ".*")
        patterns[cause] = re.compile(rf"(.*/|.*::)?({names})(\[.*\])?")
    return patterns


def summarise(suite: Suite, result: Result) -> bool:
    """Prints the counts, and returns whether all was as expected."""
    causes = known_causes(suite)
    known: Counter[str] = Counter()
    unexpected = []
    for test in sorted(result.messages):
        cause = next((cause for cause, tests in causes.items() if tests.fullmatch(test)), None)
        if cause and result.outcomes[test] == "failed":
            known[cause] += 1
        else:
            unexpected.append(test)

    counts = Counter(result.outcomes.values())
    print(
        f"\n{suite.name} {revision(suite)}: {counts['passed']:,} passed, "
        f"{len(result.messages):,} failed ({len(unexpected):,} unexpectedly), "
        f"{counts['skipped']:,} skipped"
    )
    for cause, count in known.most_common():
        print(f"  {count:5,} known: {cause}")
    for test in unexpected:
        print(f"  UNEXPECTED {test}: {result.messages[test]}")
    if unexpected:
        print("  For a traceback, name this suite alone and add: -- --tb=short 'TEST'")
    if not result.complete:
        print("  INCOMPLETE: pytest stopped early; its output is above")
    return result.complete and not unexpected


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="./dev conformance",
        usage="%(prog)s [--device FILTER] [--examples N] SUITE... [-- PYTEST_ARGUMENTS]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "suites", metavar="SUITE", nargs="+", type=recognise, help="a checkout, or numpy"
    )
    parser.add_argument("--device", metavar="FILTER", help="the default device for the tests")
    parser.add_argument(
        "--examples",
        metavar="N",
        type=positive,
        default=100,
        help="Hypothesis examples for each Array API test (default: %(default)s)",
    )
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(arguments[:split])
    try:
        device = hetra.SyclDevice(options.device)
    except (hetra.SyclDeviceCreationError, ValueError) as error:
        parser.error(str(error))

    results = []
    for suite in options.suites:
        print(f"\n== {suite.name} in {suite.folder}", flush=True)
        results.append(run(suite, device.filter_string, options.examples, arguments[split + 1 :]))

    print(f"\n== hetra {hetra.__version__} on {device.filter_string} ({device.name})")
    as_expected = list(map(summarise, options.suites, results))
    if not any(result.outcomes for result in results):
        print("\nNo test ran; check the arguments after `--`.")
        return 1
    return 0 if all(as_expected) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
