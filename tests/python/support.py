"""Random arrays in every layout, held by NumPy and by hetra alike."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

import hetra
import hetra.tensor as ht

ROOT = Path(__file__).parents[2]
TEST_DATA = ROOT / "tests/data"

DTYPES = [
    np.dtype(code)
    for code in ["f4", "i4", "f8", "?", "i1", "u1", "i2", "u2", "u4", "i8", "u8", "f2", "c8", "c16"]
]


ALL_DEVICES = hetra.get_devices()
# For the array tests one device of each platform is enough.
DEVICES = [
    platform.get_devices()[0]
    for platform in hetra.get_platforms()
    if platform.get_devices()[0].has_aspect_usm_device_allocations
]

# Extents on both sides of the vector, pack, tile and work-group sizes.
EXTENTS = [1, 2, 3, 4, 5, 8, 16, 17, 33, 64, 100, 257, 1024, 2049, 9000, 70_001]
SPECIALS = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, np.inf, -np.inf, np.nan]


def effort():
    """The factor on the number of random examples."""
    return float(os.environ.get("HETRA_TEST_EFFORT", "1"))


def numpy_is_before(release):
    return np.lib.NumpyVersion(np.__version__) < f"{release}.0"


def is_pocl(device):
    return device.sycl_platform.name == "Portable Computing Language"


# PoCL takes a second or more for most kernels, five to ten times what other drivers do.
compiles_slowly = is_pocl


def dtypes_on(device, kinds="biufc"):
    doubles = [] if device.has_aspect_fp64 else ["d", "D"]
    return [dtype for dtype in DTYPES if dtype.kind in kinds and dtype.char not in doubles]


def check_property(device, body, weight=1):
    """Run `body(draw)` on seeded examples: fewer where each one compiles a kernel."""
    on_host = device.backend == hetra.backend_type.host
    count = 40 if on_host else 20 if device.is_gpu else 2 if compiles_slowly(device) else 5

    @hypothesis.seed(os.environ.get("PYTEST_CURRENT_TEST", "").rpartition("::")[2])
    @hypothesis.settings(max_examples=max(int(count * weight * effort()), 2))
    @hypothesis.given(st.data())
    def run(data):
        body(data.draw)

    run()


@st.composite
def shapes(draw, min_rank=0, max_rank=4, max_size=150_000):
    shape = []
    for _ in range(draw(st.integers(min_rank, max_rank))):
        room = max_size // max(int(np.prod(shape)), 1)
        shape.append(draw(st.sampled_from([n for n in reversed(EXTENTS) if n <= room])))
    if shape and draw(st.integers(0, 19)) == 19:
        shape[0] = 0
    return tuple(draw(st.permutations(shape)))


@st.composite
def axes_of(draw, rank):
    axes = [axis - rank * draw(st.booleans()) for axis in range(rank) if draw(st.booleans())]
    return draw(st.sampled_from([tuple(draw(st.permutations(axes))), *axes[:1], None]))


def axis_of(rank):
    return st.integers(-rank, rank - 1)


@st.composite
def broadcastable(draw, shape):
    if draw(st.booleans()):
        kept = shape[draw(st.integers(0, len(shape))) :]
        return tuple(1 if draw(st.booleans()) else extent for extent in kept)
    return shape


def random_values(rng, dtype, shape, special=True):
    """Small and large numbers, with the type's awkward values mixed in if `special`."""
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind == "c":
        parts = random_values(rng, np.finfo(dtype).dtype, (*shape, 2), special)
        return parts.view(dtype).reshape(shape)
    if dtype.kind == "f":
        values = np.asarray(rng.normal(size=shape) * 10 ** rng.uniform(-1, 1, shape), dtype)
        info = np.finfo(dtype)
        awkward = np.array([*SPECIALS, info.max, -info.max, info.smallest_subnormal], dtype)
    else:
        info = np.iinfo(dtype)
        values = np.asarray(rng.integers(max(info.min, -9), 10, shape), dtype)
        awkward = np.append(
            np.array([info.min, info.max, 70], dtype), rng.integers(info.min, info.max, 9, dtype)
        )
    if special:
        values = np.where(rng.random(shape) < 0.2, rng.choice(awkward, shape), values)
    return values


@dataclass
class Twin:
    """The same view of the same buffer in both libraries."""

    host: np.ndarray
    array: ht.usm_ndarray
    host_buffer: np.ndarray
    buffer: ht.usm_ndarray

    def _repr_pretty_(self, printer, cycle):
        x = self.array
        printer.text(f"Twin({x.dtype}, {x.shape}, strides={x.strides}, offset={x._element_offset})")

    def view(self, key):
        return Twin(self.host[key], self.array[key], self.host_buffer, self.buffer)

    def assert_buffers_match(self, **tolerance):
        """Also catches a write outside the view."""
        assert_matches(self.buffer, self.host_buffer, **tolerance)


