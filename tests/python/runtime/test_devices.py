"""Enumeration, selection, descriptors, sub-devices, platforms and contexts."""

import ctypes
import json
import os
import shutil
import subprocess
import threading

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import ALL_DEVICES, run_python

pytestmark = pytest.mark.every_device

LISTING = "import hetra; print(*[d.filter_string for d in hetra.get_devices()])"


def test_the_host_is_always_there():
    host = hetra.SyclDevice("host")
    assert host == hetra.select_cpu_device() == hetra.get_devices()[0]
    assert (host.filter_string, host.backend) == ("host:cpu:0", hetra.backend_type.host)
    assert host.is_cpu
    assert hetra.has_cpu_devices()


def test_filter_strings_find_the_device(device):
    backend, kind, index = device.filter_string.split(":")
    by_type = hetra.get_devices(device_type=kind).index(device)
    assert device.get_filter_string(include_backend=False) == f"{kind}:{by_type}"
    for text in (
        device.filter_string,
        f" {index} : {kind.upper()} :: {backend.title()} ",
        f"{kind}:{by_type}",
        device.get_filter_string(include_device_type=False),
        str(device.get_device_id()),
        f"hip,,{device.filter_string}",
    ):
        assert hetra.SyclDevice(text) == device
    assert device in hetra.get_devices(device.backend, device.device_type)
    assert hash(device) == hash(hetra.SyclDevice(device))


@pytest.mark.parametrize(
    "text", ["", ":", "tpu", "cpu:gpu", "host:-1", "host:1", "0:0", "9" * 30, "hip", "a\0b"]
)
def test_a_bad_filter_lists_the_devices(text):
    for make, error in (
        (hetra.SyclDevice, hetra.SyclDeviceCreationError),
        (hetra.SyclQueue, hetra.SyclQueueCreationError),
        (hetra.SyclContext, hetra.SyclContextCreationError),
        (hetra.SyclPlatform, ValueError),
    ):
        with pytest.raises(error, match="devices are host:cpu:0"):
            make(text)


def test_a_filter_has_at_most_4096_characters():
    assert hetra.SyclDevice("host".ljust(4096)).filter_string == "host:cpu:0"
    with pytest.raises(hetra.SyclDeviceCreationError, match="at most 4096") as refusal:
        hetra.SyclDevice("host," * 10**6)
    assert len(str(refusal.value)) < 200


def test_the_masks_are_disjoint():
    backends = [member.value for member in hetra.backend_type if member.name != "all"]
    types = [member.value for member in hetra.device_type if member.name != "all"]
    assert all(value.bit_count() == 1 for value in backends + types)
    assert len(set(backends + types)) == len(backends + types)
    assert sum(backends) == hetra.backend_type.all.value


def test_the_order_is_the_same_in_another_process():
    assert run_python(LISTING).split() == [device.filter_string for device in ALL_DEVICES]
    assert [d for p in hetra.get_platforms() for d in p.get_devices()] == ALL_DEVICES


def test_the_default_device_has_the_best_score():
    best = max(hetra.get_devices(), key=lambda device: device.default_selector_score)
    code = "import hetra; print(hetra.SyclDevice().filter_string)"
    assert run_python(code, HETRA_DEVICE="") == best.filter_string


def test_the_default_device_can_be_chosen(device):
    code = "import hetra.tensor as ht; print(ht.empty(1).sycl_device.filter_string)"
    assert run_python(code, HETRA_DEVICE=device.filter_string) == device.filter_string
    before = hetra.SyclDevice()
    hetra.set_default_device(device)
    try:
        assert ht.empty(1).sycl_device == hetra.SyclQueue().sycl_device == device
    finally:
        hetra.set_default_device(None)
    assert hetra.SyclDevice() == before


def test_selecting_by_aspects():
    assert hetra.select_device_with_aspects(["cpu", "fp64"], "online_compiler").has_aspect_host
    with pytest.raises(hetra.SyclDeviceCreationError, match="with cpu and without cpu"):
        hetra.select_device_with_aspects("cpu", excluded_aspects=["cpu"])
    with pytest.raises(ValueError, match="fp64"):
        hetra.select_device_with_aspects("double")


