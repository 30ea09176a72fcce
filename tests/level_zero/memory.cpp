// USM. As on a GPU, the host faults if it touches device memory: its addresses lead nowhere, and
// commands translate them.

#include <sys/mman.h>

#include <bit>

#include "test_driver.hpp"

namespace ze_test {
namespace {

struct Allocation;

/// By address, from the highest.
auto& allocations() {
  static auto* const instance = new std::map<const std::byte*, Allocation*, std::greater<>>();
  return *instance;
}

struct Allocation : Object {
  ~Allocation() override {
    allocations().erase(address);
    if (address != bytes) munmap(address, size);
    clSVMFree(state().opencl, bytes);
  }

  /// Null for host memory.
  const Device* device = nullptr;
  std::byte* address = nullptr;
  std::byte* bytes = nullptr;
  std::size_t size = 0;
};

Allocation* allocation_at(const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  const auto below = allocations().lower_bound(byte);
  return below != allocations().end() && byte < below->first + below->second->size ? below->second
                                                                                   : nullptr;
}

ze_result_t allocate(ze_context_handle_t context, const Device* device, bool is_hidden,
                     std::size_t size, std::size_t alignment, void** address) {
  const auto lock = enter();
  require(size != 0 && (device == nullptr || size <= device->memory / 2),
          "a size is from one to maxMemAllocSize");
  require(alignment == 0 || std::has_single_bit(alignment), "an alignment is a power of two");
  std::size_t taken = size;
  for (const auto& [start, other] : allocations()) {
    if (other->device == device) taken += other->size;
  }
  if (device != nullptr && taken > device->memory) return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  void* bytes =
      clSVMAlloc(state().opencl, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, alignment);
  if (bytes == nullptr) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;

  void* unused = nullptr;
  auto& made = make<Allocation>(&object<Context>(context), &unused);
  *address = is_hidden ? mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : bytes;
  made.device = device;
  made.address = static_cast<std::byte*>(*address);
  made.bytes = static_cast<std::byte*>(bytes);
  made.size = size;
  allocations()[made.address] = &made;
  return kSuccess;
}

}  // namespace

void* Use::usm(const void* address, std::size_t bytes) const {
  Allocation* allocation = allocation_at(address);
  require(allocation != nullptr, "a device is given memory that it can reach");
  require(allocation->device == nullptr || allocation->device->serves(device),
          "memory is used on the device that it was allocated for");
  const std::size_t offset = static_cast<const std::byte*>(address) - allocation->address;
  require(bytes <= allocation->size - offset, "an access stays within its allocation");
  note(*allocation);
  return allocation->bytes + offset;
}

void* Use::memory(const void* address, std::size_t bytes) const {
  return allocation_at(address) != nullptr ? usm(address, bytes) : const_cast<void*>(address);
}

extern "C" ZE_DLLEXPORT ze_result_t zeGetMemProcAddrTable(ze_api_version_t,
                                                          ze_mem_dditable_t* table) {
  table->pfnAllocDevice = [](auto context, auto* on_device, auto size, auto alignment, auto device,
                             auto* address) {
    require_type(on_device, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    return allocate(context, &device_of(device), true, size, alignment, address);
  };
  table->pfnAllocShared = [](auto context, auto* on_device, auto* on_host, auto size,
                             auto alignment, auto device, auto* address) {
    require_type(on_device, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    require_type(on_host, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
    return allocate(context, &device_of(device), false, size, alignment, address);
  };
  table->pfnAllocHost = [](auto context, auto* on_host, auto size, auto alignment, auto* address) {
    require_type(on_host, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
    return allocate(context, nullptr, false, size, alignment, address);
  };
  table->pfnFree = [](auto context, void* address) {
    const auto lock = enter();
    const Allocation* allocation = allocation_at(address);
    require(allocation != nullptr && allocation->address == address &&
                allocation->context == &object<Context>(context),
            "what is freed is a whole allocation of the context");
    return destroy(*allocation);
  };
  return kSuccess;
}

}  // namespace ze_test
