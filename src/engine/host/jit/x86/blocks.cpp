#include "engine/host/jit/x86/blocks.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace hetra::engine::host::jit::x86 {
namespace {

using Xbyak::Address;
using Xbyak::Opmask;
using Xbyak::Xmm;
using Xbyak::util::ptr;

constexpr Id kNever = std::numeric_limits<Id>::max();
/// k0 cannot mask, and k7 is `kLaneMask`.
constexpr std::uint64_t kMaskRegisters = std::uint64_t{0b0111'1110} << 32;
/// Three inputs and a result.
constexpr int kLeastRegisters = 4;
/// A longer body would no longer fit the processor's cache of decoded instructions.
constexpr int kMostInterleavedInstructions = 800;

constexpr std::uint64_t bit(int reg) { return std::uint64_t{1} << reg; }

}  // namespace

Blocks::Blocks(Assembler& assembler, const Listing& listing, Transfers& transfers,
               Accumulators& accumulators)
    : a_(assembler),
      listing_(listing),
      code_(listing.instructions),
      transfers_(transfers),
      accumulators_(accumulators),
      frame_bytes_(transfers.header_bytes()),
      homes_(code_.size()),
      usable_(listing.isa == Isa::avx512 ? 0xffff'ffff | kMaskRegisters : 0xffff) {
  usable_ &= ~(transfers.reserved() | accumulators.reserved());
  const int registers = std::popcount(usable_ & ~kMaskRegisters);
  const auto length = std::ranges::count(code_, Level::element, &Instruction::level);
  const Pressure pressure = measure_pressure();
  interleaving_ = kMostCopies;
  while (interleaving_ > 1 && (interleaving_ * pressure.vectors >= registers ||
                               interleaving_ * pressure.masks > std::popcount(kMaskRegisters) ||
                               interleaving_ * length > kMostInterleavedInstructions)) {
    interleaving_ /= 2;
  }
  choose_homes(registers - std::max(interleaving_ * pressure.vectors + 1, kLeastRegisters));
}

Blocks::Pressure Blocks::measure_pressure() {
  level_ = Level::element;
  transfers_.begin_body(Coverage::whole);
  find_next_uses();
  std::vector<bool> is_live(code_.size());
  Pressure now;
  Pressure most;
  const auto set = [&](Id id, bool live) {
    if (!is_local(id) || is_live[id] == live) return;
    is_live[id] = live;
    (code_[id].is_mask_register() ? now.masks : now.vectors) += live ? 1 : -1;
    most = {std::max(most.vectors, now.vectors), std::max(most.masks, now.masks)};
  };
  for (Id id = 0; id < std::ssize(code_); ++id) {
    if (!is_local(id) || is_lazy(id)) continue;
    const Instruction& instruction = code_[id];
    for (std::size_t k = 0; k < instruction.arity; ++k) {
      const bool is_last = later_use_[id][k] == kNever;
      if (k != 1 || !instruction.takes_memory || !is_last) set(instruction.inputs[k], true);
    }
    for (std::size_t k = 0; k < instruction.arity; ++k) {
      if (later_use_[id][k] == kNever) set(instruction.inputs[k], false);
    }
    if (!instruction.is_output()) set(id, true);
  }
  return most;
}

// The registers go to the values that the body would otherwise load most often.
void Blocks::choose_homes(int spare_registers) {
  std::vector<int> loads(code_.size());
  std::vector<Id> hoisted;
  for (const Instruction& user : code_) {
    for (std::size_t k = 0; k < user.arity; ++k) {
      const Id input = user.inputs[k];
      if (code_[input].level == user.level) continue;
      if (loads[input] == 0) hoisted.push_back(input);
      loads[input] += user.level != Level::element ? 1 : k == 1 && user.takes_memory ? 100 : 150;
    }
  }
  std::ranges::stable_sort(hoisted, std::greater(), [&](Id id) { return loads[id]; });
  for (const Id id : hoisted) {
    if (spare_registers > 0 && !code_[id].is_mask_register()) {
      homes_[id].reg = std::bit_width(usable_ & ~kMaskRegisters) - 1;
      usable_ &= ~bit(homes_[id].reg);
      --spare_registers;
    } else if (code_[id].opcode != Opcode::literal) {
      homes_[id].spilled = frame_slot();
    }
  }
}

void Blocks::find_next_uses() {
  next_use_.assign(code_.size(), kNever);
  later_use_.resize(code_.size());
  for (Id id = static_cast<Id>(code_.size()); id-- > 0;) {
    if (!is_local(id)) continue;
    const auto inputs = code_[id].used();
    for (std::size_t k = 0; k < inputs.size(); ++k) later_use_[id][k] = next_use_[inputs[k]];
    for (const Id input : inputs) next_use_[input] = id;
  }
}

bool Blocks::is_local(Id id) const { return code_[id].level == level_; }

bool Blocks::is_lazy(Id id) const {
  const Opcode opcode = code_[id].opcode;
  return opcode == Opcode::literal || (opcode == Opcode::load && transfers_.has_address(code_[id]));
}

void Blocks::write(Level level, int copies, Coverage coverage) {
  level_ = level;
  transfers_.begin_body(coverage);
  if (level == Level::element && coverage != Coverage::single) transfers_.prefetch(copies);
  find_next_uses();
  places_.assign(code_.size(), {});
  holders_.fill({});
  for (Id id = 0; id < std::ssize(code_); ++id) {
    if (!is_local(id)) {
      places_[id][0] = homes_[id];
      continue;
    }
    const Instruction& instruction = code_[id];
    for (int copy = 0; copy < copies && !is_lazy(id); ++copy) write_instruction(id, copy);
    for (std::size_t k = 0; k < instruction.arity; ++k) {
      const Id input = instruction.inputs[k];
      next_use_[input] = later_use_[id][k];
      if (next_use_[input] == kNever && !is_local(input)) release({input, 0});
    }
    send_home(id);
  }
}

void Blocks::write_instruction(Id id, int copy) {
  const Instruction& instruction = code_[id];
  locked_ = 0;
  std::array<Xmm, 3> inputs;
  bool is_in_memory = false;
  // The second goes last, since it need not be read from memory if it is also one of the others.
  for (const std::size_t k : {0, 2, 1}) {
    if (k >= instruction.arity) continue;
    const Copy input = copy_of(instruction.inputs[k], copy);
    is_in_memory = k == 1 && instruction.takes_memory && place_of(input).reg == kNone &&
                   (later_use_[id][k] == kNever || !is_local(input.id));
    if (!is_in_memory) inputs[k] = view(fetch(input), input.id);
  }
  const auto release_inputs = [&](bool with_memory) {
    for (std::size_t k = 0; k < instruction.arity; ++k) {
      const Id input = instruction.inputs[k];
      const bool waits = k == 1 && is_in_memory && !with_memory;
      if (later_use_[id][k] == kNever && is_local(input) && !waits) release({input, copy});
    }
  };

  if (instruction.opcode == Opcode::store) {
    transfers_.write(instruction, copy, inputs[0]);
  } else if (instruction.opcode == Opcode::accumulate) {
    accumulators_.add(instruction, copy, inputs[0]);
  } else if (instruction.opcode != Opcode::compute) {
    transfers_.read(view(allocate({id, copy}), id), instruction, copy);
  } else {
    if (!instruction.clobbers_early) release_inputs(false);
    const Xmm result = view(allocate({id, copy}), id);
    const auto encode = [&](const Xbyak::Operand& second) {
      instruction.encode(a_, {result, inputs[0], second, inputs[2], instruction.immediate});
    };
    is_in_memory ? encode(address_of(copy_of(instruction.inputs[1], copy))) : encode(inputs[1]);
  }
  release_inputs(true);
}

void Blocks::send_home(Id id) {
  const Place home = homes_[id];
  if (home.reg == kNone && home.spilled == kNone) return;
  locked_ = 0;
  const int reg = fetch({id, 0});
  if (home.reg != kNone) a_.vmovaps(view(home.reg, id), view(reg, id));
  if (home.spilled != kNone) save(home.spilled, reg, id);
  if (next_use_[id] == kNever) release({id, 0});
}

Xmm Blocks::view(int reg, Id id) const { return listing_.view(reg % kFirstMask, code_[id].size); }

Address Blocks::address_of(Copy value) {
  const Instruction& instruction = code_[value.id];
  if (instruction.opcode == Opcode::literal) return transfers_.literal(instruction.slot);
  if (is_lazy(value.id)) return ptr[transfers_.address_of(instruction, value.number)];
  return ptr[kFrame + static_cast<std::size_t>(place_of(value).spilled)];
}

int Blocks::fetch(Copy value) {
  if (place_of(value).reg == kNone) {
    const int reg = allocate(value);
    if (code_[value.id].is_mask_register()) {
      a_.kmovq(Opmask(reg - kFirstMask), address_of(value));
    } else {
      a_.vmovups(view(reg, value.id), address_of(value));
    }
  }
  locked_ |= bit(place_of(value).reg);
  return place_of(value).reg;
}

int Blocks::allocate(Copy value) {
  const std::uint64_t kind = code_[value.id].is_mask_register() ? kMaskRegisters : ~kMaskRegisters;
  const auto idle_time = [&](int reg) {
    return holders_[reg].id == kNone ? kNever : next_use_[holders_[reg].id];
  };
  std::uint64_t candidates = usable_ & kind & ~locked_;
  int best = std::countr_zero(candidates);
  for (; candidates != 0 && holders_[best].id != kNone; candidates &= candidates - 1) {
    const int reg = std::countr_zero(candidates);
    if (idle_time(reg) > idle_time(best)) best = reg;
  }
  if (holders_[best].id != kNone) evict(best);
  holders_[best] = value;
  locked_ |= bit(best);
  return place_of(value).reg = best;
}

void Blocks::evict(int reg) {
  const Copy value = holders_[reg];
  Place& place = place_of(value);
  place.reg = kNone;
  if (place.spilled != kNone || is_lazy(value.id)) return;
  place.spilled = frame_slot();
  save(place.spilled, reg, value.id);
}

void Blocks::release(Copy value) {
  Place& place = place_of(value);
  if (place.reg != kNone && (usable_ & bit(place.reg)) != 0) {
    holders_[place.reg] = {};
    locked_ &= ~bit(place.reg);
  }
  if (place.spilled != kNone && is_local(value.id)) free_slots_.push_back(place.spilled);
  place = {};
}

int Blocks::frame_slot() {
  if (free_slots_.empty()) {
    return static_cast<int>(std::exchange(frame_bytes_, frame_bytes_ + kLineBytes));
  }
  const int offset = free_slots_.back();
  free_slots_.pop_back();
  return offset;
}

void Blocks::save(int offset, int reg, Id id) {
  const Address slot = ptr[kFrame + static_cast<std::size_t>(offset)];
  if (code_[id].is_mask_register()) return a_.kmovq(slot, Opmask(reg - kFirstMask));
  a_.vmovups(slot, view(reg, id));
}

}  // namespace hetra::engine::host::jit::x86
