#pragma once

#include "base/immovable.hpp"

namespace hetra {

/// Marks a scope that may take long, during which an interpreter's lock is released.
///
/// Open it before taking any lock, a static's initialisation included: its end waits for the
/// interpreter's lock, whose holder may be waiting for ours.
class BlockingScope : Immovable {
 public:
  BlockingScope() noexcept;
  ~BlockingScope();

 private:
  void* token_;
};

}  // namespace hetra
