#pragma once

// NumPy's statistics that the Array API standard lacks.

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "hetra/enums.hpp"
#include "hetra/reductions.hpp"

namespace hetra {

// These leave NaN out. Where nothing else is left, a sum is 0, a product 1, and the others NaN.

HETRA_API Array nansum(const Array& x, const ReduceOptions& options = {},
                       std::optional<DType> dtype = {});
HETRA_API Array nanprod(const Array& x, const ReduceOptions& options = {},
                        std::optional<DType> dtype = {});
HETRA_API Array nanmin(const Array& x, const ReduceOptions& options = {});
HETRA_API Array nanmax(const Array& x, const ReduceOptions& options = {});
HETRA_API Array nanmean(const Array& x, const ReduceOptions& options = {});
HETRA_API Array nanvar(const Array& x, const ReduceOptions& options = {}, double correction = 0);
HETRA_API Array nanstd(const Array& x, const ReduceOptions& options = {}, double correction = 0);
/// These two wait for the queue, and throw where there is only NaN.
HETRA_API Array nanargmin(const Array& x, const ReduceOptions& options = {});
HETRA_API Array nanargmax(const Array& x, const ReduceOptions& options = {});
HETRA_API Array nancumsum(const Array& x, const ScanOptions& options = {});
HETRA_API Array nancumprod(const Array& x, const ScanOptions& options = {});

/// What a quantile is that falls between two elements.
enum class QuantileMethod : std::uint8_t { linear, lower, higher, nearest, midpoint };
template <>
inline constexpr auto kNames<QuantileMethod> = std::to_array<Named<QuantileMethod>>({
    {"linear", QuantileMethod::linear},
    {"lower", QuantileMethod::lower},
    {"higher", QuantileMethod::higher},
    {"nearest", QuantileMethod::nearest},
    {"midpoint", QuantileMethod::midpoint},
});

/// The quantile for each of `fractions`, from 0 to 1, along a new first axis. NaN gives NaN.
HETRA_API Array quantile(const Array& x, std::span<const double> fractions,
                         const ReduceOptions& options = {},
                         QuantileMethod method = QuantileMethod::linear);
HETRA_API Array nanquantile(const Array& x, std::span<const double> fractions,
                            const ReduceOptions& options = {},
                            QuantileMethod method = QuantileMethod::linear);

/// The derivative along an axis, by central differences, and at the ends by one-sided ones of order
/// 1 or 2. `spacing` is the step, or a vector of coordinates.
HETRA_API Array gradient(const Array& x, std::int64_t axis, const Operand& spacing = 1,
                         std::int64_t edge_order = 1);

}  // namespace hetra
