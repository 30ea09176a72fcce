#pragma once

#include <string>
#include <vector>

#include "base/shared_library.hpp"

struct _nvrtcProgram;  // NOLINT(bugprone-reserved-identifier): NVIDIA's name.

namespace hetra::driver::cuda {

/// NVIDIA's run-time compiler. It needs no GPU.
class Nvrtc {
 public:
  /// Opens the newest NVRTC whose code a driver of this major CUDA version can load, to compile
  /// for `architecture` (90 for compute capability 9.0).
  Nvrtc(int driver_major, int architecture);

  /// The compiler's version and options.
  std::string identity() const;
  /// Machine code, or PTX for the driver to finish if the GPU is newer than the compiler.
  std::string compile(const std::string& source) const;

 private:
  /// Returns whether this library can compile for `architecture`.
  bool adopt(const SharedLibrary& library, int architecture);

#define NVRTC_FUNCTION(name, ...) int (*name)(__VA_ARGS__) = nullptr;
#include "driver/cuda/api.def"

  std::string version_;
  std::vector<std::string> options_;
  bool gives_ptx_ = false;
};

}  // namespace hetra::driver::cuda
