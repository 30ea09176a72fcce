#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"

namespace hetra {

/// The type to which the operands promote: NumPy's, narrowed on a device without float64.
HETRA_API DType result_type(std::span<const Operand> operands);

/// Which conversions are allowed, as in NumPy.
enum class Casting : std::uint8_t { no, equiv, safe, same_kind, unsafe };

/// The spelling of each Casting.
template <>
inline constexpr auto kNames<Casting> = std::to_array<Named<Casting>>({
    {"no", Casting::no},
    {"equiv", Casting::equiv},
    {"safe", Casting::safe},
    {"same_kind", Casting::same_kind},
    {"unsafe", Casting::unsafe},
});

/// Whether `casting` allows converting `from` to `to`. On a device without float64, every integer
/// converts safely to float32.
HETRA_API bool can_cast(DType from, DType to, Casting casting = Casting::safe,
                        bool has_fp64 = true);

/// A copy of `x` converted to `options.dtype`, by default the device's widest real type. Throws
/// `Errc::type` if `casting` forbids that.
HETRA_API Array astype(const Array& x, ArrayOptions options, Casting casting = Casting::unsafe,
                       Copy copy = Copy::always);

/// Whether `dtype` is of one of the standard's kinds: "bool", "signed integer", "unsigned integer",
/// "integral", "real floating", "complex floating" or "numeric". Throws `Errc::value` for any
/// other.
HETRA_API bool isdtype(DType dtype, std::string_view kind);

/// What `finfo` gives.
struct FloatLimits {
  DType dtype;             ///< The real type that is described.
  int bits;                ///< Its size.
  int precision;           ///< The decimal digits that it holds.
  double eps;              ///< The step from 1 to the next number above.
  double epsneg;           ///< The step from 1 to the next number below.
  double max;              ///< The greatest finite number.
  double min;              ///< The least finite number, which is `-max`.
  double smallest_normal;  ///< The least positive number that has full precision.
};
/// The limits of a floating-point type, or of the parts of a complex one. Throws `Errc::dtype` for
/// any other.
HETRA_API FloatLimits finfo(DType dtype);

/// What `iinfo` gives.
struct IntegerLimits {
  int bits;           ///< The type's size.
  std::int64_t min;   ///< Its least value.
  std::uint64_t max;  ///< Its greatest value.
};
/// The limits of an integer type. Throws `Errc::dtype` for any other.
HETRA_API IntegerLimits iinfo(DType dtype);

}  // namespace hetra
