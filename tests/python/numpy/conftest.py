import pytest

import hetra


@pytest.fixture(autouse=True)
def _host_elements_stay_on_the_host(request):
    """An element of the host names no device, so what is made of those goes to the default one."""
    device = getattr(getattr(request.node, "callspec", None), "params", {}).get("device")
    if device is not None and device.has_aspect_host:
        hetra.set_default_device(device)
    yield
    hetra.set_default_device(None)
