// The shortcut of the ufuncs, and the operators, which are ufuncs.

#include "hetra/detail/direct.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/products.hpp"
#include "numpy/dispatcher.hpp"
#include "numpy/host_data.hpp"

namespace hetra::python::numpy {
namespace {

using Operands = SmallVector<Operand, 2>;

/// What computes a ufunc.
struct Operation {
  Op op;
  Operands operands;
};

/// NumPy refuses an integer to a negative power, and takes a root or a reciprocal as just that.
std::optional<Operation> power(Operands operands, Kind kind) {
  const Operand& exponent = operands[1];
  const bool is_number = exponent.array() == nullptr && exponent.scalar().imag() == 0;
  if (kind < Kind::real) {
    const bool may_be_negative = is_number ? exponent.scalar().real() < 0
                                           : kind_of(exponent.dtype()) == Kind::signed_integer;
    if (may_be_negative) return std::nullopt;
  } else if (is_number && exponent.is_weak() && kind_of(operands[0].dtype()) == kind) {
    if (exponent.scalar().real() == 0.5) return Operation{Op::sqrt, {operands[0]}};
    if (exponent.scalar().real() == -1) return Operation{Op::reciprocal, {operands[0]}};
  }
  return Operation{Op::pow, std::move(operands)};
}

/// NumPy computes on a signed integer and a uint64 in floating point.
bool mixes_signs(const Operands& operands) {
  const auto is_signed = [](const Operand& x) {
    return !x.is_weak() && kind_of(x.dtype()) == Kind::signed_integer;
  };
  return std::ranges::any_of(operands, is_signed) &&
         std::ranges::count(operands, DType::uint64, &Operand::dtype) != 0;
}

std::optional<Operation> choose(const Dispatcher& ufunc, Operands operands) {
  Kind kind = Kind::boolean;
  for (const Operand& operand : operands) kind = std::max(kind, kind_of(operand.dtype()));
  const std::optional<Op> op = ufunc.ops[static_cast<std::size_t>(kind)];
  if (!op || mixes_signs(operands)) return std::nullopt;
  if (*op == Op::pow && operands.size() == 2) return power(std::move(operands), kind);
  return Operation{*op, std::move(operands)};
}

/// Copies host data to `uploaded`, on the device of `other` if that is an `ndarray`. A list
/// times an element is a longer list.
std::optional<Operand> upload_beside(nb::handle data, nb::handle other,
                                     std::optional<Array>& uploaded) {
  if (!is_ndarray(other)) return std::nullopt;
  const Array& x = object_of(other).array;
  uploaded = upload_plain(data, {.queue = x.queue(), .usm_kind = x.usm_kind()});
  return uploaded ? std::optional<Operand>(*uploaded) : std::nullopt;
}

/// The ufuncs behind the operators. The first are in the order of Python's `Py_LT` to `Py_GE`.
constexpr auto kUfuncNames = std::to_array<std::string_view>(
    {"less",        "less_equal", "equal",       "not_equal",  "greater",      "greater_equal",
     "add",         "subtract",   "multiply",    "divide",     "floor_divide", "remainder",
     "power",       "matmul",     "bitwise_and", "bitwise_or", "bitwise_xor",  "left_shift",
     "right_shift", "divmod",     "negative",    "positive",   "absolute",     "invert"});
constinit std::array<PyObject*, kUfuncNames.size()> ufuncs{};

consteval std::size_t ufunc_at(std::string_view name) {
  return std::ranges::find(kUfuncNames, name) - kUfuncNames.begin();
}

nb::handle ufunc_of(std::size_t at) {
  if (ufuncs[at] == nullptr) throw Error(Errc::type, "hetra.numpy has not been fully imported");
  return ufuncs[at];
}

const Dispatcher& dispatcher_of(nb::handle ufunc) {
  return *reinterpret_cast<const Dispatcher*>(ufunc.ptr());
}

nb::object operate(std::size_t at, PyObject* x1, PyObject* x2) {
  const nb::handle ufunc = ufunc_of(at);
  const nb::object result = attempt([&] {
    return at == ufunc_at("matmul") ? multiply_matrices(x1, x2)
                                    : apply_ufunc(dispatcher_of(ufunc), std::array{x1, x2});
  });
  return result.is_valid() ? result : ufunc.attr("_as_operator")(nb::handle(x1), nb::handle(x2));
}

template <std::size_t kAt>
PyObject* unary(PyObject* x) noexcept {
  return guarded([=] { return ufunc_of(kAt)(nb::handle(x)); });
}

template <std::size_t kAt>
PyObject* binary(PyObject* x1, PyObject* x2) noexcept {
  return guarded([=] { return operate(kAt, x1, x2); });
}

template <std::size_t kAt>
PyObject* in_place(PyObject* target, PyObject* other) noexcept {
  return guarded([=] {
    if (is_device_scalar(target)) return operate(kAt, target, other);
    const nb::handle ufunc = ufunc_of(kAt);
    const nb::object result =
        attempt([&] { return apply_in_place(dispatcher_of(ufunc), target, other); });
    return result.is_valid() ? result
                             : ufunc.attr("_in_place")(nb::handle(target), nb::handle(other));
  });
}

/// Python's `pow` may be given a modulus.
template <binaryfunc kPower>
PyObject* ternary(PyObject* x1, PyObject* x2, PyObject* modulus) noexcept {
  return modulus == Py_None ? kPower(x1, x2) : Py_NewRef(Py_NotImplemented);
}

PyObject* compare(PyObject* x1, PyObject* x2, int comparison) noexcept {
  return guarded([=] { return operate(comparison, x1, x2); });
}

template <std::size_t kAt>
void add_operator(Slots& slots, int plain, int assigning) {
  slots.insert(slots.end(), {slot(plain, binary<kAt>), slot(assigning, in_place<kAt>)});
}

}  // namespace

nb::object apply_ufunc(const Dispatcher& ufunc, std::span<PyObject* const> inputs, nb::handle out) {
  Operands operands;
  std::optional<Array> uploaded;
  for (PyObject* const input : inputs) {
    auto operand = plain_operand(input);
    if (!operand && inputs.size() == 2) {
      operand = upload_beside(input, input == inputs[0] ? inputs[1] : inputs[0], uploaded);
    }
    if (!operand) return {};
    operands.push_back(*operand);
  }
  if (std::ranges::none_of(operands, &Operand::array)) {
    if (!out.is_none() || ufunc.on_numbers == Py_None) return {};
    PyObject* const result =
        PyObject_Vectorcall(ufunc.on_numbers, inputs.data(), inputs.size(), nullptr);
    if (result == nullptr) throw nb::python_error();
    return nb::steal(result);
  }
  const auto operation = choose(ufunc, std::move(operands));
  if (!operation) return {};
  if (out.is_none()) {
    if (auto result = direct::apply(operation->op, operation->operands)) {
      return make_result(std::move(*result));
    }
    return make_result(hetra::apply(operation->op, operation->operands));
  }
  if (!is_ndarray(out)) return {};
  const Array& target = object_of(out).array;
  if (!direct::apply(operation->op, operation->operands, target)) {
    hetra::apply(operation->op, operation->operands, {&target});
  }
  return nb::borrow(out);
}

nb::object apply_in_place(const Dispatcher& ufunc, nb::handle target, nb::handle other) {
  std::optional<Array> uploaded;
  auto operand = plain_operand(other);
  if (!operand) operand = upload_beside(other, target, uploaded);
  if (!is_ndarray(target) || !operand) return {};
  const Array& x = object_of(target).array;
  const auto operation = choose(ufunc, {x, *operand});
  if (!operation) return {};
  if (direct::apply(operation->op, operation->operands, x)) return nb::borrow(target);
  if (operation->operands.size() == 1) {
    hetra::apply(operation->op, operation->operands, {&x});
  } else {
    hetra::apply_in_place(operation->op, x, *operand);
  }
  return nb::borrow(target);
}

nb::object multiply_matrices(nb::handle x1, nb::handle x2) {
  if (!is_ndarray(x1) || !is_ndarray(x2)) return {};
  return make_result(matmul(object_of(x1).array, object_of(x2).array, {.order = Order::c}));
}

void add_operator_slots(Slots& slots) {
  add_operator<ufunc_at("add")>(slots, Py_nb_add, Py_nb_inplace_add);
  add_operator<ufunc_at("subtract")>(slots, Py_nb_subtract, Py_nb_inplace_subtract);
  add_operator<ufunc_at("multiply")>(slots, Py_nb_multiply, Py_nb_inplace_multiply);
  add_operator<ufunc_at("divide")>(slots, Py_nb_true_divide, Py_nb_inplace_true_divide);
  add_operator<ufunc_at("floor_divide")>(slots, Py_nb_floor_divide, Py_nb_inplace_floor_divide);
  add_operator<ufunc_at("remainder")>(slots, Py_nb_remainder, Py_nb_inplace_remainder);
  add_operator<ufunc_at("matmul")>(slots, Py_nb_matrix_multiply, Py_nb_inplace_matrix_multiply);
  add_operator<ufunc_at("bitwise_and")>(slots, Py_nb_and, Py_nb_inplace_and);
  add_operator<ufunc_at("bitwise_or")>(slots, Py_nb_or, Py_nb_inplace_or);
  add_operator<ufunc_at("bitwise_xor")>(slots, Py_nb_xor, Py_nb_inplace_xor);
  add_operator<ufunc_at("left_shift")>(slots, Py_nb_lshift, Py_nb_inplace_lshift);
  add_operator<ufunc_at("right_shift")>(slots, Py_nb_rshift, Py_nb_inplace_rshift);
  slots.insert(slots.end(),
               {slot(Py_nb_power, ternary<binary<ufunc_at("power")>>),
                slot(Py_nb_inplace_power, ternary<in_place<ufunc_at("power")>>),
                slot(Py_nb_divmod, binary<ufunc_at("divmod")>),
                slot(Py_nb_negative, unary<ufunc_at("negative")>),
                slot(Py_nb_positive, unary<ufunc_at("positive")>),
                slot(Py_nb_absolute, unary<ufunc_at("absolute")>),
                slot(Py_nb_invert, unary<ufunc_at("invert")>), slot(Py_tp_richcompare, compare)});
}

void bind_operators(nb::module_& module) {
  module.def("set_operators", [type = nb::getattr(module, "Dispatcher").release()](Any space) {
    for (std::size_t at = 0; at < ufuncs.size(); ++at) {
      nb::object ufunc = space.attr(nb::str(kUfuncNames[at].data(), kUfuncNames[at].size()));
      if (!nb::isinstance(ufunc, type)) wrong_type("each operator", "a ufunc", ufunc);
      ufuncs[at] = ufunc.release().ptr();
    }
  });
}

}  // namespace hetra::python::numpy
