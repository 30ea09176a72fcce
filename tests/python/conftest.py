import os
import zlib

import hypothesis
import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import ALL_DEVICES, DEVICES, EFFORT, compiles_slowly

os.environ["SCIPY_ARRAY_API"] = "1"
# A store that is left out then cannot pass because the memory happened to hold the right values.
os.environ.setdefault("HETRA_POISON_MEMORY", "1")

hypothesis.settings.register_profile(
    "hetra",
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("hetra")


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        every = metafunc.definition.get_closest_marker("every_device")
        devices = (
            [d for d in ALL_DEVICES if d.has_aspect_usm_device_allocations] if every else DEVICES
        )
        metafunc.parametrize("device", devices, ids=lambda device: device.filter_string)


def waits_for_more_effort(item):
    """On a slow compiler, a quarter of the cases of the array tests run for each unit of effort."""
    device = item.callspec.params.get("device") if hasattr(item, "callspec") else None
    if device is None or not compiles_slowly(device):
        return False
    if not item.get_closest_marker("sampled") or item.get_closest_marker("never_sampled"):
        return False
    return zlib.crc32(item.name.encode()) % 4 >= EFFORT


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=list(filter(waits_for_more_effort, items)))
    items[:] = [item for item in items if not waits_for_more_effort(item)]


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
def usm_types(device):
    kinds = ("device", "shared", "host")
    return [kind for kind in kinds if getattr(device, f"has_aspect_usm_{kind}_allocations")]


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def pytest_terminal_summary(terminalreporter):
    tested = ", ".join(device.filter_string for device in ALL_DEVICES)
    terminalreporter.write_line(f"devices tested: {tested}")
    for backend in ("cuda", "opencl", "level_zero"):
        if reason := hetra.why_no_devices(backend):
            terminalreporter.write_line(f"{backend} had no device: {reason}")


@pytest.fixture
def on(queue):
    """Make an array on the device under test."""
    return lambda values, dtype=None: ht.asarray(values, dtype=dtype, sycl_queue=queue)
