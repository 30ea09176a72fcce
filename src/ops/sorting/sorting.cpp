// The engines sort real numbers of 4 or 8 bytes along the last axis. This maps every type and axis
// to that.

#include "hetra/sorting.hpp"

#include "array/access.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

/// For a type that is not complex.
Array run_sort(const Array& x, bool descending, bool gives_positions) {
  const DType type = size_of(x.dtype()) >= 4 ? x.dtype()
                     : is_inexact(x.dtype()) ? DType::float32
                                             : DType::int32;
  const Queue& queue = x.queue();
  const Array input = asarray(x, {.dtype = type, .order = Order::c});
  const Array output =
      empty(x.shape(), {gives_positions ? DType::int64 : type, queue, x.usm_kind()});
  if (x.size() != 0) {
    const std::int64_t length = x.shape().back();
    const engine::SortPlan plan{type,
                                descending,
                                gives_positions,
                                address_of(input),
                                address_of(output),
                                x.size() / length,
                                length};
    use_arrays(queue, {&input}, [&] { engine::engine_for(queue).sort(queue, plan); });
  }
  return gives_positions ? output : asarray(output, {.dtype = x.dtype()});
}

Array order_of_rows(const Array& x, bool descending) {
  if (!is_complex(x.dtype())) return run_sort(x, descending, true);
  // Stable sorts by the least significant part first. The last one puts NaNs at the end.
  Array order = order_of_rows(imag_view(x), descending);
  for (const Array& part : {real_view(x), isnan(x)}) {
    order = take_along_axis(order, order_of_rows(take_along_axis(part, order), descending));
  }
  return order;
}

Array sorted_rows(const Array& x, bool descending) {
  return is_complex(x.dtype()) ? take_along_axis(x, order_of_rows(x, descending))
                               : run_sort(x, descending, false);
}

Array along_last_axis(const Array& x, std::int64_t axis, bool descending,
                      Array (*work)(const Array&, bool)) {
  if (x.ndim() == 0) return reshape(along_last_axis(flattened(x), axis, descending, work), {});
  return moveaxis(work(moveaxis(x, {axis}, {-1}), descending), {-1}, {axis});
}

}  // namespace

Array sort(const Array& x, std::int64_t axis, bool descending) {
  return along_last_axis(x, axis, descending, sorted_rows);
}

Array argsort(const Array& x, std::int64_t axis, bool descending) {
  return along_last_axis(x, axis, descending, order_of_rows);
}

TopK top_k(const Array& x, std::int64_t k, std::optional<std::int64_t> axis, bool largest) {
  if (!axis && x.ndim() == 0 && k == 1) {
    return {asarray(x, {}, Copy::always), zeros_like(x, {.dtype = DType::int64})};
  }
  if (!axis) return top_k(flattened(x), k, 0, largest);
  const std::size_t along = normalize_axis(*axis, x.ndim());
  if (k < 0 || k > x.shape()[along]) {
    fail(Errc::value, "k must be from 0 to ", x.shape()[along], ", not ", k);
  }
  const Array indices =
      asarray(slice_of(argsort(x, *axis, largest), along, 0, k), {.order = Order::c}, Copy::always);
  return {take_along_axis(x, indices, *axis), indices};
}

}  // namespace hetra
