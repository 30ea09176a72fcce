// The docstrings of the element-wise functions: each is its row of ops.def in words, and an
// example.

#include "array/elementwise_docs.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "array/example.hpp"

namespace hetra::python {
namespace {

// The words of the table's columns. Of a set of types, only its kinds matter here.
constexpr unsigned kBool = 1;
constexpr unsigned kInteger = 2;
constexpr unsigned kReal = 4;
constexpr unsigned kComplex = 8;
constexpr unsigned kInexact = kReal | kComplex;
constexpr unsigned kNumber = kInteger | kInexact;
constexpr unsigned kOrdered = kBool | kInteger | kReal;
constexpr unsigned kAny = kBool | kNumber;

enum class Rule : std::uint8_t { same, numeric, quotient, part, predicate, logical, comparison };

struct Row {
  Op op;
  int arity;
  unsigned kinds;
  Rule rule;
  const char* description;

  bool has(unsigned any_of) const { return (kinds & any_of) != 0; }
};

constexpr std::array kRows{
#define HETRA_PUBLIC_OPS_ONLY
#define HETRA_OP(name, arity, types, rule, description) \
  Row{Op::name, arity, types, Rule::rule, description},
#include "hetra/ops.def"
#undef HETRA_OP
};

using OpExample = std::pair<Op, Example>;

constexpr auto kExamples = std::to_array<OpExample>({
    {Op::add, {"[[10], [20]]", "ht.add(x, ht.arange(3))", "[[10 11 12]\n [20 21 22]]"}},
    {Op::subtract, {"[1, 2, 3]", "ht.subtract(10, x)", "[9 8 7]"}},
    {Op::multiply, {"[1, 2, 3]", "ht.multiply(x, 0.5)", "[0.5 1.  1.5]"}},
    {Op::divide, {"[1, -1, 0]", "ht.divide(x, 0)", "[ inf -inf  nan]"}},
    {Op::floor_divide, {"[7, -7]", "ht.floor_divide(x, 2)", "[ 3 -4]"}},
    {Op::remainder, {"[7, -7]", "ht.remainder(x, 3), ht.remainder(x, -3)", "[1 2] [-2 -1]"}},
    {Op::pow, {"[1, 2, 4]", "ht.pow(x, 2), ht.pow(x, -1)", "[ 1  4 16] [1 0 0]"}},
    {Op::negative, {"[1, -2]", "ht.negative(x)", "[-1  2]"}},
    {Op::positive, {"[1, -2]", "ht.positive(x), ht.positive(x) is x", "[ 1 -2] False"}},
    {Op::abs, {"[-2, 3 + 4j]", "ht.abs(x)", "[2. 5.]"}},
    {Op::minimum, {"[1, 5, ht.nan]", "ht.minimum(x, 2)", "[ 1.  2. nan]"}},
    {Op::maximum, {"[-1, 5, ht.nan]", "ht.maximum(x, 0)", "[ 0.  5. nan]"}},
    {Op::real, {"[1 + 2j, 3j]", "ht.real(x)", "[1. 0.]"}},
    {Op::imag, {"[1 + 2j, 3j]", "ht.imag(x)", "[2. 3.]"}},
    {Op::square, {"[-3, 4]", "ht.square(x)", "[ 9 16]"}},
    {Op::reciprocal, {"[2, 4, 0]", "ht.reciprocal(x)", "[0.5  0.25  inf]"}},
    {Op::hypot, {"[3, 0]", "ht.hypot(x, 4).round(4)", "[5. 4.]"}},
    {Op::conj, {"[1 + 2j]", "ht.conj(x)", "[1.-2.j]"}},
    {Op::proj, {"[1 + 2j, complex(1, -ht.inf)]", "ht.proj(x)", "[ 1.+2.j inf-0.j]"}},
    {Op::angle, {"[1, 1j, -1]", "ht.angle(x).round(4)", "[0.     1.5708 3.1416]"}},
    {Op::floor, {"[-1.5, 1.5]", "ht.floor(x)", "[-2.  1.]"}},
    {Op::ceil, {"[-1.5, 1.5]", "ht.ceil(x)", "[-1.  2.]"}},
    {Op::trunc, {"[-1.5, 1.5]", "ht.trunc(x)", "[-1.  1.]"}},
    {Op::round, {"[0.5, 1.5, 2.5, 2.6]", "ht.round(x)", "[0. 2. 2. 3.]"}},
    {Op::sign, {"[-5, 0, 2]", "ht.sign(x)", "[-1  0  1]"}},
    {Op::signbit, {"[-1.0, -0.0, 0.0]", "ht.signbit(x)", "[ True  True False]"}},
    {Op::copysign, {"[-1.0, -0.0, 2.0]", "ht.copysign(3, x)", "[-3. -3.  3.]"}},
    {Op::nextafter, {"[2048], dtype='float16'", "ht.nextafter(x, ht.inf).tolist()", "[2050.0]"}},
    {Op::sqrt, {"[4, -4]", "ht.sqrt(x), ht.sqrt(x + 0j)", "[ 2. nan] [2.+0.j 0.+2.j]"}},
    {Op::exp, {"[0, 1]", "ht.exp(x).round(4)", "[1.     2.7183]"}},
    {Op::log, {"[ht.e, 0, -1]", "ht.log(x).round(4)", "[  1. -inf  nan]"}},
    {Op::sin, {"[0, 30, 90]", "ht.sin(x * ht.pi / 180).round(4)", "[0.  0.5 1. ]"}},
    {Op::cos, {"[0, 60, 180]", "ht.cos(x * ht.pi / 180).round(4)", "[ 1.   0.5 -1. ]"}},
    {Op::tan, {"[0, 45]", "ht.tan(x * ht.pi / 180).round(4)", "[0. 1.]"}},
    {Op::asin, {"[0, 1, 2]", "ht.asin(x).round(4)", "[0.     1.5708    nan]"}},
    {Op::acos, {"[1, -1, 2]", "ht.acos(x).round(4)", "[0.     3.1416    nan]"}},
    {Op::atan, {"[1, ht.inf]", "ht.atan(x).round(4)", "[0.7854 1.5708]"}},
    {Op::atan2, {"[1, -1]", "ht.atan2(1, x).round(4)", "[0.7854 2.3562]"}},
    {Op::sinh, {"[0, 1]", "ht.sinh(x).round(4)", "[0.     1.1752]"}},
    {Op::cosh, {"[0, 1]", "ht.cosh(x).round(4)", "[1.     1.5431]"}},
    {Op::tanh, {"[0, 1, ht.inf]", "ht.tanh(x).round(4)", "[0.     0.7616 1.    ]"}},
    {Op::asinh, {"[0, 1]", "ht.asinh(x).round(4)", "[0.     0.8814]"}},
    {Op::acosh, {"[1, 2, 0]", "ht.acosh(x).round(4)", "[0.    1.317   nan]"}},
    {Op::atanh, {"[0, 0.5, 1]", "ht.atanh(x).round(4)", "[0.     0.5493    inf]"}},
    {Op::cbrt, {"[27, -8]", "ht.cbrt(x).round(4)", "[ 3. -2.]"}},
    {Op::rsqrt, {"[4, 0]", "ht.rsqrt(x).round(4)", "[0.5 inf]"}},
    {Op::exp2, {"[3, -1]", "ht.exp2(x).round(4)", "[8.  0.5]"}},
    {Op::expm1, {"1e-20", "f'{ht.expm1(x):.0e}', ht.exp(x) - 1", "1e-20 0."}},
    {Op::log2, {"[8, 0.5]", "ht.log2(x).round(4)", "[ 3. -1.]"}},
    {Op::log10, {"[1000, 0.1]", "ht.log10(x).round(4)", "[ 3. -1.]"}},
    {Op::log1p, {"1e-20", "f'{ht.log1p(x):.0e}', ht.log(1 + x)", "1e-20 0."}},
    {Op::logaddexp, {"[0, 1000]", "ht.logaddexp(x, 1000).round(2)", "[1000.   1000.69]"}},
    {Op::equal, {"[1, 2, ht.nan]", "ht.equal(x, x)", "[ True  True False]"}},
    {Op::not_equal, {"[1, 2, ht.nan]", "ht.not_equal(x, 2)", "[ True False  True]"}},
    {Op::less, {"[1, 2, 3]", "ht.less(x, 2)", "[ True False False]"}},
    {Op::less_equal, {"[1, 2, 3]", "ht.less_equal(x, 2)", "[ True  True False]"}},
    {Op::greater, {"[0, 255], dtype='uint8'", "ht.greater(x, -1)", "[ True  True]"}},
    {Op::greater_equal, {"[1, 2, ht.nan]", "ht.greater_equal(x, 2)", "[False  True False]"}},
    {Op::isnan, {"[1, ht.inf, ht.nan]", "ht.isnan(x)", "[False False  True]"}},
    {Op::isinf, {"[1, -ht.inf, ht.nan]", "ht.isinf(x)", "[False  True False]"}},
    {Op::isfinite, {"[1, ht.inf, ht.nan]", "ht.isfinite(x)", "[ True False False]"}},
    {Op::logical_and, {"[1, 2, 3]", "ht.logical_and(x > 1, x < 3)", "[False  True False]"}},
    {Op::logical_or, {"[1, 2, 3]", "ht.logical_or(x < 2, x > 2)", "[ True False  True]"}},
    {Op::logical_xor, {"[1, 2, 3]", "ht.logical_xor(x > 1, x > 2)", "[False  True False]"}},
    {Op::logical_not, {"[0, 2, ht.nan]", "ht.logical_not(x)", "[ True False False]"}},
    {Op::bitwise_and, {"[0b1100, 0b0011]", "ht.bitwise_and(x, 0b1010)", "[8 2]"}},
    {Op::bitwise_or, {"[0b1100, 0b0011]", "ht.bitwise_or(x, 0b1010)", "[14 11]"}},
    {Op::bitwise_xor, {"[0b1100, 0b0011]", "ht.bitwise_xor(x, 0b1010)", "[6 9]"}},
    {Op::bitwise_invert, {"[0, 15], dtype='uint8'", "ht.bitwise_invert(x)", "[255 240]"}},
    {Op::bitwise_left_shift, {"[1, 10, 64]", "ht.bitwise_left_shift(1, x)", "[   2 1024    0]"}},
    {Op::bitwise_right_shift, {"[8, -8, -1]", "ht.bitwise_right_shift(x, 2)", "[ 2 -2 -1]"}},
});
static_assert(std::ranges::equal(kRows, kExamples, {}, &Row::op, &OpExample::first),
              "each public row of ops.def needs an example here, in the same order");

constexpr const char* kOneInput = R"(x
    The array. The function works on each of its elements.
)";

constexpr const char* kTwoInputs = R"(x1, x2
    Arrays that broadcast together. One of the two may be a Python number.
)";

