#pragma once

// The instruction sets that the loops are compiled for, besides the compiler's baseline. Include
// this before any of Highway's headers.

#if defined(__x86_64__)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#elif defined(__aarch64__)
#define HWY_COMPILE_ONLY_STATIC  // NEON is the baseline.
#endif
