// Settings for all the C++ tests.

#include <cstdlib>

namespace {

// Without a GPU, nothing else runs the generated kernels.
// NOLINTNEXTLINE(concurrency-mt-unsafe): this runs before main.
[[maybe_unused]] const int kCpusRunKernels = setenv("HETRA_CPU_KERNELS", "1", 0);

}  // namespace
