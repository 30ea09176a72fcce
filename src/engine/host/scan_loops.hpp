#pragma once

// The innermost loops of scans. Their states are those of the reducer's `ReduceLoop`.

#include <array>
#include <cstdint>

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

/// `scan_columns` takes as many elements of each row as have states of this many bytes, at most.
inline constexpr std::int64_t kScanStripBytes = 4 << 10;

/// A scan for one type. The output may be the input.
struct ScanLoop {
  /// `carry`, unless it is null, is the state before the first value of the only row.
  void (*scan_rows)(void* output, const void* values, std::int64_t rows, std::int64_t columns,
                    const States* carry);
  void (*scan_states)(States states, std::int64_t count);
  void (*scan_columns)(void* output, const void* values, std::int64_t rows, std::int64_t columns,
                       std::int64_t row_stride);
};

/// By reducer and type. A reducer that has no scan has null loops.
using ScanLoops = std::array<PerType<ScanLoop>, expr::kReducers.size()>;
const ScanLoops& scan_loops();

}  // namespace hetra::engine::host
