#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hetra {

/// The data types, in the order in which promotion tries them.
enum class DType : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
  complex64,
  complex128,
};

/// Families of data types. A "same kind" cast never goes to an earlier one.
enum class Kind : std::uint8_t { boolean, unsigned_integer, signed_integer, real, complex };

/// A row of `kDTypes`.
struct DTypeInfo {
  /// NumPy's name for the type.
  std::string_view name;
  /// Its family.
  Kind kind;
  /// The bytes of one element.
  std::uint8_t size;
};

/// Each data type, in the order of DType.
inline constexpr std::array<DTypeInfo, 14> kDTypes{{
    {"bool", Kind::boolean, 1},
    {"int8", Kind::signed_integer, 1},
    {"uint8", Kind::unsigned_integer, 1},
    {"int16", Kind::signed_integer, 2},
    {"uint16", Kind::unsigned_integer, 2},
    {"int32", Kind::signed_integer, 4},
    {"uint32", Kind::unsigned_integer, 4},
    {"int64", Kind::signed_integer, 8},
    {"uint64", Kind::unsigned_integer, 8},
    {"float16", Kind::real, 2},
    {"float32", Kind::real, 4},
    {"float64", Kind::real, 8},
    {"complex64", Kind::complex, 8},
    {"complex128", Kind::complex, 16},
}};

/// The type's row in `kDTypes`.
constexpr std::size_t index_of(DType type) { return static_cast<std::size_t>(type); }
/// NumPy's name for the type, such as "float32".
constexpr std::string_view to_string(DType type) { return kDTypes[index_of(type)].name; }
/// The type's family.
constexpr Kind kind_of(DType type) { return kDTypes[index_of(type)].kind; }
/// The bytes of one element.
constexpr std::int64_t size_of(DType type) { return kDTypes[index_of(type)].size; }

/// Whether `type` is a signed or unsigned integer type.
constexpr bool is_integer(DType type) {
  return kind_of(type) == Kind::signed_integer || kind_of(type) == Kind::unsigned_integer;
}
/// Whether `type` is a complex type.
constexpr bool is_complex(DType type) { return kind_of(type) == Kind::complex; }
/// Whether `type` is a real or complex floating-point type.
constexpr bool is_inexact(DType type) { return kind_of(type) >= Kind::real; }

/// The type of a complex type's parts; any other type is its own.
constexpr DType real_type(DType type) {
  if (type == DType::complex64) return DType::float32;
  return type == DType::complex128 ? DType::float64 : type;
}

}  // namespace hetra