constexpr const char* kKeywords = R"(out
    An array to write the result to, and to return. It must have exactly the result's shape, type
    and queue, and may overlap an input.
order
    The layout of a new result: "C" by rows, "F" by columns, "A" by columns only if every input
    is, or "K" as near to the inputs' as it can be.
)";

std::string heading(const std::string& title) {
  return "\n" + title + "\n" + std::string(title.size(), '-') + "\n";
}

std::string entry(const std::string& name, const std::string& text) {
  return name + "\n    " + text + "\n";
}

/// What becomes of inputs of a lower kind than any that the operation runs in.
const char* promotion_of(const Row& row) {
  if (row.has(kBool)) return "";
  if (row.has(kInteger)) return "\n    bool gives int8.";
  if (!row.has(kReal)) return "\n    Real numbers are converted to complex first.";
  return "\n    bool and integers of 8 bits give float16, those of 16 bits float32, and wider ones"
         "\n    the device's widest real type.";
}

std::string result_of(const Row& row) {
  std::string alike = row.arity == 1 ? "An array of the type of `x`."
                                     : "An array of the type to which the inputs promote.";
  switch (row.rule) {
    case Rule::same:
      return alike + promotion_of(row);
    case Rule::numeric:
      break;
    case Rule::quotient:
      return alike + "\n    Integers give the device's widest real type.";
    case Rule::part:
      return std::string("A new array of the type of `x`, or of its parts if it is complex.") +
             promotion_of(row);
    case Rule::predicate:
      return "A bool array.";
    case Rule::logical:
      return "A bool array. Any input but zero counts as true.";
    case Rule::comparison:
      return "A bool array. Integers of any two types are compared exactly, and complex numbers by "
             "real\n    part first.";
  }
  return alike;
}

