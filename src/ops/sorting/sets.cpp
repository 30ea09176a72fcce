#include "hetra/sets.hpp"

#include "array/computation.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/fuse.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "hetra/sorting.hpp"
#include "ops/indexing/selection.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

/// Below this, finding the range costs more than sorting.
constexpr std::int64_t kLeastForTable = 1 << 12;

/// The distinct integers, if their range is small enough to tick them off in a table.
std::optional<Array> unique_by_table(const Array& x) {
  if (!is_integer(x.dtype()) || x.size() < kLeastForTable) return std::nullopt;
  const std::array ends = call_fused([&] { return std::array{min(x), max(x)}; });
  const Scalar least = ends[0].item();
  const long double range = ends[1].item().real() - least.real() + 1;
  if (range > static_cast<long double>(x.size())) return std::nullopt;

  const Array table =
      zeros({static_cast<std::int64_t>(range)}, {DType::boolean, x.queue(), x.usm_kind()});
  Computation computation(x.queue(), x.shape());
  expr::Graph& graph = computation.graph();
  const expr::Value entry = graph.apply(Op::subtract, DType::int64,
                                        {computation.read(x), computation.read(least, x.dtype())});
  // Looking first spares the caches all but a few writes. A stale answer only costs one more.
  const std::array parts{computation.gather(table, entry),
                         computation.read(expr::kNowhere, DType::int64)};
  const expr::Value offset = graph.select(parts[0], DType::int64, parts[1], entry);
  computation.scatter(table, offset, computation.read(true, DType::boolean));
  return asarray(nonzero(table)[0], {.dtype = x.dtype()}) + least;
}

}  // namespace

Unique unique(const Array& x, const UniqueOptions& options) {
  if (!options.indices && !options.inverse && !options.counts) {
    if (auto values = unique_by_table(x)) return {std::move(*values)};
  }
  const Array all = flattened(x);
  const std::int64_t size = all.size();
  const std::optional<Array> order =
      options.indices || options.inverse ? std::optional(argsort(all)) : std::nullopt;
  const Array sorted = order ? take(all, *order) : sort(all);

  const Array is_first = ones_like(sorted, {.dtype = DType::boolean});
  if (size > 1) {
    const Array later = slice_of(is_first, 0, 1, size);
    not_equal(slice_of(sorted, 0, 1, size), slice_of(sorted, 0, 0, size - 1), {.out = &later});
  }
  const Array starts = nonzero(is_first)[0];

  Unique result{take(sorted, starts)};
  if (options.counts) result.counts = diff(starts, 0, 1, std::nullopt, size);
  if (order && options.indices) result.indices = take(*order, starts);
  if (order && options.inverse) {
    const Array inverse = empty_like(*order);
    Selection places(inverse, inverse.shape(), {0});
    places.add(*order, 0);
    places.write(cumulative_sum(is_first) - 1, false);
    result.inverse = reshape(inverse, x.shape());
  }
  return result;
}

Array isin(const Operand& x, const Operand& tests, bool invert) {
  const auto [queue, kind] = place({x, tests});
  if (x.array() == nullptr) {
    const Array found = any(equal(x, tests));
    return invert ? ~found : found;
  }
  const auto compare = [&](const Operand& other) {
    return hetra::apply(invert ? Op::not_equal : Op::equal, std::array{x, other},
                        {.order = Order::c});
  };
  if (tests.array() == nullptr) return compare(tests);
  if (tests.array()->size() == 0) {
    return full(x.array()->shape(), invert, {DType::boolean, queue, kind});
  }

  // Signed integers and uint64 would meet in floating point. Their bits find the one candidate too,
  // and the last comparison is exact.
  const DType common = common_type(queue, {x, tests});
  const DType type = is_inexact(common) && is_integer(x.dtype()) && is_integer(tests.dtype())
                         ? DType::int64
                         : common;
  const Array sorted = sort(asarray(flattened(*tests.array()), {.dtype = type}));
  const Array places = searchsorted(sorted, asarray(*x.array(), {.dtype = type}));
  const Array candidates =
      asarray(reshape(take(sorted, flattened(places)), places.shape()), {.dtype = tests.dtype()});
  return compare(candidates);
}

}  // namespace hetra
