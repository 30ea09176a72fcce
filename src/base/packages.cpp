#include "base/packages.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "base/immortal.hpp"
#include "hetra/hooks.hpp"

namespace hetra {
namespace {

namespace fs = std::filesystem;

/// In the package, the library is hetra/lib/libhetra.so.
std::optional<fs::path> own_package_folder() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&own_package_folder), &library) == 0) return std::nullopt;
  std::error_code ignored;
  const fs::path package = fs::canonical(library.dli_fname, ignored).parent_path().parent_path();
  return package.filename() == "hetra" ? std::optional(package.parent_path()) : std::nullopt;
}

struct Packages {
  std::mutex mutex;
  std::vector<fs::path> added;
  const std::optional<fs::path> own = own_package_folder();
};

}  // namespace

void add_package_folder(std::string folder) {
  auto& packages = immortal<Packages>();
  const std::scoped_lock lock(packages.mutex);
  packages.added.emplace_back(std::move(folder));
}

std::vector<fs::path> package_folders() {
  auto& packages = immortal<Packages>();
  const std::scoped_lock lock(packages.mutex);
  std::vector<fs::path> folders = packages.added;
  if (packages.own && std::ranges::count(folders, *packages.own) == 0) {
    folders.push_back(*packages.own);
  }
  return folders;
}

}  // namespace hetra
