"""Tests that a NumPy before 2.4 cannot be the reference for, by cause.

An entry is a test's name, and perhaps part of its parameters. hetra follows the newer releases.
"""

CAUSES = {
    "it crashes on comparing with a Python integer that the type cannot hold": [
        "test_python_scalars_are_weak equal",
        "test_python_scalars_are_weak greater",
        "test_python_scalars_are_weak less",
    ],
    "its from_dlpack gives read-only arrays": [
        "test_a_view_that_numpy_holds_stays_in_step dlpack",
        "test_a_write_from_outside_comes_between_its_neighbours dlpack",
        "test_dlpack_lends_it_both_ways",
        "test_memory_that_the_host_can_read_is_lent",
        "test_random_programs_match_numpy",
        "test_random_programs_match_numpy_with_every_loop_generated",
    ],
    "it lacks matvec": ["test_the_small_cells_of_the_census_are_right"],
    "its functions in C have no signatures": ["test_the_signatures_are_numpys"],
    "it takes arguments that newer releases refuse, or the reverse": [
        "test_errors_are_numpys np.reshape(x, 24, 'K')",
        "test_random_keys_read_and_write_as_in_numpy",
        "test_refusals_agree_with_numpy mode='round'",
        "test_refusals_agree_with_numpy x.flat[x > 0]",
        "test_refusals_agree_with_numpy x[[7], :0]",
        "test_views_and_copies_are_numpys np.reshape(x, (4, -1), 'F')",
        "test_views_and_copies_are_numpys np.reshape(x.T, 24, 'A')",
        "test_views_and_copies_are_numpys np.roll(m, m[0, 1], (0, 1))",
        "test_what_numpy_refuses_is_refused range=(1, 1 + 1e-15)",
    ],
    "newer releases changed the answer": [
        "test_a_statistic_agrees_with_numpy np.quantile(x, [0, 0.5, 0.51, 1], 2, weights=w",
        "test_calls_agree_with_numpy np.unique(v, equal_nan=False)",
        "test_calls_agree_with_numpy x.flat[()]",
        "test_complex_function_at_the_edges acosh",
        "test_cpp_prints_and_saves_what_numpy_does",
        "test_estimators_agree_with_numpy auto",
        "test_linalg_agrees_with_numpy np.linalg.cond(z, 1)",
        "test_the_result_is_numpys quantiles",
        "test_transform_agrees_with_numpy np.fft.rfftn(x, axes=(1, 1))",
    ],
}


def why_not(item):
    """Return the cause, if the test is one of these."""
    for cause, entries in CAUSES.items():
        for name, _, parameters in (entry.partition(" ") for entry in entries):
            if item.originalname == name and parameters in item.name.removeprefix(name):
                return cause
    return None
