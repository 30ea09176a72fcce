#pragma once

// What a language binding needs beyond the ordinary interface.

#include <string>

#include "hetra/export.hpp"
#include "hetra/hooks.hpp"
#include "hetra/memory.hpp"
#include "hetra/queue.hpp"

namespace hetra {

/// While it lives, this thread's long waits call `check` now and then, and end if that throws. The
/// work goes on, and all that it uses stays valid.
class HETRA_API Interruptible {
 public:
  /// A function that throws to end a wait.
  using Check = void (*)();

  /// Starts calling `check`.
  explicit Interruptible(Check check) noexcept;
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  /// Restores the check that held before.
  ~Interruptible();

 private:
  Check outer_;
};

/// Lends the address of memory to another library, as `Memory::data` does, but only while this
/// lives. Operations on the memory are not deferred meanwhile.
class HETRA_API Export {
 public:
  /// Starts the loan, once no work on the memory is pending.
  explicit Export(const Memory& memory);
  Export(const Export&) = delete;
  Export& operator=(const Export&) = delete;
  /// Ends the loan.
  ~Export();

  /// The start of the memory.
  std::byte* data() const { return data_; }

 private:
  Memory memory_;
  std::byte* data_;
};

/// False in a forked child, for a device whose driver the parent had started.
HETRA_API bool works_in_this_process(Device device);

/// Does the host's pending work, and keeps other threads from adding any until this one has forked
/// or calls `resume_after_fork`. A fork does both by itself. That is too late for an interpreter
/// that first stops its other threads, since one of them may then never let go of its work.
HETRA_API void pause_for_fork() noexcept;
/// Ends this thread's `pause_for_fork`, if its fork has not.
HETRA_API void resume_after_fork() noexcept;

/// A place in each queue for a binding to note its own object. The binding guards it.
HETRA_API void*& binding_slot(const Queue& queue);

}  // namespace hetra
