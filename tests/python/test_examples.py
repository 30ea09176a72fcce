import importlib
import importlib.util
import re

import numpy as np
import pytest
from PIL import Image

from support import ROOT, blocks_in, code_in, run_python


def test_black_scholes(device):
    output = run_python(
        ROOT / "examples/black_scholes.py", "--device", device.filter_string, "--options", "10000"
    )
    assert "call 4.76, put 0.81" in output


@pytest.mark.level("standard")
def test_kmeans_saves_a_picture_of_sixteen_colours(device, tmp_path):
    output = run_python(
        ROOT / "examples/kmeans.py",
        "--device",
        device.filter_string,
        "--rounds",
        "3",
        "--output",
        tmp_path,
    )
    assert "of pixels agree" in output
    (path,) = tmp_path.iterdir()
    with Image.open(path) as picture:
        assert picture.size == (640, 427)
        assert len(np.unique(np.asarray(picture).reshape(-1, 3), axis=0)) == 16


def test_a_numpy_program_prints_the_same_on_each_device(device):
    output = run_python(
        ROOT / "examples/on_each_device.py",
        f"--device={device.filter_string}",
        ROOT / "examples/reaction_diffusion.py",
        *("--side", "96", "--steps", "60"),
    )
    reference, on_device = output.split(f"\n{device.filter_string}")
    assert "#" in reference
    assert "Mean concentration" in reference
    # Only the time may differ.
    assert "Mean concentration" not in on_device
    assert "lines are as with NumPy" in on_device


RACE = ROOT / "bench/race.py"


@pytest.mark.unsanitized
@pytest.mark.level("full")
def test_the_shipped_programs_are_raced():
    output = run_python(RACE, "--programs", "--device=host", "-n65536")
    programs = list(ROOT.glob("bench/programs/*.py"))
    assert programs
    assert all(f"\n{path.stem} " in output for path in programs)


@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_the_program_in_the_manual_is_raced(tmp_path):
    path = tmp_path / "decay.py"
    path.write_text(code_in("docs/performance.md"))
    output = run_python(RACE, "--programs", path, "--device=host", "-n4096")
    assert re.search(r"hetra +hetra, off +NumPy", output)
    assert re.search(r"geometric mean .* \(decay\)$", output)


@pytest.mark.parametrize("policy", ["error", "warn"])
@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_the_small_cells_of_the_census_are_right(policy, monkeypatch):
    monkeypatch.setenv("HETRA_FALLBACK", policy)
    output = run_python(RACE, "--census", "--device=host", "--only= small$")
    assert re.search(r"^all +4\d\d ", output, re.MULTILINE)


def test_the_census_has_every_numeric_function(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    cells = importlib.import_module("census.cells")
    assert cells.left_out(importlib.import_module("hetra.numpy")) == []


@pytest.mark.parametrize("statement", ["return x + is_numpy", "x[-1] = is_numpy"])
@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_a_program_whose_answers_differ_is_not_raced(statement, tmp_path):
    path = tmp_path / "partial.py"
    path.write_text(
        "import numpy as np\n"
        "def inputs(n): return (np.zeros(n),)\n"
        f"def run(x): is_numpy = np.__name__ == 'numpy'; {statement}\n"
    )
    with pytest.raises(AssertionError, match="partial: hetra and NumPy disagree"):
        run_python(RACE, "--programs", path, "--device=host", "-n4096")


def examples_in(*pages):
    return [
        pytest.param(block, id=f"{page}-{number}")
        for page in pages
        for number, block in enumerate(blocks_in(page), start=1)
    ]


PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]


def test_the_examples_in_the_manual_are_found():
    assert blocks_in("README.md")
    assert blocks_in("docs/kernels.md")


@pytest.mark.parametrize("example", examples_in(*PAGES))
@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_an_example_in_the_manual_runs_alone(example, monkeypatch, tmp_path):
    for library in re.findall(r"^ *(?:import|from) (\w+)", example, re.MULTILINE):
        if importlib.util.find_spec(library) is None:
            pytest.skip(f"{library} is not installed")
    # An example must not rely on a setting that only the tests have.
    monkeypatch.delenv("SCIPY_ARRAY_API")
    monkeypatch.chdir(tmp_path)
    run_python(example)


@pytest.mark.parametrize("example", examples_in("docs/kernels.md"))
@pytest.mark.unsanitized
def test_a_kernel_in_the_manual_runs_on_each_device(example, device):
    if not device.can_compile("opencl"):
        pytest.skip("no compiler for OpenCL C")
    program = example + "import hetra; print(hetra.select_default_device().filter_string)"
    output = run_python(program, HETRA_DEVICE=device.filter_string)
    assert output.splitlines()[-1] == device.filter_string
