// Scatter-reduce on a device, in ways of which none depends on the order in which work-items run:
//
// - Sums of integers are exact, so kernels/scatter_atomic.cl adds them with atomics. Floats are
//   added as integers too, scaled by the largest in their bin.
// - A minimum or a maximum is exact as well, and kernels/scatter_exchange.cl swaps it in.
// - If the bins are few, kernels/scatter_private.cl gives each work-item a copy of them.
// - Otherwise the elements are sorted by bin.
//
// The last two leave segments of values, which kernels/scatter_segments.cl merges into the bins.

#include <algorithm>
#include <bit>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/segments.hpp"
#include "engine/codegen/zeroed.hpp"
#include "expr/ops.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

/// The elements that a work-item loads at a time.
constexpr std::int64_t kDepth = 4;
/// A work-item takes at least this many elements, to pay for setting up.
constexpr std::int64_t kLeastShare = 16;

/// Of the 32 kB of local memory that every device has, what the cache of bins may take.
constexpr std::int64_t kCacheBytes = 24 << 10;
constexpr std::int64_t kAtomicGroupsPerUnit = 8;

/// A bin's scale is an exponent plus this, which makes it positive.
constexpr std::int64_t kExponentBias = 1100;
constexpr std::int64_t kNotFinite = 4096;
/// Fixed-point sums cost more than a sort if they miss the cache, or if there are more than this to
/// clear and round.
constexpr std::int64_t kMostBinsPerElement = 8;
constexpr std::int64_t kCheapBins = 1 << 18;

/// With a copy of the bins, a work-item takes as many elements as there are bins, one after
/// another. That beats a sort if they are very few, or if there are many work-items even so.
constexpr std::int64_t kFewBins = 32;
constexpr std::int64_t kMostPrivateBins = 1024;
constexpr std::int64_t kManyCopies = 1 << 14;
constexpr std::int64_t kMostCopies = 1 << 17;

/// What scatter_atomic.cl merges.
enum class Atomics : std::uint8_t { sum, maximum, exponents, fixed_point };

/// The sums of floats as integers. Each has so many limbs of 64 bits, of which an element fills
/// `limb_bits`, and the rest is room for all carries.
struct FixedPoint {
  std::int64_t limbs = 1;
  std::int64_t limb_bits = 0;
  const std::byte* scales = nullptr;
};

class Scatter {
 public:
  Scatter(const Queue& queue, const expr::Graph& graph, const plan::Space& space,
          const Binning& binning)
      : queue_(queue),
        graph_(graph),
        space_(space),
        binning_(binning),
        type_(graph.type_of(binning.value)),
        key_type_(binning.bin_count <= std::numeric_limits<std::int32_t>::max() ? DType::int32
                                                                                : DType::int64),
        count_(element_count(space.extents())) {}

  void run() const {
    const bool are_few =
        binning_.bin_count <= std::clamp(count_ / kManyCopies, kFewBins, kMostPrivateBins);
    const Op op = binning_.op;
    const bool has_words = size_of(type_) >= 4 && !is_complex(type_);
    const bool may_use_atomics = has_words && key_type_ == DType::int32;
    const bool keeps_one =
        op == Op::minimum || op == Op::maximum || op == Op::fmin || op == Op::fmax;
    const auto cache = static_cast<std::int64_t>(queue_.device().info().global_mem_cache_size);
    const std::int64_t cached_bins = cache / (2 * size_of(type_) + 4);
    const bool suits_fixed_point =
        (binning_.bin_count > kFewBins || !binning_.identity) &&
        std::in_range<std::int32_t>(count_) &&
        binning_.bin_count <=
            std::max(std::min(kMostBinsPerElement * count_, cached_bins), kCheapBins);
    if (may_use_atomics && op == Op::add && is_integer(type_)) {
      with_atomics(Atomics::sum, binning_.bins);
    } else if (may_use_atomics && op == Op::add && suits_fixed_point) {
      with_fixed_point();
    } else if (may_use_atomics && op == Op::maximum && type_ == DType::int32) {
      with_atomics(Atomics::maximum, binning_.bins);
    } else if (has_words && keeps_one && binning_.bin_count > kFewBins &&
               (size_of(type_) == 4 || has_64_bit_atomics())) {
      with_exchanges();
    } else if (binning_.identity && are_few) {
      with_private_bins(*binning_.identity);
    } else {
      with_sort();
    }
  }

