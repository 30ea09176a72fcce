// Launches kernels/fft.cl for each pass of a Fourier transform, and keeps the passes' tables.

#include <bit>
#include <list>
#include <mutex>
#include <sstream>
#include <tuple>

#include "base/arithmetic.hpp"
#include "base/blocking.hpp"
#include "base/text.hpp"
#include "engine/codegen/fft_passes.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/host/fft_tables.hpp"

namespace hetra::engine::codegen {
namespace {

/// What local memory moves at once, and about what a work-item holds of a tile.
constexpr std::int64_t kBankBytes = 128;
/// Whole rows are gathered into tiles of this size. More work-groups then fit on a compute unit.
constexpr std::int64_t kSmallTileBytes = 16 << 10;

/// The points of the largest tile. Its gaps take up to a quarter as much again.
std::int64_t capacity_of(Device device, DType real) {
  const bool has_room = device.info().local_mem_size >= 2 * kSmallTileBytes * 5 / 4;
  return (has_room ? 2 : 1) * kSmallTileBytes / (2 * size_of(real));
}

std::string literal(double value, DType real) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::hexfloat << value << (real == DType::float32 ? "f" : "");
  return text.str();
}

/// The butterflies that the kernel's file makes from a table of roots.
std::vector<Holes> other_radices(const FftPass& pass, DType real) {
  std::vector<Holes> items;
  for (const std::int64_t radix : std::set(pass.radices.begin(), pass.radices.end())) {
    if (8 % radix == 0) continue;
    std::string turns;
    for (std::int64_t k = 0; k < radix; ++k) {
      const auto [re, im] = host::fft::root(k, radix);
      append(turns, "point_of(", literal(re, real), ", ", literal(im, real), "), ");
    }
    items.push_back({{"radix", radix}, {"is_odd", radix % 2}, {"turns", turns}});
  }
  return items;
}

std::vector<Holes> stages(const FftPass& pass) {
  std::vector<Holes> items;
  std::int64_t before = 1;
  for (const std::int64_t radix : pass.radices) {
    items.push_back({{"radix", radix}, {"before", before}, {"has_twiddles", before > 1}});
    before *= radix;
  }
  return items;
}

void run_pass(const Queue& queue, const TransformPlan& plan, const FftPass& pass,
              const std::byte* tables, const std::byte* from, const std::byte* to) {
  const std::int64_t point_bytes = 2 * size_of(plan.type);
  const std::int64_t bank_points = kBankBytes / point_bytes;
  const bool is_interleaved = plan.columns > 1;
  const bool is_whole = pass.columns == 1 && !is_interleaved;
  const std::int64_t rows = plan.rows * plan.columns;
  const double scale = to == plan.output ? plan.scale : 1;
  const bool is_first = pass.done == 1;
  const std::int64_t tile_points = is_whole || pass.length < bank_points
                                       ? kSmallTileBytes / point_bytes
                                       : capacity_of(queue.device(), plan.type);
  const auto columns = static_cast<std::int64_t>(
      std::bit_floor<std::uint64_t>(std::max<std::int64_t>(tile_points / pass.length, 1)));
  Variant variant(queue.device(), rows * std::max({2 * pass.length * pass.columns, pass.input.pitch,
                                                   pass.output.pitch}));
  variant.group_size = std::min<std::int64_t>(
      variant.group_size,
      std::bit_ceil<std::uint64_t>(ceil_div(columns * pass.length, bank_points)));

  const auto list = [&](Parameters& parameters) {
    const auto table = [&](const char* name, std::int64_t start) {
      parameters.pointer({name}, tables + std::max<std::int64_t>(start, 0) * point_bytes);
    };
    const auto sign = [&](const char* name, const RowAccess& access) {
      parameters.value({name}, plan.type, Scalar(access.conjugates ? -1 : 1).to(plan.type));
    };
    parameters.pointer({"from"}, from);
    parameters.pointer({"to"}, to);
    table("twiddles", pass.twiddles);
    table("roots", pass.roots.start);
    table("weights_in", pass.input.weights);
    table("weights_out", pass.output.weights);
    sign("sign_in", pass.input);
    sign("sign_out", pass.output);
    parameters.value({"scale"}, plan.type, Scalar(scale).to(plan.type));
    parameters.index({"shift"}, pass.roots.shift);
    parameters.index({"from_pitch"}, pass.input.pitch * plan.columns);
    parameters.index({"to_pitch"}, pass.output.pitch * plan.columns);
    parameters.index({"taken"}, pass.input.count);
    parameters.index({"kept"}, pass.output.count);
    parameters.index({"all_columns"}, rows * pass.columns);
    parameters.divisor({"lanes"}, plan.columns);
    parameters.divisor({"columns"}, pass.columns);
    parameters.divisor({"done"}, pass.done);
  };
  const auto fill = [&](Source& source) -> Holes {
    return {{"real", source.type(plan.type)},
            {"length", pass.length},
            {"columns", columns},
            {"pitch", (pass.length + (pass.length - 1) / bank_points) | 1},
            {"bank_points", bank_points},
            {"root_of_half", literal(host::fft::root(1, 8).re, plan.type)},
            {"other_radices", other_radices(pass, plan.type)},
            {"stages", stages(pass)},
            {"is_cpu", queue.device().info().has_aspect_cpu},
            {"is_interleaved", is_interleaved},
            {"reads_across", !is_whole},
            {"writes_across", !is_first || is_interleaved},
            {"is_first", is_first},
            {"weighs_input", pass.input.is_weighted()},
            {"weighs_output", pass.output.is_weighted()},
            {"reads_reals", pass.reading == Reading::reals},
            {"reads_pairs", pass.reading == Reading::pairs},
            {"reads_whole_spectrum", pass.reading == Reading::whole_spectrum},
            {"reads_spectrum_of_pairs", pass.reading == Reading::spectrum_of_pairs},
            {"reads_spectrum_of_reals", pass.reading == Reading::spectrum_of_reals},
            {"writes_reals", pass.writing == Writing::reals},
            {"writes_pairs", pass.writing == Writing::pairs},
            {"writes_half_spectrum", pass.writing == Writing::half_spectrum},
            {"writes_spectrum_of_reals", pass.writing == Writing::spectrum_of_reals}};
  };
  launch(queue, "fft.cl",
         variant.key(
             KernelKind::fft,
             {index_of(plan.type), static_cast<std::uint64_t>(pass.length), is_whole,
              is_interleaved, is_first, pass.input.is_weighted(), pass.output.is_weighted(),
              static_cast<std::uint64_t>(pass.reading), static_cast<std::uint64_t>(pass.writing)}),
         variant, ceil_div(rows * pass.columns, columns), list, fill);
}

std::vector<Complex<float>> narrowed(const std::vector<Complex<double>>& points) {
  std::vector<Complex<float>> result;
  result.reserve(points.size());
  for (const auto [re, im] : points) {
    result.push_back({static_cast<float>(re), static_cast<float>(im)});
  }
  return result;
}

/// A queue's most recent transforms, with their tables on the device.
class Transforms : Immovable {
 public:
  explicit Transforms(const Queue& queue) : keeper_(queue.context(), queue.device()) {}

