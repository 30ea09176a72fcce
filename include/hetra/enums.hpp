#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace hetra {

/// Back ends and device types are disjoint bit masks, with dpctl's values.
enum class Backend : std::uint32_t {
  cuda = 1U << 16,
  level_zero = 1U << 17,
  opencl = 1U << 18,
  hip = 1U << 19,
  host = 1U << 20,
  all = 31U << 16,
};

/// The kinds of devices, as bit masks with dpctl's values.
enum class DeviceType : std::uint8_t {
  accelerator = 1,
  automatic = 2,
  cpu = 4,
  custom = 8,
  gpu = 16,
  all = 63,
};

/// The kinds of unified shared memory. When kinds are mixed, the earliest wins.
enum class UsmKind : std::uint8_t { device, shared, host };

/// How far the work before an Event has come.
enum class EventStatus : std::uint8_t { unknown_status, submitted, running, complete };

/// What a device may or may not have. `aspects.def` describes each.
enum class Aspect : std::uint8_t {
#define HETRA_ASPECT(name, description) name,
#include "hetra/aspects.def"
#undef HETRA_ASPECT
};

// The values from here to MemoryScope are those of the C API, where zero means unknown.

/// What a device's cache of global memory serves.
enum class CacheType : std::uint8_t { indeterminate, none, read_only, read_write };

/// Whether a device's local memory is of its own, or part of global memory.
enum class LocalMemType : std::uint8_t { none = 1, local, global_mem };

/// The ways to split a device into sub-devices.
enum class PartitionProperty : std::uint8_t {
  no_partition = 1,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain,
};

/// What the compute units of a sub-device share.
enum class AffinityDomain : std::uint8_t {
  not_applicable = 1,
  numa,
  l4_cache,
  l3_cache,
  l2_cache,
  l1_cache,
  next_partitionable,
};

/// The features of a floating-point type on a device.
enum class FpConfig : std::uint8_t {
  denorm = 1,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float,
};

/// The orderings of atomic operations and fences.
enum class MemoryOrder : std::uint8_t { relaxed = 1, acquire, release, acq_rel, seq_cst };

/// The sets of work-items that an ordering applies to.
enum class MemoryScope : std::uint8_t { work_item = 1, sub_group, work_group, device, system };

/// What a device may do with another's memory.
enum class PeerAccess : std::uint8_t { access_supported, atomics_supported };

/// What a kernel bundle can be built from. No device compiles SYCL.
enum class Language : std::uint8_t { opencl, spirv, cuda, ptx, sycl };

/// An enumerator and its spelling.
template <class Enum>
struct Named {
  /// The spelling.
  const char* name;
  /// The enumerator.
  Enum value;
};

/// The spelling of each value, in filter strings, messages and Python alike.
template <class Enum>
inline constexpr std::nullptr_t kNames = nullptr;

template <>
inline constexpr auto kNames<Backend> = std::to_array<Named<Backend>>({
    {"all", Backend::all},
    {"cuda", Backend::cuda},
    {"hip", Backend::hip},
    {"host", Backend::host},
    {"level_zero", Backend::level_zero},
    {"opencl", Backend::opencl},
});

template <>
inline constexpr auto kNames<DeviceType> = std::to_array<Named<DeviceType>>({
    {"all", DeviceType::all},
    {"accelerator", DeviceType::accelerator},
    {"automatic", DeviceType::automatic},
    {"cpu", DeviceType::cpu},
    {"custom", DeviceType::custom},
    {"gpu", DeviceType::gpu},
});

template <>
inline constexpr auto kNames<UsmKind> = std::to_array<Named<UsmKind>>({
    {"device", UsmKind::device},
    {"shared", UsmKind::shared},
    {"host", UsmKind::host},
});

template <>
inline constexpr auto kNames<EventStatus> = std::to_array<Named<EventStatus>>({
    {"unknown_status", EventStatus::unknown_status},
    {"submitted", EventStatus::submitted},
    {"running", EventStatus::running},
    {"complete", EventStatus::complete},
});

template <>
inline constexpr auto kNames<Aspect> = std::to_array<Named<Aspect>>({
#define HETRA_ASPECT(name, description) {#name, Aspect::name},
#include "hetra/aspects.def"
#undef HETRA_ASPECT
});

