"""What the namespace says about itself and its types, and how arrays print."""

import itertools

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from support import ALL_DEVICES, DTYPES, dtypes_on


@pytest.mark.parametrize(
    "holder", [ht, ht.linalg, ht.fft, ht.random, ht.random.Generator, ht.usm_ndarray]
)
def test_every_public_function_has_a_docstring(holder):
    members = {name: getattr(holder, name) for name in dir(holder) if not name.startswith("_")}
    assert [
        name for name, member in members.items() if callable(member) and not member.__doc__
    ] == []


def test_promotion_and_casting_are_numpys():
    for a, b in itertools.product(DTYPES, repeat=2):
        assert ht.result_type(a, b) == np.result_type(a, b)
        for casting in ("no", "safe", "same_kind", "unsafe"):
            assert ht.can_cast(a, b, casting=casting) == np.can_cast(a, b, casting)
    for dtype, number in itertools.product(DTYPES, [True, 1, 1.0, 1j]):
        assert ht.result_type(dtype, number) == np.result_type(dtype, number)


def test_kinds_and_limits():
    for dtype, kind in itertools.product(DTYPES, ["integral", "numeric", ("bool", ht.float32)]):
        theirs = ("bool", np.float32) if isinstance(kind, tuple) else kind
        assert ht.isdtype(dtype, kind) == np.isdtype(dtype, theirs)
    assert (ht.finfo(ht.complex64).eps, ht.finfo("c8").dtype) == (2**-23, ht.float32)
    assert ht.iinfo(ht.ones(1, dtype="i1", device="host")).min == -128
    with pytest.raises(ValueError, match="unknown"):
        ht.isdtype(ht.bool, "whole")


def test_inspection(device):
    info = ht.__array_namespace_info__()
    assert info.devices() == tuple(ALL_DEVICES)
    assert ht.ones(1, device=device).device in {device}
    assert ht.ones(1, sycl_queue=hetra.SyclQueue(device)).device != device
    assert set(info.dtypes(device=device).values()) == set(dtypes_on(device)) - {ht.float16}
    assert info.default_dtypes(device=device)["real floating"] == ht.ones(1, device=device).dtype
    with pytest.raises(ValueError, match="must be one of"):
        ht.ones(1, device=device).__array_namespace__(api_version="1999.01")


def test_printing_shows_the_edges_of_a_large_array(queue):
    host = np.arange(6000, dtype="f4").reshape(3, 1, 2000)[:, :, ::-1] / 7
    x = ht.asarray(host, sycl_queue=queue)
    assert str(x) == str(host)
    with ht.print_options(precision=2, edgeitems=1), np.printoptions(precision=2, edgeitems=1):
        assert str(x) == str(host)
        assert repr(x[0, 0]) == "usm_ndarray([285.57, ...,   0.  ], shape=(2000,), dtype=float32)"
    assert ht.get_print_options()["precision"] == 8
    with pytest.raises(ValueError, match="floatmode"):
        ht.set_print_options(floatmode="pretty")
