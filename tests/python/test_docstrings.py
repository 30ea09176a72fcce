"""The reference: every public name is described, and its examples run.

A function, method or class lists its parameters under `Parameters` and has an example. A property,
enumeration or exception needs only a sentence, as does an alias, which starts "The same as".

Each docstring's examples run alone, in an empty folder, with the host as the default device. They
are skipped if they import a package that is not installed, or if they say "This needs ...", with
one of `NEEDS`, and the machine lacks that. The examples in the C headers run too.
"""

import ast
import doctest
import enum
import importlib
import importlib.util
import inspect
import os
import re
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from hetra.tensor._flags import Flags
from hetra.tensor._inspection import Info
from test_compatibility import MODULES

NEEDS = {
    "a GPU": hetra.has_gpu_devices,
    "a CUDA GPU": lambda: hetra.get_num_devices("cuda"),
    "an OpenCL driver": lambda: hetra.get_num_devices("opencl"),
    "an OpenCL driver for CPUs": lambda: hetra.SyclDevice("host").can_compile("opencl"),
    "an OpenCL driver that takes SPIR-V": lambda: hetra.SyclDevice("host").can_compile("spirv"),
    "two CPU cores": lambda: hetra.SyclDevice("host").max_compute_units > 1,
}
HAS_DASK = importlib.util.find_spec("distributed") is not None
# NumPy has these too, but knows only one device.
UNLIKE_NUMPYS = {"device", "to_device"}


def is_ours(thing):
    """False for a constant, and for what is only passed on from another library."""
    if inspect.ismodule(thing):
        return thing.__name__.startswith("hetra")
    if isinstance(thing, property) or inspect.isdatadescriptor(thing):
        return type(thing).__name__ != "_tuplegetter"  # A field is described by its class.
    owner = getattr(thing, "__objclass__", thing)
    return not isinstance(thing, enum.Enum) and str(getattr(owner, "__module__", "")).startswith(
        "hetra"
    )


def members_of(cls):
    for owner in cls.__mro__:
        if owner.__module__.startswith("hetra"):
            for name, member in vars(owner).items():
                yield name, getattr(member, "__func__", member)


def names_in(module):
    visible = [name for name in dir(module) if not name.startswith("_")]
    return getattr(module, "__all__", visible)


def walk_our_modules():
    names = ["hetra", *(f"hetra.{name}" for name in MODULES.split() if HAS_DASK or name != "dask")]
    for module in map(importlib.import_module, names):
        yield module.__name__, module
        for name in names_in(module):
            thing = getattr(module, name)
            yield f"{module.__name__}.{name}", thing
            if inspect.isclass(thing) and not issubclass(thing, enum.Enum):
                for inner, member in members_of(thing):
                    yield f"{module.__name__}.{name}.{inner}", member


def walk_unnamed_classes():
    """Those that users meet only as results."""
    for cls in (Flags, Info):
        for name, member in members_of(cls):
            yield f"{cls.__module__}.{cls.__name__}.{name}", member


def walk_additions_to_numpy():
    for name in dir(hnp):
        if name not in dir(np):
            yield f"hetra.numpy.{name}", getattr(hnp, name)
    for ours, theirs in [(hnp.ndarray, np.ndarray), (hnp.random.Generator, np.random.Generator)]:
        for name, member in members_of(ours):
            if name in UNLIKE_NUMPYS or not hasattr(theirs, name):
                yield f"{ours.__module__}.{ours.__name__}.{name}", member


def docstring_of(thing):
    """Without the signatures that nanobind puts first."""
    if hasattr(thing, "__nb_signature__"):
        return "\n\n".join(inspect.cleandoc(doc) for _, doc, _ in thing.__nb_signature__ if doc)
    return inspect.cleandoc(thing.__doc__ or "")


def public_api():
    """Each public object, under the first of its names. A special method counts if it shows one."""
    found = {}
    for name, thing in [*walk_our_modules(), *walk_unnamed_classes(), *walk_additions_to_numpy()]:
        last = name.rpartition(".")[2]
        if is_ours(thing) and (
            not last.startswith("_") or (last.endswith("__") and ">>>" in docstring_of(thing))
        ):
            found.setdefault(id(thing), (name, thing))
    return dict(found.values())


def parameters_of(thing):
    """The names in all overloads; None if the object does not tell them."""
    if inspect.isclass(thing):
        if hasattr(thing, "_fields"):
            return set(thing._fields)
        maker = vars(thing).get("__init__") or vars(thing).get("__new__")
        return parameters_of(getattr(maker, "__func__", maker)) or set()
    if hasattr(thing, "__nb_signature__"):
        texts = [re.sub(r"\\=?\d+", "...", text) for text, _, _ in thing.__nb_signature__]
        trees = [ast.parse(f"def f{text[text.index('(') :]}: ...") for text in texts]
        names = {node.arg for tree in trees for node in ast.walk(tree) if isinstance(node, ast.arg)}
    elif inspect.isfunction(thing):
        names = set(inspect.signature(thing).parameters)
    else:
        return None
    return names - {"self", "cls"}


def described_in(docstring, heading):
    """The names of a numpydoc section that have a description below them."""
    _, *parts = re.split(r"^(\S.*)\n---+$", docstring, flags=re.M)
    body = dict(zip(parts[::2], parts[1::2], strict=True)).get(heading, "")
    entries = re.findall(r"^(\S[^:\n]*).*\n +\S", body, re.M)
    return {name.strip(" \\*") for entry in entries for name in entry.split(",")}


def needs_only_a_sentence(thing):
    if inspect.isclass(thing):
        return issubclass(thing, enum.Enum | BaseException)
    return (
        inspect.ismodule(thing)
        or inspect.isdatadescriptor(thing)
        or docstring_of(thing).startswith("The same as")
    )


