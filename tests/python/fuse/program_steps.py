"""Draws a random program, step by step.

NumPy runs each step as it is drawn, so that it suits the shapes and types before it. Steps are kept
to what is exact, but for `rounding`.
"""

import numpy as np

from disturbances import OBSERVATIONS, RAW_WRITES, InNumPy
from program_state import (
    MOST_ELEMENTS,
    NUMPY,
    Program,
    Step,
    UnsuitableError,
    require,
    root_of,
    scope_of,
)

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
    parts = [x.real, x.imag] if x.dtype.kind == "c" else [x]
    parts = [part.astype("f8") for part in parts]
    return all(((part == np.rint(part)) & (np.abs(part) < 2048)).all() for part in parts)


def check_exact_total(x, total):
    """`total` bounds each partial result, given the magnitudes of the elements."""
    if x.dtype.kind in "fc":
        require(is_small_and_whole(x))
        magnitudes = np.abs(x.real.astype("f8")) + np.abs(x.imag.astype("f8"))
        require(np.all(total(magnitudes) < 2 ** np.finfo(x.dtype).nmant))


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


def own_kernel(program):
    require(program.fuses_own_kernels)
    first, x = program.operand()
    second, y = program.partner(x.shape)
    require(np.result_type(x, y).kind != "c")
    use = program.random.choice(["{}[0]", "{}[1]", "xp.maximum(*{})"])
    return use.format(f"in_order({first}, {second})")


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
    if function == "sum":
        check_exact_total(x, lambda magnitudes: magnitudes.sum(axis))
    if function == "prod":
        check_exact_total(x, lambda magnitudes: np.maximum(magnitudes, 1).prod(axis))
    return f"xp.{function}({name}, axis={axis}, keepdims={program.chance(0.6)})"


def scan(program):
    name, x = program.operand(min_rank=1)
    axis = program.axis(x)
    check_exact_total(x, lambda magnitudes: 2 * magnitudes.sum(axis))
    return f"xp.cumulative_sum({name}, axis={axis})"


def product(program):
    name, x = program.operand(min_rank=2)
    require(
        x.size * x.shape[-2] <= 10 * MOST_ELEMENTS
        and x.size // x.shape[-1] * x.shape[-2] <= MOST_ELEMENTS
    )
    check_exact_total(x, lambda magnitudes: 2 * (magnitudes**2).sum(-1))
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


def rounding(program):
    """Element-wise work whose last bits would change if it were contracted or reordered."""
    name = program.name(lambda x: x.dtype.kind in "fc" and x.ndim)
    x = program.values[name]
    alike = [key for key, y in program.rounded.items() if (y.shape, y.dtype) == (x.shape, x.dtype)]
    a, b = alike[-1] if alike else name, program.random.choice([name, *alike])
    forms = ["{a} * {b} + {c}", "{a} * 0.1 - {b} * 0.7", "{a} + 0.3 + {c} + 0.3", "xp.exp({a})"]
    forms += ["{a} / (xp.abs({b}) + 3)"]
    if x.dtype.kind == "f":
        forms += ["xp.sin({a}) * {b}", "xp.tanh({a}) + xp.log1p({b} * {b})", "xp.abs({a}) ** 0.3"]
        forms += ["xp.sqrt({a} * {a} + {b} * {b})", "xp.hypot({a}, {c}) / 3"]
    new = f"w{len(program.rounded)}"
    program.rounded[new] = x
    return f"{new} = {program.random.choice(forms).format(a=a, b=b, c=name)}"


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
    # A queue issues its list when that has about 350 operations.
    is_long = x.size < 5000 and x.itemsize > 2 and program.chance(0.08)
    turns = 250 if is_long else program.random.choice([2, 5, 12])
    body = program.random.choice(
        [
            "x[1:-1] = x[:-2] - x[2:]",
            "x[i + 1 :] += x[i : i + 1]",
            "x[i + 1, ...] = xp.max(x[: i + 1], axis=0) - x[i + 1, ...]",
            "x[...] = xp.where(x > xp.flip(x, axis=0), x - 1, x + xp.roll(x, 1, axis=0))",
            "x = x * x - xp.min(x, axis=-1, keepdims=True)",
            "x = x + xp.flip(x, axis=0); x[i, ...] = 1",
            "y = x + 1; x[1:] -= y[:-1]; x[0, ...] = y[-1, ...]",
        ]
    )
    result = f"v{len(program.values)} = x\n" * body.startswith("x =")
    head = f"for turn in range({turns}): i = turn % {len(x) - 1}"
    return f"x = {name}\n{head}; {body}\n{result}x = y = None"


# A step that is listed twice is drawn twice as often.
EXPRESSIONS = [own_kernel, unary, copy, view, reduction] * 2 + [binary] * 6
EXPRESSIONS += [quotient, choice, conversion, stencil, reshape]
EXPRESSIONS += [scan, product, rearrangement, gather, outer]
STATEMENTS = [slice_assignment, update, scatter] * 2 + [loop]
# These leave all work pending, so that a long program of them has its list cut.
DEFERRED = [unary, copy, view, reduction, choice, stencil, slice_assignment, update] + [binary] * 3
WRITES = {*STATEMENTS, *RAW_WRITES}


def try_step(program, kind):
    new = f"v{len(program.values)}"
    try:
        text = f"{new} = {kind(program)}" if kind in EXPRESSIONS else kind(program)
        step = Step(text, writes=kind in WRITES, new=new if kind in EXPRESSIONS else None)
        names = program.values | program.exports | program.rounded
        scope = scope_of(NUMPY, program.constants, names)
        scope["do"] = InNumPy()
        exec(step.code, scope)
        if new in scope:
            value = np.asarray(scope[new])
            require(value.size <= MOST_ELEMENTS and value.ndim <= 6)
            require(value.dtype in program.dtypes)
            program.values[new] = value
            if kind is reshape:
                program.unwritable.add(root_of(value))
    except (UnsuitableError, TypeError, OverflowError):
        return False  # NumPy refuses before it writes.
    program.steps.append(step)
    return True


def draw_program(seed, device):
    program = Program(seed, device)
    length = program.random.choice([1, 2, 3, 4, 6, 9, 14, 20])
    kinds = EXPRESSIONS + STATEMENTS + [rounding] * 6
    unrest = program.random.choice([0.15, 0.3, 0.5])
    # Other devices would compile hundreds of kernels.
    if program.chance(0.004) and device.has_aspect_host:
        length, kinds, unrest = 700, DEFERRED, 0.003
    while length > 0:
        if program.chance(unrest):
            try_step(program, program.random.choice(OBSERVATIONS + RAW_WRITES))
        else:
            length -= try_step(program, program.random.choice(kinds))
    program.choose_outputs()
    program.add_deletions()
    return program
