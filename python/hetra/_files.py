"""Writing a file whole or not at all."""

import os
import stat
from collections.abc import Callable
from typing import BinaryIO


def replace_file(path: str, write: Callable[[BinaryIO], object]) -> None:
    """Write beside `path` and then rename, so that it never holds a part of the content."""
    path = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(path), f".hetra-{os.urandom(8).hex()}.tmp")
    try:
        stream = open(draft, "xb")  # noqa: SIM115
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    try:
        with stream:
            if os.path.exists(path):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            write(stream)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
