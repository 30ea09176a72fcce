#include "hetra/array.hpp"

#include "array/access.hpp"
#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "plan/space.hpp"
#include "runtime/queue.hpp"
#include "runtime/registry.hpp"

namespace hetra {
namespace {

/// Strides that are never stepped may be anything, but arithmetic on them must not overflow.
void tame_strides(Layout& layout) {
  for (std::int64_t& stride : layout.strides) {
    if (stride > kMaxReach || stride < -kMaxReach) stride = 0;
  }
}

}  // namespace

Dims plain_axes(std::size_t rank, bool fortran) {
  return fortran ? reversed(natural_axes(rank)) : natural_axes(rank);
}

Dims contiguous_strides(const Dims& shape, Order order) {
  check_shape(shape, 1);
  return dense_strides(shape, plain_axes(shape.size(), order == Order::f));
}

Array::Array(Queue queue, Memory memory, DType dtype, Layout layout, bool writable)
    : Array(Unchecked{}, std::move(queue), std::move(memory), dtype, std::move(layout), writable) {
  check_supported(queue_, dtype);
  if (!memory_.impl().is_usable_on(queue_.impl())) {
    fail(Errc::value, "this memory cannot be used on ", queue_, "; copy it with to_device");
  }
  const auto elements = static_cast<std::int64_t>(memory_.size()) / size_of(dtype);
  const Reach ends = check_view(shape(), strides(), size_of(dtype));
  if (layout_.offset < 0 || layout_.offset + ends.low < 0 ||
      ends.high >= elements - layout_.offset) {
    fail(Errc::value, "shape ", shape(), " with strides ", strides(), " and offset ",
         layout_.offset, " does not fit a buffer of ", elements, " elements of ", dtype);
  }
  tame_strides(layout_);
}

Array Array::borrow_host(void* first, DType dtype, const Dims& shape,
                         const std::optional<Dims>& strides, bool writable) {
  const std::int64_t size = size_of(dtype);
  Layout layout{shape, strides ? *strides : contiguous_strides(shape)};
  const Reach ends = check_view(shape, layout.strides, size);
  if (ends.count() != 0 && (first == nullptr || !is_aligned(first, size_of(real_type(dtype))))) {
    fail(Errc::value, "host memory for ", dtype, " is null or not aligned; pass an aligned copy");
  }
  layout.offset = -ends.low;
  return {
      Queue::cached(runtime::host_device()),
      Memory::borrow_host(static_cast<std::byte*>(first) + ends.low * size, ends.count() * size),
      dtype, std::move(layout), writable};
}

std::int64_t Array::size() const { return element_count(shape()); }

bool Array::is_c_contiguous() const { return hetra::is_c_contiguous(shape(), strides()); }

bool Array::is_f_contiguous() const {
  return hetra::is_c_contiguous(reversed(shape()), reversed(strides()));
}

Array allocate(const Queue& queue, UsmKind kind, DType dtype, const Dims& shape, const Dims& axes) {
  check_supported(queue, dtype);
  Memory memory(queue, kind, check_shape(shape, size_of(dtype)));
  return ArrayAccess::make(queue, std::move(memory), dtype, {shape, dense_strides(shape, axes)},
                           true);
}

Dims axes_like(const Array& x, Order order) {
  if (order == Order::keep) {
    plan::Space space(x.shape());
    space.add({x.memory().impl().data, 0, x.dtype()}, x.strides());
    return space.memory_order();
  }
  const bool fortran =
      order == Order::f || (order == Order::any && x.is_f_contiguous() && !x.is_c_contiguous());
  return plain_axes(x.ndim(), fortran);
}

}  // namespace hetra
