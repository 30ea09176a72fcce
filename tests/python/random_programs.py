"""Random array programs, run in NumPy and in hetra, eager and fused.

    python tests/python/random_programs.py --device cuda --count 300

A program is drawn while NumPy runs it, so each step suits the shapes and types before it. Steps are
kept to what is exact, and all results must be equal. So must the inputs' whole buffers afterwards.
"""

import argparse
import os
import random
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from types import SimpleNamespace

import numpy as np

import hetra
import hetra.tensor as ht
from support import dtypes_on, random_values

EXTENTS = [1, 2, 3, 3, 4, 5, 7, 8, 16, 17, 33, 40, 64, 100, 257, 1024, 2049, 9000]
MOST_ELEMENTS = 300_000

UNARY = [
    "negative",
    "abs",
    "square",
    "floor",
    "sign",
    "real",
    "imag",
    "conj",
    "isnan",
    "logical_not",
    "bitwise_invert",
]
BINARY = [
    "add",
    "add",
    "subtract",
    "multiply",
    "multiply",
    "maximum",
    "minimum",
    "less",
    "equal",
    "greater_equal",
    "logical_and",
    "bitwise_xor",
    "floor_divide",
    "remainder",
]
REDUCTIONS = ["sum", "sum", "prod", "max", "min", "argmax", "argmin", "any", "all", "count_nonzero"]


class UnsuitableError(Exception):
    """The step that was drawn would not be exact, or is no part of what the libraries share."""


def require(condition):
    if not condition:
        raise UnsuitableError


def is_small_and_whole(x):
    """Such numbers add and multiply exactly, in any order, while the result stays in range."""
    parts = np.stack([x.real, x.imag]).astype("f8")
    return bool(np.all((parts == np.round(parts)) & (np.abs(parts) < 2048)))


def check_exact_total(x, total):
    """`total` bounds each partial result."""
    if x.dtype.kind in "fc":
        require(is_small_and_whole(x) and np.all(total < 2 ** np.finfo(x.dtype).nmant))


def root_of(x):
    return id(x if x.base is None else x.base)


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


NUMPY = SimpleNamespace(xp=np, upload=np.array, assign=assign_in_numpy)


def hetra_on(queue):
    return SimpleNamespace(
        xp=ht,
        upload=lambda data: ht.asarray(data, sycl_queue=queue),
        assign=lambda target, key, value: target.__setitem__(key, value),
    )


