#pragma once

// The operations whose operands may be regrouped and reordered, as scatter-reduce does.

#include <algorithm>
#include <array>
#include <optional>

#include "hetra/detail/op.hpp"
#include "hetra/scalar.hpp"

namespace hetra::expr {

/// Each is associative and commutative, rounding aside.
inline constexpr std::array kMergingOps{
    Op::add,         Op::multiply,    Op::minimum,    Op::maximum,    Op::fmin,
    Op::fmax,        Op::hypot,       Op::logaddexp,  Op::logical_or, Op::logical_and,
    Op::logical_xor, Op::bitwise_and, Op::bitwise_or, Op::bitwise_xor};

constexpr bool is_merging(Op op) { return std::ranges::count(kMergingOps, op) != 0; }

/// The element with which `op` leaves every other of `type` exactly as it is, if there is one.
std::optional<Element> identity_of(Op op, DType type);

}  // namespace hetra::expr
