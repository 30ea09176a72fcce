#include "hetra/array.hpp"

#include "array/access.hpp"
#include "array/tracing.hpp"
#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "fuse/pending_list.hpp"
#include "hetra/kernel.hpp"
#include "plan/space.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

/// On the host, fusing a pass over fewer elements saves less than recording it costs.
constexpr std::int64_t kLeastDeferredOnHost = 2048;
/// An array of this size adds to the peak of memory noticeably.
constexpr std::int64_t kLargeBytes = 64 << 10;

/// `x` with its memory, as a caller who asks for an empty array expects.
Array with_memory(Array x) {
  if (Tracing::active == nullptr) x.memory().handle().allocated();
  return x;
}

/// Strides that are never stepped may be anything, but arithmetic on them must not overflow.
void tame_strides(Layout& layout) {
  for (std::int64_t& stride : layout.strides) {
    if (stride > kMaxReach || stride < -kMaxReach) stride = 0;
  }
}

void check_within(const Layout& layout, DType dtype, std::size_t bytes) {
  const auto elements = static_cast<std::int64_t>(bytes) / size_of(dtype);
  const Reach ends = check_view(layout.shape, layout.strides, size_of(dtype));
  if (layout.offset < 0 || layout.offset + ends.low < 0 || ends.high >= elements - layout.offset) {
    fail(Errc::value, "shape ", layout.shape, " with strides ", layout.strides, " and offset ",
         layout.offset, " does not fit a buffer of ", elements, " elements of ", dtype);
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
  if (!memory_.is_usable_on(queue_)) {
    fail(Errc::value, "this memory cannot be used on ", queue_, "; copy it with to_device");
  }
  check_within(layout_, dtype, memory_.size());
  tame_strides(layout_);
}

Array Array::within(Queue queue, const Region& region, DType dtype, Layout layout, bool writable) {
  const std::int64_t size = size_of(dtype);
  check_within(layout, dtype, region.size());
  if (region.offset() % size != 0) {
    fail(Errc::value, "this memory does not start on an element of ", dtype, "; use a copy of it");
  }
  layout.offset += static_cast<std::int64_t>(region.offset()) / size;
  return {std::move(queue), region.memory(), dtype, std::move(layout), writable};
}

Region Array::region() const {
  const Region whole = memory();
  if (size() == 0) return whole.first(0);
  const Reach ends = reach(shape(), strides());
  return whole.slice((layout_.offset + ends.low) * size_of(dtype_), ends.count() * size_of(dtype_));
}

KernelArgument::KernelArgument(const Array& array) : KernelArgument(array.region()) {
  if (!array.is_c_contiguous() && !array.is_f_contiguous()) {
    fail(Errc::kernel_argument, "an array with strides ", array.strides(),
         " is not contiguous, so ",
         "a kernel would misread it; pass a copy, or its memory together with its strides");
  }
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
      runtime::host_queue(),
      Memory::borrow_host(static_cast<std::byte*>(first) + ends.low * size, ends.count() * size),
      dtype, std::move(layout), writable};
}

Array Array::from_native(const Queue& queue, UsmKind kind, void* first, DType dtype,
                         const Dims& shape, const Dims& strides, const Loan& loan) {
  const std::int64_t size = size_of(dtype);
  const Reach ends = check_view(shape, strides, size);
  if (ends.count() == 0) {
    Array nothing = empty(shape, {dtype, queue, kind});
    nothing.set_writable(loan.writable);
    return nothing;
  }
  if (first == nullptr) fail(Errc::value, "the native memory's address is null");
  Memory memory = Memory::from_native(queue, kind, static_cast<std::byte*>(first) + ends.low * size,
                                      ends.count() * size, loan.owner);
  if (!is_aligned(first, is_in_process(queue) ? size_of(real_type(dtype)) : size)) {
    if (!loan.may_copy) {
      fail(Errc::value, "this memory is not aligned for ", dtype, "; allow a copy");
    }
    const Array bytes(queue, memory, DType::uint8, {{ends.count() * size}, {1}});
    memory = asarray(bytes, {}, Copy::always).memory();
  }
  return {queue, std::move(memory), dtype, {shape, strides, -ends.low}, loan.writable};
}

