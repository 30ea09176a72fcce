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

  /// Null until the value has been made.
  Value* find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(key);
    return entry == entries_.end() ? nullptr : entry->second.find();
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Key, Lazy<Value>, Hash> entries_;
};

}  // namespace hetra
