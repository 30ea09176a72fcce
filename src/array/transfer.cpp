// Moves elements between devices, and to and from the host.

#include <cstring>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/host/tasks.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

bool is_on_host(const Array& x) { return is_in_process(x.queue()); }

/// The size of each of the two pinned buffers through which a large copy passes.
constexpr std::size_t kStageBytes = std::size_t{8} << 20;

bool has_pinned_memory(const Queue& queue) {
  const DeviceInfo& info = queue.device().info();
  return info.device_type == DeviceType::gpu && info.offers(UsmKind::host);
}

void copy_on_host(std::byte* target, const std::byte* source, std::size_t bytes) {
  engine::host::for_ranges(runtime::host_queue(), bytes, 1,
                           [&](std::int64_t begin, std::int64_t end) {
                             std::memcpy(target + begin, source + begin, end - begin);
                           });
}

/// A driver stages pageable memory on one thread. This fills or empties one pinned buffer on all of
/// them, while the other crosses the bus.
void copy_in_stages(const Array& x, std::byte* target, const std::byte* source, std::size_t bytes) {
  const Queue& queue = x.queue();
  const bool uploads = target == address_of(x);
  const Memory pinned(queue, UsmKind::host, 2 * kStageBytes);
  const auto buffer = [&](std::size_t at) { return pinned.impl().data + at % (2 * kStageBytes); };
  const auto size = [&](std::size_t at) { return std::min(kStageBytes, bytes - at); };
  use_arrays(queue, {&x}, [&] {
    queue.impl().wait();
    const runtime::Span span(Activity::copy, queue.impl(), uploads ? "from host" : "to host",
                             bytes);
    for (std::size_t at = 0; at < bytes + kStageBytes; at += kStageBytes) {
      queue.impl().finish();
      const std::size_t earlier = at - kStageBytes;
      driver::Queue& driver = queue.impl().driver();
      if (uploads) {
        if (at != 0) driver.copy(target + earlier, buffer(earlier), size(earlier), nullptr);
        if (at < bytes) copy_on_host(buffer(at), source + at, size(at));
      } else {
        if (at < bytes) driver.copy(buffer(at), source + at, size(at), nullptr);
        if (at != 0) copy_on_host(target + earlier, buffer(earlier), size(earlier));
      }
    }
    queue.impl().finish();
  });
}

/// Copies between host memory and that of `x`, on its queue, and waits.
void copy_and_wait(const Array& x, std::byte* target, const std::byte* source, std::size_t bytes) {
  if (bytes > 2 * kStageBytes && x.usm_kind() == UsmKind::device && has_pinned_memory(x.queue())) {
    return copy_in_stages(x, target, source, bytes);
  }
  x.queue().impl().copy_and_wait(std::array{&x.memory().impl()}, target, source, bytes);
}

/// The two are without gaps and alike in layout and type.
void copy_bytes(const Array& target, const Array& source) {
  const auto bytes = static_cast<std::size_t>(source.size() * size_of(source.dtype()));
  if (is_on_host(source) || is_on_host(target)) {
    return copy_and_wait(is_on_host(source) ? target : source, address_of(target),
                         address_of(source), bytes);
  }
  const Memory staging(runtime::host_queue(), UsmKind::host, bytes);
  copy_and_wait(source, staging.impl().data, address_of(source), bytes);
  copy_and_wait(target, address_of(target), staging.impl().data, bytes);
}

/// The narrower of the two types, so that fewer bytes cross, provided that both devices have it.
DType type_in_transit(const Array& target, const Array& source) {
  const bool source_can_convert =
      supported_type(target.dtype(), source.queue().device()) == target.dtype();
  if (source_can_convert && size_of(target.dtype()) < size_of(source.dtype())) {
    return target.dtype();
  }
  const DType received = supported_type(source.dtype(), target.queue().device());
  return received == source.dtype() ? received : target.dtype();
}

}  // namespace

void transfer(const Array& target, const Array& source) {
  check_writable(target);
  const bool target_has_type =
      supported_type(source.dtype(), target.queue().device()) == source.dtype();
  if (target_has_type && is_usable_on(source, target.queue())) {
    return assign(target, reattached(source, target.queue()));
  }
  const Array from = without_extra_axes(source, target.ndim());
  broadcast_strides(from.shape(), from.strides(), target.shape());
  if (target.size() == 0) return;

  // Only gapless memory crosses; gathering, scattering and converting happen on either side.
  const DType type = type_in_transit(target, from);
  const Dims axes = axes_like(from, Order::keep);
  const auto gapless = [&](const Array& x) {
    const bool will_do = x.dtype() == type && x.shape() == from.shape() && is_dense(x, axes);
    return will_do ? x : allocate(x.queue(), UsmKind::device, type, from.shape(), axes);
  };
  const Array sent = gapless(from);
  const Array received = gapless(target);
  if (sent.memory() != from.memory()) assign(sent, from);
  copy_bytes(received, sent);
  if (received.memory() != target.memory()) assign(target, received);
}

Array Array::to_device(const Queue& target) const {
  Array moved = asarray(*this, {.queue = target});
  moved.memory().impl().claim(target.impl());
  return moved;
}

void Array::download(void* target, DType dtype) const {
  transfer(borrow_host(target, dtype, shape()), *this);
}

Scalar Array::item() const {
  check_has_value();
  if (size() != 1) {
    fail(Errc::value, "only an array of one element converts to a scalar, and this has shape ",
         shape(), "; index it, or reduce it with any, all or sum");
  }
  if (!has_pinned_memory(queue_)) {
    Element element;
    copy_and_wait(*this, element.bytes.data(), address_of(*this), size_of(dtype_));
    return Scalar::load(dtype_, &element);
  }
  // A kernel that writes to pinned memory answers sooner than the GPU's copy engine.
  const Array landing =
      ArrayAccess::make(queue_, Memory(queue_, UsmKind::host, sizeof(Element)), dtype_, {}, true);
  assign(landing, *this);
  const std::byte* const element = address_of(landing);
  queue_.impl().wait();
  return Scalar::load(dtype_, element);
}

}  // namespace hetra
