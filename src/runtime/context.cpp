#include "runtime/context.hpp"

#include <algorithm>

#include "base/blocking.hpp"
#include "base/immortal.hpp"
#include "base/once_map.hpp"
#include "base/text.hpp"

namespace hetra {
namespace {

std::unique_ptr<driver::Context> open_context(std::span<const Device> devices) {
  if (devices.empty()) fail(Errc::context_creation, "a context needs at least one device");
  std::vector<driver::Device*> members;
  for (const Device device : devices) {
    if (&device.impl().platform != &devices[0].impl().platform) {
      fail(Errc::context_creation, devices[0].filter_string(), " and ", device.filter_string(),
           " are of different platforms; make one context for each");
    }
    if (std::ranges::count(members, &device.impl()) != 0) {
      fail(Errc::context_creation, device.filter_string(), " is listed twice");
    }
    members.push_back(&device.impl());
  }
  const BlockingScope blocking;
  return members[0]->platform.create_context(members);
}

}  // namespace

runtime::ContextImpl::ContextImpl(std::span<const Device> devices)
    : devices_(devices.begin(), devices.end()), driver_(open_context(devices)), pool_(*driver_) {
  for (const Device device : devices) {
    kernels_.push_back(std::make_unique<KernelCache>(*driver_, device.impl()));
  }
}

runtime::KernelCache& runtime::ContextImpl::kernels(Device device) {
  const auto member = std::ranges::find(devices_, device);
  if (member == devices_.end()) {
    fail(Errc::queue_creation, device.filter_string(),
         " is not in this context; use one of the context's devices");
  }
  return *kernels_[member - devices_.begin()];
}

Context::Context(std::span<const Device> devices)
    : impl_(std::make_shared<runtime::ContextImpl>(devices)) {}

Context Context::default_for(Device device) {
  const driver::Platform& platform = device.impl().platform;
  return immortal<OnceMap<const driver::Platform*, Context>>().get(&platform, [&] {
    std::vector<Device> members;
    members.reserve(platform.devices.size());
    for (const auto& member : platform.devices) members.emplace_back(*member);
    return Context(members);
  });
}

std::span<const Device> Context::devices() const { return impl_->devices(); }

}  // namespace hetra
