#pragma once

#include <memory>
#include <span>

#include "driver/level_zero/device.hpp"

namespace hetra::driver::level_zero {

std::unique_ptr<Context> open_context(const Driver& driver, std::span<Device* const> members);
std::unique_ptr<Context> borrow_context(ze_context_handle_t handle,
                                        std::span<Device* const> members);

}  // namespace hetra::driver::level_zero
