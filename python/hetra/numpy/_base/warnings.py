"""Warnings that name the line of the user's program."""

import os
import sys
import warnings

import hetra
from hetra.numpy._base.placement import is_strict

_OWN_FOLDER = os.path.dirname(hetra.__file__) + os.sep


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    """Warn, at the innermost line that is not hetra's."""
    if is_strict.get():
        return
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(_OWN_FOLDER):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)
