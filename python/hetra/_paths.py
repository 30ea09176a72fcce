"""Where the package keeps what C and C++ programs build against."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))

LIBRARY_DIR = os.path.join(_PACKAGE, "lib")
CMAKE_DIR = os.path.join(LIBRARY_DIR, "cmake", "hetra")


def get_include() -> str:
    """Return the folder of the C and C++ headers."""
    return os.path.join(_PACKAGE, "include")
