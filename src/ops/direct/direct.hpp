#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "array/access.hpp"
#include "hetra/detail/direct.hpp"
#include "hetra/indexing.hpp"

namespace hetra::direct {

/// From here on, a planned pass gains more from fusion and threads than its planning costs.
inline constexpr std::int64_t kMostElements = 4096;

/// The address of the first element, once all earlier work on the memory has been done.
inline std::byte* claim(const Array& x) {
  runtime::Block& block = x.memory().impl();
  block.claim(x.queue().impl());
  return block.data + x.layout().offset * size_of(x.dtype());
}

/// Likewise, for a caller who only reads. Pending work that also only reads stays pending.
inline std::byte* claim_to_read(const Array& x) {
  runtime::Block& handle = x.memory().handle();
  const bool is_current = handle.proxy == nullptr &&
                          !handle.awaits_write.load(std::memory_order_acquire) &&
                          handle.real() != nullptr && !handle.real()->is_exposed();
  runtime::Block& block = is_current ? *handle.real() : runtime::readable(x.memory());
  block.claim(x.queue().impl());
  return block.data + x.layout().offset * size_of(x.dtype());
}

// `x[indices]`, and `x[indices] = value` for a writable `x`. They decline as those of
// hetra/detail/direct.hpp do.
std::optional<Array> gather(const Array& x, std::span<const Index> indices);
bool scatter(const Array& x, std::span<const Index> indices, const Operand& value);

}  // namespace hetra::direct
