#pragma once

// What the array functions share, and users do not get.

#include <optional>
#include <span>
#include <string_view>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"
#include "runtime/block.hpp"

namespace hetra {

struct ArrayAccess {
  /// An array whose layout is known to lie within its memory.
  static Array make(Queue queue, Memory memory, DType dtype, Layout&& layout, bool writable) {
    return {Array::Unchecked{}, std::move(queue), std::move(memory), dtype,
            std::move(layout),  writable};
  }
};

/// Other elements of the memory of `x`.
inline Array view(const Array& x, Layout&& layout) {
  return ArrayAccess::make(x.queue(), x.memory(), x.dtype(), std::move(layout), x.writable());
}

/// `x` without the leading axes of length one that it has beyond `rank`; assignment allows them.
Array without_extra_axes(const Array& x, std::size_t rank);

/// `x` on another queue that can use its memory.
inline Array reattached(const Array& x, const Queue& queue) {
  return ArrayAccess::make(queue, x.memory(), x.dtype(), Layout(x.layout()), x.writable());
}

inline bool is_usable_on(const Array& x, const Queue& queue) {
  return x.queue() == queue || x.memory().is_usable_on(queue);
}

/// Like `Array::data`, for uses that hetra orders itself.
inline std::byte* address_of(const Array& x) {
  return x.memory().impl().data + x.layout().offset * size_of(x.dtype());
}

/// A new array without gaps. `axes` lists its axes from the slowest to the fastest.
Array allocate(const Queue& queue, UsmKind kind, DType dtype, const Dims& shape, const Dims& axes);

/// A new array with the defaults of `ArrayOptions`; `natural_type` is narrowed to suit the device.
Array allocate_new(const Dims& shape, const ArrayOptions& options, DType natural_type);

/// The axes from the slowest to the fastest, in C or Fortran order.
Dims plain_axes(std::size_t rank, bool fortran);

/// The order of the axes, from the slowest, of a new array made after `x`.
Dims axes_like(const Array& x, Order order);

inline bool has_fp64(const Queue& queue) { return queue.device().info().has_aspect_fp64; }

/// Throws unless the queue's device has `dtype`.
void check_supported(const Queue& queue, DType dtype);
void check_writable(const Array& x);

/// Where an operation on some operands runs, and the kind of memory that its result gets.
struct Placement {
  const Queue& queue;
  UsmKind kind;
};
/// Throws unless there is an array among the operands, and all arrays are on one queue.
Placement place(std::span<const Operand> operands);
/// The message calls the arrays on the two queues by these names.
void check_same_queue(const Queue& first, std::string_view first_name, const Queue& second,
                      std::string_view second_name);

/// Throws unless `out` can receive a result like this from a computation on `queue`.
void check_out(const Array& out, const Queue& queue, const Dims& shape, DType dtype);

}  // namespace hetra
