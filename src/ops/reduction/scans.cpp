// Running reductions, and differences.

#include <limits>

#include "base/shape.hpp"
#include "engine/engine.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "ops/creation/filled.hpp"
#include "ops/manipulation/views.hpp"
#include "ops/reduction/accumulation.hpp"

namespace hetra {
namespace {

using expr::Reducer;

/// The elements are converted to `type` first, and the result to `options.dtype` if that differs.
Array scan(const Array& given, const ScanOptions& options, Reducer reducer, DType type,
           const Scalar& initial) {
  if (!options.axis && given.ndim() > 1) {
    fail(Errc::value, "an array of shape ", given.shape(),
         " has several axes; say which with axis");
  }
  if (given.ndim() == 0 && !options.include_initial) {
    const Array vector =
        scan(flattened(given), {options.axis, options.dtype}, reducer, type, initial);
    return delivered(reshape(vector, {}), options.out);
  }
  const Array x = given.ndim() == 0 ? flattened(given) : given;
  const std::size_t axis = normalize_axis(options.axis.value_or(0), x.ndim());
  const Queue& queue = x.queue();
  const DType result_type = options.dtype.value_or(type);
  const DType working = accumulator(reducer, type);
  const std::int64_t first = options.include_initial ? 1 : 0;
  Dims shape = x.shape();
  shape[axis] += first;
  check_supported(queue, result_type);
  if (options.out != nullptr) check_out(*options.out, queue, shape, result_type);

  const Array totals = allocate(queue, x.usm_kind(), working, shape, natural_axes(shape.size()));
  const bool is_ready =
      first == 0 && x.dtype() == working && type == working && x.is_c_contiguous();
  if (!is_ready) {
    assign(slice_of(totals, axis, 0, first), initial);
    assign(slice_of(totals, axis, first, shape[axis]),
           type == working ? x : asarray(x, {.dtype = type}));
  }
  if (totals.size() != 0) {
    const std::span extents(shape);
    const engine::ScanPlan plan{reducer,
                                working,
                                address_of(is_ready ? x : totals),
                                address_of(totals),
                                element_count(extents.first(axis)),
                                shape[axis],
                                element_count(extents.subspan(axis + 1))};
    use_arrays(queue, {&x, &totals}, [&] { engine::engine_for(queue).scan(queue, plan); });
  }
  return delivered(asarray(totals, {.dtype = result_type}), options.out);
}

Array running_extreme(const Array& x, const ScanOptions& options, Reducer reducer) {
  if (options.include_initial) {
    fail(Errc::value, "no elements have no ", expr::info(reducer).name,
         "; leave include_initial out");
  }
  return scan(x, options, reducer, options.dtype.value_or(x.dtype()), 0);
}

}  // namespace

Array cumulative_sum(const Array& x, const ScanOptions& options) {
  return scan(x, options, Reducer::sum, total_type(x, options.dtype), 0);
}

Array cumulative_prod(const Array& x, const ScanOptions& options) {
  return scan(x, options, Reducer::prod, total_type(x, options.dtype), 1);
}

Array cumulative_logsumexp(const Array& x, const ScanOptions& options) {
  return scan(x, options, Reducer::logsumexp,
              real_total_type("cumulative_logsumexp", x, options.dtype),
              -std::numeric_limits<double>::infinity());
}

Array cumulative_min(const Array& x, const ScanOptions& options) {
  return running_extreme(x, options, Reducer::min);
}

Array cumulative_max(const Array& x, const ScanOptions& options) {
  return running_extreme(x, options, Reducer::max);
}

Array diff(const Array& x, std::int64_t axis, std::int64_t order,
           const std::optional<Operand>& prepend, const std::optional<Operand>& append) {
  if (order < 0) {
    fail(Errc::value, "the order of a difference must not be negative, and is ", order);
  }
  const std::size_t along = normalize_axis(axis, x.ndim());
  std::vector<Array> parts;
  for (const std::optional<Operand>& part : {prepend, std::optional<Operand>(x), append}) {
    if (!part) continue;
    Dims shape = x.shape();
    shape[along] = 1;
    const Array array =
        array_of(*part, x.queue(), common_type(x.queue(), {x, *part}), x.usm_kind());
    parts.push_back(array.ndim() == 0 ? broadcast_to(array, shape) : array);
  }
  Array result = parts.size() > 1 || order == 0 ? concat(parts, axis) : x;
  for (std::int64_t step = 0; step < order && result.shape()[along] != 0; ++step) {
    const std::int64_t length = result.shape()[along];
    const Array later = slice_of(result, along, 1, length);
    const Array earlier = slice_of(result, along, 0, length - 1);
    result = result.dtype() == DType::boolean ? later != earlier : later - earlier;
  }
  return result;
}

}  // namespace hetra
