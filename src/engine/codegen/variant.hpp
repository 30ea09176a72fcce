#pragma once

#include <cstddef>
#include <cstdint>

#include "expr/graph.hpp"
#include "hetra/device.hpp"
#include "plan/space.hpp"
#include "runtime/kernels/kernel_cache.hpp"

namespace hetra::engine::codegen {

/// How a work-item reaches a stream's elements along the last axis.
enum class Access : std::uint8_t {
  strided,  ///< One by one.
  packed,   ///< A whole pack at once.
  uniform,  ///< They are all the same element.
  fixed,    ///< It is one element for the whole space.
};

enum class KernelKind : std::uint8_t {
  map,
  rows,
  tiles,
  reduce_elements,
  reduce_states,
  scatter_atomic,
  scatter_rounding,
  scatter_exchange,
  scatter_private,
  scatter_segments,
  scan,
  running_sum,
  sort,
  radix_sort,
  compact,
  matmul,
  fft,
  small_solve,
  interpreter,
  probe
};

/// With more nodes than this, one element at a time keeps a work-item busy, and compiles sooner.
inline constexpr std::size_t kLongGraph = 200;

/// The first stream that runs along the last axis.
std::size_t lead_of(const plan::Space& space);

/// What a kernel is specialised on, besides its graph. Extents, strides and scalars are arguments.
///
/// A work-item handles packs of `width` neighbours along the last axis. A row's last pack may be
/// short; reading it whole is safe, as an aligned pack never leaves its allocation.
struct Variant {
  /// Packs only if the stream `lead` can be moved that way, and no wider than `max_width`.
  Variant(Device device, const expr::Graph& graph, const plan::Space& space, std::size_t lead,
          std::int64_t max_width);
  /// For a kernel without a graph, none of whose indices exceeds `largest_index`.
  Variant(Device device, std::int64_t largest_index);

  /// `details` are a kind of kernel's own choices.
  runtime::KernelKey key(KernelKind kind, std::initializer_list<std::uint64_t> details) const;
  runtime::KernelKey key(KernelKind kind, const expr::Graph& graph,
                         std::initializer_list<std::uint64_t> details) const;

  /// Along how many of the first axes the kernel is told a stream's strides.
  std::size_t strides_of(std::size_t slot) const {
    if (access[slot] == Access::fixed) return 0;
    return rank - (access[slot] == Access::strided ? 0 : 1);
  }

  std::size_t rank = 0;
  std::int64_t group_size;
  /// Whether indices need 64 bits, which cost registers and make division slow.
  bool wide = false;
  /// Whether it runs on the host's memory, through an OpenCL driver for CPUs.
  bool on_host;
  std::int64_t width = 1;
  /// By slot.
  SmallVector<Access, 8> access;
};

}  // namespace hetra::engine::codegen
