#pragma once

// OpenCL C on CUDA. docs/kernels.md lists the subset.

#include <string>
#include <string_view>
#include <vector>

namespace hetra::driver::cuda {

/// The text of opencl_c.cuh, which defines OpenCL's built-in functions, embedded by the build.
extern const std::string_view kOpenClPrelude;

// How the translation shows in a kernel's symbol and PTX.
inline constexpr std::string_view kTranslatedPrefix = "opencl::";
inline constexpr std::string_view kLocalParameterType = "opencl::local_parameter<";
inline constexpr std::string_view kRenamedSuffix = "_in_c";
inline constexpr std::string_view kRequiredGroupMark = "reqd_work_group_size";

/// CUDA C++ with the same lines as `source`, after the prelude.
std::string translate_opencl_c(std::string_view source);

/// NVRTC's options for those of an OpenCL compiler.
std::vector<std::string> options_for_cuda(const std::vector<std::string>& options);

}  // namespace hetra::driver::cuda
