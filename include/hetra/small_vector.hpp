#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace hetra {

/// A vector of plain values that keeps its first `N` inline, so that shapes, plans and
/// expressions of ordinary size cost no allocation.
template <class T, std::size_t N>
  requires std::is_trivially_copyable_v<T>
class SmallVector {
 public:
  /// The type of its values. The members mean what those of `std::vector` do.
  using value_type = T;

  // Not defaulted: value-initialisation would then zero the inline storage.
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default)
  explicit SmallVector(std::size_t count, T value = T{}) { resize(count, value); }
  explicit SmallVector(std::span<const T> values) { append(values); }
  SmallVector(std::initializer_list<T> values) { append({values.begin(), values.size()}); }
  SmallVector(const SmallVector& other) { copy(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) copy(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }

  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  T* data() noexcept { return data_; }
  const T* data() const noexcept { return data_; }
  T* begin() noexcept { return data_; }
  const T* begin() const noexcept { return data_; }
  T* end() noexcept { return data_ + size_; }
  const T* end() const noexcept { return data_ + size_; }
  T& operator[](std::size_t i) noexcept { return data_[i]; }
  const T& operator[](std::size_t i) const noexcept { return data_[i]; }
  T& back() noexcept { return data_[size_ - 1]; }
  const T& back() const noexcept { return data_[size_ - 1]; }

  void push_back(T value) {
    reserve(size_ + 1);
    data_[size_++] = value;
  }
  /// Builds the value in its place. Copying one whole, just after its narrow fields were written,
  /// stalls the processor.
  template <class... Fields>
  [[gnu::always_inline]] void emplace_back(Fields... fields) {
    reserve(size_ + 1);
    ::new (static_cast<void*>(data_ + size_++)) T{fields...};
  }
  void pop_back() noexcept { --size_; }
  /// `values` must not lie in this vector.
  void append(std::span<const T> values) {
    reserve(size_ + values.size());
    for (const T& value : values) data_[size_++] = value;
  }
  void resize(std::size_t count, T value = T{}) {
    reserve(count);
    while (size_ < count) data_[size_++] = value;
    size_ = count;
  }
  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(count);
    }
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) noexcept {
    if (a.size_ != b.size_) return false;
    for (std::size_t i = 0; i < a.size_; ++i) {
      if (a[i] != b[i]) return false;
    }
    return true;
  }

 private:
  T* inline_data() noexcept { return reinterpret_cast<T*>(storage_); }
  bool is_inline() const noexcept { return capacity_ == N; }

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t capacity = std::max(count, 2 * capacity_);
    T* data = std::allocator<T>().allocate(capacity);
    std::copy_n(data_, size_, data);
    release();
    data_ = data;
    capacity_ = capacity;
  }
  void copy(const SmallVector& other) {
    if (is_inline() && other.is_inline()) {
      std::memcpy(storage_, other.storage_, sizeof storage_);
      size_ = other.size_;
    } else {
      size_ = 0;
      append(other);
    }
  }
  void take(SmallVector& other) noexcept {
    std::memcpy(storage_, other.storage_, sizeof storage_);
    data_ = other.is_inline() ? inline_data() : other.data_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.data_ = other.inline_data();
    other.size_ = 0;
    other.capacity_ = N;
  }
  void release() noexcept {
    if (!is_inline()) std::allocator<T>().deallocate(data_, capacity_);
  }

  alignas(T) std::byte storage_[N * sizeof(T)];
  T* data_ = inline_data();
  std::size_t size_ = 0;
  std::size_t capacity_ = N;
};

}  // namespace hetra
