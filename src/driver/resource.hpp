#pragma once

#include <new>

#include "base/forks.hpp"
#include "base/immovable.hpp"
#include "hetra/native.hpp"

namespace hetra::driver {

/// Something that a driver made.
class Resource : Immovable {
 public:
  virtual ~Resource() = default;
  virtual NativeHandle native() const { return nullptr; }

  /// A forked child has a driver's state without its threads, and must leave it alone.
  bool is_inherited() const { return generation_ != fork_generation(); }

  /// So deleting an inherited object does nothing.
  static void operator delete(Resource* resource, std::destroying_delete_t) {
    if (resource->is_inherited()) return;
    void* const whole = dynamic_cast<void*>(resource);
    resource->~Resource();
    ::operator delete(whole);
  }
  /// For a constructor that throws.
  static void operator delete(void* storage) { ::operator delete(storage); }

 private:
  const unsigned generation_ = fork_generation();
};

}  // namespace hetra::driver
