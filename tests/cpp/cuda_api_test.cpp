// Checks hetra's own declarations of CUDA and NVRTC against NVIDIA's headers.

#include <gtest/gtest.h>

#if __has_include(<nvrtc.h>)
#include <cuda.h>
#include <nvrtc.h>

#include <type_traits>

// The newer symbol of this one is not in the drivers before CUDA 12.8.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
extern "C" decltype(cuEventElapsedTime_v2) cuEventElapsedTime;
#endif

namespace {

/// A type with its enumerations replaced by `int`, as hetra declares them.
template <class T>
struct Plain : std::conditional<std::is_enum_v<T>, int, T> {};
template <class T>
struct Plain<T*> : std::conditional<std::is_enum_v<T>, int*, T*> {};
template <class Result, class... Parameters>
struct Plain<Result(Parameters...)>
    : std::type_identity<typename Plain<Result>::type(typename Plain<Parameters>::type...)> {};

// cuda.h makes a name a macro for its current symbol, which has been expanded by the time it gets
// here.
#define TEXT_OF(name) #name

TEST(CudaApi, MatchesTheHeaders) {
#define NVRTC_FUNCTION(name, ...) \
  EXPECT_TRUE((std::is_same_v<Plain<decltype(name)>::type, int(__VA_ARGS__)>)) << #name;
#define CUDA_FUNCTION(name, symbol, ...) \
  NVRTC_FUNCTION(name, __VA_ARGS__)      \
  EXPECT_STREQ(TEXT_OF(name), #symbol);
#define CUDA_CONSTANT(name, theirs, value) EXPECT_EQ(static_cast<int>(theirs), value) << #theirs;
#include "driver/cuda/api.def"
}

}  // namespace
#else
TEST(CudaApi, MatchesTheHeaders) { GTEST_SKIP() << "no CUDA toolkit is installed"; }
#endif
