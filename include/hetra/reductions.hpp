#pragma once

#include <optional>

#include "hetra/array.hpp"
#include "hetra/optional_dims.hpp"

namespace hetra {

/// Which axes a reduction takes away, as in `sum(x, {.axes = {0, 1}, .keepdims = true})`. An axis
/// that is out of range throws `Errc::axis`.
struct ReduceOptions {
  /// The axes to reduce; all of them if left out. Negative ones count from the end.
  OptionalDims axes = std::nullopt;
  /// Keeps each reduced axis with length one.
  bool keepdims = false;
  /// Receives the result, whose shape and type it must have.
  const Array* out = nullptr;
};

/// The sum of the elements converted to `dtype`. By default integers widen to 64 bits.
HETRA_API Array sum(const Array& x, const ReduceOptions& options = {},
                    std::optional<DType> dtype = {});
/// The product, with the same types as `sum`.
HETRA_API Array prod(const Array& x, const ReduceOptions& options = {},
                     std::optional<DType> dtype = {});

/// The least element, or NaN if any is NaN. Throws `Errc::value` if a reduced axis is empty.
HETRA_API Array min(const Array& x, const ReduceOptions& options = {});
/// The greatest element, or NaN if any is NaN. Throws `Errc::value` if a reduced axis is empty.
HETRA_API Array max(const Array& x, const ReduceOptions& options = {});

/// The position of the first least element, or of the first NaN, counting the reduced axes in C
/// order.
HETRA_API Array argmin(const Array& x, const ReduceOptions& options = {});
/// The position of the first greatest element, or of the first NaN, counting the reduced axes in C
/// order.
HETRA_API Array argmax(const Array& x, const ReduceOptions& options = {});

/// Whether every element is non-zero.
HETRA_API Array all(const Array& x, const ReduceOptions& options = {});
/// Whether some element is non-zero.
HETRA_API Array any(const Array& x, const ReduceOptions& options = {});

/// The arithmetic mean. Integers give the device's widest real type.
HETRA_API Array mean(const Array& x, const ReduceOptions& options = {});
/// The squared deviations from the mean over `n - correction`; NaN unless that is positive.
HETRA_API Array var(const Array& x, const ReduceOptions& options = {}, double correction = 0);
/// The square root of `var`: the standard's `std`.
HETRA_API Array stddev(const Array& x, const ReduceOptions& options = {}, double correction = 0);

/// How many elements are not zero.
HETRA_API Array count_nonzero(const Array& x, const ReduceOptions& options = {});
/// `log(sum(exp(x)))`, without needless overflow. Integers give floating point.
HETRA_API Array logsumexp(const Array& x, const ReduceOptions& options = {},
                          std::optional<DType> dtype = {});
/// `sqrt(sum(x * x))`, without needless overflow. Integers give floating point.
HETRA_API Array reduce_hypot(const Array& x, const ReduceOptions& options = {},
                             std::optional<DType> dtype = {});

/// The axis and the type of a cumulative function.
struct ScanOptions {
  /// The axis to run along, which may be left out for a vector.
  std::optional<std::int64_t> axis = std::nullopt;
  /// As for the matching reduction.
  std::optional<DType> dtype = std::nullopt;
  /// Puts the result for no elements first.
  bool include_initial = false;
  /// Receives the result, whose shape and type it must have.
  const Array* out = nullptr;
};

/// The running sums along an axis.
HETRA_API Array cumulative_sum(const Array& x, const ScanOptions& options = {});
/// The running products along an axis.
HETRA_API Array cumulative_prod(const Array& x, const ScanOptions& options = {});
/// The running `logsumexp` along an axis.
HETRA_API Array cumulative_logsumexp(const Array& x, const ScanOptions& options = {});
/// The least element so far along an axis; NaN from the first NaN on.
HETRA_API Array cumulative_min(const Array& x, const ScanOptions& options = {});
/// The greatest element so far along an axis; NaN from the first NaN on.
HETRA_API Array cumulative_max(const Array& x, const ScanOptions& options = {});

/// The differences of neighbours, `order` times over, after joining the ends on.
HETRA_API Array diff(const Array& x, std::int64_t axis = -1, std::int64_t order = 1,
                     const std::optional<Operand>& prepend = {},
                     const std::optional<Operand>& append = {});

}  // namespace hetra
