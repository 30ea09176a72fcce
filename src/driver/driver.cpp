// What back ends share, and what one that leaves out an optional function does.

#include "driver/driver.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hetra::driver {
namespace {

[[noreturn]] void lacks(const char* ability) {
  fail(Errc::driver, "this back end cannot ", ability);
}

}  // namespace

Device::Device(Platform& platform, Dialect dialect, DeviceInfo described, Capabilities capabilities)
    : platform(platform), dialect(dialect), capabilities(capabilities), info(std::move(described)) {
  info.backend = platform.info.backend;
  info.has_aspect_host = info.backend == Backend::host;
  info.has_aspect_cpu = info.device_type == DeviceType::cpu;
  info.has_aspect_gpu = info.device_type == DeviceType::gpu;
  info.has_aspect_accelerator = info.device_type == DeviceType::accelerator;
  info.has_aspect_custom = info.device_type == DeviceType::custom;
  info.partition_type_property = PartitionProperty::no_partition;
  info.partition_type_affinity_domain = AffinityDomain::not_applicable;
}

std::vector<std::unique_ptr<Device>> Device::partition(const Partition&) { lacks("split devices"); }

void Queue::call(const std::function<void()>&, Done) { lacks("call functions of the host"); }

std::string Context::export_memory(void*) { lacks("share memory between processes"); }
std::shared_ptr<void> Context::import_memory(std::string_view) {
  lacks("share memory between processes");
}

std::string Context::compiler_identity(Device&) { lacks("build kernels"); }
std::string Context::compile(Device&, const std::string&) { lacks("build kernels"); }
std::unique_ptr<Kernel> Context::load(Device&, const std::string&, const char*) {
  lacks("build kernels");
}
std::unique_ptr<Program> Context::build(const KernelSource&, std::span<Device* const>,
                                        BundleState) {
  lacks("build kernels");
}
std::unique_ptr<Program> Context::link(std::span<Program* const>, std::span<Device* const>,
                                       std::string_view) {
  lacks("link kernels");
}

Adopted<Queue> Context::adopt_queue(NativeHandle) { lacks("adopt a native queue"); }
Adopted<Event> Context::adopt_event(NativeHandle) { lacks("adopt a native event"); }
Adopted<Program> Context::adopt_program(NativeHandle) {
  lacks("adopt a native program; build a bundle from its source");
}

Extents choose_group(const Extents& global, std::size_t most, const Extents& limits) {
  // Enough work-items to fill a GPU's compute unit with a few groups.
  constexpr std::size_t kUsualGroup = 256;
  Extents group{};
  std::size_t room = std::min(kUsualGroup, most);
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    group[axis] = std::min({room, global[axis], limits[axis]});
    while (global[axis] % group[axis] != 0) --group[axis];
    room /= group[axis];
  }
  return group;
}

void Platform::check_process() const {
  if (is_usable()) return;
  fail(Errc::driver, "the ", info.backend, " driver was started before this process was forked, ",
       "and cannot be used here; start processes with the 'spawn' method, or use the host device");
}

void set_vector_widths(DeviceInfo& info, std::uint32_t bytes) {
  const auto lanes = [&](std::uint32_t size) { return std::max(bytes / size, 1U); };
  info.preferred_vector_width_char = info.native_vector_width_char = lanes(1);
  info.preferred_vector_width_short = info.native_vector_width_short = lanes(2);
  info.preferred_vector_width_int = info.native_vector_width_int = lanes(4);
  info.preferred_vector_width_long = info.native_vector_width_long = lanes(8);
  // float16 is computed in float32.
  info.preferred_vector_width_half = info.native_vector_width_half = lanes(4);
  info.preferred_vector_width_float = info.native_vector_width_float = lanes(4);
  info.preferred_vector_width_double = info.native_vector_width_double = lanes(8);
}

}  // namespace hetra::driver
