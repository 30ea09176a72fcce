#pragma once

#include <functional>
#include <mutex>
#include <unordered_map>

#include "base/lazy.hpp"

namespace hetra {

/// Values that are each made once and then stay put. Making one holds up no other key's users.
template <class Key, class Value, class Hash = std::hash<Key>>
class OnceMap {
 public:
  template <class Make>
  Value& get(const Key& key, const Make& make) {
    std::unique_lock lock(mutex_);
    Lazy<Value>& entry = entries_[key];
    lock.unlock();
    return entry.get(make);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Key, Lazy<Value>, Hash> entries_;
};

}  // namespace hetra
