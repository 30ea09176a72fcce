#pragma once

// What a back end implements. Nothing here knows of arrays.
//
// Every function may be called from any thread, and reports failure by throwing an Error.
// Destructors never throw. The runtime keeps a context alive longer than anything made from it,
// and platforms and devices for ever. It checks requests against the device's descriptors first.
// A function that is not pure is optional: the default refuses, or ignores a hint.

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/lazy.hpp"
#include "driver/program.hpp"
#include "driver/resource.hpp"
#include "hetra/detail/driver_values.hpp"
#include "hetra/device_info.hpp"
#include "hetra/enums.hpp"
#include "hetra/error.hpp"

namespace hetra::driver {

class Platform;

/// The language of a device's generated kernels. The host has none: its loops are precompiled.
enum class Dialect : std::uint8_t { none, cuda, opencl };

/// A generated source that has this line may round a product and a sum once, in either dialect.
inline constexpr const char* kAllowContraction = "#pragma OPENCL FP_CONTRACT ON\n";

/// Whose libraries of linear algebra and transforms take a device's memory and queues.
enum class Libraries : std::uint8_t { none, nvidia };

/// What the layers above ask of a device, in place of asking for its back end.
struct Capabilities {
  /// Whether its memory is the process's own, and its commands run on the calling thread.
  bool is_in_process = false;
  /// Whether a work-group may wait for one that started before it.
  bool has_forward_progress = false;
  /// How many work-groups can run as a cluster, which has a barrier of its own.
  std::int64_t cluster_size = 1;
  Libraries libraries = Libraries::none;
};

struct Partition {
  PartitionProperty property;
  /// The compute units of each part, unless the property is `partition_by_affinity_domain`.
  std::vector<std::size_t> counts = {};
  AffinityDomain domain = AffinityDomain::not_applicable;

  friend auto operator<=>(const Partition&, const Partition&) = default;
};

class Device : public Resource {
 public:
  /// Sets the aspects that follow from the back end and the type.
  Device(Platform& platform, Dialect dialect, DeviceInfo info, Capabilities capabilities = {});

  /// The device lists the property and the domain, which is never `next_partitionable`.
  virtual std::vector<std::unique_ptr<Device>> partition(const Partition& request);

  /// `peer` is another device of the same back end.
  virtual bool can_access(Device& peer, PeerAccess access) { return false; }
  /// Only called for a peer that the device can access. Doing it twice is no error.
  virtual void set_peer_access(Device& peer, bool enabled) {}

  /// The kind of memory at an address, if any library allocated it for this device.
  virtual std::optional<UsmKind> kind_at(const void* address) { return std::nullopt; }

