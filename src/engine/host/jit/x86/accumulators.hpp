#pragma once

#include <cstdint>
#include <vector>

#include "base/immovable.hpp"
#include "engine/host/jit/x86/transfers.hpp"

namespace hetra::engine::host::jit::x86 {

/// Keeps the partial sums of the operands that are `Access::is_summed`. The loop that takes most of
/// a row has them in registers if it can. Any other adds to them in memory.
class Accumulators : Immovable {
 public:
  Accumulators(Assembler& assembler, const Listing& listing, Transfers& transfers);

  bool empty() const { return sums_.empty(); }
  /// A bit for each vector register that it keeps for itself.
  std::uint64_t reserved() const;

  /// These go round the row's first loop, whose body has so many vectors.
  void begin_row(int copies);
  void end_first_loop();

  void add(const Instruction& instruction, int copy, const Xbyak::Xmm& value);

 private:
  Xbyak::Xmm register_of(std::size_t sum, int vector) const;
  /// Writes `value_of(sum, vector)` to each vector of each sum.
  template <class ValueOf>
  void write_all(const ValueOf& value_of);

  Assembler& a_;
  const Listing& listing_;
  Transfers& transfers_;
  /// Their operands' slots.
  std::vector<std::uint16_t> sums_;
  /// How many vectors one operand's partial sums fill.
  int vectors_;
  bool has_registers_;
  bool is_in_registers_ = false;
};

}  // namespace hetra::engine::host::jit::x86
