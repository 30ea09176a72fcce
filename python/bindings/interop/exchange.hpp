#pragma once

// What the ways of lending arrays to other libraries have in common.

#include <bit>
#include <cstdint>

#include "bindings.hpp"

namespace hetra::python {

inline bool host_can_read(const Array& x) {
  return x.usm_kind() != UsmKind::device ||
         x.memory().device().info().device_type == DeviceType::cpu;
}

inline bool is_on_cuda(const Queue& queue) {
  return queue.device().info().backend == Backend::cuda;
}

/// Python's protocols give a CUDA stream as its address, or as 1 or 2 for the default ones.
inline constexpr std::int64_t kLegacyStream = 1;
inline constexpr std::int64_t kPerThreadStream = 2;

/// Throws for a number that cannot be a stream.
NativeHandle stream_from(nb::handle number);

inline std::uintptr_t address_of(const void* pointer) {
  return std::bit_cast<std::uintptr_t>(pointer);
}

/// Waits on behalf of the buffer protocol. If Ctrl-C ends the wait, returns false with the
/// exception set, and sees to it that a consumer who drops that does not lose it.
bool wait_for_buffer(const Queue& queue);
/// Sets the exception for a request for a buffer that has failed, and returns its status.
int refuse_buffer(const std::exception& error);

/// The buffer protocol, for the class of arrays.
const PyType_Slot* array_buffer_slots();

/// A queue around the stream of an object with `__cuda_stream__`, which it keeps.
Queue queue_around(nb::handle stream);

}  // namespace hetra::python
