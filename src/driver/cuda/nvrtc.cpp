#include "driver/cuda/nvrtc.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <memory>
#include <sstream>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "driver/cuda/opencl_c.hpp"
#include "driver/driver.hpp"

namespace hetra::driver::cuda {
namespace {

constexpr int kOldestMajor = 12;
constexpr const char* kNoContraction = "--fmad=false";
/// Where headers such as cuda_fp16.h are, from NVRTC's folder. The last two are CUDA 12's wheels.
constexpr std::array kHeaderFolders{"../include", "../include/cccl", "../../cuda_runtime/include",
                                    "../../cuda_cccl/include"};

void check(int result) {
  if (result != 0) fail(Errc::driver, "NVRTC failed with error ", result);
}

std::string fetch(_nvrtcProgram* program, int (*get_size)(_nvrtcProgram*, std::size_t*),
                  int (*get)(_nvrtcProgram*, char*)) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  if (size != 0) check(get(program, bytes.data()));
  return bytes;
}

/// The words of a command line, in which double quotes keep spaces. NVRTC wants "-D X" as one.
std::vector<std::string> split_options(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::vector<std::string> options;
  for (std::string word; words >> std::quoted(word);) {
    if (!options.empty() &&
        (options.back() == "-D" || options.back() == "-U" || options.back() == "-I")) {
      options.back() += word;
    } else {
      options.push_back(word);
    }
  }
  return options;
}

bool names_a_target(const std::string& option) {
  return option.starts_with("-arch") || option.starts_with("--gpu-architecture");
}

}  // namespace

std::vector<std::string> toolkit_folders() {
  std::vector<std::string> folders;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto root = path_setting(name)) folders.push_back(*root / "lib64");
  }
  folders.emplace_back("/usr/local/cuda/lib64");
  return folders;
}

int newest_release(int driver_major, int architecture) {
  // CUDA 13 dropped the GPUs before compute capability 7.5.
  return architecture < 75 ? std::min(driver_major, 12) : driver_major;
}

const char* install_command(int release) {
  return release <= 12 ? "pip install 'hetra[cuda12]'" : "pip install 'hetra[cuda]'";
}

Nvrtc::Nvrtc(int driver_major, int architecture) {
  const int newest = newest_release(driver_major, architecture);
  std::vector<std::string> names;
  for (int major = newest; major >= kOldestMajor; --major) {
    names.push_back(cat("libnvrtc.so.", major));
  }
  const SharedLibrary library(names, toolkit_folders(),
                              cat("computing on CUDA needs NVRTC: ", install_command(newest),
                                  ", or set HETRA_DEVICE=host to use the CPU"));
  if (!adopt(library, architecture)) {
    fail(Errc::driver, "NVRTC ", version_, " no longer supports this GPU (sm_", architecture,
         "); set HETRA_DEVICE=host to use the CPU");
  }
}

bool Nvrtc::adopt(const SharedLibrary& library, int architecture) {
#define NVRTC_FUNCTION(name, ...) library.require(#name, name);
#include "driver/cuda/api.def"
  version_ = cat(version() / 1000, ".", version() % 1000 / 10);
  SharedLibrary::preload({cat("libnvrtc-builtins.so.", version_)});

  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check(nvrtcGetSupportedArchs(known.data()));
  std::erase_if(known, [&](int candidate) { return candidate > architecture; });
  if (known.empty()) return false;

  const int target = std::ranges::max(known);
  target_option_ = cat("--gpu-architecture=", target == architecture ? "sm_" : "compute_", target);
  path_ = library.path();
  return true;
}

int Nvrtc::version() const {
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  return 1000 * major + 10 * minor;
}

std::string Nvrtc::identity() const {
  return cat("NVRTC ", version_, " ", target_option_, " ", kNoContraction);
}

std::string Nvrtc::compile(const std::string& source) const {
  std::vector<std::string> options{"--device-as-default-execution-space"};
  if (source.find(kAllowContraction) == std::string::npos) options.emplace_back(kNoContraction);
  return run(source, std::move(options), Errc::driver).binary();
}

Code Nvrtc::compile(const KernelSource& source, BundleState state) const {
  std::vector<std::string> options = split_options(source.options);
  const bool is_opencl = source.language == Language::opencl;
  if (is_opencl) options = options_for_cuda(options);
  if (state == BundleState::object) options.emplace_back("--relocatable-device-code=true");
  for (const char* headers : kHeaderFolders) {
    options.push_back(cat("-I", (std::filesystem::path(path_).parent_path() / headers).string()));
  }
  return run(is_opencl ? translate_opencl_c(source.code) : std::string(source.code),
             std::move(options), Errc::compilation);
}

Code Nvrtc::run(const std::string& source, std::vector<std::string> options, Errc failure) const {
  _nvrtcProgram* program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<_nvrtcProgram*, decltype(nvrtcDestroyProgram)> owner(&program,
                                                                             nvrtcDestroyProgram);
  if (std::ranges::none_of(options, names_a_target)) options.push_back(target_option_);
  std::vector<const char*> pointers;
  pointers.reserve(options.size());
  for (const std::string& option : options) pointers.push_back(option.c_str());
  if (nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data()) != 0) {
    fail(failure, "NVRTC could not compile the program:\n",
         trim(fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
  }
  return {fetch(program, nvrtcGetPTXSize, nvrtcGetPTX),
          fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)};
}

}  // namespace hetra::driver::cuda
