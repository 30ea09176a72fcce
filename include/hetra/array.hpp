#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "hetra/dims.hpp"
#include "hetra/dtype.hpp"
#include "hetra/export.hpp"
#include "hetra/host_data.hpp"
#include "hetra/memory.hpp"
#include "hetra/queue.hpp"
#include "hetra/region.hpp"
#include "hetra/scalar.hpp"

namespace hetra {

class Indexed;

/// How a new array's elements lie in memory.
enum class Order : std::uint8_t {
  c,     ///< The last axis varies fastest.
  f,     ///< The first axis varies fastest.
  any,   ///< `f` if the inputs are Fortran-contiguous, else `c`.
  keep,  ///< As close to the inputs as possible.
};

/// Where an array's elements are in its memory. Strides and the offset count elements.
struct Layout {
  /// The length of each axis.
  Dims shape;
  /// The step from one element to the next along each axis.
  Dims strides;
  /// Where the element with index zero on every axis is.
  std::int64_t offset = 0;

  /// Whether all three are equal.
  friend bool operator==(const Layout&, const Layout&) = default;
};

/// The strides of an array without gaps, in Fortran order if `order` is `f` and otherwise in C
/// order.
HETRA_API Dims contiguous_strides(const Dims& shape, Order order = Order::c);

/// The terms on which an array views memory that was allocated elsewhere.
struct Loan {
  /// Whether the array may be written to.
  bool writable = true;
  /// Whether elements that are not aligned to their size are copied, or else refused.
  bool may_copy = true;
  /// Is let go once the last view has gone and hetra's work on the memory has ended.
  std::shared_ptr<void> owner = nullptr;
};

/// A strided view of unified shared memory, tied to the queue on which work on it runs.
///
/// Copying an Array copies the view, not the elements; `const` likewise protects only the view.
class HETRA_API Array {
 public:
  /// An array with no value yet, to be assigned later. Its shape is (0,), and computing with it
  /// throws `Errc::value`.
  Array() : Array(Unchecked{}, Queue(nullptr), Memory(nullptr), DType::float64, {{0}, {1}}, true) {}
  /// The numbers of a braced list, on the default device: `Array x = {{1, 2}, {3, 4}}`. HostData
  /// gives the rules, and `asarray` takes more options.
  Array(std::initializer_list<NestedList> list);
  /// A copy of a number or a range of them on the default device, converted to `dtype` if given.
  explicit Array(const HostData& numbers, std::optional<DType> dtype = {});
  /// A copy, in this shape, of a list, a range or what a pointer points to. Throws `Errc::value` if
  /// a list or range has another size.
  Array(const HostData& numbers, const Dims& shape, std::optional<DType> dtype = {});

  /// A view of `memory`. Throws if it would reach outside, or if `queue` cannot use that memory.
  Array(Queue queue, Memory memory, DType dtype, Layout layout, bool writable = true);
  /// A view within `region`, from whose start the offset counts. Throws `Errc::value` if it would
  /// reach outside.
  static Array within(Queue queue, const Region& region, DType dtype, Layout layout,
                      bool writable = true);

  /// A view, on the host device, of the caller's memory, which must outlive it. `first` points to
  /// the element with index zero on every axis. No strides mean C order.
  static Array borrow_host(void* first, DType dtype, const Dims& shape,
                           const std::optional<Dims>& strides = {}, bool writable = true);

  /// A view of memory of the queue's context that was allocated elsewhere. `first` is as for
  /// `borrow_host`.
  static Array from_native(const Queue& queue, UsmKind kind, void* first, DType dtype,
                           const Dims& shape, const Dims& strides, const Loan& loan = {});

  /// False for an array that was default-constructed or moved from.
  bool has_value() const { return queue_ != Queue(nullptr); }

  /// The queue on which work on this array runs.
  const Queue& queue() const {
    check_has_value();
    return queue_;
  }
  /// The device of its queue.
  Device device() const { return queue().device(); }
  /// The block that it views.
  const Memory& memory() const {
    check_has_value();
    return memory_;
  }
  /// The kind of its memory.
  UsmKind usm_kind() const { return memory().kind(); }
  /// The type of its elements.
  DType dtype() const { return dtype_; }
  /// Its shape, strides and offset.
  const Layout& layout() const { return layout_; }
  /// The length of each axis.
  const Dims& shape() const { return layout_.shape; }
  /// The step along each axis, in elements and not bytes.
  const Dims& strides() const { return layout_.strides; }
  /// The number of axes.
  std::size_t ndim() const { return layout_.shape.size(); }
  /// The number of elements.
  std::int64_t size() const;
  /// Whether its elements lie without gaps, the last axis varying fastest.
  bool is_c_contiguous() const;
  /// Whether its elements lie without gaps, the first axis varying fastest.
  bool is_f_contiguous() const;
  /// Whether this view may be written to.
  bool writable() const { return writable_; }
  /// Allows or forbids writing through this view, and those made from it later.
  void set_writable(bool writable) { writable_ = writable; }

  /// The address of the element with index zero on every axis. See `Memory::data`.
  std::byte* data() const { return memory().data() + layout_.offset * size_of(dtype_); }
  /// That address as a `T*`, once the queue is idle. Step it by `strides()`. The host can read it
  /// only on the host device, or in shared or host memory. Throws `Errc::dtype` unless `T` is the
  /// type of the elements.
  template <HasDType T>
  T* data() const {
    return static_cast<T*>(checked_data(kDTypeOf<T>));
  }
  /// The bytes from the lowest element to the highest.
  Region region() const;

