"""What pending work becomes, how a profile shows it, and how it is turned off."""

import inspect
import threading

import numpy as np
import pytest

import hetra
import hetra.numpy as hnp
import hetra.tensor as ht
from calls import source_of
from pending import SIZE, START, kernels_in, records_in, start_on
from support import assert_matches, run_python


def chain(x):
    return (x * 2 + 1) * x


def assign_a_slice(a, b):
    a[1:-1] = (b[:-2] + b[2:]) * 3 - b[1:-1]


def add_in_place(a, b):
    a += chain(b)


def add_to_a_slice(a, b):
    a[1:] += chain(b[:-1])


def assign_from_the_same_elements(a, b):
    a[:] = chain(a) - b


def assign_from_other_elements(a, b):
    a[: SIZE // 2] = chain(a[SIZE // 2 :])


def assign_under_a_mask(a, b):
    a[b % 3 == 0] = 7


@pytest.fixture(params=[ht, hnp], ids=["tensor", "numpy"])
def xp(request):
    return request.param


@pytest.mark.parametrize(
    "statement",
    [
        assign_a_slice,
        add_in_place,
        add_to_a_slice,
        assign_from_the_same_elements,
        assign_from_other_elements,
        assign_under_a_mask,
    ],
)
def test_a_statement_is_one_kernel_and_stores_no_temporary(statement, xp, fresh_queue):
    a, b = (xp.asarray(start_on(fresh_queue)) for _ in range(2))
    before = hetra.memory.stats(fresh_queue)
    assert len(kernels_in(lambda: statement(a, b))) == 1
    assert hetra.memory.stats(fresh_queue) == before
    expected = START.copy()
    statement(expected, START)
    assert_matches(ht.asarray(a), expected)


def test_a_row_that_a_write_would_clobber_is_all_that_is_copied(xp, fresh_queue):
    a = xp.reshape(xp.asarray(start_on(fresh_queue)), (50, 100))
    expected = START.reshape(50, 100).copy()
    for x in (a, expected):
        x -= x[3, ::-1] * x[:, 7:8]
    assert hetra.memory.stats(fresh_queue).cached < START.nbytes // 4
    assert_matches(ht.asarray(a), expected)


def test_only_a_chains_result_is_stored(xp, fresh_queue):
    x = xp.asarray(start_on(fresh_queue))
    one_array = hetra.memory.stats(fresh_queue).in_use
    y = chain(chain(x))
    assert hetra.memory.stats(fresh_queue) == (2 * one_array, 0)
    assert_matches(ht.asarray(y), chain(chain(START)))


def stored_arrays(queue):
    """How many arrays like `START` the queue's context has allocated, to the nearest."""
    return round(sum(hetra.memory.stats(queue)) / START.nbytes)


def test_a_long_formulas_named_temporaries_are_not_stored(xp, fresh_queue):
    def formula(x):
        # With no numbers, which would not all fit the parameters of some drivers' kernels.
        named = [(((x * x - x) * x - x) * x - x) * x - x * x for _ in range(45)]
        return sum(named[::2]) - sum(named[1::2])

    y = formula(xp.asarray(start_on(fresh_queue)))
    assert stored_arrays(fresh_queue) == 2
    assert_matches(ht.asarray(y), formula(START))


@pytest.fixture
def fresh_host_queue():
    host = hetra.SyclDevice("host")
    return hetra.SyclQueue(hetra.SyclContext([host]), host)


@pytest.mark.parametrize("read", [lambda a: a[3], lambda a: (a[:4] * 3)[1], lambda a: a[a[3:4]][0]])
def test_reading_a_little_of_an_input_leaves_its_readers_pending(read, fresh_host_queue):
    x = hnp.asarray(start_on(fresh_host_queue))
    y = chain(x)
    assert read(x) == 3
    y = y + 1
    assert stored_arrays(fresh_host_queue) == 2
    x[:] = x * 0 + 2
    assert read(x) == read(np.full(SIZE, 2))
    assert_matches(ht.asarray(y), chain(START) + 1)


@pytest.mark.parametrize("reduce", [lambda xp, a: xp.sum(a * a), lambda xp, a: (a * a).max()])
def test_a_temporary_that_is_reduced_to_a_number_is_not_stored(reduce, fresh_host_queue):
    x = hnp.asarray(start_on(fresh_host_queue))
    assert reduce(hnp, x) == reduce(np, START)
    assert stored_arrays(fresh_host_queue) == 1


def test_a_named_array_that_is_reduced_is_stored_for_later(fresh_host_queue):
    x = hnp.asarray(start_on(fresh_host_queue))
    y = x * x
    assert hnp.sum(y) == np.sum(START * START)
    del y
    assert stored_arrays(fresh_host_queue) == 2


def test_results_that_share_work_share_a_kernel(queue):
    x = start_on(queue)

    def program():
        shared = chain(x)
        return shared + 1, shared * x

    assert len(kernels_in(program)) == 1


@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_reductions_that_share_a_launch_keep_their_whole_states(dtype, fresh_queue):
    data = np.array([[2.0**100, 2.0**100, 2.0**-120], [3, 1, 2]], dtype)
    x, small = ht.asarray(data, sycl_queue=fresh_queue), START[:3].astype("f4")
    y = ht.asarray(small, sycl_queue=fresh_queue)
    results = ht.argmax(y), ht.var(y, correction=1), ht.prod(x, axis=1), ht.sum(y), ht.any(y)
    fresh_queue.wait()
    assert [result.tolist() for result in results] == [2, 1, [2.0**80, 6], 3, True]


def test_a_discarded_result_is_never_computed(queue):
    x = start_on(queue)
    assert kernels_in(lambda: ht.sum(chain(x)).shape) == []


def test_a_kept_result_is_computed_once(queue):
    x = start_on(queue)

    def program():
        y = chain(x)
        assert [int(y[i]) for i in range(3)] == [0, 3, 10]
        return y

    assert sum("multiply" in kernel.name for kernel in kernels_in(program)) == 1


@pytest.mark.parametrize(("size", "kernels"), [(2047, 3), (2048, 1)])
def test_the_host_runs_small_operations_at_once(size, kernels):
    x = ht.asarray(START[:size], device="host", copy=True)
    assert len(kernels_in(lambda: chain(x))) == kernels


def test_a_small_operation_waits_its_turn_behind_pending_ones(queue):
    x = start_on(queue)
    y = x * 2
    x[:3] = y[3:6]
    y[4] = 0
    assert (x[:4].tolist(), y[:6].tolist()) == ([6, 8, 10, 3], [0, 2, 4, 6, 0, 10])


def elsewhere(x):
    return ht.ones_like(x, sycl_queue=hetra.SyclQueue(x.sycl_device))


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda y: y + y[1:], ValueError),
        (lambda y: y.__setitem__(slice(1, None), y), ValueError),
        (lambda y: ht.reshape(y, (3, -1)), ValueError),
        (lambda y: ht.sum(y, axis=1), np.exceptions.AxisError),
        (lambda y: ht.max(y[:0]), ValueError),
        (lambda y: ht.broadcast_to(y, (2, SIZE)).__iadd__(1), ValueError),
        (lambda y: y.__iadd__(0.5), ValueError),
        (lambda y: (y * 0.5) & y, ValueError),
        (lambda y: y + 2**40, OverflowError),
        (lambda y: y[SIZE], IndexError),
        (lambda y: y[y], IndexError),
        (lambda y: y.__setitem__(y, 0), IndexError),
        (lambda y: y[y[1:] > 0], IndexError),
        (lambda y: y + elsewhere(y), hetra.utils.ExecutionPlacementError),
    ],
    ids=source_of,
)
def test_a_mistake_is_raised_by_its_call_and_spoils_nothing(mistake, error, quick_queue):
    messages = set()
    for defers in (False, True):
        with hetra.deferring(defers):
            y = chain(start_on(quick_queue))
            with pytest.raises(error) as caught:
                mistake(y)
            messages.add(str(caught.value).partition("queue")[0])
            assert_matches(y, chain(START))
    assert len(messages) == 1