@pytest.mark.parametrize(
    ("selector", "shows"),
    [
        ("OpenCL:*", lambda backend, kind, index: backend == "opencl"),
        ("*:gpu", lambda backend, kind, index: kind == "gpu"),
        (
            " opencl:gpu,CPU ; cuda:0.* ",
            lambda backend, kind, index: backend == "opencl" or (backend, index) == ("cuda", 0),
        ),
        ("*:*;!opencl:0", lambda backend, kind, index: (backend, index) != ("opencl", 0)),
        ("!*:cpu", lambda backend, kind, index: kind != "cpu"),
        ("level_zero:*;native_cpu:*", lambda backend, kind, index: backend == "level_zero"),
    ],
)
@pytest.mark.unsanitized
def test_the_oneapi_selector_hides_all_but_the_host(selector, shows):
    def is_shown(device):
        index = hetra.get_devices(device.backend).index(device)
        return device.has_aspect_host or shows(device.backend.name, device.device_type.name, index)

    code = "import hetra; print([d.name + d.vendor for d in hetra.get_devices()])"
    expected = [d.name + d.vendor for d in ALL_DEVICES if is_shown(d)]
    assert run_python(code, ONEAPI_DEVICE_SELECTOR=selector) == str(expected)


@pytest.mark.parametrize(
    ("selector", "backend", "warnings"),
    [("opencl:cpu", "opencl", 0), ("*:cpu", "host", 0), ("!*:*", "host", 0), ("*:fpga", "host", 1)],
)
@pytest.mark.unsanitized
def test_the_oneapi_selector_chooses_the_default(selector, backend, warnings):
    if not hetra.get_devices(backend, "cpu"):
        pytest.skip("there is no such device")
    code = """
import warnings, hetra
with warnings.catch_warnings(record=True, action="always") as caught:
    hetra.SyclQueue()
    hetra.set_default_device(None)
    print(hetra.SyclDevice().backend.name, hetra.SyclDevice("cpu").backend.name, len(caught))
"""
    output = run_python(code, ONEAPI_DEVICE_SELECTOR=selector, HETRA_DEVICE="")
    assert output == f"{backend} host {warnings}"


@pytest.mark.parametrize("selector", ["opencl", "tpu:*", "opencl:fast", "*:-1", "a:b:c"])
def test_a_bad_oneapi_selector_is_named(selector):
    code = "import hetra\ntry: hetra.get_devices()\nexcept ValueError as error: print(error)"
    assert "ONEAPI_DEVICE_SELECTOR" in run_python(code, ONEAPI_DEVICE_SELECTOR=selector)


def test_descriptors_are_consistent(device):
    assert all([device.name, device.vendor, device.driver_version, device.version])
    assert device.filter_string in repr(device)
    assert 0 < device.max_mem_alloc_size <= device.global_mem_size
    assert device.max_work_item_sizes3d[1:] == device.max_work_item_sizes2d
    assert max(device.max_work_item_sizes3d) <= device.max_work_group_size
    assert hetra.fp_config.inf_nan in device.single_fp_config
    assert (
        hetra.memory_order.relaxed
        in device.sycl_platform.default_context.atomic_memory_order_capabilities
    )
    assert (device.preferred_vector_width_double > 0) == device.has_aspect_fp64
    assert (device.preferred_vector_width_half > 0) == device.has_aspect_fp16
    assert (device.composite_device, device.component_devices()) == (None, [])
    assert not any([device.has_aspect_image, device.can_compile("sycl")])


def test_the_vector_width_of_a_type(device):
    names = {
        "?bB": "char",
        "hH": "short",
        "iI": "int",
        "lL": "long",
        "e": "half",
        "f": "float",
        "d": "double",
    }
    for codes, name in names.items():
        for code in codes:
            assert device.preferred_vector_width(code) == getattr(
                device, f"preferred_vector_width_{name}"
            )


