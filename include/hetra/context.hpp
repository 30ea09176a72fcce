#pragma once

#include <memory>
#include <span>
#include <utility>

#include "hetra/device.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace runtime {
class ContextImpl;
}

/// Devices of one platform that share allocations. Copies name the same context.
class HETRA_API Context {
 public:
  /// A new context.
  explicit Context(std::span<const Device> devices);
  explicit Context(std::shared_ptr<runtime::ContextImpl> impl) : impl_(std::move(impl)) {}

  /// The context that all queues of `device`'s platform share unless given another.
  static Context default_for(Device device);

  std::span<const Device> devices() const;

  runtime::ContextImpl& impl() const { return *impl_; }
  friend bool operator==(const Context&, const Context&) = default;

 private:
  std::shared_ptr<runtime::ContextImpl> impl_;
};

}  // namespace hetra
