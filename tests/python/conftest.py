"""Fixtures, and the three levels that `--level=NAME` chooses from (pytest needs the `=`).

quick     the host alone, with a quarter of the random examples
standard  every device, but on a slow compiler (PoCL) only the tests marked `every_device`
full      everything

A test marked `level("standard")` or `level("full")` is left out below that level. If only
compiling makes it slow, `level("full", host="quick")` keeps it on the host.
"""

import os
import zlib

import hypothesis
import numpy as np
import pytest

import hetra
import hetra.tensor as ht
import older_numpy
from support import ALL_DEVICES, DEVICES, compiles_slowly, effort, numpy_is_before

os.environ["SCIPY_ARRAY_API"] = "1"
# A store that is left out then cannot pass because the memory happened to hold the right values.
os.environ.setdefault("HETRA_POISON_MEMORY", "1")
# Without a GPU, nothing else runs the generated kernels.
os.environ.setdefault("HETRA_CPU_KERNELS", "1")
# Otherwise NumPy would answer many small calls on the host, and be compared with itself.
os.environ.setdefault("HETRA_FALLBACK", "error")

hypothesis.settings.register_profile(
    "hetra",
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("hetra")


LEVELS = ["quick", "standard", "full"]


def pytest_addoption(parser):
    parser.addoption("--level", choices=LEVELS, default="standard", help="how much to test")


def pytest_configure(config):
    if config.getoption("level") == "quick":
        os.environ.setdefault("HETRA_TEST_EFFORT", "0.25")


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        every = metafunc.definition.get_closest_marker("every_device")
        devices = (
            [d for d in ALL_DEVICES if d.has_aspect_usm_device_allocations] if every else DEVICES
        )
        metafunc.parametrize("device", devices, ids=lambda device: device.filter_string)


def is_at_level(item, device, level):
    on_host = device is None or device.has_aspect_host
    if mark := item.get_closest_marker("level"):
        (least,) = mark.args
        if LEVELS.index(level) < LEVELS.index(mark.kwargs.get("host", least) if on_host else least):
            return False
    if on_host or level == "full":
        return True
    is_cheap = not compiles_slowly(device) or item.get_closest_marker("every_device")
    return level == "standard" and bool(is_cheap)


def is_in_sample(item, device):
    """At every level, a CPU that compiles kernels runs only some cases of the marked tests."""
    if device is None or device.has_aspect_host:
        return True
    if device.is_cpu and item.get_closest_marker("host_and_gpus"):
        return False
    is_sampled = item.get_closest_marker("sampled") and not item.get_closest_marker("never_sampled")
    if is_sampled and compiles_slowly(device):
        return zlib.crc32(item.name.encode()) % 8 < effort()
    return True


def pytest_collection_modifyitems(config, items):
    kept, left_out = [], []
    for item in items:
        device = item.callspec.params.get("device") if hasattr(item, "callspec") else None
        runs = is_at_level(item, device, config.getoption("level")) and is_in_sample(item, device)
        (kept if runs else left_out).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


def pytest_runtest_setup(item):
    if numpy_is_before("2.4") and (cause := older_numpy.why_not(item)):
        pytest.skip(f"this NumPy is too old: {cause}")


@pytest.fixture
def queue(device):
    return hetra.get_device_cached_queue(device)


@pytest.fixture
def quick_queue(queue):
    """For what is only made of operations that other tests run on every device."""
    if compiles_slowly(queue.sycl_device):
        pytest.skip("this driver compiles too slowly")
    return queue


@pytest.fixture
def fresh_queue(device):
    """A queue of a new context, which has no kernels and no cached memory."""
    return hetra.SyclQueue(hetra.SyclContext([device]), device)


@pytest.fixture
def usm_types(device):
    kinds = ("device", "shared", "host")
    return [kind for kind in kinds if getattr(device, f"has_aspect_usm_{kind}_allocations")]


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def pytest_terminal_summary(terminalreporter):
    level = terminalreporter.config.getoption("level")
    devices = [device for device in ALL_DEVICES if device.has_aspect_host or level != "quick"]
    tested = ", ".join(device.filter_string for device in devices)
    terminalreporter.write_line(f"level: {level}; devices tested: {tested}")
    for backend in ("cuda", "opencl", "level_zero"):
        if reason := hetra.why_no_devices(backend):
            terminalreporter.write_line(f"{backend} had no device: {reason}")


@pytest.fixture
def on(queue):
    """Make an array on the device under test."""
    return lambda values, dtype=None: ht.asarray(values, dtype=dtype, sycl_queue=queue)
