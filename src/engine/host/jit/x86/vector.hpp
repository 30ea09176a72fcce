#pragma once

// Operations on the values of a listing. Each adds its instructions there, and hides what differs
// between the types and between the instruction sets.

#include <cstdint>
#include <utility>

#include "engine/host/jit/x86/listing.hpp"

namespace hetra::engine::host::jit::x86 {

/// A value of any type that is not complex. A bool is a mask: a mask register on AVX-512, and on
/// AVX2 a vector with all or none of each lane's bits set.
struct Vector {
  Listing* listing = nullptr;
  Id id = 0;
  DType type = {};
};

/// This number in each lane, in the type of `model`.
Vector like(Vector model, const Scalar& number);
/// The int64 values 0, 1, 2 and so on.
Vector lane_numbers(Listing& listing);

// Both operands have one type. Integers wrap.

Vector operator+(Vector a, Vector b);
Vector operator-(Vector a, Vector b);
Vector operator-(Vector x);
/// Not for bytes.
Vector operator*(Vector a, Vector b);
Vector operator/(Vector a, Vector b);

Vector operator&(Vector a, Vector b);
Vector operator|(Vector a, Vector b);
Vector operator^(Vector a, Vector b);
Vector operator~(Vector x);
/// For 32 and 64 bits, except that AVX2 cannot shift an int64 right.
Vector operator<<(Vector a, Vector b);
Vector operator>>(Vector a, Vector b);

// Comparisons are not for bools. NaN is unequal to everything.

Vector operator==(Vector a, Vector b);
Vector operator!=(Vector a, Vector b);
Vector operator<(Vector a, Vector b);
Vector operator<=(Vector a, Vector b);
Vector select(Vector mask, Vector if_true, Vector if_false);

// For floats.

/// `a < b ? a : b` and `a > b ? a : b`.
Vector lesser(Vector a, Vector b);
Vector greater(Vector a, Vector b);
Vector sqrt(Vector x);
/// Numbered as the instruction wants them.
enum class Rounding : std::uint8_t { nearest, down, up, to_zero };
Vector round(Vector x, Rounding rounding);

bool can_convert(DType from, DType to, Isa isa);
/// As C converts.
Vector convert(Vector x, DType type);

/// The real and imaginary parts of the complex numbers in two vectors, and the other way round.
std::pair<Vector, Vector> deinterleave(Vector low, Vector high);
std::pair<Vector, Vector> interleave(Vector real, Vector imag);

}  // namespace hetra::engine::host::jit::x86
