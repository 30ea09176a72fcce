#include "bindings.hpp"

namespace hetra::python {
namespace {

template <class Enum>
void bind_enum(nb::module_& module, const char* name, const char* doc) {
  nb::enum_<Enum> bound(module, name, doc);
  for (const auto& entry : kNames<Enum>) bound.value(entry.name, entry.value);
}

}  // namespace

void bind_enums(nb::module_& module) {
  bind_enum<Backend>(module, "backend_type", "The back ends through which devices are driven.");
  bind_enum<DeviceType>(module, "device_type", "The types of device.");
  bind_enum<EventStatus>(module, "event_status_type", "How far an event's work has come.");
  bind_enum<CacheType>(module, "global_mem_cache_type", "How a device's memory is cached.");
  bind_enum<LocalMemType>(module, "local_mem_type", "What a device's local memory is made of.");
  bind_enum<PartitionProperty>(module, "partition_property", "The ways to split a device.");
  bind_enum<FpConfig>(module, "fp_config", "What floating-point arithmetic may offer.");
  bind_enum<MemoryOrder>(module, "memory_order", "The orders of atomic operations and fences.");
  bind_enum<MemoryScope>(module, "memory_scope", "The scopes of atomic operations and fences.");
}

}  // namespace hetra::python
