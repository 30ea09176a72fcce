#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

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

enum class EventStatus : std::uint8_t { unknown_status, submitted, running, complete };

template <class Enum>
struct Named {
  const char* name;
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

template <class Enum>
concept NamedEnum = requires { kNames<Enum>.size(); };

template <NamedEnum Enum>
constexpr std::string_view to_string(Enum value) {
  for (const auto& entry : kNames<Enum>) {
    if (entry.value == value) return entry.name;
  }
  return "unknown";
}

template <NamedEnum Enum>
constexpr std::optional<Enum> from_string(std::string_view name) {
  for (const auto& entry : kNames<Enum>) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

/// Whether a mask of back ends, or of device types, covers `value`.
template <class Mask>
constexpr bool covers(Mask mask, Mask value) {
  return (static_cast<std::uint32_t>(mask) & static_cast<std::uint32_t>(value)) != 0;
}

}  // namespace hetra
