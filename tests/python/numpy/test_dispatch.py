"""Who answers a call of hetra.numpy, and where its results go."""

import inspect
import io
import pickle
import runpy
import types
import warnings

import numpy
import pytest
from agreement import assert_agrees, check_call

import hetra
import hetra.numpy as hnp
from calls import cases_of
from hetra.numpy._base.dispatch import FUNCTIONS, Route, falls_back
from support import ROOT

DATA = {"x": numpy.float32([[3, 1, 2], [0, 5, 4]]), "i": numpy.int64([2, 0, 1])}
WORDS = ["pear", "fig", "plum"]


def through_a_file(save, load):
    stream = io.BytesIO()
    save(stream)
    stream.seek(0)
    return load(stream)


def ragged(*rows):
    held = numpy.empty(len(rows), object)
    for position, row in enumerate(rows):
        held[position] = row
    return held


class Wrapper:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def written_through_nditer(np, x, i):
    with np.nditer([x.T, i[:, None]], ["multi_index"], [["readwrite"], ["readonly"]]) as walk:
        for target, step in walk:
            x.T[walk.multi_index] += step
            target[...] = 2 * target
            walk[0] -= 1
    walk = np.nditer(i, op_flags=["readwrite"])
    while not walk.finished:
        walk[0] = walk.iterindex
        walk.iternext()


OTHER_DATA = [
    written_through_nditer,
    lambda np, x: (np.concatenate(ragged(x[0], x[1, 1:])), np.stack(ragged(*x))),
    lambda np, i: numpy.concatenate(ragged(i, WORDS)).tolist(),
    lambda np, x, i: (np.array([Wrapper(x)] * 2, like=x), x[:, Wrapper(i)]),
    lambda np, x, i: (x * [1, 2, 3], (1, 2, 3) - x, x @ DATA["i"], i.__iadd__((1, 2, 3))),
    lambda np, i: np.array(WORDS)[i],
    lambda np, i: np.take(WORDS, i),
    lambda np, i: np.where(i > 0, WORDS, "none"),
    lambda np, i: np.concatenate([i, [None]]),
    lambda np, i: np.datetime64("2020-01-01") + i,
    lambda np, i: i * np.timedelta64(1, "h"),
    lambda np, i: (i.astype(object) * 2**70).tolist(),
    lambda np, i: np.sum(i, dtype=np.longdouble) == 3,
    lambda np, i: np.rec.fromarrays([i, i], names="a,b").b.tolist(),
    lambda np, x: np.add(x, np.ma.masked_less(x, 2)).count(),
    lambda np, x: np.mean(np.ma.masked_less(x, 2)),
    lambda np, x: np.polynomial.Polynomial([1, 2])(x).tolist(),
    lambda np, x, i: (
        np.polynomial.polynomial.polyval(i, [1, 2]) + np.polynomial.hermite.hermval(i, x)
    ),
    lambda np, x, i: np.polynomial.legendre.leggrid2d(i, i, x),
    lambda np, x, i: np.polynomial.polynomial.polyvalfromroots(x[0], i),
    lambda np, x: (
        x.astype(">f4").tobytes(),
        np.ravel(x.astype(">f4")).tobytes(),
        x + x.astype(">f4"),
    ),
    lambda np, x: ((np.matrix(x.T) * x).tolist(), (x * np.matrix(x.T)).tolist()),
    lambda np, x: (x / np.ma.array(x)).count(),
    lambda np, x: np.testing.assert_equal({"x": [x]}, {"x": [x + 0]}),
    lambda np, x: np.array2string(x, precision=1),
    lambda np, x: [float(one) for one in np.nditer(x)],
    lambda np, x: through_a_file(lambda f: np.save(f, x), np.load).tolist(),
    lambda np, x: through_a_file(lambda f: np.savez(f, a=x), np.load)["a"].tolist(),
    lambda np, x: through_a_file(lambda f: np.savetxt(f, x), np.loadtxt).tolist(),
    lambda np, x: np.fromiter(range(3), "i4", like=x),
    lambda np, x: np.frombuffer(x.tobytes(), "f4", like=x),
]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("call", cases_of(OTHER_DATA))
def test_other_data_passes_through(call, quick_queue, monkeypatch):
    monkeypatch.setenv("HETRA_FALLBACK", "error")
    check_call(call, DATA, quick_queue)


def test_files_are_read_onto_a_device(queue, tmp_path):
    hnp.savez(tmp_path / "both.npz", **{name: hnp.array(DATA[name]) for name in DATA})
    hnp.save(tmp_path / "x.npy", DATA["x"])
    with hnp.load(tmp_path / "both.npz", device=queue) as archive:
        assert_agrees(archive["i"], DATA["i"], queue)
    assert_agrees(hnp.load(tmp_path / "x.npy", device=queue), DATA["x"], queue)
    assert type(hnp.load(tmp_path / "x.npy", mmap_mode="r")) is numpy.memmap


def test_a_buffer_that_can_change_is_shared(queue):
    memory = bytearray(8)
    hnp.frombuffer(memory, "u1", device=queue)[1] = 7
    hnp.ndarray(2, "u1", memory, 4, device=queue)[0] = 9
    assert list(memory[:5]) == [0, 7, 0, 0, 9]


