#pragma once

// The types and the values on which reductions and scans work.

#include <optional>

#include "array/access.hpp"
#include "array/promotion.hpp"
#include "base/text.hpp"
#include "expr/reducers.hpp"
#include "hetra/elementwise.hpp"

namespace hetra {

/// A type that the reducer has bodies for, and that gives the same result.
inline DType accumulator(expr::Reducer reducer, DType type) {
  if (expr::contains(expr::info(reducer).types, type)) return type;
  return type == DType::float16 ? DType::float32 : DType::int64;
}

/// Of a sum or a product.
inline DType total_type(const Array& x, std::optional<DType> dtype) {
  if (dtype || is_inexact(x.dtype())) return dtype.value_or(x.dtype());
  return kind_of(x.dtype()) == Kind::unsigned_integer ? DType::uint64 : DType::int64;
}

inline Array with_nan_as(const Array& x, double value) {
  return is_inexact(x.dtype()) ? where(isnan(x), value, x) : x;
}

/// For a function of real numbers: `dtype` if it is a real type, else the one that holds `x`.
inline DType real_total_type(const char* name, const Array& x, std::optional<DType> dtype) {
  if (is_complex(x.dtype())) {
    fail(Errc::dtype, name, " is not defined for ", x.dtype(), "; take abs first");
  }
  if (dtype && kind_of(*dtype) == Kind::real) return *dtype;
  return loop_type(Op::cbrt, std::array{Operand(x)}, has_fp64(x.queue()));
}

}  // namespace hetra
