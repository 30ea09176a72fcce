#pragma once

#include <memory>
#include <span>
#include <string>

#include "driver/level_zero/device.hpp"

namespace hetra::driver::level_zero {

// These do for a context's handle what driver::Context asks.

std::string generated_identity(const LevelZeroDevice& device);
std::string compile_generated(ze_context_handle_t context, const LevelZeroDevice& device,
                              const std::string& source);
std::unique_ptr<Kernel> load_generated(ze_context_handle_t context, const LevelZeroDevice& device,
                                       const std::string& binary, const char* name);

std::unique_ptr<Program> build_program(ze_context_handle_t context, const KernelSource& source,
                                       std::span<Device* const> devices, BundleState state);
std::unique_ptr<Program> link_programs(ze_context_handle_t context,
                                       std::span<Program* const> objects,
                                       std::span<Device* const> devices, std::string_view options);

}  // namespace hetra::driver::level_zero
