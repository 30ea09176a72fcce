// Unified shared memory, and the commands on it.

#include <array>
#include <limits>
#include <map>
#include <mutex>

#include "boundary.hpp"
#include "hetra/ipc.hpp"

namespace {

/// The memory that C code owns, by the address that it was given.
class Allocations {
 public:
  DPCTLSyclUSMRef lend(Region region) {
    void* address = region.data();
    const std::scoped_lock lock(mutex_);
    regions_.emplace(address, std::move(region));
    return static_cast<DPCTLSyclUSMRef>(address);
  }

  void take_back(DPCTLSyclUSMRef address) {
    if (address == nullptr) return;
    // Declared first, since freeing waits, and must do so without the lock.
    decltype(regions_)::node_type freed;
    const std::scoped_lock lock(mutex_);
    freed = regions_.extract(address);
    if (freed.empty()) {
      throw Error(Errc::value, "this address was not allocated here, or is already freed");
    }
  }

 private:
  std::mutex mutex_;
  /// An IPC handle that is opened where it was made gives the same address again.
  std::multimap<const void*, Region> regions_;
};

/// Never destroyed: at exit the drivers may be gone.
Allocations& allocations() {
  static auto* const instance = new Allocations;
  return *instance;
}

DPCTLSyclUSMRef allocate(UsmKind kind, std::size_t alignment, std::size_t size,
                         DPCTLSyclQueueRef QRef) {
  if (size == 0) throw Error(Errc::value, "size is zero");
  return allocations().lend(Region::allocate(OBJECT(QRef), kind, size, alignment));
}

std::optional<Region> find_in(const void* pointer, const Context& context) {
  auto region = Region::find(pointer);
  return region && region->memory().queue().context() == context ? region : std::nullopt;
}

Region usm_at(const void* pointer, const Context& context) {
  if (auto region = find_in(pointer, context)) return *region;
  throw Error(Errc::value, "the pointer is not into USM memory of this context");
}

Region bytes_at(const void* pointer, std::size_t count, const char* name) {
  if (const auto region = Region::find(checked(pointer, name))) return region->first(count);
  return Memory::borrow_host(const_cast<void*>(pointer), count);
}

Event copy(DPCTLSyclQueueRef QRef, void* target, const void* source, std::size_t count,
           Dependencies dependencies = {}) {
  return OBJECT(QRef).copy(bytes_at(target, count, "Dest"), bytes_at(source, count, "Src"),
                           dependencies);
}

template <class T>
Event fill(DPCTLSyclQueueRef QRef, void* target, const T& value, std::size_t count,
           Dependencies dependencies = {}) {
  const Queue& queue = OBJECT(QRef);
  const std::size_t bytes =
      std::min(count, std::numeric_limits<std::size_t>::max() / sizeof value) * sizeof value;
  return queue.fill(usm_at(target, queue.context()).first(bytes),
                    std::as_bytes(std::span(&value, 1)), dependencies);
}

DPCTLSyclUSMType type_of(const std::optional<Region>& region) {
  if (!region) return DPCTL_USM_UNKNOWN;
  return static_cast<DPCTLSyclUSMType>(DPCTL_USM_DEVICE +
                                       static_cast<int>(region->memory().kind()));
}

int export_handle(const Region& region, char** DataOut, std::size_t* SizeOut) {
  checked(DataOut, "DataOut");
  const std::string handle = export_ipc_handle(region);
  *checked(SizeOut, "SizeOut") = handle.size();
  *DataOut = new_array<char>(handle);
  return 0;
}

}  // namespace

DPCTLSyclUSMRef DPCTLmalloc_device(size_t size, DPCTLSyclQueueRef QRef) {
  return GUARDED(allocate(UsmKind::device, 0, size, QRef));
}
DPCTLSyclUSMRef DPCTLmalloc_shared(size_t size, DPCTLSyclQueueRef QRef) {
  return GUARDED(allocate(UsmKind::shared, 0, size, QRef));
}
DPCTLSyclUSMRef DPCTLmalloc_host(size_t size, DPCTLSyclQueueRef QRef) {
  return GUARDED(allocate(UsmKind::host, 0, size, QRef));
}
DPCTLSyclUSMRef DPCTLaligned_alloc_device(size_t alignment, size_t size, DPCTLSyclQueueRef QRef) {
  return GUARDED(allocate(UsmKind::device, alignment, size, QRef));
}
DPCTLSyclUSMRef DPCTLaligned_alloc_shared(size_t alignment, size_t size, DPCTLSyclQueueRef QRef) {
  return GUARDED(allocate(UsmKind::shared, alignment, size, QRef));
}
DPCTLSyclUSMRef DPCTLaligned_alloc_host(size_t alignment, size_t size, DPCTLSyclQueueRef QRef) {
  return GUARDED(allocate(UsmKind::host, alignment, size, QRef));
}
void DPCTLfree_with_queue(DPCTLSyclUSMRef MRef, DPCTLSyclQueueRef QRef) {
  GUARDED(checked(QRef, "QRef"), allocations().take_back(MRef));
}
void DPCTLfree_with_context(DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef) {
  GUARDED(checked(CRef, "CRef"), allocations().take_back(MRef));
}

