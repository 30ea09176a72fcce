"""Exchange with CuPy, PyTorch, JAX and Numba on a GPU, with a slow kernel in flight."""

import gc
import os
import weakref
from pathlib import Path

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
import slow_kernel
from slow_kernel import ROUNDS, SIZE, add_one_late
from support import code_in, run_python

pytestmark = [
    pytest.mark.skipif(not hetra.get_devices("cuda"), reason="there is no CUDA device"),
    pytest.mark.filterwarnings("ignore"),
]

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

# The first round compiles, allocates and loads, all of which may wait and so hide a race.
VALUES = [10, 20, 30]


class Only:
    """Shows nothing of an array but its `__cuda_array_interface__`."""

    def __init__(self, array):
        self.array = array

    @property
    def __cuda_array_interface__(self):
        return self.array.__cuda_array_interface__


class CuPy:
    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        self.stream = self.xp.cuda.Stream(non_blocking=True)
        self.kernel = self.xp.RawKernel(slow_kernel.CUDA, "late")
        self.from_dlpack, self.from_interface = self.xp.from_dlpack, self.xp.asarray

    def scope(self):
        return self.stream

    def full(self, value):
        return self.xp.full(SIZE, value, "i4")

    def add_one_late(self, x):
        result = self.xp.zeros_like(x)
        self.kernel((1,), (1,), (result, x, np.int32(ROUNDS)))
        return result

    def read(self, x):
        return (x + 0).get().tolist()

    def address(self, x):
        return x.data.ptr


class PyTorch:
    def __init__(self):
        self.xp = pytest.importorskip("torch")
        if not self.xp.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")
        self.stream = self.xp.cuda.Stream()
        self.from_dlpack = self.xp.from_dlpack

    def from_interface(self, x):
        return self.xp.as_tensor(x, device="cuda")

    def scope(self):
        return self.xp.cuda.stream(self.stream)

    def full(self, value):
        return self.xp.full((SIZE,), value, dtype=self.xp.int32, device="cuda")

    def add_one_late(self, x):
        self.xp.cuda._sleep(20 * ROUNDS)
        return x + 1

    def read(self, x):
        return (x + 0).tolist()

    def address(self, x):
        return x.data_ptr()


class PyTorchOnTheDefaultStream(PyTorch):
    def scope(self):
        return self.xp.cuda.stream(self.xp.cuda.default_stream())


class Jax:
    def __init__(self):
        self.jax = pytest.importorskip("jax")
        if self.jax.default_backend() != "gpu":
            pytest.skip("this JAX has no CUDA")
        self.xp = xp = self.jax.numpy
        self.from_dlpack, self.from_interface = xp.from_dlpack, xp.asarray

        def add_one_late(x, square):
            for _ in range(40):
                square = xp.tanh(square @ square)
            return x + (square[0, 0] < 2).astype("i4")

        slow, square = self.jax.jit(add_one_late), xp.ones((8192, 8192), "f4")
        self.add_one_late = lambda x: slow(x, square)

    def scope(self):
        return self.jax.default_device(self.jax.devices()[0])

    def full(self, value):
        return self.xp.full(SIZE, value, "i4")

    def read(self, x):
        return (x + 0).tolist()

    def address(self, x):
        return x.unsafe_buffer_pointer()


class Numba:
    from_dlpack = None

    def __init__(self):
        self.cuda = pytest.importorskip("numba.cuda")
        vars(np).setdefault("row_stack", np.vstack)  # numba-cuda 0.30 asks for it.
        self.stream = self.make_stream()
        self.from_interface = self.cuda.as_cuda_array

        @self.cuda.jit
        def late(target, source, rounds):
            state = 0.5
            for _ in range(rounds):
                state = state * state * 0.25 + 0.5
            if state > 0:
                for i in range(SIZE):
                    target[i] = source[i] + 1

        self.kernel = late

    def make_stream(self):
        return self.cuda.stream()

    def scope(self):
        return self.cuda.gpus[0]

    def full(self, value):
        return self.cuda.to_device(np.full(SIZE, value, "i4"), stream=self.stream)

    def add_one_late(self, x):
        result = self.full(0)
        self.kernel[1, 1, self.stream](result, x, ROUNDS)
        return result

    def read(self, x):
        values = x.copy_to_host(stream=self.stream)
        self.cuda.synchronize()
        return values.tolist()

    def address(self, x):
        return x.__cuda_array_interface__["data"][0]


