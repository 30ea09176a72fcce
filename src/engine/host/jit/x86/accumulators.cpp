#include "engine/host/jit/x86/accumulators.hpp"

#include <algorithm>
#include <bit>

#include "engine/host/partial_sum_loops.hpp"

namespace hetra::engine::host::jit::x86 {
namespace {

using Xbyak::Xmm;
using Xbyak::util::ptr;

constexpr int kSize = sizeof(double);

}  // namespace

Accumulators::Accumulators(Assembler& assembler, const Listing& listing, Transfers& transfers)
    : a_(assembler),
      listing_(listing),
      transfers_(transfers),
      vectors_(static_cast<int>(kPartialSums / listing.lanes)) {
  for (const Instruction& instruction : listing.instructions) {
    if (instruction.opcode == Opcode::accumulate) sums_.push_back(instruction.slot);
  }
  // They may take a quarter of the registers.
  has_registers_ = std::ssize(sums_) * vectors_ <= (listing.isa == Isa::avx512 ? 8 : 4);
}

Xmm Accumulators::register_of(std::size_t sum, int vector) const {
  return listing_.view(kTemporary + 1 + static_cast<int>(sum) * vectors_ + vector, kSize);
}

std::uint64_t Accumulators::reserved() const {
  if (empty()) return 0;
  const std::size_t count = 1 + (has_registers_ ? sums_.size() * vectors_ : 0);
  return ((std::uint64_t{1} << count) - 1) << kTemporary;
}

template <class ValueOf>
void Accumulators::write_all(const ValueOf& value_of) {
  for (std::size_t sum = 0; sum < sums_.size(); ++sum) {
    a_.mov(kOtherScratch, transfers_.start_of(sums_[sum]));
    for (int vector = 0; vector < vectors_; ++vector) {
      const std::size_t offset = vector * listing_.lanes * kSize;
      a_.vmovupd(ptr[kOtherScratch + offset], value_of(sum, vector));
    }
  }
}

void Accumulators::begin_row(int copies) {
  if (empty()) return;
  is_in_registers_ = has_registers_ && copies % vectors_ == 0;
  const auto clear = [&](const Xmm& vector) {
    a_.vxorpd(vector, vector, vector);
    return vector;
  };
  if (!is_in_registers_) {
    return write_all([&](std::size_t, int) { return clear(listing_.view(kTemporary, kSize)); });
  }
  for (std::size_t sum = 0; sum < sums_.size(); ++sum) {
    for (int vector = 0; vector < vectors_; ++vector) clear(register_of(sum, vector));
  }
}

void Accumulators::end_first_loop() {
  if (is_in_registers_) write_all([&](std::size_t sum, int k) { return register_of(sum, k); });
  is_in_registers_ = false;
}

void Accumulators::add(const Instruction& instruction, int copy, const Xmm& value) {
  if (is_in_registers_) {
    const std::size_t sum = std::ranges::find(sums_, instruction.slot) - sums_.begin();
    const Xmm total = register_of(sum, copy % vectors_);
    return a_.vaddpd(total, total, value);
  }
  a_.lea(kOtherScratch, ptr[kColumn + static_cast<std::size_t>(copy) * listing_.lanes]);
  a_.and_(kOtherScratch, kPartialSums - 1);
  a_.shl(kOtherScratch, std::countr_zero(sizeof(double)));
  a_.add(kOtherScratch, transfers_.start_of(instruction.slot));
  const Xbyak::Address sums = ptr[kOtherScratch];
  if (transfers_.coverage() == Coverage::single) {
    a_.vaddsd(Xmm(kTemporary), Xmm(value.getIdx()), sums);
    return a_.vmovsd(sums, Xmm(kTemporary));
  }
  // A whole vector is stored either way, so that the next load can be served from the store.
  const Xmm total = listing_.view(kTemporary, kSize);
  a_.vmovupd(total, sums);
  a_.vaddpd(transfers_.coverage() == Coverage::masked ? total | kLaneMask : total, total, value);
  a_.vmovupd(sums, total);
}

}  // namespace hetra::engine::host::jit::x86
