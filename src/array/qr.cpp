// QR decompositions. A solver is given no matrix that is wide, or taller than it can count.

#include "array/qr.hpp"

#include "array/workshop.hpp"
#include "hetra/hetra.hpp"

namespace hetra::linalg {
namespace {

using engine::Solver;

/// The error in Q's first rows, beside their size, grows with the root of the number of rows.
/// Beyond this many, single precision would leave fewer than four digits.
constexpr std::int64_t kRowsInSingle = 1 << 20;

Array rows_of(const Array& x, std::int64_t begin, std::int64_t end) {
  return slice_of(x, x.ndim() - 2, begin, end);
}

Array columns_of(const Array& x, std::int64_t begin, std::int64_t end) {
  return slice_of(x, x.ndim() - 1, begin, end);
}

Qr by_reflections(const Workshop& shop, const Array& x, Factors factors) {
  constexpr const char* kFailure = "the solver gave up";
  const std::int64_t inner = factors == Factors::full ? shop.rows : shop.columns;
  const Array a = shop.copy_of(x);
  const Array tau = shop.make({shop.columns});
  shop.for_each(kFailure, [&](Solver& solver, std::int64_t i, int* status) {
    solver.geqrf(shop.matrix(a, i), shop.at(tau, i), status);
  });
  const Array r = triu(rows_of(a, 0, inner));
  if (factors == Factors::none) return {r, r};
  const Array q = inner == shop.columns ? a : shop.make({shop.rows, inner});
  if (inner != shop.columns) {
    assign(q, eye(shop.rows, inner, 0, {shop.type, q.queue()}));
    assign(columns_of(q, 0, shop.columns), a);
  }
  shop.for_each(kFailure, [&](Solver& solver, std::int64_t i, int* status) {
    solver.orgqr(shop.matrix(q, i), static_cast<int>(shop.columns), shop.at(tau, i), status);
  });
  return {q, r};
}

/// The leading square alone decides Q.
Qr of_wide(const Workshop& shop, const Array& x) {
  const auto [q, r] = factorize(columns_of(x, 0, shop.rows), Factors::reduced);
  const Array rest = matmul(conj(matrix_transpose(q)), columns_of(x, shop.rows, shop.columns));
  return {q, concat(std::array{r, rest}, -1)};
}

/// Decomposes each half, and then their two triangles one above the other.
Qr of_tall(const Workshop& shop, const Array& x, Factors factors) {
  const Qr top = factorize(rows_of(x, 0, shop.rows / 2), factors);
  const Qr bottom = factorize(rows_of(x, shop.rows / 2, shop.rows), factors);
  Qr both = factorize(concat(std::array{top.r, bottom.r}, -2), factors);
  if (factors == Factors::none) return both;
  const std::array halves{matmul(top.q, rows_of(both.q, 0, shop.columns)),
                          matmul(bottom.q, rows_of(both.q, shop.columns, 2 * shop.columns))};
  return {concat(halves, -2), both.r};
}

}  // namespace

Qr factorize(const Array& x, Factors factors) {
  const Workshop shop(x, "qr");
  if (shop.rows < shop.columns) return of_wide(shop, x);
  const bool is_too_tall =
      shop.rows > engine::SolverLimits::kAnySide || shop.rows * shop.columns > shop.limits().qr;
  if (is_too_tall && shop.rows > 2 * shop.columns && factors != Factors::full) {
    return of_tall(shop, x, factors);
  }
  const DType wide = is_complex(shop.type) ? DType::complex128 : DType::float64;
  if (shop.rows > kRowsInSingle && shop.type != wide && x.queue().device().info().has_aspect_fp64) {
    const auto [q, r] = factorize(asarray(x, {wide}), factors);
    return {asarray(q, {shop.type}), asarray(r, {shop.type})};
  }
  return by_reflections(shop, x, factors);
}

Qr qr(const Array& x, bool complete) {
  const Workshop shop(x, "qr");
  const auto [q, r] = factorize(shop.prepared(x), complete ? Factors::full : Factors::reduced);
  return {shop.result(q), shop.result(r)};
}

}  // namespace hetra::linalg
