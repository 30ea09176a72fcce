"""Exchange with PyTorch, JAX and dpnp on the CPU. `./dev peers` installs them and runs this."""

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from slow_kernel import SIZE, add_one_late
from support import DTYPES, assert_matches, blocks_in, dtypes_on, run_python


@pytest.fixture
def cpu_queue(queue):
    if not queue.sycl_device.is_cpu:
        pytest.skip("not a CPU")
    return queue


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    jax = pytest.importorskip("jax")
    with jax.default_device(jax.devices("cpu")[0]):
        yield jax


@pytest.fixture
def dpnp():
    return pytest.importorskip("dpnp")


def test_pytorch_views_our_memory(torch, cpu_queue):
    for dtype in dtypes_on(cpu_queue.sycl_device):
        host = np.arange(120).astype(dtype).reshape(10, 12)
        x = ht.asarray(host, sycl_queue=cpu_queue).T[1::2]
        theirs = torch.from_dlpack(x)
        np.testing.assert_array_equal(theirs.numpy(), host.T[1::2], strict=True)
        assert theirs.data_ptr() == x._pointer
        assert torch.from_dlpack(x, copy=True).data_ptr() != x._pointer


def test_we_view_pytorchs_memory(torch, queue):
    for dtype in DTYPES:
        host = np.arange(120).astype(dtype).reshape(10, 12)
        theirs = torch.from_numpy(host).T[1::2]
        x = ht.from_dlpack(theirs, copy=False)
        assert x._pointer == theirs.data_ptr()
        assert_matches(x, host.T[1::2])
    for convert in (ht.from_dlpack, ht.asarray):
        assert convert(torch.arange(3), device=queue).tolist() == [0, 1, 2]
    with pytest.raises(BufferError, match="convert the array first"):
        ht.from_dlpack(torch.ones(1, dtype=torch.bfloat16))


def test_pytorch_sees_our_work_in_flight(torch, cpu_queue):
    x = ht.zeros(SIZE, dtype="i4", sycl_queue=cpu_queue)
    add_one_late(x, x)
    assert torch.from_dlpack(x).tolist() == [1] * SIZE


def test_jax_sees_our_work_in_flight(jax, cpu_queue):
    x = ht.zeros(SIZE, dtype="i4", sycl_queue=cpu_queue)
    add_one_late(x, x)
    theirs = jax.numpy.from_dlpack(x)
    assert theirs.tolist() == [1] * SIZE
    assert theirs.unsafe_buffer_pointer() == x._pointer


def test_we_see_jaxs_work_in_flight(jax):
    slow = jax.jit(lambda x: jax.lax.fori_loop(0, 100_000, lambda _, y: y + 1, x))
    for value in (1, 2):
        theirs = slow(jax.numpy.full(SIZE, value, "f4"))
        x = ht.from_dlpack(theirs)
        assert x.tolist() == [value + 100_000] * SIZE
        assert x._pointer == theirs.unsafe_buffer_pointer()


def test_dpnps_arrays_are_copied_in(dpnp, queue):
    theirs = dpnp.arange(12, dtype="f4").reshape(3, 4)[:, ::-2]
    host = dpnp.asnumpy(theirs)
    for array in (theirs, theirs.get_array()):
        for convert in (ht.asarray, ht.from_dlpack):
            x = convert(array, device=queue)
            assert x.sycl_queue == queue
            assert_matches(x, host)
    assert_matches(ht.asarray([theirs, theirs], device=queue), np.stack([host, host]))
    x[...] = theirs + 1
    assert_matches(x, host + 1)
    with pytest.raises(ValueError, match="copy=False"):
        ht.asarray(theirs, copy=False)


def test_our_arrays_are_copied_to_dpnp(dpnp, queue):
    import dpctl

    x = ht.zeros(SIZE, dtype="i4", sycl_queue=queue)
    add_one_late(x, x)
    theirs = dpnp.from_dlpack(x, device=dpctl.SyclDevice())
    assert dpnp.asnumpy(theirs + 1).tolist() == [2] * SIZE


def test_dpctl_and_hetra_refuse_each_others_handles():
    dpctl = pytest.importorskip("dpctl")
    with pytest.raises(TypeError):
        dpctl.SyclQueue(hetra.SyclQueue("host")._get_capsule())
    with pytest.raises(TypeError):
        hetra.SyclQueue(dpctl.SyclQueue()._get_capsule())


def test_the_code_in_the_manual_runs(torch, jax, dpnp):
    outputs = {run_python(block + "print(x)") for block in blocks_in("docs/interop.md", "peers")}
    assert outputs == {"[0. 2. 4. 6.]"}
