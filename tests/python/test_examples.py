import importlib.util
import re

import numpy as np
import pytest
from PIL import Image

from support import ROOT, code_in, run_python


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


PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]


@pytest.mark.parametrize("page", [page for page in PAGES if page == "README.md" or code_in(page)])
@pytest.mark.unsanitized
@pytest.mark.level("standard")
def test_the_code_in_the_manual_runs(page, monkeypatch, tmp_path):
    program = code_in(page)
    assert program
    for library in re.findall(r"^ *(?:import|from) (\w+)", program, re.MULTILINE):
        if importlib.util.find_spec(library) is None:
            pytest.skip(f"{library} is not installed")
    monkeypatch.chdir(tmp_path)
    run_python(program)


@pytest.mark.unsanitized
def test_the_kernels_in_the_manual_run_on_each_device(device):
    if not device.can_compile("opencl"):
        pytest.skip("no compiler for OpenCL C")
    program = code_in("docs/kernels.md") + "print(queue.sycl_device.filter_string)"
    assert run_python(program, HETRA_DEVICE=device.filter_string) == device.filter_string
