"""Draws a random program, step by step.

NumPy runs each step as it is drawn, so that it suits the shapes and types before it. Steps are kept
to what is exact.
"""

import numpy as np

from program_state import MOST_ELEMENTS, NUMPY, Program, UnsuitableError, require, root_of, scope_of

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


def is_small_and_whole(x):
    """Such numbers add and multiply exactly, in any order, while the result stays in range."""
    parts = np.stack([x.real, x.imag]).astype("f8")
    return bool(np.all((parts == np.round(parts)) & (np.abs(parts) < 2048)))


def check_exact_total(x, total):
    """`total` bounds each partial result."""
    if x.dtype.kind in "fc":
        require(is_small_and_whole(x) and np.all(total < 2 ** np.finfo(x.dtype).nmant))


def check_operation(function, x, y):
    dtype = np.result_type(x, y)
    if function in ("floor_divide", "remainder"):
        require(dtype.kind in "iu")
    # NumPy contracts a complex product.
    if dtype.kind == "c":
        require(function in ("add", "subtract", "multiply", "equal"))
        require(is_small_and_whole(np.asarray(x)) and is_small_and_whole(np.asarray(y)))


def check_conversion(x, dtype):
    x = np.asarray(x)
    require(x.dtype.kind != "c" or dtype.kind == "c")
    if x.dtype.kind == "f" and dtype.kind in "iu":
        require(np.all((x >= (0 if dtype.kind == "u" else -100)) & (x <= 100)))


# Each of these gives an expression for a new value.


def unary(program):
    (name, x), function = program.operand(), program.random.choice(UNARY)
    if x.dtype.kind == "c":
        require(function not in ("abs", "sign") and is_small_and_whole(x))
    # NumPy's parts are views.
    return f"xp.{function}({name})" + ".copy()" * (function in ("real", "imag"))


def binary(program):
    (first, x), function = program.operand(), program.random.choice(BINARY)
    second, y = (first, x) if program.chance(0.25) else program.partner(x.shape)
    check_operation(function, x, y)
    return f"xp.{function}({', '.join(program.random.sample([first, second], 2))})"


def quotient(program):
    first, x = program.operand()
    second, y = program.partner(x.shape)
    require(program.divides_exactly and np.result_type(x, y).kind == "f")
    # The sign of a zero depends on the order of a sum or a maximum.
    require(np.all(y != 0))
    return f"{first} / {second}"


def choice(program):
    first, x = program.operand()
    (second, y), (third, z) = (program.partner(x.shape, only_into=True) for _ in range(2))
    check_operation("less", x, y)
    np.add(x, z)  # NumPy's `where` wraps a number that does not fit.
    return f"xp.where({first} < {second}, {first}, {third})"


def outer(program):
    name, x = program.operand()
    require(x.dtype.kind != "c")
    count = program.random.choice([2, 3, 5, 40])
    return f"{name}[..., None] * xp.arange({count}, dtype={name}.dtype, device={name}.device)"


def copy(program):
    return f"{program.operand()[0]}.copy()"


def conversion(program):
    (name, x), dtype = program.operand(), program.random.choice(program.dtypes)
    check_conversion(x, dtype)
    return f"{name}.astype('{dtype}')"


def view(program):
    name, x = program.operand(min_rank=1)
    return program.random.choice(
        [
            f"{name}[{program.slices(x, program.window(x))}]",
            f"{name}[{program.random.randrange(len(x))}, ...]",
            f"{name}[{':, ' * program.random.randint(0, x.ndim)}None]",
            f"xp.flip({name}, axis={program.axis(x)})",
            f"xp.moveaxis({name}, {program.axis(x)}, {program.axis(x)})",
            f"xp.broadcast_to({name}, {(program.random.randint(2, 4), *x.shape)})",
        ]
    )


def stencil(program):
    name, x = program.operand(min_rank=1)
    window = program.window(x)
    parts = [f"{name}[{program.slices(x, window)}]" for _ in range(program.random.randint(2, 4))]
    return program.random.choice([" + ", " - "]).join(parts)


def reshape(program):
    name, x = program.operand(min_rank=1)
    program.unwritable.add(root_of(x))
    shape = program.random.choice([(-1,), (x.shape[-1], -1), (-1, len(x))])
    return f"xp.reshape({name}, {shape})"


def reduction(program):
    (name, x), function = program.operand(min_rank=1), program.random.choice(REDUCTIONS)
    axis = program.random.choice([None, -1, program.axis(x), program.axis(x)])
    if x.ndim > 2 and not function.startswith("arg") and program.chance(0.3):
        axis = (0, -1)
    magnitudes = np.abs(x.real.astype("f8")) + np.abs(x.imag.astype("f8"))
    if function == "sum":
        check_exact_total(x, magnitudes.sum(axis))
    if function == "prod":
        check_exact_total(x, np.maximum(magnitudes, 1).prod(axis))
    return f"xp.{function}({name}, axis={axis}, keepdims={program.chance(0.6)})"


