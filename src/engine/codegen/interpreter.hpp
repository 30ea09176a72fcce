#pragma once

#include <cstdint>
#include <vector>

#include "engine/codegen/bytecode.hpp"

namespace hetra::engine::codegen {

/// Launches kernels/interpreter.cl on one queue, and builds it anew when a list needs more.
class Interpreter {
 public:
  explicit Interpreter(const Machine& machine) : machine_(machine) {}

  /// Whether it can run the list with no further compiling.
  bool is_ready_for(const Bytecode& list) const { return build_for(list) != nullptr; }
  void run(const Queue& queue, const Bytecode& list, std::int64_t clusters = 1);

 private:
  const InstructionSet* build_for(const Bytecode& list) const;
  void launch(const Queue& queue, const InstructionSet& build, const Bytecode& list,
              std::int64_t clusters) const;

  Machine machine_;
  /// Those that have run, the oldest first.
  std::vector<InstructionSet> builds_;
};

}  // namespace hetra::engine::codegen
