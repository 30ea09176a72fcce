"""Where the package keeps what C and C++ programs build against."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))

LIBRARY_DIR = os.path.join(_PACKAGE, "lib")
CMAKE_DIR = os.path.join(LIBRARY_DIR, "cmake", "hetra")


def get_include() -> str:
    """Return the folder of the C and C++ headers, for a compiler's `-I`.

    Examples
    --------
    >>> import pathlib
    >>> import hetra
    >>> pathlib.Path(hetra.get_include(), "hetra/hetra.hpp").exists()
    True
    """
    return os.path.join(_PACKAGE, "include")
