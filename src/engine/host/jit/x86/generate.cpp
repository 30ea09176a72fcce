// The function around a listing: a loop over the rows, and for each row a few over its elements.

#include "engine/host/jit/x86/generate.hpp"

#include <bit>

#include "base/arithmetic.hpp"
#include "engine/host/jit/x86/blocks.hpp"

namespace hetra::engine::host::jit::x86 {
namespace {

using Xbyak::Label;
using Xbyak::util::ptr;
using Xbyak::util::qword;

/// In a shorter row, aligning the stores costs more than it saves.
constexpr int kLeastAlignedVectors = 16;

/// Keeps Xbyak from making its buffer executable.
struct PlainAllocator : Xbyak::Allocator {
  bool useProtect() const override { return false; }
};

class Function : Immovable {
 public:
  Function(const Description& description, Isa isa)
      : listing_(lower(description, isa)),
        a_(4096 + 64 * listing_.instructions.size(), Xbyak::AutoGrow, &allocator_),
        transfers_(a_, listing_, description.accesses),
        accumulators_(a_, listing_, transfers_),
        blocks_(a_, listing_, transfers_, accumulators_),
        streaming_(description.streaming) {
    a_.setDefaultJmpNEAR(true);
  }

  MachineCode write() {
    transfers_.begin_call();
    blocks_.write_hoisted(Level::call);
    Label row;
    a_.L(row);
    blocks_.write_hoisted(Level::row);
    write_row();
    transfers_.next_row();
    a_.dec(qword[kFrame + offsetof(Frame, rows)]);
    a_.jnz(row);
    transfers_.end_call();
    a_.ready();
    return {{a_.getCode(), a_.getCurr()},
            blocks_.frame_bytes(),
            !transfers_.can_mask() && accumulators_.empty()};
  }

 private:
  /// Whole vectors take the middle of a row. One loop takes what comes before and after them.
  void write_row() {
    Label whole;
    Label partial;
    a_.xor_(kColumn, kColumn);
    const Instruction& store = listing_.instructions.back();
    const bool aligns = accumulators_.empty() && store.layout != Layout::scattered &&
                        (streaming_ || transfers_.can_mask());
    if (aligns) {
      if (!streaming_) {
        a_.cmp(columns(), kLeastAlignedVectors * listing_.lanes);
        a_.jl(whole);
      }
      limit_to_line_start(store);
      a_.jmp(partial);
    }

    a_.L(whole);
    const bool streams = aligns && streaming_;
    const int copies = blocks_.interleaving();
    accumulators_.begin_row(copies);
    if (copies > 1 || streams || transfers_.can_mask()) {
      write_whole_vectors(copies, streams ? Coverage::streamed : Coverage::whole);
    }
    accumulators_.end_first_loop();
    if (!transfers_.can_mask()) write_overlapping_end();
    a_.mov(kLimit, columns());

    a_.L(partial);
    write_partial_vectors();
    a_.cmp(kColumn, columns());
    a_.jl(whole);
  }

  /// Sets the limit to the first column at which `store` starts a cache line.
  void limit_to_line_start(Instruction store) {
    const bool has_pairs = store.layout != Layout::contiguous;
    if (has_pairs) store.layout = Layout::low_pairs;
    transfers_.begin_body(Coverage::whole);
    a_.lea(kLimit, ptr[transfers_.address_of(store, 0)]);
    a_.neg(kLimit);
    a_.and_(kLimit, kLineBytes - 1);
    a_.shr(kLimit, std::countr_zero(store.size) + (has_pairs ? 1 : 0));
    a_.cmp(kLimit, columns());
    a_.cmovg(kLimit, columns());
  }

  /// Leaves the limit at the last column from which the body could start.
  void write_whole_vectors(int copies, Coverage coverage) {
    Label body;
    Label entry;
    a_.mov(kLimit, columns());
    a_.sub(kLimit, copies * listing_.lanes);
    a_.jmp(entry);
    a_.nop(round_up<std::size_t>(a_.getSize(), 32) - a_.getSize());
    a_.L(body);
    blocks_.write_body(copies, coverage);
    a_.add(kColumn, copies * listing_.lanes);
    a_.L(entry);
    a_.cmp(kColumn, kLimit);
    a_.jle(body);
  }

  /// Takes one vector at a time, and then steps back to end the row with another if it may.
  void write_overlapping_end() {
    Label again;
    Label done;
    a_.L(again);
    write_whole_vectors(1, Coverage::whole);
    a_.cmp(kColumn, columns());
    a_.je(done);
    a_.cmp(qword[kFrame + offsetof(Frame, may_repeat)], 0);
    a_.je(done);
    a_.test(kLimit, kLimit);
    a_.js(done);
    a_.mov(kColumn, kLimit);
    a_.jmp(again);
    a_.L(done);
  }

  /// Goes up to the limit.
  void write_partial_vectors() {
    Label body;
    Label done;
    a_.cmp(kColumn, kLimit);
    a_.jge(done);
    a_.L(body);
    if (transfers_.can_mask()) {
      a_.mov(kScratch, kLimit);
      a_.sub(kScratch, kColumn);
      a_.mov(qword[kFrame + offsetof(Frame, columns_left)], kScratch);
      a_.mov(kOtherScratch, ~std::uint64_t{0} >> (64 - listing_.lanes));
      a_.bzhi(kScratch, kOtherScratch, kScratch);
      a_.kmovq(kLaneMask, kScratch);
    }
    blocks_.write_body(1, transfers_.can_mask() ? Coverage::masked : Coverage::single);
    a_.add(kColumn, transfers_.can_mask() ? listing_.lanes : 1);
    a_.cmp(kColumn, kLimit);
    a_.jl(body);
    a_.mov(kColumn, kLimit);
    a_.L(done);
  }

  static Xbyak::Address columns() { return qword[kFrame + offsetof(Frame, columns)]; }

  Listing listing_;
  PlainAllocator allocator_;
  Assembler a_;
  Transfers transfers_;
  Accumulators accumulators_;
  Blocks blocks_;
  bool streaming_;
};

}  // namespace

MachineCode generate(const Description& description, Isa isa) {
  return Function(description, isa).write();
}

}  // namespace hetra::engine::host::jit::x86