 private:
  bool has_64_bit_atomics() const { return queue_.device().info().has_aspect_atomic64; }

  std::int64_t atomic_groups(const Variant& variant) const {
    return std::min(ceil_div(count_, kDepth * variant.group_size),
                    kAtomicGroupsPerUnit * queue_.device().info().max_compute_units);
  }

  void with_atomics(Atomics what, const std::byte* bins, const FixedPoint& form = {}) const {
    const Variant variant = graph_variant();
    const std::int64_t groups = atomic_groups(variant);
    const bool is_fixed_point = what == Atomics::fixed_point;
    const auto list = [&](Parameters& parameters) {
      list_graph(parameters, variant, groups * variant.group_size);
      parameters.pointer({"bins"}, bins);
      if (!is_fixed_point) return;
      parameters.pointer({"scales"}, form.scales);
      parameters.index({"limb_bits"}, form.limb_bits);
    };
    const auto fill = [&](Source& source) {
      const std::int64_t words = is_fixed_point ? 2 : what == Atomics::sum ? size_of(type_) / 4 : 1;
      const std::int64_t slots = kCacheBytes / (4 + 4 * words * form.limbs);
      return graph_holes(source, variant,
                         {{"slots", std::bit_floor<std::uint64_t>(slots)},
                          {"limbs", form.limbs},
                          {"words", words},
                          {"takes_maximum", what == Atomics::maximum || what == Atomics::exponents},
                          {"takes_exponents", what == Atomics::exponents},
                          {"is_fixed_point", is_fixed_point},
                          {"adds_64_bits", words == 2 && has_64_bit_atomics()},
                          {"exponent_bias", kExponentBias},
                          {"not_finite", kNotFinite}});
    };
    runtime::KernelKey key = graph_key(KernelKind::scatter_atomic, variant);
    key.push_back(static_cast<std::uint64_t>(what));
    launch(queue_, "scatter_atomic.cl", std::move(key), variant, groups, list, fill);
  }

