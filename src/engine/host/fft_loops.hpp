#pragma once

// Fourier transforms of lines that fit the cache, a line in each lane of a vector. They compute in
// float64 whatever the type in memory.

#include <cstddef>
#include <cstdint>

#include "engine/host/fft_tables.hpp"
#include "hetra/detail/fft_kind.hpp"

namespace hetra::engine::host::fft {

/// Lines of points in memory, numbered along the `columns` first. Distances are in real numbers.
struct Lines {
  /// Complex rows without gaps.
  static Lines dense(Point* points, std::int64_t length) {
    return {.data = reinterpret_cast<std::byte*>(points), .row_stride = 2 * length};
  }

  std::byte* start(std::int64_t line) const {
    line += first;
    const std::int64_t offset = columns == 1
                                    ? line * row_stride
                                    : line / columns * row_stride + line % columns * column_stride;
    return data + offset * (is_single ? 4 : 8);
  }

  Lines from(std::int64_t line) const {
    Lines rest = *this;
    rest.first += line;
    return rest;
  }

  /// Real lines with each two numbers as one complex point.
  Lines packed() const {
    Lines pairs = *this;
    pairs.imag = stride;
    pairs.stride = 2 * stride;
    return pairs;
  }

  /// One line as a matrix of `count` columns, which are then the lines.
  Lines columns_of(std::int64_t line, std::int64_t count) const {
    return {start(line), is_single, stride * count, imag, 0, count, stride};
  }

  std::byte* data;
  bool is_single = false;
  std::int64_t stride = 2;
  /// From a real part to its imaginary part, or 0 for real numbers.
  std::int64_t imag = 1;
  std::int64_t row_stride = 0;
  std::int64_t columns = 1;
  std::int64_t column_stride = 0;
  std::int64_t first = 0;
};

/// The target may be the source. A real transform of even length has its real side `packed`.
struct Pass {
  const Stages& stages;
  FftKind kind;
  Lines source;
  Lines target;
  double scale = 1;
  /// If given, result `k` of line `i` is multiplied by root `k * i`.
  const Roots* twist = nullptr;
};

/// A range of lines is best a multiple of this long.
inline constexpr std::int64_t kLinesTogether = 8;

struct Loops {
  void (*run)(const Pass& pass, std::int64_t begin, std::int64_t end);
};
const Loops& loops();

}  // namespace hetra::engine::host::fft
