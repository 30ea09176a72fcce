#include "driver/cuda/nvrtc.hpp"

#include <algorithm>
#include <memory>

#include "base/settings.hpp"
#include "base/text.hpp"

namespace hetra::driver::cuda {
namespace {

constexpr int kOldestMajor = 12;

std::vector<std::string> toolkit_folders() {
  std::vector<std::string> folders;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto root = text_setting(name)) folders.push_back(*root + "/lib64");
  }
  folders.emplace_back("/usr/local/cuda/lib64");
  return folders;
}

void check(int result) {
  if (result != 0) fail(Errc::driver, "NVRTC failed with error ", result);
}

std::string fetch(_nvrtcProgram* program, int (*get_size)(_nvrtcProgram*, std::size_t*),
                  int (*get)(_nvrtcProgram*, char*)) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(get(program, bytes.data()));
  return bytes;
}

}  // namespace

Nvrtc::Nvrtc(int driver_major, int architecture) {
  // CUDA 13 dropped the GPUs before compute capability 7.5.
  const int newest = architecture < 75 ? std::min(driver_major, 12) : driver_major;
  std::vector<std::string> names;
  for (int major = newest; major >= kOldestMajor; --major) {
    names.push_back(cat("libnvrtc.so.", major));
  }
  if (names.empty()) {
    fail(Errc::driver, "this NVIDIA driver is for CUDA ", driver_major, "; update it to one for ",
         kOldestMajor, " or later");
  }
  const SharedLibrary library(names, toolkit_folders(),
                              cat("computing on CUDA needs NVRTC: pip install '",
                                  newest == 12 ? "nvidia-cuda-nvrtc-cu12" : "hetra[cuda]",
                                  "', or set HETRA_DEVICE=host to use the CPU"));
  if (!adopt(library, architecture)) {
    fail(Errc::driver, "NVRTC ", version_, " no longer supports this GPU (sm_", architecture,
         "); set HETRA_DEVICE=host to use the CPU");
  }
}

bool Nvrtc::adopt(const SharedLibrary& library, int architecture) {
#define NVRTC_FUNCTION(name, ...) library.require(#name, name);
#include "driver/cuda/api.def"
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  version_ = cat(major, ".", minor);

  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check(nvrtcGetSupportedArchs(known.data()));
  std::erase_if(known, [&](int candidate) { return candidate > architecture; });
  if (known.empty()) return false;

  const int target = std::ranges::max(known);
  gives_ptx_ = target != architecture;
  options_ = {cat("--gpu-architecture=", gives_ptx_ ? "compute_" : "sm_", target), "--fmad=false"};
  return true;
}

std::string Nvrtc::identity() const { return cat("NVRTC ", version_, " ", join(options_, " ")); }

std::string Nvrtc::compile(const std::string& source) const {
  _nvrtcProgram* program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<_nvrtcProgram*, decltype(nvrtcDestroyProgram)> owner(&program,
                                                                             nvrtcDestroyProgram);
  std::vector<const char*> options;
  options.reserve(options_.size());
  for (const std::string& option : options_) options.push_back(option.c_str());
  if (nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) != 0) {
    fail(Errc::driver, "NVRTC could not compile a kernel:\n",
         trim(fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
  }
  return gives_ptx_ ? fetch(program, nvrtcGetPTXSize, nvrtcGetPTX)
                    : fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

}  // namespace hetra::driver::cuda
