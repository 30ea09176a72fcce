#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "hetra/dims.hpp"
#include "hetra/dtype.hpp"
#include "hetra/export.hpp"
#include "hetra/memory.hpp"
#include "hetra/queue.hpp"
#include "hetra/region.hpp"
#include "hetra/scalar.hpp"

namespace hetra {

/// How a new array's elements lie in memory.
enum class Order : std::uint8_t {
  c,     ///< The last axis varies fastest.
  f,     ///< The first axis varies fastest.
  any,   ///< `f` if the inputs are Fortran-contiguous, else `c`.
  keep,  ///< As close to the inputs as possible.
};

/// Where an array's elements are in its memory. Strides and the offset count elements.
struct Layout {
  Dims shape;
  Dims strides;
  std::int64_t offset = 0;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// The strides of an array without gaps, in Fortran order if `order` is `f` and otherwise in C
/// order.
HETRA_API Dims contiguous_strides(const Dims& shape, Order order = Order::c);

/// The terms on which an array views memory that was allocated elsewhere.
struct Loan {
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
  /// A view of `memory`. Throws if it would reach outside, or if `queue` cannot use that memory.
  Array(Queue queue, Memory memory, DType dtype, Layout layout, bool writable = true);
  /// A view within `region`, from whose start the offset counts.
  static Array within(Queue queue, const Region& region, DType dtype, Layout layout,
                      bool writable = true);

  /// A view, on the host device, of the caller's memory, which must outlive it. `first` points to
  /// the element with index zero on every axis. No strides mean C order.
  static Array borrow_host(void* first, DType dtype, const Dims& shape,
                           const std::optional<Dims>& strides = {}, bool writable = true);

  /// Likewise for memory of any queue's context.
  static Array from_native(const Queue& queue, UsmKind kind, void* first, DType dtype,
                           const Dims& shape, const Dims& strides, const Loan& loan = {});

  const Queue& queue() const { return queue_; }
  const Memory& memory() const { return memory_; }
  UsmKind usm_kind() const { return memory_.kind(); }
  DType dtype() const { return dtype_; }
  const Layout& layout() const { return layout_; }
  const Dims& shape() const { return layout_.shape; }
  const Dims& strides() const { return layout_.strides; }
  std::size_t ndim() const { return layout_.shape.size(); }
  std::int64_t size() const;
  bool is_c_contiguous() const;
  bool is_f_contiguous() const;
  bool writable() const { return writable_; }
  void set_writable(bool writable) { writable_ = writable; }

  /// The address of the element with index zero on every axis. See `Memory::data`.
  std::byte* data() const { return memory_.data() + layout_.offset * size_of(dtype_); }
  /// The bytes from the lowest element to the highest.
  Region region() const;

  /// The only element, once the queue has computed it.
  Scalar item() const;

  /// This array on `target`: a view if the two queues share a context, otherwise a copy.
  Array to_device(const Queue& target) const;

 private:
  friend struct ArrayAccess;
  struct Unchecked {};
  Array(Unchecked, Queue queue, Memory memory, DType dtype, Layout&& layout, bool writable)
      : queue_(std::move(queue)),
        memory_(std::move(memory)),
        layout_(std::move(layout)),
        dtype_(dtype),
        writable_(writable) {}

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
  Operand(const Array& array) : array_(&array) {}
  template <std::convertible_to<Scalar> T>
  Operand(T value) : scalar_(value) {}
  // NOLINTEND(google-explicit-constructor)

  /// Null for a scalar.
  const Array* array() const { return array_; }
  const Scalar& scalar() const { return scalar_; }
  DType dtype() const { return array_ != nullptr ? array_->dtype() : scalar_.dtype(); }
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
  std::optional<DType> dtype = std::nullopt;
  std::optional<Queue> queue = std::nullopt;
  std::optional<UsmKind> usm_kind = std::nullopt;
  Order order = Order::keep;
};

enum class Copy : std::uint8_t { if_needed, always, never };

/// `x` with the given options: `x` itself or a view where that will do, otherwise a copy.
HETRA_API Array asarray(const Array& x, const ArrayOptions& options = {},
                        Copy copy = Copy::if_needed);

HETRA_API Array empty(const Dims& shape, const ArrayOptions& options = {});
HETRA_API Array empty_like(const Array& x, const ArrayOptions& options = {});

/// `target[...] = value`, with broadcasting and conversion. The two may overlap, but must be on
/// one queue.
HETRA_API void assign(const Array& target, const Operand& value);

/// Like `assign`, between any two devices. Host memory may be touched again once it returns.
HETRA_API void transfer(const Array& target, const Array& source);

}  // namespace hetra
