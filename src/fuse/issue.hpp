#pragma once

// Issuing: walks a list of pending terms in program order, and decides which must be computed when.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "fuse/execute.hpp"
#include "fuse/recycler.hpp"

namespace hetra::fuse {

/// What an issue has to do, besides every write before `end`.
struct Demand {
  /// The terms from this position on stay as they are.
  std::size_t end;
  /// Whether no definition before that may stay pending.
  bool everything = false;
  /// The buffers that nothing pending may read or define afterwards.
  std::span<Buffer* const> needed = {};
  /// Whether a fused call is running, which leaves more definitions pending.
  bool is_traced = false;
  /// Whether the program needs the work now, rather than there being much of it.
  bool is_forced = true;
};

/// Writes happen in their order. A definition happens as late as it can, and most often only within
/// the kernels of its readers.
///
/// The walk stops at each write, and at the end, to make a *cut*. The definitions that are wanted
/// beyond the cut are *open*. One must be stored there if it reads what is about to change. So that
/// no work is repeated, the other open ones of its family are stored with it, as are those of the
/// write's family.
class Issuer : Immovable {
 public:
  /// `release` is called on each buffer that the program has let go of, after its last use.
  Issuer(const Recycler<Term>& terms, const Recycler<Buffer>& buffers, const engine::Limits& limits,
         std::function<void(Buffer&)> release)
      : terms_(terms), buffers_(buffers), limits_(limits), release_(std::move(release)) {}

  /// Marks as `done` each term that has been launched or is not wanted, even if this then throws.
  void issue(const Queue& queue, const Demand& demand);
  bool is_flushed() const { return executor_.is_flushed(); }

 private:
  /// What a cut must store.
  struct Cut {
    /// The terms before this position have been walked.
    std::size_t end;
    Term* write = nullptr;
    Term* definition = nullptr;
    /// The `change_bit`s of the buffers that nothing may read or define beyond the cut.
    std::uint64_t changes = 0;
    bool everything = false;
    std::size_t most_open;
  };

  /// Finds each buffer's uses, from the last term back, and drops the terms that nothing wants.
  void count_uses(const Demand& demand);
  void make_cut(const Queue& queue, const Cut& cut);
  /// Schedules and launches the terms of one family, and then the write if there is one.
  void compute(const Queue& queue, std::span<Term* const> definitions, Term* write);
  void launch(const Queue& queue, Kernel& kernel);
  void retire(Term& term);
  void end_use(Buffer& buffer);
  void release_unused();

  const Recycler<Term>& terms_;
  const Recycler<Buffer>& buffers_;
  const engine::Limits limits_;
  const std::function<void(Buffer&)> release_;
  Executor executor_;
  /// For a profile, the line that has forced this issue.
  std::string issued_by_;
  std::vector<Term*> open_;
  std::vector<Kernel> kernels_;
  /// To be released once the executor is flushed.
  std::vector<Buffer*> unused_;
};

}  // namespace hetra::fuse
