#pragma once

// Recording, the first step of fusion: keeps a queue's passes unrun, and decides when to issue
// them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "fuse/issue.hpp"
#include "fuse/recycler.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::fuse {

/// Whether this thread may defer its operations, as `set_deferring` says.
bool is_deferring();

/// The pending work of one queue.
class PendingList final : public runtime::PendingWork {
 public:
  static PendingList& of(const Queue& queue);

  /// Returns false, and records nothing, if the pass uses exposed memory and so must run at once. A
  /// traced pass may read such memory, unless that is only borrowed.
  bool record(const Queue& own_queue, const Pass& pass);

  /// Issues everything if it keeps much memory that the program has let go of. Call this before
  /// making a large array.
  void limit_dead_memory();

  void issue(std::span<runtime::Block* const> needed) override;
  void issue_all() override;
  void drop_if_unwanted() noexcept override;

 private:
  class Turn;

  explicit PendingList(const Queue& own_queue);

  /// Null if another queue's pending work has the memory.
  Buffer* hold(const Memory& memory);
  void note_if_large(Buffer& buffer) noexcept;
  /// Holds all that the pass uses, or else returns a block that another queue has.
  runtime::Block* hold_all(const Pass& pass, Term& term);
  /// The buffer for a pass that gives all of `old`, a placeholder, new values. What is pending on
  /// the old values keeps them.
  Buffer& replace(Buffer& old);
  void append(const Pass& pass, Term& term);

  /// Issues the older part of a list that has grown long.
  void shorten(bool is_traced);
  bool may_be_one_formula() const;
  std::size_t end_of_a_repeat() const;
  void run(const Demand& demand);
  /// Removes the terms that are done, and the buffers that none of the rest uses.
  void tidy() noexcept;
  void let_go(Buffer& buffer) noexcept;

  /// Set while there is work.
  std::optional<Queue> own_queue_;
  Recycler<Term> terms_;
  Recycler<Buffer> buffers_;
  /// A chain of those that have much memory already.
  const Buffer* first_large_ = nullptr;
  /// The length at which the list is next shortened, and the elements written since the last time.
  std::size_t longest_;
  std::int64_t written_ = 0;
  Issuer issuer_;
  /// Memory from other libraries, whose release may run any code, and so waits for the lock's.
  std::vector<Memory> parting_;
};

}  // namespace hetra::fuse
