"""C++ programs built against the installed package. NumPy is the reference for text and files."""

import importlib.util
import inspect
import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import format as npy
from PIL import Image
from sklearn.datasets import load_sample_image

import hetra
import hetra.tensor as ht
from compiling import build_cpp, compile_cpp, output_of
from support import ROOT, blocks_in, code_in

pytestmark = [pytest.mark.unsanitized, pytest.mark.level("standard")]

PRELUDE = "#include <hetra/hetra.hpp>\n#include <iostream>\n"
NAMESPACES = {
    "hetra": ht,
    "hetra::fft": ht.fft,
    "hetra::linalg": ht.linalg,
    "hetra::random": ht.random,
    "hetra::lib::stride_tricks": ht.lib.stride_tricks,
}
OTHER_NAMES = {
    # These two are the names of namespaces in C++.
    "std": "stddev",
    "fuse": "call_fused",
    # These serve NumPy's arrays and Python's `str` and `repr`.
    "from_numpy": "asarray",
    "usm_ndarray_repr": "to_string",
    "usm_ndarray_str": "to_string",
}
PYTHON_ONLY = {
    # They give NumPy's arrays. C++ has `Array::to_vector`.
    "asnumpy",
    "to_numpy",
    # They belong to Python's DLPack protocol. C++ has `Array::from_native`.
    "dldevice_to_sycl_device",
    "from_dlpack",
    "sycl_device_to_dldevice",
    # It is for a `with` block. C++ gives the options to `to_string`.
    "print_options",
}


def output_of_statements(statements, folder):
    return output_of(build_cpp(f"{PRELUDE}int main() {{ {statements} }}", folder))


def functions_of(owner):
    names = getattr(owner, "__all__", None) or vars(owner)
    members = {name: getattr(owner, name) for name in names if not name.startswith("_")}
    return [
        name for name, member in members.items() if callable(member) and not inspect.isclass(member)
    ]


def test_every_function_of_hetra_tensor_has_its_name_in_cpp():
    assert {"add", "median", *OTHER_NAMES, *PYTHON_ONLY} <= set(functions_of(ht))
    declarations = [
        f"using {namespace}::{OTHER_NAMES.get(name, name)};"
        for namespace, module in NAMESPACES.items()
        for name in functions_of(module)
        if name not in PYTHON_ONLY
    ]
    methods = [f"using Generator::{name};" for name in functions_of(ht.random.Generator)]
    lines = [*declarations, "struct Methods : hetra::Generator {", *methods, "};"]
    compile_cpp(PRELUDE + "\n".join(lines), "-fsyntax-only")


def test_cpp_finds_the_openblas_beside_the_package(tmp_path):
    statements = """
        const hetra::Queue queue(hetra::Device("host"));
        const hetra::Array x = 4 * hetra::eye(3, 3, 0, {.queue = queue});
        std::cout << hetra::sum(hetra::linalg::inv(x)).item().real();
        std::cout << ' ' << hetra::diagnose().back().detail;
    """
    total, path = output_of_statements(statements, tmp_path).split(" ", 1)
    assert (total, Path(path).name) == ("0.75", "libscipy_openblas.so")


PROGRAMS = [
    pytest.param(block, id=f"{page}-{number}")
    for page in ("docs/cpp.md", "docs/c-and-cpp.md")
    for number, block in enumerate(blocks_in(page, language="cpp"), start=1)
]


@pytest.mark.parametrize("source", PROGRAMS)
def test_a_program_in_the_manual_prints_what_it_says(source, tmp_path):
    if "Kernel" in source and not hetra.SyclDevice().can_compile("opencl"):
        pytest.skip("no compiler for OpenCL C")
    expected = re.findall(r"std::cout.*; +// (.*)", source)
    assert expected
    assert output_of(build_cpp(source, tmp_path), cwd=tmp_path).splitlines() == expected


def test_the_cpp_in_the_page_on_fusion_runs(tmp_path):
    statements = code_in("docs/fusion.md", language="cpp") + "std::cout << shares;"
    assert output_of_statements(statements, tmp_path) == "[0.1 0.2 0.3 0.4]"


@pytest.fixture(scope="module")
def npy_tool(tmp_path_factory):
    """A program that loads each file, prints its array, and saves that again."""
    source = """
        int main(int argc, char** argv) try {
          for (const std::string path : std::span(argv, argc).subspan(1)) {
            const hetra::Array x = hetra::load(path);
            std::cout << x << '|';
            hetra::save(path + ".copy", x);
          }
        } catch (const hetra::Error& error) {
          std::cerr << error.what();
          return 1;
        }
    """
    return build_cpp(PRELUDE + source, tmp_path_factory.mktemp("npy"))


