#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace hetra::fuse {

/// A list of objects that stay where they are. Those that are removed serve again, as they were
/// left, so a loop allocates none.
template <class T>
class Recycler {
 public:
  std::size_t size() const { return size_; }
  T& operator[](std::size_t position) const { return *objects_[position]; }
  auto begin() const { return objects_.begin(); }
  auto end() const { return objects_.begin() + static_cast<std::ptrdiff_t>(size_); }

  /// The object that `push_back` will add.
  T& spare() {
    if (size_ == objects_.size()) objects_.push_back(std::make_unique<T>());
    return *objects_[size_];
  }
  void push_back() noexcept {
    if (++size_ == objects_.size()) return;
    // The next was last used a whole list ago.
    const auto* const next = reinterpret_cast<const std::byte*>(objects_[size_].get());
    for (std::size_t at = 0; at < sizeof(T); at += kCacheLine) __builtin_prefetch(next + at, 1);
  }

  /// Keeps the order of the rest.
  template <class Predicate>
  void erase_if(const Predicate& predicate) noexcept {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (!predicate(*objects_[i])) std::swap(objects_[kept++], objects_[i]);
    }
    size_ = kept;
    if (objects_.size() > size_ + kMostSpare) objects_.resize(size_ + kMostSpare);
  }

 private:
  static constexpr std::size_t kMostSpare = 1024;
  static constexpr std::size_t kCacheLine = 64;

  std::vector<std::unique_ptr<T>> objects_;
  std::size_t size_ = 0;
};

}  // namespace hetra::fuse
