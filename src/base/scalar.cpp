#include "hetra/scalar.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/half.hpp"
#include "base/text.hpp"
#include "base/types.hpp"

namespace hetra {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

template <class T>
T convert(long double real, double imag) {
  if constexpr (std::is_same_v<T, Bool>) {
    return real != 0 || imag != 0;
  } else if constexpr (std::is_same_v<T, Half>) {
    return Half{half_from_double(static_cast<double>(real))};
  } else if constexpr (std::is_class_v<T>) {
    return {static_cast<decltype(T::re)>(real), static_cast<decltype(T::im)>(imag)};
  } else {
    return static_cast<T>(real);
  }
}

template <class T>
Scalar number(T value) {
  if constexpr (std::is_same_v<T, Bool>) {
    return value != 0;
  } else if constexpr (std::is_same_v<T, Half>) {
    return float_from_half(static_cast<std::uint16_t>(value));
  } else if constexpr (std::is_class_v<T>) {
    return std::complex(value.re, value.im);
  } else {
    return value;
  }
}

template <class T>
std::string shortest(T value) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

}  // namespace

Scalar Scalar::integer(long double value) {
  Scalar scalar = value;
  scalar.dtype_ = DType::int64;
  return scalar;
}

Scalar Scalar::load(DType dtype, const void* data) {
  Scalar scalar = false;
  with_type(dtype, [&]<class T>() {
    T value;
    std::memcpy(&value, data, sizeof value);
    scalar = number(value);
  });
  scalar.dtype_ = dtype;
  scalar.weak_ = false;
  return scalar;
}

Scalar Scalar::typed(DType dtype) const { return load(dtype, to(dtype).bytes.data()); }

bool Scalar::fits(DType dtype) const {
  if (!is_integer(dtype)) return true;
  const bool is_signed = kind_of(dtype) == Kind::signed_integer;
  const std::uint64_t highest =
      ~std::uint64_t{0} >> (64 - 8 * size_of(dtype) + (is_signed ? 1 : 0));
  const long double end = static_cast<long double>(highest) + 1;
  return real_ < end && real_ > (is_signed ? -end - 1 : -1);
}

Element Scalar::to(DType dtype) const {
  if (!fits(dtype)) {
    fail(Errc::overflow, *this, " is out of bounds for ", dtype, "; use a type that holds it");
  }
  Element element;
  with_type(dtype, [&]<class T>() {
    const T value = convert<T>(real_, imag_);
    std::memcpy(element.bytes.data(), &value, sizeof value);
  });
  return element;
}

std::string to_string(const Scalar& scalar) {
  if (!is_inexact(scalar.dtype())) return shortest(scalar.real());
  std::string real = shortest(static_cast<double>(scalar.real()));
  if (!is_complex(scalar.dtype())) return real;
  return cat("(", real, std::signbit(scalar.imag()) ? "" : "+", shortest(scalar.imag()), "j)");
}

}  // namespace hetra
