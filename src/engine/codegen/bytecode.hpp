#pragma once

// Graphs and plans as the words that kernels/interpreter.cl runs. Fields are named from a word's
// low end. A step is:
//
//     range         Its elements, or those behind each result; a work-item's stride through them.
//     sections      Where its loads start and end, and where its instructions do.
//     form          The work-items of a group that take part; the rank, and `kClusterBarrier`; a
//                   register's words; the reducer.
//     divisors      One for each axis but the first, from the last back.
//     details       For a reduction: see `Bytecode::write_details`.
//     loads         A record for each.
//     data          Constants, and the records of the other streams.
//     instructions  An opcode, a target and two operands each.
//
// A stream's record is its start; its stride along the last axis, the register that a load fills
// and the number of its base; and the other strides in pairs. Strides are in bytes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/codegen/instruction_set.hpp"
#include "engine/engine.hpp"

namespace hetra::engine::codegen {

/// The interpreter's dimensions on a device.
struct Machine {
  static constexpr std::size_t kMostListWords = 496;
  static constexpr std::size_t kMostBases = 24;

  explicit Machine(Device device);

  std::int64_t group_size;
  /// The work-groups that run a list together.
  std::int64_t cluster_size;
  /// How many allocations a list may use. OpenCL and Level Zero must be given each as an argument.
  /// With none, a list holds addresses as they are.
  std::size_t bases;
  std::size_t list_words;
  std::size_t register_words;
};

/// How a map or a reduction would run as a step. It refers to what it was made from.
class Step {
 public:
  Step(const Machine& machine, const expr::Graph& graph, const plan::MapPlan& plan);
  Step(const Machine& machine, const expr::Graph& graph, const plan::ReducePlan& plan,
       std::span<const Reduction> reductions);

  /// Whether the interpreter can run it. This depends on the device, the graph and the plan alone.
  bool is_possible() const { return items_ != 0; }

  // For a step that is possible.

  /// How many elements each work-item takes, in a list.
  std::int64_t rounds() const;
  /// Whether more than the first work-group of the cluster has work.
  bool is_spread() const;
  /// The loads and instructions for each element.
  std::int64_t cost() const { return loads_ + instructions_; }

 private:
  friend class Bytecode;

  static constexpr std::size_t kMostNodes = 256;
  static constexpr std::uint8_t kUnused = 255;

  /// Gives each value a register, and counts the words. Returns how many work-items can have
  /// registers, or zero if the step is not possible.
  std::int64_t lay_out(const Machine& machine);
  std::size_t record_words() const { return 2 + space_.rank() / 2; }
  std::size_t header_words() const { return 2 + space_.rank() + (reduction_ != nullptr ? 5 : 0); }
  std::size_t words() const {
    return header_words() + loads_ * record_words() + data_words_ + instructions_;
  }

  const expr::Graph& graph_;
  const plan::Space& space_;
  const plan::ReducePlan* reduce_plan_ = nullptr;
  const Reduction* reduction_ = nullptr;
  std::int64_t cluster_size_;
  /// Of a group's `items_` work-items, `lanes_` share each run of `length_` elements. A map has one
  /// run, which the groups share too. A reduction gives each group some of its results.
  std::int64_t items_ = 0;
  std::int64_t lanes_ = 1;
  std::int64_t length_;
  std::uint32_t loads_ = 0;
  std::uint32_t instructions_ = 0;
  std::size_t data_words_ = 0;
  std::size_t value_words_ = 1;
  /// By node. `kUnused` for one that has no effect.
  std::array<std::uint8_t, kMostNodes> registers_;
};

/// A list of steps.
class Bytecode {
 public:
  /// Marks a step after which the work-groups of the cluster wait for each other.
  static constexpr std::uint64_t kClusterBarrier = 1 << 8;

  explicit Bytecode(const Machine& machine) : machine_(machine) {}

  /// An empty list has room for any step that is possible.
  bool has_room_for(const Step& step) const;
  /// Only the sole step of a list, if it is a map, may be for several clusters.
  void add(const Step& step, std::int64_t clusters = 1);
  void clear();

  std::size_t size() const { return size_; }
  /// All that a list can have, of which the first `size` count.
  std::span<const std::uint64_t> words() const { return {words_.data(), machine_.list_words}; }
  std::span<const std::byte* const> bases() const { return {bases_.data(), base_count_}; }
  const InstructionSet& needs() const { return needs_; }

 private:
  /// Each writes from `at` on.
  void write_details(std::uint64_t* at, const Step& step, std::uint64_t operand);
  void write_record(std::uint64_t* at, const plan::Space& space, const expr::Node& node,
                    std::uint64_t target);
  /// Sets a record's first word, and returns the number of its base, or zero for none.
  std::uint64_t write_start(std::uint64_t* at, const std::byte* base, std::int64_t offset);

  Machine machine_;
  std::array<std::uint64_t, Machine::kMostListWords> words_{};
  std::size_t size_ = 0;
  /// Where the last step starts.
  std::size_t last_ = 0;
  bool last_is_spread_ = false;
  std::array<const std::byte*, Machine::kMostBases> bases_{};
  std::size_t base_count_ = 0;
  InstructionSet needs_;
};

}  // namespace hetra::engine::codegen
