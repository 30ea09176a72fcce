import json
import os
import subprocess
import sys

import pytest

import hetra
from support import ALL_DEVICES


def hetra_says(*arguments, status=0, **environment):
    result = subprocess.run(
        [sys.executable, "-m", "hetra", *arguments],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == status, result.stderr
    return result.stdout + result.stderr


def test_the_devices_are_listed():
    for text in (hetra_says(), hetra_says("devices"), hetra_says("-f")):
        assert all(device.filter_string in text for device in ALL_DEVICES)
    listed = json.loads(hetra_says("devices", "--json"))
    assert [(d["filter_string"], d["backend"]) for d in listed] == [
        (device.filter_string, device.backend.name) for device in ALL_DEVICES
    ]
    assert sum(d["default"] for d in listed) == 1


def test_a_listing_ignores_the_other_flags():
    text = hetra_says("-s", "--includes")
    assert hetra.get_platforms()[-1].name in text
    assert "--includes is being ignored." in text


def test_a_bad_setting_is_one_line():
    assert hetra_says(status=1, HETRA_DEVICE="tpu").startswith("hetra: HETRA_DEVICE='tpu'")


@pytest.mark.unsanitized
def test_the_doctor_tries_each_device():
    text = hetra_says("doctor")
    assert all(f"ok      {device.filter_string}" in text for device in ALL_DEVICES)
    assert "FAILED" in hetra_says("doctor", status=1, HETRA_HOST_ISA="z80")


def test_the_doctor_explains_a_broken_driver(tmp_path):
    if not hetra.get_devices("opencl"):
        pytest.skip("there may be no OpenCL loader")
    assert "apt install pocl-opencl-icd" in hetra_says("doctor", OCL_ICD_VENDORS=str(tmp_path))
    (tmp_path / "gone.icd").write_text(f"{tmp_path}/libgone.so\n")
    text = hetra_says("doctor", OCL_ICD_VENDORS=str(tmp_path))
    assert "libgone.so: cannot open shared object file" in text
