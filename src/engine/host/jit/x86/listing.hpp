#pragma once

// A loop's body as vector instructions, each of which defines a new value.

#include <xbyak/xbyak.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "engine/host/jit/loop.hpp"

namespace hetra::engine::host::jit::x86 {

using Assembler = Xbyak::CodeGenerator;

/// An instruction's place in its listing, which also names its value.
using Id = std::int32_t;

/// The registers that an instruction has been given. For a mask register, only the number counts.
struct Fields {
  Xbyak::Xmm result;
  Xbyak::Xmm first;
  const Xbyak::Operand& second;
  Xbyak::Xmm third;
  std::uint8_t immediate;
};
using Encoder = void (*)(Assembler& assembler, const Fields& fields);

enum class Opcode : std::uint8_t {
  compute,     ///< Whatever `encode` writes.
  literal,     ///< The listing's literal `slot`.
  constant,    ///< The graph's constant `slot`, in each lane.
  load,        ///< From operand `slot`.
  store,       ///< Writes its input to operand `slot`.
  accumulate,  ///< Adds its input to the partial sums in operand `slot`.
  column,      ///< The first lane's place in the row, in each lane.
  start,       ///< Where operand `slot` starts in this row, in each lane.
  step,        ///< Its step from one element to the next, in each lane.
};

/// How the lanes of a load or a store lie in memory.
enum class Layout : std::uint8_t {
  broadcast,   ///< They are all one element.
  contiguous,  ///< Side by side.
  low_pairs,   ///< The first half of a run of complex numbers, as it is.
  high_pairs,  ///< The second half.
  spaced,      ///< `stride` apart, so near that whole vectors are loaded and permuted.
  scattered,   ///< Any step apart, so they are moved one by one.
};

/// How often a value changes.
enum class Level : std::uint8_t { call, row, element };

struct Instruction {
  std::span<const Id> used() const { return std::span(inputs).first(arity); }
  bool is_output() const { return opcode == Opcode::store || opcode == Opcode::accumulate; }
  bool is_mask_register() const { return size == 0; }

  Opcode opcode = Opcode::compute;
  Level level = Level::call;
  /// The bytes of one lane, or zero for one of AVX-512's mask registers.
  std::uint8_t size = 0;
  std::uint8_t arity = 0;
  std::array<Id, 3> inputs = {};

  Encoder encode = nullptr;
  std::uint8_t immediate = 0;
  /// Its second input may be in memory.
  bool takes_memory = false;
  /// It writes its result before it has read all inputs.
  bool clobbers_early = false;

  Layout layout = Layout::contiguous;
  StrideClass stride = 0;
  std::uint16_t slot = 0;
  /// In bytes, from the operand's place or the constant's start.
  std::int32_t offset = 0;
};

/// The bytes of the widest vector.
inline constexpr int kLineBytes = 64;
using Literal = std::array<std::uint8_t, kLineBytes>;

/// The literal whose lane `i`, of `size` bytes, is `lane(i)`.
template <class Lane>
Literal literal_of(std::int64_t size, const Lane& lane) {
  Literal bytes{};
  for (int i = 0; i < kLineBytes / size; ++i) {
    const auto bits = static_cast<std::uint64_t>(lane(i));
    std::memcpy(&bytes[i * size], &bits, size);
  }
  return bytes;
}

/// Every value has the same number of lanes. One of a narrow type fills a part of its register.
struct Listing {
  Listing(Isa isa, int lanes) : isa(isa), lanes(lanes) {}

  Id add(Instruction instruction) {
    for (const Id input : instruction.used()) {
      instruction.level = std::max(instruction.level, instructions[input].level);
    }
    instructions.push_back(instruction);
    return static_cast<Id>(instructions.size() - 1);
  }
  /// Returns its number among `literals`.
  std::uint16_t intern(const Literal& literal) {
    const auto number = std::ranges::find(literals, literal) - literals.begin();
    if (number == std::ssize(literals)) literals.push_back(literal);
    return static_cast<std::uint16_t>(number);
  }

  /// Register `number`, as wide as a value with lanes of `size` bytes needs.
  Xbyak::Xmm view(int number, int size) const {
    using Xbyak::Operand;
    const int bytes = lanes * size;
    return {bytes > 32 ? Operand::ZMM : bytes > 16 ? Operand::YMM : Operand::XMM, number};
  }

  Isa isa;
  int lanes;
  std::vector<Instruction> instructions;
  std::vector<Literal> literals;
  /// While it is being written: the instructions that stand for literals.
  std::vector<Id> literal_ids;
};

/// The instructions that the description's stores need, and no others.
Listing lower(const Description& description, Isa isa);

}  // namespace hetra::engine::host::jit::x86
