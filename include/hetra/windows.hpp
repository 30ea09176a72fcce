#pragma once

// Margins around an array, and windows that slide over it.

#include <array>
#include <cstdint>
#include <span>

#include "hetra/array.hpp"
#include "hetra/enums.hpp"

namespace hetra {

/// What comes before `a b c`.
enum class PadMode : std::uint8_t {
  constant,   ///< The margin's value.
  edge,       ///< `a a`
  reflect,    ///< `c b`
  symmetric,  ///< `b a`
  wrap,       ///< `b c`
};
/// The spelling of each PadMode.
template <>
inline constexpr auto kNames<PadMode> = std::to_array<Named<PadMode>>({
    {"constant", PadMode::constant},
    {"edge", PadMode::edge},
    {"reflect", PadMode::reflect},
    {"symmetric", PadMode::symmetric},
    {"wrap", PadMode::wrap},
});

/// What `pad` adds at one end of an axis.
struct Margin {
  /// The number of elements.
  std::int64_t width = 0;
  /// What fills it in `PadMode::constant`.
  Scalar value = false;
};

/// A copy with two margins for each axis: the one before it, then the one after. Throws
/// `Errc::value` for a negative width.
HETRA_API Array pad(const Array& x, std::span<const Margin> margins,
                    PadMode mode = PadMode::constant);

/// A read-only view of each window of these lengths along these axes. The windows' axes come last.
HETRA_API Array sliding_window_view(const Array& x, const Dims& lengths, const Dims& axes);

}  // namespace hetra
