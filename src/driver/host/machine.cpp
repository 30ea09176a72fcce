#include "driver/host/machine.hpp"

#include <hwy/targets.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <numeric>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/files.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"

namespace hetra::driver::host {
namespace {

std::string file_text(const std::string& path) {
  return std::string(trim(read_file(path).value_or("")));
}

std::string folder_of(int core) { return cat("/sys/devices/system/cpu/cpu", core); }

std::string cache_fact(int core, int index, const char* name) {
  return file_text(cat(folder_of(core), "/cache/index", index, "/", name));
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

/// The machine's, or the container's limit from cgroup v2 or v1 if that is less.
std::int64_t usable_memory() {
  std::int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* name : {"memory.max", "memory/memory.limit_in_bytes"}) {
    const std::int64_t limit = parse_integer(file_text(cat("/sys/fs/cgroup/", name))).value_or(0);
    if (limit > 0) bytes = std::min(bytes, limit);
  }
  return bytes;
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
    std::string size = cache_fact(0, index, "size");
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

/// Text that is the same for the cores of one domain; empty if the system does not tell.
std::string domain_key(int core, AffinityDomain domain) {
  if (domain == AffinityDomain::numa) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_of(core), ignored)) {
      if (entry.path().filename().string().starts_with("node")) return entry.path().filename();
    }
    return {};
  }
  const int wanted = 1 + static_cast<int>(AffinityDomain::l1_cache) - static_cast<int>(domain);
  for (int index = 0;; ++index) {
    const auto level = parse_integer(cache_fact(core, index, "level"));
    if (!level) return {};
    if (*level == wanted) return cache_fact(core, index, "shared_cpu_list");
  }
}

std::uint32_t clock_in_mhz(std::string_view cpuinfo) {
  if (const auto khz = parse_integer(file_text(folder_of(0) + "/cpufreq/cpuinfo_max_freq"))) {
    return *khz / 1000;
  }
  const std::string current = field_of(cpuinfo, "cpu MHz", "");
  return parse_integer(current.substr(0, current.find('.'))).value_or(0);
}

std::uint32_t pci_id_of(std::string_view vendor) {
  if (vendor == "GenuineIntel") return 0x8086;
  return vendor == "AuthenticAMD" ? 0x1022 : 0;
}

std::uint32_t vector_bytes() {
  const std::int64_t targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) return 64;
  return (targets & HWY_AVX2) != 0 ? 32 : 16;
}

std::size_t clock_resolution() {
  timespec step{};
  clock_getres(CLOCK_MONOTONIC, &step);
  return step.tv_sec * 1'000'000'000 + step.tv_nsec;
}

/// What a plain loop has in place of a kernel's limits: one work-item, and the stack for arguments.
void describe_loops(DeviceInfo& info) {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  info.max_parameter_size = std::min<std::uint64_t>(stack.rlim_cur, info.global_mem_size);
  info.max_work_item_dims = 3;
  info.max_work_item_sizes = {1, 1, 1};
  info.max_work_group_size = info.max_num_sub_groups = 1;
  info.sub_group_sizes = {1};
  set_vector_widths(info, vector_bytes());

  using enum FpConfig;
  info.half_fp_config = info.double_fp_config = {denorm, inf_nan, round_to_nearest};
  info.single_fp_config = {denorm, inf_nan, round_to_nearest, correctly_rounded_divide_sqrt};
  info.atomic_memory_order_capabilities = info.atomic_fence_order_capabilities =
      values_of<MemoryOrder>();
  info.atomic_memory_scope_capabilities = info.atomic_fence_scope_capabilities =
      values_of<MemoryScope>();
  info.has_aspect_fp16 = info.has_aspect_fp64 = info.has_aspect_atomic64 = true;
  info.has_aspect_queue_profiling = info.has_aspect_host_debuggable = true;
}

void describe_memory(DeviceInfo& info) {
  const auto caches = cache_sizes();
  info.global_mem_size = info.max_mem_alloc_size = usable_memory();
  info.address_bits = 8 * sizeof(void*);
  info.mem_base_addr_align = 8 * kAlignment;
  info.error_correction_support = read_file("/sys/devices/system/edac/mc/mc0/size_mb").has_value();
  info.global_mem_cache_type = CacheType::read_write;
  info.global_mem_cache_size = caches.back();
  info.global_mem_cache_line_size = parse_integer(cache_fact(0, 0, "coherency_line_size"))
                                        .value_or(sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
  info.local_mem_type = LocalMemType::global_mem;
  info.local_mem_size = caches.front();
  info.has_aspect_usm_device_allocations = info.has_aspect_usm_system_allocations = true;
  info.has_aspect_usm_shared_allocations = info.has_aspect_usm_atomic_shared_allocations = true;
  info.has_aspect_usm_host_allocations = info.has_aspect_usm_atomic_host_allocations = true;
}

}  // namespace

Cores usable_cores() {
  Cores cores;
  if (cpu_set_t set; sched_getaffinity(0, sizeof set, &set) == 0) {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) cores.push_back(core);
    }
  } else {
    cores.resize(std::clamp<unsigned>(std::thread::hardware_concurrency(), 1, CPU_SETSIZE));
    std::iota(cores.begin(), cores.end(), 0);
  }
  cores.resize(std::min(std::ssize(cores), quota_in_cores().value_or(std::ssize(cores))));
  return cores;
}

std::vector<Cores> group_by(const Cores& cores, AffinityDomain domain) {
  std::vector<std::string> keys;
  std::vector<Cores> groups;
  for (const int core : cores) {
    const std::string key = domain_key(core, domain);
    if (key.empty()) return {cores};
    const std::size_t group = std::ranges::find(keys, key) - keys.begin();
    if (group == keys.size()) {
      keys.push_back(key);
      groups.emplace_back();
    }
    groups[group].push_back(core);
  }
  return groups;
}

DeviceInfo describe_machine() {
  const std::string cpuinfo = file_text("/proc/cpuinfo");
  utsname system{};
  uname(&system);
  DeviceInfo info;
  info.device_type = DeviceType::cpu;
  info.name = field_of(cpuinfo, "model name", "Host CPU");
  info.vendor = field_of(cpuinfo, "vendor_id", "Unknown");
  info.vendor_id = pci_id_of(info.vendor);
  info.version = system.machine;
  info.backend_version = info.driver_version = HETRA_VERSION;
  info.is_available = true;
  info.max_clock_frequency = clock_in_mhz(cpuinfo);
  info.profiling_timer_resolution = clock_resolution();
  describe_memory(info);
  describe_loops(info);
  return info;
}

}  // namespace hetra::driver::host
