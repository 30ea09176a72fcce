"""Builds C and C++ programs against the installed package."""

import shutil
import subprocess
import sys

import pytest


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def flags(*names):
    return output_of(sys.executable, "-m", "hetra", *names).split()


def compile_cpp(source, *options):
    """Compile the text of a program with the manual's line, and with no warning."""
    if not shutil.which("c++"):
        pytest.skip("there is no C++ compiler")
    compiler = ["c++", "-std=c++20", "-Wall", "-Wextra", "-Werror", "-xc++", "-"]
    output_of(*compiler, *flags("--includes", "--library"), *options, input=source)


def build_cpp(source, folder):
    compile_cpp(source, "-o", folder / "program")
    return folder / "program"
