#pragma once

// IEEE binary16 conversions, rounding to nearest even. They select instead of branching, so loops
// over them vectorise.

#include <bit>
#include <cmath>
#include <cstdint>

namespace hetra {

inline float float_from_half(std::uint16_t half) {
  const std::uint32_t magnitude = half & 0x7fffU;
  const std::uint32_t normal = (magnitude << 13) + ((127 - 15) << 23);
  const std::uint32_t special = (magnitude << 13) | 0x7f800000U;
  const auto subnormal =
      std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
  const std::uint32_t finite = magnitude < 0x400 ? subnormal : normal;
  return std::bit_cast<float>((magnitude >= 0x7c00 ? special : finite) | (half & 0x8000U) << 16);
}

inline std::uint16_t half_from_float(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffffU;
  // Floats next to 0.5 are spaced like subnormal halves, so the addition does the rounding.
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(std::fabs(value) + 0.5F) - std::bit_cast<std::uint32_t>(0.5F);
  const std::uint32_t odd = (magnitude >> 13) & 1;
  const std::uint32_t normal = (magnitude - ((127 - 15) << 23) + 0xfff + odd) >> 13;
  const std::uint32_t special = magnitude > 0x7f800000U ? 0x7e00 : 0x7c00;
  const std::uint32_t finite = magnitude < (127 - 14) << 23 ? subnormal : normal;
  const std::uint32_t half = magnitude >= (127 + 16) << 23 ? special : finite;
  return static_cast<std::uint16_t>(half | (bits >> 16 & 0x8000U));
}

inline std::uint16_t half_from_double(double value) {
  // Rounding to odd at float's precision keeps the second rounding from going the wrong way.
  constexpr std::uint64_t kDropped = (std::uint64_t{1} << 29) - 1;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t odd = (bits | ((bits & kDropped) + kDropped)) & ~kDropped;
  return half_from_float(static_cast<float>(std::bit_cast<double>(odd)));
}

}  // namespace hetra