  void with_fixed_point() const {
    const std::int64_t limbs = size_of(type_) / 4;
    const std::int64_t sum_bytes = 8 * limbs * binning_.bin_count;
    const Memory room = zeroed(queue_, sum_bytes + 4 * binning_.bin_count);
    std::byte* const sums = room.impl().data;
    // A float64 must hold the lower limb exactly.
    const int limb_bits = std::min<int>(62 - std::bit_width<std::uint64_t>(count_), 52);
    const FixedPoint form{limbs, limb_bits, sums + sum_bytes};
    with_atomics(Atomics::exponents, form.scales);
    with_atomics(Atomics::fixed_point, sums, form);

    const Variant variant(queue_.device(), binning_.bin_count);
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"bins"}, binning_.bins);
      parameters.index({"bin_count"}, binning_.bin_count);
      parameters.pointer({"sums"}, sums);
      parameters.pointer({"scales"}, form.scales);
      parameters.index({"limb_bits"}, limb_bits);
    };
    const auto fill = [&](Source& source) -> Holes {
      return {{"type", source.type(type_)},
              {"limbs", limbs},
              {"exponent_bias", kExponentBias},
              {"not_finite", kNotFinite}};
    };
    launch(queue_, "scatter_rounding.cl",
           variant.key(KernelKind::scatter_rounding, {index_of(type_)}), variant,
           ceil_div(binning_.bin_count, variant.group_size), list, fill);
  }

  void with_exchanges() const {
    const Variant variant = graph_variant();
    const std::int64_t groups = atomic_groups(variant);
    const auto list = [&](Parameters& parameters) {
      list_graph(parameters, variant, groups * variant.group_size);
      parameters.pointer({"bins"}, binning_.bins);
    };
    const auto fill = [&](Source& source) {
      const bool is_wide = size_of(type_) == 8;
      return graph_holes(source, variant,
                         {merge_hole(source),
                          {"bits_type", source.type(is_wide ? DType::uint64 : DType::uint32)},
                          {"has_64_bits", is_wide}});
    };
    launch(queue_, "scatter_exchange.cl", graph_key(KernelKind::scatter_exchange, variant), variant,
           groups, list, fill);
  }

  void with_private_bins(const Element& identity) const {
    const Variant variant = graph_variant();
    const std::int64_t workers =
        std::min(ceil_div(count_, std::max(binning_.bin_count, kLeastShare)), kMostCopies);
    const std::int64_t all_bins = workers * binning_.bin_count;
    const Memory copies = allocate(all_bins, type_);
    const auto list = [&](Parameters& parameters) {
      list_graph(parameters, variant, workers);
      parameters.pointer({"copies"}, copies.impl().data);
      parameters.index({"bin_count"}, binning_.bin_count);
      parameters.value({"identity"}, type_, identity);
    };
    const auto fill = [&](Source& source) {
      return graph_holes(source, variant, {merge_hole(source)});
    };
    launch(queue_, "scatter_private.cl", graph_key(KernelKind::scatter_private, variant), variant,
           ceil_div(workers, variant.group_size), list, fill);
    merge().run({.values = copies.impl().data, .count = all_bins, .length = workers});
  }

  void with_sort() const {
    expr::Graph graph = graph_;
    plan::Space space = space_;
    const Dims strides = c_strides(space.extents());
    const auto stored = [&](expr::Value value) {
      const DType type = graph.type_of(value);
      Memory memory = allocate(count_, type);
      graph.store(value, space.add({memory.impl().data, 0, expr::as_stored(type)}, strides));
      return memory;
    };
    const Memory keys = stored(graph.cast(binning_.bin, key_type_));
    const Memory values = stored(binning_.value);
    map(queue_, graph, {space, false});

    merge().sort_and_run(values.impl().data, keys.impl().data, count_);
  }

  SegmentMerge merge() const { return {queue_, binning_.op, type_, key_type_, binning_.bins}; }

  Memory allocate(std::int64_t count, DType type) const {
    return {queue_, UsmKind::device, static_cast<std::size_t>(count * size_of(type))};
  }

  Hole merge_hole(Source& source) const {
    return {"merge", source.body(cat("op_", expr::info(binning_.op).name), type_)};
  }

  // What the kernels that evaluate the graph have in common.

  Variant graph_variant() const { return {queue_.device(), graph_, space_, 0, 1}; }

  runtime::KernelKey graph_key(KernelKind kind, const Variant& variant) const {
    return variant.key(kind, graph_,
                       {static_cast<std::uint64_t>(binning_.op), binning_.bin, binning_.value});
  }

  void list_graph(Parameters& parameters, const Variant& variant, std::int64_t workers) const {
    parameters.operands(graph_, space_, variant);
    parameters.extents(space_, 0, space_.rank());
    parameters.index({"count"}, count_);
    parameters.index({"workers"}, workers);
  }

  Holes graph_holes(Source& source, const Variant& variant, Holes own) const {
    const Emitter emit(source, graph_, variant);
    own.insert(own.end(), {{"type", source.type(type_)},
                           {"depth", kDepth},
                           {"zero_offsets", emit.zero_offsets()},
                           {"advance", emit.advance(0, space_.rank())},
                           {"declare_inputs", emit.declare_inputs()},
                           {"load", emit.load()},
                           {"compute", emit.compute()},
                           {"bin", Emitter::value_name(binning_.bin)},
                           {"value", Emitter::value_name(binning_.value)}});
    return own;
  }

  const Queue& queue_;
  const expr::Graph& graph_;
  const plan::Space& space_;
  const Binning& binning_;
  const DType type_;
  const DType key_type_;
  const std::int64_t count_;
};

}  // namespace

void scatter_reduce(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                    const Binning& binning) {
  Scatter(queue, graph, plan.space, binning).run();
}

}  // namespace hetra::engine::codegen