void Array::fail_for_no_value() {
  fail(Errc::value, "this array has no value, as it was default-constructed or moved from; ",
       "assign an array to it first");
}

void* Array::checked_data(DType dtype) const {
  const Queue& owner = queue();
  if (dtype != dtype_) {
    fail(Errc::dtype, "this array holds ", dtype_, ", not ", dtype,
         "; ask for that type, or convert with astype or to_vector");
  }
  std::byte* const first = data();
  owner.wait();
  return first;
}

std::int64_t Array::size() const { return element_count(shape()); }

bool Array::is_c_contiguous() const { return hetra::is_c_contiguous(shape(), strides()); }

bool Array::is_f_contiguous() const {
  return hetra::is_c_contiguous(reversed(shape()), reversed(strides()));
}

bool defers(const Queue& queue, std::int64_t elements) {
  if (Tracing::active != nullptr) return true;
  return (elements >= kLeastDeferredOnHost || !is_in_process(queue)) && fuse::is_deferring();
}

Array allocate(const Queue& queue, UsmKind kind, DType dtype, const Dims& shape, const Dims& axes) {
  const bool is_deferred = defers(queue, check_shape(shape, 1));
  return allocate(queue, kind, dtype, shape, axes, is_deferred);
}

Array allocate(const Queue& queue, UsmKind kind, DType dtype, const Dims& shape, const Dims& axes,
               bool is_deferred) {
  check_supported(queue, dtype);
  const std::int64_t bytes = check_shape(shape, size_of(dtype));
  Tracing* const tracing = Tracing::active;
  if (bytes >= kLargeBytes && tracing == nullptr) fuse::PendingList::of(queue).limit_dead_memory();
  Memory memory =
      is_deferred ? runtime::placeholder_memory(queue, kind, bytes) : Memory(queue, kind, bytes);
  if (tracing != nullptr) memory = tracing->traced(queue, std::move(memory));
  return ArrayAccess::make(queue, std::move(memory), dtype, {shape, dense_strides(shape, axes)},
                           true);
}

Array allocate_new(const Dims& shape, const ArrayOptions& options, DType natural_type) {
  const Queue queue = options.queue ? *options.queue : Queue::cached();
  return allocate(queue, options.usm_kind.value_or(UsmKind::device),
                  options.dtype.value_or(supported_type(natural_type, queue.device())), shape,
                  plain_axes(shape.size(), options.order == Order::f));
}

Array empty(const Dims& shape, const ArrayOptions& options) {
  return with_memory(allocate_new(shape, options, DType::float64));
}

Array empty_like(const Array& x, const ArrayOptions& options) {
  return with_memory(allocate_like(x, options));
}

Array allocate_like(const Array& x, const ArrayOptions& options) {
  const Queue& queue = options.queue ? *options.queue : x.queue();
  return allocate(queue, options.usm_kind.value_or(x.usm_kind()),
                  options.dtype.value_or(supported_type(x.dtype(), queue.device())), x.shape(),
                  axes_like(x, options.order));
}

bool is_dense(const Array& x, const Dims& axes) {
  const Dims strides = dense_strides(x.shape(), axes);
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    if (x.shape()[axis] != 1 && x.strides()[axis] != strides[axis]) return false;
  }
  return true;
}

Dims axes_like(const Array& x, Order order) {
  if (order == Order::keep) {
    plan::Space space(x.shape());
    space.add({x.memory().handle().data, 0, x.dtype()}, x.strides());
    return space.memory_order();
  }
  const bool fortran =
      order == Order::f || (order == Order::any && x.is_f_contiguous() && !x.is_c_contiguous());
  return plain_axes(x.ndim(), fortran);
}

}  // namespace hetra
