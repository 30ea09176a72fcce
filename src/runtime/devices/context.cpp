#include "runtime/devices/context.hpp"

#include <algorithm>

#include "base/blocking.hpp"
#include "base/immortal.hpp"
#include "base/once_map.hpp"
#include "base/text.hpp"
#include "hetra/platform.hpp"

namespace hetra {
namespace {

std::unique_ptr<driver::Context> open_context(std::span<const Device> devices) {
  if (devices.empty()) fail(Errc::context_creation, "a context needs at least one device");
  std::vector<driver::Device*> members;
  for (const Device device : devices) {
    if (&device.impl().platform != &devices[0].impl().platform) {
      fail(Errc::context_creation, devices[0], " and ", device,
           " are of different platforms; make one context for each");
    }
    if (std::ranges::count(members, &device.impl()) != 0) {
      fail(Errc::context_creation, device, " is listed twice");
    }
    members.push_back(&device.impl());
  }
  members[0]->platform.check_process();
  const BlockingScope blocking;
  return members[0]->platform.create_context(members);
}

}  // namespace

runtime::ContextImpl::ContextImpl(std::span<const Device> devices,
                                  std::unique_ptr<driver::Context> driver, ErrorHandler handler)
    : error_handler(handler),
      devices_(devices.begin(), devices.end()),
      driver_(std::move(driver)),
      pool_(*driver_) {
  for (const Device device : devices) {
    kernels_.push_back(std::make_unique<KernelCache>(*driver_, device.impl()));
  }
}

runtime::KernelCache& runtime::ContextImpl::kernels(Device device) {
  const auto member = std::ranges::find(devices_, device);
  if (member == devices_.end()) {
    fail(Errc::queue_creation, device, " is not in this context; use one of the context's devices");
  }
  return *kernels_[member - devices_.begin()];
}

std::unique_ptr<driver::Queue> runtime::ContextImpl::take_queue(Device device, bool profiling) {
  platform().check_process();
  {
    const std::scoped_lock lock(spares_mutex_);
    for (SpareQueue& spare : spares_) {
      if (spare.queue != nullptr && spare.device == &device.impl() &&
          spare.profiling == profiling) {
        return std::move(spare.queue);
      }
    }
  }
  return driver_->create_queue(device.impl(), profiling);
}

void runtime::ContextImpl::keep_queue(Device device, bool profiling,
                                      std::unique_ptr<driver::Queue> idle) noexcept {
  const std::scoped_lock lock(spares_mutex_);
  const auto place =
      std::ranges::find_if(spares_, [](const SpareQueue& spare) { return spare.queue == nullptr; });
  if (place != spares_.end()) *place = {&device.impl(), profiling, std::move(idle)};
}

std::vector<Device> runtime::ContextImpl::members_among(
    std::span<const NativeHandle> handles) const {
  const auto listed = [&](Device device) {
    return std::ranges::count(handles, device.native()) != 0;
  };
  std::vector<Device> members;
  for (const Device device : devices_) {
    // PoCL speaks of the root device in place of its sub-devices.
    const bool root_stands_in =
        listed(device.root()) && std::ranges::count(devices_, device.root()) == 0;
    if (listed(device) || root_stands_in) members.push_back(device);
  }
  return members;
}

Context::Context(std::span<const Device> devices, ErrorHandler handler)
    : impl_(std::make_shared<runtime::ContextImpl>(devices, open_context(devices), handler)) {}

Context Context::from_native(Backend backend, NativeHandle handle) {
  for (const Device device : get_devices(backend)) {
    auto adopted = device.impl().platform.adopt_context(handle);
    if (adopted.object == nullptr) continue;
    for (const Device member : device.platform().devices()) {
      if (Context usual = default_for(member); usual.native() == handle) return usual;
    }
    std::vector<Device> members;
    members.reserve(adopted.devices.size());
    for (NativeHandle member : adopted.devices) {
      members.push_back(Device::from_native(backend, member));
    }
    return Context(
        std::make_shared<runtime::ContextImpl>(members, std::move(adopted.object), nullptr));
  }
  fail(Errc::context_creation, "the native context is of no ", backend, " device that hetra lists");
}

Context Context::default_for(Device device) {
  const bool is_alone = device.parent() || !device.impl().platform.keeps_memory_on_devices();
  const auto make = [&] {
    return Context(is_alone ? std::vector{device} : device.platform().devices());
  };
  const Device keeper = is_alone ? device : Device(*device.impl().platform.devices[0]);
  // A platform's context is kept under its first device.
  return immortal<OnceMap<const driver::Device*, Context>>().get(&keeper.impl(), make);
}

std::span<const Device> Context::devices() const { return impl_->devices(); }
NativeHandle Context::native() const { return impl_->driver().native(); }

}  // namespace hetra
