#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/immovable.hpp"
#include "engine/host/jit/x86/listing.hpp"

namespace hetra::engine::host::jit::x86 {

// The general registers. Those that are not named here hold the operands' addresses.

inline const Xbyak::Reg64 kFrame = Xbyak::util::rdi;
/// The place in the row of the first element that the body computes.
inline const Xbyak::Reg64 kColumn = Xbyak::util::rcx;
inline const Xbyak::Reg64 kLimit = Xbyak::util::rdx;
/// These two hold nothing from one body to the next.
inline const Xbyak::Reg64 kScratch = Xbyak::util::rax;
inline const Xbyak::Reg64 kOtherScratch = Xbyak::util::r11;
/// The lanes that a masked body may touch.
inline const Xbyak::Opmask kLaneMask = Xbyak::util::k7;

/// The vector register for the steps within one transfer, if any has such steps.
inline constexpr int kTemporary = 0;

/// Which of a vector's lanes a body loads and stores. It computes all of them.
enum class Coverage : std::uint8_t {
  whole,
  streamed,  ///< As `whole`, and its stores are aligned and pass the caches.
  masked,    ///< Those in `kLaneMask`, which are the first `Frame::columns_left`.
  single,    ///< The first.
};

/// Writes the instructions that move vectors from and to memory, and keeps the operands' addresses.
///
/// `copy` says which of a body's interleaved vectors is meant. No byte is touched that lies before
/// the first element of the covered lanes, or behind the last.
class Transfers : Immovable {
 public:
  Transfers(Assembler& assembler, Listing& listing, std::span<const Access> accesses);

  /// The bytes of the frame that come before its vectors.
  std::int64_t header_bytes() const;
  /// Whether a body can have `Coverage::masked`.
  bool can_mask() const { return can_mask_; }
  /// A bit for each vector register that it keeps for itself.
  std::uint64_t reserved() const { return needs_temporary_ ? 1U << kTemporary : 0; }
  Coverage coverage() const { return coverage_; }
  /// Where the frame has the start of an operand that no transfer uses.
  Xbyak::Address start_of(std::size_t slot) const;

  void begin_call();
  void next_row();
  /// Also returns from the function, and writes the literals behind it.
  void end_call();
  void begin_body(Coverage coverage);
  /// Asks for lines that lie some way beyond those of a body of so many vectors.
  void prefetch(int copies);

  /// Whether the value can be read straight from memory by the instruction that uses it.
  bool has_address(const Instruction& instruction) const;
  /// For such a value, and for the start of a store. It holds until the next call of this class.
  Xbyak::RegExp address_of(const Instruction& instruction, int copy);
  Xbyak::Address literal(std::uint16_t number) const;

  /// For any instruction without inputs.
  void read(const Xbyak::Xmm& target, const Instruction& instruction, int copy);
  void write(const Instruction& instruction, int copy, const Xbyak::Xmm& value);

 private:
  bool covers_all() const {
    return coverage_ == Coverage::whole || coverage_ == Coverage::streamed;
  }
  void skip_unless_covered(int lane, const Xbyak::Label& skipped);
  Xbyak::Address cursor(std::size_t slot, std::size_t field) const;
  void add_start(const Xbyak::Reg64& target, std::size_t slot);
  void broadcast(const Xbyak::Xmm& target, int size, const Xbyak::RegExp& from);
  /// The bytes that a contiguous transfer moves.
  int bytes_moved(const Instruction& instruction) const;
  /// For up to a whole vector. The rest of the register is zeroed.
  void read_bytes(const Xbyak::Xmm& target, int bytes, const Xbyak::RegExp& from);
  void write_bytes(const Xbyak::RegExp& to, int bytes, const Xbyak::Xmm& value);
  void read_spaced(const Xbyak::Xmm& target, const Instruction& instruction, int copy);
  void read_scattered(const Xbyak::Xmm& target, const Instruction& instruction, int copy);
  void write_scattered(const Instruction& instruction, int copy, const Xbyak::Xmm& value);
  /// The address of a scattered lane. Call it for each lane in turn.
  Xbyak::Address scattered_lane(const Instruction& instruction, int copy, int lane);

  Assembler& a_;
  Listing& listing_;
  /// One transfer for each operand that is prefetched.
  std::vector<const Instruction*> prefetched_;
  /// For each operand, the register with the start of its row. Otherwise that is in the frame.
  std::vector<std::optional<Xbyak::Reg64>> starts_;
  bool can_mask_;
  bool needs_temporary_ = false;
  Xbyak::Label literals_;
  Coverage coverage_ = Coverage::whole;
  /// The operand for which `address_of` has last set `kScratch`, while that still holds.
  std::optional<std::size_t> in_scratch_;
};

}  // namespace hetra::engine::host::jit::x86
