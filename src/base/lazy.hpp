#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/blocking.hpp"

namespace hetra {

/// A value that is slow to make, made once on first use. If making it throws, the next use retries.
template <class T>
class Lazy {
 public:
  template <class Make>
  T& get(const Make& make) {
    T* value = ready_.load(std::memory_order_acquire);
    if (value == nullptr) [[unlikely]] {
      const BlockingScope blocking;
      const std::scoped_lock lock(mutex_);
      value = value_ ? &*value_ : &value_.emplace(make());
      ready_.store(value, std::memory_order_release);
    }
    return *value;
  }

  /// Null until the value has been made.
  T* find() const { return ready_.load(std::memory_order_acquire); }

 private:
  std::atomic<T*> ready_ = nullptr;
  std::mutex mutex_;
  std::optional<T> value_;
};

}  // namespace hetra
