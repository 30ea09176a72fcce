import os

import hypothesis
import numpy as np
import pytest

import hetra
from support import ALL_DEVICES, DEVICES, compiles_slowly

os.environ["SCIPY_ARRAY_API"] = "1"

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
