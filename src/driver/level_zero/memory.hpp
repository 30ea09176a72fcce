#pragma once

#include <cstddef>

#include "driver/level_zero/device.hpp"

namespace hetra::driver::level_zero {

/// Null if there is no memory left.
void* allocate_usm(ze_context_handle_t context, const LevelZeroDevice& device, UsmKind kind,
                   std::size_t bytes);
void free_usm(ze_context_handle_t context, void* memory) noexcept;

/// Whether the address is in host or shared USM of another context, or in shared USM of another
/// device. The host can use that like any of its memory, but a command must not.
bool is_off_limits(const void* address, ze_context_handle_t context, const Device& device);

}  // namespace hetra::driver::level_zero
