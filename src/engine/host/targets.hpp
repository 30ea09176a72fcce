#pragma once

// The instruction sets that the loops are compiled for, besides the compiler's baseline. Include
// this before any of Highway's headers.

#if defined(__x86_64__)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#elif defined(__aarch64__)
// NEON is the baseline. The loops keep vectors in arrays, where SVE's cannot be, so -mcpu=native
// must not choose that.
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
// Highway 1.0 would still give its functions an attribute for the cryptographic extension, and GCC
// cannot inline those in an implicit constructor.
#include <hwy/detect_targets.h>
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#endif