class NumbaOnTheDefaultStream(Numba):
    def make_stream(self):
        return 0


@pytest.fixture(
    scope="module",
    params=[CuPy, PyTorch, PyTorchOnTheDefaultStream, Jax, Numba, NumbaOnTheDefaultStream],
)
def library(request):
    return request.param()


@pytest.fixture
def peer(library):
    with library.scope():
        yield library


@pytest.fixture(params=["dlpack", "interface"])
def protocol(request, peer):
    if request.param == "dlpack" and peer.from_dlpack is None:
        pytest.skip("Numba takes no DLPack")
    return request.param


def lend(x, peer, protocol):
    return peer.from_dlpack(x) if protocol == "dlpack" else peer.from_interface(x)


def full(value, **options):
    return ht.full(SIZE, value, dtype="i4", **({"device": "cuda"} | options))


def is_running(event):
    return event.execution_status != hetra.event_status_type.complete


def test_the_peer_sees_our_work_in_flight(peer, protocol):
    for value in VALUES:
        x = full(value)
        event = add_one_late(x, x)
        assert is_running(event)
        theirs = lend(x, peer, protocol)
        did_not_wait = is_running(event)
        assert peer.read(theirs) == [value + 1] * SIZE
        # JAX may copy what comes through the interface.
        assert peer.address(theirs) == x._pointer or (type(peer), protocol) == (Jax, "interface")
        del theirs
    if protocol == "dlpack" and type(peer) is not Jax:
        assert did_not_wait


@pytest.mark.parametrize("way", ["from_dlpack", "asarray", "interface"])
def test_we_see_the_peers_work_in_flight(peer, way):
    if way == "from_dlpack" and peer.from_dlpack is None:
        pytest.skip("Numba gives no DLPack")
    if way == "interface" and type(peer) is PyTorch:
        pytest.skip("PyTorch's interface does not name its stream")
    for value in VALUES:
        theirs = peer.add_one_late(peer.full(value))
        x = ht.asarray(Only(theirs)) if way == "interface" else getattr(ht, way)(theirs)
        assert (x + 1).tolist() == [value + 2] * SIZE
        assert (x._pointer, x.sycl_device.filter_string) == (peer.address(theirs), "cuda:gpu:0")


def test_our_memory_is_not_reused_while_the_peer_reads_it(peer, protocol):
    if (type(peer), protocol) == (Jax, "interface"):
        pytest.skip("JAX does not keep the owner of an interface")
    for value in VALUES:
        result = peer.add_one_late(lend(full(value), peer, protocol))
        others = [full(-1) for _ in range(8)]
        assert peer.read(result) == [value + 1] * SIZE
        del others


def test_the_peers_memory_is_not_reused_while_we_read_it(peer):
    for value in VALUES:
        result = full(0)
        add_one_late(result, ht.asarray(peer.full(value)))
        others = [peer.full(-1) for _ in range(8)]
        assert result.tolist() == [value + 1] * SIZE
        del others


def test_any_strides_and_types_with_cupy():
    cupy = pytest.importorskip("cupy")
    for dtype in ("?", "u1", "i8", "f2", "f8", "c8"):
        host = np.arange(120).astype(dtype).reshape(10, 12)
        x, theirs = ht.asarray(host, device="cuda"), cupy.asarray(host)
        for key in (np.s_[::2, ::-2], np.s_[:0], np.s_[3, 4, ...], np.s_[None, :, 5]):
            np.testing.assert_array_equal(cupy.from_dlpack(x[key]).get(), host[key], strict=True)
            np.testing.assert_array_equal(cupy.asarray(Only(x[key])).get(), host[key], strict=True)
            for ours in (ht.from_dlpack(theirs[key]), ht.asarray(Only(theirs[key]))):
                np.testing.assert_array_equal(ht.asnumpy(ours), host[key], strict=True)


