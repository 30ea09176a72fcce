"""Saving and loading .npy files."""

import gzip
import io
import pickle

import numpy as np
import pytest
from numpy.lib import format as npy

import hetra.tensor as ht
from support import any_twin, assert_matches, check_property

pytestmark = pytest.mark.sampled


def test_what_is_saved_loads_in_both_libraries(queue, tmp_path):
    def body(draw):
        x = draw(any_twin(queue, max_size=3000))
        ht.save(tmp_path / "x", x.array)
        np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), x.host, strict=True)
        assert_matches(ht.load(tmp_path / "x.npy", device=queue), x.host)

    check_property(queue.sycl_device, body, weight=0.3)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", ["<i2", ">f4", ">c8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_header_and_order_loads(version, dtype, order):
    host, stream = np.arange(6).reshape(2, 3).astype(dtype, order=order), io.BytesIO()
    npy.write_array(stream, host, version)
    stream.seek(0)
    assert_matches(ht.load(stream, device="host"), host.astype(dtype[1:]))


def saved(array, **keywords):
    stream = io.BytesIO()
    np.save(stream, array, **keywords)
    return stream.getvalue()


def archived(array):
    stream = io.BytesIO()
    np.savez(stream, array)
    return stream.getvalue()


def test_a_compressed_file_loads_through_gzip():
    stream = gzip.open(io.BytesIO(gzip.compress(saved(np.arange(9)))))  # noqa: SIM115
    assert_matches(ht.load(stream, device="host"), np.arange(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "EOF"),
        (b"1,2,3,4,5\n", "magic string; read text with numpy.loadtxt"),
        (archived(np.arange(9)), r"an \.npz .*numpy\.load"),
        (gzip.compress(saved(np.arange(9)), mtime=0), "gzip.open"),
        (pickle.dumps([1]), "a pickle"),
        (saved(np.arange(9))[:-1], "71 bytes of data"),
        (saved(np.arange(9)).replace(b"(9,), }" + b" " * 14, b"(999999999999999,), }"), "72 bytes"),
        (saved(np.arange(9)).replace(b"(9,)", b"((9,"), "cannot load"),
        (saved(np.array([None]), allow_pickle=True), "holds object"),
        (saved(np.array(["a"])), "not numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(ValueError, match=message):
        ht.load(io.BytesIO(content))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path, x = tmp_path / "x.npy", ht.arange(3, device="host")
    ht.save(path, x)
    path.chmod(0o600)
    ht.save(path, x + 1)
    assert path.stat().st_mode & 0o777 == 0o600

    def fill_the_disk(stream, *args, **kwargs):
        stream.write(b"part")
        raise OSError("no space left")

    monkeypatch.setattr(npy, "write_array", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        ht.save(path, x)
    assert list(tmp_path.iterdir()) == [path]
    assert ht.load(path).tolist() == [1, 2, 3]
