"""A random program: its inputs, lines and values, and the choices that steps make among them."""

import itertools
import math
import random
import re
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from support import dtypes_on, random_values

EXTENTS = [1, 2, 3, 3, 4, 5, 7, 8, 16, 17, 33, 40, 64, 100, 257, 1024, 2049, 9000]
MOST_ELEMENTS = 150_000
# The host defers a pass from 2,048 elements on, and specialises its kernel from 32,768.
SIZES = [40, 300, 2000, 2100, 2100, 2500, 3000, 3000, 4500, 4500, 9000, 34_000]


class UnsuitableError(Exception):
    """The step that was drawn would not be exact, or is no part of what the libraries share."""


def require(condition):
    if not condition:
        raise UnsuitableError


def root_of(x):
    return id(x if x.base is None else x.base)


class Step:
    """Some lines of Python. One that `writes` may change arrays that were there before it."""

    def __init__(self, text, writes=False, new=None):
        self.text, self.writes, self.new = text, writes, new
        self.code = compile(text, "<step>", "exec")


@dataclass
class Input:
    buffer: np.ndarray
    axes: tuple
    key: tuple

    def view(self, xp, buffer):
        return xp.permute_dims(buffer, self.axes)[self.key]


def assign_in_numpy(target, key, value):
    """NumPy does not see every overlap, so it is given copies."""
    key = tuple(part.copy() if isinstance(part, np.ndarray) else part for part in key)
    target[key] = value.copy() if isinstance(value, np.ndarray) else value


def in_order_in_numpy(a, b):
    a, b = (np.asarray(x, np.result_type(a, b)) for x in (a, b))
    return np.where(a < b, a, b), np.where(a < b, b, a)


IN_ORDER = hetra.ElementwiseKernel(
    "T a, T b", "T low, T high", "low = a < b ? a : b; high = a < b ? b : a;"
)
NUMPY = SimpleNamespace(
    xp=np, upload=lambda data: data, assign=assign_in_numpy, in_order=in_order_in_numpy
)


def hetra_on(queue, xp, usm_type):
    def upload(data):
        return xp.asarray(ht.asarray(data, usm_type=usm_type, sycl_queue=queue, copy=True))

    return SimpleNamespace(
        xp=xp,
        upload=upload,
        assign=lambda target, key, value: target.__setitem__(key, value),
        in_order=IN_ORDER,
    )


def scope_of(library, constants, values):
    uploaded = {name: library.upload(data) for name, data in constants.items()}
    return {**vars(library), "key": np.s_, **uploaded, **values}


