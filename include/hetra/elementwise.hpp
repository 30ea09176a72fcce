#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "hetra/array.hpp"
#include "hetra/detail/op.hpp"

namespace hetra {

struct ElementwiseOptions {
  /// Receives the result, whose shape and type it must have. It may overlap the inputs.
  const Array* out = nullptr;
  Order order = Order::keep;
};

/// Runs `op` over the broadcast operands, at least one of which must be an array.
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
#define HETRA_FUNCTION_1(name)                                                \
  inline Array name(const Array& x, const ElementwiseOptions& options = {}) { \
    return hetra::apply(Op::name, std::array{Operand(x)}, options);           \
  }
#define HETRA_FUNCTION_2(name)                                  \
  inline Array name(const Operand& x1, const Operand& x2,       \
                    const ElementwiseOptions& options = {}) {   \
    return hetra::apply(Op::name, std::array{x1, x2}, options); \
  }
#define HETRA_PUBLIC_OPS_ONLY
#define HETRA_OP(name, arity, types, rule, description) HETRA_FUNCTION_##arity(name)
#include "hetra/ops.def"
#undef HETRA_OP
#undef HETRA_FUNCTION_1
#undef HETRA_FUNCTION_2

#define HETRA_OPERATOR(symbol, name)                                                       \
  inline Array operator symbol(const Array& x1, const Array& x2) { return name(x1, x2); }  \
  inline Array operator symbol(const Array& x1, const Scalar& x2) { return name(x1, x2); } \
  inline Array operator symbol(const Scalar& x1, const Array& x2) { return name(x1, x2); }
#define HETRA_ASSIGNING_OPERATOR(symbol, assigning, name)                      \
  HETRA_OPERATOR(symbol, name)                                                 \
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

inline Array operator-(const Array& x) { return negative(x); }
inline Array operator+(const Array& x) { return positive(x); }
inline Array operator~(const Array& x) { return bitwise_invert(x); }

}  // namespace hetra
