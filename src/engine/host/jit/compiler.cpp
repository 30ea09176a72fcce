#include "engine/host/jit/compiler.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "engine/host/jit/x86/generate.hpp"
#include "engine/host/loops.hpp"

namespace hetra::engine::host::jit {
namespace {

#ifdef __x86_64__
constexpr bool kIsX86 = true;
#else
constexpr bool kIsX86 = false;
#endif

/// In nanoseconds: what generating takes, and what the tile loops lose for each node.
constexpr double kGeneratingLoop = 20'000;
constexpr double kGeneratingNode = 500;
constexpr double kLostPerCall = 15;
constexpr double kLostPerElement = 0.05;

Compiler::Options options_from_settings() {
  const std::optional<std::string> setting = text_setting("HETRA_HOST_JIT");
  const std::string mode = lower_case(trim(setting.value_or("auto")));
  if (mode != "auto" && mode != "always" && mode != "never") {
    fail(Errc::value, "HETRA_HOST_JIT is '", setting.value_or(""),
         "'; set it to auto, always or never, or unset it");
  }
  return {.isa = mode == "never" ? Isa::none : best_isa(), .is_eager = mode == "always"};
}

}  // namespace

Isa best_isa() {
  apply_isa_setting();
  const std::int64_t targets = kIsX86 ? hwy::SupportedTargets() : 0;
  if ((targets & HWY_AVX3) != 0) return Isa::avx512;
  return (targets & HWY_AVX2) != 0 ? Isa::avx2 : Isa::none;
}

Compiler*& compiler() {
  // Never destroyed, since the pool's threads may run its loops until the process ends.
  static auto* current = new Compiler(options_from_settings());
  return current;
}

bool Compiler::can_compute(const expr::Graph& graph, const expr::Node& node) const {
  if constexpr (kIsX86) return x86::can_compute(node, graph.type_of(node.inputs[0]), options_.isa);
  return false;
}

bool Compiler::can_access(const expr::Node& node, std::int64_t stride) {
  if (stride == 0) return node.action != expr::Action::store;
  // The tile loops rearrange narrow elements faster.
  return stride == 1 || size_of(node.type) >= 4;
}

std::shared_ptr<const Loop> Compiler::generate(const Description& description) const {
  if constexpr (kIsX86) return Loop::load(description, x86::generate(description, options_.isa));
  return nullptr;
}

std::size_t Compiler::Hash::operator()(const Key& key) const {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : key) hash = std::rotl(hash, 5) + word * 0x9e3779b97f4a7c15;
  return hash;
}

std::shared_ptr<const Loop> Compiler::find(const Description& description, std::int64_t elements) {
  Key key{description.nodes.size() << 1 | (description.streaming ? 1 : 0)};
  for (const expr::Node& node : description.nodes) key.push_back(node.key());
  for (std::size_t slot = 0; slot < description.accesses.size(); ++slot) {
    const auto [stride, is_prefetched, is_summed] = description.accesses[slot];
    if (slot % 6 == 0) key.push_back(1);
    key.back() = key.back() << 10 | static_cast<std::uint8_t>(stride) << 2 |
                 (is_prefetched ? 2 : 0) | (is_summed ? 1 : 0);
  }

  // Waiting would take longer than the tile loops, and in a forked child might never end.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || is_refused_) return nullptr;
  if (entries_.size() >= options_.most_loops) evict();
  Entry& entry = entries_[key];
  entry.last_use = ++uses_;
  if (entry.loop != nullptr) return entry.loop;

  // Going without until that has cost as much as generating is at most twice as slow as foresight.
  const auto nodes = static_cast<double>(description.nodes.size());
  entry.forgone += nodes * (kLostPerCall + kLostPerElement * static_cast<double>(elements));
  if (!options_.is_eager && entry.forgone < kGeneratingLoop + kGeneratingNode * nodes) {
    return nullptr;
  }
  std::shared_ptr<const Loop> loop = entry.loop = generate(description);
  is_refused_ = loop == nullptr;
  bytes_ += is_refused_ ? 0 : loop->mapped_bytes();
  while (bytes_ > options_.most_bytes) evict();
  return loop;
}

void Compiler::evict() {
  std::vector<std::uint64_t> uses;
  uses.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) uses.push_back(entry.last_use);
  const auto middle = uses.begin() + (std::ssize(uses) - 1) / 2;
  std::ranges::nth_element(uses, middle);
  std::erase_if(entries_, [&](const auto& item) {
    const Entry& entry = item.second;
    const bool is_old = entry.last_use <= *middle;
    if (is_old && entry.loop != nullptr) bytes_ -= entry.loop->mapped_bytes();
    return is_old;
  });
}

std::size_t Compiler::mapped_bytes() {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace hetra::engine::host::jit
