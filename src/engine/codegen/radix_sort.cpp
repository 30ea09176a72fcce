// A stable radix sort on CUDA: kernels/radix_sort_count.cl counts the digits, and then
// kernels/radix_sort.cl makes one pass for each byte.

#include <array>

#include "base/arithmetic.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/sort_keys.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::int64_t kGroupSize = 384;
constexpr std::int64_t kDigits = 256;
constexpr std::int64_t kCountedItems = 128;

}  // namespace

void radix_sort(const Queue& queue, const SortPlan& plan) {
  const std::int64_t count = plan.rows * plan.length;
  const std::int64_t passes = size_of(plan.type);
  const bool with_positions = plan.gives_positions;
  Variant variant(queue.device(), count);
  variant.group_size = kGroupSize;
  const std::int64_t items = passes == 4 ? 16 : 10;
  const std::int64_t tiles = ceil_div(plan.length, variant.group_size * items);

  const std::int64_t histogram_words = plan.rows * passes * kDigits;
  const std::int64_t status_words = plan.rows * tiles * kDigits;
  const Memory counts = zeroed(queue, (histogram_words + passes * status_words + passes) * 4);
  const auto run = [&](bool counts_digits, const std::byte* from, const auto& list_more) {
    const std::int64_t each = counts_digits ? kCountedItems : items;
    const std::int64_t groups = ceil_div(plan.length, variant.group_size * each);
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"from"}, from);
      parameters.pointer({"histograms"}, counts.impl().data);
      parameters.index({"length"}, plan.length);
      parameters.divisor({"tiles"}, groups);
      list_more(parameters);
    };
    const auto fill = [&](Source& source) -> Holes {
      Holes holes = key_holes(source, plan);
      holes.emplace_back("items", each);
      if (!counts_digits) holes.emplace_back("with_positions", with_positions);
      return holes;
    };
    launch(queue, counts_digits ? "radix_sort_count.cl" : "radix_sort.cl",
           variant.key(KernelKind::radix_sort, {counts_digits, code_of(plan)}), variant,
           plan.rows * groups, list, fill);
  };
  run(true, plan.input, [](Parameters&) {});

  // The number of passes is even, so the last one lands in the output.
  const auto key_bytes = round_up<std::int64_t>(count * passes, 64);
  const Memory spare(queue, UsmKind::device,
                     with_positions ? 2 * key_bytes + 4 * count : key_bytes);
  std::byte* const scratch = spare.impl().data;
  const std::array keys{scratch, with_positions ? scratch + key_bytes : plan.output};
  const std::array positions{scratch + (with_positions ? 2 * key_bytes : 0), plan.output};
  for (std::int64_t pass = 0; pass < passes; ++pass) {
    run(false, pass == 0 ? plan.input : keys[1 - pass % 2], [&](Parameters& parameters) {
      parameters.pointer({"to"}, keys[pass % 2]);
      parameters.pointer({"from_positions"}, positions[1 - pass % 2]);
      parameters.pointer({"to_positions"}, positions[pass % 2]);
      parameters.pointer({"tile_status"},
                         counts.impl().data + (histogram_words + pass * status_words) * 4);
      parameters.pointer({"groups_started"},
                         counts.impl().data + (histogram_words + passes * status_words + pass) * 4);
      parameters.index({"shift"}, 8 * pass);
      parameters.index({"is_last"}, pass + 1 == passes ? 1 : 0);
    });
  }
}

}  // namespace hetra::engine::codegen