DPCTLSyclUSMType DPCTLUSM_GetPointerType(DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef) {
  return GUARDED(type_of(find_in(MRef, OBJECT(CRef))));
}
DPCTLSyclDeviceRef DPCTLUSM_GetPointerDevice(DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef) {
  return GUARDED(usm_at(MRef, OBJECT(CRef)).memory().device());
}

DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef QRef, void* Dest, const void* Src,
                                    size_t Count) {
  return GUARDED(copy(QRef, Dest, Src, Count));
}
DPCTLSyclEventRef DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef QRef, void* Dest, const void* Src,
                                              size_t Count, const DPCTLSyclEventRef* DepEvents,
                                              size_t NDepEvents) {
  return GUARDED(copy(QRef, Dest, Src, Count, objects_of(DepEvents, NDepEvents, "DepEvents")));
}
DPCTLSyclEventRef DPCTLQueue_CopyData(DPCTLSyclQueueRef QRef, void* Dest, const void* Src,
                                      size_t Count) {
  return GUARDED(copy(QRef, Dest, Src, Count));
}
DPCTLSyclEventRef DPCTLQueue_CopyDataWithEvents(DPCTLSyclQueueRef QRef, void* Dest, const void* Src,
                                                size_t Count, const DPCTLSyclEventRef* DepEvents,
                                                size_t NDepEvents) {
  return GUARDED(copy(QRef, Dest, Src, Count, objects_of(DepEvents, NDepEvents, "DepEvents")));
}

DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef QRef, void* USMRef, uint8_t Value,
                                    size_t Count) {
  return GUARDED(fill(QRef, USMRef, Value, Count));
}
DPCTLSyclEventRef DPCTLQueue_MemsetWithEvents(DPCTLSyclQueueRef QRef, void* USMRef, uint8_t Value,
                                              size_t Count, const DPCTLSyclEventRef* DepEvents,
                                              size_t NDepEvents) {
  return GUARDED(fill(QRef, USMRef, Value, Count, objects_of(DepEvents, NDepEvents, "DepEvents")));
}
DPCTLSyclEventRef DPCTLQueue_Fill8(DPCTLSyclQueueRef QRef, void* USMRef, uint8_t Value,
                                   size_t Count) {
  return GUARDED(fill(QRef, USMRef, Value, Count));
}
DPCTLSyclEventRef DPCTLQueue_Fill16(DPCTLSyclQueueRef QRef, void* USMRef, uint16_t Value,
                                    size_t Count) {
  return GUARDED(fill(QRef, USMRef, Value, Count));
}
DPCTLSyclEventRef DPCTLQueue_Fill32(DPCTLSyclQueueRef QRef, void* USMRef, uint32_t Value,
                                    size_t Count) {
  return GUARDED(fill(QRef, USMRef, Value, Count));
}
DPCTLSyclEventRef DPCTLQueue_Fill64(DPCTLSyclQueueRef QRef, void* USMRef, uint64_t Value,
                                    size_t Count) {
  return GUARDED(fill(QRef, USMRef, Value, Count));
}
DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef QRef, void* USMRef, const uint64_t* Value,
                                     size_t Count) {
  return GUARDED(fill(QRef, USMRef, std::array{*checked(Value, "Value"), Value[1]}, Count));
}

DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef QRef, const void* Ptr, size_t Count) {
  return GUARDED(OBJECT(QRef).prefetch(usm_at(Ptr, OBJECT(QRef).context()).first(Count)));
}
DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef QRef, const void* Ptr, size_t Count, int) {
  return GUARDED(usm_at(Ptr, OBJECT(QRef).context()).first(Count), OBJECT(QRef).submit_barrier());
}

bool DPCTLIPCMem_Available() { return GUARDED(true); }
int DPCTLIPCMem_GetHandle(DPCTLSyclUSMRef Ptr, DPCTLSyclContextRef CRef, char** DataOut,
                          size_t* SizeOut) {
  return GUARDED(export_handle(usm_at(Ptr, OBJECT(CRef)), DataOut, SizeOut)).or_else(1);
}
void DPCTLIPCMem_FreeHandleData(char* Data) { delete[] Data; }
DPCTLSyclUSMRef DPCTLIPCMem_OpenHandle(const char* HandleData, size_t HandleDataSize,
                                       DPCTLSyclContextRef CRef, DPCTLSyclDeviceRef DRef) {
  return GUARDED(
      allocations().lend(open_ipc_handle(Queue::cached(OBJECT(CRef), OBJECT(DRef)),
                                         {checked(HandleData, "HandleData"), HandleDataSize})));
}
void DPCTLIPCMem_CloseHandle(DPCTLSyclUSMRef MappedPtr, DPCTLSyclContextRef CRef) {
  GUARDED(checked(CRef, "CRef"), allocations().take_back(MappedPtr));
}
