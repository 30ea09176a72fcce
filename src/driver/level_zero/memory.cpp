#include "driver/level_zero/memory.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

#include "base/immortal.hpp"

namespace hetra::driver::level_zero {
namespace {

/// The allocations that the host can address. Level Zero tells only of a context's own.
struct Visible {
  struct Allocation {
    std::size_t bytes;
    ze_context_handle_t context;
    /// Null for host memory.
    const Device* device;
  };

  std::mutex mutex;
  /// From the highest address.
  std::map<std::uintptr_t, Allocation, std::greater<>> allocations;
};

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

ze_result_t request(ze_context_handle_t context, ze_device_handle_t device, UsmKind kind,
                    std::size_t bytes, void** memory) {
  const auto on_device = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  const auto on_host = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  if (kind == UsmKind::device) {
    return api().zeMemAllocDevice(context, &on_device, bytes, kAlignment, device, memory);
  }
  if (kind == UsmKind::shared) {
    return api().zeMemAllocShared(context, &on_device, &on_host, bytes, kAlignment, device, memory);
  }
  return api().zeMemAllocHost(context, &on_host, bytes, kAlignment, memory);
}

}  // namespace

void* allocate_usm(ze_context_handle_t context, const LevelZeroDevice& device, UsmKind kind,
                   std::size_t bytes) {
  void* memory = nullptr;
  const ze_result_t result = request(context, device.handle, kind, bytes, &memory);
  if (is_exhaustion(result)) return nullptr;
  check(result, "allocate memory", Errc::allocation);
  if (kind != UsmKind::device) {
    auto& [mutex, allocations] = immortal<Visible>();
    const std::scoped_lock lock(mutex);
    allocations[number_of(memory)] = {bytes, context, kind == UsmKind::shared ? &device : nullptr};
  }
  return memory;
}

void free_usm(ze_context_handle_t context, void* memory) noexcept {
  auto& [mutex, allocations] = immortal<Visible>();
  std::unique_lock lock(mutex);
  allocations.erase(number_of(memory));
  lock.unlock();
  api().zeMemFree(context, memory);
}

bool is_off_limits(const void* address, ze_context_handle_t context, const Device& device) {
  auto& [mutex, allocations] = immortal<Visible>();
  const std::scoped_lock lock(mutex);
  const auto below = allocations.lower_bound(number_of(address));
  if (below == allocations.end()) return false;
  const auto& [start, found] = *below;
  return number_of(address) - start < found.bytes &&
         (found.context != context || (found.device != nullptr && found.device != &device));
}

}  // namespace hetra::driver::level_zero
