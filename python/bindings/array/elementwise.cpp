// The element-wise functions and operators.

#include <array>

#include "array/elementwise_docs.hpp"
#include "array/functions.hpp"
#include "hetra/elementwise.hpp"

namespace hetra::python {
namespace {

struct Function {
  const char* name;
  Op op;
  int arity;
};

constexpr std::array kFunctions{
#define HETRA_PUBLIC_OPS_ONLY
#define HETRA_OP(name, arity, types, rule, description) Function{#name, Op::name, arity},
#include "hetra/ops.def"
#undef HETRA_OP
};

constexpr auto kArithmetic = std::to_array<Named<Op>>({
    {"add", Op::add},
    {"sub", Op::subtract},
    {"mul", Op::multiply},
    {"truediv", Op::divide},
    {"floordiv", Op::floor_divide},
    {"mod", Op::remainder},
    {"pow", Op::pow},
    {"and", Op::bitwise_and},
    {"or", Op::bitwise_or},
    {"xor", Op::bitwise_xor},
    {"lshift", Op::bitwise_left_shift},
    {"rshift", Op::bitwise_right_shift},
});

constexpr auto kComparisons = std::to_array<Named<Op>>({
    {"__eq__", Op::equal},
    {"__ne__", Op::not_equal},
    {"__lt__", Op::less},
    {"__le__", Op::less_equal},
    {"__gt__", Op::greater},
    {"__ge__", Op::greater_equal},
});

constexpr auto kUnary = std::to_array<Named<Op>>({
    {"__neg__", Op::negative},
    {"__pos__", Op::positive},
    {"__abs__", Op::abs},
    {"__invert__", Op::bitwise_invert},
});

ElementwiseOptions options_from(nb::handle out, nb::handle order) {
  return {optional_array_from(out, "out"), order_from(order, "CFAK")};
}

void bind_function(nb::module_& module, const Function& function) {
  const std::string array = "hetra._core.usm_ndarray";
  const std::string inputs = function.arity == 1
                                 ? "x: " + array
                                 : "x1: " + array + " | complex, x2: " + array + " | complex";
  const std::string signature = std::string("def ") + function.name + "(" + inputs +
                                ", /, *, out: " + array + " | None = None, order: str = 'K') -> " +
                                array;
  const std::string doc = docstring_of(function.op);
  const auto define = [&](auto body, auto... inputs) {
    module.def(function.name, body, inputs..., nb::kw_only(), "out"_a = nb::none(), "order"_a = "K",
               nb::sig(signature.c_str()), doc.c_str(), kInterruptible);
  };
  const Op op = function.op;
  if (function.arity == 1) {
    define(
        [op](Any x, Any out, Any order) {
          const ElementwiseOptions options = options_from(out, order);
          return same_or_new(out, hetra::apply(op, std::array{Operand(array_from(x))}, options));
        },
        nb::arg());
  } else {
    define(
        [op](Any x1, Any x2, Any out, Any order) {
          const ElementwiseOptions options = options_from(out, order);
          const std::array operands{operand_from(x1, "x1"), operand_from(x2, "x2")};
          return same_or_new(out, hetra::apply(op, operands, options));
        },
        nb::arg(), nb::arg());
  }
}

enum class Form : std::uint8_t { forward, reflected, in_place };

void bind_operator(ArrayClass& array, const std::string& name, Op op, Form form) {
  array.def(name.c_str(), [op, form](nb::pointer_and_handle<Array> self, Any other) -> ArrayObject {
    const Interruption interruption;
    const std::optional<Operand> operand = try_operand(other);
    if (!operand) return nb::not_implemented();
    if (form == Form::in_place) {
      apply_in_place(op, *self.p, *operand);
      return nb::borrow(self.h);
    }
    const Operand x = *self.p;
    return nb::cast(hetra::apply(
        op, form == Form::forward ? std::array{x, *operand} : std::array{*operand, x}));
  });
}

}  // namespace

void bind_elementwise(nb::module_& module, ArrayClass& array) {
  nb::module_ functions = module.def_submodule("elementwise", "The element-wise functions.");
  for (const Function& function : kFunctions) bind_function(functions, function);
  def_function(module, "where",
               +[](In condition, const Operand& x1, const Operand& x2, Out out, Order order) {
                 return where(condition, x1, x2, {out, order});
               },
               {"condition", "x1", "x2", "out", "order"});
  def_function(module, "clip",
               +[](In x, MaybeOperand least, MaybeOperand most, Out out, Order order) {
                 return clip(x, least, most, {out, order});
               },
               {"x", "min", "max", "out", "order"});
  def_function(module, "allclose", allclose, {"a1", "a2", "atol", "rtol", "equal_nan"});

  for (const auto& [stem, op] : kArithmetic) {
    bind_operator(array, std::string("__") + stem + "__", op, Form::forward);
    bind_operator(array, std::string("__r") + stem + "__", op, Form::reflected);
    bind_operator(array, std::string("__i") + stem + "__", op, Form::in_place);
  }
  for (const auto& [name, op] : kComparisons) bind_operator(array, name, op, Form::forward);
  for (const auto& unary : kUnary) {
    array.def(unary.name, [op = unary.value](const Array& x) {
      const Interruption interruption;
      return hetra::apply(op, std::array{Operand(x)});
    });
  }
  array.attr("__hash__") = nb::none();
}

}  // namespace hetra::python
