#include "hetra/detail/sampled.hpp"

#include <limits>
#include <optional>
#include <vector>

#include "array/computation.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "hetra/windows.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

using expr::Value;

void check_vectors(const Array& first, const Array& second) {
  if (first.ndim() != 1 || second.ndim() != 1 || second.size() == 0 ||
      first.size() < second.size() || first.dtype() != second.dtype()) {
    fail(Errc::value, "two vectors of one type are needed, of which the first is no shorter, not ",
         first.dtype(), " of shape ", first.shape(), " and ", second.dtype(), " of shape ",
         second.shape());
  }
}

/// Sums the last value of a pass along its rows.
Array row_sums(Computation& computation, DType type, Value terms, UsmKind kind) {
  if (!is_inexact(type)) computation.graph().cast(terms, DType::int64);
  return flattened(computation.reduce(expr::Reducer::sum, normalize_axes(Dims{1}, 2), kind, 1));
}

/// For `count` windows, of which the first starts at `start`. Padding with zeros would not do, as
/// zero times infinity is NaN.
Array overhanging_products(const Array& signal, const Array& kernel, std::int64_t start,
                           std::int64_t count) {
  const DType type = signal.dtype();
  Computation computation(signal.queue(), {count, kernel.size()});
  expr::Graph& graph = computation.graph();
  const Value place = computation.count(start, {1, 1});
  const Value is_inside = graph.apply(Op::less, graph.cast(place, DType::uint64), signal.size());
  const std::array factors{computation.gather(signal, place), computation.read(kernel)};
  const std::array terms{graph.apply(Op::multiply, type, factors), graph.constant(0, type)};
  return row_sums(computation, type, graph.select(is_inside, type, terms[0], terms[1]),
                  signal.usm_kind());
}

/// For the windows that lie within the signal.
void write_inner_products(const Array& target, const Array& signal, const Array& kernel) {
  constexpr std::int64_t kMostUnrolled = 32;
  const DType type = signal.dtype();
  const std::int64_t taps = kernel.size();
  if (taps > kMostUnrolled) {
    const Array windows = sliding_window_view(signal, {taps}, {0});
    Computation computation(signal.queue(), windows.shape());
    const std::array factors{computation.read(windows), computation.read(kernel)};
    const Value terms = computation.graph().apply(Op::multiply, type, factors);
    return assign(target, row_sums(computation, type, terms, UsmKind::device));
  }
  std::vector<Array> parts;
  for (std::int64_t tap = 0; tap < taps; ++tap) {
    parts.push_back(slice_of(signal, 0, tap, tap + target.size()));
    parts.push_back(slice_of(kernel, 0, tap, tap + 1));
  }
  Computation computation(signal.queue(), target.shape());
  expr::Graph& graph = computation.graph();
  Value sum = 0;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    const std::array factors{computation.read(parts[i]), computation.read(parts[i + 1])};
    const Value term = graph.apply(Op::multiply, type, factors);
    sum = i == 0 ? term : graph.apply(Op::add, type, {sum, term});
  }
  computation.write(target, sum);
}

/// Nothing unless the places rise and every slope is finite, which leaves no special case.
std::optional<Array> interpolate_by_slopes(const Array& x, const Array& places,
                                           const Array& samples, UsmKind kind) {
  const std::int64_t last = places.size() - 1;
  const Array steps = diff(places);
  const Array slopes = zeros_like(samples);
  const Array inner = slice_of(slopes, 0, 0, last);
  assign(inner, diff(samples) / steps);
  if (all(logical_and(steps > 0, isfinite(inner * steps))).item().real() == 0) return std::nullopt;

  const DType type = places.dtype();
  const std::array parts{slice_of(places, 0, 0, 1), slice_of(places, 0, 1, last + 1),
                         slice_of(places, 0, last, last + 1)};
  const std::array ends{reshape(parts[0], {}), reshape(parts[2], {})};
  Computation computation(x.queue(), x.shape());
  const auto apply = [&](Op op, Value a, Value b) {
    return computation.graph().apply(op, type, {a, b});
  };
  const Value raised = apply(Op::maximum, computation.read(x, type), computation.read(ends[0]));
  const Value at = apply(Op::minimum, raised, computation.read(ends[1]));
  const Value segment = computation.search(parts[1], Op::less_equal, at);
  const Value run = apply(Op::subtract, at, computation.gather_within(places, segment));
  const Value rise = apply(Op::multiply, computation.gather_within(slopes, segment), run);
  return computation.collect(apply(Op::add, rise, computation.gather_within(samples, segment)),
                             kind);
}

}  // namespace

