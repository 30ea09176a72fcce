#pragma once

#include <array>
#include <cstddef>
#include <new>

namespace hetra {

/// A base for a class whose objects are made one by one and deleted by the hundred, which overflows
/// the C library's cache. Each thread keeps the storage of some, for its next ones.
template <class Final>
class Reallocated {
  friend Final;
  Reallocated() = default;

#ifndef __SANITIZE_ADDRESS__
 public:
  static void* operator new(std::size_t bytes) {
    Spares& spares = spares_;
    return spares.count != 0 ? spares.storage[--spares.count] : ::operator new(bytes);
  }

  static void operator delete(void* storage) noexcept {
    Spares& spares = spares_;
    if (spares.count == spares.room) [[unlikely]] {
      if (spares.has_started) return ::operator delete(storage);
      static thread_local const Lifetime lifetime;
    }
    spares.storage[spares.count++] = storage;
  }

 private:
  /// It has no destructor, since objects may be deleted until the thread's very end.
  struct Spares {
    std::size_t count = 0;
    std::size_t room = 0;
    bool has_started = false;
    std::array<void*, 512> storage{};
  };

  struct Lifetime {
    Lifetime() {
      spares_.has_started = true;
      spares_.room = spares_.storage.size();
    }
    ~Lifetime() {
      while (spares_.count != 0) ::operator delete(spares_.storage[--spares_.count]);
      spares_.room = 0;
    }
  };

  static constinit inline thread_local Spares spares_;
#endif
};

}  // namespace hetra
