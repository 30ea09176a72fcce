#pragma once

// The opcodes of kernels/interpreter.cl. They are the same in every build of that kernel, but each
// build has only some of them, which keeps it quick to compile.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/codegen/source.hpp"
#include "engine/codegen/substitute.hpp"
#include "expr/graph.hpp"
#include "expr/ops.hpp"

namespace hetra::engine::codegen {

using Opcode = std::uint16_t;

namespace opcode {

// One that computes stands for a function and the type of its inputs. Zero is none.

inline constexpr std::size_t kCompose = 2;
inline constexpr std::size_t kFirstCast = kCompose + 1;
inline constexpr std::size_t kFirstOp = kFirstCast + kDTypes.size();
inline constexpr std::size_t kFirstReducer = kFirstOp + expr::kOps.size();
inline constexpr std::size_t kFunctions = kFirstReducer + expr::kReducers.size();

constexpr Opcode of(std::size_t function, DType input) {
  return index_of(input) * kFunctions + function;
}
constexpr Opcode of(Op op, DType input) {
  return of(kFirstOp + static_cast<std::size_t>(op), input);
}
constexpr Opcode of(expr::Reducer reducer, DType input) {
  return of(kFirstReducer + static_cast<std::size_t>(reducer), input);
}
constexpr Opcode of_cast(DType from, DType to) { return of(kFirstCast + index_of(to), from); }
/// For a cast, an `apply` or a `compose`.
constexpr Opcode of(const expr::Node& node, DType input) {
  if (node.action == expr::Action::apply) return of(node.op, input);
  return node.action == expr::Action::cast ? of_cast(input, node.type) : of(kCompose, input);
}

/// No instruction has this. It stands for values of two words, as complex128 needs.
inline constexpr Opcode kWideValues = 1;

// Every build has the rest. The size of an element is added to those that reach memory, and the
// operand of the condition to `kSelect`.

inline constexpr Opcode kStore = 0x4000;
inline constexpr Opcode kPosition = kStore + 32;
inline constexpr Opcode kGather = kPosition + 32;
inline constexpr Opcode kScatter = kGather + 32;
inline constexpr Opcode kSelect = 0x8000;
static_assert(kFunctions * kDTypes.size() <= kStore);

}  // namespace opcode

/// A set of the opcodes that compute.
class InstructionSet {
 public:
  void add(Opcode code) { words_[code / 64] |= std::uint64_t{1} << code % 64; }
  void add(const InstructionSet& other);
  bool has(Opcode code) const { return (words_[code / 64] >> code % 64 & 1) != 0; }
  bool includes(const InstructionSet& other) const;
  std::size_t size() const;
  std::span<const std::uint64_t> words() const { return words_; }

  /// Plain arithmetic, comparisons and logic, for every type.
  static InstructionSet arithmetic();
  /// With the arithmetic, the casts and the plain reducers of each type that it uses.
  InstructionSet with_families() const;
  /// The holes of interpreter.cl that depend on the set.
  Holes holes(Source& source, const Variant& variant) const;

 private:
  std::array<std::uint64_t, (opcode::kFunctions * kDTypes.size() + 63) / 64> words_{};
};

}  // namespace hetra::engine::codegen
