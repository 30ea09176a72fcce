#include "engine/host/jit/x86/transfers.hpp"

#include <cstdlib>
#include <ranges>
#include <utility>

#include "base/arithmetic.hpp"

namespace hetra::engine::host::jit::x86 {
namespace {

using Xbyak::Address;
using Xbyak::Reg64;
using Xbyak::RegExp;
using Xbyak::Xmm;
using Xbyak::Ymm;
using Xbyak::util::ptr;

namespace gpr = Xbyak::util;
/// The first four belong to the callee, and the others have to be saved.
const std::array kStartRegisters{gpr::rsi, gpr::r8,  gpr::r9,  gpr::r10, gpr::rbx,
                                 gpr::rbp, gpr::r12, gpr::r13, gpr::r14, gpr::r15};
constexpr std::size_t kFreeRegisters = 4;

constexpr std::size_t kStart = offsetof(Frame::Cursor, start);
constexpr std::size_t kPitch = offsetof(Frame::Cursor, pitch);
constexpr std::size_t kStep = offsetof(Frame::Cursor, step);

bool is_transfer(const Instruction& instruction) {
  return (instruction.opcode == Opcode::load || instruction.opcode == Opcode::store) &&
         instruction.layout != Layout::broadcast;
}

bool is_of_pairs(const Instruction& instruction) {
  return instruction.layout == Layout::low_pairs || instruction.layout == Layout::high_pairs;
}

bool is_strided(const Instruction& instruction) {
  return instruction.layout == Layout::spaced || instruction.layout == Layout::scattered;
}

/// The bytes from one element to the next, unless the layout is scattered.
int step_of(const Instruction& instruction) {
  return instruction.size * (is_of_pairs(instruction) ? 2 : instruction.stride);
}

Xmm low_quarter(const Xmm& vector) { return Xmm(vector.getIdx()); }

/// Xbyak takes a displacement as an unsigned number.
RegExp displaced(const RegExp& address, int bytes) {
  return address + static_cast<std::size_t>(static_cast<std::int64_t>(bytes));
}

}  // namespace

Transfers::Transfers(Assembler& assembler, Listing& listing, std::span<const Access> accesses)
    : a_(assembler),
      listing_(listing),
      starts_(accesses.size()),
      can_mask_(listing.isa == Isa::avx512) {
  std::size_t taken = 0;
  std::vector<bool> is_seen(accesses.size());
  for (const Instruction& instruction : listing.instructions | std::views::reverse) {
    if (!is_transfer(instruction)) continue;
    can_mask_ &= !is_of_pairs(instruction);
    needs_temporary_ |= is_strided(instruction);
    if (is_seen[instruction.slot]) continue;
    is_seen[instruction.slot] = true;
    if (taken < kStartRegisters.size()) starts_[instruction.slot] = kStartRegisters[taken++];
    if (accesses[instruction.slot].is_prefetched && instruction.layout != Layout::scattered) {
      prefetched_.push_back(&instruction);
    }
  }
}

std::int64_t Transfers::header_bytes() const {
  return round_up<std::int64_t>(sizeof(Frame) + starts_.size() * sizeof(Frame::Cursor), kLineBytes);
}

Address Transfers::cursor(std::size_t slot, std::size_t field) const {
  return ptr[kFrame + (sizeof(Frame) + slot * sizeof(Frame::Cursor) + field)];
}

Address Transfers::start_of(std::size_t slot) const { return cursor(slot, kStart); }

void Transfers::begin_call() {
  for (const Reg64& saved : kStartRegisters | std::views::drop(kFreeRegisters)) a_.push(saved);
  for (std::size_t slot = 0; slot < starts_.size(); ++slot) {
    if (const auto& start = starts_[slot]) a_.mov(*start, cursor(slot, kStart));
  }
}

void Transfers::next_row() {
  for (std::size_t slot = 0; slot < starts_.size(); ++slot) {
    if (const auto& start = starts_[slot]) {
      a_.add(*start, cursor(slot, kPitch));
    } else {
      a_.mov(kScratch, cursor(slot, kPitch));
      a_.add(cursor(slot, kStart), kScratch);
    }
  }
}

void Transfers::end_call() {
  for (const Reg64& saved :
       kStartRegisters | std::views::drop(kFreeRegisters) | std::views::reverse) {
    a_.pop(saved);
  }
  a_.vzeroupper();
  a_.ret();
  a_.nop(round_up<std::size_t>(a_.getSize(), kLineBytes) - a_.getSize());
  a_.L(literals_);
  for (const Literal& literal : listing_.literals) a_.db(literal.data(), literal.size());
}

void Transfers::begin_body(Coverage coverage) {
  coverage_ = coverage;
  in_scratch_.reset();
}

void Transfers::prefetch(int copies) {
  constexpr int kBytesAhead = 1024;
  for (const Instruction* const instruction : prefetched_) {
    if (instruction->opcode == Opcode::store && coverage_ == Coverage::streamed) continue;
    const int step = step_of(*instruction);
    const RegExp here = address_of(*instruction, 0);
    for (int at = 0; at < copies * listing_.lanes * std::abs(step); at += kLineBytes) {
      a_.prefetcht0(ptr[displaced(here, (step < 0 ? -1 : 1) * (kBytesAhead + at))]);
    }
  }
}

Address Transfers::literal(std::uint16_t number) const {
  return ptr[gpr::rip + literals_ + number * kLineBytes];
}

bool Transfers::has_address(const Instruction& instruction) const {
  return instruction.opcode == Opcode::load && is_transfer(instruction) &&
         !is_strided(instruction) && covers_all() && bytes_moved(instruction) >= 16;
}

void Transfers::add_start(const Reg64& target, std::size_t slot) {
  if (const auto& start = starts_[slot]) return a_.add(target, *start);
  a_.add(target, cursor(slot, kStart));
}

RegExp Transfers::address_of(const Instruction& instruction, int copy) {
  const int step = step_of(instruction);
  const int half = instruction.layout == Layout::high_pairs ? listing_.lanes * instruction.size : 0;
  const int offset = instruction.offset + half + copy * listing_.lanes * step;
  const bool is_scale = step == 0 || step == 1 || step == 2 || step == 4 || step == 8;
  const auto indexed = [&](const Reg64& start) {
    return displaced(step == 0 ? RegExp(start) : start + kColumn * step, offset);
  };
  const auto& start = starts_[instruction.slot];
  if (is_scale && start) return indexed(*start);

  if (std::exchange(in_scratch_, instruction.slot) != instruction.slot) {
    if (is_scale) {
      a_.mov(kScratch, cursor(instruction.slot, kStart));
    } else {
      a_.imul(kScratch, kColumn, step);
      add_start(kScratch, instruction.slot);
    }
  }
  return is_scale ? indexed(kScratch) : displaced(kScratch, offset);
}

void Transfers::broadcast(const Xmm& target, int size, const RegExp& from) {
  if (size == 1) return a_.vpbroadcastb(target, ptr[from]);
  if (size == 2) return a_.vpbroadcastw(target, ptr[from]);
  if (size == 4) return a_.vpbroadcastd(target, ptr[from]);
  a_.vpbroadcastq(target, ptr[from]);
}

int Transfers::bytes_moved(const Instruction& instruction) const {
  const int lanes = coverage_ != Coverage::single ? listing_.lanes
                    : is_of_pairs(instruction)    ? 2
                                                  : 1;
  return lanes * instruction.size;
}

void Transfers::read_bytes(const Xmm& target, int bytes, const RegExp& from) {
  const Xmm low = low_quarter(target);
  if (bytes >= 16) return a_.vmovups(bytes == 16 ? low : target, ptr[from]);
  if (bytes == 8) return a_.vmovsd(low, ptr[from]);
  if (bytes == 4) return a_.vmovss(low, ptr[from]);
  a_.movzx(kOtherScratch.cvt32(), (bytes == 2 ? gpr::word : gpr::byte)[from]);
  a_.vmovd(low, kOtherScratch.cvt32());
}

void Transfers::write_bytes(const RegExp& to, int bytes, const Xmm& value) {
  const Xmm low = low_quarter(value);
  if (bytes >= 16 && coverage_ == Coverage::streamed) return a_.vmovntps(ptr[to], value);
  if (bytes >= 16) return a_.vmovups(ptr[to], bytes == 16 ? low : value);
  if (bytes == 8) return a_.vmovsd(ptr[to], low);
  if (bytes == 4) return a_.vmovss(ptr[to], low);
  if (bytes == 2) return a_.vpextrw(ptr[to], low, 0);
  a_.vpextrb(ptr[to], low, 0);
}

void Transfers::read(const Xmm& target, const Instruction& instruction, int copy) {
  const int size = instruction.size;
  const std::size_t cursor_at = sizeof(Frame) + instruction.slot * sizeof(Frame::Cursor);
  switch (instruction.opcode) {
    case Opcode::literal:
      return a_.vmovups(target, literal(instruction.slot));
    case Opcode::constant:
      a_.mov(kOtherScratch, ptr[kFrame + offsetof(Frame, constants)]);
      return broadcast(target, size,
                       kOtherScratch + (instruction.slot * sizeof(Element) + instruction.offset));
    case Opcode::column:
      a_.lea(kOtherScratch, ptr[displaced(kColumn, copy * listing_.lanes)]);
      a_.vmovq(low_quarter(target), kOtherScratch);
      return a_.vpbroadcastq(target, low_quarter(target));
    case Opcode::start:
      return broadcast(target, size, kFrame + (cursor_at + kStart));
    case Opcode::step:
      return broadcast(target, size, kFrame + (cursor_at + kStep));
    case Opcode::load:
    case Opcode::store:
    case Opcode::accumulate:
    case Opcode::compute:
      break;
  }
  if (instruction.layout == Layout::spaced && covers_all()) {
    return read_spaced(target, instruction, copy);
  }
  if (is_strided(instruction)) return read_scattered(target, instruction, copy);
  if (instruction.layout == Layout::high_pairs && !covers_all()) {
    return a_.vxorps(target, target, target);
  }

  const RegExp from = address_of(instruction, copy);
  if (instruction.layout == Layout::broadcast) return broadcast(target, size, from);
  if (coverage_ != Coverage::masked) return read_bytes(target, bytes_moved(instruction), from);
  const Xmm lanes = target | kLaneMask | gpr::T_z;
  if (size == 1) return a_.vmovdqu8(lanes, ptr[from]);
  if (size == 2) return a_.vmovdqu16(lanes, ptr[from]);
  if (size == 4) return a_.vmovups(lanes, ptr[from]);
  a_.vmovupd(lanes, ptr[from]);
}

void Transfers::write(const Instruction& instruction, int copy, const Xmm& value) {
  if (instruction.layout == Layout::scattered) return write_scattered(instruction, copy, value);
  if (instruction.layout == Layout::high_pairs && coverage_ == Coverage::single) return;
  const RegExp to = address_of(instruction, copy);
  if (coverage_ != Coverage::masked) return write_bytes(to, bytes_moved(instruction), value);
  const Address lanes = ptr[to] | kLaneMask;
  if (instruction.size == 1) return a_.vmovdqu8(lanes, value);
  if (instruction.size == 2) return a_.vmovdqu16(lanes, value);
  if (instruction.size == 4) return a_.vmovups(lanes, value);
  a_.vmovupd(lanes, value);
}

// Whole vectors cover the lanes and the gaps between them, the last overlapping the one before.
// Each gives the result some of its 4-byte words.
void Transfers::read_spaced(const Xmm& target, const Instruction& instruction, int copy) {
  const int lanes = listing_.lanes;
  const int lane_words = instruction.size / 4;
  const int words = lanes * lane_words;
  const int lowest = std::min(0, (lanes - 1) * instruction.stride * lane_words);
  const int span = ((lanes - 1) * std::abs(instruction.stride) + 1) * lane_words;
  const auto source_of = [&](int word) {
    return word / lane_words * instruction.stride * lane_words + word % lane_words - lowest;
  };
  const RegExp start = displaced(address_of(instruction, copy), 4 * lowest);
  const Xmm temporary = listing_.view(kTemporary, instruction.size);
  const bool has_avx512 = listing_.isa == Isa::avx512;

  // AVX-512 takes the first two vectors in one step.
  const bool takes_two = has_avx512 && span > words;
  if (takes_two) a_.vmovups(target, ptr[start]);
  for (int vector = takes_two ? 1 : 0; vector * words < span; ++vector) {
    const int first = std::min(vector * words, span - words);
    const Address from = ptr[displaced(start, 4 * first)];
    const auto is_here = [&](int word) {
      return word < words && source_of(word) / words == vector;
    };
    const Address order = literal(listing_.intern(literal_of(4, [&](int word) {
      if (is_here(word)) return source_of(word) - first + (has_avx512 ? words : 0);
      return vector == 1 ? source_of(word) % words : word;
    })));
    if (has_avx512) {
      if (!takes_two) a_.vxorps(target, target, target);
      a_.vmovups(temporary, order);
      a_.vpermt2ps(target, temporary, from);
      continue;
    }
    const Xmm& permuted = vector == 0 ? target : temporary;
    if (words == 8) {
      a_.vmovups(temporary, order);
      a_.vpermps(Ymm(permuted.getIdx()), Ymm(temporary.getIdx()), from);
    } else {
      a_.vmovups(temporary, from);
      a_.vpermilps(permuted, temporary, order);
    }
    std::uint8_t taken = 0;
    for (int word = 0; word < words; ++word) taken |= (is_here(word) ? 1 : 0) << word;
    if (vector != 0) a_.vblendps(target, target, temporary, taken);
  }
}

Address Transfers::scattered_lane(const Instruction& instruction, int copy, int lane) {
  if (lane == 0) {
    in_scratch_.reset();
    a_.mov(kOtherScratch, cursor(instruction.slot, kStep));
    a_.lea(kScratch, ptr[displaced(kColumn, copy * listing_.lanes)]);
    a_.imul(kScratch, kOtherScratch);
    add_start(kScratch, instruction.slot);
  } else if (lane % 2 == 0) {
    a_.lea(kScratch, ptr[kScratch + kOtherScratch * 2]);
  }
  return ptr[displaced(lane % 2 == 0 ? RegExp(kScratch) : kScratch + kOtherScratch,
                       instruction.offset)];
}

void Transfers::skip_unless_covered(int lane, const Xbyak::Label& skipped) {
  if (coverage_ != Coverage::masked || lane == 0) return;
  a_.cmp(gpr::qword[kFrame + offsetof(Frame, columns_left)], lane);
  a_.jle(skipped);
}

// The gather instructions are slower than this on most processors.
void Transfers::read_scattered(const Xmm& target, const Instruction& instruction, int copy) {
  const int lanes = coverage_ == Coverage::single ? 1 : listing_.lanes;
  const int per_quarter = std::min(lanes, 16 / instruction.size);
  const Ymm whole(target.getIdx(), target.getKind(), static_cast<int>(target.getBit()));
  Xbyak::Label done;
  for (int quarter = 0; quarter * per_quarter < lanes; ++quarter) {
    const Xmm part(quarter == 0 ? target.getIdx() : kTemporary);
    Xbyak::Label filled;
    for (int place = 0; place < per_quarter; ++place) {
      const int lane = quarter * per_quarter + place;
      skip_unless_covered(lane, place == 0 ? done : filled);
      const Address from = scattered_lane(instruction, copy, lane);
      if (instruction.size == 8) {
        place == 0 ? a_.vmovsd(part, from) : a_.vmovhps(part, part, from);
      } else {
        place == 0 ? a_.vmovss(part, from) : a_.vinsertps(part, part, from, place << 4);
      }
    }
    if (coverage_ == Coverage::masked) a_.L(filled);
    if (quarter == 0) continue;
    listing_.isa == Isa::avx512 ? a_.vinsertf32x4(whole, whole, part, quarter)
                                : a_.vinsertf128(whole, whole, part, quarter);
  }
  if (coverage_ == Coverage::masked) a_.L(done);
}

void Transfers::write_scattered(const Instruction& instruction, int copy, const Xmm& value) {
  const int lanes = coverage_ == Coverage::single ? 1 : listing_.lanes;
  const int per_quarter = 16 / instruction.size;
  const Ymm whole(value.getIdx(), value.getKind(), static_cast<int>(value.getBit()));
  Xbyak::Label done;
  for (int lane = 0; lane < lanes; ++lane) {
    skip_unless_covered(lane, done);
    const int quarter = lane / per_quarter;
    const int place = lane % per_quarter;
    const Xmm part(quarter == 0 ? value.getIdx() : kTemporary);
    if (quarter != 0 && place == 0) {
      listing_.isa == Isa::avx512 ? a_.vextractf32x4(part, whole, quarter)
                                  : a_.vextractf128(part, whole, quarter);
    }
    const Address to = scattered_lane(instruction, copy, lane);
    if (instruction.size == 8) {
      place == 0 ? a_.vmovsd(to, part) : a_.vmovhps(to, part);
    } else {
      place == 0 ? a_.vmovss(to, part) : a_.vextractps(to, part, place);
    }
  }
  if (coverage_ == Coverage::masked) a_.L(done);
}

}  // namespace hetra::engine::host::jit::x86
