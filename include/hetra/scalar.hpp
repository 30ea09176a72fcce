#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

#include "hetra/dtype.hpp"
#include "hetra/export.hpp"

namespace hetra {

/// The bytes of one element of any data type.
struct Element {
  /// As many as the type has, from the first.
  alignas(16) std::array<std::byte, 16> bytes{};
};

/// One number on the host.
///
/// A scalar made from a C++ or Python number is weak: in an operation only its kind counts, so
/// `x * 2.0` keeps the type of a float32 `x`. One made by `typed` or `load` promotes as an array
/// does.
class HETRA_API Scalar {
 public:
  // NOLINTBEGIN(google-explicit-constructor): numbers stand for scalars.
  /// A weak integer or bool.
  template <std::integral T>
  Scalar(T value) : real_(value), dtype_(std::same_as<T, bool> ? DType::boolean : DType::int64) {}
  /// A weak real number.
  template <std::floating_point T>
  Scalar(T value) : real_(value), dtype_(DType::float64) {}
  /// A weak complex number.
  template <std::floating_point T>
  Scalar(std::complex<T> value)
      : real_(value.real()), imag_(value.imag()), dtype_(DType::complex128) {}
  // NOLINTEND(google-explicit-constructor)

  /// A weak integer, which may lie beyond 64 bits.
  static Scalar integer(long double value);
  /// The element of type `dtype` at `data`.
  static Scalar load(DType dtype, const void* data);

  /// This number converted to `dtype`, and no longer weak.
  Scalar typed(DType dtype) const;
  /// This number as an element of `dtype`. Throws if `dtype` is an integer type that it does not
  /// fit.
  Element to(DType dtype) const;
  /// Whether `to(dtype)` succeeds.
  bool fits(DType dtype) const;

  /// For a weak scalar, the default type of its kind.
  DType dtype() const { return dtype_; }
  /// Whether only its kind counts in promotion.
  bool is_weak() const { return weak_; }
  /// Its real part, which holds every 64-bit integer exactly.
  long double real() const { return real_; }
  /// Its imaginary part.
  double imag() const { return imag_; }

 private:
  long double real_;
  double imag_ = 0;
  DType dtype_;
  bool weak_ = true;
};

/// The number with all the digits of a double, as in messages.
HETRA_API std::string to_string(const Scalar& scalar);

}  // namespace hetra