template <>
inline constexpr auto kNames<CacheType> = std::to_array<Named<CacheType>>({
    {"indeterminate", CacheType::indeterminate},
    {"none", CacheType::none},
    {"read_only", CacheType::read_only},
    {"read_write", CacheType::read_write},
});

template <>
inline constexpr auto kNames<LocalMemType> = std::to_array<Named<LocalMemType>>({
    {"none", LocalMemType::none},
    {"local", LocalMemType::local},
    {"global_mem", LocalMemType::global_mem},
});

template <>
inline constexpr auto kNames<PartitionProperty> = std::to_array<Named<PartitionProperty>>({
    {"no_partition", PartitionProperty::no_partition},
    {"partition_equally", PartitionProperty::partition_equally},
    {"partition_by_counts", PartitionProperty::partition_by_counts},
    {"partition_by_affinity_domain", PartitionProperty::partition_by_affinity_domain},
});

template <>
inline constexpr auto kNames<AffinityDomain> = std::to_array<Named<AffinityDomain>>({
    {"not_applicable", AffinityDomain::not_applicable},
    {"numa", AffinityDomain::numa},
    {"L4_cache", AffinityDomain::l4_cache},
    {"L3_cache", AffinityDomain::l3_cache},
    {"L2_cache", AffinityDomain::l2_cache},
    {"L1_cache", AffinityDomain::l1_cache},
    {"next_partitionable", AffinityDomain::next_partitionable},
});

template <>
inline constexpr auto kNames<FpConfig> = std::to_array<Named<FpConfig>>({
    {"denorm", FpConfig::denorm},
    {"inf_nan", FpConfig::inf_nan},
    {"round_to_nearest", FpConfig::round_to_nearest},
    {"round_to_zero", FpConfig::round_to_zero},
    {"round_to_inf", FpConfig::round_to_inf},
    {"fma", FpConfig::fma},
    {"correctly_rounded_divide_sqrt", FpConfig::correctly_rounded_divide_sqrt},
    {"soft_float", FpConfig::soft_float},
});

template <>
inline constexpr auto kNames<MemoryOrder> = std::to_array<Named<MemoryOrder>>({
    {"relaxed", MemoryOrder::relaxed},
    {"acquire", MemoryOrder::acquire},
    {"release", MemoryOrder::release},
    {"acq_rel", MemoryOrder::acq_rel},
    {"seq_cst", MemoryOrder::seq_cst},
});

template <>
inline constexpr auto kNames<MemoryScope> = std::to_array<Named<MemoryScope>>({
    {"work_item", MemoryScope::work_item},
    {"sub_group", MemoryScope::sub_group},
    {"work_group", MemoryScope::work_group},
    {"device", MemoryScope::device},
    {"system", MemoryScope::system},
});

template <>
inline constexpr auto kNames<PeerAccess> = std::to_array<Named<PeerAccess>>({
    {"access_supported", PeerAccess::access_supported},
    {"atomics_supported", PeerAccess::atomics_supported},
});

template <>
inline constexpr auto kNames<Language> = std::to_array<Named<Language>>({
    {"opencl", Language::opencl},
    {"spirv", Language::spirv},
    {"cuda", Language::cuda},
    {"ptx", Language::ptx},
    {"sycl", Language::sycl},
});

/// An enumeration that `kNames` spells.
template <class Enum>
concept NamedEnum = requires { kNames<Enum>.size(); };

/// The spelling of an enumerator.
template <NamedEnum Enum>
constexpr std::string_view to_string(Enum value) {
  for (const auto& entry : kNames<Enum>) {
    if (entry.value == value) return entry.name;
  }
  return "unknown";
}

/// The enumerator with this spelling, if there is one.
template <NamedEnum Enum>
constexpr std::optional<Enum> from_string(std::string_view name) {
  for (const auto& entry : kNames<Enum>) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

/// All the enumerators.
template <NamedEnum Enum>
std::vector<Enum> values_of() {
  std::vector<Enum> values;
  values.reserve(kNames<Enum>.size());
  for (const auto& entry : kNames<Enum>) values.push_back(entry.value);
  return values;
}

/// Whether a mask of back ends, or of device types, covers `value`.
template <class Mask>
constexpr bool covers(Mask mask, Mask value) {
  return (static_cast<std::uint32_t>(mask) & static_cast<std::uint32_t>(value)) != 0;
}

}  // namespace hetra