class Program:
    """Lines of Python over the values `v0`, `v1` ... and some constant index arrays."""

    def __init__(self, seed, device):
        self.random = random.Random(seed)
        self.rng = np.random.default_rng(seed)
        self.dtypes = dtypes_on(device)
        self.divides_exactly = (
            hetra.fp_config.correctly_rounded_divide_sqrt in device.single_fp_config
        )
        self.lines, self.constants, self.values = [], {}, {}
        # The libraries lay results out differently, so a reshape may be a view in only one.
        self.unwritable = set()

        shape, dtype = self.shape(), self.random.choice(self.dtypes)
        self.inputs = [self.input(shape, dtype) for _ in range(self.random.randint(1, 3))]
        self.buffers = [one.buffer.copy() for one in self.inputs]
        for one, buffer in zip(self.inputs, self.buffers, strict=True):
            self.values[f"v{len(self.values)}"] = one.view(np, buffer)
        length = self.random.choice([1, 2, 2, 3, 4, 6, 9, 14, 20])
        while len(self.lines) < length:
            self.try_step()
        self.outputs = [self.name() for _ in range(self.random.randint(0, 4))]
        self.outputs += list(self.values)[-self.random.randint(1, 2) :]
        self.random.shuffle(self.outputs)

    def __str__(self):
        inputs = [
            f"# v{i}: {one.buffer.dtype}{one.buffer.shape}, axes {one.axes}, {one.key}"
            for i, one in enumerate(self.inputs)
        ]
        return "\n".join([*inputs, *self.lines, f"return {', '.join(self.outputs)}"])

    def chance(self, share):
        return self.random.random() < share

    def shape(self):
        shape = []
        for _ in range(self.random.choice([1, 1, 2, 2, 2, 3, 4])):
            room = self.random.choice([300, 5000, 100_000]) // int(np.prod(shape))
            shape.append(self.random.choice([n for n in EXTENTS if n <= max(room, 1)]))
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
        names = [name for name, value in reversed(self.values.items()) if suits(value)]
        require(names)
        return names[int(self.random.expovariate(0.5)) % len(names)]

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
            return common == shape if only_into else np.prod(common) <= MOST_ELEMENTS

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
        shape = self.random.choice([(1,), (5,), (3, 4), (300,), (x.shape[before],), (70_000,)])
        require(np.prod(shape) * x.size // x.shape[before] <= MOST_ELEMENTS)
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

    def check_operation(self, function, x, y):
        dtype = np.result_type(x, y)
        if function in ("floor_divide", "remainder"):
            require(dtype.kind in "iu")
        # NumPy contracts a complex product.
        if dtype.kind == "c":
            require(function in ("add", "subtract", "multiply", "equal"))
            require(is_small_and_whole(np.asarray(x)) and is_small_and_whole(np.asarray(y)))

    def check_conversion(self, x, dtype):
        x = np.asarray(x)
        require(x.dtype.kind != "c" or dtype.kind == "c")
        if x.dtype.kind == "f" and dtype.kind in "iu":
            require(np.all((x >= (0 if dtype.kind == "u" else -100)) & (x <= 100)))

    # Each of these gives an expression for a new value.

    def unary(self):
        (name, x), function = self.operand(), self.random.choice(UNARY)
        if x.dtype.kind == "c":
            require(function not in ("abs", "sign") and is_small_and_whole(x))
        # NumPy's parts are views.
        return f"xp.{function}({name})" + ".copy()" * (function in ("real", "imag"))

    def binary(self):
        (first, x), function = self.operand(), self.random.choice(BINARY)
        second, y = (first, x) if self.chance(0.25) else self.partner(x.shape)
        self.check_operation(function, x, y)
        return f"xp.{function}({', '.join(self.random.sample([first, second], 2))})"

    def quotient(self):
        first, x = self.operand()
        second, y = self.partner(x.shape)
        require(self.divides_exactly and np.result_type(x, y).kind == "f")
        # The sign of a zero depends on the order of a sum or a maximum.
        require(np.all(y != 0))
        return f"{first} / {second}"

    def choice(self):
        first, x = self.operand()
        (second, y), (third, z) = (self.partner(x.shape, only_into=True) for _ in range(2))
        self.check_operation("less", x, y)
        np.add(x, z)  # NumPy's `where` wraps a number that does not fit.
        return f"xp.where({first} < {second}, {first}, {third})"

    def outer(self):
        name, x = self.operand()
        require(x.dtype.kind != "c")
        count = self.random.choice([2, 3, 5, 40])
        return f"{name}[..., None] * xp.arange({count}, dtype={name}.dtype, device={name}.device)"

    def copy(self):
        return f"{self.operand()[0]}.copy()"

    def conversion(self):
        (name, x), dtype = self.operand(), self.random.choice(self.dtypes)
        self.check_conversion(x, dtype)
        return f"{name}.astype('{dtype}')"

    def view(self):
        name, x = self.operand(min_rank=1)
        return self.random.choice(
            [
                f"{name}[{self.slices(x, self.window(x))}]",
                f"{name}[{self.random.randrange(len(x))}, ...]",
                f"{name}[{':, ' * self.random.randint(0, x.ndim)}None]",
                f"xp.flip({name}, axis={self.axis(x)})",
                f"xp.moveaxis({name}, {self.axis(x)}, {self.axis(x)})",
                f"xp.broadcast_to({name}, {(self.random.randint(2, 4), *x.shape)})",
            ]
        )

    def stencil(self):
        name, x = self.operand(min_rank=1)
        window = self.window(x)
        parts = [f"{name}[{self.slices(x, window)}]" for _ in range(self.random.randint(2, 4))]
        return self.random.choice([" + ", " - "]).join(parts)

    def reshape(self):
        name, x = self.operand(min_rank=1)
        self.unwritable.add(root_of(x))
        shape = self.random.choice([(-1,), (x.shape[-1], -1), (-1, len(x))])
        return f"xp.reshape({name}, {shape})"

    def reduction(self):
        (name, x), function = self.operand(min_rank=1), self.random.choice(REDUCTIONS)
        axis = self.random.choice([None, -1, self.axis(x), self.axis(x)])
        if x.ndim > 2 and not function.startswith("arg") and self.chance(0.3):
            axis = (0, -1)
        magnitudes = np.abs(x.real.astype("f8")) + np.abs(x.imag.astype("f8"))
        if function == "sum":
            check_exact_total(x, magnitudes.sum(axis))
        if function == "prod":
            check_exact_total(x, np.maximum(magnitudes, 1).prod(axis))
        return f"xp.{function}({name}, axis={axis}, keepdims={self.chance(0.6)})"

    def scan(self):
        name, x = self.operand(min_rank=1)
        axis = self.axis(x)
        check_exact_total(x, 2 * np.abs(x.astype("c16")).sum(axis))
        return f"xp.cumulative_sum({name}, axis={axis})"

    def product(self):
        name, x = self.operand(min_rank=2)
        require(x.size * x.shape[-2] <= 10 * MOST_ELEMENTS)
        check_exact_total(x, 2 * (np.abs(x.astype("c16")) ** 2).sum(-1))
        return f"{name} @ {name}.mT"

    def rearrangement(self):
        name, x = self.operand(min_rank=1)
        other = self.name(lambda y: y.shape == x.shape)
        return self.random.choice(
            [
                f"xp.sort({name}, axis={self.axis(x)})",
                f"xp.argsort({name}, axis={self.axis(x)}, stable=True)",
                f"xp.roll({name}, {self.random.randint(-3, 3)}, axis={self.axis(x)})",
                f"xp.concat([{name}, {other}], axis={self.axis(x)})",
                f"xp.stack([{other}, {name}, {other}], axis={self.axis(x)})",
                f"xp.repeat({name}, 2, axis={self.axis(x)})",
            ]
        )

    def gather(self):
        name, x = self.operand(min_rank=1)
        return f"{name}[{', '.join(self.picking_key(x))}]"

    # Each of these gives a statement.

    def slice_assignment(self):
        name, x = self.writable()
        window = self.window(x)
        if self.chance(0.5):
            own = self.name(lambda y: y.shape == x.shape)
            source, y = f"{own}[{self.slices(x, window)}]", self.values[own]
            source += self.random.choice(["", " + 1", f" - {name}[{self.slices(x, window)}]"])
            require(y.dtype == x.dtype)
        else:
            source, y = self.partner(tuple(window), only_into=True)
            self.check_conversion(y, x.dtype)
        return f"assign({name}, key[{self.slices(x, window)},], {source})"

    def scatter(self):
        name, x = self.writable()
        key = f"key[{', '.join(self.picking_key(x))},]"
        shape = self.evaluate(f"{name}[{key}]").shape
        if self.chance(0.5):
            source, y = self.partner(shape, only_into=True)
            self.check_conversion(y, x.dtype)
        else:
            source = f"k{len(self.constants)}"
            self.constants[source] = np.asarray(self.rng.integers(0, 100, shape), x.dtype)
        return f"assign({name}, {key}, {source})"

    def update(self):
        name, x = self.writable()
        function, sign = self.random.choice([("add", "+"), ("subtract", "-"), ("multiply", "*")])
        window = self.window(x)
        if self.chance(0.4):
            source, y = f"{name}[{self.slices(x, window)}]", x
        else:
            source, y = self.partner(tuple(window), only_into=True)
        self.check_operation(function, x, y)
        if self.chance(0.2) and y is x:
            return f"xp.{function}({source}, {source}, out={name}[{self.slices(x, window)}])"
        return f"{name}[{self.slices(x, window)}] {sign}= {source}"

    def loop(self):
        name, x = self.writable()
        require(x.dtype.kind in "iuf" and len(x) > 2)
        turns = min(self.random.choice([2, 5, 40]), len(x) - 1)
        body = self.random.choice(
            [
                "x[1:-1] = x[:-2] - x[2:]",
                "x[i + 1 :] += x[i : i + 1]",
                "x[i + 1, ...] = xp.max(x[: i + 1], axis=0) - x[i + 1, ...]",
                "x[...] = xp.where(x > xp.flip(x, axis=0), x - 1, x + xp.roll(x, 1, axis=0))",
                "x = x * x - xp.min(x, axis=-1, keepdims=True)",
            ]
        )
        if body.startswith("x ="):
            new = f"v{len(self.values)}"
            return f"x = {name}\nfor i in range({turns}): {body}\n{new} = x"
        return f"x = {name}\nfor i in range({turns}): {body}"

    def evaluate(self, expression):
        return eval(expression, scope_of(NUMPY, self.constants, self.values))

    def try_step(self):
        expressions = [self.unary, self.copy, self.view, self.reduction] * 2 + [self.binary] * 6
        expressions += [self.quotient, self.choice, self.conversion, self.stencil, self.reshape]
        expressions += [self.scan, self.product, self.rearrangement, self.gather, self.outer]
        statements = [self.slice_assignment, self.update, self.scatter] * 2 + [self.loop]
        step = self.random.choice(expressions + statements)
        new = f"v{len(self.values)}"
        try:
            line = step() if step in statements else f"{new} = {step()}"
            scope = scope_of(NUMPY, self.constants, self.values)
            exec(line, scope)
            if new in scope:
                value = np.asarray(scope[new])
                require(value.size <= MOST_ELEMENTS and value.ndim <= 6)
                require(value.dtype in self.dtypes)
                self.values[new] = value
                if step == self.reshape:
                    self.unwritable.add(root_of(value))
        except (UnsuitableError, TypeError, OverflowError):
            return  # NumPy refuses before it writes.
        self.lines.append(line)

    def run(self, library, *inputs):
        scope = scope_of(library, self.constants, {f"v{i}": x for i, x in enumerate(inputs)})
        exec("\n".join(self.lines), scope)
        # What is not returned must be free to go, as in a real function.
        outputs = [scope[name] for name in self.outputs]
        scope.clear()
        return outputs


def scope_of(library, constants, values):
    uploaded = {name: library.upload(data) for name, data in constants.items()}
    return {"xp": library.xp, "assign": library.assign, "key": np.s_, **uploaded, **values}


def check(seed, queue):
    """Raise AssertionError, with the program's text, unless both ways give what NumPy does."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        program = Program(seed, queue.sycl_device)
    expected = [program.values[name] for name in program.outputs] + program.buffers
    library = hetra_on(queue)
    for way, run in [("eager", program.run), ("fused", ht.fuse(program.run))]:
        try:
            buffers = [library.upload(one.buffer) for one in program.inputs]
            inputs = [one.view(ht, x) for one, x in zip(program.inputs, buffers, strict=True)]
            for ours, theirs in zip(run(library, *inputs) + buffers, expected, strict=True):
                np.testing.assert_array_equal(ht.asnumpy(ours), theirs, strict=True)
        except Exception as error:
            raise AssertionError(f"seed {seed}, {way}:\n{program}\n{error}") from error


def failure_of(seed, device):
    try:
        check(seed, hetra.get_device_cached_queue(device))
    except AssertionError as error:
        return str(error)
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--device", default="host")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20_000)
    options = parser.parse_args()
    os.environ.setdefault("HETRA_POISON_MEMORY", "1")
    seeds = range(options.first, options.first + options.count)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        outcomes = pool.map(failure_of, seeds, [options.device] * len(seeds), chunksize=4)
        failures = [text for text in outcomes if text]
    print(*sorted(failures, key=len)[:10], sep="\n\n")
    print(f"{len(seeds) - len(failures)} passed, {len(failures)} failed")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
