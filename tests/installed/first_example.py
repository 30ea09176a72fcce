"""Runs the README's first example on an installed hetra, and compares it with NumPy.

It needs nothing but hetra's own dependencies.
"""

import argparse
import os
import re
import sys
from pathlib import Path

import numpy as np

import hetra
import hetra.numpy as hnp

CHECKOUT = Path(__file__).resolve().parents[2]


def result_of(code):
    exec(code, names := {})
    return names["y"]


def loaded_libraries():
    return set(re.findall(r"/\S+\.so\S*", Path("/proc/self/maps").read_text()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--glibc", help="the version that must run, with no library of the system")
    glibc = parser.parse_args().glibc
    os.environ["HETRA_FALLBACK"] = "error"
    if glibc:
        os.environ["ONEAPI_DEVICE_SELECTOR"] = "!*:*"
    assert not Path(hetra.__file__).resolve().is_relative_to(CHECKOUT)

    code = re.search(r"```python\n(.*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL)[1]
    ours, numpys = result_of(code), result_of(code.replace("hetra.numpy", "numpy"))
    np.testing.assert_allclose(np.asarray(ours), numpys, atol=1e-6)

    # Highway sorts, and OpenBLAS solves.
    matrix = np.random.default_rng(0).random((300, 300))
    for function in (np.sort, np.linalg.inv):
        answer = function(hnp.asarray(matrix, device="host"))
        np.testing.assert_allclose(np.asarray(answer), function(matrix), atol=1e-8)

    if glibc:
        assert os.confstr("CS_GNU_LIBC_VERSION") == f"glibc {glibc}"
        assert not [path for path in loaded_libraries() if path.startswith(("/lib", "/usr/lib"))]
        (runtime,) = (path for path in loaded_libraries() if "/libstdc++.so" in path)
        assert runtime.endswith(".6.0.24"), f"{runtime} is not GCC 7's"
    print("Python", sys.version.split()[0] + sys.abiflags, "on", os.confstr("CS_GNU_LIBC_VERSION"))


if __name__ == "__main__":
    main()
