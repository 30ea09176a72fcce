#pragma once

// New arrays with given values. `asarray`, `empty` and their options are in array.hpp.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hetra/array.hpp"

namespace hetra {

/// An uninitialised array with just enough memory for these strides, which may be negative or leave
/// gaps.
HETRA_API Array empty_strided(const Dims& shape, const Dims& strides,
                              const ArrayOptions& options = {});
/// An array of zeros.
HETRA_API Array zeros(const Dims& shape, const ArrayOptions& options = {});
/// An array of ones.
HETRA_API Array ones(const Dims& shape, const ArrayOptions& options = {});
/// An array filled with a number, or with an array that is broadcast to `shape`. Its type follows
/// `value` by default.
HETRA_API Array full(const Dims& shape, const Operand& value, const ArrayOptions& options = {});

/// Zeros with the shape of `x`.
HETRA_API Array zeros_like(const Array& x, const ArrayOptions& options = {});
/// Ones with the shape of `x`.
HETRA_API Array ones_like(const Array& x, const ArrayOptions& options = {});
/// An array with the shape of `x`, filled with a number or a broadcast array.
HETRA_API Array full_like(const Array& x, const Operand& value, const ArrayOptions& options = {});

/// `start`, `start + step`, ... up to but not including `stop`. Integers give int64 by default.
HETRA_API Array arange(const Scalar& start, const Scalar& stop, const Scalar& step = 1,
                       const ArrayOptions& options = {});
/// `count` evenly spaced numbers from `start` to `stop`, which is the last if `endpoint` is set.
HETRA_API Array linspace(const Scalar& start, const Scalar& stop, std::int64_t count,
                         bool endpoint = true, const ArrayOptions& options = {});
/// Ones on diagonal `k`, which is above the main one if positive, and zeros elsewhere.
HETRA_API Array eye(std::int64_t rows, std::int64_t columns, std::int64_t k = 0,
                    const ArrayOptions& options = {});

/// A copy of each matrix in `x` with zeros above diagonal `k`.
HETRA_API Array tril(const Array& x, std::int64_t k = 0);
/// A copy of each matrix in `x` with zeros below diagonal `k`.
HETRA_API Array triu(const Array& x, std::int64_t k = 0);

/// `xy` swaps the first two axes of a grid, as plots want it.
enum class GridIndexing : std::uint8_t { xy, ij };

/// One coordinate array over the whole grid for each vector.
HETRA_API std::vector<Array> meshgrid(std::span<const Array> vectors,
                                      GridIndexing indexing = GridIndexing::xy);

}  // namespace hetra
