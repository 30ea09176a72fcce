#pragma once

#include <array>
#include <cstdint>

#include "hetra/dtype.hpp"
#include "hetra/enums.hpp"

namespace hetra::expr {

/// One bit for each DType.
using TypeSet = std::uint32_t;
static_assert(kDTypes.size() <= 8 * sizeof(TypeSet));

constexpr TypeSet only(DType type) { return TypeSet{1} << index_of(type); }
constexpr bool contains(TypeSet set, DType type) { return (set & only(type)) != 0; }

// The sets that the tables and the bodies name. None has float16, which is computed in float32.
#define HETRA_TYPE_SETS(X)                                                                     \
  X(kBool, only(DType::boolean))                                                               \
  X(kSigned, only(DType::int8) | only(DType::int16) | only(DType::int32) | only(DType::int64)) \
  X(kUnsigned, kSigned << 1)                                                                   \
  X(kInteger, kSigned | kUnsigned)                                                             \
  X(kInteger64, only(DType::int64) | only(DType::uint64))                                      \
  X(kUint64, only(DType::uint64))                                                              \
  X(kFloat32, only(DType::float32))                                                            \
  X(kFloat64, only(DType::float64))                                                            \
  X(kReal, kFloat32 | kFloat64)                                                                \
  X(kComplex, only(DType::complex64) | only(DType::complex128))                                \
  X(kInexact, kReal | kComplex)                                                                \
  X(kNumber, kInteger | kInexact)                                                              \
  X(kOrdered, kBool | kInteger | kReal)                                                        \
  X(kAny, kBool | kNumber)

#define HETRA_DEFINE(name, members) inline constexpr TypeSet name = members;
HETRA_TYPE_SETS(HETRA_DEFINE)
#undef HETRA_DEFINE

#define HETRA_NAME(name, members) Named<TypeSet>{#name, name},
inline constexpr std::array kTypeSets{HETRA_TYPE_SETS(HETRA_NAME)};
#undef HETRA_NAME

/// The type in which arithmetic on `type` is done.
constexpr DType computed_as(DType type) { return type == DType::float16 ? DType::float32 : type; }

}  // namespace hetra::expr
