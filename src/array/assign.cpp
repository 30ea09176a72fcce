// Assignment, and copies that are made by it.

#include <cstring>

#include "array/access.hpp"
#include "array/computation.hpp"
#include "base/text.hpp"
#include "engine/observed.hpp"

namespace hetra {

namespace {

bool has_order(const Array& x, Order order) {
  if (order == Order::keep) return true;
  return (order != Order::f && x.is_c_contiguous()) || (order != Order::c && x.is_f_contiguous());
}

/// Why `x` cannot serve as it is, or null if it can.
const char* reason_to_copy(const Array& x, const ArrayOptions& options) {
  const Queue& queue = options.queue ? *options.queue : x.queue();
  if (options.dtype.value_or(supported_type(x.dtype(), queue.device())) != x.dtype()) {
    return "its type must change";
  }
  if (options.usm_kind.value_or(x.usm_kind()) != x.usm_kind()) return "its USM kind must change";
  if (!has_order(x, options.order)) return "its elements are not in the order asked for";
  return is_usable_on(x, queue) ? nullptr : "the new queue cannot use its memory";
}

/// Stores a number in a few neighbouring elements on the host, for which planning a pass would take
/// longest. Pending work, a profile or a transcript must see the pass.
bool try_fill_by_hand(const Array& target, const Scalar& value) {
  constexpr std::int64_t kMostElements = 32;
  const Queue& queue = target.queue();
  const std::int64_t count = target.size();
  if (count > kMostElements || !is_in_process(queue) || !target.is_c_contiguous() ||
      Tracing::active != nullptr || is_pending(target) ||
      &engine::engine_for(queue) == &engine::kObservedEngine) {
    return false;
  }
  const Element element = value.to(target.dtype());
  const std::int64_t size = size_of(target.dtype());
  use_arrays(queue, {&target}, [&] {
    std::byte* const first = address_of(target);
    for (std::int64_t i = 0; i < count; ++i) {
      std::memcpy(first + i * size, element.bytes.data(), size);
    }
  });
  return true;
}

}  // namespace

Array without_extra_axes(const Array& x, std::size_t rank) {
  std::size_t extra = 0;
  while (x.ndim() - extra > rank && x.shape()[extra] == 1) ++extra;
  return view(x, {Dims(std::span(x.shape()).subspan(extra)),
                  Dims(std::span(x.strides()).subspan(extra)), x.layout().offset});
}

void assign(const Array& target, const Operand& value) {
  check_writable(target);
  if (is_own_value(target, value)) return;
  if (value.array() == nullptr && try_fill_by_hand(target, value.scalar())) return;
  Computation computation(target.queue(), target.shape());
  if (value.array() == nullptr) {
    return computation.write(target, computation.read(value, target.dtype()));
  }
  check_same_queue(target.queue(), "x", value.array()->queue(), "value");
  if (value.array()->ndim() <= target.ndim()) {
    return computation.write(target, computation.read(*value.array()));
  }
  const Array source = without_extra_axes(*value.array(), target.ndim());
  computation.write(target, computation.read(source));
}

Array asarray(const Array& x, const ArrayOptions& options, Copy copy) {
  if (copy != Copy::always) {
    const char* reason = reason_to_copy(x, options);
    if (reason == nullptr) {
      if (!options.queue) return x;
      check_supported(*options.queue, x.dtype());
      return reattached(x, *options.queue);
    }
    if (copy == Copy::never) {
      fail(Errc::value, "copy=False, but the array must be copied because ", reason);
    }
  }
  Array result = allocate_like(x, options);
  if (result.queue() == x.queue()) {
    assign(result, x);
  } else {
    transfer(result, x);
  }
  return result;
}

Array apart_from(const Array& x, const Array& target) {
  return runtime::readable(x.memory()).may_overlap(target.memory().impl())
             ? asarray(x, {}, Copy::always)
             : x;
}

Array delivered(Array result, const Array* out) {
  if (out == nullptr) return result;
  check_out(*out, result.queue(), result.shape(), result.dtype());
  assign(*out, result);
  return *out;
}

}  // namespace hetra
