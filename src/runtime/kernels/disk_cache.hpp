#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hetra::runtime {

/// Compiled kernels on disk, one file each, shared by any number of processes.
///
/// It is only ever a shortcut: whatever cannot be read or written is a miss, never an error.
class DiskCache {
 public:
  /// An empty `folder` or a `limit` of zero bytes turns the cache off.
  DiskCache(std::filesystem::path folder, std::uintmax_t limit)
      : folder_(std::move(folder)), limit_(limit) {}

  /// In `HETRA_CACHE_DIR` or the user's cache folder, bounded by `HETRA_CACHE_SIZE_MB`.
  static DiskCache& for_this_user();

  /// What was put under `key`, if the entry is whole and only this user could have written it.
  std::optional<std::string> get(std::string_view key) const;
  void put(std::string_view key, std::string_view value);

 private:
  bool is_on() const { return !folder_.empty() && limit_ != 0; }
  std::filesystem::path path_of(std::string_view key) const;
  /// Removes the entries that were used longest ago until the rest fit.
  void evict() const;

  std::filesystem::path folder_;
  std::uintmax_t limit_;
  /// Looking through the folder is slow, so it is done once per so many bytes written.
  std::atomic<std::int64_t> bytes_until_eviction_ = 0;
};

}  // namespace hetra::runtime
