#include "expr/merging.hpp"

#include <cmath>
#include <limits>

namespace hetra::expr {
namespace {

/// The greatest element of `type`, or the least.
Scalar extreme(DType type, bool is_greatest) {
  const double infinity = std::numeric_limits<double>::infinity() * (is_greatest ? 1 : -1);
  if (is_complex(type)) return std::complex(infinity, infinity);
  if (is_inexact(type)) return infinity;
  if (type == DType::boolean) return is_greatest;
  const long double count = std::ldexp(1.0L, static_cast<int>(8 * size_of(type)));
  const long double least = kind_of(type) == Kind::signed_integer ? -count / 2 : 0;
  return Scalar::integer(is_greatest ? least + (count - 1) : least);
}

}  // namespace

std::optional<Element> identity_of(Op op, DType type) {
  // Adding a positive zero would lose the sign of a negative one.
  if (op == Op::add && is_complex(type)) return Scalar(std::complex(-0.0, -0.0)).to(type);
  if (op == Op::add && is_inexact(type)) return Scalar(-0.0).to(type);
  if (op == Op::add || op == Op::bitwise_or || op == Op::bitwise_xor || op == Op::logical_or ||
      op == Op::logical_xor) {
    return Element{};
  }
  // A complex one makes NaN of an infinity.
  if ((op == Op::multiply && !is_complex(type)) || op == Op::logical_and) return Scalar(1).to(type);
  if ((op == Op::fmin || op == Op::fmax) && is_inexact(type)) {
    return Scalar(std::numeric_limits<double>::quiet_NaN()).to(type);
  }
  if (op == Op::minimum || op == Op::fmin) return extreme(type, true).to(type);
  if (op == Op::maximum || op == Op::fmax) return extreme(type, false).to(type);
  if (op == Op::bitwise_and) {
    return (kind_of(type) == Kind::signed_integer ? Scalar(-1) : extreme(type, true)).to(type);
  }
  return std::nullopt;
}

}  // namespace hetra::expr
