#pragma once

// NumPy's statistics that the Array API standard lacks.

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "hetra/enums.hpp"
#include "hetra/reductions.hpp"

namespace hetra {

/// The running sums along an axis, or of the flattened array.
HETRA_API Array cumsum(const Array& x, std::optional<std::int64_t> axis = {},
                       std::optional<DType> dtype = {});
/// The running products along an axis, or of the flattened array.
HETRA_API Array cumprod(const Array& x, std::optional<std::int64_t> axis = {},
                        std::optional<DType> dtype = {});

/// The sum of the elements that are not NaN, or 0 if there are none.
HETRA_API Array nansum(const Array& x, const ReduceOptions& options = {},
                       std::optional<DType> dtype = {});
/// The product of the elements that are not NaN, or 1 if there are none.
HETRA_API Array nanprod(const Array& x, const ReduceOptions& options = {},
                        std::optional<DType> dtype = {});
/// The least element that is not NaN, or NaN if there is none.
HETRA_API Array nanmin(const Array& x, const ReduceOptions& options = {});
/// The greatest element that is not NaN, or NaN if there is none.
HETRA_API Array nanmax(const Array& x, const ReduceOptions& options = {});
/// The mean of the elements that are not NaN, or NaN if there are none.
HETRA_API Array nanmean(const Array& x, const ReduceOptions& options = {});
/// `var` of the elements that are not NaN.
HETRA_API Array nanvar(const Array& x, const ReduceOptions& options = {}, double correction = 0);
/// The square root of `nanvar`.
HETRA_API Array nanstd(const Array& x, const ReduceOptions& options = {}, double correction = 0);
/// The position of `nanmin`. Waits for the queue, and throws `Errc::value` where there is only NaN.
HETRA_API Array nanargmin(const Array& x, const ReduceOptions& options = {});
/// The position of `nanmax`. Waits for the queue, and throws `Errc::value` where there is only NaN.
HETRA_API Array nanargmax(const Array& x, const ReduceOptions& options = {});
/// `cumulative_sum`, with NaN counted as 0.
HETRA_API Array nancumsum(const Array& x, const ScanOptions& options = {});
/// `cumulative_prod`, with NaN counted as 1.
HETRA_API Array nancumprod(const Array& x, const ScanOptions& options = {});

/// What a quantile is that falls between two elements.
enum class QuantileMethod : std::uint8_t { linear, lower, higher, nearest, midpoint };
/// The spelling of each QuantileMethod.
template <>
inline constexpr auto kNames<QuantileMethod> = std::to_array<Named<QuantileMethod>>({
    {"linear", QuantileMethod::linear},
    {"lower", QuantileMethod::lower},
    {"higher", QuantileMethod::higher},
    {"nearest", QuantileMethod::nearest},
    {"midpoint", QuantileMethod::midpoint},
});

/// The quantile for each of `fractions`, from 0 to 1, along a new first axis. NaN gives NaN. Throws
/// `Errc::value` for any other fraction, and `Errc::dtype` for complex numbers.
HETRA_API Array quantile(const Array& x, std::span<const double> fractions,
                         const ReduceOptions& options = {},
                         QuantileMethod method = QuantileMethod::linear);
/// The `quantile` of the elements that are not NaN.
HETRA_API Array nanquantile(const Array& x, std::span<const double> fractions,
                            const ReduceOptions& options = {},
                            QuantileMethod method = QuantileMethod::linear);

/// The middle element, or the mean of the middle two; NaN if any is NaN.
HETRA_API Array median(const Array& x, const ReduceOptions& options = {});
/// The median of the elements that are not NaN.
HETRA_API Array nanmedian(const Array& x, const ReduceOptions& options = {});

namespace detail {
/// `quantile` or `nanquantile` for one fraction, without the new axis.
HETRA_API Array one_quantile(const Array& x, double fraction, const ReduceOptions& options,
                             QuantileMethod method, bool skips_nan);
}  // namespace detail

/// The derivative along an axis, by central differences, and at the ends by one-sided ones of order
/// 1 or 2. `spacing` is the step, or a vector of coordinates.
HETRA_API Array gradient(const Array& x, std::int64_t axis, const Operand& spacing = 1,
                         std::int64_t edge_order = 1);

}  // namespace hetra