  void run(const Queue& queue, const TransformPlan& plan) {
    const BlockingScope blocking;
    const std::scoped_lock lock(mutex_);
    const Prepared& prepared = find(queue, plan);
    // Each pass but the last writes to fresh memory, which is freed once the next is launched.
    std::optional<Memory> previous;
    for (const FftPass& pass : prepared.passes) {
      std::optional<Memory> next;
      if (&pass != &prepared.passes.back()) {
        next.emplace(queue, UsmKind::device,
                     plan.rows * plan.columns * pass.output.pitch * size_of(plan.type));
      }
      run_pass(queue, plan, pass, prepared.tables.impl().data,
               previous ? previous->impl().data : plan.input,
               next ? next->impl().data : plan.output);
      previous = std::move(next);
    }
  }

 private:
  static constexpr std::size_t kMostKept = 64;
  /// The newest transform's tables are kept whatever their size.
  static constexpr std::size_t kMostKeptBytes = 128 << 20;

  struct Prepared {
    std::tuple<FftKind, DType, std::int64_t, bool> key;
    std::vector<FftPass> passes;
    Memory tables;
  };

  const Prepared& find(const Queue& queue, const TransformPlan& plan) {
    const std::tuple key{plan.kind, plan.type, plan.length, plan.columns > 1};
    if (const auto known = std::ranges::find(kept_, key, &Prepared::key); known != kept_.end()) {
      kept_.splice(kept_.begin(), kept_, known);
      return kept_.front();
    }
    while (kept_.size() >= kMostKept || kept_bytes_ > kMostKeptBytes) {
      queue.impl().finish();
      kept_bytes_ -= kept_.back().tables.impl().size;
      kept_.pop_back();
    }
    auto [passes, tables] = plan_passes(plan, capacity_of(queue.device(), plan.type));
    tables.resize(std::max<std::size_t>(tables.size(), 1));
    Memory memory = plan.type == DType::float64 ? upload(tables) : upload(narrowed(tables));
    kept_.push_front({key, std::move(passes), std::move(memory)});
    kept_bytes_ += kept_.front().tables.impl().size;
    return kept_.front();
  }

  template <class T>
  Memory upload(const std::vector<T>& values) const {
    const std::size_t bytes = values.size() * sizeof(T);
    Memory memory(keeper_, UsmKind::device, bytes);
    keeper_.impl().copy_and_wait(std::array{&memory.impl()}, memory.impl().data, values.data(),
                                 bytes);
    return memory;
  }

  /// Owns the tables, since memory keeps its queue alive. The queue that reads them is idle
  /// whenever one is freed.
  const Queue keeper_;
  std::mutex mutex_;
  std::list<Prepared> kept_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace

void transform(const Queue& queue, const TransformPlan& plan) {
  queue.impl().attachment<Transforms>().run(queue, plan);
}

}  // namespace hetra::engine::codegen
