"""SPIR-V modules and their specialization constants."""

import functools

import numpy as np
import pytest

import hetra
import hetra.tensor as ht
from hetra import program
from support import TEST_DATA

pytestmark = pytest.mark.every_device

SPIRV = (TEST_DATA / "affine.spv").read_bytes()


def test_spirv_declares_its_constants():
    assert program.utils.parse_spirv_specializations(SPIRV) == (
        (3, "u4", "unnamed_spec_const_3", 4, 10),
        (7, "f4", "scale", 4, 2.5),
    )


def test_damaged_spirv_is_parsed_or_refused():
    rng = np.random.default_rng(0)
    for length in range(64, len(SPIRV)):
        with pytest.raises(ValueError, match="not a SPIR-V module"):
            program.utils.parse_spirv_specializations(SPIRV[:length])
    outcomes = set()
    for _ in range(3000):
        damaged = np.frombuffer(SPIRV, "u1").copy()
        damaged[rng.integers(len(SPIRV), size=3)] = rng.integers(256, size=3)
        try:
            outcomes.add(len(program.utils.parse_spirv_specializations(damaged)))
        except ValueError:
            outcomes.add(None)
    assert {None, 2} <= outcomes


def test_spirv_with_specializations(queue):
    if not queue.sycl_device.can_compile("spirv"):
        pytest.skip("the device takes no SPIR-V")

    def result_with(bundle):
        x = ht.ones(2, dtype="f4", sycl_queue=queue)
        kernel = bundle.get_sycl_kernel("affine")
        with pytest.raises(hetra.SyclKernelSubmitError, match=r"1 \(count\).* an integer of 4"):
            queue.submit(kernel, [x, np.float32(1)], [2])
        queue.submit(kernel, [x, np.uint32(100)], [2])
        return float(x[1])

    constant = program.SpecializationConstant
    make = functools.partial(program.create_program_from_spirv, queue, SPIRV)
    assert result_with(make()) == 112.5
    assert result_with(program.link([program.compile_source(queue.sycl_context, SPIRV)])) == 112.5
    assert (
        result_with(make(specializations=[constant(7, "f4", 4), constant(3, np.int32(1))])) == 105
    )
    for wrong, message in [
        (constant(5, "i4", 0), "no specialization"),
        (constant(7, 4.0), "8 were"),
    ]:
        with pytest.raises(program.SyclProgramCompilationError, match=message):
            make(specializations=[wrong])
    with pytest.raises(program.SyclProgramCompilationError, match="not a SPIR-V module"):
        program.create_program_from_spirv(queue, SPIRV[:-8])
