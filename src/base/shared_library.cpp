#include "base/shared_library.hpp"

#include <dlfcn.h>

#include <mutex>

#include "base/immortal.hpp"
#include "base/text.hpp"
#include "hetra/embedding.hpp"

namespace hetra {
namespace {

struct AddedFolders {
  std::mutex mutex;
  std::vector<std::string> folders;
};

std::vector<std::string> search_path(const std::vector<std::string>& last) {
  auto& added = immortal<AddedFolders>();
  const std::scoped_lock lock(added.mutex);
  std::vector<std::string> folders = added.folders;
  folders.emplace_back();
  folders.insert(folders.end(), last.begin(), last.end());
  return folders;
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
      path_ = folder.empty() ? name : cat(folder, "/", name);
      handle_ = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) return;
      const char* error = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread in glibc.
      if (reason.empty() && folder.empty() && error != nullptr) reason = error;
    }
  }
  fail(Errc::driver, reason, "; ", remedy);
}

void* SharedLibrary::symbol(const char* name, bool required) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr && required) {
    fail(Errc::driver, path_, " has no function ", name, "; install a newer version of it");
  }
  return address;
}

}  // namespace hetra