  /// The only element, once the queue has computed it. Throws `Errc::value` unless there is just
  /// one.
  Scalar item() const;
  /// The only element, converted to `T`. Throws `Errc::overflow` if `T` is an integer type that
  /// cannot hold it.
  template <HasDType T>
  T item() const {
    T value;
    std::memcpy(static_cast<void*>(&value), item().to(kDTypeOf<T>).bytes.data(), sizeof value);
    return value;
  }
  /// Whether the only element is not zero, as in `if (all(x > 0))`. Throws as `item` does.
  explicit operator bool() const { return item<bool>(); }
  /// A copy of the elements in C order, converted to `T` as by `astype`. Waits for the queue.
  template <HasDType T>
  std::vector<T> to_vector() const {
    // A vector of bool packs its bits.
    std::vector<std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>> values(size());
    download(values.data(), kDTypeOf<T>);
    if constexpr (std::same_as<T, bool>) {
      return {values.begin(), values.end()};
    } else {
      return values;
    }
  }

  /// Python's `x[key]`, to read or to assign to. A key is an integer, a Slice, `newaxis`,
  /// `ellipsis`, a mask or an array of integers. Throws `Errc::index` if it is out of range. It is
  /// defined in indexing.hpp.
  template <class Key>
  Indexed operator[](const Key& key) const;
  /// Python's `x[a, b, ...]`, with the same keys.
  template <class... Keys>
  Indexed operator()(const Keys&... keys) const;

  /// This array on `target`: a view if the two queues share a context, otherwise a copy.
  Array to_device(const Queue& target) const;
  /// This array on the cached queue of `target`.
  Array to_device(Device target) const { return to_device(Queue::cached(target)); }

 private:
  friend struct ArrayAccess;
  struct Unchecked {};
  Array(Unchecked, Queue queue, Memory memory, DType dtype, Layout&& layout, bool writable)
      : queue_(std::move(queue)),
        memory_(std::move(memory)),
        layout_(std::move(layout)),
        dtype_(dtype),
        writable_(writable) {}

  void check_has_value() const {
    if (!has_value()) [[unlikely]] {
      fail_for_no_value();
    }
  }
  [[noreturn, gnu::cold]] static void fail_for_no_value();
  void* checked_data(DType dtype) const;
  void download(void* target, DType dtype) const;

  Queue queue_;
  Memory memory_;
  Layout layout_;
  DType dtype_;
  bool writable_;
};

/// An argument that is an array or a scalar. Like a `string_view`, it does not keep the array
/// alive.
class Operand {
 public:
  // NOLINTBEGIN(google-explicit-constructor): arrays and numbers stand for operands.
  /// An array.
  Operand(const Array& array) : array_(&array) {}
  /// A number or a Scalar.
  template <std::convertible_to<Scalar> T>
  Operand(T value) : scalar_(value) {}
  // NOLINTEND(google-explicit-constructor)

  /// The array, or null for a scalar.
  const Array* array() const { return array_; }
  /// The scalar, if `array()` is null.
  const Scalar& scalar() const { return scalar_; }
  /// The type of the array or the scalar.
  DType dtype() const { return array_ != nullptr ? array_->dtype() : scalar_.dtype(); }
  /// Whether it is a weak scalar, of which only the kind counts in promotion.
  bool is_weak() const { return array_ == nullptr && scalar_.is_weak(); }

 private:
  const Array* array_ = nullptr;
  Scalar scalar_ = false;
};

/// `dtype`, or its single-precision counterpart if `device` lacks float64.
HETRA_API DType supported_type(DType dtype, Device device);

/// What a new array should be like. What is left out follows the function's input array, or else
/// defaults to the device's widest fitting type, the default device's cached queue, device memory
/// and C order.
struct ArrayOptions {
  /// The type of the elements.
  std::optional<DType> dtype = std::nullopt;
  /// Where the array is.
  std::optional<Queue> queue = std::nullopt;
  /// The kind of its memory.
  std::optional<UsmKind> usm_kind = std::nullopt;
  /// How its elements lie there.
  Order order = Order::keep;
};

/// Whether a function copies the elements.
enum class Copy : std::uint8_t {
  if_needed,  ///< Only if no view will do.
  always,     ///< In any case.
  never,      ///< Needing a copy is an error.
};

/// `x` with the given options: `x` itself or a view where that will do, otherwise a copy. Throws
/// `Errc::value` if that takes a copy and `copy` is `never`.
HETRA_API Array asarray(const Array& x, const ArrayOptions& options = {},
                        Copy copy = Copy::if_needed);

/// A copy on the same queue, in the same kind of memory.
inline Array copy(const Array& x, Order order = Order::keep) {
  return asarray(x, {.order = order}, Copy::always);
}

/// An array of uninitialised elements. Throws `Errc::value` for a negative extent, and
/// `Errc::allocation` if it does not fit the device.
HETRA_API Array empty(const Dims& shape, const ArrayOptions& options = {});
/// An array of uninitialised elements with the shape of `x`.
HETRA_API Array empty_like(const Array& x, const ArrayOptions& options = {});

/// `target[...] = value`, with broadcasting and conversion. The two may overlap, but must be on one
/// queue. Throws `Errc::value` if `target` is read-only or `value` does not broadcast to it.
HETRA_API void assign(const Array& target, const Operand& value);

/// Like `assign`, between any two devices. Host memory may be touched again once it returns.
HETRA_API void transfer(const Array& target, const Array& source);

}  // namespace hetra
