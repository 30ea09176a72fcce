"""A pytest plugin under which `import dpctl` gives hetra. The root directory is dpctl's checkout.

The public names are hetra's own objects. dpctl's tests also import private names, of which hetra
has none: those that only say what to expect are supplied here, and any other skips the test.
"""

import importlib
import random
import runpy
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
import pytest

import hetra
import hetra.tensor

PUBLIC_MODULES = ("enum_types", "memory", "program", "utils")
# With the private modules that each package's tests import.
PACKAGES = {
    "dpctl": ("_diagnostics", "_sycl_queue", "_sycl_queue_manager"),
    "dpctl.tensor": (
        "_copy_utils",
        "_dlpack",
        "_elementwise_common",
        "_numpy_helper",
        "_search_functions",
        "_tensor_elementwise_impl",
        "_tensor_impl",
        "_type_utils",
        "_usmarray",
    ),
}


class PrivateName:
    """A placeholder that can be imported, and skips the test that uses it."""

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        pytest.skip("uses a private name of dpctl")

    def __getattr__(self, name: str) -> NoReturn:
        # pytest probes everything in a test module for marks and fixtures.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        self()


def private_name(name: str) -> PrivateName:
    if name.startswith("__"):
        raise AttributeError(name)
    return PrivateName()


def make_module(name: str, look_up: Callable[[str], Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(__getattr__=look_up, __path__=[])
    return module


def install(name: str, module: ModuleType) -> None:
    sys.modules[name] = module
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def default_type(with_fp64: str, without_fp64: str, queue_or_device: Any) -> str:
    device = getattr(queue_or_device, "sycl_device", queue_or_device)
    return with_fp64 if device.has_aspect_fp64 else without_fp64


def supply(module: str, **names: Any) -> None:
    vars(sys.modules[module]).update(names)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # The packages are new modules that forward to hetra's, which may have private names alike.
    for package, private_modules in PACKAGES.items():
        target = sys.modules[package.replace("dpctl", "hetra")]
        install(package, make_module(package, partial(getattr, target)))
        for name in private_modules:
            install(f"{package}.{name}", make_module(f"{package}.{name}", private_name))
    for name in PUBLIC_MODULES:
        install(f"dpctl.{name}", importlib.import_module(f"hetra.{name}"))

    source = early_config.rootpath / "dpctl"
    install("dpctl.tests", ModuleType("dpctl.tests"))
    supply("dpctl.tests", __path__=[str(source / "tests")])

    supply("dpctl._sycl_queue", SyclKernelSubmitError=hetra.SyclKernelSubmitError)
    supply("dpctl.tensor._numpy_helper", AxisError=np.exceptions.AxisError)
    supply("dpctl.tensor._usmarray", DLDeviceType=hetra.tensor.DLDeviceType)
    supply(
        "dpctl.tensor._tensor_impl",
        default_device_complex_type=partial(default_type, "c16", "c8"),
        default_device_fp_type=partial(default_type, "f8", "f4"),
        default_device_index_type=partial(default_type, "i8", "i8"),
        default_device_int_type=partial(default_type, "i8", "i8"),
    )
    # The expected types come from dpctl's own rules, which are plain Python.
    rules = runpy.run_path(str(source / "tensor" / "_type_utils.py"))
    wanted = ("_all_data_types", "_can_cast", "_to_device_supported_dtype")
    supply("dpctl.tensor._type_utils", **{name: rules[name] for name in wanted})


@pytest.fixture(autouse=True)
def _seed_generators() -> None:
    random.seed(0)
    np.random.seed(0)


@pytest.fixture(autouse=True)
def _skip_tests_of_the_rules(request: pytest.FixtureRequest) -> None:
    """Tests of dpctl's rules themselves would pass without touching hetra."""
    if request.path.name == "test_type_utils.py":
        request.module.tu = make_module("dpctl.tensor._type_utils", private_name)
