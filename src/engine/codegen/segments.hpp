#pragma once

#include <cstddef>
#include <cstdint>

#include "hetra/detail/op.hpp"
#include "hetra/dtype.hpp"
#include "hetra/queue.hpp"

namespace hetra::engine::codegen {

/// Rows of values, of which those for one place are neighbours, when taken in `order` if that is
/// given.
struct Segments {
  const std::byte* values;
  std::int64_t count;
  /// For each row, its first bin. If null, the bins have `length` rows each.
  const std::byte* keys = nullptr;
  const std::byte* order = nullptr;
  std::int64_t length = 1;
};

/// Merges segments into bins, in a grouping that their counts alone decide.
struct SegmentMerge {
  void run(const Segments& segments) const;
  /// For rows in any order.
  void sort_and_run(const std::byte* values, const std::byte* keys, std::int64_t count) const;

  const Queue& queue;
  Op op;
  DType type;
  DType key_type;
  std::byte* bins;
  /// The values in a row, which go to neighbouring bins.
  std::int64_t columns = 1;
};

}  // namespace hetra::engine::codegen
