// An entry is a line with a checksum of the rest, the key, a NUL, and the value. Holding the whole
// key makes a collision of file names a plain miss.

#include "runtime/kernels/disk_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

namespace hetra::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kDefaultMegabytes = 512;
constexpr std::int64_t kMaxMegabytes = std::int64_t{1} << 40;
/// The folder may be one that the user keeps other things in; only these files are ever removed.
constexpr std::string_view kPrefix = "hetra-kernel-";

fs::path default_folder() {
  if (const auto folder = path_setting("HETRA_CACHE_DIR")) return *folder;
  if (const auto base = path_setting("XDG_CACHE_HOME")) return *base / "hetra";
  if (const auto home = text_setting("HOME")) return fs::path(*home) / ".cache" / "hetra";
  return {};
}

/// An entry is code that will be run.
bool is_private(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Readers see the whole file or none of it.
void write_by_rename(const fs::path& path, std::string_view bytes) {
  std::string temporary = path.string() + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return;
  const bool whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (close(file) != 0 || !whole || rename(temporary.c_str(), path.c_str()) != 0) {
    unlink(temporary.c_str());
  }
}

}  // namespace

DiskCache& DiskCache::for_this_user() {
  static auto* const cache = new DiskCache(
      default_folder(),
      std::min(number_setting("HETRA_CACHE_SIZE_MB", 0).value_or(kDefaultMegabytes), kMaxMegabytes)
          << 20);
  return *cache;
}

fs::path DiskCache::path_of(std::string_view key) const {
  return folder_ / cat(kPrefix, stable_hash(key));
}

std::optional<std::string> DiskCache::get(std::string_view key) const {
  const fs::path path = path_of(key);
  if (!is_on() || !is_private(path)) return std::nullopt;
  const std::string entry = read_file(path).value_or("");
  const std::size_t line_end = entry.find('\n');
  if (line_end == std::string::npos) return std::nullopt;
  const std::string_view body = std::string_view(entry).substr(line_end + 1);
  if (entry.substr(0, line_end) != cat(stable_hash(body)) || !body.starts_with(cat(key, '\0'))) {
    return std::nullopt;
  }
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);  // Marks it as recently used.
  return std::string(body.substr(key.size() + 1));
}

void DiskCache::put(std::string_view key, std::string_view value) {
  if (!is_on()) return;
  std::error_code ignored;
  if (fs::create_directories(folder_, ignored)) {
    fs::permissions(folder_, fs::perms::owner_all, ignored);
  }
  const std::string body = cat(key, '\0', value);
  write_by_rename(path_of(key), cat(stable_hash(body), '\n', body));
  if (bytes_until_eviction_.fetch_sub(std::ssize(body)) < std::ssize(body)) {
    bytes_until_eviction_ = static_cast<std::int64_t>(limit_ / 16);
    evict();
  }
}

void DiskCache::evict() const {
  struct Entry {
    fs::path path;
    fs::file_time_type used;
    std::uintmax_t size;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    if (!file->path().filename().string().starts_with(kPrefix)) continue;
    std::error_code vanished;
    Entry entry{file->path(), file->last_write_time(vanished), file->file_size(vanished)};
    if (!vanished) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > limit_) fs::remove(entry.path, error);
  }
}

}  // namespace hetra::runtime