def samples():
    rng = np.random.default_rng(0)
    shapes = [(), (0,), (2, 0), (1,), (7,), (40,), (3, 30), (2, 1, 3, 2), (1001,), (8, 2, 7, 10)]
    for code in "?bBhHiIqQefdFD":
        for shape in shapes:
            for scale in (3, 120):
                real, imag = rng.uniform(0 if code in "BHIQ" else -scale, scale, (2, *shape))
                numbers = {"?": real > 0, "F": real + 1j * imag, "D": real.round(1) + 1j * imag}
                yield np.asarray(numbers.get(code, real)).astype(code)
    yield np.array([-(2**63), 10**18, 2**63 - 1])
    yield np.array(2**64 - 1, "u8")
    special = [0.0, -0.0, 0.1, 1.0, -250.0, 1e-4, 1e-5, 1e5, 1e7, 1.5e16, np.nan, np.inf, -np.inf]
    for code in "fd":
        yield from (np.array(a, code) for a in special)
        yield from (np.array([a, b], code) for a in special for b in special)
    yield from (np.array(complex(a, b)) for a in special for b in special)
    yield from (np.array([complex(a, b), 1.25]) for a in special for b in special)
    yield np.array([5e-324, 1.0, np.finfo("d").max])


def test_cpp_prints_and_saves_what_numpy_does(npy_tool, tmp_path):
    arrays = list(samples())
    paths = [tmp_path / f"{number}.npy" for number in range(len(arrays))]
    for path, array in zip(paths, arrays, strict=True):
        np.save(path, array)
    texts = output_of(npy_tool, *paths, env=os.environ | {"HETRA_DEVICE": "host"}).split("|")
    assert texts[:-1] == [str(array) for array in arrays]
    for path, array in zip(paths, arrays, strict=True):
        copy = np.load(f"{path}.copy.npy")
        assert (copy.dtype, copy.shape, copy.tobytes()) == (
            array.dtype,
            array.shape,
            array.tobytes(),
        )


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", [">i2", "<f4", ">c8"])
@pytest.mark.parametrize("order", "CF")
def test_cpp_loads_every_version_and_order(npy_tool, tmp_path, version, dtype, order):
    array = np.arange(24).reshape(2, 3, 4).astype(dtype, order=order)
    with (tmp_path / "x.npy").open("wb") as file:
        npy.write_array(file, array, version)
    output_of(npy_tool, tmp_path / "x.npy")
    copy = np.load(tmp_path / "x.npy.copy.npy")
    np.testing.assert_array_equal(copy, array)
    assert (copy.dtype, copy.strides) == (array.dtype.newbyteorder("="), array.strides)


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda file: np.savez(file, x=np.ones(2)), "an .npz"),
        (lambda file: np.savetxt(file, np.ones(2)), "magic string"),
        (lambda file: np.save(file, np.array([None])), "the type '|O'"),
        (lambda file: np.save(file, np.array(["text"])), "the type '<U4'"),
        (lambda file: np.save(file, np.ones(2, np.longdouble)), "the type '<f16'"),
        (lambda file: np.save(file, np.ones(2, "i4,f4")), "records"),
    ],
)
def test_cpp_says_why_it_cannot_load_a_file(npy_tool, write, reason):
    write(file := io.BytesIO())
    result = subprocess.run(
        [npy_tool, "/dev/stdin"], input=file.getvalue(), capture_output=True, check=False
    )
    assert result.returncode == 1
    assert reason in result.stderr.decode()


@pytest.fixture(scope="module")
def kmeans(tmp_path_factory):
    return build_cpp((ROOT / "examples/kmeans.cpp").read_text(), tmp_path_factory.mktemp("kmeans"))


def test_kmeans_paints_what_numpy_does(kmeans, tmp_path):
    photograph = load_sample_image("china.jpg")[::2, ::2]
    Image.fromarray(photograph).save(tmp_path / "photograph.ppm")
    output = output_of(kmeans, "photograph.ppm", "16", "4", cwd=tmp_path)
    saved = re.findall(r"saved (.+)", output)
    assert "kmeans-host-cpu-0.ppm" in saved

    spec = importlib.util.spec_from_file_location("kmeans", ROOT / "examples/kmeans.py")
    spec.loader.exec_module(demo := importlib.util.module_from_spec(spec))
    pixels = photograph.reshape(-1, 3).T.astype(np.float32)
    chosen = ht.asnumpy(ht.random.default_rng(0).integers(pixels.shape[1], size=16))
    centres, (labels,) = demo.kmeans(np, pixels, pixels[:, chosen], 4, lambda done: None)
    for name in saved:
        with Image.open(tmp_path / name) as picture:
            assert picture.size == photograph.shape[1::-1]
            colours = np.asarray(picture).reshape(-1, 3)
        assert len(np.unique(colours, axis=0)) == 16
        assert np.mean(np.abs(colours - centres.T[labels]).max(axis=1) < 1) > 0.995


@pytest.mark.parametrize(
    ("contents", "arguments", "reason"),
    [
        (b"P6 1 1 255 abc", ["missing.ppm"], "cannot open missing.ppm"),
        (b"P6 1 1 255 abc", ["x.ppm", "many"], "usage"),
        (b"P6 1 1 255 abc", ["x.ppm", "2", "0"], "usage"),
        (b"P6\n# a comment\n2 1 255 abc", ["x.ppm"], "cut short"),
        (b"P6 1 1 65535 abcdef", ["x.ppm"], "no binary PPM of 8 bits"),
        (b"\x89PNG", ["x.ppm"], "no binary PPM"),
    ],
)
def test_kmeans_says_what_is_wrong(kmeans, tmp_path, contents, arguments, reason):
    (tmp_path / "x.ppm").write_bytes(contents)
    result = subprocess.run(
        [kmeans, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert result.returncode > 0
    assert reason in result.stderr
