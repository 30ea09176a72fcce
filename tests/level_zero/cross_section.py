"""A pytest plugin that keeps, of all tests, those to run on Level Zero's test driver.

ocloc takes a third of a second for each kernel, which is too long for all of them.
"""

# Whole files, and single tests.
CHOSEN = {
    "test_building.py",
    "test_cuda_source.py",
    "test_devices.py",
    "test_dlpack.py",
    "test_level_zero.py",
    "test_memory.py",
    "test_opencl_c.py",
    "test_placement.py",
    "test_queues.py",
    "test_spirv.py",
    "test_submitting.py",
    "test_creation.py::test_filled_arrays",
    "test_elementwise.py::test_astype_matches_numpy",
    "test_elementwise.py::test_where_matches_numpy",
    "test_fft_passes.py::test_a_nan_stays_in_its_row",
    "test_indexing.py::test_assignment_matches_numpy",
    "test_linalg.py::test_matmul_matches_numpy",
    "test_matrix_stacks.py::test_teams_share_a_matrix",
    "test_numerics.py::test_float16_conversions_are_exact",
    "test_numerics.py::test_integers_never_trap",
    "test_numerics.py::test_zeros_keep_their_signs_and_subnormals_survive",
    "test_process.py::test_exit_with_work_in_flight_is_clean",
    "test_process.py::test_kernels_are_kept_on_disk_and_damage_is_mended",
    "test_process.py::test_threads_share_queues_and_arrays",
    "test_reductions.py::test_floating_product_matches_numpy",
    "test_reductions.py::test_result_repeats_bit_for_bit",
    "test_scans.py::test_scan_into_its_own_input",
    "test_selection.py::test_inputs_may_be_dropped_while_take_runs",
    "test_sorting.py::test_nan_sorts_last",
    "test_sorting.py::test_sort_matches_numpy",
    "test_tracing.py::test_captured_arrays_and_scalars_are_read_afresh",
}


def is_chosen(item):
    file, test = item.path.name, f"{item.path.name}::{item.originalname}"
    return "level_zero" in item.nodeid and bool({file, test} & CHOSEN)


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_chosen(item)])
    items[:] = filter(is_chosen, items)
