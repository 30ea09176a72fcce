// Moves elements between devices, and to and from the host.

#include "array/access.hpp"
#include "base/blocking.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/indexing.hpp"
#include "runtime/queue.hpp"

namespace hetra {
namespace {

bool is_on_host(const Array& x) { return x.queue().device().info().backend == Backend::host; }

/// Copies between host memory and that of `x`, on its queue, and waits.
void copy_and_wait(const Array& x, void* target, const void* source, std::size_t bytes) {
  x.queue().impl().copy_and_wait(std::array{&x.memory().impl()}, target, source, bytes);
}

/// The two are without gaps and alike in layout and type.
void copy_bytes(const Array& target, const Array& source) {
  const BlockingScope blocking;
  const auto bytes = static_cast<std::size_t>(source.size() * size_of(source.dtype()));
  if (is_on_host(source) || is_on_host(target)) {
    return copy_and_wait(is_on_host(source) ? target : source, address_of(target),
                         address_of(source), bytes);
  }
  const Memory staging(runtime::host_queue(), UsmKind::host, bytes);
  copy_and_wait(source, staging.impl().data, address_of(source), bytes);
  copy_and_wait(target, address_of(target), staging.impl().data, bytes);
}

/// Whether `x` is without gaps, with its axes in this order.
bool is_dense(const Array& x, const Dims& axes) {
  const Dims strides = dense_strides(x.shape(), axes);
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    if (x.shape()[axis] != 1 && x.strides()[axis] != strides[axis]) return false;
  }
  return true;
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
  const auto stand_in = [&](const Array& x) {
    const bool will_do = x.dtype() == type && x.shape() == from.shape() && is_dense(x, axes);
    return will_do ? x : allocate(x.queue(), UsmKind::device, type, from.shape(), axes);
  };
  const Array sent = stand_in(from);
  const Array received = stand_in(target);
  if (sent.memory() != from.memory()) assign(sent, from);
  copy_bytes(received, sent);
  if (received.memory() != target.memory()) assign(target, received);
}

Array Array::to_device(const Queue& target) const {
  Array moved = asarray(*this, {.queue = target});
  moved.memory().impl().claim(target.impl());
  return moved;
}

Scalar Array::item() const {
  if (size() != 1) {
    fail(Errc::value, "only an array of one element converts to a scalar, and this has shape ",
         shape(), "; index it, or reduce it with any, all or sum");
  }
  // A GPU writes to its own kind of host memory directly, but to any other through the driver.
  const DeviceInfo& info = queue_.device().info();
  std::optional<Memory> pinned;
  if (info.device_type == DeviceType::gpu && info.offers(UsmKind::host)) {
    pinned.emplace(queue_, UsmKind::host, sizeof(Element));
  }
  Element element;
  std::byte* landing = pinned ? pinned->impl().data : element.bytes.data();
  copy_and_wait(*this, landing, address_of(*this), size_of(dtype_));
  return Scalar::load(dtype_, landing);
}

}  // namespace hetra
