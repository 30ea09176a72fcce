#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

#include "hetra/array.hpp"
#include "hetra/detail/op.hpp"

namespace hetra {

/// Where an element-wise function puts its result.
struct ElementwiseOptions {
  /// Receives the result, whose shape and type it must have. It may overlap the inputs.
  const Array* out = nullptr;
  /// How the elements of a new result lie.
  Order order = Order::keep;
};

/// Runs `op` over the broadcast operands, at least one of which must be an array. Throws
/// `Errc::value` if they do not broadcast, `Errc::dtype` if `op` has no loop for their types, and
/// `Errc::placement` if they are on different queues.
HETRA_API Array apply(Op op, std::span<const Operand> operands,
                      const ElementwiseOptions& options = {});

/// `target op= other`. The result is converted to the type of `target`, within its kind.
HETRA_API void apply_in_place(Op op, const Array& target, const Operand& other);

/// `if_true` where `condition` is not zero, `if_false` elsewhere.
HETRA_API Array where(const Array& condition, const Operand& if_true, const Operand& if_false,
                      const ElementwiseOptions& options = {});

/// `x` held between the bounds, which must fit its type. NaN in any of them gives NaN.
HETRA_API Array clip(const Array& x, const std::optional<Operand>& min,
                     const std::optional<Operand>& max, const ElementwiseOptions& options = {});

/// Whether every `|a - b| <= max(atol, rtol * max(|a|, |b|))`, as an array with no axes.
HETRA_API Array allclose(const Array& a, const Array& b, double atol = 1e-8, double rtol = 1e-5,
                         bool equal_nan = false);

// One function for each row of ops.def: add(x1, x2), sqrt(x), ...
#define HETRA_FUNCTION_1(name)                                                       \
  /** The operation of this name on each element, as `hetra.tensor` describes it. */ \
  inline Array name(const Array& x, const ElementwiseOptions& options = {}) {        \
    return hetra::apply(Op::name, std::array{Operand(x)}, options);                  \
  }
#define HETRA_FUNCTION_2(name)                                                                \
  /** The operation of this name on each pair of elements, as `hetra.tensor` describes it. */ \
  inline Array name(const Operand& x1, const Operand& x2,                                     \
                    const ElementwiseOptions& options = {}) {                                 \
    return hetra::apply(Op::name, std::array{x1, x2}, options);                               \
  }
#define HETRA_PUBLIC_OPS_ONLY
#define HETRA_OP(name, arity, types, rule, description) HETRA_FUNCTION_##arity(name)
#include "hetra/ops.def"
#undef HETRA_OP
#undef HETRA_FUNCTION_1
#undef HETRA_FUNCTION_2

#define HETRA_OPERATOR(symbol, name)                                                       \
  /** The element-wise operation, with broadcasting. */                                    \
  inline Array operator symbol(const Array& x1, const Array& x2) { return name(x1, x2); }  \
  /** The element-wise operation with a number on the right. */                            \
  inline Array operator symbol(const Array& x1, const Scalar& x2) { return name(x1, x2); } \
  /** The element-wise operation with a number on the left. */                             \
  inline Array operator symbol(const Scalar& x1, const Array& x2) { return name(x1, x2); }
#define HETRA_ASSIGNING_OPERATOR(symbol, assigning, name)                      \
  HETRA_OPERATOR(symbol, name)                                                 \
  /** Changes the elements of `x1`, as `apply_in_place` does. */               \
  inline const Array& operator assigning(const Array& x1, const Operand& x2) { \
    apply_in_place(Op::name, x1, x2);                                          \
    return x1; /* NOLINT(bugprone-return-const-ref-from-parameter) */          \
  }
HETRA_ASSIGNING_OPERATOR(+, +=, add)
HETRA_ASSIGNING_OPERATOR(-, -=, subtract)
HETRA_ASSIGNING_OPERATOR(*, *=, multiply)
HETRA_ASSIGNING_OPERATOR(/, /=, divide)
HETRA_ASSIGNING_OPERATOR(%, %=, remainder)
HETRA_ASSIGNING_OPERATOR(&, &=, bitwise_and)
HETRA_ASSIGNING_OPERATOR(|, |=, bitwise_or)
HETRA_ASSIGNING_OPERATOR(^, ^=, bitwise_xor)
HETRA_ASSIGNING_OPERATOR(<<, <<=, bitwise_left_shift)
HETRA_ASSIGNING_OPERATOR(>>, >>=, bitwise_right_shift)
HETRA_OPERATOR(==, equal)
HETRA_OPERATOR(!=, not_equal)
HETRA_OPERATOR(<, less)
HETRA_OPERATOR(<=, less_equal)
HETRA_OPERATOR(>, greater)
HETRA_OPERATOR(>=, greater_equal)
#undef HETRA_ASSIGNING_OPERATOR
#undef HETRA_OPERATOR

/// `negative(x)`.
inline Array operator-(const Array& x) { return negative(x); }
/// `positive(x)`.
inline Array operator+(const Array& x) { return positive(x); }
/// `bitwise_invert(x)`.
inline Array operator~(const Array& x) { return bitwise_invert(x); }

namespace detail {
template <class X1, class X2>
concept LogicalOperands = (std::derived_from<X1, Array> && std::convertible_to<X2, Operand>) ||
                          (std::derived_from<X2, Array> && std::convertible_to<X1, Operand>);
}

// These are templates so that an operator which a program defines for arrays is preferred.

/// `logical_not(x)`.
template <std::derived_from<Array> X>
Array operator!(const X& x) {
  return logical_not(x);
}
/// `logical_and(x1, x2)`. Both sides are always computed.
template <class X1, class X2>
  requires detail::LogicalOperands<X1, X2>
Array operator&&(const X1& x1, const X2& x2) {
  return logical_and(x1, x2);
}
/// `logical_or(x1, x2)`. Both sides are always computed.
template <class X1, class X2>
  requires detail::LogicalOperands<X1, X2>
Array operator||(const X1& x1, const X2& x2) {
  return logical_or(x1, x2);
}

}  // namespace hetra