Array interpolate_linearly(const Array& x, const Array& xp, const Array& fp) {
  const auto [queue, kind] = place({x, xp, fp});
  check_vectors(xp, fp);
  const DType type = xp.dtype();
  if ((type != DType::float32 && type != DType::float64) || xp.size() != fp.size()) {
    fail(Errc::value, "the samples must be as many as their places, and of float32 or float64");
  }
  const Array places = asarray(xp, {.order = Order::c});
  const Array samples = asarray(fp, {.order = Order::c});
  // Looking at the samples costs the host no wait, and pays if each serves several points.
  constexpr std::int64_t kLeastPoints = 4096;
  if (is_in_process(queue) && Tracing::active == nullptr && xp.size() > 1 &&
      x.size() >= std::max(kLeastPoints, 2 * xp.size())) {
    if (auto values = interpolate_by_slopes(x, places, samples, kind)) return std::move(*values);
  }
  Computation computation(queue, x.shape());
  expr::Graph& graph = computation.graph();
  const auto apply = [&](Op op, auto... inputs) { return graph.apply(op, type, {inputs...}); };
  const auto where = [&](Value test, Value a, Value b) { return graph.select(test, type, a, b); };

  const Value at = computation.read(x, type);
  const Value following = computation.search(places, Op::less_equal, at);
  const Value start = graph.apply(Op::maximum, graph.apply(Op::subtract, following, 1), 0);
  const Value end = graph.apply(Op::minimum, following, places.size() - 1);
  const Value x0 = computation.gather_within(places, start);
  const Value x1 = computation.gather_within(places, end);
  const Value f0 = computation.gather_within(samples, start);
  const Value f1 = computation.gather_within(samples, end);
  const Value rise = apply(Op::subtract, f1, f0);
  const Value slope = apply(Op::divide, rise, apply(Op::subtract, x1, x0));
  const auto line_from = [&](Value place, Value sample) {
    return apply(Op::add, apply(Op::multiply, slope, apply(Op::subtract, at, place)), sample);
  };
  // Where one end is infinite, only the line drawn from the other has a value. If neither has, as
  // beyond the ends, equal samples still give theirs.
  const Value from_start = line_from(x0, f0);
  const Value from_end = line_from(x1, f1);
  const Value line = where(apply(Op::isnan, from_start), from_end, from_start);
  const Value is_level = graph.apply(Op::logical_and, DType::boolean,
                                     {apply(Op::isnan, line), apply(Op::equal, f0, f1)});
  const Value is_sample =
      graph.apply(Op::logical_or, DType::boolean, {is_level, apply(Op::equal, at, x0)});
  const Value value = where(is_sample, f0, line);
  if (places.size() == 1) return computation.collect(value, kind);
  const Value is_unknown =
      graph.apply(Op::logical_or, DType::boolean, {apply(Op::isnan, at), apply(Op::isnan, x0)});
  const Value nan = graph.constant(std::numeric_limits<double>::quiet_NaN(), type);
  return computation.collect(where(is_unknown, nan, value), kind);
}

Array sliding_products(const Array& given, const Array& kernel, std::int64_t before,
                       std::int64_t after) {
  const auto [queue, kind] = place({given, kernel});
  check_vectors(given, kernel);
  if (std::min(before, after) < 0 || std::max(before, after) >= kernel.size()) {
    fail(Errc::value, "a window of ", kernel.size(), " cannot reach ", before, " and ", after,
         " places beyond the signal");
  }
  const Array signal = asarray(given, {.usm_kind = kind, .order = Order::c});
  const std::int64_t inner = signal.size() - kernel.size() + 1;
  const std::int64_t count = before + inner + after;
  // Up to so many products, one pass is quicker than three, on the host and on a device.
  const std::int64_t few = is_in_process(queue) ? 1 << 10 : 1 << 20;
  if (count <= few / kernel.size()) {
    return asarray(overhanging_products(signal, kernel, -before, count), {.dtype = signal.dtype()});
  }
  Array result = empty({count}, {signal.dtype(), queue, kind});
  write_inner_products(slice_of(result, 0, before, before + inner), signal, kernel);
  if (before != 0) {
    assign(slice_of(result, 0, 0, before), overhanging_products(signal, kernel, -before, before));
  }
  if (after != 0) {
    assign(slice_of(result, 0, count - after, count),
           overhanging_products(signal, kernel, inner, after));
  }
  return result;
}

}  // namespace hetra