def scan(program):
    name, x = program.operand(min_rank=1)
    axis = program.axis(x)
    check_exact_total(x, 2 * np.abs(x.astype("c16")).sum(axis))
    return f"xp.cumulative_sum({name}, axis={axis})"


def product(program):
    name, x = program.operand(min_rank=2)
    require(x.size * x.shape[-2] <= 10 * MOST_ELEMENTS)
    check_exact_total(x, 2 * (np.abs(x.astype("c16")) ** 2).sum(-1))
    return f"{name} @ {name}.mT"


def rearrangement(program):
    name, x = program.operand(min_rank=1)
    other = program.name(lambda y: y.shape == x.shape)
    return program.random.choice(
        [
            f"xp.sort({name}, axis={program.axis(x)})",
            f"xp.argsort({name}, axis={program.axis(x)}, stable=True)",
            f"xp.roll({name}, {program.random.randint(-3, 3)}, axis={program.axis(x)})",
            f"xp.concat([{name}, {other}], axis={program.axis(x)})",
            f"xp.stack([{other}, {name}, {other}], axis={program.axis(x)})",
            f"xp.repeat({name}, 2, axis={program.axis(x)})",
        ]
    )


def gather(program):
    name, x = program.operand(min_rank=1)
    return f"{name}[{', '.join(program.picking_key(x))}]"


# Each of these gives a statement.


def slice_assignment(program):
    name, x = program.writable()
    window = program.window(x)
    if program.chance(0.5):
        own = program.name(lambda y: y.shape == x.shape)
        source, y = f"{own}[{program.slices(x, window)}]", program.values[own]
        source += program.random.choice(["", " + 1", f" - {name}[{program.slices(x, window)}]"])
        require(y.dtype == x.dtype)
    else:
        source, y = program.partner(tuple(window), only_into=True)
        check_conversion(y, x.dtype)
    return f"assign({name}, key[{program.slices(x, window)},], {source})"


def scatter(program):
    name, x = program.writable()
    key = f"key[{', '.join(program.picking_key(x))},]"
    shape = program.evaluate(f"{name}[{key}]").shape
    if program.chance(0.5):
        source, y = program.partner(shape, only_into=True)
        check_conversion(y, x.dtype)
    else:
        source = f"k{len(program.constants)}"
        program.constants[source] = np.asarray(program.rng.integers(0, 100, shape), x.dtype)
    return f"assign({name}, {key}, {source})"


def update(program):
    name, x = program.writable()
    function, sign = program.random.choice([("add", "+"), ("subtract", "-"), ("multiply", "*")])
    window = program.window(x)
    if program.chance(0.4):
        source, y = f"{name}[{program.slices(x, window)}]", x
    else:
        source, y = program.partner(tuple(window), only_into=True)
    check_operation(function, x, y)
    if program.chance(0.2) and y is x:
        return f"xp.{function}({source}, {source}, out={name}[{program.slices(x, window)}])"
    return f"{name}[{program.slices(x, window)}] {sign}= {source}"


def loop(program):
    name, x = program.writable()
    require(x.dtype.kind in "iuf" and len(x) > 2)
    turns = min(program.random.choice([2, 5, 40]), len(x) - 1)
    body = program.random.choice(
        [
            "x[1:-1] = x[:-2] - x[2:]",
            "x[i + 1 :] += x[i : i + 1]",
            "x[i + 1, ...] = xp.max(x[: i + 1], axis=0) - x[i + 1, ...]",
            "x[...] = xp.where(x > xp.flip(x, axis=0), x - 1, x + xp.roll(x, 1, axis=0))",
            "x = x * x - xp.min(x, axis=-1, keepdims=True)",
        ]
    )
    if body.startswith("x ="):
        new = f"v{len(program.values)}"
        return f"x = {name}\nfor i in range({turns}): {body}\n{new} = x"
    return f"x = {name}\nfor i in range({turns}): {body}"


# A step that is listed twice is drawn twice as often.
EXPRESSIONS = [unary, copy, view, reduction] * 2 + [binary] * 6
EXPRESSIONS += [quotient, choice, conversion, stencil, reshape]
EXPRESSIONS += [scan, product, rearrangement, gather, outer]
STATEMENTS = [slice_assignment, update, scatter] * 2 + [loop]


def try_step(program):
    step = program.random.choice(EXPRESSIONS + STATEMENTS)
    new = f"v{len(program.values)}"
    try:
        line = step(program) if step in STATEMENTS else f"{new} = {step(program)}"
        scope = scope_of(NUMPY, program.constants, program.values)
        exec(line, scope)
        if new in scope:
            value = np.asarray(scope[new])
            require(value.size <= MOST_ELEMENTS and value.ndim <= 6)
            require(value.dtype in program.dtypes)
            program.values[new] = value
            if step is reshape:
                program.unwritable.add(root_of(value))
    except (UnsuitableError, TypeError, OverflowError):
        return  # NumPy refuses before it writes.
    program.lines.append(line)


def draw_program(seed, device):
    program = Program(seed, device)
    length = program.random.choice([1, 2, 2, 3, 4, 6, 9, 14, 20])
    while len(program.lines) < length:
        try_step(program)
    program.choose_outputs()
    return program