def test_copies_and_other_devices_with_cupy():
    cupy = pytest.importorskip("cupy")
    theirs = cupy.arange(3)
    assert ht.from_dlpack(theirs, copy=True)._pointer != theirs.data.ptr
    assert ht.from_dlpack(theirs, copy=False)._pointer == theirs.data.ptr
    assert ht.from_dlpack(theirs, device="host").tolist() == [0, 1, 2]
    assert ht.asarray([theirs, theirs]).tolist() == [[0, 1, 2]] * 2
    with pytest.raises(ValueError, match="copy"):
        ht.asarray(theirs, device="host", copy=False)
    x = ht.zeros(3, dtype="i8", device="cuda")
    x[...] = theirs
    assert np.from_dlpack(x, device="cpu").tolist() == [0, 1, 2]


def test_the_interface_keeps_its_flag_kind_and_owner():
    x = full(1, usm_type="shared")
    x.flags.writable = False
    described = Only(x)
    assert described.__cuda_array_interface__["stream"] is None
    view, alive = ht.asarray(described), weakref.ref(described)
    del described
    assert (view._pointer, view.usm_type, view.flags.writable) == (x._pointer, "host", False)
    assert alive() is not None
    del view
    x.sycl_queue.wait()
    gc.collect()
    assert alive() is None


def test_streams_that_dlpack_names():
    other = hetra.SyclQueue("cuda")
    for stream in (other, other.native()):
        x = full(1)
        event = add_one_late(x, x)
        capsule = x.__dlpack__(stream=stream)
        assert is_running(event)
        other.wait()
        assert not is_running(event)
        del capsule
    for stream in (1, 2, -1):
        event = add_one_late(x, x)
        x.__dlpack__(stream=stream)
        assert is_running(event)
    for stream in (0, -2, 7):
        with pytest.raises(ValueError, match="not a CUDA stream"):
            x.__dlpack__(stream=stream)


def test_cupy_works_on_our_stream():
    peer, queue = CuPy(), hetra.SyclQueue("cuda")
    assert queue.__cuda_stream__() == (0, queue.native())
    with peer.xp.cuda.Stream.from_external(queue):
        for value in VALUES:
            x = full(value, device=queue)
            theirs = peer.from_dlpack(x)
            add_one_late(x, x)
            assert peer.read(theirs) == [value + 1] * SIZE


@pytest.mark.parametrize(
    "make", [lambda cuda: cuda.Stream(non_blocking=True), lambda cuda: cuda.Stream.null]
)
def test_we_work_on_cupys_stream(make):
    peer = CuPy()
    stream = make(peer.xp.cuda)
    queue = hetra.SyclQueue(stream)
    assert queue.native() == (stream.ptr or 1)
    with stream:
        for value in VALUES:
            x = full(value, device=queue)
            theirs = peer.from_dlpack(x)
            peer.kernel((1,), (1,), (theirs, theirs, np.int32(ROUNDS)))
            assert (x + 1).tolist() == [value + 2] * SIZE


def test_the_per_thread_stream_makes_no_queue():
    with pytest.raises(hetra.SyclQueueCreationError, match="another stream on each thread"):
        hetra.SyclQueue(CuPy().xp.cuda.Stream.ptds)


def test_the_cuda_extra_needs_no_toolkit():
    wheels = pytest.importorskip("nvidia").__path__
    if not any(list(Path(folder).glob("cu13/lib/libcusolver*")) for folder in wheels):
        pytest.skip("the cuda extra is not installed")
    code = """
import hetra.tensor as ht
x = ht.eye(4, dtype="f4", device="cuda") * 2
print(ht.linalg.det(x @ x), ht.real(ht.fft.rfft(x[0]))[1])
print(*{line.split()[-1] for line in open("/proc/self/maps") if ".so" in line})
"""
    values, libraries = run_python(code, HETRA_CACHE_SIZE_MB="0").splitlines()
    assert values == "256. 2."
    for name in ("libnvrtc", "libcublas", "libcusolver", "libcufft"):
        paths = [path for path in libraries.split() if name in path]
        assert paths
        assert [path for path in paths if "/nvidia/cu13/" not in path] == []


def test_the_code_in_the_manual_runs():
    pytest.importorskip("cupy")
    assert run_python(code_in("docs/interop.md", "cuda") + "print(y)") == "[2. 2. 2. 2.]"
