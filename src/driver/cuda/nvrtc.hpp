#pragma once

#include <string>
#include <vector>

#include "base/shared_library.hpp"
#include "hetra/detail/driver_values.hpp"
#include "hetra/error.hpp"

struct _nvrtcProgram;  // NOLINT(bugprone-reserved-identifier): NVIDIA's name.

namespace hetra::driver::cuda {

/// Where a CUDA toolkit may have its libraries.
std::vector<std::string> toolkit_folders();

/// The newest major version of CUDA's compiler and libraries that serves a driver and a GPU.
int newest_release(int driver_major, int architecture);
/// How to get them.
const char* install_command(int release);

struct Code {
  std::string ptx;
  /// Machine code; empty if the GPU is newer than the compiler, and the driver must finish the PTX.
  std::string cubin = {};

  const std::string& binary() const { return cubin.empty() ? ptx : cubin; }
};

/// NVIDIA's run-time compiler. It needs no GPU.
class Nvrtc {
 public:
  /// Opens the newest NVRTC whose code a driver of this major CUDA version can load, to compile
  /// for `architecture` (90 for compute capability 9.0).
  Nvrtc(int driver_major, int architecture);

  /// The compiler's version and options.
  std::string identity() const;
  const std::string& path() const { return path_; }
  /// In the form of the driver's: 13020 for 13.2.
  int version() const;

  /// A generated kernel's `binary`.
  std::string compile(const std::string& source) const;
  /// A user's CUDA C++ or OpenCL C.
  Code compile(const KernelSource& source, BundleState state) const;

 private:
  /// Returns whether this library can compile for `architecture`.
  bool adopt(const SharedLibrary& library, int architecture);
  Code run(const std::string& source, std::vector<std::string> options, Errc failure) const;

#define NVRTC_FUNCTION(name, ...) int (*name)(__VA_ARGS__) = nullptr;
#include "driver/cuda/api.def"

  std::string version_;
  std::string path_;
  std::string target_option_;
};

}  // namespace hetra::driver::cuda
