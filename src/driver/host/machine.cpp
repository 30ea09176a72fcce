#include "driver/host/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/files.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

namespace hetra::driver::host {
namespace {

std::string file_text(const std::string& path) {
  return std::string(trim(read_file(path).value_or("")));
}

/// The container's CPU quota in cores, from cgroup v2 or v1.
std::optional<std::int64_t> quota_in_cores() {
  std::string text = file_text("/sys/fs/cgroup/cpu.max");
  if (text.empty()) {
    text = cat(file_text("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"), ' ',
               file_text("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  }
  const auto words = split(text, ' ');
  if (words.size() != 2) return std::nullopt;
  const std::int64_t quota = parse_integer(words[0]).value_or(0);
  const std::int64_t period = parse_integer(words[1]).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return ceil_div(quota, period);
}

std::string field_of(std::string_view cpuinfo, std::string_view name, std::string_view otherwise) {
  for (const std::string_view line : split(cpuinfo, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos && trim(line.substr(0, colon)) == name) {
      return std::string(trim(line.substr(colon + 1)));
    }
  }
  return std::string(otherwise);
}

/// The sizes of the first core's caches, from its level-1 data cache outwards.
std::vector<std::uint64_t> cache_sizes() {
  std::vector<std::uint64_t> sizes;
  for (int index = 0;; ++index) {
    std::string size = file_text(cat("/sys/devices/system/cpu/cpu0/cache/index", index, "/size"));
    if (!size.ends_with('K')) break;
    size.pop_back();
    sizes.push_back(parse_integer(size).value_or(0) * 1024);
  }
  if (sizes.empty()) {
    for (const int name : {_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL3_CACHE_SIZE}) {
      sizes.push_back(std::max(sysconf(name), 0L));
    }
  }
  return sizes;
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t set;
  const std::int64_t cores = sched_getaffinity(0, sizeof set, &set) == 0
                                 ? static_cast<unsigned>(CPU_COUNT(&set))
                                 : std::thread::hardware_concurrency();
  return std::max<std::int64_t>(std::min(cores, quota_in_cores().value_or(cores)), 1);
}

DeviceInfo describe_machine() {
  const std::string cpuinfo = file_text("/proc/cpuinfo");
  const auto caches = cache_sizes();
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return {
      .backend = Backend::host,
      .device_type = DeviceType::cpu,
      .name = field_of(cpuinfo, "model name", "Host CPU"),
      .vendor = field_of(cpuinfo, "vendor_id", "Unknown"),
      .driver_version = HETRA_VERSION,
      .max_compute_units = usable_cores(),
      .max_work_group_size = 1,
      .global_mem_size = memory,
      .global_mem_cache_size = caches.back(),
      .local_mem_size = caches.front(),
      .max_mem_alloc_size = memory,
      .has_aspect_fp16 = true,
      .has_aspect_fp64 = true,
      .has_aspect_usm_device_allocations = true,
      .has_aspect_usm_shared_allocations = true,
      .has_aspect_usm_host_allocations = true,
  };
}

}  // namespace hetra::driver::host
