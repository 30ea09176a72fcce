#pragma once

#include <cstddef>

// NVIDIA's opaque handles, under their own names so that they mix with NVIDIA's headers.
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace hetra::driver::cuda {

#define CUDA_CONSTANT(name, theirs, value) inline constexpr int name = value;
#include "driver/cuda/api.def"

struct Api {
  /// Opens and starts the driver.
  Api();

#define CUDA_FUNCTION(name, symbol, ...) int (*name)(__VA_ARGS__) = nullptr;
#include "driver/cuda/api.def"

  /// Throws unless `result` is success. `action` completes "CUDA could not ...".
  void check(int result, const char* action) const {
    if (result != kSuccess) [[unlikely]] {
      report(result, action);
    }
  }
  [[noreturn]] void report(int result, const char* action) const;
};

const Api& api();

}  // namespace hetra::driver::cuda
