// The engines sort real numbers of 4 or 8 bytes along the last axis. This maps every type and axis
// to that.

#include "hetra/sorting.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "array/access.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "ops/manipulation/views.hpp"
#include "ops/sorting/sorted_as.hpp"

namespace hetra {
namespace {

/// As in `engine::SortPlan`.
struct Request {
  bool descending;
  std::span<const std::int64_t> ranks = {};
};

/// For a type that is not complex.
Array run_sort(const Array& x, const Request& request, bool gives_positions) {
  const DType type = sorted_as(x.dtype());
  const Queue& queue = x.queue();
  const Array input = asarray(x, {.dtype = type, .order = Order::c});
  const Array output =
      empty(x.shape(), {gives_positions ? DType::int64 : type, queue, x.usm_kind()});
  if (x.size() != 0) {
    const std::int64_t length = x.shape().back();
    const engine::SortPlan plan{type,
                                request.descending,
                                gives_positions,
                                address_of(input),
                                address_of(output),
                                x.size() / length,
                                length,
                                request.ranks};
    use_arrays(queue, {&input}, [&] { engine::engine_for(queue).sort(queue, plan); });
  }
  return gives_positions ? output : asarray(output, {.dtype = x.dtype()});
}

Array order_of_rows(const Array& x, const Request& request) {
  if (!is_complex(x.dtype())) return run_sort(x, request, true);
  // Stable sorts by the least significant part first. The last one puts NaNs at the end.
  const Request whole{request.descending};
  Array order = order_of_rows(imag_view(x), whole);
  for (const Array& part : {real_view(x), isnan(x)}) {
    order = take_along_axis(order, order_of_rows(take_along_axis(part, order), whole));
  }
  return order;
}

Array sorted_rows(const Array& x, const Request& request) {
  return is_complex(x.dtype()) ? take_along_axis(x, order_of_rows(x, request))
                               : run_sort(x, request, false);
}

using Work = Array(const Array&, const Request&);

Array along_last_axis(const Array& x, std::int64_t axis, const Request& request, Work* work) {
  if (x.ndim() == 0) return reshape(along_last_axis(flattened(x), axis, request, work), {});
  return moveaxis(work(moveaxis(x, {axis}, {-1}), request), {-1}, {axis});
}

Array select(const Array& x, std::span<const std::int64_t> places, std::int64_t axis, Work* work) {
  const std::int64_t length = x.shape()[normalize_axis(axis, x.ndim())];
  std::vector<std::int64_t> ranks;
  for (const std::int64_t place : places.first(x.size() != 0 ? places.size() : 0)) {
    if (place < -length || place >= length) {
      fail(Errc::value, "kth(=", place, ") out of bounds (", length, ")");
    }
    ranks.push_back(place < 0 ? place + length : place);
  }
  std::ranges::sort(ranks);
  return along_last_axis(x, axis, {false, ranks}, work);
}

}  // namespace

Array sort(const Array& x, std::int64_t axis, bool descending) {
  return along_last_axis(x, axis, {descending}, sorted_rows);
}

Array argsort(const Array& x, std::int64_t axis, bool descending) {
  return along_last_axis(x, axis, {descending}, order_of_rows);
}

Array partition(const Array& x, std::span<const std::int64_t> places, std::int64_t axis) {
  return select(x, places, axis, sorted_rows);
}

Array argpartition(const Array& x, std::span<const std::int64_t> places, std::int64_t axis) {
  return select(x, places, axis, order_of_rows);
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
  // Selecting pays if it leaves most of each row unsorted.
  constexpr std::int64_t kLeastPerRank = 32;
  std::vector<std::int64_t> ranks(k <= x.shape()[along] / kLeastPerRank ? k : 0);
  std::iota(ranks.begin(), ranks.end(), 0);
  const Array order = along_last_axis(x, *axis, {largest, ranks}, order_of_rows);
  const Array indices = asarray(slice_of(order, along, 0, k), {.order = Order::c}, Copy::always);
  return {take_along_axis(x, indices, *axis), indices};
}

}  // namespace hetra
