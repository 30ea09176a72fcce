"""Whole NumPy programs, run unchanged by `python -m hetra run`."""

import functools
import re
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

from support import ROOT, run_python

pytestmark = pytest.mark.unsanitized

HERE = Path(__file__).parent
PROGRAMS = [
    (HERE / "programs/american_option.py",),
    (HERE / "programs/association_study.py",),
    (HERE / "programs/epidemic.py",),
    (ROOT / "examples/cosmic_web.py", "--side", "16", "--steps", "4"),
    (ROOT / "examples/tomography.py", "--pixels", "96", "--angles", "60"),
]
NUMBER = r"-?\d+\.?\d*"

in_numpy = functools.cache(run_python)


def run(*arguments, check=True):
    command = [sys.executable, "-m", "hetra", "run", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert not check or result.returncode == 0, result.stderr
    return result


@pytest.fixture(autouse=True)
def _no_fallback(monkeypatch):
    monkeypatch.setenv("HETRA_FALLBACK", "error")


@pytest.mark.level("standard")
@pytest.mark.host_and_gpus
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program[0].stem)
def test_a_program_prints_what_it_does_in_numpy(program, device, monkeypatch):
    monkeypatch.setenv("HETRA_RANDOM", "numpy")
    ours, theirs = run("--device", device.filter_string, *program).stdout, in_numpy(*program)
    assert re.sub(NUMBER, "", ours).split() == re.sub(NUMBER, "", theirs).split()
    numbers = [numpy.array(re.findall(NUMBER, text), float) for text in (ours, theirs)]
    numpy.testing.assert_allclose(*numbers, rtol=1e-4, atol=1.5e-4)


def test_the_programs_own_modules_get_hetra_and_libraries_keep_numpy(tmp_path):
    (tmp_path / "model.py").write_text("from numpy import *\nfrom numpy.linalg import norm")
    (tmp_path / "main.py").write_text("""
import sys
import numpy as np
import numpy.fft
import numpy.random as random
from numpy.lib.stride_tricks import as_strided
from numpy.ma import masked_array
from numpy.typing import NDArray
import scipy.linalg
import model

print(sys.argv[1:], __name__, np.ones(1).device.sycl_device.backend.name)
print(np.__name__, numpy.fft.__name__, random.__name__, as_strided.__module__)
print(type(model.zeros(1)).__module__, model.norm.__module__, masked_array.__module__)
print(sys.modules["numpy"].__name__, type(scipy.linalg.inv(np.eye(2))).__module__)
""")
    assert run("--device", "host", tmp_path / "main.py", "--device", "x").stdout.splitlines() == [
        "['--device', 'x'] __main__ host",
        "hetra.numpy hetra.numpy.fft hetra.numpy.random hetra.numpy.lib.stride_tricks",
        "hetra.numpy hetra.numpy.linalg numpy.ma",
        "numpy numpy",
    ]


def test_a_profile_follows_even_a_failure(tmp_path):
    script = tmp_path / "fails.py"
    script.write_text("import numpy as np\nnp.exp(np.ones(9))[10]")
    result = run("--device", "host", "--profile", script, check=False)
    assert result.returncode == 1
    assert re.match(rf'Traceback.*\n  File "{script}", line 2', result.stderr)
    assert re.search("IndexError.*The run took.*exp.*Nothing fell back", result.stderr, re.DOTALL)


def test_a_module_runs_and_its_status_is_kept(tmp_path, monkeypatch):
    (tmp_path / "leaves.py").write_text("import numpy\nraise SystemExit(len(numpy.__name__))")
    monkeypatch.chdir(tmp_path)
    assert run("-m", "leaves", check=False).returncode == len("hetra.numpy")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a script"),
        (["absent.py"], "there is no file absent.py"),
        (["--device", "cuda:99", __file__], "cuda:99"),
    ],
)
def test_a_bad_command_is_explained(arguments, message):
    result = run(*arguments, check=False)
    assert (result.returncode, message in result.stderr) == (2, True)