@st.composite
def twins(draw, queue, dtype, shape, special=True):
    axes = list(range(len(shape)))
    steps, margins = [1] * len(shape), [0] * len(shape)
    layout = draw(st.sampled_from(["dense", "permuted", "sliced"]))
    if layout != "dense":
        axes = draw(st.permutations(axes))
    if layout == "sliced":
        steps = [draw(st.sampled_from([1, 1, -1, 2, -2, 3])) for _ in shape]
        margins = [draw(st.sampled_from([0, 1, 4])) for _ in shape]
    extents = [n * abs(s) + m for n, s, m in zip(shape, steps, margins, strict=True)]
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    back = tuple(int(axis) for axis in np.argsort(axes))
    key = [
        slice(m, None, s) if s > 0 else slice(-1 - m, None, s)
        for s, m in zip(steps, margins, strict=True)
    ]
    stored = tuple(extents[axis] for axis in axes)
    if layout == "sliced":
        # The gaps can be a hundred times the view, so they repeat a prime number of values.
        host = np.resize(random_values(rng, dtype, (1009,), special), stored)
        host.transpose(back)[(*key, ...)] = random_values(rng, dtype, shape, special)
    else:
        host = random_values(rng, dtype, stored, special)
    buffer = ht.asarray(host, sycl_queue=queue)
    whole = Twin(host.transpose(back), ht.permute_dims(buffer, back), host, buffer)
    return whole.view((*key, ...))


@st.composite
def any_twin(draw, queue, kinds="biufc", shape=None, special=True, **limits):
    dtype = draw(st.sampled_from(dtypes_on(queue.sycl_device, kinds)))
    return draw(twins(queue, dtype, draw(shapes(**limits)) if shape is None else shape, special))


def is_close(actual, expected, broadcast=False):
    """To within 200 roundings of the largest element, or of one: for sums of many terms."""
    values, expected = ht.asnumpy(actual), np.asarray(expected)
    assert broadcast or values.shape == expected.shape
    if values.dtype.kind not in "fc":
        return np.array_equal(values, expected)
    scale = np.abs(expected, where=np.isfinite(expected), out=np.zeros(expected.shape)).max(
        initial=1
    )
    roundings = 8 if values.dtype == "f2" else 200
    return np.allclose(
        values, expected, rtol=0, atol=roundings * np.finfo(values.dtype).eps * scale
    )


def assert_matches(actual, expected, ulps=0, atol=0.0):
    """Check the type, the shape and the values, to within `ulps` of the type's precision."""
    expected = np.asarray(expected)
    if not actual.sycl_device.has_aspect_fp64 and expected.dtype.char in "dD":
        # Its inputs, too, were rounded to single precision.
        expected, ulps = (
            expected.astype(expected.dtype.char.replace("d", "f").replace("D", "F")),
            ulps + 4,
        )
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    values = ht.asnumpy(actual)
    if expected.dtype.kind not in "fc" or (ulps == 0 and not np.any(atol)):
        np.testing.assert_array_equal(values, expected)
        return
    differs = ~((values == expected) | (np.isnan(values) & np.isnan(expected)))
    atol = np.broadcast_to(atol, expected.shape)[differs]
    values, expected = values[differs], expected[differs]
    info = np.finfo(expected.dtype)
    wide = np.result_type(expected.dtype, np.longdouble)
    error = np.abs(values.astype(wide) - expected.astype(wide))
    allowed = ulps * (np.abs(expected.astype(wide)) * info.eps + info.smallest_subnormal) + atol
    wrong = ~((error <= allowed) & np.isfinite(expected))
    assert not wrong.any(), f"got {values[wrong][:5]}, expected {expected[wrong][:5]}"


def blocks_in(page, tag="", language="python"):
    """The blocks of code of a page of the manual, or with a tag those that need more."""
    text = (ROOT / page).read_text()
    return re.findall(rf"```{f'{language} {tag}'.strip()}\n(.*?)```", text, re.DOTALL)


def code_in(page, tag="", language="python"):
    """The same blocks, joined."""
    return "".join(blocks_in(page, tag, language))


def memory_of(usm_type, size, queue, **options):
    return getattr(hetra.memory, f"MemoryUSM{usm_type.title()}")(size, queue=queue, **options)


def run_python(code, *arguments, **environment):
    """Run a program in a new process, and return what it printed."""
    result = subprocess.run(
        [sys.executable, *(["-c", code] if isinstance(code, str) else [code]), *arguments],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


def run_pytest(chosen, tests, **settings):
    """Run the chosen ones of some tests in a new process, with other settings."""
    code = "import sys, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    assert "passed" in run_python(code, "-qx", "--level=full", "-k", chosen, *tests, **settings)


def supported(dtype, queue):
    """Return the type, or skip the test if the device lacks it."""
    if np.dtype(dtype).char in "dD" and not queue.sycl_device.has_aspect_fp64:
        pytest.skip("the device has no float64")
    return np.dtype(dtype)


def importing(folder):
    """The settings under which a new process can import the tests of `folder`."""
    paths = [ROOT / "tests/python" / folder, ROOT / "tests/python", os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(str(path) for path in paths if path)}
