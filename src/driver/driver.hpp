#pragma once

// What a back end implements. Nothing here knows of arrays.
//
// Every function may be called from any thread, and reports failure by throwing an Error.
// Destructors never throw. The runtime keeps a context alive longer than anything made from it,
// and platforms and devices for ever.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/pinned.hpp"
#include "hetra/device_info.hpp"
#include "hetra/enums.hpp"
#include "hetra/scalar.hpp"

namespace hetra::driver {

class Platform;

/// The language of a device's kernels. The host has none: its loops are precompiled.
enum class Dialect : std::uint8_t { none, cuda, opencl };

/// A back end derives from this to keep its native handle.
class Device : Pinned {
 public:
  Device(Platform& platform, Dialect dialect, DeviceInfo info)
      : platform(platform), dialect(dialect), info(std::move(info)) {}
  virtual ~Device() = default;

  Platform& platform;
  const Dialect dialect;
  DeviceInfo info;
};

class Event : Pinned {
 public:
  virtual ~Event() = default;
  virtual void wait() = 0;
  virtual EventStatus status() = 0;
};

/// A loaded function, to be launched on queues of the context and device that it was loaded for.
class Kernel : Pinned {
 public:
  virtual ~Kernel() = default;
};

/// A kernel argument: a value of `size` bytes, or a pointer into the context's memory.
struct Argument {
  Element value;
  std::uint8_t size;
  bool is_pointer;
};

struct Grid {
  std::size_t groups;
  std::size_t group_size;
};

/// Runs commands one after another. Only `finish` needs to block.
class Queue : Pinned {
 public:
  virtual ~Queue() = default;

  /// Each side is memory of the context or any host memory, valid until the copy has run. The two
  /// do not overlap, and `bytes` is not zero.
  virtual void copy(void* target, const void* source, std::size_t bytes) = 0;
  /// The arguments are read before this returns.
  virtual void launch(Kernel& kernel, Grid grid, std::span<const Argument> arguments) = 0;
  /// An event that completes after all earlier commands, with no further call needed.
  virtual std::unique_ptr<Event> record() = 0;
  /// Makes later commands wait for an event of the same context, which may then be destroyed.
  virtual void wait_for(Event& event) = 0;
  /// Blocks until all earlier commands have run, and throws if one failed.
  virtual void finish() = 0;
};

/// Every `device` argument is one that the context was made with.
class Context : Pinned {
 public:
  virtual ~Context() = default;

  virtual std::unique_ptr<Queue> create_queue(Device& device, bool profiling) = 0;

  /// Memory aligned to `kAlignment`, of a kind that the device offers; null if there is none left.
  virtual void* allocate(Device& device, UsmKind kind, std::size_t bytes) = 0;
  /// No queued command uses the memory any more.
  virtual void free(void* pointer, UsmKind kind, std::size_t bytes) noexcept = 0;
  /// Whether each device can use the device memory of the others.
  virtual bool shares_device_memory() const = 0;

  /// Everything but the source that `compile`'s result depends on: target, compiler and options.
  virtual std::string compiler_identity(Device& device) = 0;
  /// Compiles source in the device's dialect, with IEEE arithmetic. A failure carries the log.
  virtual std::string compile(Device& device, const std::string& source) = 0;
  /// Loads the kernel `name` from what `compile` gave, perhaps in another process.
  virtual std::unique_ptr<Kernel> load(Device& device, const std::string& binary,
                                       const char* name) = 0;
};

/// Devices that can share a context.
class Platform : Pinned {
 public:
  virtual ~Platform() = default;
  virtual std::unique_ptr<Context> create_context(std::span<Device* const> members) = 0;

  std::vector<std::unique_ptr<Device>> devices;
};

inline constexpr std::size_t kAlignment = 64;

// A back end's entry point starts its driver and lists its platforms, in an order that is the same
// in every process. If it has no device it throws, saying why and what to install.
using Platforms = std::vector<std::unique_ptr<Platform>>;
Platforms discover_host();
Platforms discover_cuda();
Platforms discover_opencl();

}  // namespace hetra::driver