std::string type_error_of(const Row& row) {
  const bool is_unary = row.arity == 1;
  const std::string not_array = is_unary ? "If `x` is not a usm_ndarray"
                                         : "If an input is neither a usm_ndarray nor a number";
  if (row.rule == Rule::numeric) {
    return not_array + (is_unary ? ", or is bool." : ", or both are bool.");
  }
  if (row.rule == Rule::logical || row.has(kComplex)) return not_array + ".";
  if (row.has(kReal)) return not_array + ", or is complex.";
  return not_array + (is_unary ? ", or is floating-point."
                               : ", or is floating-point.\n    A signed integer with uint64 "
                                 "promotes to floating point too.");
}

std::string errors_of(const Row& row) {
  constexpr const char* kPlacement = "hetra.utils.ExecutionPlacementError";
  const std::string bad_out = "`out` has another shape or type than the result.";
  std::string errors = entry("TypeError", type_error_of(row));
  if (row.arity == 1) {
    return errors + entry("ValueError", "If " + bad_out) +
           entry(kPlacement, "If `out` is on another queue than `x`.");
  }
  errors += entry("ValueError", "If the shapes do not broadcast, or " + bad_out);
  if (row.has(kInteger) && row.rule != Rule::comparison) {
    errors += entry("OverflowError", "If a Python integer does not fit the array's integer type.");
  }
  return errors + entry(kPlacement,
                        "If the arrays are on different queues, an input is NumPy's array, or "
                        "both are numbers.");
}

}  // namespace

std::string docstring_of(Op op) {
  const auto index = static_cast<std::size_t>(op);
  const Row& row = kRows.at(index);
  return std::string(row.description) + "\n" + heading("Parameters") +
         (row.arity == 1 ? kOneInput : kTwoInputs) + kKeywords + heading("Returns") +
         entry("usm_ndarray", result_of(row)) + heading("Raises") + errors_of(row) + "\n" +
         kExamples.at(index).second.section();
}

}  // namespace hetra::python
