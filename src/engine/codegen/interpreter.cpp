#include "engine/codegen/interpreter.hpp"

#include <algorithm>

#include "engine/codegen/launch.hpp"

namespace hetra::engine::codegen {
namespace {

/// A new build has all that the last one had, unless that makes it larger than this. A program that
/// goes through many types and functions would otherwise compile for longer each time.
constexpr std::size_t kMostInherited = 128;

}  // namespace

const InstructionSet* Interpreter::build_for(const Bytecode& list) const {
  // An older build is smaller, and so decodes sooner.
  const auto build = std::ranges::find_if(
      builds_, [&](const InstructionSet& set) { return set.includes(list.needs()); });
  return build != builds_.end() ? &*build : nullptr;
}

void Interpreter::run(const Queue& queue, const Bytecode& list, std::int64_t clusters) {
  if (const InstructionSet* build = build_for(list)) return launch(queue, *build, list, clusters);

  InstructionSet build = list.needs();
  if (!builds_.empty()) build.add(builds_.back());
  build = build.with_families();
  if (build.size() > kMostInherited) build = list.needs().with_families();
  // Nothing may throw once the list has been launched.
  builds_.reserve(builds_.size() + 1);
  launch(queue, build, list, clusters);
  builds_.push_back(build);
}

void Interpreter::launch(const Queue& queue, const InstructionSet& build, const Bytecode& list,
                         std::int64_t clusters) const {
  Variant variant(queue.device(), 0);
  variant.group_size = machine_.group_size;
  const auto list_parameters = [&](Parameters& parameters) {
    const auto bases = list.bases();
    for (std::size_t i = 0; i < machine_.bases; ++i) {
      parameters.pointer({"base", i + 1}, i < bases.size() ? bases[i] : nullptr);
    }
    parameters.structure({"list"}, "List", std::as_bytes(list.words()));
    parameters.index({"words"}, static_cast<std::int64_t>(list.size()));
  };
  const auto fill = [&](Source& source) {
    std::vector<Holes> bases;
    bases.reserve(machine_.bases);
    for (std::size_t i = 0; i < machine_.bases; ++i) bases.push_back({{"number", i + 1}});
    const std::size_t registers_end = machine_.list_words + machine_.register_words;
    Holes holes = build.holes(source, variant);
    holes.insert(holes.end(), {{"capacity", machine_.list_words},
                               {"has_cluster", machine_.cluster_size > 1},
                               {"cluster_size", machine_.cluster_size},
                               {"cluster_barrier", Bytecode::kClusterBarrier},
                               {"has_bases", machine_.bases != 0},
                               {"bases", bases},
                               {"registers_end", registers_end},
                               {"memory_words", registers_end + 1 + machine_.bases}});
    return holes;
  };
  runtime::KernelKey key = variant.key(KernelKind::interpreter, {});
  key.append(build.words());
  codegen::launch(queue, "interpreter.cl", std::move(key), variant,
                  clusters * machine_.cluster_size, list_parameters, fill);
}

}  // namespace hetra::engine::codegen
