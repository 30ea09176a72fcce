"""What a program may do between its steps that pending work must not let it notice."""

import contextlib
import functools
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import hetra
import hetra.tensor as ht
from program_state import require, root_of

HELPER = ThreadPoolExecutor(1)


def downloaded(x):
    return x if type(x) is np.ndarray else ht.asnumpy(ht.asarray(x))


def assert_equal(ours, theirs):
    ours = downloaded(ours)
    # Most are the same to the bit, which is far quicker to tell.
    if (ours.dtype, ours.shape, ours.tobytes()) != (theirs.dtype, theirs.shape, theirs.tobytes()):
        np.testing.assert_array_equal(ours, theirs, strict=True)


class InNumPy:
    """The model. It is also what an undisturbed run does, but for writes to raw memory."""

    def export(self, x, protocol):
        return x

    def write_through(self, export, key, number):
        export[key] = number

    def memset(self, x, byte):
        self.memcpy(x, np.frombuffer(bytes([byte]) * x.itemsize, x.dtype)[0])

    def memcpy(self, x, number):
        (x if x.base is None else x.base)[...] = number

    def ignore(self, *arguments):
        pass

    read = read_element = read_beside = work_beside = wait_beside = ignore
    wait = barrier = take_address = switch_queue = next_on_thread = next_at_once = ignore

    def run_step(self, step, scope):
        exec(step.code, scope)

    def finish(self):
        pass


@functools.cache
def second_queue(queue):
    return hetra.SyclQueue(queue.sycl_context, queue.sycl_device)


class Calm(InNumPy):
    """Each raw write fills all the array's memory, whose layout may not be NumPy's."""

    def __init__(self, queue):
        # The steps run on the first.
        self.queues = [queue, second_queue(queue)]

    def memset(self, x, byte):
        x = ht.asarray(x)
        x.sycl_queue.memset(x.usm_data, byte)

    def memcpy(self, x, number):
        x = ht.asarray(x)
        source = np.full(x.usm_data.nbytes // x.itemsize, number, x.dtype)
        x.sycl_queue.memcpy(x.usm_data, source.view("u1"), source.nbytes)


class Disturbed(Calm):
    """Carries the disturbances out, and checks what they read against the model's snapshots."""

    def __init__(self, program, queue):
        super().__init__(queue)
        self.snapshots = program.snapshots
        self.is_host = queue.sycl_device.has_aspect_host
        self.scope, self.run_next = {}, exec
        self.readers, self.others = [], []

    def export(self, x, protocol):
        if protocol == "alias" or not (self.is_host or ht.asarray(x).usm_type != "device"):
            return ht.from_dlpack(x)
        return np.from_dlpack(x, device="cpu") if protocol == "dlpack" else np.asarray(x)

    @contextlib.contextmanager
    def touching(self, x):
        """Another device runs behind the program, so the user of an export has to wait for it."""
        if self.is_host or not any(x is self.scope[name] for name in self.scope if name[0] == "e"):
            yield
            return
        for queue in self.queues:
            queue.wait()
        yield
        if isinstance(x, ht.usm_ndarray):
            x.sycl_queue.wait()

    def write_through(self, export, key, number):
        with self.touching(export):
            export[key] = number

    def read(self, x, snapshot):
        with self.touching(x):
            assert_equal(x, self.snapshots[snapshot])

    def read_element(self, x, index, snapshot):
        assert_equal(np.asarray(x[index].item(), x.dtype), self.snapshots[snapshot])

    def read_beside(self, x, snapshot):
        self.readers.append(HELPER.submit(lambda: assert_equal(x.copy(), self.snapshots[snapshot])))

    def work_beside(self, turns):
        def work(queue):
            x = ht.zeros(3000, dtype="i4", sycl_queue=queue)
            for _ in range(turns):
                x[1:] = x[:-1] + 1
            assert int(x[-1]) == turns

        self.others.append(HELPER.submit(work, self.queues[0]))

    def wait_beside(self):
        self.others.append(HELPER.submit(self.queues[0].wait))

    def wait(self, number):
        self.queues[number].wait()

    def barrier(self):
        self.queues[1].submit_barrier([self.queues[0].submit_barrier()])

    def take_address(self, x):
        assert ht.asarray(x)._pointer != 0

    def switch_queue(self):
        """The steps go on with the same memory, on the other queue."""
        self.queues.reverse()
        for name, x in self.scope.items():
            if re.fullmatch(r"[vwk]\d+", name):
                self.scope[name] = x.to_device(self.queues[0])

    def next_on_thread(self):
        self.run_next = lambda *step: HELPER.submit(exec, *step).result()

    def next_at_once(self):
        self.run_next = hetra.deferring(False)(exec)

    def run_step(self, step, scope):
        while step.writes and self.readers:
            self.readers.pop().result()
        run, self.run_next, self.scope = self.run_next, exec, scope
        run(step.code, scope)

    def finish(self):
        for future in self.readers + self.others:
            future.result()


# Each of these gives a statement, in which `do` is an object of one of the classes above.


def read(program):
    name, x = program.operand()
    index = tuple(program.random.randrange(n) for n in x.shape)
    kind = program.random.choice(["read", "read_beside", "read_element"])
    if kind == "read_element":
        return f"do.read_element({name}, {index}, {program.snapshot(x[index])})"
    return f"do.{kind}({name}, {program.snapshot(x)})"


def order(program):
    calls = ["wait(0)", "wait(1)", "barrier()", "wait_beside()", "work_beside(20)"]
    calls += ["switch_queue()"] * 3 + ["next_on_thread()", "next_at_once()"]
    return f"do.{program.random.choice(calls)}"


def export(program):
    name, x = program.operand()
    if program.chance(0.15):
        return f"do.take_address({name})"
    new = f"e{len(program.exports)}"
    program.exports[new] = x
    return f"{new} = do.export({name}, '{program.random.choice(['buffer', 'dlpack', 'alias'])}')"


def some_export(program):
    require(program.exports)
    return program.random.choice(list(program.exports.items()))


def read_export(program):
    name, x = some_export(program)
    return f"do.read({name}, {program.snapshot(x)})"


def write_export(program):
    name, x = some_export(program)
    require(x.ndim and x.flags.writeable and root_of(x) not in program.unwritable)
    key = program.slices(x, program.window(x))
    return f"do.write_through({name}, key[{key},], {program.random.randint(0, 9)})"


def write_memory(program):
    name, _ = program.writable()
    return (
        f"do.{program.random.choice(['memset', 'memcpy'])}({name}, {program.random.randint(0, 1)})"
    )


OBSERVATIONS = [read, order, export, read_export] * 2 + [order]
RAW_WRITES = [write_export, write_export, write_memory]