def test_a_write_to_numpys_array_reaches_it(quick_queue):
    x, target = hnp.array(DATA["x"], device=quick_queue), numpy.zeros((2, 3), "f4")
    assert hnp.add(x, 1, out=target) is target
    hnp.put(target, hnp.array([0], device=quick_queue), -1)
    assert target.tolist() == [[-1, 2, 3], [1, 6, 5]]


def test_numpys_writes_reach_an_array(quick_queue):
    x = hnp.zeros(2, "f4", device=quick_queue)
    assert hnp.add(numpy.ones(2, object), 1, out=x, casting="unsafe") is x
    hnp.copyto(x[:1], numpy.longdouble([5]))
    assert x.tolist() == [5, 2]


def test_numpys_own_functions_run_on_the_device(quick_queue):
    x = hnp.array(DATA["x"], device=quick_queue)
    for call in (numpy.sort, numpy.cumsum, numpy.square, numpy.add.reduce, numpy.linalg.norm):
        assert_agrees(call(x), call(DATA["x"]), quick_queue, rtol=1e-6)
    assert_agrees(numpy.ones(2, "f4", like=x), numpy.ones(2, "f4"), quick_queue)


def test_lists_go_where_the_arrays_are(device):
    own = hetra.SyclQueue(device)
    x = hnp.array(DATA["x"], device=own)
    for result in (hnp.vstack([[1, 2, 3], x]), hnp.where([1, 0, 1], 1.5, x), hnp.add([1], x)):
        assert result.sycl_queue == own


@pytest.fixture
def unported(monkeypatch):
    """A function of NumPy's that has no device version."""
    monkeypatch.delenv("HETRA_FALLBACK", raising=False)
    monkeypatch.setattr("hetra.numpy._base.host._warned_of", set())
    theirs = types.FunctionType((lambda x: x[::-1] * 2).__code__, {"__name__": "numpy"}, "twice")
    yield falls_back(theirs)
    del FUNCTIONS[theirs]


def test_a_fallback_warns_once_on_a_gpu(unported, queue):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            assert_agrees(unported(hnp.array(DATA["i"], device=queue)), DATA["i"][::-1] * 2, queue)
    wanted = [] if queue.sycl_device.is_cpu else [(hnp.FallbackWarning, __file__)]
    assert [(one.category, one.filename) for one in caught] == wanted
    assert all("numpy.twice" in str(one.message) for one in caught)


@pytest.mark.parametrize(
    ("setting", "error", "message"),
    [("error", hnp.FallbackError, "numpy.twice has no"), ("no", ValueError, "HETRA_FALLBACK must")],
)
def test_a_fallback_can_be_an_error(unported, monkeypatch, setting, error, message):
    monkeypatch.setenv("HETRA_FALLBACK", setting)
    with pytest.raises(error, match=message):
        unported(hnp.ones(2, device="host"))


MODULES = ["", "linalg", "fft", "random", "emath", "lib.stride_tricks"]


def modules_named(path):
    theirs, ours = numpy, hnp
    for name in filter(None, path.split(".")):
        theirs, ours = getattr(theirs, name), getattr(ours, name)
    return theirs, ours


@pytest.mark.parametrize("path", MODULES)
def test_every_name_of_numpys_is_there_and_none_falls_back(path):
    theirs, ours = modules_named(path)
    members = {name: getattr(ours, name) for name in getattr(theirs, "__all__", ours.__all__)}
    assert [n for n, one in members.items() if getattr(one, "_route", 0) is Route.FALLBACK] == []


def test_the_signatures_are_numpys():
    def parameters(function):
        listed = inspect.signature(function).parameters.values()
        return [(p.name, p.kind) for p in listed if p.name not in ("device", "like")]

    def is_kept(theirs, ours):
        """hetra's may take more: what an older or newer NumPy does, or a name for a position."""
        positional = [name for name, kind in theirs if kind < inspect.Parameter.VAR_POSITIONAL]
        named = {name for name, kind in theirs if kind.name.endswith(("KEYWORD", "KEYWORD_ONLY"))}
        if any(kind is inspect.Parameter.VAR_KEYWORD for _, kind in theirs + ours):
            named = named & set(positional)
        places = {name: i for i, (name, _) in enumerate(ours)}
        return named <= places.keys() and all(
            places[name] == i for i, name in enumerate(positional) if name in named
        )

    different = []
    for theirs, ours in FUNCTIONS.items():
        if ours._route is Route.DEVICE and not is_kept(parameters(theirs), parameters(ours)):
            different.append(theirs.__name__)
    assert different == []


def test_a_function_is_equal_to_numpys_and_pickles_by_name():
    assert {numpy.sum: 1, numpy.add: 2} == {hnp.sum: 1, hnp.add: 2}
    assert isinstance(numpy.add, hnp.ufunc)
    assert hnp.sum.__doc__ == numpy.sum.__doc__
    for function in (hnp.sum, hnp.add, hnp.fft.rfft, hnp.emath.sqrt):
        assert pickle.loads(pickle.dumps(function)) is function


def test_the_page_of_names_is_up_to_date():
    page = (ROOT / "docs/numpy-names.md").read_text()
    if f"for NumPy {numpy.__version__}." not in page:
        pytest.skip("the page is for another NumPy")
    assert runpy.run_path(ROOT / "tools/list_numpy_names.py")["page"]() == page