def test_a_hidden_type_has_no_vector_width():
    code = """
import hetra
print(sum(device.preferred_vector_width("f8") for device in hetra.get_devices()[1:]))
"""
    assert run_python(code, HETRA_DISABLE_FP64="1") == "0"


CLINFO_NAMES = {
    "driver_version": "CL_DRIVER_VERSION",
    "is_available": "CL_DEVICE_AVAILABLE",
    "max_work_item_dims": "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS",
    "global_mem_cache_line_size": "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE",
    "sub_group_sizes": "CL_DEVICE_SUB_GROUP_SIZES_INTEL",
}
FP_BITS = [
    "denorm",
    "inf_nan",
    "round_to_nearest",
    "round_to_zero",
    "round_to_inf",
    "fma",
    "soft_float",
    "correctly_rounded_divide_sqrt",
]
# PoCL gives a share of the memory that is free at the moment, and the clock varies.
UNSTEADY = {"global_mem_size", "max_mem_alloc_size", "max_clock_frequency", "image_max_buffer_size"}


@pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")
def test_descriptors_agree_with_clinfo():
    if not hetra.get_devices("opencl"):
        pytest.skip("there is no OpenCL device")
    report = json.loads(subprocess.check_output(["clinfo", "--json"], stderr=subprocess.DEVNULL))
    listed = [device for platform in report["devices"] for device in platform["online"]]
    for ours in json.loads(run_python("import hetra._cli as c; c.main(['--json'])")):
        if ours["backend"] != "opencl":
            continue
        theirs = next(d for d in listed if d["CL_DEVICE_VERSION"].strip() == ours["version"])
        listed.remove(theirs)  # PoCL's devices share a version, but not a vendor_id.
        compared = 0
        for name, value in ours.items():
            key = "CL_DEVICE_" + name.upper().replace("_2D", "2D").replace("_3D", "3D")
            expected = theirs.get(CLINFO_NAMES.get(name, key))
            if isinstance(expected, dict):  # A set of flags.
                if name.endswith("fp_config"):
                    assert sum(1 << FP_BITS.index(flag) for flag in value) == expected["raw"], name
            elif name.endswith("_type"):
                assert expected is None or expected[3:].lower()[:4] == value[:4], name
            elif (
                expected is not None
                and name not in UNSTEADY
                and name[:13] not in ("partition_pro", "platform")
            ):
                assert value == (expected.strip() if isinstance(expected, str) else expected), name
                compared += 1
        assert ours["max_work_item_sizes3d"] == theirs["CL_DEVICE_MAX_WORK_ITEM_SIZES"][::-1]
        assert compared >= 35


def test_descriptors_agree_with_cuda():
    cupy = pytest.importorskip("cupy")
    for index, device in enumerate(hetra.get_devices("cuda")):
        theirs = cupy.cuda.runtime.getDeviceProperties(index)
        attributes = cupy.cuda.Device(index).attributes
        expected = {
            "name": theirs["name"].decode(),
            "version": f"{theirs['major']}.{theirs['minor']}",
            "global_mem_size": theirs["totalGlobalMem"],
            "global_mem_cache_size": theirs["l2CacheSize"],
            "local_mem_size": theirs["sharedMemPerBlockOptin"],
            "max_compute_units": theirs["multiProcessorCount"],
            "max_clock_frequency": attributes["ClockRate"] // 1000,
            "max_work_group_size": theirs["maxThreadsPerBlock"],
            "max_work_item_sizes3d": theirs["maxThreadsDim"][::-1],
            "sub_group_sizes": [theirs["warpSize"]],
            "mem_base_addr_align": 8 * theirs["textureAlignment"],
            "error_correction_support": theirs["ECCEnabled"],
            "has_aspect_usm_host_allocations": theirs["canMapHostMemory"],
            "has_aspect_usm_system_allocations": theirs["pageableMemoryAccess"],
            "has_aspect_usm_atomic_host_allocations": theirs["hostNativeAtomicSupported"],
        }
        assert {name: getattr(device, name) for name in expected} == expected


