// A device's names, its sub-devices and its peers.

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/blocking.hpp"
#include "base/immortal.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"
#include "hetra/embedding.hpp"
#include "hetra/platform.hpp"
#include "runtime/devices/registry.hpp"

namespace hetra {
namespace {

/// Devices live for ever, so each partition is made once.
struct Partitions {
  std::mutex mutex;
  std::map<std::pair<driver::Device*, driver::Partition>,
           std::vector<std::unique_ptr<driver::Device>>>
      made;
};

struct PeerLinks {
  std::mutex mutex;
  std::set<std::pair<driver::Device*, driver::Device*>> enabled;
};

template <class... Parts>
[[noreturn]] void refuse_partition(Device device, const Parts&... reason) {
  fail(Errc::sub_device, "cannot split ", device, ": ", reason...);
}

template <class T>
void check_listed(Device device, const std::vector<T>& listed, T wanted) {
  if (std::ranges::count(listed, wanted) != 0) return;
  std::vector<std::string> names;
  names.reserve(listed.size());
  for (const T entry : listed) names.emplace_back(to_string(entry));
  refuse_partition(device, "it does not offer ", wanted, "; it offers ",
                   names.empty() ? "nothing of the kind" : join(names, ", "));
}

void check_counts(Device device, std::span<const std::size_t> counts) {
  std::size_t left = device.info().max_compute_units;
  if (counts.empty()) refuse_partition(device, "no part was asked for");
  for (const std::size_t count : counts) {
    if (count == 0) refuse_partition(device, "each part needs at least one compute unit");
    if (count > left) {
      refuse_partition(device, "it has only ", device.info().max_compute_units, " compute units");
    }
    left -= count;
  }
}

std::vector<Device> split_up(Device device, const driver::Partition& request) {
  check_listed(device, device.info().partition_properties, request.property);
  device.impl().platform.check_process();
  const BlockingScope blocking;
  auto& [mutex, made] = immortal<Partitions>();
  const std::scoped_lock lock(mutex);
  auto& parts = made[{&device.impl(), request}];
  if (parts.empty()) parts = device.impl().partition(request);
  if (parts.empty()) refuse_partition(device, "its driver refuses these parts");

  std::vector<Device> devices;
  for (const auto& part : parts) {
    if (part->parent == nullptr) {
      part->parent = &device.impl();
      part->part = devices.size();
      part->info.partition_type_property = request.property;
      part->info.partition_type_affinity_domain = request.domain;
      if (!device.info().has_aspect_fp64) runtime::hide_fp64(part->info);
    }
    devices.emplace_back(*part);
  }
  return devices;
}

void set_peer_access(Device device, Device peer, bool enabled) {
  if (!device.can_access_peer(peer)) {
    fail(Errc::value, device, " cannot have peer access to ",
         device == peer ? "itself" : to_string(peer), "; ask can_access_peer first");
  }
  const BlockingScope blocking;
  auto& links = immortal<PeerLinks>();
  const std::scoped_lock lock(links.mutex);
  device.impl().set_peer_access(peer.impl(), enabled);
  if (enabled) {
    links.enabled.emplace(&device.impl(), &peer.impl());
  } else {
    links.enabled.erase({&device.impl(), &peer.impl()});
  }
}

}  // namespace

Device Device::from_native(Backend backend, NativeHandle handle) {
  for (const std::vector<Device>& devices : {get_devices(backend), runtime::sub_devices()}) {
    for (const Device device : devices) {
      if (device.info().backend == backend && device.native() == handle) return device;
    }
  }
  fail(Errc::device_creation, "the native handle is of no ", backend,
       " device that hetra lists or has made; split devices with hetra's own functions");
}

bool works_in_this_process(Device device) { return device.impl().platform.is_usable(); }

const DeviceInfo& Device::info() const { return impl_->info; }
Platform Device::platform() const { return Platform(impl_->platform); }
NativeHandle Device::native() const { return impl_->native(); }

std::optional<std::size_t> Device::position(Backend backend, DeviceType type) const {
  const auto listed = get_devices(backend, type);
  const auto found = std::ranges::find(listed, *this);
  return found != listed.end() ? std::optional<std::size_t>(found - listed.begin()) : std::nullopt;
}

std::string Device::filter_string(bool with_backend, bool with_type) const {
  if (parent()) {
    fail(Errc::value, *this, " is a sub-device, which no filter string selects; pass the device");
  }
  const auto index = position(with_backend ? info().backend : Backend::all,
                              with_type ? info().device_type : DeviceType::all);
  return cat(with_backend ? cat(info().backend, ":") : "",
             with_type ? cat(info().device_type, ":") : "", index.value_or(0));
}

std::string to_string(Device device) {
  const auto parent = device.parent();
  return parent ? cat("part ", device.impl().part, " of ", *parent) : device.filter_string();
}

std::string to_string(std::span<const Device> devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const Device device : devices) names.push_back(to_string(device));
  return join(names, ", ");
}

std::vector<Device> Device::partition_equally(std::size_t units) const {
  check_counts(*this, {&units, 1});
  return split_up(*this, {PartitionProperty::partition_equally,
                          std::vector(info().max_compute_units / units, units)});
}

std::vector<Device> Device::partition_by_counts(std::span<const std::size_t> counts) const {
  check_counts(*this, counts);
  return split_up(*this, {PartitionProperty::partition_by_counts, {counts.begin(), counts.end()}});
}

std::vector<Device> Device::partition_by_affinity(AffinityDomain domain) const {
  const auto& domains = info().partition_affinity_domains;
  check_listed(*this, domains, domain);
  // They are listed from the widest.
  return split_up(*this, {PartitionProperty::partition_by_affinity_domain,
                          {},
                          domain == AffinityDomain::next_partitionable ? domains[0] : domain});
}

std::optional<Device> Device::parent() const {
  return impl_->parent != nullptr ? std::optional(Device(*impl_->parent)) : std::nullopt;
}

Device Device::root() const {
  return impl_->parent != nullptr ? Device(*impl_->parent).root() : *this;
}

std::vector<Device> runtime::sub_devices() {
  const BlockingScope blocking;
  auto& [mutex, made] = immortal<Partitions>();
  const std::scoped_lock lock(mutex);
  std::vector<Device> devices;
  for (const auto& entry : made) {
    for (const auto& part : entry.second) devices.emplace_back(*part);
  }
  return devices;
}

bool Device::can_access_peer(Device peer, PeerAccess access) const {
  return peer != *this && peer.info().backend == info().backend &&
         impl_->can_access(peer.impl(), access);
}

void Device::enable_peer_access(Device peer) const { set_peer_access(*this, peer, true); }
void Device::disable_peer_access(Device peer) const { set_peer_access(*this, peer, false); }

bool runtime::has_peer_access(Device device, Device peer) {
  const BlockingScope blocking;
  auto& links = immortal<PeerLinks>();
  const std::scoped_lock lock(links.mutex);
  return links.enabled.contains({&device.impl(), &peer.impl()});
}

}  // namespace hetra
