#include "hetra/data_types.hpp"

#include <algorithm>
#include <cmath>

#include "array/access.hpp"
#include "array/promotion.hpp"
#include "base/text.hpp"

namespace hetra {

DType result_type(std::span<const Operand> operands) {
  return promote(operands, std::ranges::all_of(operands, [](const Operand& operand) {
                   return operand.array() == nullptr || has_fp64(operand.array()->queue());
                 }));
}

bool can_cast(DType from, DType to, Casting casting, bool has_fp64) {
  if (casting == Casting::safe) return can_cast_safely(from, to, has_fp64);
  if (casting == Casting::same_kind) return can_cast_same_kind(from, to);
  return casting == Casting::unsafe || from == to;
}

Array astype(const Array& x, ArrayOptions options, Casting casting, Copy copy) {
  const Queue& queue = options.queue ? *options.queue : x.queue();
  const DType type = options.dtype.value_or(default_real_type(queue));
  if (!can_cast(x.dtype(), type, casting, has_fp64(queue))) {
    fail(Errc::type, x.dtype(), " does not convert to ", type, " with casting='", casting, "'");
  }
  options.dtype = type;
  return asarray(x, options, copy);
}

bool isdtype(DType dtype, std::string_view kind) {
  const std::array<std::pair<std::string_view, bool>, 7> answers{{
      {"bool", dtype == DType::boolean},
      {"signed integer", kind_of(dtype) == Kind::signed_integer},
      {"unsigned integer", kind_of(dtype) == Kind::unsigned_integer},
      {"integral", is_integer(dtype)},
      {"real floating", kind_of(dtype) == Kind::real},
      {"complex floating", is_complex(dtype)},
      {"numeric", dtype != DType::boolean},
  }};
  std::vector<std::string> names;
  for (const auto& [name, answer] : answers) {
    if (name == kind) return answer;
    names.push_back(cat("'", name, "'"));
  }
  fail(Errc::value, "the kind '", kind, "' is unknown; use one of ", join(names, ", "));
}

FloatLimits finfo(DType dtype) {
  if (!is_inexact(dtype)) fail(Errc::dtype, dtype, " is no floating-point type; try iinfo");
  const DType real = real_type(dtype);
  const int bits = static_cast<int>(8 * size_of(real));
  // IEEE 754's binary formats: a sign, an exponent and a fraction.
  const int fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
  const int max_exponent = (1 << (bits - fraction_bits - 2)) - 1;
  const double eps = std::ldexp(1.0, -fraction_bits);
  const double max = std::ldexp(2 - eps, max_exponent);
  return {.dtype = real,
          .bits = bits,
          .precision = static_cast<int>(-std::log10(eps)),
          .eps = eps,
          .epsneg = eps / 2,
          .max = max,
          .min = -max,
          .smallest_normal = std::ldexp(1.0, 1 - max_exponent)};
}

IntegerLimits iinfo(DType dtype) {
  if (!is_integer(dtype)) fail(Errc::dtype, dtype, " is no integer type; try finfo");
  const int bits = static_cast<int>(8 * size_of(dtype));
  const std::uint64_t ones = ~std::uint64_t{0} >> (64 - bits);
  if (kind_of(dtype) == Kind::unsigned_integer) return {bits, 0, ones};
  return {bits, -static_cast<std::int64_t>(ones / 2) - 1, ones / 2};
}

}  // namespace hetra
