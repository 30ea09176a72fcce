// Products and linear algebra.

#include <cmath>

#include "array/functions.hpp"
#include "hetra/detail/triangular_factor.hpp"
#include "hetra/linalg.hpp"
#include "hetra/products.hpp"

namespace hetra::python {
namespace {

template <auto kFunction, class... Options>
auto pair_from(In x, Options... options) {
  const auto [first, second] = kFunction(x, options...);
  return std::tuple(first, second);
}

linalg::MatrixNorm matrix_norm_from(nb::handle ord) {
  using enum linalg::MatrixNorm;
  if (nb::isinstance<nb::str>(ord)) {
    if (text_from(ord, "ord") == "fro") return frobenius;
    if (text_from(ord, "ord") == "nuc") return nuclear;
  } else {
    const double order = ord.is_none() ? 0 : real_from(ord, "ord");
    if (std::abs(order) == 1) return order > 0 ? largest_column : smallest_column;
    if (std::abs(order) == 2) return order > 0 ? largest_singular_value : smallest_singular_value;
    if (std::isinf(order)) return order > 0 ? largest_row : smallest_row;
  }
  throw Error(Errc::value,
              std::string("ord must be 'fro', 'nuc', 1, -1, 2, -2, inf or -inf, not ") +
                  nb::repr(ord).c_str());
}

Array contract(In x1, In x2, Any axes) {
  if (!is_list_or_tuple(axes)) return tensordot(x1, x2, integer_from(axes, "axes"));
  if (nb::len(axes) != 2) {
    throw Error(Errc::value, "axes must be a number, or two sequences of axes");
  }
  return tensordot(x1, x2, dims_from(axes[0], "axes"), dims_from(axes[1], "axes"));
}

void bind_products(nb::module_& module, ArrayClass& array) {
  def_function(module, "matmul",
               +[](In x1, In x2, Out out, MaybeType dtype, Order order) {
                 return matmul(x1, x2, {out, order}, dtype);
               },
               {"x1", "x2", "out", "dtype", "order"});
  def_function(module, "tensordot", contract, {"x1", "x2", "axes"});
  def_function(module, "vecdot", vecdot, {"x1", "x2", "axis"});

  // Of two arrays, Python never asks the second.
  array
      .def(
          "__matmul__",
          [](In x, Any other) -> ArrayObject {
            if (!try_operand(other)) return nb::not_implemented();
            return nb::cast(matmul(x, array_from(other, "x2")));
          },
          kInterruptible)
      .def("__rmatmul__",
           [](In x, Any other) -> ArrayObject {
             if (!try_operand(other)) return nb::not_implemented();
             return nb::cast(matmul(array_from(other, "x1"), x));
           })
      .def(
          "__imatmul__",
          [](nb::pointer_and_handle<Array> x, Any other) -> ArrayObject {
            if (!try_operand(other)) return nb::not_implemented();
            matmul_in_place(*x.p, array_from(other, "x2"));
            return nb::borrow(x.h);
          },
          kInterruptible);
}

}  // namespace

void bind_linalg(nb::module_& module, ArrayClass& array) {
  using namespace linalg;  // NOLINT(google-build-using-namespace)
  bind_products(module, array);
  def_function(module, "cholesky", cholesky, {"x", "upper"});
  def_function(module, "qr", pair_from<qr, bool>, {"x", "mode"});
  def_function(module, "triangular_factor", triangular_factor, {"x", "any_signs"});
  def_function(module, "svd",
               +[](In x, bool full_matrices) {
                 const auto [u, s, vh] = svd(x, full_matrices);
                 return std::tuple(u, s, vh);
               },
               {"x", "full_matrices"});
  def_function(module, "svdvals", svdvals, {"x"});
  def_function(module, "eigh", pair_from<eigh>, {"x"});
  def_function(module, "eigvalsh", eigvalsh, {"x"});
  def_function(module, "eig", pair_from<eig>, {"x"});
  def_function(module, "eigvals", eigvals, {"x"});
  def_function(module, "det", det, {"x"});
  def_function(module, "slogdet", pair_from<slogdet>, {"x"});
  def_function(module, "solve", solve, {"x1", "x2"});
  def_function(module, "inv", inv, {"x"});
  def_function(module, "pinv", pinv, {"x", "rtol"});
  def_function(module, "matrix_rank", matrix_rank, {"x", "rtol"});
  def_function(module, "matrix_power", matrix_power, {"x", "n"});
  def_function(module, "diagonal", diagonal, {"x", "offset"});
  def_function(module, "trace", trace, {"x", "offset", "dtype"});
  def_function(module, "outer", outer, {"x1", "x2"});
  def_function(module, "cross", cross, {"x1", "x2", "axis"});
  def_function(module, "vector_norm", vector_norm, {"x", "axis", "keepdims", "ord"});
  def_function(
      module, "matrix_norm",
      +[](In x, bool keepdims, Any ord) { return matrix_norm(x, keepdims, matrix_norm_from(ord)); },
      {"x", "keepdims", "ord"});
}

}  // namespace hetra::python
