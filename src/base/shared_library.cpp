#include "base/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>
#include <array>

#include <mutex>

#include "base/immortal.hpp"
#include "base/packages.hpp"
#include "base/text.hpp"
#include "hetra/hooks.hpp"

namespace hetra {
namespace {

/// Where the wheels of OpenBLAS, of CUDA 13 and of CUDA 12 put their libraries.
constexpr std::array kWheelFolders{
    "scipy_openblas32/lib", "nvidia/cu13/lib",     "nvidia/cuda_nvrtc/lib", "nvidia/nvjitlink/lib",
    "nvidia/cublas/lib",    "nvidia/cusolver/lib", "nvidia/cufft/lib"};

struct AddedFolders {
  std::mutex mutex;
  std::vector<std::string> folders;
};

std::vector<std::string> search_path(const std::vector<std::string>& last) {
  std::vector<std::string> folders;
  for (const std::filesystem::path& packages : package_folders()) {
    for (const char* wheel : kWheelFolders) {
      if (access((packages / wheel).c_str(), F_OK) == 0) folders.push_back(packages / wheel);
    }
  }
  auto& added = immortal<AddedFolders>();
  const std::scoped_lock lock(added.mutex);
  folders.insert(folders.end(), added.folders.begin(), added.folders.end());
  folders.emplace_back();
  folders.insert(folders.end(), last.begin(), last.end());
  return folders;
}

std::string path_in(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : cat(folder, "/", name);
}

}  // namespace

void add_library_folder(std::string folder) {
  auto& added = immortal<AddedFolders>();
  const std::scoped_lock lock(added.mutex);
  added.folders.push_back(std::move(folder));
}

SharedLibrary::SharedLibrary(const std::vector<std::string>& names,
                             const std::vector<std::string>& folders, const std::string& remedy) {
  std::string reason;
  for (const std::string& name : names) {
    for (const std::string& folder : search_path(folders)) {
      const std::string path = path_in(folder, name);
      handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) return;
      const char* error = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread in glibc.
      // Why a file that is there fails says more than that another is missing.
      const bool is_there = !folder.empty() && access(path.c_str(), F_OK) == 0;
      if (error != nullptr && (is_there || (folder.empty() && reason.empty()))) reason = error;
    }
  }
  if (reason.find("CXXABI_") != std::string::npos || reason.find("GLIBCXX_") != std::string::npos) {
    fail(Errc::driver, reason, "; an older libstdc++ was loaded first, so put the folder of the ",
         "library's own libstdc++.so.6 on LD_LIBRARY_PATH");
  }
  fail(Errc::driver, reason, "; ", remedy);
}

void SharedLibrary::preload(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    for (const std::string& folder : search_path({})) {
      if (dlopen(path_in(folder, name).c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr) return;
    }
  }
}

std::string SharedLibrary::path() const {
  const link_map* entry = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&entry)) == 0 ? entry->l_name : "";
}

void* SharedLibrary::symbol(const char* name, bool required) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr && required) {
    fail(Errc::driver, path(), " has no function ", name, "; install a newer version of it");
  }
  return address;
}

}  // namespace hetra