def test_deferring_nests_and_is_restored_after_an_error(queue):
    x = start_on(queue)

    def count():
        return len(kernels_in(lambda: chain(x)))

    with hetra.deferring(False):
        assert count() == 3
        with hetra.deferring(True):
            assert count() == 1
        assert count() == 3
    assert count() == 1
    with pytest.raises(ZeroDivisionError), hetra.deferring(False):
        divmod(1, 0)
    assert count() == 1


def test_deferring_is_a_threads_own_choice(queue):
    x, counts = start_on(queue), []
    thread = threading.Thread(target=lambda: counts.append(len(kernels_in(lambda: chain(x)))))
    with hetra.deferring(False):
        thread.start()
        thread.join()
    assert counts == [1]


def test_a_fused_call_is_fused_with_deferral_off(queue):
    x = start_on(queue)
    with hetra.deferring(False):
        assert len(kernels_in(lambda: ht.fuse(chain)(x))) == 1


@pytest.mark.parametrize(
    ("setting", "expected"), [("0", "3 1"), ("1", "1 1"), ("", "1 1"), ("never", "True")]
)
def test_the_setting_turns_deferral_off(setting, expected):
    code = """
import hetra, hetra.tensor as ht
def count():
    with hetra.profile() as profile:
        y = ht.ones(5000) * 2 + 1
    return sum(record.activity == "kernel" for record in profile.records)
try:
    print(count(), hetra.deferring(True)(count)())
except ValueError as error:
    print("HETRA_DEFER" in str(error))
"""
    assert run_python(code, HETRA_DEFER=setting, HETRA_DEVICE="host") == expected


def places_in(function, *offsets):
    return tuple(f"{__file__}:{inspect.getsourcelines(function)[1] + n}" for n in offsets)


def test_a_kernel_names_its_lines_and_the_line_that_issued_it(xp, queue):
    x = xp.asarray(start_on(queue))

    def program():
        y = x * 2
        y = xp.where(y > 9, y, x)
        y = y - 1
        return y.tolist()

    kernel = kernels_in(program)[0]
    assert kernel.lines == places_in(program, 1, 2, 3)
    assert (kernel.issued_by,) == places_in(program, 4)
    assert all(copy.lines == places_in(program, 4) for copy in records_in(program, "copy"))


def test_work_that_ran_at_once_has_its_line_and_no_issuer(queue):
    x = start_on(queue)

    @hetra.deferring(False)
    def program():
        y = x * 2
        return y + 1

    seen = [(kernel.lines, kernel.issued_by) for kernel in kernels_in(program)]
    assert seen == [(places_in(program, 2), None), (places_in(program, 3), None)]


def test_no_line_is_blamed_for_issuing_a_long_list(queue):
    x = start_on(queue)

    def program():
        for _ in range(500):
            x[1:] += x[1:] * 2
        queue.wait()

    kernels = kernels_in(program)
    assert {kernel.lines for kernel in kernels} == {places_in(program, 2)}
    assert (kernels[0].issued_by, kernels[-1].issued_by) == (None, *places_in(program, 3))
