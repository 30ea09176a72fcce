#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hetra/device.hpp"
#include "hetra/error.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace runtime {
class ContextImpl;
}

/// Devices of one platform that share allocations. Copies name the same context.
class HETRA_API Context {
 public:
  /// A new context. `handler` serves its queues that have none of their own.
  explicit Context(std::span<const Device> devices, ErrorHandler handler = nullptr);
  /// For hetra's own use.
  explicit Context(std::shared_ptr<runtime::ContextImpl> impl) : impl_(std::move(impl)) {}
  /// The default context if `handle` is that one's, and otherwise a new context around it.
  static Context from_native(Backend backend, NativeHandle handle);

  /// The context that the queues of `device` share unless given another: its platform's, or for a
  /// sub-device or an AMD GPU one of its own.
  static Context default_for(Device device);

  /// Its devices, in the order in which they were given.
  std::span<const Device> devices() const;
  /// The back end of its devices.
  Backend backend() const { return devices().front().info().backend; }

  /// The entries of a list, such as `&DeviceInfo::atomic_fence_scope_capabilities`, that all the
  /// devices have.
  template <class T>
  std::vector<T> common(std::vector<T> DeviceInfo::* list) const {
    std::vector<T> shared = devices().front().info().*list;
    for (const Device device : devices()) {
      const std::vector<T>& own = device.info().*list;
      std::erase_if(shared, [&](T entry) { return std::ranges::count(own, entry) == 0; });
    }
    return shared;
  }

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// For hetra's own use.
  runtime::ContextImpl& impl() const { return *impl_; }
  /// Whether both name the same context.
  friend bool operator==(const Context&, const Context&) = default;

 private:
  std::shared_ptr<runtime::ContextImpl> impl_;
};

}  // namespace hetra
