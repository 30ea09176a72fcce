"""Arrays between processes, by Dask and by MPI."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hetra.tensor as ht
from support import ALL_DEVICES, ROOT, compiles_slowly, run_python

EXAMPLES = ROOT / "examples"


@pytest.fixture
def dask():
    pytest.importorskip("hetra.dask")
    return pytest.importorskip("dask")


def test_dask_knows_a_chunks_size_and_identity(dask, queue):
    x = ht.asarray(np.arange(12, dtype="f4").reshape(3, 4), sycl_queue=queue)
    token = dask.base.tokenize(x)
    assert dask.sizeof.sizeof(x[::2]) == 32
    assert dask.base.tokenize(x.copy()) == token
    others = [x + 1, x.T, x.reshape(4, 3), x.view("i4"), ht.asnumpy(x)]
    assert token not in map(dask.base.tokenize, others)


def test_dask_sends_a_chunk_without_copies(dask):
    from distributed.protocol import deserialize, serialize

    x = ht.arange(100_000, device="host")
    header, frames = serialize(x)
    assert np.asarray(frames[-1]).ctypes.data == x._pointer
    received = np.array(frames[-1])
    back = deserialize(header, [*frames[:-1], received.data])
    assert (back._pointer, int(back[-1])) == (received.ctypes.data, 99_999)


CLUSTER = """
import sys, distributed, hetra.dask, hetra.tensor as ht
def places(received):
    return received.sycl_device.filter_string, ht.empty(1).sycl_device.filter_string
with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
    assert all(client.run(lambda: "hetra.dask" in sys.modules).values())
    client.register_plugin(hetra.dask.DevicePlugin(sys.argv[1]))
    for pair in client.run(places, ht.ones(1, device="host")).values():
        print(*pair)
"""


@pytest.mark.level("standard")
def test_each_worker_gets_its_device(dask):
    # Two alike devices if there are any, and then only those.
    platform = max((d.sycl_platform for d in ALL_DEVICES), key=lambda p: len(p.get_devices()))
    backend, devices = platform.backend.name, platform.get_devices()[:2]
    selector = ";".join(
        f"{backend}:{d.get_filter_string(True, False).split(':')[1]}" for d in devices
    )
    output = run_python(
        CLUSTER, backend, ONEAPI_DEVICE_SELECTOR="" if backend == "host" else selector
    )
    pairs = [line.split() for line in output.splitlines()]
    assert all(received == default for received, default in pairs)
    assert all(default.startswith(backend) for _, default in pairs)
    assert len({default for _, default in pairs}) == len(devices)


@pytest.mark.unsanitized
@pytest.mark.level("full")
def test_kmeans_outgrows_a_worker_and_outlives_one(dask):
    options = ["--device", "host", "--memory", "512", "--chunks", "72"]
    output = run_python(EXAMPLES / "dask_kmeans.py", "--kill", *options)
    assert "576 MiB of points on workers of 512 MiB each" in output
    assert re.search(r"killing a worker that holds [1-9]", output)
    assert float(re.search(r"round 3: (\S+)", output)[1]) < 0.01


def test_jacobi_on_two_ranks(device, usm_types):
    pytest.importorskip("mpi4py")
    mpiexec = shutil.which("mpiexec", path=Path(sys.executable).parent) or shutil.which("mpiexec")
    if mpiexec is None or compiles_slowly(device) or "shared" not in usm_types:
        pytest.skip("this needs mpiexec, and a device with shared memory that compiles quickly")
    program = [sys.executable, EXAMPLES / "mpi_jacobi.py", "--device", device.filter_string]
    output = subprocess.run(
        [mpiexec, "-n", "2", *program, "--size", "15"],
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert output.stdout.startswith(f"2 ranks on {device.filter_string}"), output.stderr
    assert float(output.stdout.split()[-1]) < 1e-4
