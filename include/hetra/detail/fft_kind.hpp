#pragma once

#include <cstdint>

namespace hetra {

enum class FftKind : std::uint8_t {
  forward,    ///< Complex to complex, with a negative exponent.
  backward,   ///< Complex to complex, with a positive one.
  from_real,  ///< Forward, giving the first `n / 2 + 1` terms.
  to_real,    ///< Backward, from those terms.
};

}  // namespace hetra