class Program:
    """Steps over the values `v0`, `v1` ..., their exports `e0` ... and constant arrays `k0` ...

    The values `w0`, `w1` ... are rounded, so NumPy's differ from hetra's. Only other such values
    are made of them.
    """

    def __init__(self, seed, device):
        self.random = random.Random(seed)
        self.rng = np.random.default_rng(seed)
        self.dtypes = dtypes_on(device)
        self.divides_exactly = (
            hetra.fp_config.correctly_rounded_divide_sqrt in device.single_fp_config
        )
        self.fuses_own_kernels = not device.has_aspect_host
        self.steps, self.constants, self.values, self.exports = [], {}, {}, {}
        self.rounded = {}
        self.xp = self.random.choice([ht, hnp])
        # What the program's reads must see.
        self.snapshots = []
        can_share = device.has_aspect_usm_shared_allocations
        self.usm_type = "shared" if self.chance(0.5) and can_share else "device"
        # The libraries lay results out differently, so a reshape may be a view in only one.
        self.unwritable = set()

        shape, dtype = self.shape(), self.random.choice(self.dtypes)
        self.inputs = [self.input(shape, dtype) for _ in range(self.random.randint(1, 3))]
        self.buffers = [one.buffer.copy() for one in self.inputs]
        for one, buffer in zip(self.inputs, self.buffers, strict=True):
            self.values[f"v{len(self.values)}"] = one.view(np, buffer)
        self.outputs = []

    def choose_outputs(self):
        self.outputs = [self.name() for _ in range(self.random.randint(0, 4))]
        self.outputs += list(self.values)[-self.random.randint(1, 2) :]
        self.outputs += [name for name in self.rounded if self.chance(0.3)] + [*self.rounded][-1:]
        self.random.shuffle(self.outputs)

    def may_regroup(self):
        """Whether it has a reduction, in which the sign of a zero depends on the grouping."""
        return any(re.search(r"xp\.(sum|prod|max|min)\(", step.text) for step in self.steps)

    def add_deletions(self):
        """Most variables die after their last use, so that pending work need not store them."""
        seen, steps = set(self.outputs), []
        for step in reversed(self.steps):
            names = sorted(set(re.findall(r"\b[vew]\d+\b", step.text)) - seen)
            seen.update(names)
            if dying := [name for name in names if self.chance(0.85)]:
                steps.append(Step(f"del {', '.join(dying)}"))
            steps.append(step)
        self.steps = steps[::-1]

    def snapshot(self, x):
        self.snapshots.append(np.array(x))
        return len(self.snapshots) - 1

    def __str__(self):
        inputs = [
            f"# v{i}: {one.buffer.dtype}{one.buffer.shape}, axes {one.axes}, {one.key}"
            for i, one in enumerate(self.inputs)
        ]
        steps = [step.text for step in self.steps]
        head = f"# xp is {self.xp.__name__}, with {self.usm_type} memory"
        return "\n".join([head, *inputs, *steps, f"return {', '.join(self.outputs)}"])

    def chance(self, share):
        return self.random.random() < share

    def shape(self):
        size, shape = self.random.choice(SIZES), []
        for _ in range(self.random.choice([0, 0, 1, 1, 1, 2, 3])):
            shape.append(self.random.choice([n for n in EXTENTS if n * math.prod(shape) <= size]))
        shape.append(-(-size // math.prod(shape)) + self.random.randint(0, 1))
        self.random.shuffle(shape)
        return tuple(shape)

    def input(self, shape, dtype):
        if self.chance(0.3):
            dtype = self.random.choice(self.dtypes)
        if self.chance(0.2):
            shape = tuple(1 if self.chance(0.5) else n for n in shape[self.chance(0.5) :]) or (1,)
        axes = list(range(len(shape)))
        steps, margins = [1] * len(shape), [0] * len(shape)
        if self.chance(0.3):
            self.random.shuffle(axes)
        if self.chance(0.3):
            steps = [self.random.choice([1, 1, -1, 2]) for _ in shape]
            margins = [self.random.choice([0, 1, 4]) for _ in shape]
        extents = [n * abs(s) + m for n, s, m in zip(shape, steps, margins, strict=True)]
        stored = tuple(extents[axis] for axis in np.argsort(axes))
        is_whole = dtype.kind == "c" or self.chance(0.6)
        data = random_values(self.rng, dtype, stored, special=not is_whole)
        key = [slice(m if s > 0 else -1 - m, None, s) for s, m in zip(steps, margins, strict=True)]
        rounds = is_whole and dtype.kind in "fc"
        return Input(np.round(data) if rounds else data, tuple(axes), tuple(key))

    def name(self, suits=lambda x: True):
        """A value, most often a recent one."""
        place = int(self.random.expovariate(0.5))
        suitable = (name for name, value in reversed(self.values.items()) if suits(value))
        names = list(itertools.islice(suitable, place + 1))
        require(names)
        return names[place % len(names)]

    def operand(self, min_rank=0):
        name = self.name(lambda x: x.ndim >= min_rank and x.size > 0)
        return name, self.values[name]

    def partner(self, shape, only_into=False):
        """A value that broadcasts with `shape`, or else a Python number."""

        def suits(x):
            try:
                common = np.broadcast_shapes(shape, x.shape)
            except ValueError:
                return False
            return common == shape if only_into else math.prod(common) <= MOST_ELEMENTS

        if self.chance(0.2):
            number = self.random.choice([0, 1, 2, 3, 7, -1, 0.5, 2.0, True])
            return repr(number), number
        name = self.name(suits)
        return name, self.values[name]

    def axis(self, x):
        return self.random.randrange(-x.ndim, x.ndim)

    def slice_text(self, extent, length):
        step = self.random.choice(
            [s for s in (1, 1, 1, -1, 2, -3) if abs(s) * (length - 1) < extent]
        )
        reach = abs(step) * (length - 1)
        low = self.random.choice([0, extent - 1 - reach, self.random.randrange(extent - reach)])
        if step > 0:
            return f"{low}:{low + reach + 1}:{step}"
        return f"{low + reach}:{low - 1 if low else ''}:{step}"

    def window(self, x):
        """The shape of a part of `x`, most often nearly all of it."""
        return [max(self.random.choice([n, n, n - 1, n - 2, n // 2]), 1) for n in x.shape]

    def slices(self, x, window):
        return ", ".join(map(self.slice_text, x.shape, window))

    def indices(self, extent, shape):
        """The name of a constant that has repeats, and may have negative entries."""
        name = f"k{len(self.constants)}"
        dtype = self.random.choice(["i8", "i8", "i4", "u4"])
        high = self.random.choice([extent, min(extent, 7)])
        self.constants[name] = self.rng.integers(0 if dtype == "u4" else -high, high, shape, dtype)
        return name

    def picking_key(self, x):
        kind = self.random.choice(["mask", "vector", "vector", "pair"])
        before = self.random.randrange(x.ndim)
        if kind == "mask":
            count = self.random.randint(1, x.ndim - before)
            covered = x.shape[before : before + count]
            name = self.name(lambda m: m.shape == covered and m.dtype.kind != "c")
            return [":"] * before + [f"{name} > {self.random.randint(-1, 3)}"]
        shape = self.random.choice([(1,), (5,), (3, 4), (300,), (x.shape[before],), (40_000,)])
        require(math.prod(shape) * x.size // x.shape[before] <= MOST_ELEMENTS)
        key = [":"] * before + [self.indices(x.shape[before], shape)]
        if kind == "pair" and before + 1 < x.ndim:
            key += [":"] * self.random.randrange(x.ndim - before - 1)
            key.append(self.indices(x.shape[len(key)], shape[-1:]))
        return key

    def writable(self):
        name = self.name(
            lambda x: x.ndim and x.size and x.flags.writeable and root_of(x) not in self.unwritable
        )
        return name, self.values[name]

    def evaluate(self, expression):
        return eval(expression, scope_of(NUMPY, self.constants, self.values))

    def run(self, library, do, *inputs):
        scope = scope_of(library, self.constants, {f"v{i}": x for i, x in enumerate(inputs)})
        scope["do"] = do
        try:
            for step in self.steps:
                do.run_step(step, scope)
                # Where the model has an array with no axes, `hetra.numpy` gives a scalar.
                if self.xp is hnp and step.new is not None and scope[step.new].ndim == 0:
                    scope[step.new] = hnp.asarray(scope[step.new], device=do.queues[0])
            return [scope[name] for name in self.outputs]
        finally:
            do.finish()
            # What is not returned must be free to go, as in a real function.
            scope.clear()
