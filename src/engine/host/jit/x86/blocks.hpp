#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/immovable.hpp"
#include "engine/host/jit/x86/accumulators.hpp"
#include "engine/host/jit/x86/transfers.hpp"

namespace hetra::engine::host::jit::x86 {

/// Writes a listing's instructions, those of one level at a time, and gives their values registers.
///
/// A value that a deeper level uses has a *home*: a register of its own if any are to spare, and
/// otherwise a place in the frame. Within a block, a value is loaded when it is first needed. When
/// the registers run out, the one whose next use is farthest away is spilled.
class Blocks : Immovable {
 public:
  Blocks(Assembler& assembler, const Listing& listing, Transfers& transfers,
         Accumulators& accumulators);

  /// How many vectors the body can compute side by side, so that one's latency hides another's.
  int interleaving() const { return interleaving_; }
  std::int64_t frame_bytes() const { return frame_bytes_; }

  /// For the levels above the body.
  void write_hoisted(Level level) { write(level, 1, Coverage::whole); }
  void write_body(int copies, Coverage coverage) { write(Level::element, copies, coverage); }

 private:
  static constexpr int kNone = -1;
  static constexpr int kMostCopies = 4;
  /// Vector registers have their own numbers, and the mask registers follow.
  static constexpr int kFirstMask = 32;
  static constexpr int kRegisters = kFirstMask + 8;

  struct Place {
    int reg = kNone;
    /// Its offset in the frame.
    int spilled = kNone;
  };
  /// One of the interleaved copies of a value.
  struct Copy {
    Id id = kNone;
    int number = 0;
  };
  struct Pressure {
    int vectors = 0;
    int masks = 0;
  };

  /// The most registers that one copy of the body needs at a time.
  Pressure measure_pressure();
  void choose_homes(int spare_registers);
  void find_next_uses();

  void write(Level level, int copies, Coverage coverage);
  void write_instruction(Id id, int copy);
  void send_home(Id id);

  /// Whether it is computed in this block.
  bool is_local(Id id) const;
  /// Whether it is left in memory until it is used.
  bool is_lazy(Id id) const;
  Copy copy_of(Id id, int copy) const { return {id, is_local(id) ? copy : 0}; }
  Place& place_of(Copy value) { return places_[value.id][value.number]; }
  Xbyak::Xmm view(int reg, Id id) const;
  /// For a value that is in no register.
  Xbyak::Address address_of(Copy value);

  /// The value's register, which stays its own until the instruction has been written.
  int fetch(Copy value);
  int allocate(Copy value);
  void evict(int reg);
  void release(Copy value);
  int frame_slot();
  void save(int offset, int reg, Id id);

  Assembler& a_;
  const Listing& listing_;
  const std::vector<Instruction>& code_;
  Transfers& transfers_;
  Accumulators& accumulators_;
  int interleaving_ = 1;
  std::int64_t frame_bytes_;
  std::vector<Place> homes_;
  /// A bit for each register that blocks may allocate.
  std::uint64_t usable_;

  // Of the block that is being written.

  Level level_ = Level::call;
  std::vector<std::array<Place, kMostCopies>> places_;
  std::array<Copy, kRegisters> holders_;
  /// A bit for each register that the current instruction uses.
  std::uint64_t locked_ = 0;
  std::vector<int> free_slots_;
  /// For each value, the instruction that uses it next. For each input, the one after that.
  std::vector<Id> next_use_;
  std::vector<std::array<Id, 3>> later_use_;
};

}  // namespace hetra::engine::host::jit::x86