@pytest.fixture
def halves(device):
    if hetra.partition_property.partition_by_counts not in device.partition_properties:
        with pytest.raises(hetra.SyclSubDeviceCreationError):
            device.create_sub_devices(partition=[1, 1])
        pytest.skip("the device cannot be split")
    return device.create_sub_devices(partition=[1, device.max_compute_units - 1])


def test_sub_devices_know_where_they_came_from(device, halves):
    first, second = halves
    assert (first.max_compute_units, second.max_compute_units) == (1, device.max_compute_units - 1)
    assert first.parent_device == first.get_unpartitioned_parent_device() == device
    assert first.partition_type_property == hetra.partition_property.partition_by_counts
    assert first != second
    assert device.parent_device is None
    assert len(device.create_sub_devices(partition=1)) == device.max_compute_units
    with pytest.raises(ValueError, match="sub-device"):
        _ = first.filter_string
    with pytest.raises(ValueError, match="sub-device"):
        ht.ones(1, device=first)


@pytest.mark.parametrize(
    "partition", [0, -1, 10**6, [], [0, 1], [1, 2**62, 2**62], "not_applicable"]
)
def test_an_impossible_partition_is_refused(device, partition):
    with pytest.raises(hetra.SyclSubDeviceCreationError, match="cannot split"):
        device.create_sub_devices(partition=partition)


@pytest.mark.parametrize("share_a_context", [False, True])
def test_sub_devices_compute_and_exchange(halves, share_a_context):
    context = hetra.SyclContext(halves)
    first, second = (hetra.SyclQueue(*([context] * share_a_context), half) for half in halves)
    x = ht.arange(2**20, dtype="i4", sycl_queue=first) + 1
    y = x.to_device(second)
    assert (y._pointer == x._pointer) == share_a_context
    np.testing.assert_array_equal(ht.asnumpy(y + 1), np.arange(2**20) + 2)


def test_a_host_sub_device_works_on_its_cores_only():
    host = hetra.SyclDevice("host")
    if host.max_compute_units < 2:
        pytest.skip("there is one core")
    allowed = sorted(os.sched_getaffinity(0))
    x = ht.ones(2**24, sycl_queue=hetra.SyclQueue(host.create_sub_devices(partition=1)[1]))
    seen = set()

    def work():
        while {allowed[1]} not in map(set, seen.copy()):
            ht.sin(x)
        seen.add(frozenset(os.sched_getaffinity(0)))

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    while not seen:
        if (cores := os.sched_getaffinity(worker.native_id)) != set(allowed):
            seen.add(frozenset(cores))
    worker.join(60)
    assert seen == {frozenset([allowed[1]]), frozenset(allowed)}


def test_a_context_holds_devices_of_one_platform(device):
    host = hetra.SyclDevice("host")
    default = hetra.SyclContext(device)
    assert default == device.sycl_platform.default_context != hetra.SyclContext([device])
    assert default.get_devices() == default.sycl_platform.get_devices()
    assert hetra.SyclContext(default._get_capsule()) == default
    with pytest.raises(hetra.SyclContextCreationError, match=r"twice|different platforms"):
        hetra.SyclContext([host, device])
    if device != host:
        with pytest.raises(hetra.SyclQueueCreationError, match="not in this context"):
            hetra.SyclQueue(hetra.SyclContext(host), device)


def test_capsules_do_not_pass_for_sycl_objects():
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
        ("PyCapsule_GetName", ctypes.pythonapi)
    )
    for thing in (hetra.SyclQueue("host"), hetra.SyclContext("host"), hetra.SyclEvent()):
        assert name_of(thing._get_capsule()).startswith(b"hetra.")


@pytest.mark.parametrize("peer", ALL_DEVICES, ids=lambda device: device.filter_string)
def test_peer_access_is_refused_where_there_is_none(device, peer):
    if device.can_access_peer(peer):
        device.enable_peer_access(peer)
        device.disable_peer_access(peer)
        return
    assert not device.can_access_peer(peer, value="atomics_supported")
    with pytest.raises(ValueError, match="can_access_peer"):
        device.enable_peer_access(peer)
