// New arrays made of pieces or copies of others.

#include <algorithm>

#include "array/access.hpp"
#include "array/computation.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/detail/bounds.hpp"
#include "hetra/detail/direct.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

Array allocate_for(std::span<const Array> arrays, const Dims& shape) {
  const std::vector<Operand> operands(arrays.begin(), arrays.end());
  const Placement placement = place(operands);
  return empty(shape, {result_type(operands), placement.queue, placement.kind});
}

void check_some(std::span<const Array> arrays) {
  if (arrays.empty()) fail(Errc::dtype, "there is nothing to join; pass at least one array");
}

std::int64_t product(std::int64_t a, std::int64_t b) {
  check_shape({a, b}, 1);
  return a * b;
}

/// Copies `source` into `target`, shifted along each axis from `axis` on.
void roll_into(const Array& target, const Array& source, const Dims& shifts, std::size_t axis) {
  while (axis < shifts.size() && shifts[axis] == 0) ++axis;
  if (axis == shifts.size()) return assign(target, source);
  const std::int64_t length = source.shape()[axis];
  const std::int64_t shift = shifts[axis];
  roll_into(slice_of(target, axis, shift, length), slice_of(source, axis, 0, length - shift),
            shifts, axis + 1);
  roll_into(slice_of(target, axis, 0, shift), slice_of(source, axis, length - shift, length),
            shifts, axis + 1);
}

/// `x` with each element along an axis, or with `outside` the whole axis, `counts[axis]` times
/// over.
Array repeated(const Array& x, const Dims& counts, bool outside) {
  Dims shape = x.shape();
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    shape[axis] = product(shape[axis], counts[axis]);
  }
  if (check_shape(shape, 1) == 0) return empty(shape, {x.dtype(), x.queue(), x.usm_kind()});
  // Leaving out the axes of length one makes room for the others.
  Layout spread{{}, {}, x.layout().offset};
  const auto add_axis = [&](std::int64_t extent, std::int64_t stride) {
    if (extent == 1) return;
    spread.shape.push_back(extent);
    spread.strides.push_back(stride);
  };
  for (std::size_t own = 0; own < x.ndim(); ++own) {
    if (outside) add_axis(counts[own], 0);
    add_axis(x.shape()[own], x.strides()[own]);
    if (!outside) add_axis(counts[own], 0);
  }
  return reshape(asarray(view(x, std::move(spread)), {.order = Order::c}, Copy::always), shape);
}

}  // namespace

Array concat(std::span<const Array> arrays, std::optional<std::int64_t> axis) {
  check_some(arrays);
  if (!axis) {
    std::vector<Array> vectors;
    for (const Array& x : arrays) vectors.push_back(flattened(x));
    return concat(vectors, 0);
  }
  const std::size_t along = normalize_axis(*axis, arrays[0].ndim());
  Dims shape = arrays[0].shape();
  std::int64_t length = 0;
  for (const Array& x : arrays) {
    if (x.ndim() == shape.size()) shape[along] = x.shape()[along];
    if (x.shape() != shape || __builtin_add_overflow(length, shape[along], &length)) {
      fail(Errc::value, "shapes ", arrays[0].shape(), " and ", x.shape(),
           " cannot be joined along axis ", along, ": the other extents must be equal");
    }
  }
  shape[along] = length;
  Array result = allocate_for(arrays, shape);
  std::int64_t at = 0;
  for (const Array& x : arrays) {
    const Array part = slice_of(result, along, at, at + x.shape()[along]);
    if (!direct::assign(part, x)) assign(part, x);
    at += x.shape()[along];
  }
  return result;
}

Array stack(std::span<const Array> arrays, std::int64_t axis) {
  check_some(arrays);
  std::vector<Array> layers;
  for (const Array& x : arrays) {
    if (x.shape() != arrays[0].shape()) {
      fail(Errc::value, "shapes ", arrays[0].shape(), " and ", x.shape(),
           " cannot be stacked: they must be equal");
    }
    layers.push_back(expand_dims(x, {axis}));
  }
  return concat(layers, axis);
}

Array roll(const Array& x, const Dims& shifts, const std::optional<Dims>& axes) {
  if (!axes) return reshape(roll(flattened(x), shifts, Dims{0}), x.shape());
  const std::size_t count = axes->size() == 1 ? shifts.size() : axes->size();
  if (shifts.size() != 1 && shifts.size() != count) {
    fail(Errc::value, "shifts ", shifts, " do not match axes ", *axes,
         "; give one, or one for each");
  }
  Dims totals(x.ndim(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t axis = normalize_axis((*axes)[i % axes->size()], x.ndim());
    const std::int64_t length = std::max<std::int64_t>(x.shape()[axis], 1);
    totals[axis] = (totals[axis] + shifts[i % shifts.size()] % length + length) % length;
  }
  if (auto result = Computation(x.queue(), x.shape()).deferred_roll(x, totals)) return *result;
  Array result = empty_like(x);
  roll_into(result, x, totals, 0);
  return result;
}

Array tile(const Array& x, const Dims& repetitions) {
  const std::size_t rank = std::max(x.ndim(), repetitions.size());
  const Array source = expand_dims(x, natural_axes(rank - x.ndim()));
  Dims counts(rank - repetitions.size(), 1);
  counts.append(repetitions);
  return counts == Dims(rank, 1) ? asarray(source, {}, Copy::always)
                                 : repeated(source, counts, true);
}

Array repeat(const Array& x, const Operand& counts, std::optional<std::int64_t> axis) {
  if (!axis) return repeat(flattened(x), counts, 0);
  const std::size_t along = normalize_axis(*axis, x.ndim());
  const UsmKind kind = place({x, counts}).kind;
  if (is_inexact(counts.dtype())) {
    fail(Errc::type, "repeats must be integers, not ", counts.dtype());
  }
  const Array* vector = counts.array();
  if (vector != nullptr &&
      (vector->ndim() > 1 || (vector->size() != 1 && vector->size() != x.shape()[along]))) {
    fail(Errc::value, "repeats of shape ", vector->shape(), " must be one number, or ",
         x.shape()[along]);
  }
  const auto check = [](const Scalar& least) {
    if (least.real() < 0 || !least.fits(DType::int64)) {
      fail(Errc::value, "an element cannot be repeated ", least, " times");
    }
    return static_cast<std::int64_t>(least.real());
  };
  if (vector == nullptr || vector->size() == 1) {
    Dims times(x.ndim(), 1);
    times[along] = check(vector != nullptr ? vector->item() : counts.scalar());
    return asarray(repeated(x, times, false), {.usm_kind = kind});
  }
  if (vector->size() == 0) return empty_like(x, {.usm_kind = kind});
  const Array numbers =
      is_integer(vector->dtype()) ? *vector : asarray(*vector, {.dtype = DType::uint8});
  const Scalar most = farthest_from(numbers, 0);
  if (!most.fits(DType::int64)) check(min(numbers).item());
  product(check(most), numbers.size());
  const Array ends = cumulative_sum(numbers, {.dtype = DType::int64});
  const Array positions = arange(0, index(ends, {-1}).item(), 1, {DType::int64, x.queue(), kind});
  return take(x, searchsorted(ends, positions, Side::right), axis, IndexMode::clip);
}

}  // namespace hetra
