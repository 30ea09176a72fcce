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
#include "ops/indexing/compaction.hpp"
#include "ops/indexing/selection.hpp"
#include "ops/manipulation/views.hpp"
#include "ops/sorting/sorted_as.hpp"

namespace hetra {
namespace {

/// Below this, finding the range costs more than sorting.
constexpr std::int64_t kLeastForTable = 1 << 12;

/// Ticks off or counts the integers of `x` in a table, which spans their range.
class Table {
 public:
  Table(const Array& x, const Scalar& least, std::int64_t size)
      : x_(x), least_(least), size_(size) {}

  Unique unique(const UniqueOptions& options) const {
    const Array found = options.counts ? merged(Op::add, 0) : ticked();
    const Array entries = nonzero(found)[0];
    Unique result{asarray(entries, {.dtype = x_.dtype()}) + least_};
    if (options.counts) result.counts = take(found, entries);
    if (options.indices) result.indices = take(merged(Op::minimum, x_.size()), entries);
    if (options.inverse) {
      const Array ranks = cumulative_sum(found != 0) - 1;
      Computation computation(x_.queue(), x_.shape());
      result.inverse =
          computation.collect(computation.gather_within(ranks, entry(computation)), x_.usm_kind());
    }
    return result;
  }

 private:
  /// Held within the table, since memory that others can write may have changed.
  expr::Value entry(Computation& computation) const {
    expr::Graph& graph = computation.graph();
    const expr::Value above = graph.apply(
        Op::subtract, DType::uint64, {computation.read(x_), computation.read(least_, x_.dtype())});
    return graph.cast(graph.apply(Op::minimum, above, size_ - 1), DType::int64);
  }

  Array ticked() const {
    Array table = zeros({size_}, {DType::boolean, x_.queue(), x_.usm_kind()});
    Computation computation(x_.queue(), x_.shape());
    const expr::Value own = entry(computation);
    // Looking first spares the caches all but a few writes. A stale answer only costs one more.
    const std::array parts{computation.gather_within(table, own),
                           computation.read(expr::kNowhere, DType::int64)};
    const expr::Value offset = computation.graph().select(parts[0], DType::int64, parts[1], own);
    computation.scatter(table, offset, computation.read(true, DType::boolean));
    return table;
  }

  /// The sum of a one for each element, or the minimum of their positions.
  Array merged(Op op, std::int64_t start) const {
    const Array table = full({size_}, start, {DType::int64, x_.queue(), UsmKind::device});
    Computation computation(x_.queue(), x_.shape());
    const expr::Value own = entry(computation);
    computation.scatter_reduce(op, table, own,
                               op == Op::add ? computation.read(1, DType::int64)
                                             : computation.count(0, c_strides(x_.shape())));
    return asarray(table, {.usm_kind = x_.usm_kind()});
  }

  const Array& x_;
  Scalar least_;
  std::int64_t size_;
};

}  // namespace

Unique unique(const Array& x, const UniqueOptions& options) {
  if (is_integer(x.dtype()) && x.size() >= kLeastForTable) {
    const std::array ends = call_fused([&] { return std::array{min(x), max(x)}; });
    const Scalar least = ends[0].item();
    const long double range = ends[1].item().real() - least.real() + 1;
    if (range <= static_cast<long double>(x.size())) {
      return Table(x, least, static_cast<std::int64_t>(range)).unique(options);
    }
  }
  const Array all = flattened(x);
  const std::int64_t size = all.size();
  const std::optional<Array> order =
      options.indices || options.inverse ? std::optional(argsort(all)) : std::nullopt;
  const Array sorted = order ? take(all, *order, 0, IndexMode::clip) : sort(all);

  const Array is_first = ones_like(sorted, {.dtype = DType::boolean});
  if (size > 1) {
    const Array later = slice_of(is_first, 0, 1, size);
    not_equal(slice_of(sorted, 0, 1, size), slice_of(sorted, 0, 0, size - 1), {.out = &later});
  }
  const Compaction firsts(is_first);

  const UsmKind kind = x.usm_kind();
  Unique result{firsts.pick(sorted, kind)};
  if (options.counts) result.counts = diff(firsts.positions(kind), 0, 1, std::nullopt, size);
  if (order && options.indices) result.indices = firsts.pick(*order, kind);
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
  const Array sorted = sort(asarray(flattened(*tests.array()), {.dtype = sorted_as(type)}));
  const Array all_but_last = slice_of(sorted, 0, 0, sorted.size() - 1);
  Computation computation(queue, x.array()->shape());
  const expr::Value place = computation.search(all_but_last, Op::less, computation.read(x, type));
  const expr::Value candidate = computation.gather_within(sorted, place);
  return compare(computation.collect(computation.graph().cast(candidate, tests.dtype()), kind));
}

// NOLINTBEGIN(bugprone-unchecked-optional-access): `unique` gives the parts that are asked for.

Array unique_values(const Array& x) { return unique(x).values; }

UniqueCounts unique_counts(const Array& x) {
  const Unique found = unique(x, {.counts = true});
  return {found.values, *found.counts};
}

UniqueInverse unique_inverse(const Array& x) {
  const Unique found = unique(x, {.inverse = true});
  return {found.values, *found.inverse};
}

UniqueAll unique_all(const Array& x) {
  const Unique found = unique(x, {.indices = true, .inverse = true, .counts = true});
  return {found.values, *found.indices, *found.inverse, *found.counts};
}

// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace hetra
