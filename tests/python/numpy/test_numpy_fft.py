"""hetra.numpy.fft, against NumPy's."""

import numpy
import pytest
from agreement import assert_agrees, check_call, check_refusal

import hetra.numpy as hnp
from calls import cases_of
from support import numpy_is_before

pytestmark = pytest.mark.host_and_gpus

RANDOM = numpy.random.default_rng(0)
DATA = {
    "x": RANDOM.normal(size=(3, 4, 5)),
    "z": RANDOM.normal(size=(4, 6)) + 1j * RANDOM.normal(size=(4, 6)),
    "small": numpy.int8([100, 120, -7, 3]),
}

CALLS = [
    lambda np, x, small: (np.fft.fft(x), np.fft.fft(small), np.fft.fft(x[:0])),
    lambda np, z: (np.fft.fft(z, 9, 0, "ortho"), np.fft.ifft(z[::-1], 4, norm="forward")),
    lambda np, x: (np.fft.rfft(x, axis=1), np.fft.ihfft(x, 8)),
    lambda np, z: (np.fft.irfft(z), np.fft.irfft(z, 7, 0), np.fft.hfft(z, norm="ortho")),
    lambda np, z: np.fft.fft(z, axis=0, out=z),
    lambda np, z: np.fft.ifft2(z, norm="ortho").view(float),
    lambda np, x: (np.fft.fft2(x), np.fft.rfft2(x, (3, 8)), np.fft.irfft2(x, axes=(2, 0))),
    lambda np, x: (np.fft.fftn(x), np.fft.ifftn(x, (-1, 2), (0, 2)), np.fft.fftn(x, axes=())),
    lambda np, x: (np.fft.rfftn(x), np.fft.irfftn(x), np.fft.irfftn(x, (-1, -1), (0, 1))),
    lambda np, z: [f(z, (8, 3), (1, 1)) for f in (np.fft.fftn, np.fft.ifftn, np.fft.irfftn)],
    lambda np, x: (np.fft.rfftn(x, axes=(1, 1)), np.fft.rfftn(x, (2, 6, 8), (1, 1, 1))),
    lambda np, x: [np.fft.fft(y, axis=1).flags.f_contiguous for y in (x, x.T)],
    lambda np, x: [np.fft.irfft(x.astype(kind)).dtype for kind in "efF"],
    lambda np, x: [np.fft.fft(x.astype(kind)).dtype for kind in "?efF"],
    lambda np, x: (np.fft.fftshift(x), np.fft.fftshift(x, 2), np.fft.ifftshift(x, (0, -1, 2))),
]

REFUSALS = [
    lambda np, x: np.fft.fft(x, -1),
    lambda np, x: np.fft.fft(x, 2.0),
    lambda np, x: np.fft.fft(x, axis=3),
    lambda np, x: np.fft.fft(x, norm="none"),
    lambda np, x: np.fft.fft(x, out=x),
    lambda np, z: np.fft.fft(z, 3, out=z),
    lambda np, z: np.fft.rfft(z),
    lambda np, z: np.fft.irfft(z[:, :1]),
    lambda np, small: np.fft.fft2(small),
    lambda np, x: np.fft.fftn(x, (2,), (0, 1)),
    lambda np, x: np.fft.rfftn(x, axes=() if numpy_is_before("2.6") else (9,)),
    lambda np, x: np.fft.fftshift(x, 3),
    lambda np: np.fft.fftfreq(2.0),
    lambda np: np.fft.fftfreq(0),
]


@pytest.mark.parametrize("call", cases_of(CALLS))
def test_transform_agrees_with_numpy(call, queue):
    check_call(call, DATA, queue, atol=1e-12)


@pytest.mark.parametrize("call", cases_of(REFUSALS))
def test_transform_refuses_as_numpy_does(call, queue):
    check_refusal(call, DATA, queue)


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
@pytest.mark.parametrize("n", [1, 6, 7])
def test_frequencies_are_made_on_the_device(name, n, queue):
    ours = getattr(hnp.fft, name)(n, 0.3, device=queue)
    assert_agrees(ours, getattr(numpy.fft, name)(n, 0.3), queue)


@pytest.mark.parametrize("options", [{"s": (2, 3)}, {"s": (None, 3), "axes": (0, 1)}])
def test_vague_lengths_are_deprecated(options, queue):
    with pytest.warns(DeprecationWarning, match="`s`"):
        ours = hnp.fft.fftn(hnp.array(DATA["z"], device=queue), **options)
    assert ours.shape == (options["s"][0] or 4, 3)