def faults_of(thing):
    docstring = docstring_of(thing)
    if not docstring:
        return ["it has no docstring"]
    if needs_only_a_sentence(thing):
        return []
    faults = [] if ">>> " in docstring else ["it has no example"]
    described = described_in(docstring, "Attributes" if hasattr(thing, "_fields") else "Parameters")
    if (parameters := parameters_of(thing)) is None:
        return faults + ["it lists no parameters"] * (callable(thing) and not described)
    faults += [f"{name} is not described" for name in sorted(parameters - described)]
    if not parameters & {"args", "kwargs"} and not hasattr(thing, "_fields"):
        faults += [f"{name} is no parameter" for name in sorted(described - parameters)]
    return faults


def report_of_examples(docstring, name):
    """What doctest has to say against the examples: nothing if they pass."""
    examples = doctest.DocTestParser().get_doctest(docstring, {}, name, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    report = []
    doctest.DocTestRunner(verbose=False, optionflags=flags).run(examples, out=report.append)
    return "".join(report)


def skip_unless_equipped(docstring):
    needs = re.findall(r"This needs ([^.:,]+)", " ".join(docstring.split()))
    if "ElementwiseKernel(" in docstring:  # Only because the default device here is the host.
        needs.append("an OpenCL driver for CPUs")
    for need in needs:
        if not NEEDS[need]():
            pytest.skip(f"the example needs {need}")
    for package in re.findall(r">>> (?:import|from) (\w+)", docstring):
        if importlib.util.find_spec(package) is None:
            pytest.skip(f"the example needs {package}, which is not installed")


@pytest.fixture
def as_a_new_user(tmp_path, monkeypatch):
    """Whatever an example sets is put back afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HETRA_FALLBACK", raising=False)
    hetra.utils.SequentialOrderManager.clear()  # A profile would see other tests' pending work.
    hetra.set_default_device("host")
    with mock.patch.dict(os.environ), hetra.deferring(True), np.printoptions(), ht.print_options():
        yield
    hetra.set_default_device(None)


API = public_api()


def test_every_public_name_is_described():
    if faults := [f"{name}: {fault}" for name in API for fault in faults_of(API[name])]:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize("name", [name for name in API if ">>>" in docstring_of(API[name])])
@pytest.mark.usefixtures("as_a_new_user")
def test_the_examples_run(name):
    docstring = docstring_of(API[name])
    skip_unless_equipped(docstring)
    if report := report_of_examples(docstring, name):
        pytest.fail(report, pytrace=False)


C_HEADERS = Path(hetra.get_include(), "syclinterface")


@pytest.mark.parametrize(
    "header", sorted(path.name for path in C_HEADERS.glob("*.h") if "\\code" in path.read_text())
)
@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
@pytest.mark.unsanitized
def test_the_c_examples_run(header, tmp_path):
    comments = "".join(re.findall(r"^/// ?(.*\n)", (C_HEADERS / header).read_text(), re.M))
    skip_unless_equipped(comments)
    blocks = "".join(f"{{{code}}}" for code in re.findall(r"\\code(.*?)\\endcode", comments, re.S))
    includes = "".join(
        f"#include <{name}.h>\n" for name in ["assert", "stdio", "dpctl_sycl_interface"]
    )
    library, example = C_HEADERS.parents[1] / "lib", tmp_path / "example"
    flags = ["-std=c11", "-Wall", "-Werror", f"-I{C_HEADERS.parent}"]
    link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lhetra_c"]
    source = f"{includes}int main(void) {{{blocks}}}"
    subprocess.run(
        ["cc", *flags, "-xc", "-", "-o", example, *link], input=source, text=True, check=True
    )
    subprocess.run([example], env=os.environ | {"HETRA_DEVICE": "host"}, check=True)


def test_every_c_function_and_type_is_described():
    for header in C_HEADERS.glob("*.h"):
        text = header.read_text()
        assert "/// \\file" in text, header.name
        assert re.findall(r"^(?!///).*\n((?:DPCTL_API|typedef) .*)", text, re.M) == []


@pytest.mark.skipif(not HAS_DASK, reason="Dask is not installed, so hetra.dask is left out")
def test_dasks_plugin_is_checked():
    assert "hetra.dask.DevicePlugin" in API


def test_the_walk_finds_every_kind_of_name():
    assert {
        "hetra.SyclQueue.memcpy",
        "hetra.SyclEvent.wait_for",
        "hetra.SyclDevice.name",
        "hetra.SyclTimer.dt",
        "hetra.memory.IPCMemoryHandle.is_available",
        "hetra.memory.MemoryIPCDevice.tobytes",
        "hetra.utils.SequentialOrderManager",
        "hetra.tensor.add",
        "hetra.tensor.linalg.solve",
        "hetra.special.erf",
        "hetra.numpy.DeviceScalar",
        "hetra.numpy.ndarray.usm_type",
    } <= set(API)
    assert not {"hetra.numpy.sum", "hetra.tensor.pi", "hetra.tensor.dtype"} & set(API)


def test_faults_are_found():
    def scale(x, by, *, out=None):
        """Scale.

        Parameters
        ----------
        x, factor
            Numbers.
        by

        Returns
        -------
        out
            The product.
        """

    assert faults_of(scale) == [
        "it has no example",
        "by is not described",
        "out is not described",
        "factor is no parameter",
    ]
    assert "Expected:\n    3\nGot:\n    2" in report_of_examples(">>> 1 + 1\n3", "wrong")
    assert "NameError" in report_of_examples(">>> hetra", "without its import")
