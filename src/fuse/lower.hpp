#pragma once

// Lowering: turns a group of terms into one kernel, or finds what prevents that.

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/engine.hpp"
#include "fuse/kernel.hpp"

namespace hetra::fuse {

/// The loops of a kernel.
struct LoopNest {
  /// `extents`, with each unrolled one made 1.
  Dims looped_extents() const;
  /// How many copies of the loops' body the unrolled axes make.
  std::int64_t copies() const;

  Dims extents;
  /// Empty for a map.
  AxisSet reduced;
  /// The axes whose every index gets nodes of its own, in place of a loop.
  AxisSet unrolled = {};
  bool may_unroll = true;
};

/// A reduction that lacks the unrolled axes of a reducing kernel, but has all its other loops. It
/// can share that kernel, and whatever both read. In k-means, say, the sums of each cluster's
/// points unroll three coordinates, and the count of its points is their sibling.
struct Sibling {
  /// Nothing unless the term's axes match the loops in order, leaving aside those of extent 1.
  static std::optional<Sibling> of(Term* term, const LoopNest& loops);

  Term* term;
  /// The kernel's axis for each of the term's, or -1 for one of extent 1.
  Dims axes;
};

/// The terms that one kernel is to store.
struct FusionGroup {
  LoopNest loops;
  /// These all have one shape. Only the last may be a write.
  Terms roots;
  /// Left out if the kernel turns out to fold along its rows.
  std::vector<Sibling> siblings = {};
};

/// Why a group does not make one kernel, as the change to try next.
struct Obstacle {
  enum class Remedy : std::uint8_t {
    store_term,      ///< Store `term` with an earlier kernel.
    keep_loop,       ///< Do so too, and do not unroll its reduction there.
    unroll_axes,     ///< Unroll `axes` too.
    stop_unrolling,  ///< Unroll no axis of the loop nest.
    split_roots,     ///< Share the roots out between two kernels.
    drop_siblings,   ///< Compute only the roots.
  };
  Remedy remedy;
  Term* term = nullptr;
  AxisSet axes = {};
};

/// Appends the kernel for a group to `kernels`, or if it reads a roll one for each box between the
/// seams. It inlines the pending definitions of all that the group reads, and loads the rest. It
/// allocates no array and launches nothing.
///
/// A short reduction that is inlined is unrolled, and a long one along the kernel's rows becomes a
/// fold. The result is an obstacle if a term would be computed too often or cannot be inlined, or
/// if the kernel grows beyond the engine's limits.
std::optional<Obstacle> lower(const FusionGroup& group, const engine::Limits& limits,
                              std::vector<Kernel>& kernels);

}  // namespace hetra::fuse
