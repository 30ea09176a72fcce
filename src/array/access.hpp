#pragma once

// What the array functions share, and users do not get.

#include <optional>
#include <span>
#include <string_view>

#include "hetra/array.hpp"
#include "runtime/memory/block.hpp"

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

/// Whether assigning `value` to `target` would change nothing, as at the end of `x[i:j] += y`.
inline bool is_own_value(const Array& target, const Operand& value) {
  const Array* const x = value.array();
  return x != nullptr && x->memory() == target.memory() && x->queue() == target.queue() &&
         x->dtype() == target.dtype() && x->layout() == target.layout();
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

/// Whether the value of `x` has yet to be computed, or pending work reads it.
inline bool is_pending(const Array& x) {
  return runtime::behind_proxy(x.memory()).handle().pending != nullptr;
}

/// Whether `x` has no memory yet, so that a pass that reads it may compute it on the way.
inline bool is_unstored(const Array& x) {
  return runtime::behind_proxy(x.memory()).handle().real() == nullptr;
}

/// Whether this thread would defer a pass over so many elements, of arrays with nothing pending.
bool defers(const Queue& queue, std::int64_t elements);

/// A new array without gaps. `axes` lists its axes from the slowest to the fastest. If filling it
/// would be deferred, it gets its memory only once that is needed.
Array allocate(const Queue& queue, UsmKind kind, DType dtype, const Dims& shape, const Dims& axes);
/// Likewise, for a caller who knows whether that `is_deferred`.
Array allocate(const Queue& queue, UsmKind kind, DType dtype, const Dims& shape, const Dims& axes,
               bool is_deferred);

/// A new array with the defaults of `ArrayOptions`; `natural_type` is narrowed to suit the device.
Array allocate_new(const Dims& shape, const ArrayOptions& options, DType natural_type);

/// `options` with the default queue and kind of memory filled in, for data that comes from outside.
inline ArrayOptions placed(ArrayOptions options) {
  if (!options.queue) options.queue = Queue::cached();
  if (!options.usm_kind) options.usm_kind = UsmKind::device;
  return options;
}

/// As `empty_like`, for an array that is about to be filled.
Array allocate_like(const Array& x, const ArrayOptions& options = {});

/// The axes from the slowest to the fastest, in C or Fortran order.
Dims plain_axes(std::size_t rank, bool fortran);

/// The order of the axes, from the slowest, of a new array made after `x`.
Dims axes_like(const Array& x, Order order);

/// Whether `x` is without gaps, with its axes in this order.
bool is_dense(const Array& x, const Dims& axes);

/// Whether the queue's memory is the process's own.
inline bool is_in_process(const Queue& queue) {
  return queue.device().impl().capabilities.is_in_process;
}

inline bool has_fp64(const Queue& queue) { return queue.device().info().has_aspect_fp64; }

inline DType default_real_type(const Queue& queue) {
  return has_fp64(queue) ? DType::float64 : DType::float32;
}

/// The same memory as elements of another type of the same size.
inline Array reinterpreted(const Array& x, DType type) {
  return ArrayAccess::make(x.queue(), x.memory(), type, Layout(x.layout()), x.writable());
}

/// `x`, or a copy of it if writing to `target` could change it.
Array apart_from(const Array& x, const Array& target);

/// `result`, or `out` once it has been checked and has received that.
Array delivered(Array result, const Array* out);

/// Runs `submit` for work on the queue that uses the arrays.
template <class Submit>
void use_arrays(const Queue& queue, std::initializer_list<const Array*> arrays,
                const Submit& submit) {
  SmallVector<runtime::Block*, 8> blocks;
  for (const Array* array : arrays) blocks.push_back(&array->memory().impl());
  runtime::use_blocks(queue.impl(), blocks, submit);
}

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
inline Placement place(std::initializer_list<Operand> operands) {
  return place(std::span(operands.begin(), operands.size()));
}

/// The type to which the operands promote on the queue's device.
DType common_type(const Queue& queue, std::initializer_list<Operand> operands);
/// The message calls the arrays on the two queues by these names.
void check_same_queue(const Queue& first, std::string_view first_name, const Queue& second,
                      std::string_view second_name);

/// Throws unless `out` can receive a result like this from a computation on `queue`.
void check_out(const Array& out, const Queue& queue, const Dims& shape, DType dtype);

}  // namespace hetra