  Platform& platform;
  const Dialect dialect;
  const Capabilities capabilities;
  DeviceInfo info;
  /// For a sub-device, the runtime sets these two: what it is a part of, and which part.
  Device* parent = nullptr;
  std::size_t part = 0;
};

class Event : public Resource {
 public:
  virtual void wait() = 0;
  virtual EventStatus status() = 0;
  /// Only called on a complete event of a profiling queue.
  virtual EventTimes times() = 0;
};

/// Where a command puts an event that completes with it, with no further call needed. Null if none
/// is wanted, which is faster.
using Done = std::unique_ptr<Event>*;

inline constexpr std::chrono::microseconds kShortWait{20'000};

/// Runs commands one after another. Only `finish` needs to block.
class Queue : public Resource {
 public:
  /// Each side is memory of the context or any host memory, valid until the copy has run. The two
  /// do not overlap, and `bytes` is not zero.
  virtual void copy(void* target, const void* source, std::size_t bytes, Done done) = 0;
  /// The pattern's size is a power of two up to 16 that divides the address and `bytes`, which is
  /// not zero. The pattern is read before this returns.
  virtual void fill(void* target, std::size_t bytes, std::span<const std::byte> pattern,
                    Done done) = 0;
  /// The arguments are read before this returns.
  virtual void launch(Kernel& kernel, const Grid& grid, std::span<const Argument> arguments,
                      Done done) = 0;
  virtual void prefetch(const void* shared, std::size_t bytes) {}
  /// Calls `task` on this thread, as a command. Only the host's queues can.
  virtual void call(const std::function<void()>& task, Done done);

  /// An event that completes after all earlier commands, with no further call needed.
  virtual std::unique_ptr<Event> record() = 0;
  /// Makes later commands wait for an event of the same context, which may then be destroyed.
  virtual void wait_for(Event& event) = 0;
  /// Blocks until all earlier commands have run, and throws if one failed.
  virtual void finish() = 0;
  /// Does that and returns true, if the back end can cheaply see it take less than `kShortWait`.
  virtual bool finish_if_soon() { return false; }
};

/// An object around a handle that was made elsewhere, and what the driver tells of it.
template <class T>
struct Adopted {
  std::unique_ptr<T> object;
  std::vector<NativeHandle> devices = {};
  bool profiling = false;
  /// Whether a program is for only some of `devices`, and the driver does not say which.
  bool is_vague = false;
  /// Whether the handle stands for another queue on each thread.
  bool is_per_thread = false;
};

/// Every `device` argument is one that the context was made with.
class Context : public Resource {
 public:
  virtual std::unique_ptr<Queue> create_queue(Device& device, bool profiling) = 0;

  /// Memory aligned to `kAlignment`, of a kind that the device offers; null if there is none left.
  virtual void* allocate(Device& device, UsmKind kind, std::size_t bytes) = 0;
  /// No queued command uses the memory any more.
  virtual void free(void* pointer, UsmKind kind, std::size_t bytes) noexcept = 0;
  /// Whether each device can use the device memory of the others.
  virtual bool shares_device_memory() const = 0;
  /// Blocks until the work that other libraries have queued in the context has ended.
  virtual void finish_foreign_work() {}

  /// What another process needs to map a whole allocation of device memory.
  virtual std::string export_memory(void* allocation);
  /// Maps what another process exported, until the result is let go.
  virtual std::shared_ptr<void> import_memory(std::string_view exported);

  // Generated kernels, which are cached on disk.

  /// Everything but the source that `compile`'s result depends on: target, compiler and options.
  virtual std::string compiler_identity(Device& device);
  /// Compiles source in the device's dialect, with IEEE arithmetic. A failure carries the log.
  virtual std::string compile(Device& device, const std::string& source);
  /// Loads the kernel `name` from what `compile` gave, perhaps in another process.
  virtual std::unique_ptr<Kernel> load(Device& device, const std::string& binary, const char* name);
  /// Whether `load` blocks until the device's running work has ended.
  virtual bool loading_waits() const { return false; }

  // Users' kernels. A failure is an `Errc::compilation` with the log.

  /// The devices list the source's language.
  virtual std::unique_ptr<Program> build(const KernelSource& source,
                                         std::span<Device* const> devices, BundleState state);
  /// The objects are of this context, and for these devices.
  virtual std::unique_ptr<Program> link(std::span<Program* const> objects,
                                        std::span<Device* const> devices, std::string_view options);

  // Each throws unless the handle is of this context.

  virtual Adopted<Queue> adopt_queue(NativeHandle handle);
  virtual Adopted<Event> adopt_event(NativeHandle handle);
  virtual Adopted<Program> adopt_program(NativeHandle handle);
};

/// Devices that can share a context.
class Platform : public Resource {
 public:
  explicit Platform(PlatformInfo info) : info(std::move(info)) {}

  virtual std::unique_ptr<Context> create_context(std::span<Device* const> members) = 0;
  /// No object if the handle is another platform's.
  virtual Adopted<Context> adopt_context(NativeHandle handle) { return {}; }
  /// Whether device memory stays on the device when a context has several.
  virtual bool keeps_memory_on_devices() const { return true; }

  /// Whether the driver works in this process. Only the host's does in a forked child.
  bool is_usable() const { return !is_inherited() || info.backend == Backend::host; }
  void check_process() const;

  const PlatformInfo info;
  std::vector<std::unique_ptr<Device>> devices;
};

inline constexpr std::size_t kAlignment = 64;

// A back end's `discover` starts its driver and lists its platforms, in an order that is the same
// in every process. If it has no device it throws, saying why and what to install. Its `diagnose`
// opens each library that it may use.
using Platforms = std::vector<std::unique_ptr<Platform>>;
Platforms discover_host();
Platforms discover_cuda();
Platforms discover_opencl();
Platforms discover_level_zero();
std::vector<Finding> diagnose_cuda();
std::vector<Finding> diagnose_opencl();
std::vector<Finding> diagnose_level_zero();

/// A finding from what `open` returns or throws.
template <class Open>
Finding try_opening(std::string name, const Open& open) {
  try {
    return {name, true, open()};
  } catch (const Error& error) {
    return {std::move(name), false, error.what()};
  }
}

/// Sets the preferred and the native vector widths to the lanes in a register of `bytes`, or one.
void set_vector_widths(DeviceInfo& info, std::uint32_t bytes);

}  // namespace hetra::driver
