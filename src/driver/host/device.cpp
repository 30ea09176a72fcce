#include "driver/host/device.hpp"

namespace hetra::driver::host {

HostDevice::HostDevice(Platform& platform)
    : Device(platform, Dialect::none, describe_machine(), {.is_in_process = true}),
      cores_(usable_cores()) {
  describe_cores();
}

HostDevice::HostDevice(const HostDevice& whole, const Cores& cores)
    : Device(whole.platform, Dialect::none, whole.info, whole.capabilities),
      threads(cores),
      cores_(cores) {
  describe_cores();
}

void HostDevice::describe_cores() {
  using enum PartitionProperty;
  using enum AffinityDomain;
  info.max_compute_units = cores_.size();
  info.partition_max_sub_devices = 0;
  info.partition_properties.clear();
  info.partition_affinity_domains.clear();
  if (cores_.size() == 1) return;

  info.partition_max_sub_devices = cores_.size();
  info.partition_properties = {partition_equally, partition_by_counts};
  // Cores are numbered by socket or by hardware thread, so a domain that splits them at all parts
  // the first from the second, the middle one or the last. Asking about each is slow.
  const std::size_t last = cores_.size() - 1;
  const Cores sample{cores_[0], cores_[1], cores_[last / 2], cores_[last]};
  for (const AffinityDomain domain : {numa, l4_cache, l3_cache, l2_cache, l1_cache}) {
    if (group_by(sample, domain).size() > 1) info.partition_affinity_domains.push_back(domain);
  }
  if (!info.partition_affinity_domains.empty()) {
    info.partition_affinity_domains.push_back(next_partitionable);
    info.partition_properties.push_back(partition_by_affinity_domain);
  }
}

std::vector<std::unique_ptr<Device>> HostDevice::partition(const Partition& request) {
  std::vector<Cores> groups;
  if (request.property == PartitionProperty::partition_by_affinity_domain) {
    groups = group_by(cores_, request.domain);
  }
  auto next = cores_.begin();
  for (const std::size_t count : request.counts) {
    groups.emplace_back(next, next + count);
    next += count;
  }
  std::vector<std::unique_ptr<Device>> parts;
  parts.reserve(groups.size());
  for (const Cores& group : groups) parts.push_back(std::make_unique<HostDevice>(*this, group));
  return parts;
}

}  // namespace hetra::driver::host
