"""Profiles, and the pool's figures."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from slow_kernel import SIZE, add_one_late
from support import run_python


def of(profile, activity):
    return [record for record in profile.records if record.activity == activity]


@hetra.deferring(False)
def test_each_kind_of_work_is_recorded(device, fresh_queue):
    with hetra.profile() as profile:
        x = ht.asarray(np.ones(1024, "f4"), sycl_queue=fresh_queue)
        assert ht.asnumpy(ht.sum(x + x)) == 2048
    ht.exp(x)

    there = [record for record in profile.records if record.device == device]
    assert [record.name for record in there if record.activity == "kernel"] == [
        "add (float32)",
        "sum (float32)",
    ]
    assert ("device memory", 4096) in [(r.name, r.nbytes) for r in of(profile, "allocation")]
    copies = [(record.name, record.nbytes) for record in of(profile, "copy")]
    on_host = device.backend == hetra.backend_type.host
    names = ["on host"] * 2 if on_host else ["from host", "to host"]
    assert copies == list(zip(names, [4096, 4], strict=True))
    compiled = {record.name for record in of(profile, "compilation")}
    assert compiled == (set() if on_host else {"add (float32)", "sum (float32)"})
    starts = [record.start for record in profile.records]
    assert starts == sorted(starts)
    assert all(record.duration >= 0 for record in profile.records)


@pytest.mark.parametrize("properties", [None, "enable_profiling"])
def test_a_kernels_time_is_its_devices(device, properties):
    if device.backend == hetra.backend_type.host:
        pytest.skip("the host runs no kernels")
    queue = hetra.SyclQueue(device, property=properties)
    x = ht.zeros(SIZE, dtype="i4", sycl_queue=queue)
    with hetra.profile() as profile:
        events = [add_one_late(x, x) for _ in range(2)]
    assert all(event.execution_status == hetra.event_status_type.complete for event in events)
    first, second = of(profile, "kernel")
    assert (first.name, first.device) == ("late", device)
    assert first.start + first.duration <= second.start + 1e-6
    assert [record.name for record in of(profile, "compilation")] == ["kernel bundle"]
    # No device makes 20 million dependent steps in a millisecond, and a launch takes far less.
    assert second.duration > 1e-3
    if properties:
        own = events[1].profiling_info_end - events[1].profiling_info_start
        assert second.duration >= 0.99e-9 * own


def test_libraries_and_fused_calls_are_named(quick_queue):
    x = ht.eye(64, dtype="f4", sycl_queue=quick_queue)
    with hetra.profile() as profile:
        ht.linalg.eigvals(x @ x)
        ht.fft.rfft(x)
        ht.sort(x)
        ht.fuse(lambda x: ht.exp(x * x))(x)
    names = {record.name for record in of(profile, "kernel")}
    assert {"matmul (float32)", "sort (float32)", "multiply, exp (float32)"} < names
    assert {"decomposition", "fft"} < names


def test_many_records_from_many_threads(queue):
    x = ht.ones(8, dtype="f4", sycl_queue=queue)

    @hetra.deferring(False)
    def add(_):
        return (x + x).size

    with hetra.profile() as profile, ThreadPoolExecutor(3) as threads:
        assert sum(threads.map(add, range(600))) == 4800
    assert len(of(profile, "kernel")) == 600


def test_the_table_and_the_trace(tmp_path):
    x = ht.ones(100, dtype="f4", device="host")
    with hetra.profile() as profile:
        for _ in range(3):
            x += x
    header, row = str(profile).splitlines()
    assert header.split()[:4] == ["Activity", "Name", "Device", "Count"]
    assert row.split()[:5] == ["kernel", "add", "(float32)", "host:cpu:0", "3"]

    profile.save(tmp_path / "trace.json")
    process, thread, *spans = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert (process["args"], thread["args"]) == ({"name": "host:cpu:0"}, {"name": "thread 1"})
    for span, record in zip(spans, profile.records, strict=True):
        assert (span["ph"], span["name"], span["tid"]) == ("X", record.name, thread["tid"])
        assert (span["ts"], span["dur"]) == pytest.approx(
            (record.start * 1e6, record.duration * 1e6), abs=1e-3
        )
    with pytest.raises(FileNotFoundError):
        profile.save(tmp_path / "missing/trace.json")


def test_misuse():
    with pytest.raises(ValueError, match="has not run"):
        str(hetra.profile())
    with hetra.profile() as profile:
        with pytest.raises(ValueError, match="still running"):
            str(profile)
        with pytest.raises(ValueError, match="already running"), hetra.profile():
            pass
    with pytest.raises(ZeroDivisionError), hetra.profile() as profile:
        divmod(1, 0)
    assert profile.records == []


def test_the_pool_is_shown_and_emptied(fresh_queue):
    assert hetra.memory.stats(fresh_queue) == (0, 0)
    kept, freed = (ht.empty(size, dtype="u1", sycl_queue=fresh_queue) for size in (4096, 8192))
    del freed
    assert hetra.memory.stats(fresh_queue) == hetra.memory.PoolStats(in_use=4096, cached=8192)
    hetra.memory.release_cached(fresh_queue)
    assert hetra.memory.stats(kept.device) == (4096, 0)


def test_all_pools_at_once():
    code = """
import hetra, hetra.tensor as ht
queues = [hetra.SyclQueue(hetra.SyclContext([d]), d) for d in [hetra.SyclDevice("host")] * 2]
kept = [ht.empty(size, dtype="u1", sycl_queue=q) for size in (64, 128) for q in queues][:2]
print(*hetra.memory.stats())
hetra.memory.release_cached()
print(*hetra.memory.stats())
"""
    assert run_python(code).splitlines() == ["128 256", "128 0"]
